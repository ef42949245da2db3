"""The immutable values that a mine's book is made of."""

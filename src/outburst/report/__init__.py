"""Shows results, and computes none."""

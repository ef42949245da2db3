"""Proposing a layout for a sheet that nobody has taught.

``row_roles`` says what each row is, and ``bands`` finds the grids. ``headings`` and ``stubs`` label their
columns and rows, and ``surroundings`` finds the labelled cells around them. ``proposing`` writes all that
down as layouts, and reads no value itself.
"""

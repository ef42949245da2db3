"""Forms as mines lay them out.

    sheet -> a saved layout (``fitting``) or a proposed one (``guessing``) -> ``extracting`` -> records

A layout (``layouts``) says which cells hold what, and ``teaching`` makes one from a user's selections.
``extracting`` gives each reading the hole, depth and test that are marked for its row, its column or its
form. A cell that ends up in no record becomes a remark (``leftovers``), so a layout can hide nothing.
``collecting`` and ``joining`` make one table of all the sheets.
"""

"""The grids in a band, with both their sides labelled."""

from collections.abc import Collection

from outburst.reading.forms.guessing.bands import Band
from outburst.reading.forms.guessing.headings import read_heading, side_by_side
from outburst.reading.forms.guessing.lines import Block
from outburst.reading.forms.guessing.stubs import Stubs
from outburst.reading.forms.sheets import FormSheet


def blocks_in(sheet: FormSheet, band: Band, expected: Collection[str]) -> list[Block]:
    """The grids that stand side by side in a band."""
    whole, inner = read_heading(sheet, band, expected)
    blocks = []
    for columns in side_by_side(whole.columns):
        own = {cell for cell in whole.labels if columns[0].at <= sheet.position(cell)[1] <= columns[-1].at}
        blocks.append(block := Block(columns, [], own, columns[0].at))
        Stubs(sheet, block, [*inner, *band.body]).label_rows()
    return blocks

"""A sheet as the pages draw it: each cell with what it was taken for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from outburst.catalogue.spelling import plain
from outburst.language import Text
from outburst.reading.forms.extracting import extract
from outburst.reading.forms.layouts import Area, Layout, Position
from outburst.reading.forms.leftovers import Leftovers
from outburst.reading.forms.sheets import FormSheet
from outburst.reading.grid import letter_of
from outburst.web.pages.teaching.meanings import choice_of

MOST_ROWS, MOST_COLUMNS = 200, 80


@dataclass
class ShownCell:
    """A cell that ``is_left_over`` is read as words. ``tags`` name the marks that begin in it."""

    area: Area
    text: str
    colour: str
    is_left_over: bool
    meanings: list[Text] = field(default_factory=list)
    tags: list[Text] = field(default_factory=list)

    @property
    def plain(self) -> str:
        return plain(self.text)


@dataclass
class Picture:
    letters: list[str]
    rows: list[list[ShownCell]]
    is_cut_short: bool


def picture_of(sheet: FormSheet, forms: Sequence[Layout], most_rows: int = MOST_ROWS) -> Picture:
    height, width = min(len(sheet.rows), most_rows), min(sheet.width, MOST_COLUMNS)
    left_over = Leftovers(sheet, [extract(sheet, form) for form in forms]).cells()
    spans = {merge[:2]: Area(*merge) for merge in sheet.grid.merges}
    cells: dict[Position, ShownCell] = {}
    for row, column in Area(0, 0, height - 1, width - 1).positions():
        cell = sheet.cell(row, column)
        if sheet.shown(cell) == cell and (sheet.rows[row][column] or sheet.merged.get(cell, cell) == cell):
            area = spans.get((row, column), Area(row, column, row, column))
            area = area._replace(bottom=min(area.bottom, height - 1), right=min(area.right, width - 1))
            text = sheet.rows[row][column] or ""
            cells[row, column] = ShownCell(
                area, text, "label" * bool(text and cell not in left_over), cell in left_over
            )
    for mark in (mark for form in forms for mark in form.marks if mark.area.top < height):
        choice, area = choice_of(mark), mark.area
        area = area._replace(bottom=min(area.bottom, height - 1), right=min(area.right, width - 1))
        marked = [cells[position] for position in area.positions() if position in cells]
        for shown in marked:
            if choice.name and choice.name not in shown.meanings:
                shown.meanings.append(choice.name)
                shown.colour = choice.colour if len(shown.meanings) == 1 else shown.colour
        if marked and choice.name and choice.name not in marked[0].tags:
            marked[0].tags.append(choice.name)
    rows: dict[int, list[ShownCell]] = defaultdict(list)
    for (row, _), shown in cells.items():
        rows[row].append(shown)
    is_cut_short = height < len(sheet.rows) or width < sheet.width
    return Picture([letter_of(at) for at in range(width)], [rows[row] for row in range(height)], is_cut_short)

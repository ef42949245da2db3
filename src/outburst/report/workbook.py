"""A document of tables as one xlsx sheet, laid out to print on A4. Text never becomes a formula."""

import math
from collections.abc import Sequence
from datetime import datetime
from io import BytesIO
from itertools import accumulate
from typing import Any
from unicodedata import east_asian_width

from outburst.language import show
from outburst.report.document import (
    Badge,
    Block,
    Bullets,
    Document,
    Facts,
    Grid,
    Paragraph,
    Ranked,
    Signatures,
)
from outburst.report.sheets import FILLS
from outburst.report.wording import SIMULATED

A4, LINE_HEIGHT, TALLEST_ROW = 9, 14, 409
# In the widths of one digit, as a spreadsheet measures its columns.
NARROWEST, USUAL, WIDEST, ROOM_TO_WRITE, WIDEST_TABLE = 5, 8, 34, 20, 185
_CELL = {"border": 1, "text_wrap": True, "valign": "vcenter", "font_size": 10}
_TEXT = {"text_wrap": True, "valign": "vcenter", "font_size": 10}


def document_xlsx(document: Document, landscape: bool = False) -> bytes:
    """An empty text in a table is room to write in, and ``None`` is a dash. Figures are left out."""
    import xlsxwriter

    blocks = [*document.conclusion, *(block for section in document.sections for block in section.blocks)]
    widest = max((each for each in blocks if isinstance(each, Grid)), key=lambda grid: len(grid.headers))
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = _Sheet(book, _column_widths(widest), landscape)
        sheet.add_row([document.title], {"bold": True, "font_size": 15, "align": "center"}, 2)
        for block in [Paragraph(SIMULATED, "amber")] * document.simulated + blocks:
            sheet.add(block, repeat_header=block is widest and landscape)
    return buffer.getvalue()


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _column_widths(grid: Grid) -> list[float]:
    """Text wraps in a table that is too wide for its page, to print legibly. Words stay whole."""
    wanted, least = [], []
    for header, *cells in zip(grid.headers, *grid.rows, strict=True):
        lines = [line for cell in cells if cell is not None for line in show(cell).splitlines()]
        longest_word = max((len(word) for word in str(header).split() if word.isascii()), default=0)
        needed = max([*map(_width, lines), longest_word, ROOM_TO_WRITE if "" in cells else 0])
        wanted.append(min(max(needed + 2, USUAL), WIDEST))
        numbers = [len(str(cell)) + 1 for cell in cells if isinstance(cell, Ranked)]
        least.append(max([NARROWEST, longest_word + 1, *numbers]))
    scale = min(WIDEST_TABLE / sum(wanted), 1)
    return [max(width * scale, floor) for width, floor in zip(wanted, least, strict=True)]


class _Sheet:
    def __init__(self, book: Any, widths: list[float], landscape: bool) -> None:
        self._book, self._sheet, self._widths, self._row = book, book.add_worksheet(), widths, 0
        for column, width in enumerate(widths):
            self._sheet.set_column(column, column, width)
        self._sheet.set_paper(A4)
        self._sheet.set_margins(0.5, 0.5, 0.55, 0.55)
        self._sheet.fit_to_pages(1, 0)
        self._sheet.center_horizontally()
        if landscape:
            self._sheet.set_landscape()

    def add(self, block: Block, repeat_header: bool) -> None:
        if isinstance(block, Grid):
            if repeat_header:
                self._sheet.repeat_rows(self._row)
            self.add_row(block.headers, _CELL | {"bold": True, "align": "center"})
            for row in block.rows:
                self.add_row(row, _CELL, 4 if row[-1] == "" and block.name.endswith("-notes") else 1)
        elif isinstance(block, Paragraph):
            self.add_row([Badge(block.text, block.tone)], _TEXT)
        elif isinstance(block, Bullets):
            for item in block.items:
                self.add_row([item], _TEXT)
        elif isinstance(block, Facts):
            for pair in block.pairs:
                self.add_row(pair, _TEXT)
        elif isinstance(block, Signatures):
            self.add_row([f"{role}:" for role in block.roles], _TEXT, 3, spread=True)

    def add_row(
        self, cells: Sequence[object], style: dict[str, Any], least_lines: int = 1, spread: bool = False
    ) -> None:
        """A short row is ``spread`` evenly, or else its last cell runs to the edge of the sheet."""
        lines = least_lines
        for cell, (first, last) in zip(cells, self._spans(len(cells), spread), strict=True):
            tone = {"bg_color": FILLS[cell.tone]} if isinstance(cell, Badge) and cell.tone in FILLS else {}
            number = cell.rank if isinstance(cell, Ranked) else cell
            centred = {"align": "center"} if cell is None or isinstance(number, int | float) else {}
            look = self._book.add_format(style | tone | centred)
            if last > first:
                self._sheet.merge_range(self._row, first, self._row, last, "", look)
            text = "–" if cell is None else show(cell)
            if isinstance(number, int | float):
                self._sheet.write_number(self._row, first, number, look)
            else:
                self._sheet.write_string(self._row, first, text, look)
            # A merged cell does not grow by itself. Words wrap early, so a line is taken to hold less.
            room = 0.9 * sum(self._widths[first : last + 1])
            lines = max(lines, sum(math.ceil(_width(line) / room) for line in text.splitlines()))
        self._sheet.set_row(self._row, min(LINE_HEIGHT * lines + 4, TALLEST_ROW))
        self._row += 1

    def _spans(self, count: int, spread: bool) -> list[tuple[int, int]]:
        columns = len(self._widths)
        firsts = list(range(count))
        if spread:
            edges = list(accumulate(self._widths, initial=0))
            for at in range(1, count):
                nearest = min(range(columns), key=lambda column: abs(edges[column] - at * edges[-1] / count))
                firsts[at] = min(max(nearest, firsts[at - 1] + 1), columns - count + at)
        return list(zip(firsts, [*(each - 1 for each in firsts[1:]), columns - 1], strict=True))

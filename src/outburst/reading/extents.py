"""How far a workbook's sheets reach, found before calamine sets memory aside for every cell up to there."""

import io
import re
import struct
import zipfile
from typing import IO
from xml.parsers import expat

from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import say
from outburst.reading import limits
from outburst.reading.grid import Merge, Origin

# Cells that close themselves hold only a style, and take no memory.
_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")


_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c(?![^<>]*\sr\s*=)(?:\s[^<>]*)?>")
_ROW_NUMBER = re.compile(rb"""[<:]row\s[^<>]*?\br\s*=\s*["'](\d+)""")
# The DIMENSIONS record of an xls sheet: its first and last row, and its first and last column.
_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\x00\x00", re.DOTALL)


def survey(file: Upload) -> dict[str, list[Merge]] | None:
    """Refuse a workbook past the limits. For ods, whose merges calamine omits, return them by sheet."""
    if not file.content.startswith(b"PK"):
        _survey_xls(file)
        return None
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        parts = [part for part in archive.infolist() if "media/" not in part.filename]
        if sum(part.file_size for part in parts) > limits.UNPACKED_MB * 2**20:
            raise InputError(
                say(
                    "{name} unpacks to more than the limit of {limit} MB. Save the table as CSV.",
                    name=file.name,
                    limit=limits.UNPACKED_MB,
                )
            )
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as content:
                return _OdsSurvey(file.name).run(content)
        for part in parts:
            if part.filename.lower().endswith("workbook.bin"):
                raise ValueError("xlsb cannot be surveyed")
            with archive.open(part) as content:
                _survey_xlsx(file.name, content)
    return None


def _survey_xls(file: Upload) -> None:
    allowance = limits.SHEET_CELLS  # All the sheets of an xls file are loaded together.
    for record in _DIMENSIONS.findall(file.content):
        _, height, _, width = struct.unpack("<IIHH", record)
        limits.check_size(file.name, height, width, allowance)
        allowance -= height * width


def _survey_xlsx(name: str, content: IO[bytes]) -> None:
    height = width = rows_seen = 0
    tail = b""
    while block := content.read(2**20):
        if cells := _CELL.findall(tail + block):
            letters, rows = zip(*cells, strict=True)
            height = max(height, *map(int, set(rows)))
            width = max(width, *map(_column_number, set(letters)))
        if _UNPLACED_CELL.search(block):  # Such a cell follows the one before it.
            rows_seen += block.count(b"/row>")
            height = max(height, rows_seen, *map(int, _ROW_NUMBER.findall(block)))
            width = max(width, *(len(_UNPLACED_CELL.findall(row)) for row in block.split(b"row>")))
        limits.check_size(name, height, width, limits.SHEET_CELLS)
        tail = block[-1000:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:8][::-1]))


class _OdsSurvey:
    """Follows rows and cells, each of which may stand for any number of repeats."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.merges: dict[str, list[Merge]] = {}
        self.sheet = ""
        self.top = self.bottom = self.column = self.width = self.area = self.earlier = 0

    def run(self, content: IO[bytes]) -> dict[str, list[Merge]]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.ParseFile(content)
        return self.merges

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.sheet = attributes.get("table:name", "")
            self.earlier += self.area  # All the sheets of an ods file are loaded together.
            self.bottom = self.width = self.area = 0
        elif tag == "table:table-row":
            self.top, self.column = self.bottom, 0
            self.bottom += abs(int(attributes.get("table:number-rows-repeated", 1)))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._enter_cell(attributes)

    def _enter_cell(self, attributes: dict[str, str]) -> None:
        left = self.column
        self.column += abs(int(attributes.get("table:number-columns-repeated", 1)))
        if any("value" in name or "formula" in name for name in attributes):
            self.width = max(self.width, self.column)
            if self.bottom * self.width > self.area:
                self.area = self.bottom * self.width
                where = Origin(self.name, self.sheet).whole()
                limits.check_size(where, self.bottom, self.width, limits.SHEET_CELLS - self.earlier)
        rows = int(attributes.get("table:number-rows-spanned", 1))
        columns = int(attributes.get("table:number-columns-spanned", 1))
        if rows > 1 or columns > 1:
            merge = Merge(self.top, left, self.top + rows - 1, left + columns - 1)
            self.merges.setdefault(self.sheet, []).append(merge)

"""How far a workbook's sheets reach, found before calamine sets memory aside for every cell up to there."""

import io
import re
import struct
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from itertools import product
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import say
from outburst.reading import limits
from outburst.reading.annotations import Annotations, ods_margins, xls_annotations
from outburst.reading.grid import Comment, Merge, Origin, place_of

# Cells that close themselves hold only a style, and take no memory.
_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_ODS_COMMENTS = ("office:annotation", "draw:text-box", "draw:custom-shape")
_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c(?![^<>]*\sr\s*=)(?:\s[^<>]*)?>")
_ROW_NUMBER = re.compile(rb"""[<:]row\s[^<>]*?\br\s*=\s*["'](\d+)""")
_SHARED_TEXT = re.compile(rb"""\bt\s*=\s*["']s["'][^<>]*>\s*<(?:\w+:)?v>\s*(\d+)""")
# The DIMENSIONS record of an xls sheet: its first and last row, and its first and last column.
_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\x00\x00", re.DOTALL)


@dataclass(frozen=True)
class WorkbookSurvey:
    """What calamine omits, by sheet. An xlsx file's annotations are read later, for the sheets in use."""

    merges: dict[str, list[Merge]] | None = None
    annotations: dict[str, Annotations] = field(default_factory=dict)


def check_unpacked(file: Upload, limit_mb: int) -> list[zipfile.ZipInfo]:
    """The parts of a zip file other than pictures, unless they are too large."""
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        parts = [part for part in archive.infolist() if "media/" not in part.filename]
    if sum(part.file_size for part in parts) > limit_mb * 2**20:
        raise InputError(
            say(
                "{name} unpacks to more than the limit of {limit} MB. Save the table as CSV.",
                name=file.name,
                limit=limit_mb,
            )
        )
    return parts


def survey(file: Upload) -> WorkbookSurvey:
    """Refuse a workbook past the limits."""
    if not file.content.startswith(b"PK"):
        return _survey_xls(file)
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        parts = check_unpacked(file, limits.UNPACKED_MB)
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as content:
                found = _OdsSurvey(file.name).run(content)
            if "styles.xml" in archive.namelist():
                # Page styles are shared, so their words go with the first sheet.
                next(iter(found.annotations.values())).comments += ods_margins(archive.read("styles.xml"))
            return found
        lengths = [length for part in parts for length in _shared_lengths(archive, part)]
        limits.check_text(file.name, max(lengths, default=0))
        # Short texts cannot reach the limit, however often they are used.
        uses = Counter[bytes]() if max(lengths, default=0) * limits.SHEET_CELLS > 10 * limits.TEXT else None
        for part in parts:
            if part.filename.lower().endswith("workbook.bin"):
                raise ValueError("xlsb cannot be surveyed")
            with archive.open(part) as content:
                _survey_xlsx(file.name, content, uses)
    limits.check_text(file.name, 0, sum(lengths[int(at)] * count for at, count in (uses or {}).items()))
    return WorkbookSurvey()


def _shared_lengths(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> list[int]:
    lengths = []
    if part.filename.lower().endswith("sharedstrings.xml"):
        with archive.open(part) as content:
            for _, element in ElementTree.iterparse(content):
                if element.tag.endswith("}si"):
                    lengths.append(sum(map(len, element.itertext())))
                    element.clear()
    return lengths


def _survey_xls(file: Upload) -> WorkbookSurvey:
    allowance = limits.SHEET_CELLS  # All the sheets of an xls file are loaded together.
    for record in _DIMENSIONS.findall(file.content):
        _, height, _, width = struct.unpack("<IIHH", record)
        limits.check_size(file.name, height, width, allowance)
        allowance -= height * width
    annotations, lengths = xls_annotations(file.content)
    limits.check_text(file.name, max(lengths, default=0), sum(lengths))
    return WorkbookSurvey(annotations=annotations)


def _survey_xlsx(name: str, content: IO[bytes], uses: Counter[bytes] | None) -> None:
    height = width = rows_seen = 0
    tail = b""
    while block := content.read(2**20):
        if cells := _CELL.findall(tail + block):
            letters, rows = zip(*cells, strict=True)
            height = max(height, *map(int, set(rows)))
            width = max(width, *(place_of(f"{each.decode()}1")[1] + 1 for each in set(letters)))
        if _UNPLACED_CELL.search(block):  # Such a cell follows the one before it.
            rows_seen += block.count(b"/row>")
            height = max(height, rows_seen, *map(int, _ROW_NUMBER.findall(block)))
            width = max(width, *(len(_UNPLACED_CELL.findall(row)) for row in block.split(b"row>")))
        limits.check_size(name, height, width, limits.SHEET_CELLS)
        if uses is not None:
            uses.update(_SHARED_TEXT.findall(block))
        tail = block[-1000:]


class _OdsSurvey:
    """Follows rows and cells, each of which may stand for any number of repeats."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.merges: dict[str, list[Merge]] = {}
        self.sheet = ""
        self.top = self.bottom = self.column = self.width = self.area = self.earlier = self.left = (
            self.characters
        ) = 0
        self.annotations: dict[str, Annotations] = {}
        self.comment: list[str] | None = None

    def run(self, content: IO[bytes]) -> WorkbookSurvey:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.EndElementHandler = self._leave
        parser.CharacterDataHandler = self._read
        parser.ParseFile(content)
        return WorkbookSurvey(self.merges, self.annotations)

    def _read(self, text: str) -> None:
        if self.comment is not None:
            self.comment.append(text)
        self.characters += len(text) * (self.bottom - self.top) * (self.column - self.left)
        limits.check_text(self.name, 0, self.characters)

    def _leave(self, tag: str) -> None:
        if tag in ("dc:creator", "dc:date") and self.comment:
            self.comment.clear()
        elif tag == "text:p" and self.comment is not None:
            self.comment.append("\n")
        elif tag in _ODS_COMMENTS and self.comment is not None:
            place = (self.top, self.left) if tag == "office:annotation" else None
            self.annotations[self.sheet].comments.append(Comment("".join(self.comment), place))
            self.comment = None

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.sheet = attributes.get("table:name", "")
            self.earlier += self.area  # All the sheets of an ods file are loaded together.
            self.top = self.bottom = self.width = self.area = 0
            self.annotations[self.sheet] = Annotations()
        elif tag in _ODS_COMMENTS:
            self.comment = []
        elif tag == "table:table-row":
            self.top, self.left, self.column = self.bottom, 0, 0
            self.bottom += abs(int(attributes.get("table:number-rows-repeated", 1)))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._enter_cell(attributes)

    def _enter_cell(self, attributes: dict[str, str]) -> None:
        left = self.left = self.column
        self.column += abs(int(attributes.get("table:number-columns-repeated", 1)))
        if any("value" in name or "formula" in name for name in attributes):
            self.width = max(self.width, self.column)
            if self.bottom * self.width > self.area:
                self.area = self.bottom * self.width
                where = Origin(self.name, self.sheet).whole()
                limits.check_size(where, self.bottom, self.width, limits.SHEET_CELLS - self.earlier)
        found, kind = self.annotations[self.sheet], attributes.get("office:value-type")
        if kind == "percentage":
            found.suffixes |= dict.fromkeys(
                product(range(self.top, self.bottom), range(left, self.column)), "%"
            )
        elif "table:formula" in attributes and kind is None and "calcext:value-type" not in attributes:
            found.uncalculated[self.top, left] = attributes["table:formula"].partition("=")[2]
        rows = int(attributes.get("table:number-rows-spanned", 1))
        columns = int(attributes.get("table:number-columns-spanned", 1))
        if rows > 1 or columns > 1:
            merge = Merge(self.top, left, self.top + rows - 1, left + columns - 1)
            self.merges.setdefault(self.sheet, []).append(merge)

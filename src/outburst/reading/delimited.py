"""CSV and its relatives: from bytes to text, and from text to cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import chardet
import numpy as np
import polars as pl

from outburst.arrays import Ints
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import Setting, say
from outburst.reading import limits
from outburst.reading.cells import is_figure
from outburst.reading.grid import Origin, SheetCells, frame_of

SEPARATORS = ("\t", ";", ",", "|", "，")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030")
_OTHER_FORMATS = ("<htm", "<!doc", "<?xml", "<table", "<meta")
_NO_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM(?s:.{4})\0{4}|II\*\0|MM\0\*|RIFF(?s:.{4})WEBP|(?s:.{4})ftyphei": say(
        "a picture"
    ),
    rb"\s*%PDF": say("a PDF document"),
    rb'\s*\{\s*"format"\s*:\s*"outburst-model"': say("a model file"),
}
_STATED_SEPARATOR = re.compile(rb"sep=([\t;,|])\n", re.I)
_FIRST_LINES, _FIRST_CHARACTERS = 1000, 50_000
_BATCH = 20_000
_LONG_LINE = 1_000_000
_SEPARATOR = re.compile(f"[{''.join(SEPARATORS)}]")


def _as_utf8(file: Upload, encoding: str | None = None) -> bytes:
    """A file's text, with one kind of line ending and no byte-order mark."""
    for start, kind in _NO_TABLES.items():
        if re.match(start, file.content[:200]):
            raise InputError(
                say(
                    "{name} is {kind}, not a table. Choose a workbook or a CSV file.",
                    name=file.name,
                    kind=kind,
                )
            )
    try:
        # A codec may yield halves of characters, which encoding again refuses.
        text = file.content.decode(encoding or encoding_of(file.content)).lstrip("\ufeff").encode()
    except (LookupError, ValueError) as error:
        raise InputError(
            say(
                '{name} cannot be read as "{encoding}" text. Give its encoding, as in {setting}, or '
                "save it as CSV UTF-8 or xlsx.",
                name=file.name,
                encoding=encoding or "UTF-8",
                setting=Setting("encoding", "gbk"),
            )
        ) from error
    text = text.rstrip(b"\x1a")
    if b"\0" in text or _first_characters(text, 200).lstrip().lower().startswith(_OTHER_FORMATS):
        raise InputError(
            say(
                "{name} is neither a workbook nor a text table: it holds markup or binary (NUL) characters. "
                "Open it and save it as xlsx or CSV.",
                name=file.name,
            )
        )
    if b"\r" not in text:
        return text
    return text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _first_characters(text: bytes, count: int) -> str:
    # A character takes up to four bytes, and the cut may fall inside one.
    return text[: 4 * count].decode(errors="ignore")[:count]


def check_encoding(encoding: str | None, file_name: str | None = None) -> None:
    """Refuses a name that is no encoding, before there is a file to read."""
    if encoding:
        _as_utf8(Upload(file_name or encoding, b"    "), encoding)


def encoding_of(content: bytes) -> str:
    # Plain ASCII reads the same in every candidate but UTF-16, whose digits and commas hold NULs.
    if content.isascii() and b"\0" not in content:
        return "utf-8"
    # Any bytes are valid Windows-1252, so as a candidate it would win against a few Chinese characters.
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    return found["encoding"] or "cp1252"


def find_separator(text: str) -> str:
    """The separator that leaves the most clean numbers in the first lines. A tab, for a single column."""
    lines = [line for line in text[:_FIRST_CHARACTERS].split("\n")[:60] if line.strip()]

    def merit(separator: str) -> float:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        split = [row for row in rows if len(row) > 1]
        # Commas that the header lacks are decimal marks.
        if separator != "\t" and len(rows[0]) == 1 and all(is_figure(row[0]) for row in split):
            return -np.inf
        cells = [cell for row in rows for cell in row]
        return sum(1 if is_figure(cell) else -len(_SEPARATOR.findall(cell)) for cell in cells)

    used = [separator for separator in SEPARATORS if any(separator in line for line in lines)]
    if not used and sum(sum(map(is_figure, line.split())) > 1 for line in lines) * 2 >= len(lines) > 0:
        used = [" "]
    return max([*used, "\t"], key=merit) if used else "\t"


def read_delimited(file: Upload, encoding: str | None = None) -> SheetCells:
    """Every line of a text file as a row of cells.

    Titles and ragged lines go through the csv module. Polars takes over after the first lines if all the
    others are regular.
    """
    text = _as_utf8(file, encoding)
    # Excel takes its separator from such a first line, and does not show it.
    stated = _STATED_SEPARATOR.match(text)
    text = text[stated.end() :] if stated else text
    separator = stated[1].decode() if stated else find_separator(_first_characters(text, _FIRST_CHARACTERS))
    stream, lines = io.BytesIO(text), text.count(b"\n")
    limits.check_size(file.name, lines, 1)
    records = _records(map(bytes.decode, stream), separator, file.name)
    parts: list[pl.DataFrame] = []
    fields: list[Ints] = []
    width = 1
    while batch := list(islice(records, _BATCH if parts else _FIRST_LINES)):
        fields.append(np.fromiter(map(len, batch), np.int64, len(batch)))
        width = max(width, int(fields[-1].max()))
        limits.check_size(file.name, lines, width)
        parts.append(_trimmed(frame_of(batch, width)))
        if len(parts) == 1:
            rest = text[stream.tell() :]
            if (regular := _split_in_bulk(rest, separator, len(batch[-1]))) is not None:
                parts.append(regular)
                fields.append(np.full(regular.height, regular.width))
                break
    if not parts:
        return SheetCells(Origin(file.name), pl.DataFrame())
    return SheetCells(Origin(file.name), pl.concat(parts, how="diagonal"), fields=np.concatenate(fields))


def _trimmed(cells: pl.DataFrame) -> pl.DataFrame:
    trimmed = pl.all().str.strip_chars()
    return cells.select(pl.when(trimmed != "").then(trimmed))


def _bounded(lines: Iterator[str], separator: str, name: str) -> Iterator[str]:
    """Splitting a line takes many times its size, so an endless one is refused first."""
    for number, line in enumerate(lines, 1):
        if len(line) > _LONG_LINE:
            limits.check_size(name, number, line.count(separator) + 1)
        yield line


def _records(lines: Iterator[str], separator: str, name: str) -> Iterator[list[str]]:
    lines = _bounded(lines, separator, name)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 0
    with suppress(csv.Error):
        for record in reader:
            if len(record) > limits.COLUMNS:
                limits.check_size(name, reader.line_num, len(record))
            if reader.line_num > line + 1 and _swallows_rows(record, separator):
                break
            line = reader.line_num
            yield record
        else:
            return
    raise InputError(
        say(
            "{name}, line {line}: a quotation mark is not closed where it should be, or a cell is far too "
            "long. Correct the line, or save the table as xlsx.",
            name=name,
            line=line + 1,
        )
    )


def _swallows_rows(record: list[str], separator: str) -> bool:
    """Whether two stray quotation marks, such as ditto marks, made several rows into one cell."""
    return len(record) > 1 and any(
        "\n" in cell
        and cell.count(separator) >= len(record) - 1
        and any(map(is_figure, re.split(f"[{separator}\n]", cell)))
        for cell in record
    )


def _split_in_bulk(lines: bytes, separator: str, width: int) -> pl.DataFrame | None:
    """The cells, if every line has exactly ``width`` of them."""
    if lines.endswith(b"\n\n"):
        lines = lines.rstrip(b"\n")
    if not (lines and width and separator.isascii()) or separator == " " or b' "' in lines:
        return None
    schema = {str(at): pl.String for at in range(width)}
    try:
        cells = pl.read_csv(io.BytesIO(lines), has_header=False, separator=separator, schema=schema)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    separators = lines.count(separator.encode())
    if b'"' in lines:
        separators -= sum(cells.select(pl.all().str.count_matches(separator, literal=True).sum()).row(0))
    height = lines.count(b"\n") + (not lines.endswith(b"\n"))
    if cells.height != height or separators != height * (width - 1):
        return None
    padded = any(mark.encode() in lines for mark in ' "\t\xa0\u3000' if mark != separator)
    return _trimmed(cells) if padded else cells

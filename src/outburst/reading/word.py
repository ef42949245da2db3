"""A Word file as one sheet: each paragraph is a row, and each table's rows follow in their place."""

import io
from collections.abc import Iterator
from typing import Any

from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import say
from outburst.reading import limits
from outburst.reading.extents import check_unpacked
from outburst.reading.grid import Comment, Merge, Origin, SheetCells, cell_text, frame_of

UNPACKED_MB = 50
MOST_CELLS = 100_000
_PARTS_WITH_TEXT = tuple(
    f".{kind}+xml" for kind in ("main", "header", "footer", "comments", "footnotes", "endnotes")
)


def is_word_file(file: Upload) -> bool:
    """A zip file lists its parts by name, uncompressed, at its end."""
    return file.content.startswith(b"PK") and b"word/document.xml" in file.content[-(2**16) :]


def read_word_file(file: Upload) -> SheetCells:
    import docx
    from docx.table import Table

    rows: list[list[str | None]] = []
    merges: list[Merge] = []
    try:
        check_unpacked(file, UNPACKED_MB)
        document = docx.Document(io.BytesIO(file.content))
        for block in document.iter_inner_content():
            if isinstance(block, Table):
                _add_table(block, rows, merges, file.name)
            else:
                rows += [[cell_text(line)] for line in block.text.splitlines()]
        comments = [Comment(text) for text in dict.fromkeys(_other_text(document, rows))]
    except InputError:
        raise
    except Exception as error:  # The library has no one error for a damaged file.
        message = say("{name} cannot be opened as a Word file. Open it and save it as docx.", name=file.name)
        raise InputError(message) from error
    width = max(map(len, rows), default=0)
    limits.check_size(file.name, len(rows), width, limits.SHEET_CELLS)
    limits.check_text(file.name, max((len(cell or "") for row in rows for cell in row), default=0))
    return SheetCells(Origin(file.name), frame_of(rows, width), merges, comments=comments)


def _add_table(table: Any, rows: list[list[str | None]], merges: list[Merge], name: str) -> None:
    """The library repeats a merged cell in each place that it covers. Only the first gets its text."""
    limits.check_size(name, len(rows) + len(table.rows), len(table.columns), MOST_CELLS)
    columns = [column.cells for column in table.columns]
    firsts: dict[tuple[int, int], tuple[int, int]] = {}
    for number, row in enumerate(table.rows):
        limits.check_size(name, 1, row.grid_cols_before)
        cells = [None] * row.grid_cols_before + list(row.cells)
        line: list[str | None] = []
        for at, cell in enumerate(cells):
            here, pair = (
                (len(rows), at),
                list(columns[at][number - 1 : number + 1]) if at < len(columns) else [],
            )
            if cell is not None and at and cell is cells[at - 1]:
                firsts[here] = firsts[len(rows), at - 1]
            elif cell is not None and len(pair) == 2 and pair[0] is pair[1] and cell.text == pair[0].text:
                firsts[here] = firsts.get((len(rows) - 1, at), here)
            line.append(cell_text(cell.text) if firsts.setdefault(here, here) == here and cell else None)
        rows.append(line)
    lasts = {first: here for here, first in firsts.items()}
    merges += [Merge(*first, *last) for first, last in lasts.items() if first != last]


def _other_text(document: Any, rows: list[list[str | None]]) -> Iterator[str]:
    """Text boxes, tables within tables, page headers, comments and footnotes: whatever is in no row."""
    from docx.oxml import parse_xml

    shown = {
        "".join(line.split()) for row in rows for cell in row if cell for line in (cell, *cell.splitlines())
    }
    for part in document.part.package.iter_parts():
        if part.content_type.endswith(_PARTS_WITH_TEXT):
            for paragraph in parse_xml(part.blob).iterfind(".//{*}p"):
                text = "".join(run.text or "" for run in paragraph.iterfind(".//{*}t"))
                if "".join(text.split()) not in shown and text.strip():
                    yield text

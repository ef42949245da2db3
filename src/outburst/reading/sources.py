"""Reading a table from a file, or from records in memory."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from outburst.files import Upload, read_source
from outburst.reading import limits
from outburst.reading.assignment import Choices
from outburst.reading.books import FileSheets, open_book, plain_table, read_books
from outburst.reading.columns import build_table
from outburst.reading.delimited import read_delimited
from outburst.reading.forms.collecting import SheetCollection, table_on
from outburst.reading.forms.facts import may_be_a_chainage
from outburst.reading.forms.fitting import misfit
from outburst.reading.forms.folding import folded
from outburst.reading.forms.labels import names_a_face_reading
from outburst.reading.forms.layouts import Layout, load_layout
from outburst.reading.grid import Origin, SheetCells, letter_of, matching
from outburst.reading.layout import Body
from outburst.reading.records import are_files, columns_of, fingerprint, several
from outburst.reading.table import Table
from outburst.reading.word import is_word_file, read_word_file
from outburst.reading.workbook import Workbook, is_workbook


@dataclass(frozen=True)
class ReadOptions:
    """The options for reading a table, the same on every command. ``form`` has the saved layouts."""

    sheet: str | None = None
    encoding: str | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    remembered: Mapping[str, str] = field(default_factory=dict)
    remembered_units: Mapping[str, str] = field(default_factory=dict)
    form: tuple[Layout, ...] = ()

    def read(self, source: Any, **extra: Any) -> Table:
        """A file, a data frame or records. A table is already read."""
        if isinstance(source, Table):
            return source
        # Standing answers are newer than what a model remembers.
        for name in ("remembered", "remembered_units"):
            extra[name] = {**extra.get(name, {}), **getattr(self, name)}
        return read_table(source, **(vars(self) | extra))

    def recalling(self, mapping: Mapping[str, str], units: Mapping[str, str]) -> "ReadOptions":
        """With standing answers, which apply to any sheet that has their headers."""
        return replace(
            self,
            remembered={**mapping, **self.remembered},
            remembered_units={**units, **self.remembered_units},
        )


def read_table(
    source: Any,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    mapping: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    remembered: Mapping[str, str] | None = None,
    remembered_units: Mapping[str, str] | None = None,
    form: Any = (),
    strict: bool = True,
) -> Table:
    """Read a CSV, TSV, xlsx, xls, ods or docx file, or several as one table, or else a data frame.

    ``sheet`` is a name, or a number from 1. ``mapping`` gives headers their catalogue keys, or "ignore";
    ``units`` gives headers or keys their units. ``remembered`` and ``remembered_units`` do the same for a
    model's training columns, where the header exists and nothing explicit says otherwise. Without
    ``strict``, an ambiguous column is not refused: it has a ``problem`` and no values. ``form`` is the file
    of a saved layout, or several; each applies to the sheets that have its labels.

    >>> from outburst.files import Upload
    >>> table = read_table(Upload("faces.csv", "瓦斯压力/kPa,f\\n740,0.3".encode()))
    >>> table["gas_pressure"].tolist()
    [0.74]
    """
    if not are_files(source):
        standing: dict[str, Any] = {"remembered": remembered, "remembered_units": remembered_units}
        return read_records(source, mapping=mapping, units=units, strict=strict, **standing)
    files = [read_source(each, limits.FILE_MB) for each in several(source)]
    choices = Choices(mapping or {}, units or {}, remembered or {}, remembered_units or {})
    books = [open_file(file, sheet, encoding) for file in files]
    digests = [hashlib.sha256(file.content).hexdigest() for file in files]
    sha256 = hashlib.sha256("".join(digests).encode()).hexdigest() if digests[1:] else digests[0]
    return table_of(books, layouts_in(form), choices, sha256, strict)


def table_of(
    books: list[FileSheets], saved: Sequence[Layout], choices: Choices, sha256: str, strict: bool
) -> Table:
    body, grid = read_books(books, saved, choices.headers())
    is_a_test = any(map(names_a_face_reading, body.headers))
    if saved and is_a_test and all(finding.kind != "layout" for finding in body.findings):
        body.findings.append(misfit(saved, grid or books[0].grids[0]))
    table = build_table(body, choices, sha256, strict)
    if grid is None:
        return folded(table)
    if not (body.remarks or any(map(may_be_a_chainage, body.headers)) or _names_hold_positions(table)):
        return table
    return replace(table, unfold=partial(_with_surroundings, grid, body, choices, sha256, strict))


def layouts_in(form: Any) -> tuple[Layout, ...]:
    return tuple(map(load_layout, form if isinstance(form, list | tuple) else [form] if form else []))


def open_file(file: Upload, sheet: str | int | None = None, encoding: str | None = None) -> FileSheets:
    if is_word_file(file):
        return FileSheets(file.name, [read_word_file(file)])
    if is_workbook(file):
        return open_book(Workbook(file), sheet)
    return FileSheets(file.name, [read_delimited(file, encoding)])


def _names_hold_positions(table: Table) -> bool:
    faces = table.find("face")
    return bool(
        faces
        and not table.find("chainage")
        and matching(faces.text, r"(?i)[\d.] ?(\+ ?\d|[m米]处?[)）]?$)").any()
    )


def _with_surroundings(grid: SheetCells, body: Body, choices: Choices, sha256: str, strict: bool) -> Table:
    collection = SheetCollection(several=False)
    collection.add([table_on(grid, body, collection.pool)])
    return build_table(replace(collection.body(), unread_sheets=body.unread_sheets), choices, sha256, strict)


def read_records(
    data: Any,
    name: str = "rows",
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    mapping: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    remembered: Mapping[str, str] | None = None,
    remembered_units: Mapping[str, str] | None = None,
    strict: bool = True,
) -> Table:
    """Read a list of dicts, a dict of columns, or a pandas or Polars frame, as ``read_table`` reads a file.

    Every record is a row, numbered from 1. ``sheet`` and ``encoding`` have no effect.

    >>> read_records([{"K1": 0.3, "Smax": ">10"}]).column("cuttings").high.tolist()
    [inf]
    """
    headers, columns = columns_of(data, name)
    letters = [letter_of(at) for at in range(len(headers))]
    body = Body(Origin(name), headers, letters, columns, np.arange(1, len(columns[0]) + 1))
    choices = Choices(mapping or {}, units or {}, remembered or {}, remembered_units or {})
    return build_table(body, choices, fingerprint(headers, columns), strict)


def sheet_with_table(book: Workbook, sheet: str | int | None, expected: Collection[str]) -> Body:
    return plain_table(open_book(book, sheet), expected)

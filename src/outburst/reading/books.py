"""Which sheets of which files are read, and what becomes of the others."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from outburst.catalogue import understand
from outburst.catalogue.spelling import fold
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import Setting, say
from outburst.reading.cells import is_figure
from outburst.reading.forms.collecting import SheetCollection, forms_on, table_on
from outburst.reading.forms.layouts import Layout
from outburst.reading.grid import SheetCells
from outburst.reading.header_rows import names_a_reading
from outburst.reading.layout import Body, NoTableError, lay_out
from outburst.reading.remarks import Remark, as_sentence, is_label
from outburst.reading.workbook import Workbook

MOST_NOTES = 500  # The rest of a longer sheet is one remark that is not understood.


@dataclass
class FileSheets:
    """A file's sheets with content. ``unread`` are those that the user passed over."""

    name: str
    grids: list[SheetCells]
    unread: list[str] = field(default_factory=list)


def open_book(book: Workbook, sheet: str | int | None) -> FileSheets:
    filled = {name: grid for name in book.sheets if (grid := book.grid(name)).cells.height or grid.comments}
    if sheet is not None:
        chosen = _sheet_named(book, str(sheet))
        return FileSheets(
            book.name, [filled.get(chosen) or book.grid(chosen)], [name for name in filled if name != chosen]
        )
    if not filled:
        raise InputError(say("{where} is empty.", where=book.name))
    return FileSheets(book.name, list(filled.values()))


def plain_table(book: FileSheets, expected: Collection[str]) -> Body:
    """The one table of a workbook that is known to hold no forms."""
    return _only_table(book, _tables(book, book.grids, expected))[1]


def read_books(
    books: Sequence[FileSheets], saved: Sequence[Layout], expected: Collection[str]
) -> tuple[Body, SheetCells | None]:
    """All the forms and tables of readings as one body. A lone plain table comes with its grid."""
    several = sum(len(book.grids) for book in books) > 1
    collection, notes = SheetCollection(several), []
    for book in books:
        forms = {
            id(grid): found
            for grid in book.grids
            if (found := forms_on(grid, saved, expected, collection.pool))
        }
        tables = _tables(book, [grid for grid in book.grids if id(grid) not in forms], expected)
        # Beside readings, a table of something else is read as notes: choosing a sheet would pass it over.
        tables = [each for each in tables if _may_be_wanted(each[1], expected)] or tables
        readings = [
            (grid, body) for grid, body in tables if isinstance(body, Body) and _has_readings_alone(body)
        ]
        if not forms and not (len(readings) == len(tables) > 1):
            readings = [_only_table(book, tables)]
            if len(books) == 1:
                return readings[0][1], readings[0][0]
        else:
            for _, error in tables:
                if isinstance(error, InputError):
                    raise error
            taken = {*forms, *(id(grid) for grid, _ in readings)}
            notes += [grid for grid in book.grids if id(grid) not in taken]
        forms |= {id(grid): table_on(grid, body, collection.pool) for grid, body in readings}
        collection.add([forms[id(grid)] for grid in book.grids if id(grid) in forms])
    body = collection.body()
    body.unread_sheets = [name for book in books for name in book.unread]
    _read_as_notes(body, notes)
    return body, None


def _may_be_wanted(body: Body | InputError, expected: Collection[str]) -> bool:
    return isinstance(body, InputError) or any(
        names_a_reading(name) or fold(name) in expected for name in body.headers
    )


def _has_readings_alone(body: Body) -> bool:
    """Records with outcomes are often kept twice, raw and cleaned, so their sheets are never joined."""
    known = [each for header in body.headers if (each := understand(header).indicator)]
    return any(each.judged for each in known) and not any(each.key == "intensity" for each in known)


def _tables(
    book: FileSheets, grids: list[SheetCells], expected: Collection[str]
) -> list[tuple[SheetCells, Body | InputError]]:
    tables: list[tuple[SheetCells, Body | InputError]] = []
    alone = len(book.grids) == 1
    for grid in grids:
        try:
            body = lay_out(grid, expected)
            if alone or body.has_readings:
                tables.append((grid, body))
        except InputError as error:
            if alone or not isinstance(error, NoTableError):
                tables.append((grid, error))
    return tables


def _only_table(
    book: FileSheets, tables: list[tuple[SheetCells, Body | InputError]]
) -> tuple[SheetCells, Body]:
    if len(tables) != 1:
        names = [grid.origin.sheet or "" for grid in [grid for grid, _ in tables] or book.grids]
        raise InputError(
            say(
                "{name} has several sheets with data: {sheets}. Choose one, as in {setting}.",
                name=book.name,
                sheets=names,
                setting=Setting("sheet", names[0]),
            )
        )
    ((grid, body),) = tables
    if isinstance(body, InputError):
        raise body
    body.unread_sheets = book.unread
    _read_as_notes(body, [other for other in book.grids if other is not grid])
    return grid, body


def _read_as_notes(body: Body, grids: list[SheetCells]) -> None:
    if names := [grid.origin.sheet or "" for grid in grids]:
        message = say(
            "These sheets hold no table of readings, and are read as notes: {sheets}.", sheets=names
        )
        remarks = [
            remark for grid, name in zip(grids, names, strict=True) for remark in _remarks_on(grid, name)
        ]
        # Where several sheets are read, choosing one would not settle a question.
        body.remarks += remarks if body.origin.sheet else [replace(remark, sheet=None) for remark in remarks]
        body.findings.insert(0, Finding("other_sheets", message))


def _remarks_on(grid: SheetCells, name: str) -> list[Remark]:
    """A sheet without a table, such as a cover or a diary. An empty template says nothing."""
    place = say('sheet "{sheet}"', sheet=name)
    rows = [cells for row in grid.cells.head(MOST_NOTES).iter_rows() if (cells := list(filter(None, row)))]
    headers = [row for row in rows[:3] if any(map(names_a_reading, row)) and all(map(is_label, row))]
    titles = [as_sentence(row) for row in rows if row not in headers and not any(map(is_figure, row))]
    notes = [as_sentence(row) for row in rows if any(map(is_figure, row))] + ["…"] * (
        grid.cells.height > MOST_NOTES
    )
    return [
        *(
            Remark(text, "title", place, sheet=name)
            for text in [*titles, *(each.text for each in grid.comments)]
        ),
        *(Remark(text, "note", place, sheet=name) for text in notes),
    ]


def _sheet_named(book: Workbook, sheet: str) -> str:
    by_number = {str(number): name for number, name in enumerate(book.sheets, 1)}
    known = by_number | {fold(name): name for name in book.sheets}
    if sheet in book.sheets or fold(sheet) in known:
        return sheet if sheet in book.sheets else known[fold(sheet)]
    raise InputError(
        say(
            '{name} has no sheet "{sheet}". Its sheets are: {sheets}.',
            name=book.name,
            sheet=sheet,
            sheets=book.sheets,
        )
    )

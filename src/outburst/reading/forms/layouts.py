"""A layout: which cells of a form hold what. It is data, and is saved as versioned JSON."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from outburst.errors import InputError
from outburst.files import Upload, read_source
from outburst.language import say
from outburst.reading.forms.labels import key_of
from outburst.reading.grid import letter_of, place_of
from outburst.reading.remarks import layout_id

FORMAT = 1
FILE_MB = 1
MOST_MARKS = 500
MOST_LABELS = 2000
# What a mark may hold besides a quantity: readings whose names are in other cells, those names, and the
# year and month that complete a date such as 5日.
READINGS, READING_NAMES, MONTH = "readings", "reading_names", "month_of_dates"

Position = tuple[int, int]
Direction = Literal["down", "across", "once"]
_CELL = r"[A-Z]{1,3}[1-9][0-9]{0,6}"
CellName = Annotated[str, Meta(pattern=rf"^{_CELL}\Z")]
RangeName = Annotated[str, Meta(pattern=rf"^{_CELL}(:{_CELL})?\Z")]
Words = Annotated[str, Meta(max_length=200)]


class Area(NamedTuple):
    """A rectangle of cells, counted from 0 and including both ends."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def name(self) -> str:
        return ":".join(dict.fromkeys([cell_name(self.top, self.left), cell_name(self.bottom, self.right)]))

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    def positions(self) -> Iterator[Position]:
        return product(self.rows, self.columns)

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


def cell_name(row: int, column: int) -> str:
    return f"{letter_of(column)}{row + 1}"


@lru_cache(maxsize=16384)
def area_of(cells: str) -> Area:
    """
    >>> area_of("B8:C16")
    Area(top=7, left=1, bottom=15, right=2)
    """
    rows, columns = zip(*map(place_of, cells.split(":")), strict=True)
    return Area(min(rows), min(columns), max(rows), max(columns))


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The text between the ``nth`` ``after`` and the next ``before``. An empty one is the cell's edge."""

    after: Words = ""
    before: Words = ""
    nth: Annotated[int, Meta(ge=1, le=100)] = 1


class Mark(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Cells, and what they hold: a catalogue key, or a header such as ``S (L/m)``.

    A mark that ``runs`` down is about the readings in its rows, one that runs across about those in its
    columns, and one that is stated once about the whole form. With a ``part``, only that part of each cell
    is the value; "named" is the part that the cell itself names, as in ``S=2.7``. ``depths`` are those of a
    list of readings in one cell. A mark of ``measures`` is about the measure holes, and not the test's.
    """

    cells: RangeName
    holds: Words
    runs: Direction = "once"
    part: Part | Literal["named"] | None = None
    depths: Annotated[tuple[Annotated[float, Meta(gt=0, le=200)], ...], Meta(max_length=200)] = ()
    summary: Literal["", "most", "sum", "limit"] = ""
    measures: bool = False

    @property
    def area(self) -> Area:
        return area_of(self.cells)

    @property
    def key(self) -> str:
        return self.holds if self.holds in (READINGS, READING_NAMES, MONTH) else key_of(self.holds)


class Layout(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """``labels`` are the printed words that identify the form, by cell. ``extent`` is all of its cells."""

    format: int = FORMAT
    name: Words = ""
    extent: Annotated[tuple[RangeName, ...], Meta(max_length=MOST_MARKS)] = ()
    labels: Annotated[dict[CellName, Words], Meta(max_length=MOST_LABELS)] = {}
    marks: Annotated[tuple[Mark, ...], Meta(max_length=MOST_MARKS)] = ()

    @property
    def id(self) -> str:
        return layout_id(self.labels.values())

    def label_rows(self) -> list[int]:
        return sorted({area_of(cell).top for cell in self.labels})

    def to_upload(self) -> Upload:
        """Its file. It is indented, with a line for each mark, so that a person can read and edit it."""
        text = msgspec.json.format(msgspec.json.encode(self).decode(), indent=1)
        return Upload(
            f"{self.name or 'form'}.layout.json", (re.sub(r"\n {3,}|\n  (?=})", " ", text) + "\n").encode()
        )


class _Versioned(Struct):
    format: int


def load_layout(source: Any) -> Layout:
    """A layout from its file, or from its JSON as a dict."""
    if isinstance(source, Layout):
        return source
    if isinstance(source, dict):
        source = Upload("form", msgspec.json.encode(source))
    file = read_source(source, FILE_MB)
    try:
        text = file.content.decode("utf-8-sig")
        if (version := msgspec.json.decode(text, type=_Versioned).format) != FORMAT:
            message = say(
                "{name} is a layout of format {version}, and this version reads format {known}. "
                "Update outburst.",
                name=file.name,
                version=version,
                known=FORMAT,
            )
            raise InputError(message)
        layout = msgspec.json.decode(text, type=Layout)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(say("{name} is not a layout: {cause}.", name=file.name, cause=error)) from error
    if not (layout.labels and layout.marks):
        raise InputError(say("{name} is not a whole layout: it needs labels and marks.", name=file.name))
    return layout

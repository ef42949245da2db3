"""A table as it was understood."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from outburst import catalogue
from outburst.arrays import Floats, Ints, Mask
from outburst.catalogue import Indicator, Meaning
from outburst.catalogue.spelling import fold, plain
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import Message, Text, say
from outburst.reading.cells import absence
from outburst.reading.dates import Times, parse_times
from outburst.reading.grid import Origin, distinct, excerpt
from outburst.reading.places import NOWHERE, ROW, Places, SheetRows
from outburst.reading.remarks import Remark

FACE_READINGS = ("k1", "delta_h2", "cuttings", "borehole_flow")


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Its arrays have an entry for each data row, and are read-only.

    ``values`` are in the catalogue's unit: NaN when missing or unreadable, and the worse finite end of a
    bound. ``low`` and ``high`` are the interval that a cell states. ``unreadable`` marks what is neither a
    reading nor a way to write "not measured"; ``doubtful`` marks values whose truth may be worse.
    ``unit`` is the one that the cells are in, and ``unit_assumed`` says that nobody stated it.
    """

    header: str
    letter: str
    indicator: Indicator | None
    unit: str
    kind: str
    text: pl.Series = field(repr=False)
    values: Floats = field(repr=False)
    low: Floats = field(repr=False)
    high: Floats = field(repr=False)
    unreadable: Mask = field(repr=False)
    doubtful: Mask = field(repr=False)
    findings: list[Finding] = field(default_factory=list, repr=False)
    problem: Message | None = None
    unit_assumed: bool = False
    ignored: bool = False
    meaning: Meaning = field(default_factory=Meaning, repr=False)

    def __post_init__(self) -> None:
        for array in (self.values, self.low, self.high, self.unreadable, self.doubtful):
            array.flags.writeable = False  # They may share memory.

    @property
    def key(self) -> str | None:
        return self.indicator.key if self.indicator else None

    @property
    def name(self) -> str:
        return self.key or self.header

    @property
    def unknown(self) -> bool:
        """Neither recognised, nor ``ignored`` on the user's word."""
        return not (self.indicator or self.meaning.known or self.ignored)

    def labels(self) -> pl.Series:
        """Trimmed text at normal width, null where missing. ``None`` is a label, and ``1.0`` is ``1``."""
        cells, codes = distinct(self.text)
        labels = [None if absence(cell) else re.sub(r"^(-?\d+)[.,]0+$", r"\1", plain(cell)) for cell in cells]
        return pl.Series(self.header, labels, dtype=pl.String).gather(codes)

    def times(self) -> Times:
        """NaT where blank or unreadable. Refuses dates whose order of day and month is ambiguous."""
        try:
            return parse_times(self.text)
        except InputError as error:
            problem = say('Column "{header}": {problem}', header=self.header, problem=error.message)
            raise InputError(problem) from error


@dataclass(frozen=True, eq=False)
class Table:
    """The data rows of a file. ``findings`` holds the columns' too; ``remarks``, the text around it.

    ``unread_sheets`` have content, and were passed over on the user's word. ``places`` has the cells
    of a table made from forms or several sheets, and ``sheet_rows`` ties a form's rows to those of
    ``unfolded``.
    """

    source: str
    sheet: str | None
    sha256: str
    rows: Ints = field(repr=False)
    columns: list[Column]
    findings: list[Finding] = field(repr=False)
    simulated: bool
    remarks: Sequence[Remark] = field(default=(), repr=False)
    unread_sheets: Sequence[str] = ()
    places: Places | None = field(default=None, repr=False)
    sheet_rows: SheetRows | None = field(default=None, repr=False)
    unfold: "Callable[[], Table] | None" = field(default=None, repr=False)

    @cached_property
    def unfolded(self) -> "Table":
        """With a row for each hole and depth, and columns for what titles and labelled cells say."""
        return self.unfold() if self.unfold else self

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Floats:
        return self.column(name).values

    def find_all(self, name: str) -> list[Column]:
        """The columns with this catalogue key, else the one with this header, else those that it names."""
        if name not in catalogue.INDICATORS:
            if (at := position(name, [column.header for column in self.columns])) is not None:
                return [self.columns[at]]
            name = known.key if (known := catalogue.understand(name).indicator) else name
        return list(self._by_key.get(name, ()))

    @cached_property
    def _by_key(self) -> dict[str | None, list[Column]]:
        """An original reading comes before a residual one, so that their order changes nothing."""
        found: dict[str | None, list[Column]] = {}
        for column in sorted(self.columns, key=lambda each: each.meaning.residual):
            found.setdefault(column.key, []).append(column)
        return found

    def find(self, name: str) -> Column | None:
        """The first column with this key or header, whatever its case, spacing or width."""
        return next(iter(self.find_all(name)), None)

    def column(self, name: str) -> Column:
        """As ``find``, but an absent column is refused."""
        if found := self.find(name):
            return found
        headers = [column.header for column in self.columns]
        if (at := position(name, headers)) is None:
            raise no_such_column(Origin(self.source, self.sheet), name, headers)
        return self.columns[at]

    def place(self, column: Column, index: int) -> Text:
        """The file, sheet and cell of a column's entry."""
        if self.places:
            return self.places.cell(column.letter, index)
        return self.origin(index).cell(column.letter, int(self.rows[index]))

    def origin(self, index: int) -> Origin:
        return self.places.origin(index) if self.places else Origin(self.source, self.sheet)

    @property
    def has_several_sheets(self) -> bool:
        return self.places is not None and len(self.places.origins) > 1

    def row_name(self, index: int) -> Text:
        """A row's number, with its sheet where several are read."""
        row = say("row {row}", row=int(self.rows[index]))
        return (
            say("{place} of {where}", place=row, where=self.origin(index).whole())
            if self.has_several_sheets
            else row
        )

    def finding(self, kind: str, message: Message, at: Ints | Mask, column: Column | None = None) -> Finding:
        """About some of the rows, or their cells in one column."""
        header, letter = (column.header, column.letter) if column else (None, "")
        if self.places:
            return self.places.finding(kind, message, at, header, letter)
        return Finding(kind, message, self.rows[at], header, letter)

    def row_places(self, at: Ints | slice = slice(None)) -> Ints:
        """For each row, where the sheet rows with its readings start: a hole's S and K1 may be in two."""
        assert self.places is not None
        homes = self.places.homes[at]
        cells = [self.places.cells[each.letter][at] for each in self.columns if each.key in FACE_READINGS]
        return np.column_stack(
            [homes, *(np.where(each == NOWHERE, homes, each // ROW * ROW) for each in cells)]
        )

    def to_frame(self) -> pl.DataFrame:
        """Numbers under catalogue keys and in catalogue units, and other columns as text."""
        names = unique_names(column.name for column in self.columns)
        return pl.DataFrame(
            [
                pl.Series(name, np.array(column.values), nan_to_null=True)
                if column.kind == "number"
                else column.text.alias(name)
                for name, column in zip(names, self.columns, strict=True)
            ]
        )


def position(name: str, headers: Sequence[str]) -> int | None:
    """Where a header is: as given, or else without case, spacing and width."""
    if name in headers:
        return headers.index(name)
    wanted = fold(name)
    return next((at for at, header in enumerate(headers) if fold(header) == wanted), None)


def no_such_column(origin: Origin, name: str, headers: Sequence[str]) -> InputError:
    return InputError(
        say(
            '{where} has no column "{name}". Its columns are: {headers}.',
            where=origin.whole(),
            name=name,
            headers=[excerpt(header) for header in headers],
        )
    )


def unique_names(names: Iterable[str]) -> list[str]:
    """The names, with repeats numbered: ``K1``, ``K1 (2)``."""
    taken: dict[str, int] = {}
    for name in names:
        unique = name
        while unique in taken:
            taken[name] += 1
            unique = f"{name} ({taken[name]})"
        taken[unique] = 1
    return list(taken)

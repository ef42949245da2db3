"""Every text of a table that says something: its cells, its remarks and its name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PureWindowsPath

import numpy as np
import polars as pl
from msgspec import Struct, structs

from outburst.arrays import Ints
from outburst.assessment.accounting.clauses import is_alarming, tidy
from outburst.assessment.accounting.names import ProperNoun
from outburst.assessment.accounting.statements import (
    NAMES,
    NOTHING,
    Statement,
    read_cell,
    read_file_name,
    read_name,
    read_note,
    read_remark,
)
from outburst.catalogue import Meaning, lexicon, means_no_outburst
from outburst.catalogue.spelling import fold
from outburst.language import Message, Text, say
from outburst.reading import Column, Table
from outburst.reading.cells import absence
from outburst.reading.grid import FEW, distinct, matching
from outburst.reading.remarks import Remark
from outburst.rules.circumstances import CIRCUMSTANCES

NUMBERS_QUOTED, MOST_CELLS = 6, 20
_STATING = {key for circumstance in CIRCUMSTANCES.values() for key in circumstance.columns}
# Dates and codes such as F-0012 are names at sight, which spares reading a million of them.
_CODE = r"^([A-Za-z][-_#]?\d*|[-\d/.:_# ]*(T[\d:.+Z-]+)?)$"
_WORDS = r"[一-鿿]{2}|[^\W\d_]{4}"


class Written(Struct, frozen=True, gc=False):
    """One text, what it says, and the positions of the rows that it is about.

    ``source`` is its column, or the remark that it is. All the ``numbers`` of an unknown column are one text.
    """

    text: str
    said: Statement
    rows: Ints
    place: Text
    source: Column | Remark
    numbers: bool = False

    @property
    def column(self) -> Column | None:
        return self.source if isinstance(self.source, Column) else None

    @property
    def about_every_row(self) -> bool:
        return isinstance(self.source, Remark) and self.source.rows is None

    @property
    def shown(self) -> str:
        """A cell that means nothing without its header is shown after it."""
        column = self.column
        if column and (column.indicator is None or not re.search(r"[^\W\d]", self.text)):
            return f"{column.header}: {self.text}"
        return self.text


def circumstance_texts(table: Table) -> list[Written]:
    """Only what was known before the outcome: on past records, a note may tell what happened."""
    stating = (column for column in table.columns if column.key in _STATING)
    return [text for column in stating for text in _cell_texts(column, _filled(column), column.meaning)]


def all_texts(table: Table, inputs: Sequence[Column], outcomes: Mapping[str, Sequence[str]]) -> list[Written]:
    """A model reads ``inputs``. ``outcomes`` gives its target's header, with the cells that mean none."""
    texts: list[Written] = []
    remarks = [*table.remarks, *_stray_remarks(table)]
    for column in table.columns:
        if column.text.null_count() == len(column.text):
            remarks += [Remark(column.header, "name", say("the header"))] * column.unknown
        elif column.header in outcomes:
            texts += _outcome_texts(column, outcomes[column.header])
        elif is_modelled(column, inputs):
            texts += _input_texts(column)
        elif column.unknown or column.ignored:
            texts += _unknown_texts(column)
        elif not column.problem:
            texts += _cell_texts(column, _in_words(column), column.meaning)
    named = Remark(PureWindowsPath(table.source).name, "name", say("the file's name"))
    said = [*((remark, read_remark(remark)) for remark in remarks), (named, read_file_name(named.text))]
    return texts + remark_texts(table, said)


def remark_texts(table: Table, remarks: Sequence[tuple[Remark, Statement]]) -> list[Written]:
    every_row = np.arange(len(table))
    return [
        Written(remark.text, said, every_row if remark.rows is None else remark.rows, remark.place, remark)
        for remark, said in remarks
        if said != NOTHING
    ]


def cells_of(table: Table, column: Column, rows: Ints) -> tuple[str, ...]:
    """As a spreadsheet names them, with neighbours joined."""
    if len(rows) == 1 and table.places is None:
        return (f"{column.letter}{table.rows[rows[0]]}",)
    return tuple(table.finding("cells", _place(column), rows, column).cells(MOST_CELLS))


def is_modelled(column: Column, inputs: Sequence[Column]) -> bool:
    """Whether only a model gives the column a meaning."""
    return column in inputs and (column.ignored or (column.unknown and not column.meaning.resembles))


def _filled(column: Column) -> Ints:
    return np.flatnonzero(column.text.is_not_null().to_numpy())


def _no_numbers(column: Column) -> Ints:
    at = np.flatnonzero(np.isnan(column.values))
    return at[column.text.gather(at).is_not_null().to_numpy()] if len(at) else at


def _in_words(column: Column) -> Ints:
    """The cells that reading the column as numbers has not accounted for."""
    known = column.indicator
    counted = column.meaning.background or (
        known and known.role in ("input", "context") and known.form != "text"
    )
    if counted and column.kind in ("number", "empty"):
        return _no_numbers(column)
    if column.key not in NAMES or len(column.text) <= FEW:
        return _filled(column)
    at = (
        np.flatnonzero(~matching(column.text.fill_null(""), _CODE))
        if column.key != "person"
        else _filled(column)
    )
    # Names that differ only in their numbers are one name to read.
    names, name_of_row = distinct(column.text.gather(at))
    shapes, codes = distinct(
        pl.Series(names, dtype=pl.String).str.replace_all(r"(^|[^A-Za-z\d.])\d+", "${1}1")
    )
    says_something = np.array([read_cell(column.meaning, shape) != NOTHING for shape in shapes], dtype=bool)
    return at[says_something[codes][name_of_row]]


def _distinct_cells(column: Column, at: Ints) -> Iterator[tuple[str, Ints]]:
    """Each different cell among those rows, with the rows that have it."""
    if not len(at):
        return
    cells, codes = distinct(column.text if len(at) == len(column.text) else column.text.gather(at))
    # NumPy sorts narrow integers in linear time.
    order = np.argsort(codes.astype(np.min_scalar_type(len(cells))), kind="stable")
    rows, stops = at[order], np.bincount(codes).cumsum().tolist()
    for cell, start, stop in zip(cells, [0, *stops], stops, strict=False):
        yield cell, rows[start:stop]


def _place(column: Column) -> Message:
    return say('column "{header}"', header=column.header)


def _cell_texts(column: Column, at: Ints, meaning: Meaning) -> list[Written]:
    place = _place(column)
    read = ((cell, read_cell(meaning, cell), rows) for cell, rows in _distinct_cells(column, at))
    return [Written(cell, said, rows, place, column) for cell, said, rows in read if said != NOTHING]


def _outcome_texts(column: Column, quiet: Sequence[str]) -> list[Written]:
    none = set(map(fold, quiet))
    texts = _cell_texts(column, _filled(column), column.meaning)
    return [each for each in texts if not (fold(each.text) in none or means_no_outburst(each.text))]


def _input_texts(column: Column) -> list[Written]:
    if column.kind == "text":
        return _cell_texts(column, _filled(column), Meaning(background=True))
    return _cell_texts(column, _no_numbers(column), column.meaning) if column.unreadable.any() else []


def _unknown_texts(column: Column) -> list[Written]:
    """The column's numbers as one text, and each of its other cells. Setting it aside covers the numbers."""
    is_number = (
        ~np.isnan(column.values) if column.kind == "number" else np.zeros(len(column.text), dtype=bool)
    )
    texts, place, filled = [], _place(column), _filled(column)
    for cell, rows in _distinct_cells(column, filled[~is_number[filled]]):
        if lexicon.pattern("text.figure").fullmatch(tidy(cell)):
            is_number[rows] = True
        elif (said := _under_unknown_header(column, cell)) != NOTHING:
            texts.append(Written(cell, said, rows, place, column))
    counts_precursors = (
        names_a_precursor(column.header) and (np.nan_to_num(column.values, nan=1) > 0)[is_number].any()
    )
    if is_number.any() and (counts_precursors or not column.ignored):
        rows = np.flatnonzero(is_number)
        texts.append(
            Written(_summary(column, rows), Statement(unread="#"), rows, place, column, numbers=True)
        )
    return texts


def names_a_precursor(header: str) -> bool:
    return bool(lexicon.pattern("danger.precursor").search(tidy(header)))


def denies(header: str) -> bool:
    """Whether a "no" under a header may mean yes. 是否 and 有无 only ask."""
    return bool(lexicon.pattern("text.denial").search(lexicon.pattern("text.whether").sub("", header)))


def _under_unknown_header(column: Column, cell: str) -> Statement:
    """Only its header says what a "yes" or a "none" means, so even a harmless word is to read."""
    said, text, header = read_cell(Meaning(), cell), tidy(cell), tidy(column.header)
    denied = denies(header)
    if names_a_precursor(header) and not denied and lexicon.pattern("text.yes").fullmatch(text):
        return said + Statement((("precursors", True),))
    if column.ignored and not (denied and names_a_precursor(header)) and is_plainly_harmless(cell):
        return structs.replace(said, unread="")
    return said


def is_plainly_harmless(cell: str) -> bool:
    """A "no", a harmless phrase, or a code such as A7."""
    text = tidy(cell)
    if absence(cell) or lexicon.pattern("text.no").fullmatch(text):
        return True
    return (
        bool(re.fullmatch(r"[a-z]{1,3}[-#]?\d+", text) and not is_alarming(text))
        or not read_note(cell).unread
    )


def _summary(column: Column, rows: Ints) -> str:
    """The first few different numbers, and the largest."""
    cells = column.text.gather(rows).unique(maintain_order=True)
    if len(cells) <= NUMBERS_QUOTED:
        return ", ".join(cells)
    largest = column.text[int(rows[np.argmax(np.nan_to_num(column.values[rows], nan=-np.inf))])]
    return ", ".join(dict.fromkeys([*cells.head(NUMBERS_QUOTED - 1), "…", largest]))


def _stray_remarks(table: Table) -> Iterator[Remark]:
    """A row with no number, name or date is no record: its words may be about any other."""
    numeric = [column for column in table.columns if column.kind == "number"]
    if not numeric:
        return
    for at in np.flatnonzero(np.logical_and.reduce([np.isnan(each.high) for each in numeric])).tolist():
        cells = [
            (column, cell) for column in table.columns if (cell := column.text[at]) and not absence(cell)
        ]
        if not any(column.key in NAMES and _identifies(cell) for column, cell in cells):
            for column, cell in cells:
                if re.search(_WORDS, cell):
                    yield Remark(
                        cell, "note", table.row_name(at), cells=cells_of(table, column, np.array([at]))
                    )


def _identifies(cell: str) -> bool:
    return not (read_name(cell, ProperNoun(4, 2)).unread or read_note(cell).figures)

"""Every cell, note and title is understood, harmless or set aside, or else it holds the pass."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from outburst.arrays import Ints, Mask
from outburst.assessment.accounting.names import Freedom, is_alarming
from outburst.assessment.accounting.questions import (
    LONGEST_QUOTE,
    Question,
    SetAside,
    about_column,
    about_note,
    about_sheet,
)
from outburst.assessment.accounting.quoted import Limits
from outburst.assessment.accounting.statements import (
    NAMES,
    NOTHING,
    Statement,
    read_cell,
    read_name,
    read_note,
    read_remark,
)
from outburst.assessment.reasons import Reason
from outburst.catalogue import Meaning, means_no_outburst
from outburst.catalogue.spelling import fold
from outburst.language import Message, Text, say
from outburst.reading import Column, Table
from outburst.reading.cells import absence
from outburst.reading.grid import FEW, distinct, excerpt, matching
from outburst.reading.remarks import Remark
from outburst.rules.circumstances import CIRCUMSTANCES

UNSTATED = -1
MOST_QUOTED = 10
Codes = dict[str, Ints]
# Dates and codes such as F-0012 are names at sight, which spares reading a million of them.
_CODE = r"^([A-Za-z][-_#]?\d*|[-\d/.:_# ]*(T[\d:.+Z-]+)?)$"
_WORDS = r"[一-鿿]{2}|[^\W\d_]{4}"
_ORDER = r"(?i)如[有遇发出]|若[有遇发出]|一旦|必须|严禁|立即|\b(if|must|shall)\b"
_STATING = {key for circumstance in CIRCUMSTANCES.values() for key in circumstance.columns}


class Account:
    """What a table's text says, row by row.

    ``stated`` has each circumstance's code where a column of its own gives one, and ``mentioned`` where other
    words do. Every reason holds its rows.
    """

    def __init__(self, table: Table, limits: Limits, harmless_notes: Sequence[str], one_test: bool) -> None:
        self.table, self.limits, self.one_test = table, limits, one_test
        self._harmless = {fold(note) for note in harmless_notes}
        self.stated: Codes = {}
        self.mentioned: Codes = {}
        self.reasons: list[Reason] = []
        self.questions: dict[tuple[str, str], Question] = {}
        self.set_aside = dict.fromkeys(SetAside("sheet", name) for name in table.unread_sheets)

    def read_circumstances(self) -> None:
        """Only what was known before the outcome: on past records, a note may tell what happened."""
        for column in self.table.columns:
            if column.key in _STATING:
                self._read_cells(column)

    def read_all(self, inputs: Sequence[Column], outcomes: Mapping[str, Sequence[str]]) -> None:
        """A model reads ``inputs``. ``outcomes`` gives its target's header, with the cells that mean none."""
        remarks = [*self.table.remarks, *self._stray_remarks()]
        for column in self.table.columns:
            modelled = column in inputs and (
                column.ignored or (column.unknown and not column.meaning.resembles)
            )
            if column.text.null_count() == len(column.text):
                remarks += [Remark(column.header, "name", say("the header"))] * column.unknown
            elif column.header in outcomes:
                self._read_cells(column, quiet=outcomes[column.header])
            elif column.ignored and not modelled:
                self.set_aside[SetAside("column", column.header)] = None
            elif column.problem:
                self._hold(
                    "unread", say("Column not understood: {column}.", column=column.header), column.unreadable
                )
            elif not modelled or column.kind == "text" or column.unreadable.any():
                self._read_cells(column, modelled)
        self._read_remarks(remarks)

    def _read_cells(self, column: Column, modelled: bool = False, quiet: Sequence[str] = ()) -> None:
        at = _in_words(column, modelled)
        if not len(at):
            return
        cells, codes = distinct(column.text if len(at) == len(column.text) else column.text.gather(at))
        meaning = Meaning(background=True) if modelled and column.kind == "text" else column.meaning
        none = {fold(label) for label in quiet}
        said = [
            NOTHING
            if none and (fold(cell) in none or means_no_outburst(cell))
            else self._said(cell, meaning, column)
            for cell in cells
        ]
        which = np.full(len(self.table), len(cells))
        which[at] = codes
        self._note_states(said, which, column.key)
        quotes = [excerpt(cell, LONGEST_QUOTE) for cell in (*cells, "")]
        unread = np.array([each.unread for each in (*said, NOTHING)])
        if column.unknown and not quiet and unread.any():
            alarming = any(
                each.states or is_alarming(fold(cell)) for cell, each in zip(cells, said, strict=True)
            )
            self._ask(about_column(column, alarming and column.kind == "text"))
            message = say(
                'Column "{header}" is not known, and holds "{quote}".', header=column.header, quote=""
            )
            self._hold("to_read", message, unread[which], quotes, which)
            return
        place = say('column "{header}"', header=column.header)
        self._hold_unread(said, which, quotes, place)
        for cell, each in zip(cells, said, strict=True):
            if _may_be_harmless(column) and self._is_open(cell, each):
                self._ask(about_note(cell, place))

    def _said(self, cell: str, meaning: Meaning, column: Column) -> Statement:
        return NOTHING if _may_be_harmless(column) and self._is_set_aside(cell) else read_cell(meaning, cell)

    def _is_set_aside(self, text: str) -> bool:
        if found := bool(self._harmless) and fold(text) in self._harmless:
            self.set_aside[SetAside("note", text)] = None
        return found

    def _stray_remarks(self) -> Iterator[Remark]:
        """A row with no number and no name is no record: its words may be about any other."""
        numeric = [column for column in self.table.columns if column.kind == "number"]
        empty = np.logical_and.reduce(
            [np.ones(len(self.table), bool), *(np.isnan(each.high) for each in numeric)]
        )
        for at in np.flatnonzero(empty).tolist() if numeric else ():
            cells = [
                (column.key, cell)
                for column in self.table.columns
                if (cell := column.text[at]) and not absence(cell)
            ]
            if not any(key in NAMES and _identifies(cell) for key, cell in cells):
                place = self.table.row_name(at)
                yield from (Remark(cell, "note", place) for _, cell in cells if re.search(_WORDS, cell))

    def _read_remarks(self, remarks: Sequence[Remark]) -> None:
        """Remarks are read in layers, each with one remark at most for a row."""
        general = {remark.text: remark for remark in remarks if remark.rows is None}
        layers = [
            ([remark], np.zeros(len(self.table), np.int64))
            for remark in general.values()
            if self._read(remark) != NOTHING
        ]
        for remark in (each for each in remarks if each.rows is not None and self._read(each) != NOTHING):
            free = next((layer for layer in layers if (layer[1][remark.rows] < 0).all()), None)
            if free is None:
                layers.append(free := ([], np.full(len(self.table), -1)))
            free[1][remark.rows] = len(free[0])
            free[0].append(remark)
        for members, which in layers:
            # Once this many hold every row, the rest of a long diary adds nothing.
            if members[0].rows is not None or sum(each.rows.all() for each in self.reasons) < MOST_QUOTED:
                self._read_layer(members, which % (len(members) + 1))

    def _read(self, remark: Remark) -> Statement:
        return NOTHING if self._is_set_aside(remark.text) else read_remark(remark)

    def _read_layer(self, remarks: Sequence[Remark], which: Ints) -> None:
        said, general = list(map(self._read, remarks)), remarks[0].rows is None
        for remark, each in zip(remarks, said, strict=True):
            if self._is_open(remark.text, each):
                read = self.table.sheet or ""
                self._ask(
                    about_sheet(remark.sheet, read) if remark.sheet else about_note(remark.text, remark.place)
                )
        # Among several tests, nothing shows which one a footer's 喷孔 was seen at.
        if not (general and said[0].unread and not self.one_test):
            self._note_states(said, which, None)
        quotes = [excerpt(remark.text, LONGEST_QUOTE) for remark in remarks] + [""]
        count = len(self.reasons)
        self._hold_unread(said, which, quotes, remarks[0].place)
        places = [*(remark.place for remark in remarks), ""]
        self.reasons[count:] = [replace(reason, places=places) for reason in self.reasons[count:]]

    def _is_open(self, text: str, said: Statement) -> bool:
        """Whether to ask if it is harmless. Words of danger are not, unless they may be a standing order."""
        danger = _gives_danger(said) or any(map(self.limits.reached_by, said.quoted))
        return said.unread and (not danger or bool(re.search(_ORDER, text)))

    def _note_states(self, said: Sequence[Statement], which: Ints, key: str | None) -> None:
        for name in {name for each in said for name, _ in each.states}:
            circumstance = CIRCUMSTANCES[name]
            codes = [
                max(
                    (circumstance.values.index(value) for about, value in each.states if about == name),
                    default=UNSTATED,
                )
                for each in (*said, NOTHING)
            ]
            found = self.stated if key in circumstance.columns else self.mentioned
            found[name] = np.maximum(found.get(name, UNSTATED), np.array(codes)[which])

    def _hold_unread(
        self, said: Sequence[Statement], which: Ints, quotes: Sequence[str], place: Text
    ) -> None:
        said = [*said, NOTHING]
        reached, stricter = self.limits.against([each.quoted for each in said], which)
        unread, danger = np.array([(each.unread, _gives_danger(each)) for each in said])[which].T
        message = say('Written in {place}: "{quote}".', place=place, quote="")
        self._hold("unread", message, unread & danger, quotes, which)
        message = say('Not known to be harmless, in {place}: "{quote}".', place=place, quote="")
        self._hold("to_read", message, unread & ~danger & ~reached, quotes, which)
        # A text is quoted once, and its further reasons refer to it.
        told = unread & (danger | ~reached)
        message = say('A figure in {place} reaches a limit: "{quote}".', place=place, quote="")
        self._hold("quoted_reading", message, reached & ~told, quotes, which)
        self._hold("quoted_reading", say("A figure in that text reaches a limit."), reached & told)
        told |= reached
        message = say('The reading reaches the limit that {place} states: "{quote}".', place=place, quote="")
        self._hold("stated_limit", message, stricter & ~told, quotes, which)
        self._hold(
            "stated_limit", say("The reading reaches the limit that this text states."), stricter & told
        )

    def _hold(
        self, code: str, message: Message, rows: Mask, quotes: Sequence[str] = (), which: Ints | None = None
    ) -> None:
        if rows.any():
            self.reasons.append(Reason(code, message, rows, quotes, which))

    def _ask(self, question: Question) -> None:
        self.questions.setdefault((question.kind, question.subject), question)


def _in_words(column: Column, modelled: bool) -> Ints:
    """The cells that reading the column as numbers has not accounted for."""
    known, text = column.indicator, column.text
    counted = (
        modelled or column.meaning.background or (known is not None and known.role in ("input", "context"))
    )
    if counted and column.kind in ("number", "empty") and not (known and known.form == "text"):
        at = np.flatnonzero(np.isnan(column.values))
        return at[text.gather(at).is_not_null().to_numpy()] if len(at) else at
    if column.key in NAMES and len(text) > FEW:
        return np.flatnonzero(~matching(text.fill_null(""), _CODE))
    return np.flatnonzero(text.is_not_null().to_numpy())


def _may_be_harmless(column: Column) -> bool:
    """A reading or an outcome is corrected in the sheet, and never waved through."""
    known = column.indicator
    return not (known and (known.judged or known.role in ("target", "outcome")))


def _gives_danger(said: Statement) -> bool:
    return any(value is True and name != "wet" for name, value in said.states)


def _identifies(cell: str) -> bool:
    return not (read_name(cell, Freedom(4, 2)).unread or read_note(cell).quoted)

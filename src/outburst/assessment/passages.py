"""A sheet's unread texts as passages, and which of them a person has confirmed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from outburst.arrays import Ints
from outburst.assessment.accounting.account import Account
from outburst.assessment.accounting.standing import needs_own_tick, standing_key
from outburst.assessment.accounting.texts import Written, cells_of
from outburst.assessment.reasons import Quotation, Reason, quoting
from outburst.language import Text, say
from outburst.reading import Column, Table
from outburst.reading.forms.labels import TEST_KEYS
from outburst.reading.remarks import Remark, layout_id
from outburst.records.passages import Passage, digest, reading_code


class PlacedPassage(NamedTuple):
    """``rows`` are the positions of the rows that it holds.

    ``key`` confirms this passage alone: on later forms too if it is standing text, and else on this test.
    """

    passage: Passage
    rows: Ints
    place: Text = ""
    key: str = ""
    numbers: bool = False


class Passages:
    """What there is to read in one table. Passages are made only when asked for, as a sheet may have many."""

    def __init__(self, table: Table, tests: Ints | None, account: Account, codes: Sequence[str]) -> None:
        self._table, self._tests, self._account = table, tests, account
        self._codes = set(codes)

    @cached_property
    def code(self) -> str:
        return reading_code((each.passage, "", self._label(each.rows)) for each, _ in self._passages)

    @property
    def open(self) -> list[PlacedPassage]:
        return self._sorted[0]

    @property
    def confirmed(self) -> list[PlacedPassage]:
        return self._sorted[1] if self._is_answered else []

    def reasons(self) -> list[Reason]:
        """They quote each text that is still to read."""
        if self._is_answered:
            unread = [Quotation(each.passage.text, each.place, each.rows) for each in self.open]
        else:
            unread = [Quotation(text.text, text.place, text.rows) for text in self._account.unread]
        message = say('To read, in {place}: "{quote}".', place="", quote="")
        return quoting("to_read", message, unread, len(self._table))

    @property
    def _is_answered(self) -> bool:
        return bool(self._codes) or self._account.has_answers

    @cached_property
    def _sorted(self) -> tuple[list[PlacedPassage], list[PlacedPassage]]:
        """The passages that are open, and those that are confirmed."""
        still_open: list[PlacedPassage] = []
        confirmed: list[PlacedPassage] = []
        read_whole = bool(self._codes) and self.code in self._codes
        for placed, text in self._passages:
            if self._account.has_happened(text):
                continue
            # A workspace of version 2 kept its notes by their words alone.
            keys = (placed.key, placed.passage.text) if placed.passage.standing else (placed.key,)
            ticked = not self._codes.isdisjoint(keys) or self._account.called_harmless(text)
            (confirmed if ticked or (read_whole and not placed.passage.alarming) else still_open).append(
                placed
            )
        return still_open, confirmed

    @cached_property
    def _passages(self) -> list[tuple[PlacedPassage, Written]]:
        texts = self._account.unread
        layout = layout_id(column.header for column in self._table.columns) if texts else ""
        return [(placed, text) for text in texts for placed in self._placed(text, layout)]

    def _placed(self, text: Written, layout: str) -> Iterator[PlacedPassage]:
        """Standing text is one passage. What must be read each time is one for each test that has it."""
        column, limits = text.column, self._account.limits
        alarming = needs_own_tick(text, limits)
        standing = standing_key(text, layout, alarming, limits)
        header = column.header if column and not column.meaning.known else ""
        together = standing or text.numbers or column is None
        for own in [text.rows] if together else self._by_test(text.rows):
            passage = Passage(text.shown, self._cells(text.source, own), alarming, standing, header)
            rows = self._whole_tests(own)
            key = standing or digest((passage.text, passage.cells, self._label(rows)))
            yield PlacedPassage(passage, rows, text.place, key, text.numbers)

    def _by_test(self, rows: Ints) -> Sequence[Ints]:
        if len(rows) == 1 or self._tests is None:
            return list(rows.reshape(-1, 1))
        rows = rows[np.argsort(self._tests[rows], kind="stable")]
        return np.split(rows, np.flatnonzero(np.diff(self._tests[rows])) + 1)

    def _whole_tests(self, rows: Ints) -> Ints:
        if self._tests is None or len(rows) == len(self._table):
            return rows
        return np.sort(np.concatenate([self._rows_of_tests[test] for test in np.unique(self._tests[rows])]))

    @cached_property
    def _rows_of_tests(self) -> dict[int, Ints]:
        assert self._tests is not None
        return {int(self._tests[rows[0]]): rows for rows in self._by_test(np.arange(len(self._table)))}

    def _cells(self, source: Column | Remark, rows: Ints) -> tuple[str, ...]:
        table = self._table
        if isinstance(source, Remark):
            sheet = source.sheet or (table.has_several_sheets and table.origin(int(rows[0])).sheet)
            return tuple(f"'{sheet}'!{cell}" if sheet and "!" not in cell else cell for cell in source.cells)
        return cells_of(table, source, rows)

    def _label(self, rows: Ints) -> str:
        """Tells these tests from all others: their faces, times, places and readings."""
        return "\n".join(map(self._row_labels.__getitem__, rows.tolist()))

    @cached_property
    def _row_labels(self) -> list[str]:
        columns = [
            each
            for each in self._table.columns
            if each.indicator and (each.key in TEST_KEYS or each.indicator.judged)
        ]
        cells = pl.DataFrame({str(at): each.text.fill_null("") for at, each in enumerate(columns)})
        if not columns:
            return [self._table.sha256] * len(self._table)
        return cells.select(pl.concat_str(pl.all(), separator="|")).to_series().to_list()

"""A table's facts, gathered from its columns and its texts."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from outburst.arrays import Floats
from outburst.assessment.accounting.account import Account
from outburst.assessment.accounting.texts import Written
from outburst.assessment.facts import CAUTIOUS, WORDS, Facts, fact_named_by
from outburst.catalogue import INDICATORS, lexicon
from outburst.reading import Table

# Under a table of several tests, these tell how things stand after the last.
_OF_THE_LAST_TEST = ("advance", "remaining_advance")


def stated_facts(table: Table, texts: Sequence[Written], account: Account) -> Facts:
    # Most facts are not stated at all, and take no memory.
    figures = dict.fromkeys(CAUTIOUS, np.broadcast_to(np.nan, len(table)))
    words: dict[str, np.ndarray] = {}
    for name in {name for text in texts for name, _ in text.said.facts}:
        if name in figures:
            figures[name] = np.full(len(table), np.nan)
        else:
            words[name] = np.full(len(table), None, dtype=object)
    for text in texts:
        unplaced = text.about_every_row and not account.one_test
        for name, value in text.said.facts:
            rows = text.rows[-1:] if unplaced and name in _OF_THE_LAST_TEST else text.rows
            if name in figures:
                figures[name][rows] = CAUTIOUS[name](figures[name][rows], value)
            else:
                words[name][rows] = value
    named = dict.fromkeys(WORDS, pl.repeat(None, len(table), dtype=pl.String, eager=True))
    named |= {name: pl.Series(name, cells.tolist(), dtype=pl.String) for name, cells in words.items()}
    for column in table.columns:
        fact = fact_named_by(column.header, column.key)
        if fact in figures:
            figures[fact] = CAUTIOUS[fact](figures[fact], column.values)
        elif fact:
            named[fact] = column.labels().fill_null(named[fact])
    figures["advance"] = _with_all_shifts(figures["advance"], table)
    return Facts(**figures, **named, limits=_stated_limits(len(table), account), quoted=account.quoted)  # type: ignore[arg-type]


def _with_all_shifts(advance: Floats, table: Table) -> Floats:
    """A day's report may have a column for each shift."""
    of_a_shift = lexicon.pattern("labels.of_one_shift")
    shifts = [each.values for each in table.find_all("advance") if of_a_shift.search(each.header)]
    return np.maximum(advance, np.nansum(shifts, axis=0)) if shifts else advance


def _stated_limits(count: int, account: Account) -> dict[str, Floats]:
    limits: dict[str, Floats] = {}
    for figure, rows in account.limited:
        stricter = np.fmax if INDICATORS[figure.key].direction < 0 else np.fmin
        if np.isfinite(value := account.limits.strictest(figure)):
            stated = limits.setdefault(figure.key, np.full(count, np.nan))
            stated[rows] = stricter(stated[rows], value)
    return limits

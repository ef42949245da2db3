"""The kinds of column in a result. Each gives its cells as JSON text, and as the columns of a sheet."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Protocol

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.assessment.json_parts import OptionalItem, Parts, encoded, json_object, listed, numbers
from outburst.language import Message, Text

Rows = slice | list[int]
SheetColumns = list[tuple[Text, pl.Series]]


class Cells(Protocol):
    def at(self, rows: Rows) -> Parts: ...

    def in_sheet(self, header: Text) -> SheetColumns: ...


@dataclass(frozen=True)
class NumberCells:
    """NaN is null in JSON, and blank in a sheet."""

    values: Floats | Ints

    def at(self, rows: Rows) -> Parts:
        return [numbers(self.values[rows])]

    def in_sheet(self, header: Text) -> SheetColumns:
        cells = pl.Series(self.values, nan_to_null=True)
        return [(header, cells.round_sig_figs(9) if cells.dtype.is_float() else cells)]


@dataclass(frozen=True)
class CodedCells:
    """Each row has one of a few ``choices``. A sheet shows ``words`` in their place, if there are any."""

    choices: Sequence[Any]
    codes: Ints
    words: Sequence[Text] | None = None

    @classmethod
    def of_flags(cls, flags: Iterable[tuple["str | CodedCells", Mask]], count: int) -> "CodedCells":
        """For each row, the list of the names that are flagged there. A name may itself differ by row."""
        lists: list[list[str]] = [[]]
        codes = np.zeros(count, dtype=np.int64)
        for name, flagged in flags:
            if not flagged.any():
                continue
            names, which = ([name], 0) if isinstance(name, str) else (name.choices, name.codes[flagged])
            pairs, places = _distinct(codes[flagged] * len(names) + which)
            codes[flagged] = len(lists) + places
            lists += [[*lists[pair // len(names)], names[pair % len(names)]] for pair in pairs.tolist()]
        return cls(lists, codes)

    def at(self, rows: Rows) -> Parts:
        used, places = _distinct(self.codes[rows])
        texts = list(map(self._encoded, used.tolist()))
        return [*texts] if len(texts) == 1 else [np.array(texts, dtype=object).take(places).tolist()]

    @cached_property
    def _encoded(self) -> Callable[[int], str]:
        """Each choice is turned into JSON once, however many rows have it."""
        choices = self.choices
        return cache(lambda code: encoded(choices[code]))

    def in_sheet(self, header: Text) -> SheetColumns:
        words = [
            " ".join(each) if isinstance(each, list) else str(each) for each in self.words or self.choices
        ]
        return [(header, pl.Series(words, dtype=pl.String).gather(self.codes))]


@dataclass(frozen=True)
class NestedCells:
    """An object in JSON, and a column for each part in a sheet. A part's message gives its JSON key."""

    parts: Sequence[tuple[str | Message, NumberCells]]
    heading: str = "{field}_{part}"

    def at(self, rows: Rows) -> Parts:
        return json_object((_key(name), cells.at(rows)) for name, cells in self.parts)

    def in_sheet(self, header: Text) -> SheetColumns:
        return [
            column
            for name, cells in self.parts
            for column in cells.in_sheet(self.heading.format(field=header, part=name))
        ]


class SparseCells(NestedCells):
    """Numbers by name. In JSON, a row has only those that it has a value for."""

    def at(self, rows: Rows) -> Parts:
        members = []
        for name, cells in self.parts:
            values, key = cells.values[rows], encoded(_key(name))
            present = np.flatnonzero(~np.isnan(values))
            texts = [f"{key}:{number}" for number in numbers(values[present])]
            members.append(OptionalItem(present, texts, np.arange(len(texts))))
        return ["{", *listed(members, len(values)), "}"]


class NullCells:
    """Null in JSON, and no column in a sheet."""

    def at(self, rows: Rows) -> Parts:
        return ["null"]

    def in_sheet(self, header: Text) -> SheetColumns:
        return []


def _key(name: str | Message) -> str:
    return name if isinstance(name, str) else name.template


def _distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The different keys, and each key's place among them. Counting beats sorting where keys are small."""
    if len(keys) == 1:
        return keys, np.zeros(1, dtype=np.int64)
    if keys.max(initial=0) > max(len(keys), 1000):
        return np.unique(keys, return_inverse=True)
    present = np.bincount(keys) > 0
    return present.nonzero()[0], (present.cumsum() - 1)[keys]

"""Whole columns of numbers: one fast cast, and then only the different cells that it left over."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from outburst.arrays import Floats, Ints, Mask
from outburst.catalogue import Indicator
from outburst.reading.cells import Form, Marks, parse_cell
from outburst.reading.grid import FEW, distinct, matching

_LEAD = r"^[-+<>≤≥=]* ?"
_END = r"(?:$|[^\d.,])"
_COMMA_IS_DECIMAL = (
    rf"{_LEAD}(?:(?:0|\d{{4,}}),\d+|\d+,(?:\d{{1,2}}|\d{{4,}})|\d{{1,3}}(?:[.\s'’]\d{{3}})+,\d+){_END}"
)
_POINT_IS_DECIMAL = (
    rf"{_LEAD}(?:(?:0|\d{{4,}})\.\d+|\d+\.(?:\d{{1,2}}|\d{{4,}})|\d{{1,3}}(?:,\d{{3}})+\.\d+){_END}"
)
_COMMA_GROUPS = rf"{_LEAD}[1-9]\d{{0,2}}(?:,\d{{3}}){{2,}}{_END}"
_EITHER = r"(?:^|[^\d.,])[1-9]\d{0,2}%s\d{3}" + _END


@dataclass
class Numbers:
    """For each cell, its interval and its ``Form``. ``own_unit`` marks cells converted from a typed unit."""

    low: Floats
    high: Floats
    forms: NDArray[np.int8]
    own_unit: Mask


class Scan:
    """A column after the fast cast."""

    def __init__(self, text: pl.Series) -> None:
        self.text = text
        self.plain = _cast(text)
        self.left: Ints = np.flatnonzero(~np.isfinite(self.plain))

    @cached_property
    def leftovers(self) -> pl.Series:
        return self.text if len(self.left) == len(self.text) else self.text.gather(self.left)

    @cached_property
    def has_commas(self) -> bool:
        if len(self.left) <= FEW:
            return bool(len(self.left)) and any("," in (cell or "") for cell in self.leftovers.to_list())
        return self._has(",")

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that some cell can only be using for decimals."""
        comma = self.has_commas and self._has(_COMMA_IS_DECIMAL)
        point = self._has(_POINT_IS_DECIMAL) or (self.has_commas and self._has(_COMMA_GROUPS))
        return {mark for mark, seen in ((",", comma), (".", point)) if seen}

    @property
    def cells_with_commas(self) -> int:
        return int(self.leftovers.str.contains(",", literal=True).sum())

    @property
    def has_sure_comma(self) -> bool:
        """Nobody lists a reading of 0 before another, as 0,5 would."""
        return self._has(rf"{_LEAD}0,\d")

    def two_ways(self, mark: str) -> Ints:
        """The cells, such as 1,200, that depend on what ``mark`` is."""
        return np.flatnonzero(matching(self.text, _EITHER % f"[{mark}]"))

    def _has(self, pattern: str) -> bool:
        return bool(self.text.str.contains(pattern).any())

    def parse(self, indicator: Indicator | None, marks: Marks) -> Numbers:
        low, left = self.plain, self.left
        if marks.decimal == ",":
            low = _cast(self.text.str.replace(".", "?", literal=True).str.replace(",", ".", literal=True))
            left = np.flatnonzero(~np.isfinite(low))
        numbers = Numbers(low, low, np.zeros(len(low), np.int8), np.zeros(len(low), np.bool_))
        if len(left):
            texts, codes = distinct(self.leftovers if left is self.left else self.text.gather(left))
            cells = [parse_cell(text, indicator, marks) for text in texts]
            if indicator is None and len({cell.unit for cell in cells} - {""}) > 1:
                cells = [cell._replace(form=Form.UNREADABLE) if cell.unit else cell for cell in cells]
            numbers.low, numbers.high = low.copy(), low.copy()
            forms, lows, highs, units = zip(*cells, strict=True)
            numbers.low[left], numbers.high[left] = np.array(lows)[codes], np.array(highs)[codes]
            numbers.forms[left] = np.array(forms)[codes]
            numbers.own_unit[left] = np.array(list(map(bool, units)))[codes]
        return numbers


def _cast(text: pl.Series) -> Floats:
    return text.cast(pl.Float64, strict=False).to_numpy()


def settle_marks(
    scans: Sequence[Scan], typed: bool = False, judged: Collection[Scan] = ()
) -> list[Marks | None]:
    """Each column's marks, from its own cells or else the other columns'. None where 1,200 stays ambiguous.

    In a ``typed`` table, such as a workbook, 1.200 may have been a number whatever the text beside it says.
    In a column that is ``judged`` against a limit, 3,7 may be two readings, unless the table has that habit.
    """
    if not any(scan.has_commas for scan in scans):
        return [Marks()] * len(scans)
    overall = set().union(*(scan.decimal_marks for scan in scans))

    by_habit = overall == {","} and sum(scan.cells_with_commas for scan in scans) > 1

    def settle(scan: Scan) -> Marks | None:
        seen = scan.decimal_marks or overall
        if (
            seen == {","}
            and scan in judged
            and not (by_habit or scan.has_sure_comma or len(scan.two_ways(",")))
        ):
            return Marks()
        if seen == {","}:
            return None if typed and len(scan.two_ways(".")) else Marks(",")
        if seen == {"."} or not len(scan.two_ways(",")):
            return Marks()
        return None

    return [settle(scan) for scan in scans]


def parse_numbers(text: pl.Series, indicator: Indicator | None = None, decimal: str | None = None) -> Numbers:
    """Read a column of text on its own. A 1,200 that neither it nor ``decimal`` settles is unreadable.

    >>> parse_numbers(pl.Series(["0,5", ">10", "-"])).low.tolist()
    [0.5, 10.0, nan]
    """
    scan = Scan(text)
    marks = Marks(decimal) if decimal else settle_marks([scan])[0]
    return scan.parse(indicator, marks or Marks(grouped=False))

"""A past outburst or precursor, whether a record card, a register or the mine's book told of it."""

import math
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from outburst.language import Text


class Span(NamedTuple):
    """The least and the most that a cell allows, as in 50~100 or >200. Both are NaN for no figure."""

    low: float = math.nan
    high: float = math.nan

    @property
    def known(self) -> bool:
        return not math.isnan(self.low)


NO_FIGURE = Span()


@dataclass(frozen=True)
class Event:
    """``where`` cites its record, which is at ``row`` of ``source``. A card's row is its first.

    A date given as a month or a year runs from ``day`` to ``last_day``. ``east`` and ``north`` are on the
    mine's grid. ``fields`` has every label of the record with its text, whether or not a rule reads it.
    ``geology`` has the figures of the undrained seam that the record gives, by indicator.
    """

    where: Text
    source: str
    sheet: str | None = None
    row: int = 0
    written_date: str = ""
    day: date | None = None
    last_day: date | None = None
    place: str = ""
    seam: str = ""
    geological_unit: str = ""
    east: float = math.nan
    north: float = math.nan
    depth: Span = NO_FIGURE
    elevation: Span = NO_FIGURE
    tonnes: Span = NO_FIGURE
    gas_released: Span = NO_FIGURE
    size_class: str = ""
    geology: tuple[tuple[str, Span], ...] = ()
    fields: tuple[tuple[str, str], ...] = ()

    @property
    def label(self) -> str:
        """Its date and tonnage, for a plan.

        >>> Event("", "", written_date="2019-08-14", tonnes=Span(200, math.inf)).label
        '2019-08-14 ≥200 t'
        """
        return f"{self.written_date} {self._tonnage()}".strip() or self.place or f"({self.row})"

    def _tonnage(self) -> str:
        low, high = self.tonnes
        if not self.tonnes.known:
            return self.size_class
        if math.isinf(high):
            return f"≥{low:g} t"
        if math.isinf(low):
            return f"≤{high:g} t"
        return f"{low:g} t" if low == high else f"{low:g}~{high:g} t"

"""What is stated about a unit as a whole: once among its rows, on all of them, or by an option."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.assessment.assess import Assessment
from outburst.findings import Finding
from outburst.language import say
from outburst.reading import Table
from outburst.regions.options import UnitOptions

# Where a unit's cells disagree, the end that asks more of it counts.
_HIGHEST_COUNTS = ("unit_length", "unit_width", "unit_depth", "coal_tonnes", "daily_output")
_LOWEST_COUNTS = ("gas_drained",)
_SIGNS_OF_DRAINAGE = ("layout", "drainage_days", "gas_drained")


@dataclass(frozen=True)
class UnitFacts:
    """``None`` is not stated. ``unusable`` names the figures that are stated, but not as one above 0.

    ``drained`` says that a reading was taken after drainage.
    """

    layout: str | None
    drained: bool
    whole_unit: bool
    concentrated_stress: bool
    blowouts: bool
    bearing: float | None
    unusable: tuple[str, ...] = ()
    unit_length: float | None = None
    unit_width: float | None = None
    unit_depth: float | None = None
    coal_tonnes: float | None = None
    daily_output: float | None = None
    gas_drained: float | None = None


class FactReader:
    """Reads each unit's facts. A cell comes before an option."""

    def __init__(self, points: Assessment, options: UnitOptions) -> None:
        table, states = points.table, points.evidence.circumstances
        self._table, self._options, self._states = table, options, states
        self._cells = {key: highest_in(table, key) for key in _HIGHEST_COUNTS if table.find(key)}
        self._cells |= {key: lowest_in(table, key) for key in _LOWEST_COUNTS if table.find(key)}
        self._face_lengths = exact_in(table, "face_length")
        self._drained = states["residual"].where(bool) | states["kind"].where(
            lambda kind: kind == "effect_check"
        )
        self._about_drainage = any(table.find(key) for key in _SIGNS_OF_DRAINAGE)
        self._differing: dict[str, list[Ints]] = {}

    def of(self, rows: Ints) -> UnitFacts:
        layout, figures = self._layout(rows), self._figures(rows)
        if layout == "panel" and (longwall := np.fmax.reduce(self._face_lengths[rows])) > 0:
            figures.setdefault("unit_width", float(longwall))  # A panel is as wide as its longwall is long.
        usable = {key: value for key, value in figures.items() if 0 < value < np.inf}
        wholeness = self._stated("whole_unit", rows)
        return UnitFacts(
            layout=layout,
            drained=bool(self._drained[rows].any()),
            whole_unit=wholeness == {True} if wholeness else self._options.whole_unit,
            # An option that tells of danger is never overruled.
            concentrated_stress=self._options.concentrated_stress
            or True in self._stated("concentrated_stress", rows),
            blowouts=self._options.blowouts or True in self._stated("precursors", rows),
            bearing=self._options.bearing,
            unusable=tuple(key for key in figures if key not in usable),
            **usable,
        )

    def findings(self) -> list[Finding]:
        found = []
        for key, parts in self._differing.items():
            column, rows = self._table.column(key), self._table.rows[np.sort(np.concatenate(parts))]
            message = say(
                "{column} differs within one unit, and its least favourable value is used.",
                column=column.header,
            )
            found.append(Finding("unit_differs", message, rows, column.header, column.letter))
        return found

    def _stated(self, circumstance: str, rows: Ints) -> set[object]:
        stated = self._states[circumstance]
        return {stated.states[code] for code in np.unique(stated.codes[rows])} - {None}

    def _layout(self, rows: Ints) -> str | None:
        """Points that nothing shows to be drained are a prediction."""
        if stated := self._stated("layout", rows):
            return str(stated.pop()) if len(stated) == 1 else None
        drained = self._about_drainage or self._drained[rows].any()
        return self._options.layout or (None if drained else "prediction")

    def _figures(self, rows: Ints) -> dict[str, float]:
        figures = {key: value for key, value in self._options.stated().items() if key in _HIGHEST_COUNTS}
        for key, cells in self._cells.items():
            values = np.unique(cells[rows][~np.isnan(cells[rows])])
            if len(values):
                figures[key] = float(values[-1] if key in _HIGHEST_COUNTS else values[0])
            if len(values) > 1:
                self._differing.setdefault(key, []).append(rows)
        return figures


def highest_in(table: Table, key: str) -> Floats:
    """The most that each row's cells allow, since a cell may hold a range. NaN for none."""
    return np.fmax.reduce([np.full(len(table), np.nan), *(column.high for column in table.find_all(key))])


def lowest_in(table: Table, key: str) -> Floats:
    return np.fmin.reduce([np.full(len(table), np.nan), *(column.low for column in table.find_all(key))])


def exact_in(table: Table, key: str) -> Floats:
    """NaN where a cell is blank, or holds a range."""
    lowest = lowest_in(table, key)
    return np.where(lowest == highest_in(table, key), lowest, np.nan)

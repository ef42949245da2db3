"""Whose reading each row is. Rows that differ in name, place, type or unit are never one sensor."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from outburst.arrays import Ints
from outburst.catalogue.spelling import fold, squash
from outburst.errors import InputError
from outburst.language import HEADER, Setting, say
from outburst.reading.cells import absence
from outburst.reading.grid import distinct
from outburst.reading.layout import Body
from outburst.sensors.exports.account import SensorAccount, add_once
from outburst.sensors.exports.columns import SensorColumns
from outburst.sensors.exports.names import (
    METHANE,
    Measurand,
    is_in_pipe,
    is_other_unit,
    quantity_of,
    unit_named,
)
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.roles import Role

MOST_SENSORS = 2000
_BETWEEN = "\x1f"


@dataclass(frozen=True)
class RowGroup:
    """The rows with one label. ``name`` is empty where no column tells rows apart."""

    name: str
    parts: tuple[str, ...]
    role: Role


class Roster:
    """The groups seen so far. Unless some are chosen, all that may measure methane are watched."""

    def __init__(self, options: ExportOptions, account: SensorAccount) -> None:
        self._options, self._account = options, account
        self._groups: dict[tuple[tuple[str, ...], str], RowGroup] = {}
        self._first_units: dict[tuple[str, ...], str] = {}
        self._above: dict[str, str] = {}

    @property
    def groups(self) -> list[RowGroup]:
        return list(self._groups.values())

    def split(self, body: Body, columns: SensorColumns, order: Ints) -> dict[RowGroup, Ints]:
        """The positions in ``order`` of each group's rows, with the groups as they first appear there."""
        identifying = columns.identifying
        units = columns.gauges[0].attached[Role.UNIT][:1] if len(columns.gauges) == 1 else []
        if not identifying and not units:
            return {RowGroup("", (), Role.METHANE): np.arange(len(order))}
        cells = [*self._filled_down(body, identifying), *(body.columns[at].fill_null("") for at in units)]
        joined = pl.DataFrame({str(k): each for k, each in enumerate(cells)}).select(
            pl.concat_str(pl.all(), separator=_BETWEEN)
        )
        labels, codes = distinct(joined.to_series().gather(order))
        numbers: dict[RowGroup, int] = {}
        merged = []
        for label in labels:
            parts = label.split(_BETWEEN)
            group = self._group(
                dict(zip(identifying, parts, strict=False)), parts[-1] if units else "", columns
            )
            merged.append(numbers.setdefault(group, len(numbers)))
            if len(self._groups) > MOST_SENSORS:
                raise InputError(
                    say(
                        "{where} names more than {limit} sensors. Export fewer, or use {setting} "
                        "for a column that does not name them.",
                        where=body.origin.whole(),
                        limit=MOST_SENSORS,
                        setting=Setting("map", "ignore", of=HEADER),
                    )
                )
        codes = np.array(merged)[codes]
        places = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        return dict(zip(numbers, places, strict=True))

    def _filled_down(self, body: Body, identifying: list[int]) -> list[pl.Series]:
        """A row with no name repeats the row above. One with a name of its own takes nothing from it."""
        if not identifying:
            return []
        cells = [body.columns[at].str.replace_all(_BETWEEN, " ", literal=True) for at in identifying]
        blank = cells[0].is_null().to_numpy()
        filled = []
        for at, column in zip(identifying, cells, strict=True):
            header = body.headers[at]
            if blank.any():
                above = column.forward_fill().fill_null(
                    self._above.get(header, "?" if at == identifying[0] else "")
                )
                column = above.zip_with(pl.Series(blank), column)
            filled.append(column.fill_null(""))
            self._above[header] = filled[-1][-1]
        if blank.any():
            header, letter = body.headers[identifying[0]], body.letters[identifying[0]]
            message = say(
                "{column}: blank cells are taken to repeat the cell above. Their rows end no alarm.",
                column=header,
            )
            self._account.note("filled_down", message, body.rows[blank], header, letter)
        return filled

    def _group(self, cells: dict[int, str], unit: str, columns: SensorColumns) -> RowGroup:
        label = tuple(sorted(map(fold, filter(None, cells.values()))))
        # A sensor that has lost its line often has no unit either.
        kind = self._first_units.get(label, "%") if absence(unit) else unit_named(unit) or squash(unit)
        self._first_units.setdefault(label, kind)
        if (label, kind) not in self._groups:
            self._groups[label, kind] = self._new(cells, unit, columns)
        return self._groups[label, kind]

    def _new(self, cells: dict[int, str], unit: str, columns: SensorColumns) -> RowGroup:
        is_other = self._is_other_quantity(cells, unit, columns)
        name = self._unique_name(cells, unit, columns, in_full=is_other)
        spellings = {fold(each) for each in (name, *cells.values())}
        ignored = not spellings.isdisjoint(map(fold, self._options.mapped_to("ignore")))
        passed_over = columns.sensors and spellings.isdisjoint(map(fold, columns.sensors))
        insisted = fold(name) in map(fold, (*columns.sensors, *self._options.mapped_to(METHANE.key)))
        if is_other and (ignored or passed_over or not insisted):
            role = Role.OTHER
            add_once(self._account.other, name)
        elif ignored or passed_over:
            role = Role.SET_ASIDE
            add_once(self._account.set_aside, name)
        else:
            role = Role.METHANE
        return RowGroup(name, tuple(filter(None, cells.values())), role)

    def _is_other_quantity(self, cells: dict[int, str], unit: str, columns: SensorColumns) -> bool:
        """The unit decides first. The type comes before the name, which may hold a gas drainage roadway."""
        if is_other_unit(unit) or is_in_pipe(list(cells.values())):
            return True
        types = [cells[at] for at in columns.having(Role.TYPE)]
        # Few quantities are in per cent, so each name is judged with that sign.
        sign = " %" if unit_named(unit) == "%" else ""
        names = [unit, *(each + sign for each in (*types, *self._own_names(cells, columns)))]
        known = [said for said in map(quantity_of, names) if said is not Measurand.UNKNOWN]
        return known[:1] == [Measurand.OTHER]

    def _unique_name(self, cells: dict[int, str], unit: str, columns: SensorColumns, in_full: bool) -> str:
        """The shortest that no other group has. A name ``in_full`` has all its cells, and is never empty."""
        taken = {group.name for group in self._groups.values()}
        short = [cells[at] for at in columns.names or cells]
        full = [*short, *cells.values()]
        names = [_joined(each) for each in (short, full, [*full, unit], [*full, f"({len(taken) + 1})"])]
        if in_full:
            names = list(filter(None, names[1:]))
        return next(name for name in names if name not in taken)

    def _own_names(self, cells: dict[int, str], columns: SensorColumns) -> list[str]:
        """A location such as "Main fan" does not say what is measured there, so it cannot clear a sensor."""
        if any(
            quantity_of(columns.headers[at]) is Measurand.METHANE
            for each in columns.gauges
            for at in each.values
        ):
            return []
        return [cell for at, cell in cells.items() if not columns.locates(at)]


def _joined(parts: list[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, parts)))

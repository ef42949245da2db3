"""A monitoring system's export: one column for each sensor, or one row for each reading."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.catalogue.spelling import fold
from outburst.errors import InputError
from outburst.files import Upload, read_source
from outburst.findings import Finding
from outburst.language import Setting, say
from outburst.reading import limits
from outburst.reading.delimited import read_delimited
from outburst.reading.grid import Origin, SheetCells, letter_of
from outburst.reading.layout import Body, lay_out
from outburst.reading.records import columns_of, fingerprint
from outburst.reading.sources import sheet_with_table
from outburst.reading.table import no_such_column, position
from outburst.reading.workbook import Workbook, is_workbook
from outburst.sensors.exports.account import SensorAccount, SensorQuestion
from outburst.sensors.exports.columns import Gauge, SensorColumns, assign_roles
from outburst.sensors.exports.companions import Companions, channel_values
from outburst.sensors.exports.concentrations import ExportRows, SensorCells
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.questions import no_such_sensor
from outburst.sensors.exports.roles import Role
from outburst.sensors.exports.roster import Roster, RowGroup
from outburst.sensors.exports.timeline import Timeline
from outburst.sensors.exports.timestamps import Timestamps
from outburst.sensors.exports.unwatched import Unwatched
from outburst.sensors.monitoring.series import SensorSeries
from outburst.sensors.places import Placement


@dataclass(frozen=True)
class Batch:
    """Each watched sensor's new readings, the findings, and each new question with its time."""

    channels: dict[str, SensorSeries]
    placements: dict[str, Placement]
    findings: list[Finding]
    questions: list[tuple[SensorQuestion, int]]
    dated: bool


@dataclass(frozen=True)
class Export(Batch):
    """A whole export, in time order. ``dated`` times count from 1970; ``end`` is the last row's."""

    source: str
    sheet: str | None
    sha256: str
    end: int
    simulated: bool
    account: SensorAccount


def read_export(source: Any, options: ExportOptions) -> Export:
    """Read a whole export: CSV, a workbook, records or a data frame."""
    reader = ExportReader(options)
    body, sha256 = _body_of(source, options, reader.expected)
    reader.account.set_aside += body.unread_sheets
    batch = reader.read(body, whole=True)
    return Export(
        **vars(batch),
        source=body.origin.source,
        sheet=body.origin.sheet,
        sha256=sha256,
        end=reader.timeline.latest,
        simulated=any(column.str.contains("(?i)simulated|模拟").any() for column in _sources(body)),
        account=reader.account,
    )


def _body_of(source: Any, options: ExportOptions, expected: set[str]) -> tuple[Body, str]:
    if not isinstance(source, str | os.PathLike | Upload):
        # pandas keeps a series' times in its index.
        timed_index = getattr(getattr(getattr(source, "index", None), "dtype", None), "kind", "") == "M"
        headers, columns = columns_of(source.reset_index() if timed_index else source, "rows")
        letters, rows = [letter_of(at) for at in range(len(headers))], np.arange(1, len(columns[0]) + 1)
        return Body(Origin("rows"), headers, letters, columns, rows), fingerprint(headers, columns)
    file = read_source(source, limits.FILE_MB)
    if is_workbook(file):
        body = sheet_with_table(Workbook(file), options.reading.sheet, expected)
    else:
        body = lay_out_lines(read_delimited(file, options.reading.encoding), expected)
    return body, hashlib.sha256(file.content).hexdigest()


def lay_out_lines(grid: SheetCells, expected: set[str]) -> Body:
    """As ``lay_out``, but a torn line is marked and not refused: the rest must still be watched."""
    body = lay_out(replace(grid, fields=None), expected)
    named = max(at for at, header in enumerate(body.headers) if header) + 1
    body.shifted = np.zeros(len(body.rows), dtype=bool)
    for column in body.columns[named:]:
        body.shifted |= column.is_not_null().to_numpy()
    return body


def _sources(body: Body) -> list[pl.Series]:
    return [
        cells
        for header, cells in zip(body.headers, body.columns, strict=True)
        if fold(header) in ("source", "数据来源")
    ]


class ExportReader:
    """Reads an export in one batch or in many. The first under each header settles what its columns hold."""

    def __init__(self, options: ExportOptions) -> None:
        self._options, self.account = options, SensorAccount()
        self.expected = set(map(fold, (*options.columns, *options.names_given())))
        self.timeline = Timeline(options.interval, self.account)
        self._roster, self._companions = Roster(options, self.account), Companions()
        self._unwatched = Unwatched(options, self.account)
        self._sensors: dict[str, SensorCells] = {}
        self._headers: list[str] | None = None
        self._last_row, self._names_checked = 0, -1
        self._latest_rows = np.empty(0, dtype=np.int64)

    def read(self, body: Body, whole: bool = False) -> Batch:
        """Only a ``whole`` export can be put in time order."""
        timeline = self.timeline
        if not len(body.rows):
            return self._notes_alone(body)
        if self._headers != (headers := [header for header in body.headers if header]):
            self._settle_columns(body)
            self._headers = headers
        if not timeline.stamped and len(headers) == 1:
            body = self._with_empty_lines(body)
        times, timed = timeline.times(body)
        order = timeline.in_order(body, times) if whole else timeline.as_written(body, times)
        channels = self._series(body, order, times, timed, whole)
        self._unwatched.check(body, self._columns, timed)
        self._latest_rows = body.rows[-1:].copy()
        self._check_names(body, whole)
        timeline.latest = int(times.max() if whole else times[-1])
        if whole and not channels:
            raise InputError(
                say(
                    "{where} has no methane sensor. Name one with {setting}.",
                    where=body.origin.whole(),
                    setting=Setting("column"),
                )
            )
        findings = body.findings + self.account.take_findings()
        questions = [
            (each, int(times[min(np.searchsorted(body.rows, each.rows[0]), len(times) - 1)]))
            for each in findings
            if isinstance(each, SensorQuestion)
        ]
        placements = {name: self._sensors[name].placement for name in channels}
        return Batch(channels, placements, findings, questions, timeline.dated)

    def _series(
        self, body: Body, order: Ints, times: Ints, timed: Mask, whole: bool
    ) -> dict[str, SensorSeries]:
        """Each watched sensor's readings. Rows with no times of their own are given them in ``times``."""
        timeline, series = self.timeline, {}
        groups = self._roster.split(body, self._columns, order)
        doubtful = self._unwatched.rows_in_doubt(body, self._columns, order)
        self._companions.start_batch(self._channels(body, order, groups))
        for group, places in groups.items():
            at = order[places]
            if not timeline.stamped:
                times[at] = timeline.counted(group.name, len(at))
            for gauge in self._columns.gauges if group.role is Role.METHANE else ():
                sensor = self._sensor(group, gauge, body)
                peaks, levels, known, held = sensor.read(ExportRows(body, at, whole), gauge)
                beside = self._companions.beside(sensor.name, places)
                series[sensor.name] = SensorSeries(
                    body.rows[at], times[at], peaks, levels, known & timed[at], held | doubtful[at], beside
                )
                timeline.check_pace(sensor.name, body.rows[at], times[at], timed[at])
        self._companions.end_batch()
        return series

    def _notes_alone(self, body: Body) -> Batch:
        """Lines that were added with no reading among them are asked about at the last reading."""
        if len(self._latest_rows):
            self._unwatched.check_remarks(body, self._latest_rows)
        findings = body.findings + self.account.take_findings()
        questions = [(each, self.timeline.latest) for each in findings if isinstance(each, SensorQuestion)]
        return Batch({}, {}, findings, questions, self.timeline.dated)

    def _settle_columns(self, body: Body) -> None:
        options, mapped = self._options, []
        for name in options.mapped_to("date"):
            if (at := position(name, body.headers)) is None:
                raise no_such_column(body.origin, name, body.headers)
            mapped.append(at)
        stamps = Timestamps(body, mapped, options.day_first)
        self._columns: SensorColumns = assign_roles(body, options, stamps)
        self.timeline.settle(stamps, body)
        for gauge in self._columns.gauges:
            if gauge.values[0] != gauge.level:
                peak, level = body.headers[gauge.values[0]], body.headers[gauge.level]
                message = say(
                    '"{peak}" is held against the limits; "{level}" gives the slope.', peak=peak, level=level
                )
                self.account.note("statistics", message)

    def _name(self, group: RowGroup, gauge: Gauge) -> str:
        alone = group.name and self._columns.names and len(self._columns.gauges) == 1
        return group.name if alone else f"{group.name} {gauge.name}".strip()

    def _sensor(self, group: RowGroup, gauge: Gauge, body: Body) -> SensorCells:
        if (name := self._name(group, gauge)) not in self._sensors:
            names = [name, *group.parts, gauge.name]
            titles = [PurePath(body.origin.source).stem]
            titles += [remark.text for remark in body.remarks if remark.kind != "note"]
            self._sensors[name] = SensorCells(names, titles, self._options, self.account)
        return self._sensors[name]

    def _channels(
        self, body: Body, order: Ints, groups: dict[RowGroup, Ints]
    ) -> dict[str, tuple[Ints, Callable[[], Floats]]]:
        """Every series of numbers in the export, watched or not."""
        columns = self._columns

        def values(column: int, places: Ints) -> Floats:
            return channel_values(body.columns[column].gather(order[places]))

        channels: dict[str, tuple[Ints, Callable[[], Floats]]] = {}
        beside = columns.having(Role.OTHER, Role.SET_ASIDE, Role.UNKNOWN)
        for group, places in groups.items():
            named = {f"{group.name} {columns.headers[at]}".strip(): at for at in beside}
            named |= {self._name(group, gauge): gauge.level for gauge in columns.gauges}
            channels |= {name: (places, partial(values, at, places)) for name, at in named.items()}
        return channels

    def _check_names(self, body: Body, whole: bool) -> None:
        """An option for a sensor that the export lacks would leave the intended one as it was."""
        groups = self._roster.groups
        if len(groups) == self._names_checked:
            return
        self._names_checked = len(groups)
        names = list(dict.fromkeys([*self._sensors, *(group.name for group in groups if group.name)]))
        parts = [part for group in groups for part in group.parts]
        known = set(map(fold, (*names, *parts, *self._columns.headers)))
        for name in (*self._columns.sensors, *self._options.names_given()):
            if fold(name) not in known:
                message = no_such_sensor(body.origin.whole(), name, names)
                if whole or not groups:
                    raise InputError(message)
                self.account.note("absent_sensor", message)

    def _with_empty_lines(self, body: Body) -> Body:
        """In a single column, an empty line is a reading that is missing."""
        first = self._last_row + 1 if 0 < self._last_row < body.rows[0] else body.rows[0]
        rows = np.arange(first, body.rows[-1] + 1)
        self._last_row = int(rows[-1])
        places = body.rows - first
        columns = [
            pl.Series([None], dtype=pl.String).new_from_index(0, len(rows)).scatter(places, cells)
            for cells in body.columns
        ]
        shifted = np.isin(rows, body.rows[body.shifted]) if body.shifted is not None else None
        findings = [finding for finding in body.findings if finding.kind != "blank_rows"]
        return replace(body, rows=rows, columns=columns, shifted=shifted, findings=findings)

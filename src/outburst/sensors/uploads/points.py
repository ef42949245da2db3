"""Which points of the upload files measure methane in an airway, and what their records say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from outburst.arrays import Floats, Mask
from outburst.catalogue.spelling import fold
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import Message, Setting, say
from outburst.reading.cells import absence
from outburst.sensors.archive import READING, Readings, Sensor
from outburst.sensors.exports import questions
from outburst.sensors.exports.account import SensorAccount, SensorQuestion, add_once
from outburst.sensors.exports.concentrations import is_gap, read_concentrations
from outburst.sensors.exports.names import (
    METHANE,
    UNIT_SIZES,
    Measurand,
    is_equipment,
    is_in_pipe,
    is_other_unit,
    quantity_of,
    unit_named,
)
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.roster import MOST_SENSORS
from outburst.sensors.exports.statuses import POINT_STATUS, Status, status_of
from outburst.sensors.moments import DAY
from outburst.sensors.monitoring.events import Sign
from outburst.sensors.places import Placement
from outburst.sensors.uploads.records import Record, UploadFile, read_moment

MOST_POINTS = 10 * MOST_SENSORS
_moment = lru_cache(maxsize=4096)(read_moment)


@dataclass(frozen=True)
class _FoundRecord:
    """One watched record, with where and when it was found."""

    sensor: Sensor
    record: Record
    file: UploadFile
    arrived: int


class Points:
    """Remembers each point that it has met. ``newest_file`` is the latest credible time of a file."""

    def __init__(self, options: ExportOptions) -> None:
        self._options, self.account = options, SensorAccount()
        self.placements: dict[str, Placement] = {}
        self._met: dict[tuple[str, str, str, str], Sensor | None] = {}
        self._sensors: dict[str, Sensor] = {}
        self._good = frozenset(map(fold, options.good_statuses))
        self._asked: list[tuple[SensorQuestion, int]] = []
        self.spellings: set[str] = set()
        self.newest_file = 0

    def read(self, files: Sequence[tuple[UploadFile, int]]) -> dict[Sensor, Readings]:
        """Each watched sensor's readings, from files that are given with the times of their arrival."""
        credible = [file.time for file, arrived in files if file.time < arrived + DAY]
        self.newest_file = max([self.newest_file, *credible])
        records = [
            _FoundRecord(sensor, record, file, arrived)
            for file, arrived in files
            for record in file.records
            if (sensor := self._sensor_of(record, file))
        ]
        if not records:
            return {}
        readings, places = self._readings(records), dict[Sensor, list[int]]()
        for at, each in enumerate(records):
            places.setdefault(each.sensor, []).append(at)
        return {sensor: readings[at] for sensor, at in places.items()}

    def placement(self, sensor: Sensor) -> Placement:
        if sensor.name not in self.placements:
            names = [sensor.name, sensor.code, sensor.location, sensor.kind]
            self.placements[sensor.name] = self._options.placing.of(names)
        return self.placements[sensor.name]

    def absent_names(self, where: str) -> list[Finding]:
        """An option for a sensor that the files lack would leave the intended one as it was."""
        return [
            Finding("absent_sensor", questions.no_such_sensor(where, name, list(self.placements)))
            for name in (*self._options.columns, *self._options.names_given())
            if fold(name) not in self.spellings
        ]

    def take_questions(self) -> list[tuple[SensorQuestion, int]]:
        asked, self._asked = self._asked, []
        return asked

    def ask(
        self, kind: str, about: str, message: Message, time: int, row: int = 1, subject: str = ""
    ) -> None:
        self.account.ask(kind, about, message, np.array([row]), subject=subject)
        self._asked += [
            (each, time) for each in self.account.take_findings() if isinstance(each, SensorQuestion)
        ]

    def _sensor_of(self, record: Record, file: UploadFile) -> Sensor | None:
        code, kind, location, value, unit, _, _ = record.fields
        if not record.whole:
            message = say(
                "{file}: a record does not have its seven fields. It can raise an alarm, but not end one.",
                file=file.name,
            )
            self.ask("unread_record", "", message, file.time, record.row, code)
            if not value:
                return None
        if (point := (code, kind, location, unit)) not in self._met:
            if len(self._met) >= MOST_POINTS or len(self._sensors) >= MOST_SENSORS:
                raise InputError(say("The files name more than {limit} sensors.", limit=MOST_SENSORS))
            self._met[point] = self._new_sensor(record, file)
        return self._met[point]

    def _new_sensor(self, record: Record, file: UploadFile) -> Sensor | None:
        code, kind, location, _, unit = (field[:200] for field in record.fields[:5])
        name = f"{code} {location}".strip() or "?"
        spellings = {fold(each) for each in (name, code, location, kind)}
        self.spellings |= spellings
        options, measurand = self._options, _measurand(kind, location, unit)

        def among(names: Sequence[str]) -> bool:
            return not spellings.isdisjoint(map(fold, names))

        if among(options.mapped_to(METHANE.key)):
            measurand = Measurand.METHANE
        if measurand is Measurand.OTHER:
            add_once(self.account.other, f"{kind} {location} {code}")
        elif among([*options.mapped_to("ignore"), *options.placing.rules.set_aside]) or (
            options.columns and not among(options.columns)
        ):
            add_once(self.account.set_aside, name)
        elif measurand is Measurand.UNKNOWN:
            add_once(self.account.unknown, f"{kind} {location} {code}")
            message = say(
                'Do points of the type "{kind}" measure methane? They are not watched. '
                "Use {setting} or {second}.",
                setting=Setting("map", "methane", of=kind),
                second=Setting("map", "ignore", of=kind),
                kind=kind,
            )
            self.ask("unknown_type", kind, message, file.time, record.row)
        else:
            sensor = Sensor(name, code, location, kind, "", 0.0, file.simulated)
            limits, basis, _ = self.placement(sensor)
            placed = sensor._replace(place="" if basis == "unknown" else limits.place, alarm=limits.alarm)
            return self._sensors.setdefault(name, placed)
        return None

    def _readings(self, records: list[_FoundRecord]) -> Readings:
        readings = np.zeros(len(records), READING)
        readings["row"] = [each.record.row for each in records]
        readings["arrived"] = [each.arrived for each in records]
        times = np.array([_moment(each.record.fields[6]) or 0 for each in records])
        file_times = np.array([each.file.time for each in records])
        # Nothing is measured after the file that reports it, whatever a substation's clock says.
        readings["time"] = np.where(times > 0, np.minimum(times, file_times), file_times)
        values, known = self._values(records)
        statuses = self._statuses(records)
        values[(statuses == Status.OVER_RANGE) & ~(values >= 4)] = np.inf
        limits = np.array([each.sensor.alarm for each in records])
        disputed = (statuses == Status.ALARM) & ~(values >= limits)
        for each in _first_of_each_sensor(records, disputed):
            message = questions.reported_alarm(each.sensor.name, each.sensor.alarm)
            self._ask_of(each, "reported_alarm", message)
        whole = np.array([each.record.whole for each in records])
        working = (statuses == Status.GOOD) | (statuses == Status.ALARM)
        readings["value"], readings["known"] = values, known & working & whole & ~disputed & (times > 0)
        readings["signs"] = disputed * Sign.REPORTED_ALARM
        return readings

    def _values(self, records: list[_FoundRecord]) -> tuple[Floats, Mask]:
        units = [(each.sensor, each.record.fields[4]) for each in records]
        size_of = {each: self._size(*each) for each in set(units)}
        sizes = np.array([size_of[each] for each in units])
        written = pl.Series([each.record.fields[3] or None for each in records], dtype=pl.String)
        values, known = read_concentrations(written, np.nan_to_num(sizes, nan=1.0))
        for each in _first_of_each_sensor(records, np.isnan(sizes)):
            message = questions.unknown_unit(each.sensor.name, each.record.fields[4])
            self._ask_of(each, "unknown_unit", message)
        for at in np.flatnonzero(~known).tolist():
            each, text = records[at], records[at].record.fields[3]
            if not values[at] >= each.sensor.alarm and not is_gap(text):
                message = questions.unread_cell(each.sensor.name, text)
                self._ask_of(each, "unread_cell", message, text)
        return values, known & np.isfinite(sizes)

    def _size(self, sensor: Sensor, written: str) -> float:
        """The unit in % CH4, or NaN. The file's own comes before one that the user gives."""
        unit = unit_named(written) or self._options.unit_for([sensor.name, sensor.code, sensor.location])
        return UNIT_SIZES[unit] if unit else 1.0 if absence(written) else np.nan

    def _statuses(self, records: list[_FoundRecord]) -> Floats:
        written = [each.record.fields[5] for each in records]
        meanings = {each: status_of(each, self._good, POINT_STATUS) for each in set(written)}
        statuses = np.array([meanings[each] for each in written])
        for at in np.flatnonzero(statuses == Status.UNKNOWN).tolist():
            message = questions.unknown_status(records[at].sensor.name, written[at])
            self._ask_of(records[at], "unknown_status", message, written[at])
        return statuses

    def _ask_of(self, each: _FoundRecord, kind: str, message: Message, subject: str = "") -> None:
        self.ask(kind, each.sensor.name, message, each.file.time, each.record.row, subject)


def _first_of_each_sensor(records: list[_FoundRecord], flagged: Mask) -> list[_FoundRecord]:
    return list({records[at].sensor: records[at] for at in np.flatnonzero(flagged)[::-1].tolist()}.values())


def _measurand(kind: str, location: str, unit: str) -> Measurand:
    """The unit decides first, and then the type. A location can only say that a sensor is inside a pipe."""
    if is_other_unit(unit) or is_in_pipe([kind, location]):
        return Measurand.OTHER
    in_per_cent = unit_named(unit) == "%"
    if re.search("(?i)ch4|lel", unit):
        return Measurand.METHANE
    said = quantity_of(kind + " %" * in_per_cent)
    if said is not Measurand.UNKNOWN:
        return said
    if in_per_cent:
        return Measurand.METHANE
    return Measurand.OTHER if is_equipment(kind) else Measurand.UNKNOWN

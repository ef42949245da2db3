"""What is kept of a followed folder, in one SQLite file: its sensors, their readings, and the files read.

An hour of a sensor's readings is one compressed row, so a year of them is far smaller than its files.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from outburst.errors import InputError
from outburst.files import make_private_folder
from outburst.language import say
from outburst.sensors.moments import HOUR

FILE_NAME = "sensors.sqlite"
VERSION = 1
# ``arrived`` is when a reading became known, and ``signs`` are the bits of ``Sign`` that stood after it.
READING = np.dtype(
    [
        ("time", "<i8"),
        ("arrived", "<i8"),
        ("value", "<f8"),
        ("row", "<i4"),
        ("known", "?"),
        ("late", "?"),
        ("signs", "<u2"),
    ]
)
_FIELDS, _TIMES = READING.names or (), ("time", "arrived")
Readings = NDArray[np.void]
_SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS sensors (
    id INTEGER PRIMARY KEY, name TEXT UNIQUE, code TEXT, location TEXT, kind TEXT, place TEXT, alarm REAL,
    simulated INTEGER
);
-- `hour` is that of arrival. `first` and `last` are the readings' own earliest and latest times.
CREATE TABLE IF NOT EXISTS hours (
    sensor INTEGER, hour INTEGER, first INTEGER, last INTEGER, readings BLOB, UNIQUE (sensor, hour)
);
CREATE INDEX IF NOT EXISTS hours_by_time ON hours (sensor, last, first);
CREATE TABLE IF NOT EXISTS files (signature INTEGER PRIMARY KEY);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_OF_SENSOR = "FROM hours WHERE sensor = (SELECT id FROM sensors WHERE name = ?)"


class Sensor(NamedTuple):
    """``name`` is the point's ``code`` with its ``location``, so a point that is moved is a new sensor.

    ``place`` is the key of its limits, or empty if unknown. ``alarm`` is the limit held to, in % CH4.
    """

    name: str
    code: str
    location: str
    kind: str
    place: str
    alarm: float
    simulated: bool


class Archive:
    """The file in one transaction. Readings are given in the order of their arrival."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def sensors(self) -> list[Sensor]:
        rows = self._connection.execute(f"SELECT {', '.join(Sensor._fields)} FROM sensors ORDER BY id")
        return [Sensor._make((*row[:-1], bool(row[-1]))) for row in rows]

    def dated(self, sensor: str, start: int, end: int) -> Readings:
        """The readings whose own times are from ``start`` to ``end``, whenever they arrived."""
        readings = self._readings("AND last >= ? AND first <= ? ORDER BY +hour", sensor, start, end)
        return readings[(readings["time"] >= start) & (readings["time"] <= end)]

    def latest(self, sensor: str, known_by: int, hours: int) -> Readings:
        """What had arrived by a time, in the latest so many hours that have any readings."""
        newest_first = self._hours(
            "AND hour <= ? ORDER BY hour DESC LIMIT ?", sensor, known_by // HOUR, hours + 1
        )
        known = [part for each in newest_first if len(part := each[each["arrived"] <= known_by])]
        return np.concatenate([np.empty(0, READING), *reversed(known[:hours])])

    def already_read(self, signatures: list[int]) -> set[int]:
        query = "SELECT signature FROM files WHERE signature IN (SELECT value FROM json_each(?))"
        return {row[0] for row in self._connection.execute(query, [json.dumps(signatures)])}

    def add(self, readings: Mapping[Sensor, Readings], signatures: Iterable[int]) -> None:
        self._connection.executemany(
            "INSERT INTO sensors VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET "
            "place = excluded.place, alarm = excluded.alarm, simulated = simulated OR excluded.simulated",
            list(readings),
        )
        for sensor, new in readings.items():
            hours = new["arrived"] // HOUR
            for hour in np.unique(hours).tolist():
                self._add_to_hour(sensor.name, hour, new[hours == hour])
        self._connection.executemany("INSERT OR IGNORE INTO files VALUES (?)", zip(signatures))

    def _add_to_hour(self, sensor: str, hour: int, new: Readings) -> None:
        readings = np.concatenate([*self._hours("AND hour = ?", sensor, hour), new])
        self._connection.execute(
            "INSERT OR REPLACE INTO hours SELECT id, ?, ?, ?, ? FROM sensors WHERE name = ?",
            (hour, int(readings["time"].min()), int(readings["time"].max()), _packed(readings), sensor),
        )

    def _readings(self, condition: str, *values: Any) -> Readings:
        return np.concatenate([np.empty(0, READING), *self._hours(condition, *values)])

    def _hours(self, condition: str, *values: Any) -> list[Readings]:
        rows = self._connection.execute(f"SELECT readings {_OF_SENSOR} {condition}", values)
        return [_unpacked(row[0]) for row in rows]


def _packed(readings: Readings) -> bytes:
    """Field after field, and times as the steps between them: both compress far better."""
    fields = (np.diff(readings[name], prepend=0) if name in _TIMES else readings[name] for name in _FIELDS)
    return zlib.compress(b"".join(field.tobytes() for field in fields))


def _unpacked(packed: bytes) -> Readings:
    content, start = zlib.decompress(packed), 0
    readings = np.empty(len(content) // READING.itemsize, READING)
    for name in _FIELDS:
        field = np.frombuffer(content, READING[name], len(readings), start)
        readings[name] = field.cumsum() if name in _TIMES else field
        start += field.nbytes
    return readings


@contextmanager
def opened(workspace: Path, create: bool = False) -> Iterator[Archive]:
    """What the block adds is kept whole or not at all. A workspace with no such file has no sensors."""
    path = workspace / FILE_NAME
    try:
        source = path if create or path.exists() else ":memory:"
        with closing(sqlite3.connect(source, timeout=30)) as connection, connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                raise InputError(say("{path} was written by a newer outburst. Upgrade it.", path=str(path)))
            if not version:
                connection.executescript(_SCHEMA)
            yield Archive(connection)
    except (sqlite3.DatabaseError, zlib.error) as error:
        problem = say(
            "Cannot use {path}: {cause}. If it is damaged, move it away: the folder is then read again.",
            path=str(path),
            cause=str(error),
        )
        raise InputError(problem) from error


@contextmanager
def sole_writer(workspace: Path) -> Iterator[None]:
    """Two followers would each see only some of the readings. The lock ends with its process."""
    try:
        make_private_folder(workspace)
        lock = sqlite3.connect(workspace / "sensors.lock", timeout=0, check_same_thread=False)
    except (OSError, sqlite3.DatabaseError) as error:
        problem = say("Cannot use {path} as the workspace: {cause}.", path=str(workspace), cause=str(error))
        raise InputError(problem) from error
    with closing(lock):
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            problem = say("Another outburst already follows a folder into {path}.", path=str(workspace))
            raise InputError(problem) from error
        yield

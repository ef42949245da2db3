"""A workspace's sensors: how each stood at any moment, and its five-minute summaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl

from outburst.catalogue.spelling import fold
from outburst.language import Message, say
from outburst.sensors.archive import READING, Archive, Readings, Sensor, opened
from outburst.sensors.moments import DAY, HOUR, MINUTE, SECOND, milliseconds, moment_of
from outburst.sensors.monitoring.events import Sign
from outburst.sensors.monitoring.silence import patience_after
from outburst.sensors.monitoring.slope import WINDOW_MINUTES, dynamic_slopes

SUMMARY_MINUTES = 5
# A reading this old is no news of the present, even if its file has only just come.
_STALE_AFTER = 10 * MINUTE
_SILENT = Sign.STOPPED | Sign.FROZEN | Sign.UNREADABLE
# From the worst.
SIGN_WORDS = {
    Sign.POWER_CUT: say("at the limit for cutting power"),
    Sign.ALARM: say("at its alarm limit"),
    Sign.REPORTED_ALARM: say("in alarm, says the monitoring system"),
    Sign.STOPPED: say("silent"),
    Sign.FROZEN: say("frozen at one value"),
    Sign.UNREADABLE: say("faulty or unreadable"),
    Sign.PLACE_UNKNOWN: say("at the limit of a stricter place, where it may hang"),
    Sign.RISING: say("rising"),
    Sign.SWINGS: say("swinging"),
    Sign.FORECAST: say("likely to reach its limit within ten minutes"),
}


@dataclass(frozen=True)
class Standing:
    """How a sensor stood ``at`` a moment. ``value``, in % CH4, is its latest reading, dated ``time``.

    ``slope`` is in % CH4 an hour, over the window that ends at ``time``. It is ``None`` while the sensor is
    silent, or with too few good readings.
    """

    sensor: Sensor
    at: datetime
    signs: Sign
    value: float | None = None
    time: datetime | None = None
    slope: float | None = None

    @property
    def warning(self) -> Literal["red", "amber"] | None:
        """Never green: a quiet sensor clears nothing."""
        return "red" if self.signs & (Sign.ALARM | Sign.POWER_CUT) else "amber" if self.signs else None

    @property
    def stopped(self) -> bool:
        return Sign.STOPPED in self.signs

    @property
    def states(self) -> list[str]:
        """The signs' names, from the worst."""
        return [str(sign.name).lower() for sign in SIGN_WORDS if sign in self.signs]

    @property
    def words(self) -> list[Message]:
        """From the worst. The limit for cutting power says enough without that for the alarm."""
        signs = self.signs & ~Sign.ALARM if Sign.POWER_CUT in self.signs else self.signs
        return [words for sign, words in SIGN_WORDS.items() if sign in signs]

    @property
    def age(self) -> timedelta | None:
        """How old the value and the slope are."""
        return max(self.at - self.time, timedelta()) if self.time else None

    def to_json(self) -> dict[str, Any]:
        return self.sensor._asdict() | {
            "warning": self.warning,
            "states": self.states,
            "value": self.value,
            "time": self.time.isoformat() if self.time else None,
            "slope": self.slope,
        }


class SensorHistory:
    """A sensor is asked for by its point code, its location, or its whole name. Any thread may ask."""

    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace

    def standings(
        self,
        names: Sequence[str] | None = None,
        at: datetime | None = None,
        window_minutes: float = WINDOW_MINUTES,
    ) -> list[Standing]:
        """Of the named sensors or of all, now or ``at`` a time, from nothing that arrived after it.

        A name that no sensor bore by then stands as a silent one.
        """
        now = milliseconds(at or datetime.now())
        with opened(self.workspace) as archive:
            sensors = archive.sensors()
            found = []
            for name in [None] if names is None else names:
                named = sensors if name is None else _named(sensors, name)
                heard = [
                    each for sensor in named if (each := _standing(archive, sensor, now, window_minutes))
                ]
                if name is not None and not heard:
                    heard = [
                        Standing(Sensor(name, name, "", "", "", np.nan, False), moment_of(now), Sign.STOPPED)
                    ]
                found += _without_moved(heard)
        return list({each.sensor.name: each for each in found}.values())

    def summaries(self, name: str, start: datetime, end: datetime) -> pl.DataFrame:
        """``sensor``, ``time``, ``maximum`` and ``mean`` for each five minutes that end at ``time``.

        The maximum is of all readings, and infinite beyond the sensor's range. The mean is of the good ones.
        """
        frames = [_summarised("", np.empty(0, READING))]
        with opened(self.workspace) as archive:
            for sensor in _named(archive.sensors(), name):
                frames.append(
                    _summarised(
                        sensor.name, archive.dated(sensor.name, milliseconds(start), milliseconds(end))
                    )
                )
        return pl.concat(frames)

    def highest(self, start: datetime, end: datetime, names: Sequence[str] | None = None) -> dict[str, float]:
        """Each sensor's highest reading since ``start`` that had arrived by ``end``, by its name, or NaN."""
        found, known_by = {}, milliseconds(end)
        with opened(self.workspace) as archive:
            for sensor in (each for each in archive.sensors() if names is None or each.name in names):
                # The monitoring system's clock may be ahead of ours.
                readings = archive.dated(sensor.name, milliseconds(start), known_by + DAY)
                values = readings["value"][readings["arrived"] <= known_by]
                found[sensor.name] = float(np.fmax.reduce(values, initial=np.nan))
        return found


def _named(sensors: list[Sensor], name: str) -> list[Sensor]:
    wanted = fold(name)
    return [each for each in sensors if wanted in _spellings(each.name, each.code, each.location)]


@lru_cache(maxsize=4096)
def _spellings(*names: str) -> frozenset[str]:
    return frozenset(map(fold, names))


def _standing(archive: Archive, sensor: Sensor, now: int, window_minutes: float) -> Standing | None:
    readings = archive.latest(sensor.name, now, hours=2 + int(window_minutes * MINUTE // HOUR))
    if not len(readings):
        return None
    timely = readings[~readings["late"]]
    # A late reading adds its alarm to what stands, until a timely one ends it.
    since = np.flatnonzero(~readings["late"])[-1] if len(timely) else 0
    signs = Sign(int(np.bitwise_or.reduce(readings["signs"][since:])))
    if not len(timely):
        return Standing(sensor, moment_of(now), signs | Sign.STOPPED)
    last, patience = timely[-1], patience_after(timely["time"] / SECOND) * SECOND
    if now - last["arrived"] > patience or now - last["time"] > max(patience, _STALE_AFTER):
        signs |= Sign.STOPPED
    slope = None if signs & _SILENT else _slope(readings, int(last["time"]), window_minutes)
    return Standing(sensor, moment_of(now), signs, _number(last["value"]), moment_of(last["time"]), slope)


def _slope(readings: Readings, end: int, window_minutes: float) -> float | None:
    good = readings[readings["known"] & (readings["signs"] & Sign.FROZEN == 0)]
    # The window ends a moment after the last reading, so that it holds it.
    return _number(
        dynamic_slopes(good["time"] / SECOND, good["value"], (end + 1) / SECOND, window_minutes * 60)[0]
    )


def _without_moved(standings: list[Standing]) -> list[Standing]:
    """A point that now reports from another location is not missing from its old one."""
    latest: dict[str, datetime] = {}
    for each in standings:
        latest[each.sensor.code] = max(latest.get(each.sensor.code, datetime.min), each.time or datetime.min)
    return [
        each
        for each in standings
        if not (each.sensor.code and each.stopped and each.time and each.time < latest[each.sensor.code])
    ]


def _summarised(sensor: str, readings: Readings) -> pl.DataFrame:
    period = SUMMARY_MINUTES * MINUTE
    ends = -(-readings["time"] // period) * period
    columns = {
        "time": ends.astype("datetime64[ms]"),
        "value": readings["value"].copy(),
        "good": readings["known"].copy(),
    }
    return (
        pl.DataFrame(columns, nan_to_null=True)
        .group_by("time")
        .agg(maximum=pl.col("value").max(), mean=pl.col("value").filter("good").mean())
        .select(pl.lit(sensor).alias("sensor"), pl.all())
        .sort("time")
    )


def _number(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None

"""One sensor's readings in, events out."""

from collections.abc import Iterator
from math import isnan
from operator import itemgetter

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from outburst.arrays import Floats, Ints, Mask
from outburst.rules.sensor_limits import PlaceLimits
from outburst.sensors.monitoring.events import Event, Sign
from outburst.sensors.monitoring.exceedance import Exceedance, Jumps, StricterPlace
from outburst.sensors.monitoring.forecast import LimitForecast
from outburst.sensors.monitoring.precursors import CAUSES, Precursors
from outburst.sensors.monitoring.series import SensorSeries
from outburst.sensors.monitoring.silence import Freezes, Silence, Stops

_BATCH = 2**16
# After this many readings in a row that are dated too early, it is the clock that was set back.
_LATE_READINGS = 3


class Monitor:
    """Events depend on past readings only, and not on how the readings are divided into batches.

    ``interval`` is the expected time between readings, and ``patience`` the longest wait for one, both in
    seconds. Left out, they are learned from the readings. ``stricter`` is a place where the sensor may hang.
    After each ``feed``, ``chances`` holds the forecast at each reading, and ``signs`` what stood then.

    >>> from outburst.rules.sensor_limits import statutory_sensor_rules
    >>> monitor = Monitor(statutory_sensor_rules().at("face"))
    >>> events = monitor.feed(SensorSeries.of([0, 30, 60, 90], [0.4, 1.0, 1.2, 0.9]))
    >>> [(event.row, event.kind) for event in events]
    [(2, 'alarm'), (4, 'alarm_end')]
    """

    def __init__(
        self,
        limits: PlaceLimits,
        interval: float | None = None,
        patience: float | None = None,
        stricter: PlaceLimits | None = None,
    ) -> None:
        self._limits, self._stricter = limits, StricterPlace(stricter.alarm) if stricter else None
        self._exceedances = [Exceedance("alarm", limits.alarm, limits.alarm)]
        if np.isfinite(limits.power_cut):
            self._exceedances.append(Exceedance("power_cut", limits.power_cut, limits.restore))
        self._jumps, self._freezes, self._stops = Jumps(), Freezes(), Stops(interval, patience)
        self._unreadable, self._frozen = Silence("unreadable"), Silence("frozen")
        self._precursors, self._forecast = Precursors(limits), LimitForecast(limits.alarm)
        self.chances, self.signs, self._standing = np.empty(0), np.empty(0, dtype=np.uint16), Sign(0)
        self._recent_times, self._elapsed = np.empty(0, dtype=np.int64), 0

    def feed(self, readings: SensorSeries) -> list[Event]:
        events: list[Event] = []
        self.chances = np.full(len(readings), np.nan)
        starts, signs = [0], [self._standing]
        for start in range(0, len(readings), _BATCH):
            part = slice(start, start + _BATCH)
            for index, event in sorted(self._follow(readings[part], self.chances[part]), key=itemgetter(0)):
                self._standing = event.signs_after(self._standing)
                events.append(event)
                starts.append(start + index)
                signs.append(self._standing)
        self.signs = np.repeat(np.array(signs, dtype=np.uint16), np.diff([*starts, len(readings)]))
        if self._stricter:
            self.signs[readings.peaks >= self._stricter.limit] |= Sign.PLACE_UNKNOWN.value
        return events

    def wait(self, seconds: float) -> list[Event]:
        """Say that ``seconds`` have passed since the last reading, with no other."""
        return self._stops.wait(seconds)

    def _follow(self, readings: SensorSeries, chances: Floats) -> Iterator[tuple[int, Event]]:
        seconds, late = self._clock(readings.times)
        good = readings.known & ~late
        yield from self._stops.follow(readings, seconds)
        # Beyond the range of a sensor, ">4" says all that matters.
        unreadable = ~(good | (late & readings.known) | (readings.figures >= self._limits.power_cut))
        yield from self._unreadable.follow(readings, np.arange(len(readings)), unreadable)
        jumps = self._jumps.follow(readings.figures)
        for exceedance in self._exceedances:
            yield from exceedance.follow(readings, seconds, good & ~readings.held, jumps)
        if self._stricter:
            yield from self._stricter.follow(readings, seconds)
        if len(indices := np.flatnonzero(good)):
            frozen = self._freezes.follow(readings.peaks[indices], seconds[indices])
            yield from self._frozen.follow(readings, indices, frozen)
            chances[indices] = self._forecast.follow(
                seconds[indices], readings.peaks[indices], readings.companions[indices]
            )
            yield from self._trends(readings, indices, seconds, chances)

    def _clock(self, times: Ints) -> tuple[Floats, Mask]:
        """Seconds since the first reading, which never run back, and the readings that came late."""
        if not len(self._recent_times):
            self._recent_times = np.full(_LATE_READINGS + 1, times[0])
        stamps = np.r_[self._recent_times, times]
        newest = sliding_window_view(stamps, _LATE_READINGS + 1).max(axis=1)
        elapsed = self._elapsed + np.cumsum(np.maximum(np.diff(newest), 0))
        self._recent_times, self._elapsed = stamps[len(times) :].copy(), int(elapsed[-1])
        return elapsed / 1000, times < newest[1:]

    def _trends(
        self, readings: SensorSeries, indices: Ints, seconds: Floats, chances: Floats
    ) -> Iterator[tuple[int, Event]]:
        signs = self._precursors.follow(
            seconds[indices], readings.levels[indices], readings.peaks[indices], chances[indices]
        )
        at = indices[signs.at]
        minutes = 60 * (signs.limit - readings.peaks[at]) / np.where(signs.slope > 0, signs.slope, np.nan)
        figures = np.round(
            [np.nan_to_num(signs.slope), np.nan_to_num(signs.swing), minutes, chances[at]], 6
        ).T.tolist()
        said = zip(signs.on.tolist(), signs.limit.tolist(), signs.cause.tolist(), figures, strict=True)
        for (index, where), (on, limit, cause, figure) in zip(readings.at(at), said, strict=True):
            if on:
                slope, swing, left, chance = (None if isnan(each) else each for each in figure)
                yield index, Event("trend", *where, limit, CAUSES[cause], slope, swing, left, chance=chance)
            else:
                yield index, Event("trend_end", *where)

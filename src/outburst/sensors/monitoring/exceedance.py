"""Episodes at or above a limit, and the mark on those that look like a calibration."""

from collections.abc import Iterator
from math import isnan

import numpy as np

from outburst.arrays import Floats, Mask
from outburst.sensors.monitoring.events import Event
from outburst.sensors.monitoring.memory import Latch, latest
from outburst.sensors.monitoring.series import SensorSeries

# Sensors are calibrated with gas of 1 to 2% CH4, which takes a few minutes.
_TEST_GAS = (1.0, 2.5)
_LEAST_JUMP = 0.5
_STEADY = 0.15
_LONGEST_SECONDS = 900
_STEADY_READINGS, _RISING_READINGS = 8, 2
_REMINDER_SECONDS = 3600


class Jumps:
    """Finds readings that leap from a steady level to that of test gas."""

    def __init__(self) -> None:
        self._earlier = np.full(_STEADY_READINGS + _RISING_READINGS, np.nan)

    def follow(self, peaks: Floats) -> Mask:
        values = np.r_[self._earlier, peaks]
        self._earlier = values[len(peaks) :].copy()
        jumps = (peaks >= _TEST_GAS[0]) & (peaks <= _TEST_GAS[1])
        before = values[np.flatnonzero(jumps)[:, None] + np.arange(_STEADY_READINGS)]
        jumps[jumps] = (np.ptp(before, axis=1) <= _STEADY) & (
            peaks[jumps] - before.max(axis=1) >= _LEAST_JUMP
        )
        return jumps


class Exceedance:
    """Starts on the reading that reaches ``limit``, and ends on a good reading below ``restore``."""

    def __init__(self, kind: str, limit: float, restore: float) -> None:
        self._kind, self._limit, self._restore = kind, limit, restore
        self._latch = Latch()
        self._began, self._peak, self._jumped = 0.0, np.nan, False
        self._last_high = np.nan

    def follow(
        self, readings: SensorSeries, seconds: Floats, good: Mask, jumps: Mask
    ) -> Iterator[tuple[int, Event]]:
        peaks = readings.peaks
        # Of two readings with one time, the lower is not known to be the later, or from the same place.
        high = peaks >= self._restore
        high_times = np.r_[self._last_high, readings.times][latest(np.r_[True, high])]
        self._last_high = high_times[-1]
        on = self._latch.follow(peaks >= self._limit, good & (readings.times != high_times[1:]))
        changes = np.flatnonzero(np.diff(on))
        highest = np.fmax.reduceat(np.r_[self._peak, readings.figures], np.r_[0, changes + 1]).tolist()
        self._peak = highest[-1]
        for (index, where), peak in zip(readings.at(changes), highest, strict=False):
            if on[index + 1]:
                self._began, self._jumped = float(seconds[index]), bool(jumps[index])
                cause = "over_range" if np.isinf(peaks[index]) else None
                yield index, Event(self._kind, *where, self._limit, cause, calibration_like=self._jumped)
            else:
                lasted = float(seconds[index]) - self._began
                like = self._jumped and lasted <= _LONGEST_SECONDS and peak <= _TEST_GAS[1]
                end = Event(
                    f"{self._kind}_end",
                    *where,
                    self._restore,
                    minutes=lasted / 60,
                    peak=None if isnan(peak) else peak,
                    calibration_like=like,
                )
                yield index, end


class StricterPlace:
    """A sensor of unknown place reaches another place's ``limit``: first, or after an hour below it."""

    def __init__(self, limit: float) -> None:
        self.limit, self._last = limit, -np.inf

    def follow(self, readings: SensorSeries, seconds: Floats) -> Iterator[tuple[int, Event]]:
        reached = np.flatnonzero(readings.peaks >= self.limit)
        quiet = np.diff(np.r_[self._last, seconds[reached]])
        self._last = np.r_[self._last, seconds[reached]][-1]
        for index, where in readings.at(reached[quiet > _REMINDER_SECONDS]):
            yield index, Event("place_unknown", *where, self.limit)

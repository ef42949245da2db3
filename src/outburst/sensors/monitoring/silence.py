"""The three ways in which a sensor says nothing: it stops, it freezes, or it cannot be read."""

from collections.abc import Iterator

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.sensors.monitoring.events import Event
from outburst.sensors.monitoring.memory import Latch, RunningQuantile, TimeSince
from outburst.sensors.monitoring.series import SensorSeries

_MISSED_READINGS = 3
_LEAST_PATIENCE = 60.0
_USUAL_STEP, _STEPS_REMEMBERED = 0.75, 16
# Until a second reading shows the pace: how long to wait for it, and how late it may be dated.
_FIRST_WAIT, _FIRST_GAP = 300.0, 3600.0
# A coarse sensor in still air holds one value for hours, so "frozen" is measured against its own past.
_TIMES_A_LONG_RUN = 10
_FROZEN_SECONDS = (1800.0, 6 * 3600.0)
_FIRST_RUN = 360.0


class Stops:
    """A stop has the last row, and the time when patience ran out, whether a clock or a row shows it."""

    def __init__(self, interval: float | None, patience: float | None) -> None:
        self._interval, self._fixed = interval, patience
        self._step = RunningQuantile(_USUAL_STEP, _STEPS_REMEMBERED)
        self._last: tuple[int, int, float] | None = None
        self._stopped = False

    def follow(self, readings: SensorSeries, seconds: Floats) -> Iterator[tuple[int, Event]]:
        row, time, second = self._last or (0, 0, seconds[0])
        rows, times = np.r_[row, readings.rows], np.r_[time, readings.times]
        steps = np.diff(np.r_[second, seconds])
        patience = self._patience(self._step.follow(steps, steps > 0), _FIRST_GAP)
        gaps = steps > patience[:-1]
        gaps[0] |= self._stopped
        for index, where in readings.at(np.flatnonzero(gaps)):
            if index or not self._stopped:
                yield index, _stop(int(rows[index]), int(times[index]), float(patience[index]))
            yield index, Event("silent_end", *where, cause="stopped", minutes=float(steps[index]) / 60)
        self._last, self._stopped = (int(rows[-1]), int(times[-1]), float(seconds[-1])), False

    def wait(self, seconds: float) -> list[Event]:
        if self._stopped or seconds <= (self._fixed or _LEAST_PATIENCE):
            return []
        patience = float(self._patience(np.array([self._step.now]), _FIRST_WAIT)[0])
        if seconds <= patience:
            return []
        self._stopped = True
        row, time, _ = self._last or (0, 0, 0.0)
        return [_stop(row, time, patience)]

    def _patience(self, usual_steps: Floats, first: float) -> Floats:
        if self._fixed:
            return np.full(len(usual_steps), self._fixed)
        patience = _MISSED_READINGS * np.fmax(usual_steps, self._interval or np.nan)
        return np.maximum(np.nan_to_num(patience, nan=first), _LEAST_PATIENCE)


class Freezes:
    def __init__(self) -> None:
        self._run = RunningQuantile(0.9, 100)
        self._changed = TimeSince()
        self._value, self._second, self._held = np.nan, 0.0, 0.0
        self._repeats, self._count = TimeSince(), 0

    def follow(self, peaks: Floats, seconds: Floats) -> Mask:
        """Whether each of one or more good readings has held its value for too long."""
        values = np.r_[self._value, peaks]
        changed = np.diff(values) != 0
        held = self._changed.follow(changed, seconds)
        runs = np.r_[self._held, held[:-1]] + np.diff(np.r_[self._second, seconds])
        usual = self._run.follow(runs, changed & np.isfinite(values[:-1]))[1:]
        # A gap between two equal readings is a stop, so a freeze also needs many readings.
        repeats = self._repeats.follow(changed, self._count + np.arange(len(peaks), dtype=float))
        self._value, self._second, self._held = peaks[-1], seconds[-1], held[-1]
        self._count += len(peaks)
        longest = np.clip(_TIMES_A_LONG_RUN * np.nan_to_num(usual, nan=_FIRST_RUN), *_FROZEN_SECONDS)
        return (held >= longest) & (repeats >= _TIMES_A_LONG_RUN)


class Silence:
    """Turns a state, given for some of a batch's readings, into the events of one cause."""

    def __init__(self, cause: str) -> None:
        self._cause, self._latch = cause, Latch()

    def follow(self, readings: SensorSeries, indices: Ints, silent: Mask) -> Iterator[tuple[int, Event]]:
        changes = np.flatnonzero(np.diff(self._latch.follow(silent, ~silent)))
        for (index, where), began in zip(
            readings.at(indices[changes]), silent[changes].tolist(), strict=True
        ):
            yield index, Event("silent" if began else "silent_end", *where, cause=self._cause)


def patience_after(seconds: Floats) -> float:
    """How long to wait for another reading after those at these times."""
    steps = np.diff(seconds)
    steps = steps[steps > 0][-_STEPS_REMEMBERED:]
    if not len(steps):
        return _FIRST_WAIT
    return max(_MISSED_READINGS * float(np.quantile(steps, _USUAL_STEP, method="nearest")), _LEAST_PATIENCE)


def _stop(row: int, time: int, patience: float) -> Event:
    return Event("silent", row, time + round(patience * 1000), cause="stopped")

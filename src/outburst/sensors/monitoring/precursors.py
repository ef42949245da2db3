"""The signs that raise a trend warning: methane that keeps rising or swings (细则 Art. 50), and the forecast.

Settings are times, ratios to the sensor's own past, and shares of the limit, so they suit any sensor.
"""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.rules.sensor_limits import PlaceLimits
from outburst.sensors.monitoring.memory import Latch, RunningQuantile, TimeSince
from outburst.sensors.monitoring.slope import Windows

CAUSES = ("rising", "swings", "forecast")
# Seconds, and the fewest readings: a window reaches further back when a sensor reports seldom.
WINDOWS = ((300, 6), (1800, 12), (10800, 24))
_PAIRS = 10
# The two longer windows change slowly, so they are measured this often and held in between.
_REMEASURE_SECONDS = 150
_MOST_READINGS = 2**15
# The sensor's past is one sample in five minutes, for three days, less the last half hour or window.
_SAMPLE_SECONDS, _SAMPLES, _LAG, _FEWEST_SAMPLES = 300, 864, 6, 3
_ROUNDING = 1e-9
# Shares of the alarm limit, and then ratios to the scatter and to the sensor's own past.
_LEAST_RISE = _LEAST_SWING = 0.1
_RISE_OVER_SWING, _TIMES_PAST_RISE, _TIMES_PAST_SWING = 2.5, 3.0, 2.0
_HOLD_SECONDS = 30.0
# The forecast's warning stands from the first chance until it is under the second.
LIKELY, UNLIKELY = 0.5, 0.4


@dataclass(frozen=True)
class TrendChanges:
    """The readings ``at`` which a warning comes on or goes off, and what it says. Slopes are per hour."""

    at: Ints
    on: Mask
    cause: Ints
    slope: Floats
    swing: Floats
    limit: Floats


class Precursors:
    def __init__(self, limits: PlaceLimits) -> None:
        self._limits = limits
        self._seconds, self._levels = np.empty(0), np.empty(0)
        self._high_rises = [_past(0.9, window) for window, _ in WINDOWS]
        self._high_swing, self._likely = _past(0.9), Latch()
        self._held = np.full((4, 1), np.nan)
        self._rising = [Latch() for _ in WINDOWS]
        self._swinging, self._sign, self._on = Latch(), TimeSince(), False

    def follow(self, seconds: Floats, levels: Floats, peaks: Floats, chances: Floats) -> TrendChanges:
        """Take one or more good readings, in time order, with the forecast at each."""
        earlier = self._seconds[-1] if len(self._seconds) else -_SAMPLE_SECONDS
        sampled = np.diff(np.r_[earlier, seconds] // _SAMPLE_SECONDS) > 0
        windows = self._windows(seconds, levels)
        rises, swings = self._measure(windows, np.diff(np.r_[earlier, seconds] // _REMEASURE_SECONDS) > 0)
        alarm, cut = self._limits.alarm, self._limits.power_cut
        limit = np.where(peaks < alarm, alarm, cut if np.isfinite(cut) else alarm)
        fallen = windows[0].drops() > _LEAST_RISE * alarm + _ROUNDING
        rising = self._rises(rises, swings, sampled, peaks >= limit, fallen)
        likely = self._likely.follow(chances >= LIKELY, ~(chances >= UNLIKELY))[1:]
        signs = np.array([rising.any(axis=0), self._swings(swings[1], sampled), likely])
        # Past the last limit there is nothing left to give warning of.
        signs &= peaks < limit
        on = self._sign.follow(np.logical_or.reduce(signs), seconds) <= _HOLD_SECONDS
        at = np.flatnonzero(np.diff(np.r_[self._on, on]))
        self._on = bool(on[-1])
        # A warning quotes the slope of the window that raised it.
        quoted = np.where(signs[0, at], rising[:, at].argmax(axis=0), ~signs[2, at])
        slope = np.full(len(seconds), np.nan)
        for k, window in enumerate(windows):
            rows = at[quoted == k]
            slope[rows] = window.slopes(rows[window.first[rows] >= 0])[rows]
        # The bend at the foot of a rise also scatters readings about the line.
        signs[0] |= signs[1] & (rises[1] > swings[1] / 2) & ~(rises[0] < 0) & ~fallen
        return TrendChanges(at, on[at], signs[:, at].argmax(axis=0), slope[at], swings[1, at], limit[at])

    def _windows(self, seconds: Floats, levels: Floats) -> list[Windows]:
        """Each length of window, ending on each reading. One that has not filled starts below 0."""
        times, values = np.r_[self._seconds, seconds], np.r_[self._levels, levels]
        stop = np.arange(len(self._seconds), len(times)) + 1
        windows = []
        for window, fewest in WINDOWS:
            first = np.searchsorted(times, seconds - window, side="right")
            first = np.clip(first, stop - _MOST_READINGS, stop - fewest)
            windows.append(Windows(times, values, first, stop, _PAIRS))
        kept = max(first[-1], 0)
        self._seconds, self._levels = times[kept:].copy(), values[kept:].copy()
        return windows

    def _measure(self, windows: list[Windows], due: Mask) -> tuple[Floats, Floats]:
        """Each window's rise and swing; NaN until it has filled."""
        full = [np.flatnonzero((window.first >= 0) & (due | (k == 0))) for k, window in enumerate(windows)]
        rises = np.array([window.rises(at) for window, at in zip(windows, full, strict=True)])
        # Outside the middle window, a swing matters only where the rise or fall could count.
        least = _LEAST_RISE * self._limits.alarm
        wanted = [np.flatnonzero((rise > least / 2) | (rise < -least)) for rise in rises]
        wanted[1] = full[1]
        swings = np.array(list(map(Windows.swings, windows, wanted, rises)))
        measured = np.vstack([rises[1:, due], swings[1:, due]])
        held = np.hstack([self._held, measured])[:, np.cumsum(due)]
        self._held, rises[1:], swings[1:] = held[:, -1:].copy(), held[:2], held[2:]
        return rises, swings

    def _rises(self, rises: Floats, swings: Floats, sampled: Mask, beyond: Mask, fallen: Mask) -> Mask:
        """For each window, a steady rise well beyond the sensor's past ones, until it is half as clear."""
        rising = []
        clears = np.maximum(_LEAST_RISE * self._limits.alarm, _RISE_OVER_SWING * swings)
        # A window still remembers the way up when the gas is on its way down.
        falling = (rises < -clears).any(axis=0) | fallen
        for rise, clear, high, latch in zip(rises, clears, self._high_rises, self._rising, strict=True):
            past = high.follow(np.abs(rise), sampled & np.isfinite(rise))[1:]
            # Until there is a past to compare with, the rise must be twice as clear.
            unusual = np.where(np.isnan(past), 2 * clear, _TIMES_PAST_RISE * past)
            start = (rise > np.maximum(clear, unusual) + _ROUNDING) & ~falling & ~beyond
            rising.append(latch.follow(start, ~(rise > clear / 2) | beyond)[1:])
        return np.array(rising)

    def _swings(self, swing: Floats, sampled: Mask) -> Mask:
        """Swings well beyond the sensor's past ones. They last until they are back among those."""
        times, least = _TIMES_PAST_SWING, _LEAST_SWING * self._limits.alarm
        past = self._high_swing.follow(swing, sampled & np.isfinite(swing))[1:]
        start = swing > np.maximum(times * past, least) + _ROUNDING
        return self._swinging.follow(start, ~(swing > np.maximum(past, least / 2) + _ROUNDING))[1:]


def _past(quantile: float, window: int = 0) -> RunningQuantile:
    return RunningQuantile(quantile, _SAMPLES, max(_LAG, window // _SAMPLE_SECONDS), _FEWEST_SAMPLES)

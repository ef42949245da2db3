"""A slope that spikes and gaps do not move."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from outburst.arrays import Floats, Ints

SLOPE_UNIT = "%/h"
WINDOW_MINUTES = 30.0
HOUR = 3600.0
FEWEST_READINGS = 4
_MOST_PAIRS = 256
_CELLS_AT_ONCE = 2**16


def dynamic_slopes(times: ArrayLike, values: ArrayLike, at: ArrayLike, window_seconds: float) -> Floats:
    """The slope of methane, in % CH4 per hour, over the window that ends just before each of ``at``.

    Times are seconds or ``datetime64``, in any order. The window holds the readings with
    ``at - window <= time < at``. Of its n readings, each in the earlier half is paired with the one ⌈n/2⌉
    places later (Theil's incomplete method), and the slope is the mean of the middle half of the pairs'
    slopes. It is NaN with fewer than four readings, or when they span less than half of the window.

    >>> times = np.arange(0.0, 1800.0, 30.0)
    >>> values = 0.3 + 0.6 * times / 3600
    >>> values[20] = 2.0
    >>> dynamic_slopes(times, values, [60.0, 1800.0], 1800).round(6).tolist()
    [nan, 0.6]
    """
    seconds, readings, ends = _seconds(times), np.asarray(values, dtype=float), _seconds(at)
    usable = np.flatnonzero(np.isfinite(seconds) & np.isfinite(readings))
    usable = usable[np.argsort(seconds[usable], kind="stable")]
    seconds, readings = seconds[usable], readings[usable]
    first, stop = np.searchsorted(seconds, ends - window_seconds), np.searchsorted(seconds, ends)
    enough = np.flatnonzero(stop - first >= FEWEST_READINGS)
    enough = enough[seconds[stop[enough] - 1] - seconds[first[enough]] >= window_seconds / 2]
    return Windows(seconds, readings, first, stop, _MOST_PAIRS).slopes(enough)


@dataclass(frozen=True)
class Windows:
    """The stretches ``first:stop`` of a series, each measured by pairs of readings half a window apart.

    A measure is NaN except ``at`` the windows asked for, which hold two or more readings. A crowded window
    is sampled evenly, so the cost does not depend on how often the sensor reports.
    """

    seconds: Floats
    values: Floats
    first: Ints
    stop: Ints
    most_pairs: int

    def slopes(self, at: Ints) -> Floats:
        """The pairs' typical slope, per hour."""
        slopes = np.full(len(self.first), np.nan)
        for part, early, late in self._pairs(at):
            run = (self.seconds[late] - self.seconds[early]) / HOUR
            # Two readings with one timestamp say nothing of a slope.
            run[run <= 0] = np.inf
            slopes[part] = _middle_mean((self.values[late] - self.values[early]) / run)
        return slopes

    def rises(self, at: Ints) -> Floats:
        """Twice the pairs' typical difference. It goes by the readings' order, so no gap stretches it."""
        rises = np.full(len(self.first), np.nan)
        for part, early, late in self._pairs(at):
            rises[part] = 2 * _middle_mean(self.values[late] - self.values[early])
        return rises

    def swings(self, at: Ints, rises: Floats) -> Floats:
        """The range of the readings about their rise, less the top and bottom tenth."""
        swings = np.full(len(self.first), np.nan)
        for part, early, late in self._pairs(at):
            step = rises[part] / 2
            line = step / (late[0] - early[0]) * (early - early[0])
            scatter = _sorted(np.vstack([self.values[early] - line, self.values[late] - step - line]))
            tenth = max(len(early) // 5, 1)
            swings[part] = scatter[-1 - tenth] - scatter[tenth]
        return swings

    def drops(self) -> Floats:
        """How far each window's last reading lies under the highest of its later half."""
        middle = np.maximum((self.first + self.stop) // 2, 0)
        bounds = np.column_stack([middle, self.stop]).ravel()
        return np.maximum.reduceat(np.append(self.values, 0), bounds)[::2] - self.values[self.stop - 1]

    def _pairs(self, at: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Some windows at a time, and the positions of their early and late readings by pair and window."""
        pair_counts = np.minimum((self.stop[at] - self.first[at]) // 2, self.most_pairs)
        for pairs in np.flatnonzero(np.bincount(pair_counts)).tolist():
            alike = at[pair_counts == pairs]
            for part in np.array_split(alike, -(-len(alike) * pairs // _CELLS_AT_ONCE)):
                first = self.first[part]
                count = self.stop[part] - first
                # Readings at an even pace fill every window alike, and one count serves for all.
                count = count if np.ptp(count) else count[:1]
                early = first + np.arange(pairs)[:, None] * (count // 2 - 1) // max(pairs - 1, 1)
                yield part, early, early + (count - count // 2)


def _sorted(columns: Floats) -> Floats:
    rows = columns.T.copy()
    rows.sort()
    return rows.T


def _middle_mean(columns: Floats) -> Floats:
    quarter = (len(columns) + 1) // 4
    middle = _sorted(columns)[quarter : len(columns) - quarter]
    # Added in one order however many windows there are, so that batches agree to the last bit.
    return reduce(np.add, middle) / len(middle)


def _seconds(times: ArrayLike) -> Floats:
    given = np.atleast_1d(times)
    if given.dtype.kind == "M":
        return np.asarray((given - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    return given.astype(float)

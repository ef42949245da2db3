"""A slope that spikes and gaps do not move."""

import numpy as np
from numpy.typing import ArrayLike

from outburst.arrays import Floats, Ints

SLOPE_UNIT = "%/h"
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
    slopes = np.full(len(ends), np.nan)
    slopes[enough] = fit_windows(seconds, readings, first[enough], stop[enough], _MOST_PAIRS)[0]
    return slopes


def fit_windows(seconds: Floats, values: Floats, first: Ints, stop: Ints, most_pairs: int) -> Floats:
    """Three rows: the slope per hour, rise and swing of each window ``first:stop`` of two or more readings.

    The rise is twice the pairs' typical difference. The swing is the range of the readings about that rise,
    less the top and bottom tenth. Both go by the readings' order, so a gap stretches neither. A crowded
    window is sampled evenly, so the cost does not depend on how often the sensor reports.
    """
    fits = np.empty((3, len(first)))
    pair_counts = np.minimum((stop - first) // 2, most_pairs)
    for pairs in np.flatnonzero(np.bincount(pair_counts)).tolist():
        alike = np.flatnonzero(pair_counts == pairs)
        for part in np.array_split(alike, -(-len(alike) * pairs // _CELLS_AT_ONCE)):
            fits[:, part] = _fit(seconds, values, first[part], stop[part], pairs)
    return fits


def _fit(seconds: Floats, values: Floats, first: Ints, stop: Ints, pairs: int) -> tuple[Floats, ...]:
    count = (stop - first)[:, None]
    apart = count - count // 2
    early = first[:, None] + np.arange(pairs) * (count // 2 - 1) // max(pairs - 1, 1)
    late = early + apart
    run, before, after = (seconds[late] - seconds[early]) / HOUR, values[early], values[late]
    rises = after - before
    # Two readings with one timestamp say nothing of a slope.
    slope = _middle_mean(np.divide(rises, run, out=np.zeros_like(rises), where=run > 0))
    rise = _middle_mean(rises)[:, None]
    line = rise / apart * (early - first[:, None])
    scatter = np.sort(np.hstack([before - line, after - rise - line]), axis=1)
    tenth = max(pairs // 5, 1)
    return slope, 2 * rise[:, 0], scatter[:, -1 - tenth] - scatter[:, tenth]


def _middle_mean(rows: Floats) -> Floats:
    quarter = (rows.shape[1] + 1) // 4
    middle = np.sort(rows, axis=1)[:, quarter : rows.shape[1] - quarter]
    # A running sum adds in one order however many rows there are, so batches agree to the last bit.
    return np.cumsum(middle, axis=1)[:, -1] / middle.shape[1]


def _seconds(times: ArrayLike) -> Floats:
    given = np.atleast_1d(times)
    if given.dtype.kind == "M":
        return np.asarray((given - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    return given.astype(float)

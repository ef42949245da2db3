"""What a monitor carries from one batch of readings to the next. Each holds a bounded amount."""

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask


class Latch:
    """A state that turns on at ``start`` and stays on until ``stop``. Where both hold, it is on."""

    def __init__(self) -> None:
        self.on = False

    def follow(self, start: Mask, stop: Mask) -> Mask:
        """The state before the batch, and then after each reading."""
        states = np.r_[self.on, start]
        states = states[latest(np.r_[True, start | stop])]
        self.on = bool(states[-1])
        return states


class TimeSince:
    """How long ago something last held."""

    def __init__(self) -> None:
        self._last = -np.inf

    def follow(self, holds: Mask, seconds: Floats) -> Floats:
        last = np.maximum.accumulate(np.r_[self._last, np.where(holds, seconds, -np.inf)])
        self._last = last[-1]
        return seconds - last[1:]


class RunningQuantile:
    """A quantile of the latest ``size`` samples, less the newest ``lag``. NaN until there are enough."""

    def __init__(self, quantile: float, size: int, lag: int = 0, fewest: int = 1) -> None:
        self._quantile, self._size, self._lag, self._fewest = quantile, size, lag, fewest
        self._samples = np.empty(0)
        self.now = np.nan

    def follow(self, values: Floats, sampled: Mask) -> Floats:
        """The quantile before the batch, and then after each value. Only ``sampled`` values join the past."""
        quantiles = np.array([self.now])
        if sampled.any():
            samples = np.r_[self._samples, values[sampled]]
            quantiles = np.concatenate([quantiles, self._after_each_new(samples)])
            self._samples, self.now = samples[-self._size - self._lag :].copy(), float(quantiles[-1])
        return quantiles[np.r_[0, np.cumsum(sampled)]]

    def _after_each_new(self, samples: Floats) -> Floats:
        if len(samples) == len(self._samples) + 1:
            # A followed sensor brings one sample at a time, for which a Polars query costs far more.
            past = np.sort(samples[: max(len(samples) - self._lag, 0)][-self._size :])
            nearest = int((len(past) - 1) * self._quantile + 0.5)
            return past[nearest : nearest + 1] if len(past) >= self._fewest else np.array([np.nan])
        rolling = pl.Series(samples).rolling_quantile(
            self._quantile, "nearest", window_size=self._size, min_samples=self._fewest
        )
        return rolling.shift(self._lag).to_numpy()[len(self._samples) :]


def latest(holds: Mask) -> Ints:
    """For each position, the latest one up to it that holds; 0 where none does."""
    return np.maximum.accumulate(np.where(holds, np.arange(len(holds)), 0))

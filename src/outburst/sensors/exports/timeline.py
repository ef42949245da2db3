"""The time and the order of an export's rows, batch after batch."""

import numpy as np
import polars as pl

from outburst.arrays import Ints, Mask
from outburst.errors import InputError
from outburst.language import HEADER, Setting, say
from outburst.reading.layout import Body
from outburst.sensors.exports.account import SensorAccount
from outburst.sensors.exports.questions import LATE
from outburst.sensors.exports.timestamps import Timestamps


class Timeline:
    """``stamped`` rows have times of their own, and the others are one interval apart."""

    def __init__(self, interval: float | None, account: SensorAccount) -> None:
        self._interval, self._account = interval, account
        self.dated, self.stamped, self.latest = False, False, 0
        self._last_time = np.nan
        self._counts: dict[str, int] = {}
        self._newest: dict[str, int] = {}

    def settle(self, stamps: Timestamps, body: Body) -> None:
        self._stamps = stamps
        self.stamped = bool(stamps.columns) and not (stamps.days_only and self._interval)
        self.dated = self.stamped and stamps.dated
        if not self.stamped and not self._interval:
            raise InputError(
                say(
                    "{where} has no column of times that can be read. Point to one with {setting}. "
                    "In a replay, you can instead give the seconds between readings, as in "
                    "{second}.",
                    where=body.origin.whole(),
                    setting=Setting("map", "date", of=HEADER),
                    second=Setting("interval", "30"),
                )
            )
        if not self.stamped and stamps.reserved:
            message = say(
                "The export's own times cannot be used, so {setting} times the rows.",
                setting=Setting("interval"),
            )
            self._account.note("interval", message)

    def times(self, body: Body) -> tuple[Ints, Mask]:
        """A row with no readable time takes that of the row above, so that it can still alarm."""
        if not self.stamped:
            return np.zeros(len(body.rows), dtype=np.int64), np.ones(len(body.rows), dtype=bool)
        times = self._stamps.read(body)
        timed = np.isfinite(times)
        if not timed.all():
            message = say("A reading whose time cannot be read can raise an alarm, but not end one.")
            self._account.note("no_time", message, body.rows[~timed])
            filled = pl.Series(np.r_[self._last_time, times], nan_to_null=True).forward_fill().backward_fill()
            times = filled.fill_null(0).to_numpy()[1:]
        self._last_time = times[-1]
        return times.astype(np.int64), timed

    def as_written(self, body: Body, times: Ints) -> Ints:
        steps = np.diff(times)
        if not self.latest and np.count_nonzero(steps < 0) > 2 + np.count_nonzero(steps > 0):
            raise InputError(
                say(
                    "{where} has its newest reading first, so it cannot be followed. Replay it instead.",
                    where=body.origin.whole(),
                )
            )
        return np.arange(len(times))

    def in_order(self, body: Body, times: Ints) -> Ints:
        steps = np.diff(times)
        if np.count_nonzero(steps < 0) > np.count_nonzero(steps > 0):
            self._account.note(
                "newest_first", say("The newest reading comes first, so rows are read from the bottom up.")
            )
            return len(times) - 1 - np.argsort(times[::-1], kind="stable")
        if (steps < 0).any():
            message = say("Rows dated earlier than the row above are put in time order.")
            self._account.note("out_of_order", message, body.rows[1:][steps < 0])
        return np.argsort(times, kind="stable")

    def check_pace(self, name: str, rows: Ints, times: Ints, timed: Mask) -> None:
        steps = np.diff(np.r_[self._newest.get(name, np.nan), times])
        self._newest[name] = times[-1]
        if (late := steps < 0).any():
            self._account.note(
                "late",
                LATE,
                rows[late],
            )
        if (repeats := (steps == 0) & timed).any():
            self._account.note(
                "same_time",
                say("{sensor}: readings that share a time are all kept.", sensor=name),
                rows[repeats],
            )

    def counted(self, sensor: str, count: int) -> Ints:
        """Times for a sensor's next readings, one interval apart."""
        first = self._counts.get(sensor, 0)
        self._counts[sensor] = first + count
        return np.rint(np.arange(first, first + count) * 1000.0 * (self._interval or 0)).astype(np.int64)

"""What a monitor reports: the start and the end of each episode."""

from enum import IntFlag
from typing import Any, NamedTuple

KINDS = ("alarm", "power_cut", "trend", "silent")


class Sign(IntFlag):
    """What can stand of a sensor. The values are stored with its readings, so they never change."""

    ALARM = 1
    POWER_CUT = 2
    RISING = 4
    SWINGS = 8
    FORECAST = 16
    FROZEN = 32
    UNREADABLE = 64
    STOPPED = 128
    PLACE_UNKNOWN = 256
    REPORTED_ALARM = 512


class Event(NamedTuple):
    """``kind`` is one of ``KINDS``, or that with ``_end``. ``time`` is in milliseconds, as it was given.

    ``place_unknown`` has no end. ``cause`` is ``rising``, ``swings`` or ``forecast`` for a trend;
    ``stopped``, ``frozen`` or ``unreadable`` for a silence; and ``over_range`` for an alarm without a value.
    Concentrations are % CH4, and slopes are % CH4 per hour.
    """

    kind: str
    row: int
    time: int
    value: float | None = None
    limit: float | None = None
    cause: str | None = None
    slope: float | None = None
    swing: float | None = None
    minutes_to_limit: float | None = None
    minutes: float | None = None
    peak: float | None = None
    calibration_like: bool = False
    chance: float | None = None

    def signs_after(self, signs: Sign) -> Sign:
        """What stands after this event, if ``signs`` stood before. A stop lies between readings."""
        if self.kind == "trend_end":
            return signs & ~(Sign.RISING | Sign.SWINGS | Sign.FORECAST)
        episode = self.kind.removesuffix("_end")
        if episode == "place_unknown" or self.cause == "stopped":
            return signs
        sign = Sign[str(self.cause if episode in ("trend", "silent") else episode).upper()]
        return signs | sign if episode == self.kind else signs & ~sign

    def details(self) -> dict[str, Any]:
        """The fields that apply, other than the kind, the row and the time."""
        stated = zip(self._fields[3:], self[3:], strict=True)
        fields = {name: value for name, value in stated if value is not None and value is not False}
        return fields | ({"minutes_to_limit": self.minutes_to_limit} if self.kind == "trend" else {})

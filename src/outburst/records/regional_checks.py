"""A unit as ``region`` concluded it, and the stretches of faces that it covers."""

from datetime import date

from msgspec import Struct

from outburst.records.chainages import Chainage
from outburst.records.entries import Source


class Stretch(Struct, frozen=True, omit_defaults=True):
    """Part of a face, between two chainages in either order. Without them it is the whole face."""

    face: str
    start: float | None = None
    end: float | None = None
    datum: str = ""

    def holds(self, chainage: Chainage | None) -> bool:
        if self.start is None or self.end is None:
            return True
        low, high = sorted((self.start, self.end))
        return chainage is not None and chainage.datum == self.datum and low <= chainage.metres <= high


class RegionalCheck(
    Struct, frozen=True, kw_only=True, eq=False, omit_defaults=True, tag="regional_check", tag_field="record"
):
    """``verdict`` is the unit's, and ``layout`` its kind: a regional prediction, or how it was drained.

    ``day`` is that of its earliest point, since every point must be later than what the check is to lift.
    It was complete on ``last_day``, that of its latest point.
    ``readings`` are the highest of its points, by indicator.
    """

    unit: str
    day: date | None
    verdict: str
    layout: str | None
    stretches: tuple[Stretch, ...]
    last_day: date | None = None
    seam: str | None = None
    readings: dict[str, float] = {}
    approver: str = ""
    source: Source = Source()
    simulated: bool = False
    number: int = 0

    @property
    def passed(self) -> bool:
        return self.verdict == "below_limits"

    @property
    def is_effect_check(self) -> bool:
        """Only a check of drained ground lifts regional measures. A prediction does not."""
        return self.layout not in (None, "prediction")

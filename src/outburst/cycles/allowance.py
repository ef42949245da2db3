"""How far holes let a face advance: their reach less the lead to keep (Art. 76, 114, 115)."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from outburst.cycles.coverage import HoleCoverage
from outburst.cycles.hole_rules import cite
from outburst.cycles.states import Owed, Ruling
from outburst.language import say
from outburst.records.notices import Notice
from outburst.rules.cycle import Provision
from outburst.rules.design import FaceDesign

_HOLES = {
    "prediction": say("prediction holes"),
    "measures": say("measure holes"),
    "effect_check": say("check holes"),
}
NO_ROOM = Notice(
    "no_room", "holds", say("The holes are too short to keep their lead. Drill deeper ones (Art. 76)."), "76"
)


class Bound(NamedTuple):
    """The most that one rule allows, and why."""

    metres: float
    why: Notice


def round_down(metres: float) -> float:
    """To 0.1 m. The slack keeps 8.000 from becoming 7.9 by an error in the last binary digit."""
    return max(math.floor(metres * 10 + 1e-9) / 10, 0.0)


def lead_to_keep(name: str, coverage: HoleCoverage, design: FaceDesign, *stated: float | None) -> Provision:
    """The statutory lead of that name, unless the face's design or the sheet asks for a longer one."""
    statutory: Provision = getattr(coverage.drilled.face_rules, name)
    own = max([each or 0 for each in (getattr(design, name), *stated)])
    return Provision(own, "") if own > statutory.value else statutory


@lru_cache(maxsize=1024)
def keeping_the_lead(holes: str, reach: float, lead: Provision) -> Bound:
    metres = round_down(reach - lead.value)
    message = say(
        "The {holes} reach {reach} m ahead and keep a lead of {lead} m ({cited}), which allows {advance} m.",
        holes=_HOLES[holes],
        reach=f"{reach:.2f}",
        lead=lead.value,
        cited=cite(lead) if lead.article else say("the mine's own lead"),
        advance=f"{metres:.1f}",
    )
    return Bound(metres, Notice("lead", "informs", message, lead.article))


def as_the_sheet_allows(metres: float | None) -> Bound | None:
    if metres is None:
        return None
    message = say("The sheet itself allows only {advance} m, which stands.", advance=metres)
    return Bound(metres, Notice("stated_allowance", "informs", message))


def within(bounds: Iterable[Bound], otherwise: Owed) -> Ruling:
    """The least of the bounds. If that is nothing, the face owes ``otherwise``."""
    lengths, notices = zip(*bounds, strict=True)
    if advance := min(lengths):
        return Ruling("nothing", notices, advance)
    return Ruling(otherwise, (NO_ROOM, *notices))


def no_further_than(ruling: Ruling, bound: Bound | None) -> Ruling:
    """It also cuts an advance that only waits for words to be read."""
    most = ruling.advance if ruling.owed == "nothing" else ruling.pending or 0
    if bound is None or (advance := round_down(bound.metres)) >= most:
        return ruling
    if ruling.owed != "nothing":
        return ruling._replace(notices=(*ruling.notices, bound.why), pending=advance or None)
    return ruling._replace(
        owed="nothing" if advance else "records", notices=(*ruling.notices, bound.why), advance=advance
    )

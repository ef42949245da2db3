"""What a face carries from one record to the next, and what a record decides."""

from datetime import date
from typing import Literal, NamedTuple

from msgspec import Struct

from outburst.cycles.coverage import HoleCoverage
from outburst.cycles.judging import Judgement
from outburst.cycles.measures import MeasureHoles
from outburst.language import say
from outburst.records.chainages import Chainage
from outburst.records.entries import Entry, FaceTest, Measures
from outburst.records.notices import Notice
from outburst.records.regional_checks import RegionalCheck, Stretch

Decision = Literal["may_advance", "measures", "regional_measures", "incomplete"]
Owed = Literal["nothing", "test", "records", "measures", "effect_check", "regional_measures"]
DECISIONS: dict[Owed, Decision] = {
    "nothing": "may_advance",
    "test": "incomplete",
    "records": "incomplete",
    "effect_check": "measures",
    "measures": "measures",
    "regional_measures": "regional_measures",
}


class Ruling(NamedTuple):
    """``advance`` is in metres, and is 0 unless nothing is owed.

    ``pending`` is the advance that only waits for a person to read. A debt is not ``certain`` where an
    incomplete record, and not a danger, leaves it owed. ``rests_on`` are the earlier entries that it needs.
    """

    owed: Owed
    notices: tuple[Notice, ...]
    advance: float = 0.0
    pending: float | None = None
    certain: bool = True
    rests_on: tuple[Entry, ...] = ()


# The records that a face meets in turn.


class Judged(NamedTuple):
    """A test or measures, judged. Unless it is ``ordered``, its place among the others is not known."""

    entry: FaceTest | Measures
    judgement: Judgement
    coverage: HoleCoverage
    ordered: bool


class Sighting(NamedTuple):
    """An observation, judged."""

    entry: Entry
    judgement: Judgement


class CoveredGround(NamedTuple):
    """A regional check, with the stretches of this face that it covers."""

    check: RegionalCheck
    stretches: tuple[Stretch, ...]

    def stretch_at(self, chainage: Chainage | None) -> Stretch | None:
        return next((each for each in self.stretches if each.holds(chainage)), None)


class DangerNearby(NamedTuple):
    """A precursor, an outburst or a regional limit at another face. ``point`` is X + iY."""

    entry: Entry
    point: complex


class FailureInRegion(NamedTuple):
    """Another face of the same region has failed its verification."""

    entry: Entry


# The stage of the local cycle (Art. 76).


class Predicting(Struct, frozen=True):
    """Nothing is owed."""


class InDoubt(Struct, frozen=True):
    """An earlier record may have called for measures. Its correction ends this, and so does a check."""

    why: Notice


class MeasuresOwed(Struct, frozen=True):
    why: Notice
    certain: bool = True


class CheckOwed(Struct, frozen=True):
    measures: MeasureHoles
    certain: bool = True


class Protected(Struct, frozen=True):
    """A check has passed, and what is left of the measure holes lies ahead."""

    measures: MeasureHoles


Stage = Predicting | InDoubt | MeasuresOwed | CheckOwed | Protected


# The previous cycle's prediction (Art. 84).


class NotKnown(Struct, frozen=True):
    why: Notice


class WasInDanger(Struct, frozen=True):
    title: object
    certain: bool = True


class WasClear(Struct, frozen=True):
    """``test`` is ``None`` for the face's opening. ``before`` stands again if the test is only repeated.

    It serves as the previous cycle's for one effect check, after which it is ``spent``.
    """

    test: FaceTest | None = None
    before: "Previous | None" = None
    at: float = 0.0
    spent: bool = False


Previous = NotKnown | WasInDanger | WasClear


# The region (Art. 54, 70, 86).


class RegionOpen(Struct, frozen=True):
    """No regional measures are owed. Where they were, the ground needs a check up to ``dangerous_to``."""

    dangerous_to: float | None = None


class RegionInDoubt(Struct, frozen=True):
    """Only a check that was begun after the day ``since`` ends it."""

    why: Notice
    since: date


class RegionFailed(Struct, frozen=True):
    why: Notice
    since: date


Region = RegionOpen | RegionInDoubt | RegionFailed


# Regional verification (Art. 73, 74).


class NotVerified(Struct, frozen=True):
    """The next verification is the first of a pair."""


class Verified(Struct, frozen=True):
    """The last verification was made ``at`` this distance, in the ground of this regional ``check``."""

    test: Entry
    at: float
    check: RegionalCheck | None


class VerificationFailed(Struct, frozen=True):
    why: Notice
    day: date | None


Verification = NotVerified | Verified | VerificationFailed

NO_PREVIOUS = NotKnown(
    Notice(
        "previous_unknown",
        "holds",
        say(
            "The previous cycle's prediction is not recorded. Add it, state the face's opening, or carry out "
            "measures and an effect check (Art. 84)."
        ),
        "84",
    )
)


class CycleGeology(Struct, frozen=True):
    """What this cycle has shown of the seam. ``throw`` is that of its greatest fault, in metres."""

    disturbed: bool = False
    throw: float = 0.0


class Whereabouts(Struct, frozen=True):
    """``distance`` counts the metres since the face's first record, whether or not it has chainages.

    ``probed_to`` and ``structure_at`` are such distances too. ``direction`` is 1 where the chainage rises.
    ``written`` is the last chainage that a record gave, with the distance at which it was first given.
    ``structure_written`` is the last distance to a structure that a record gave.
    ``on_plan`` is the chainage as the set-up counts it, which a change of survey point does not restart.
    """

    direction: int = 1
    distance: float = 0.0
    chainage: Chainage | None = None
    written: tuple[Chainage, float] | None = None
    on_plan: Chainage | None = None
    point: complex | None = None
    point_before: complex | None = None
    probed_to: float | None = None
    structure_at: float | None = None
    structure_written: float | None = None
    thickness: float | None = None


class State(Struct, frozen=True, kw_only=True):
    """``unread`` is the first entry whose words nobody has read. ``dangers`` are other faces'."""

    where: Whereabouts
    stage: Stage = Predicting()
    previous: Previous = NO_PREVIOUS
    region: Region = RegionOpen()
    verification: Verification = NotVerified()
    ground: CycleGeology = CycleGeology()
    unread: Entry | None = None
    dangers: tuple[DangerNearby, ...] = ()
    checks: tuple[CoveredGround, ...] = ()

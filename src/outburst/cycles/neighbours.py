"""What reaches a face from outside its own records: regional checks, and dangers at other faces."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from outburst.cycles.cycle import Event, fails_verification
from outburst.cycles.naming import FaceKey, face_name, may_mean, may_share_mine
from outburst.cycles.ordering import History
from outburst.cycles.progress import JudgementOf
from outburst.cycles.regional import point_of
from outburst.cycles.states import CoveredGround, DangerNearby, FailureInRegion, Sighting
from outburst.cycles.terms import FaceTerms
from outburst.records.entries import Advance, AnyEntry, Drilling, FaceTest
from outburst.records.regional_checks import RegionalCheck
from outburst.rules.book import seam_name
from outburst.rules.regional import REGIONAL

# A face may have gone on this many metres since its last recorded place.
FURTHEST_UNRECORDED = 100.0


@dataclass(frozen=True, eq=False)
class OrderedFace:
    """A face's own ``entries``, as given and in order, with what they mean for other faces."""

    key: FaceKey
    entries: list[AnyEntry]
    terms: FaceTerms
    history: History
    judgement_of: JudgementOf

    @cached_property
    def seam(self) -> str:
        return self.key.seam or seam_name(self.terms.now.design.seam or "")

    @cached_property
    def points(self) -> dict[AnyEntry, complex]:
        """An entry without a place of its own was made where the face last had one."""
        found, point = {}, None
        for entry in self.history.entries:
            own = point_of(entry, self.terms.now.design, self.history.direction or 1)
            point = point if own is None else own
            if point is not None:
                found[entry] = point
        return found

    @cached_property
    def dangers(self) -> list[DangerNearby]:
        return [
            DangerNearby(entry, place)
            for entry, point in self.points.items()
            if not isinstance(entry, Advance) and any(each.regional == "owed" for each in self._judged(entry))
            for place in dict.fromkeys([point, self._furthest(entry, point)])
        ]

    def _furthest(self, entry: AnyEntry, point: complex) -> complex:
        """An entry without a place of its own may lie as far on as the metres reported since the last one."""
        bearing, entries, metres = self.terms.now.design.bearing, self.history.entries, 0.0
        if bearing is None or entry.occasion.chainage or entry.occasion.position:
            return point
        for earlier in reversed(entries[: entries.index(entry)]):
            total = self.history.totals.get(earlier.number, 0.0)
            metres += (
                earlier.metres if isinstance(earlier, Advance) else max(earlier.stated.driven or 0, total)
            )
            if earlier.occasion.chainage or earlier.occasion.position:
                break
        return point + cmath.rect(metres, math.radians(bearing))

    @cached_property
    def failed_verifications(self) -> list[FailureInRegion]:
        verifying = self.terms.now.design.regime == "verification"
        return [
            FailureInRegion(entry)
            for entry in self.history.entries
            if isinstance(entry, FaceTest)
            and (entry.kind == "verification" or (verifying and entry.kind != "effect_check"))
            and any(fails_verification(Sighting(entry, each)) for each in self._judged(entry))
        ]

    @cached_property
    def test_days(self) -> frozenset[object]:
        return frozenset(entry.occasion.day for entry in self.entries if isinstance(entry, Drilling)) - {None}

    @cached_property
    def extent(self) -> tuple[complex, float]:
        """The centre and the radius of a circle around all its places."""
        points = list(self.points.values())
        centre = (points[0] + points[-1]) / 2
        return centre, max(abs(point - centre) for point in points)

    def _judged(self, entry: AnyEntry) -> list:
        return [self.judgement_of(entry, terms) for terms in {self.terms.then(entry), self.terms.now}]


def events_from_outside(
    faces: Sequence[OrderedFace],
    joined: Sequence[OrderedFace],
    checks: Sequence[RegionalCheck],
    names: Mapping[str, str],
) -> dict[FaceKey, list[Event]]:
    """``joined`` are faces with the entries of a name that may be theirs, which gives those a place."""
    names = {face.key.name: face.key.name for face in faces} | {**names}
    ground = {face.key: list(_checked_ground(face, checks, names)) for face in faces}
    endangered = [face for face in (*faces, *joined) if face.dangers]
    verifying = any(face.terms.now.design.regime == "verification" for face in faces)
    failed = [face for face in faces if face.failed_verifications] if verifying else []
    events: dict[FaceKey, list[Event]] = {}
    for face in faces:
        events[face.key] = [*ground[face.key]]
        for other in (each for each in endangered if face.points and _may_share_ground(face, each)):
            events[face.key] += _within_reach(other.dangers, face)
        for other in (each for each in failed if face.terms.now.design.regime == "verification"):
            if _may_share_ground(face, other) and _may_share_region(face, other, ground):
                events[face.key] += other.failed_verifications
    return events


def _checked_ground(
    face: OrderedFace, checks: Sequence[RegionalCheck], names: Mapping[str, str]
) -> Iterator[CoveredGround]:
    """A check that has passed must be of the face's own seam.

    One that has failed binds any seam, and any face that a misspelt name could mean.
    """
    for check in checks:
        spelt = [(each, face_name(each.face)) for each in check.stretches]
        stretches = tuple(
            each
            for each, name in spelt
            if names.get(name) == face.key.name
            or (name not in names and not check.passed and may_mean(name, face.key.name))
        )
        other_seam = check.seam and face.seam and seam_name(check.seam) != face.seam
        if stretches and not (check.passed and other_seam):
            yield CoveredGround(check, stretches)


def _may_share_ground(face: OrderedFace, other: OrderedFace) -> bool:
    other_seam = face.seam and other.seam and face.seam != other.seam
    return other.key != face.key and not other_seam and may_share_mine(face.key, other.key)


def _within_reach(dangers: Sequence[DangerNearby], face: OrderedFace) -> list[DangerNearby]:
    centre, radius = face.extent
    reach = radius + REGIONAL.radius.metres + FURTHEST_UNRECORDED
    return [danger for danger in dangers if abs(danger.point - centre) <= reach]


def _may_share_region(
    face: OrderedFace, other: OrderedFace, ground: Mapping[FaceKey, Sequence[CoveredGround]]
) -> bool:
    """Two faces are in one region unless their set-ups or their regional checks show otherwise."""
    named = [each.terms.now.design.region for each in (face, other)]
    if all(named):
        return len({face_name(name or "") for name in named}) == 1
    units = [{each.check.unit for each in ground[one.key]} for one in (face, other)]
    return not all(units) or bool(units[0] & units[1])

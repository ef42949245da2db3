"""A danger or an advance under one name counts against every face that the name could mean."""

from bisect import bisect_right
from dataclasses import replace
from datetime import date

from msgspec import structs

from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.naming import face_title, may_abridge
from outburst.cycles.neighbours import OrderedFace
from outburst.cycles.progress import held_by, unless_used_up
from outburst.cycles.states import Ruling
from outburst.language import say
from outburst.records.chainages import CONTINUES_WITHIN
from outburst.records.entries import AnyEntry
from outburst.records.notices import Notice

# Names that differ by a digit are two faces if both were tested on this many of the same days.
DAYS_SIDE_BY_SIDE = 2


def strays_of(other: OrderedFace, face: OrderedFace) -> list[AnyEntry]:
    """The entries under the ``other`` name that could be this face's."""
    side_by_side = len(face.test_days & other.test_days) >= DAYS_SIDE_BY_SIDE
    if not face.history.entries or (side_by_side and not may_abridge(face.key.name, other.key.name)):
        return []
    placed = [entry for entry in face.history.entries if entry.occasion.chainage]
    days = [entry.occasion.day or date.max for entry in placed]

    def could_continue(entry: AnyEntry) -> bool:
        if not (placed and entry.occasion.chainage):
            return True
        # Its date may be mistyped too, so the face's last place counts beside that of the time.
        then = placed[max(bisect_right(days, entry.occasion.day or date.max) - 1, 0)]
        steps = [entry.occasion.chainage.beyond(each.occasion.chainage) for each in (then, placed[-1])]
        return any(step is None or abs(step) <= CONTINUES_WITHIN for step in steps)

    return list(filter(could_continue, other.entries))


def may_be_one(face: FaceState, other: str | None) -> Notice:
    message = say(
        '"{one}" and "{other}" may be one face. Spell them alike, or declare them as one face or as two.',
        one=face_title(face.name),
        other=face_title(other),
    )
    return Notice("face_alike", "asks", message)


def no_better_than(face: FaceState, as_one: FaceState, why: Notice) -> FaceState:
    """The face allows nothing that it would not if the two names were one. That is no overrun."""
    joined = {line.test: line for line in as_one.lines}
    lines = [
        structs.replace(line, ruling=Ruling("records", (why,)))
        if line.decision in ("may_advance", "incomplete") and _allows(line) and _is_stopped(joined[line.test])
        else line
        for line in face.lines
    ]
    if face.last is None:
        return face
    stopped = as_one.decision in ("measures", "regional_measures") or _asks(as_one.notices) > _asks(
        face.notices
    )
    if stopped or lines[-1] is not face.last:
        held = held_by(replace(face, lines=lines), why)
        # The last test itself was lawful if the danger came after it.
        return replace(held, lines=lines)
    driven = _driven_since(face.last, as_one)
    if driven <= (face.driven or 0):
        return replace(face, lines=lines)
    ruling = face.ruling._replace(notices=(why, *face.notices))
    return replace(face, lines=lines, driven=driven, ruling=unless_used_up(ruling, driven))


def _allows(line: LedgerLine) -> bool:
    return line.owed == "nothing" or line.ruling.pending is not None


def _is_stopped(line: LedgerLine) -> bool:
    earlier_held = any(notice.code == "earlier_held" for notice in line.ruling.notices)
    return earlier_held or line.decision in ("measures", "regional_measures")


def _asks(notices: tuple[Notice, ...]) -> bool:
    return any(notice.code in ("to_read", "earlier_held", "undetermined") for notice in notices)


def _driven_since(last: LedgerLine, as_one: FaceState) -> float:
    """A later test under the other name shows that the face went on, by all that it could if nothing says."""
    at = next(at for at, line in enumerate(as_one.lines) if line.test is last.test)
    *earlier, latest = as_one.lines[at:]
    stretches = [line.allowed_advance if line.driven is None else line.driven for line in earlier]
    return round(sum(stretches) + (latest.driven or 0), 3)

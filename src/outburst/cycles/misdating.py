"""A danger with a wrong date sorts into the past, where later measures seem to have lifted it."""

from collections.abc import Sequence
from datetime import date

from outburst.cycles.lines import FaceState, LedgerLine
from outburst.language import say
from outburst.records.entries import Advance, Entry
from outburst.records.notices import Notice

# Not statutory: the days within which a date, moved by whole years, falls in with a face's present work.
NEARBY_DAYS, YEAR = 31, 365.25


def misdated_danger(face: FaceState) -> Notice | None:
    """A danger that lies ahead of the face, or that stands alone a whole number of years before its work."""
    if face.last is None or face.decision not in ("may_advance", "incomplete"):
        return None
    dangers: list[Entry] = [
        line.test for line in face.lines if line.judgement.verdict == "danger" or line.judgement.held
    ]
    dangers += [each.entry for each in face.observations if each.judgement.verdict == "danger"]
    for danger in dangers:
        if _lies_ahead(danger, face) or _slipped_a_year(danger, face.lines):
            message = say(
                "The danger dated {test} does not fit this face's other records: it lies further ahead, or a "
                "year apart. Check its date and its chainage.",
                test=danger.title,
            )
            return Notice("danger_misplaced", "holds", message)
    return None


def misdated_advance(face: FaceState) -> Notice | None:
    """Metres that stand alone, a year before the face's work, would count against no test."""
    if face.last is None or not isinstance(first := face.entries[0], Advance) or not first.metres:
        return None
    day, next_day = first.occasion.day, face.entries[1].occasion.day
    if not (day and next_day and (next_day - day).days > NEARBY_DAYS and _slipped_a_year(first, face.lines)):
        return None
    message = say(
        "The advance of {day} lies a year before this face's tests. Check its date.", day=first.title
    )
    return Notice("advance_misplaced", "holds", message)


def _lies_ahead(danger: Entry, face: FaceState) -> bool:
    """Beyond every later test, so that no measures can have been carried out there."""
    here = face.lines[-1].test.occasion.chainage or face.chainage
    ahead = danger.occasion.chainage and danger.occasion.chainage.beyond(here)
    return bool(ahead and ahead * face.direction > 0)


def _slipped_a_year(danger: Entry, lines: Sequence[LedgerLine]) -> bool:
    day, latest = danger.occasion.day, lines[-1].test.occasion.day
    if not (day and latest) or (latest - day).days < YEAR - NEARBY_DAYS:
        return False
    off = (latest - day).days % YEAR
    return min(off, YEAR - off) <= NEARBY_DAYS and not any(_soon_after(line, danger, day) for line in lines)


def _soon_after(line: LedgerLine, danger: Entry, day: date) -> bool:
    other = line.test.occasion.day
    return line.test is not danger and other is not None and 0 <= (other - day).days < YEAR - 2 * NEARBY_DAYS

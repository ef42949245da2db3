"""How far a face was driven after a test, and whether that was further than it might be (Art. 76)."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from outburst.cycles.allowance import round_down
from outburst.cycles.ordering import History, step_between
from outburst.cycles.states import Judged, Ruling
from outburst.cycles.terms import Terms
from outburst.language import say
from outburst.records.entries import Advance, Entry
from outburst.records.notices import Notice


class Driven(NamedTuple):
    """``metres`` may have been driven, or ``None`` if nothing records any. ``surely`` were.

    The two differ by the advances that may have come before the test, on its own day.
    """

    metres: float | None = None
    surely: float = 0.0
    went_back: bool = False


def driven_after(
    test: Entry,
    place: Entry,
    between: Sequence[Entry],
    following: Entry | None,
    allowed: float,
    history: History,
) -> Driven:
    """The greatest of what is reported, what the sheet says remains, and what the chainages show.

    ``place`` has the test's chainage. ``between`` are the face's entries up to its ``following`` test.
    """
    later = [each for each in (*between, following) if each and each not in history.unordered]
    steps = [] if place in history.unordered else [step_between(place, each) for each in later]
    ahead = [
        step * history.direction if history.direction else abs(step) for step in steps if step is not None
    ]
    lines = [each for each in between if isinstance(each, Advance)]
    # Whatever the order of a day's records, a chainage beyond the test's own was reached after it.
    reached = [(step_between(place, each) or 0) * (history.direction or 1) for each in lines]
    own = [each for each in (test.stated.driven, history.totals.get(test.number)) if each is not None]
    if not (ahead or lines or own or test.stated.remaining is not None):
        return Driven()
    allowed = allowed if test.stated.allowance is None else test.stated.allowance
    first = max([0.0, *own, *_by_what_remains(test, allowed)])
    sure = [each for each in lines if each not in history.unordered]
    metres, surely = (max([_with_the_lines(first, each, allowed), *ahead]) for each in (lines, sure))
    return Driven(round(max([metres, *reached]), 3), round(surely, 3), went_back=min(ahead, default=0) < 0)


def driven_before(place: Entry, earlier: Sequence[Entry], history: History) -> float:
    """The metres that had surely been driven from a test's ``place`` by the last of these entries."""
    sure = [each for each in earlier if each not in history.unordered]
    steps = ((step_between(place, each) or 0) * (history.direction or 1) for each in sure)
    return max([sum(each.metres for each in sure if isinstance(each, Advance)), *steps])


def driven_after_danger(danger: Entry, between: Sequence[Entry]) -> float:
    """The metres that are reported for later days than that of a danger."""
    day = danger.occasion.day or date.max
    later = (each for each in between if each.occasion.day and each.occasion.day > day)
    return sum(each.metres for each in later if isinstance(each, Advance))


def _by_what_remains(entry: Entry, allowed: float) -> list[float]:
    return [] if entry.stated.remaining is None else [allowed - entry.stated.remaining]


def _with_the_lines(driven: float, lines: Sequence[Advance], allowed: float) -> float:
    for line in lines:
        stated = allowed if line.stated.allowance is None else line.stated.allowance
        driven = max([driven + line.metres, *_by_what_remains(line, stated)])
    return driven


def overrun_threshold(record: Judged, ruling: Ruling, issued: float, terms: Terms) -> float:
    """The metres beyond which driving is an overrun: those allowed, or issued on a form.

    It is never an allowance. An open question is no violation, so after an incomplete record it is what
    complete holes of the greatest depth could have allowed.
    """
    if ruling.owed == "nothing" or (ruling.certain and ruling.owed not in ("records", "test")):
        return max(ruling.advance, issued)
    if issued or record.judgement.verdict == "danger":
        return issued
    rules = record.coverage.drilled.face_rules
    deepest = (record.coverage.deepest or 0) if record.entry.kind == "effect_check" else 0
    most = round_down(max(rules.greatest_depth.value, deepest) - rules.prediction_lead.value)
    if terms.design.regime == "verification":
        most = terms.design.verify_every or terms.rules.cycle.verify_every.value
    return most if record.entry.stated.allowance is None else min(most, record.entry.stated.allowance)


def overrun_of(driven: Driven, most: float, test: Entry) -> tuple[float, tuple[Notice, ...]]:
    """A sheet whose own remainder is negative says that it is overrun."""
    overrun = max(round(driven.surely - most, 3), -(test.stated.remaining or 0), 0.0)
    if not overrun:
        return 0.0, ()
    message = say(
        "Overrun of {overrun} m: {driven} m were driven where at most {allowed} m could be (Art. 76).",
        overrun=overrun,
        driven=max(driven.surely, overrun),
        allowed=round(max(driven.surely - overrun, 0.0), 3),
    )
    return overrun, (Notice("overrun", "informs", message, "76"),)


def break_in_the_record(record: Judged, driven: Driven) -> Notice | None:
    """What shows that this test was not that of the cycle before the next one."""
    if driven.went_back:
        message = say(
            "The chainage goes back after the test of {test}. Check the dates and the chainages.",
            test=record.entry.title,
        )
        return Notice("chainage_back", "holds", message)
    if (driven.metres or 0) > (
        record.coverage.deepest or record.coverage.drilled.face_rules.greatest_depth.value
    ):
        message = say(
            "The face was driven beyond the holes of {test}, so a cycle is not recorded. Add it, or carry "
            "out measures and an effect check (Art. 75, 84).",
            test=record.entry.title,
        )
        return Notice("cycle_missing", "holds", message, "75, 84")
    return None

"""The order in which a face's entries were made, and those whose place in it is not known."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby, pairwise, permutations
from typing import Any

from outburst.catalogue.spelling import plain
from outburst.cycles.shifts import place_in_day, shift_key
from outburst.records.entries import Advance, AnyEntry, Drilling, Entry
from outburst.rules.design import FaceDesign

_STEPS = {"measures": 1, "effect_check": 2}
_MONTH_AND_DAY = re.compile(r"(\d{1,2})[月./-](\d{1,2})[日号]?")
Key = Callable[[Entry], Any]


@dataclass
class History:
    """``direction`` is 1 if the chainage rises as the face advances, -1 if it falls, and 0 if unknown.

    ``totals`` has the latest total that was recorded after each test, by the test's number.
    """

    entries: list[AnyEntry] = field(default_factory=list)
    unordered: set[Entry] = field(default_factory=set)
    direction: int = 0
    totals: dict[int, float] = field(default_factory=dict)


def put_in_order(entries: Sequence[AnyEntry], design: FaceDesign, stops: Callable[[Entry], bool]) -> History:
    """By date, then time or shift, then chainage, then the order of the sheet.

    ``stops`` says whether an entry is in danger, or may be.
    """
    history, listed = History(), []
    for entry in entries:
        if isinstance(entry, Advance) and entry.after is not None:
            history.totals[entry.after] = entry.metres
        else:
            listed.append(entry)
    listed.sort(key=lambda entry: (entry.source.listing, entry.source.span[0]))
    dated = sorted((entry for entry in listed if entry.occasion.day), key=_day)
    undated = [entry for entry in listed if not entry.occasion.day]
    declared = {"rises": 1, "falls": -1, None: 0}[design.chainage]
    history.direction = declared or (
        _direction(dated, stops) or _from_the_opening(design, dated) if dated else 1
    )
    if not dated:
        history.entries = undated
        history.unordered = set() if _listed_in_order(undated, history.direction) else set(undated)
        return history
    trusted = _listings_whose_dates_rise(listed)
    for _, day in groupby(dated, _day):
        _place_a_day(list(day), design.shifts or (), trusted, history)
    # An entry without a date may come anywhere, and be the previous cycle of any other.
    history.entries += undated
    history.unordered.update(listed if any(map(stops, undated)) else undated)
    return history


def _day(entry: Entry) -> Any:
    return entry.occasion.day


def _listings_whose_dates_rise(listed: Sequence[Entry]) -> set[str]:
    """Typed entries have no listing, and within one day are in the order in which they were typed."""
    days = defaultdict(list)
    for entry in listed:
        if entry.occasion.day:
            days[entry.source.listing].append(entry.occasion.day)
    return {"", *(listing for listing, each in days.items() if each == sorted(each))}


def _direction(dated: Sequence[Entry], stops: Callable[[Entry], bool]) -> int:
    """A face does not advance from a danger, so a step from one shows only that a date may be wrong."""
    placed = [entry for entry in dated if entry.occasion.chainage]
    steps = [
        step_between(one, other) or 0
        for one, other in pairwise(placed)
        if one.occasion.day != other.occasion.day and not stops(one)
    ]
    votes = sum((step > 0) - (step < 0) for step in steps)
    return (votes > 0) - (votes < 0)


def _from_the_opening(design: FaceDesign, dated: Sequence[Entry]) -> int:
    first, opened_at = dated[0].occasion.chainage, design.opening.chainage if design.opening else None
    step = 0 if first is None or opened_at is None or first.datum else first.metres - opened_at
    return (step > 0) - (step < 0)


def step_between(before: Entry, after: Entry) -> float | None:
    """The change of chainage."""
    chainage = after.occasion.chainage
    return chainage.beyond(before.occasion.chainage) if chainage else None


def _listed_in_order(entries: Sequence[Entry], direction: int) -> bool:
    """Without dates the sheet's order is trusted, unless a chainage or a day of the year goes back."""
    placed = [entry for entry in entries if entry.occasion.chainage]
    written = [entry.occasion.written_date for entry in entries]
    days = [_month_and_day(each) for each in written if each]
    known = [day for day in days if day]
    return (
        _one_after_another(entries)
        and all((step_between(*pair) or 0) * direction >= 0 for pair in pairwise(placed))
        and (len(known) == len(days) or len(set(written)) == 1)
        and all(before <= after or (before[0], after[0]) == (12, 1) for before, after in pairwise(known))
    )


def _month_and_day(written: str) -> tuple[int, int] | None:
    """Of a date without its year, such as 3月5日."""
    found = _MONTH_AND_DAY.fullmatch("".join(plain(written).split()))
    return (int(found[1]), int(found[2])) if found else None


def _one_after_another(entries: Sequence[Entry]) -> bool:
    """In one listing, each ending before the next does."""
    drilled = [entry for entry in entries if isinstance(entry, Drilling)]
    one_listing = len({entry.source.listing for entry in entries}) == 1
    return one_listing and not any(_encloses(*pair) for pair in pairwise(drilled))


def _encloses(one: Entry, other: Entry) -> bool:
    """A test whose rows go on after a later test's may be two tests that bear the same labels."""
    (first, last), (inner_first, inner_last) = one.source.span, other.source.span
    return one.source.listing == other.source.listing and first < inner_first <= inner_last < last


def _place_a_day(day: list[AnyEntry], shifts: Sequence[str], trusted: set[str], history: History) -> None:
    """Advances and observations from another file go after the day's tests, and count against the last."""
    if len(day) == 1:
        history.entries += day
        return
    keys: list[Key] = [
        lambda entry: entry.occasion.hour,
        lambda entry: place_in_day(entry.occasion.shift, shifts),
        lambda entry: (chainage := entry.occasion.chainage) and history.direction * chainage.metres,
    ]
    listings = {entry.source.listing for entry in day if isinstance(entry, Drilling)}
    tests = [entry for entry in day if isinstance(entry, Drilling)]
    places = [place_in_day(entry.occasion.shift, shifts) for entry in day]
    if None not in places and len(set(places)) == len(day):
        made = day
    elif len(listings) == 1 and listings <= trusted:
        made = [entry for entry in day if entry.source.listing in listings]
    else:
        made = list(tests)
    _place(made, keys, trusted, history)
    others = [entry for entry in day if entry not in made]
    history.entries += others
    history.unordered.update(others if tests else ())
    if not shifts and len(listings) == 1 and listings <= trusted and _listed_against_usual_order(tests):
        history.unordered.update(tests)
    history.unordered.update(_across_midnight(tests))


def _across_midnight(day: Sequence[Entry]) -> Iterator[Entry]:
    """A night shift's small hours may bear the date on which it began, or be those of the night before."""
    clocked = [each for each in day if each.occasion.hour and each.occasion.shift]
    for one, other in combinations(clocked, 2):
        apart = abs((one.occasion.hour or 0) - (other.occasion.hour or 0))
        if apart > 12 and shift_key(one.occasion.shift) == shift_key(other.occasion.shift):
            yield from (one, other)


def _listed_against_usual_order(day: Sequence[Entry]) -> bool:
    """Some mines end their day with the midnight shift, and others begin it with the night shift."""
    hours = [place_in_day(each.occasion.shift, ()) for each in day if each.occasion.hour is None]
    known = [hour for hour in hours if hour is not None]
    return any(before > after and (after == 0 or before == 24) for before, after in pairwise(known))


def _place(entries: list[AnyEntry], keys: Sequence[Key], trusted: set[str], history: History) -> None:
    """Each key sorts the entries that those before it left level, if all of them have it."""
    if len(entries) > 1 and keys:
        key, *rest = keys
        datums = {entry.occasion.chainage and entry.occasion.chainage.datum for entry in entries}
        usable = None not in map(key, entries) and (rest or len(datums) == 1)
        levels = [list(level) for _, level in groupby(sorted(entries, key=key), key)] if usable else [entries]
        for level in levels:
            _place(level, rest, trusted, history)
        return
    if len(entries) > 1 and not (entries[0].source.listing in trusted and _one_after_another(entries)):
        entries = sorted(entries, key=step_in_cycle)
        if not _one_cycle(entries):
            history.unordered.update(entries)
    history.entries += entries


def step_in_cycle(entry: Entry) -> int:
    """A prediction comes first, then measures, their check, and whatever else is recorded."""
    return _STEPS.get(getattr(entry, "kind", None) or "", 0) if isinstance(entry, Drilling) else 3


def _one_cycle(entries: Sequence[Entry]) -> bool:
    """At one chainage, one prediction, its measures and their check can have come in one order only."""
    chainages = {entry.occasion.chainage for entry in entries}
    if len(chainages) > 1 or None in chainages or len(set(map(step_in_cycle, entries))) < len(entries):
        return False
    return not any(_encloses(one, other) for one, other in permutations(entries, 2))

"""Shifts as mines write them, and the order in which they come."""

from collections.abc import Sequence
from functools import lru_cache

from outburst.catalogue import lexicon
from outburst.catalogue.spelling import plain

# The usual order. A mine whose day runs otherwise lists its shifts in the face's set-up. 一班 may be a crew.
_SHIFT_HOURS = {"midnight": 0.0, "morning": 8.0, "afternoon": 16.0, "night": 24.0}


@lru_cache(maxsize=256)
def shift_name(written: str) -> str:
    return lexicon.pattern("shifts.filler").sub("", plain(written).casefold())


@lru_cache(maxsize=256)
def shift_hour(shift: str) -> float | None:
    """The hour at which a shift usually begins, if its name shows it."""
    name = shift_name(shift)
    hours = (
        hour for usual, hour in _SHIFT_HOURS.items() if lexicon.pattern(f"shifts.{usual}").fullmatch(name)
    )
    return next(hours, None)


def shift_key(shift: str | None) -> str | float | None:
    """One value for 早班, 八点班 and 08:00."""
    if not shift:
        return None
    hour = shift_hour(shift)
    return shift_name(shift) if hour is None else hour


def place_in_day(shift: str | None, own_order: Sequence[str]) -> float | None:
    """A number that sorts the shifts of one day, by the mine's own order if it has given one."""
    if not (shift and own_order):
        return shift_hour(shift or "")
    keys = [shift_key(each) for each in own_order]
    return keys.index(shift_key(shift)) if shift_key(shift) in keys else None

"""Shifts as mines write them, and the order in which they come."""

import re
from collections.abc import Sequence
from functools import lru_cache

from outburst.catalogue.spelling import plain

# The usual order. A mine whose day runs otherwise lists its shifts in the face's set-up. 一班 may be a crew.
_SHIFT_HOURS = {
    r"零点|0+(点|:00|时)|0": 0.0,
    r"八点|0?8(点|:00|时)?|早|白|上午|morning|day|early": 8.0,
    r"四点|十六点|4点?|16(点|:00|时)?|中|下午|afternoon|swing": 16.0,
    r"夜|晚|night|late": 24.0,
}


@lru_cache(maxsize=256)
def shift_name(written: str) -> str:
    return re.sub(r"\s|班|shift", "", plain(written).casefold())


@lru_cache(maxsize=256)
def shift_hour(shift: str) -> float | None:
    """The hour at which a shift usually begins, if its name shows it."""
    name = shift_name(shift)
    return next((hour for written, hour in _SHIFT_HOURS.items() if re.fullmatch(written, name)), None)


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

"""A face's standard pattern of holes fills in what a test does not record."""

import math

from outburst.cycles.holes import DrilledHole, Holes


def stands_for_all(holes: Holes) -> bool:
    """Whether one row gives the whole test, or the whole set of measures."""
    return len(holes) == 1 and not holes[0].name and holes[0].tested is None


def with_pattern(holes: Holes, pattern: Holes) -> Holes:
    """The pattern only fills blanks. A hole that it does not name takes its worst depth and angles."""
    if not pattern:
        return holes
    if not holes or stands_for_all(holes):
        fanned = any(hole.angle for hole in pattern)
        return tuple(_no_better_than(hole, holes[0], fanned) for hole in pattern) if holes else pattern
    worst = DrilledHole(
        "",
        min(hole.depth or 0 for hole in pattern),
        max(abs(hole.angle or 0) for hole in pattern),
        max(abs(hole.dip or 0) for hole in pattern),
    )
    named = {hole.name: hole for hole in pattern}
    return tuple(_filled(hole, named.get(hole.name, worst)) for hole in holes)


def _no_better_than(hole: DrilledHole, whole: DrilledHole, fanned: bool) -> DrilledHole:
    """What a row for the whole test records holds for every hole, where that is worse.

    The middle hole of a fan stays straight.
    """
    widest = max(abs(hole.angle or 0), abs(whole.angle or 0))
    return hole._replace(
        depth=min(hole.depth or 0, math.inf if whole.depth is None else whole.depth),
        angle=0 if fanned and not hole.angle else math.copysign(widest, hole.angle or 1),
        dip=max(hole.dip or 0, whole.dip or 0, key=abs),
    )


def _filled(hole: DrilledHole, standard: DrilledHole) -> DrilledHole:
    blanks = [part for part in ("depth", "angle", "dip") if getattr(hole, part) is None]
    return hole._replace(**{part: getattr(standard, part) for part in blanks})

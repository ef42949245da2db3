"""A hole as the rules see it: how deep it is, where it points, and how far its readings run."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from outburst.catalogue import lexicon
from outburst.catalogue.spelling import plain
from outburst.records.holes import Hole
from outburst.rules.cycle import CycleRules
from outburst.rules.design import StandardHole

# A sample stands for the metre that ends at its depth.
SAMPLE_LENGTH = 1.0
Depths = tuple[float | None, ...]


class DrilledHole(NamedTuple):
    """``None`` is not recorded. ``tested`` is the depth to which the readings run without a gap.

    It is ``None`` for a hole that is given by its greatest readings, or that has none.
    """

    name: str
    depth: float | None
    angle: float | None
    dip: float | None
    tested: float | None = None
    read_twice: bool = False

    @property
    def projection(self) -> float | None:
        """Its length along the direction of advance.

        >>> round(DrilledHole("1", depth=10, angle=25, dip=0).projection, 2)
        9.06
        """
        if self.depth is None or self.angle is None or self.dip is None:
            return None
        return self.depth * math.cos(math.radians(self.angle)) * math.cos(math.radians(self.dip))

    @property
    def sideways(self) -> float:
        """Even from the very wall, the hole ends no further out than this."""
        return (self.depth or 0) * math.sin(math.radians(self.angle or 0))


Holes = tuple[DrilledHole, ...]


@lru_cache(maxsize=1024)
def hole_name(written: str) -> str:
    """One spelling for ``1``, ``01#``, ``1号孔`` and ``Hole 1``."""
    name = lexicon.pattern("holes.filler").sub("", plain(written).casefold())
    return re.sub(r"^0+(?=\d)|\.0+$", "", name) or written


def standard_holes(pattern: Sequence[StandardHole] | None) -> tuple[DrilledHole, ...]:
    return tuple(
        DrilledHole(hole_name(each.hole or str(number)), each.depth, each.angle, each.dip)
        for number, each in enumerate(pattern or (), 1)
    )


def as_drilled(hole: Hole, uncovering: bool, rules: CycleRules) -> DrilledHole:
    sampled = tuple([(each.indicator, each.depths) for each in hole.readings])
    skipped = tuple([gap.depth for gap in hole.gaps]) if hole.gaps else ()
    return _drilled(
        hole.name, hole.length, hole.angle, hole.dip, hole.maxima, sampled, skipped, uncovering, rules
    )


@lru_cache(maxsize=4096)
def _drilled(
    name: str,
    length: float | None,
    angle: float | None,
    dip: float | None,
    maxima: bool,
    sampled: tuple[tuple[str, Depths], ...],
    skipped: Depths,
    uncovering: bool,
    rules: CycleRules,
) -> DrilledHole:
    """Most of a mine's holes are drilled and sampled alike."""
    depths = {key: [depth for depth in each if depth is not None] for key, each in sampled}
    twice = any(len(set(each)) < len(each) for each in depths.values())
    everywhere = [depth for each in (*depths.values(), skipped) for depth in each if depth is not None]
    if not everywhere:
        return DrilledHole(name, length, angle, dip)
    depth = min(max(everywhere), math.inf if length is None else length)
    if maxima:
        return DrilledHole(name, depth, angle, dip, None, twice)
    tested = _in_the_seam(depths, min(everywhere), rules) if uncovering else _along_the_hole(depths, rules)
    return DrilledHole(name, depth, angle, dip, min(tested, depth), twice)


def _along_the_hole(depths: dict[str, list[float]], rules: CycleRules) -> float:
    """From the second metre: S, with K1 or Δh2, or with q (Art. 90, 91)."""
    start = rules.readings_from.value
    desorption = _unbroken(_desorption(depths), start, rules.desorption_every.value)
    flow = _unbroken(depths.get("borehole_flow", []), start, rules.flow_every.value)
    return min(
        max(desorption, flow), _unbroken(depths.get("cuttings", []), start, rules.cuttings_every.value)
    )


def _in_the_seam(depths: dict[str, list[float]], coal_from: float, rules: CycleRules) -> float:
    """K1 or Δh2 for each metre of coal (Art. 88)."""
    return _unbroken(_desorption(depths), coal_from, rules.uncovering_every.value)


def _desorption(depths: dict[str, list[float]]) -> list[float]:
    return depths.get("k1", []) + depths.get("delta_h2", [])


def _unbroken(depths: list[float], first: float, every: float) -> float:
    """How deep the samples reach before one is missing."""
    if not depths:
        return 0.0
    reached = first - SAMPLE_LENGTH
    for depth in sorted(depths):
        if depth - reached > every + 1e-6:
            break
        reached = depth
    return reached + every - SAMPLE_LENGTH

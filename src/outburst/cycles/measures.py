"""Whether a set of measure holes covers the ground that it must, and how far ahead (Art. 104, 109, 112)."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from outburst.cycles.coverage import HoleCoverage, no_more_than_stated
from outburst.cycles.hole_rules import CoverageInputs, cite, count_of, holes_needed, reach_to_each_side
from outburst.cycles.holes import DrilledHole, Holes, standard_holes
from outburst.language import say
from outburst.records.entries import Measures
from outburst.records.notices import Notice

# Not statutory: the degrees by which a hole may miss its design and still be the design's.
ON_DESIGN = 2.0
_MET_DESIGN = Notice(
    "measures_met_design",
    "informs",
    say("The recorded measure holes are those of the face's design (Art. 112)."),
    "112",
)
_OFF_DESIGN = Notice(
    "measures_off_design",
    "informs",
    say(
        "The recorded measure holes fall short of the face's design. The signers must accept that (Art. 112)."
    ),
    "112",
)
_NO_DESIGN = Notice(
    "measures_design_unknown",
    "informs",
    say("The signers confirm that the measures met their design, which the set-up does not give (Art. 112)."),
    "112",
)


class MeasureHoles(NamedTuple):
    """One set of measures, perhaps drilled over several shifts, and the metres ``driven`` since it was begun.

    ``problems`` are those of its records. Unless they are only ``unknowns``, no check can pass on them.
    """

    records: tuple[Measures, ...]
    drilled: CoverageInputs
    holes: Holes
    hole_count: float
    problems: tuple[Notice, ...]
    unknowns: tuple[Notice, ...]
    driven: float = 0.0

    @classmethod
    def of(cls, record: Measures, coverage: HoleCoverage, doubts: list[Notice]) -> "MeasureHoles":
        count = count_of(coverage.holes, coverage.drilled)
        return cls((record,), coverage.drilled, coverage.holes, count, tuple(doubts), coverage.unknowns)

    def continued_by(self, later: "MeasureHoles") -> "MeasureHoles":
        """Each shift may number its holes from 1, so holes that are recorded alike all count."""
        return self._replace(
            records=self.records + later.records,
            holes=tuple(dict.fromkeys(self.holes + later.holes)),
            hole_count=self.hole_count + later.hole_count,
            problems=self.problems or later.problems,
            unknowns=self.unknowns or later.unknowns,
        )

    @property
    def deepest(self) -> float | None:
        """How far ahead of the face the longest hole still goes."""
        depths = [hole.depth for hole in self.holes if hole.depth is not None]
        return max(depths) - self.driven if depths else None

    @property
    def faults(self) -> tuple[Notice, ...]:
        if self.problems or self.unknowns:
            return self.problems
        return _too_narrow(self.holes, self.hole_count, self.drilled)

    def reach(self, controlled_length: float | None) -> float | None:
        """The shortest projection. A fan drilled as designed has its design's controlled length instead."""
        if self.faults or self.unknowns:
            return None
        projections = [hole.projection or 0 for hole in self.holes]
        reach = min(projections)
        if controlled_length and self.against_design is _MET_DESIGN:
            reach = min(controlled_length, max(projections))
        stated = [each.stated.projection for each in self.records]
        stated += [each.stated.measure_projection for each in self.records]
        return no_more_than_stated(reach, *stated) - self.driven

    @property
    def against_design(self) -> Notice:
        """The check's report says whether the measures met their design (Art. 112)."""
        if not self.drilled.pattern:
            return _NO_DESIGN
        return _MET_DESIGN if _includes(self.holes, standard_holes(self.drilled.pattern)) else _OFF_DESIGN


@lru_cache(maxsize=256)
def _too_narrow(holes: Holes, count: float, drilled: CoverageInputs) -> tuple[Notice, ...]:
    if drilled.face_type == "longwall":
        return tuple(_along_the_longwall(count, drilled))
    return tuple(_beside_the_heading(holes, drilled))


def _beside_the_heading(holes: Holes, drilled: CoverageInputs) -> Iterator[Notice]:
    """Art. 104. Nothing records which side is up the dip, so either may be."""
    rules = drilled.rules
    needed = (
        (rules.measures_down_dip, rules.measures_up_dip) if drilled.inclined else (rules.measures_beside,) * 2
    )
    reached = reach_to_each_side(holes)
    if any(reach < each.value - 1e-9 for reach, each in zip(reached, needed, strict=True)):
        message = say(
            "The measure holes reach {one} m and {other} m beyond the sides of the heading, and must reach "
            "{least} m and {most} m ({cited}). Record the holes on the flanks, or drill them.",
            one=math.floor(reached[0] * 100) / 100,
            other=math.floor(reached[1] * 100) / 100,
            least=needed[0].value,
            most=needed[1].value,
            cited=cite(needed[0]),
        )
        yield Notice("measures_too_narrow", "holds", message, needed[0].article)


def _along_the_longwall(count: float, drilled: CoverageInputs) -> Iterator[Notice]:
    """Art. 109 spreads them along the face. We ask for as many as their check needs."""
    needed = holes_needed(drilled, checking=True)
    if needed and count < needed.value:
        message = say(
            "Measure holes recorded: {count}. To be spread along this face, at least {needed} are needed "
            "(Art. 109).",
            count=count,
            needed=needed.value,
        )
        yield Notice("measures_too_few", "holds", message, "109")


@lru_cache(maxsize=256)
def _includes(holes: Holes, design: Holes) -> bool:
    """Whether each hole of the design has one of its own, as deep and pointing the same way."""
    spare = sorted(holes, key=lambda hole: hole.depth or 0)
    for wanted in sorted(design, key=lambda hole: -(hole.depth or 0)):
        found = next((hole for hole in spare if _serves_as(hole, wanted)), None)
        if found is None:
            return False
        spare.remove(found)
    return True


def _serves_as(hole: DrilledHole, wanted: DrilledHole) -> bool:
    if hole.depth is None or hole.angle is None or hole.dip is None:
        return False
    off = max(abs(hole.angle - (wanted.angle or 0)), abs(hole.dip - (wanted.dip or 0)))
    return hole.depth >= (wanted.depth or 0) and off <= ON_DESIGN

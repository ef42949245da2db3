"""Each unit's conclusion: its gravest point's verdict, held by whatever it is not shown to meet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from outburst.arrays import Ints
from outburst.assessment.assess import Assessment
from outburst.assessment.derived import DRAINED
from outburst.assessment.nearby import Ground
from outburst.assessment.positions import TOLERANCE, Places
from outburst.language import Text, say
from outburst.regions.ban import InSeamBan
from outburst.regions.coverage import PointCoverage, check_coverage
from outburst.regions.days import ambiguous_dates, first_days
from outburst.regions.facts import FactReader, UnitFacts
from outburst.regions.geometry import Footprint
from outburst.regions.grouping import group_points
from outburst.regions.options import UnitOptions
from outburst.regions.plan import SitePlan, draw_up
from outburst.regions.register import Register
from outburst.regions.requirements import Requirement
from outburst.regions.samples import Samples
from outburst.regions.stretches import Stretch, Stretches
from outburst.regions.sums import DrainageSums, GasBalance, before_drainage
from outburst.regions.trends import SeamTrend, find_trends
from outburst.rules.regional import REGIONAL, Approval, Distance
from outburst.rules.verdicts import BELOW_LIMITS, DANGER, UNDETERMINED
from outburst.rules.wording import reading_name


@dataclass(frozen=True)
class Unit:
    """``rows`` are positions in the table. ``warning`` is ``None`` without a model of outbursts.

    ``first_day`` and ``last_day`` are those of its measurements, and ``None`` if a point has no date.
    ``unshown`` are the conditions of the in-seam ban about which the sheet says nothing.
    """

    name: str
    seam: str
    facts: UnitFacts
    rows: Ints
    verdict: int
    warning: int | None
    requirements: list[Requirement]
    coverage: PointCoverage
    drainage: DrainageSums | None
    first_day: date | None
    last_day: date | None
    stretches: list[Stretch]
    unshown: list[Text]

    @property
    def layout(self) -> str | None:
        return self.facts.layout

    @property
    def severity(self) -> int:
        return self.verdict if self.warning is None else self.warning

    @property
    def approval(self) -> Approval:
        approvals = REGIONAL.approvals
        return approvals.prediction if self.layout == "prediction" else approvals.effect_check


@dataclass(frozen=True)
class ConcludedRegion:
    """``points`` is the assessment of the sheet's rows, with what the register adds to its findings."""

    points: Assessment
    ground: Ground
    register: Register | None
    options: UnitOptions
    units: list[Unit]
    plan: SitePlan
    trends: list[SeamTrend]


def conclude(points: Assessment, register: Register | None, options: UnitOptions) -> ConcludedRegion:
    ground, findings = points.ground, [*points.findings, *ambiguous_dates(points.table)]
    assert ground is not None, "the points are assessed with a survey"
    plan = draw_up(ground, register, options.x_axis)
    groups = group_points(points.table, ground.seams, findings)
    stretches = Stretches(points.table, groups, options.covers)
    examiner = _Examiner(points, ground, plan.places, register, options, stretches)
    units = [examiner.unit(name, rows) for name, rows in groups]
    points = replace(points, findings=findings + examiner.facts.findings())
    points = _with_register(points, register) if register else points
    return ConcludedRegion(points, ground, register, options, units, plan, find_trends(points, ground.seams))


def _with_register(points: Assessment, register: Register) -> Assessment:
    return replace(
        points,
        table=replace(points.table, simulated=points.table.simulated or register.simulated),
        findings=points.findings + register.findings,
        sheet=replace(points.sheet, passed_over=points.sheet.passed_over + register.set_aside),
    )


class _Examiner:
    """Applies the rules to each unit, with what they need of the points worked out once."""

    def __init__(
        self,
        points: Assessment,
        ground: Ground,
        places: Places,
        register: Register | None,
        options: UnitOptions,
        stretches: Stretches,
    ) -> None:
        table, seams = points.table, ground.seams
        self.points, self.seams, self.register, self.stretches = points, seams, register, stretches
        self.facts, self.balance = FactReader(points, options), GasBalance(points)
        self.ban = InSeamBan(points, seams, {key: before_drainage(table, key) for key in DRAINED}, register)
        self.samples, self.days = Samples.of(table, places), first_days(table, options.date)
        self.residual = points.evidence.circumstances["residual"].where(bool)
        self.failed_in = {name: np.flatnonzero(ground.failed & seams.possibly(name)) for name in seams.names}

    def unit(self, name: str, rows: Ints) -> Unit:
        points, facts, stretches = self.points, self.facts.of(rows), self.stretches.of(rows)
        coverage = check_coverage(self.samples.at(self._measured(rows, facts)), facts)
        ban = self.ban.check(rows, facts) if facts.layout == "in_seam_strip" else None
        drainage = None if facts.layout == "prediction" else self.balance.sums(rows, facts)
        requirements = [
            *(ban.requirements if ban else ()),
            self._every_point_passes(rows),
            *self._some_pressure_was_read(rows),
            *self._seam_is_stated(rows),
            *prediction_is_undrained(facts),
            *figures_are_usable(facts),
            *coverage.requirements,
            *self.stretches.requirements(rows, coverage, facts.layout),
            *self._clear_of_failed_ground(rows, facts, coverage.footprint, stretches),
            *(self.balance.requirements(rows, facts, drainage) if drainage else ()),
        ]
        verdict = max(int(points.verdicts.codes[rows].max()), *(each.verdict for each in requirements))
        return Unit(
            name=name,
            seam=self.seams.labels[self.seams.codes[rows[0]]],
            facts=facts,
            rows=rows,
            verdict=verdict,
            warning=None if points.warnings is None else max(int(points.warnings[rows].max()), verdict),
            requirements=requirements,
            coverage=coverage,
            drainage=drainage,
            first_day=self.days[rows].min().item(),
            last_day=self.days[rows].max().item(),
            stretches=stretches,
            unshown=ban.unshown if ban else [],
        )

    def _measured(self, rows: Ints, facts: UnitFacts) -> Ints:
        """The rows with a regional measurement in full. An uncovering may be checked by K1 (Art. 69)."""
        complete = self.points.verdicts.complete
        measured = complete["region"][rows] | complete["residual"][rows]
        if facts.layout in ("uncovering", "uncovering_from_roof"):
            measured |= complete["uncovering"][rows]
        return rows[measured]

    def _every_point_passes(self, rows: Ints) -> Requirement:
        counts = np.bincount(self.points.verdicts.codes[rows], minlength=3).tolist()
        message = say(
            "Points: {danger} in danger, {undetermined} undetermined, {below} below the limits.",
            danger=counts[DANGER],
            undetermined=counts[UNDETERMINED],
            below=counts[BELOW_LIMITS],
        )
        return Requirement("points", counts[BELOW_LIMITS] == len(rows), message)

    def _some_pressure_was_read(self, rows: Ints) -> Iterator[Requirement]:
        """A gauge on a leaking hole reads 0. One such point may be true, but not every point."""
        readings = self.points.evidence.readings
        no_pressure = "gas_pressure" in readings and (readings["gas_pressure"].high[rows] == 0).all()
        has_content = "gas_content" in readings and readings["gas_content"].measured[rows].all()
        if no_pressure and not has_content:
            message = say("The gas pressure is 0 at every point. Check the seals, or measure the content.")
            yield Requirement("no_pressure", False, message)

    def _seam_is_stated(self, rows: Ints) -> Iterator[Requirement]:
        if any(self.seams.names) and not self.seams.names[self.seams.codes[rows[0]]]:
            yield Requirement("seam", False, say("The seam of these points is not stated."))

    def _clear_of_failed_ground(
        self, rows: Ints, facts: UnitFacts, footprint: Footprint | None, stretches: list[Stretch]
    ) -> Iterator[Requirement]:
        """A circle can take in a unit's edge, or the ground between its points, and miss every point."""
        if footprint is None or self.points.verdicts.codes[rows].max() == DANGER:
            return
        places, table, register = self.samples.places, self.points.table, self.register
        seam = self.seams.names[self.seams.codes[rows[0]]]
        length = max([facts.unit_length or 0, *(each.end - each.start for each in stretches)])
        size = length, facts.unit_width or 2 * REGIONAL.strip_side.metres

        def reaching(centres: Places, radius: Distance) -> Ints:
            return np.flatnonzero(footprint.distances(centres, *size) <= radius.metres + TOLERANCE)

        failed = self.failed_in[seam]
        for row in failed[reaching(places[failed], REGIONAL.radius)][:1]:
            where = say("row {row} of {name}", row=int(table.rows[row]), name=table.source)
            yield _reached_by(where, REGIONAL.radius)
        if register:
            cleared = self.residual[rows].all() & (register.last_days < self.days[rows].min())
            standing = np.flatnonzero(register.strata.seams.possibly(seam) & ~cleared)
            for event in standing[reaching(register.places[standing], REGIONAL.outburst_radius)][:1]:
                yield _reached_by(register.events[event].where, REGIONAL.outburst_radius)


def _reached_by(where: Text, radius: Distance) -> Requirement:
    message = say(
        "The failed ground around {where} may reach into this unit ({cited}).",
        where=where,
        cited=radius.cited,
    )
    return Requirement("failed_ground", False, message)


def prediction_is_undrained(facts: UnitFacts) -> Iterator[Requirement]:
    if facts.layout == "prediction" and facts.drained:
        message = say("A prediction rests on original readings, and these were taken after drainage.")
        yield Requirement("layout", False, message)


def figures_are_usable(facts: UnitFacts) -> Iterator[Requirement]:
    for key in facts.unusable:
        message = say("The {name} must be a definite figure above 0.", name=reading_name(key))
        yield Requirement("figure", False, message)

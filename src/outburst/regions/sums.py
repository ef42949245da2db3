"""The drainage sums of 《煤矿瓦斯抽采达标暂行规定》. They can hold a unit's pass, and never give one."""

import numpy as np
from msgspec import Struct

from outburst.arrays import Floats, Ints
from outburst.assessment.assess import Assessment
from outburst.language import say
from outburst.reading import Table
from outburst.regions.facts import UnitFacts, highest_in, lowest_in
from outburst.regions.requirements import Requirement
from outburst.rules.regional import REGIONAL
from outburst.rules.verdicts import BELOW_LIMITS, ROUNDING, limit_in_force


class DrainageSums(Struct):
    """Contents are in m³/t, and ``still_to_drain`` in m³. ``None`` where the sheet gives too little."""

    shortest_days: float | None = None
    longest_days: float | None = None
    spread: float | None = None
    original_content: float | None = None
    calculated_residual: float | None = None
    highest_content: float | None = None
    desorbable_gas: float | None = None
    desorbable_limit: float | None = None
    target_content: float | None = None
    still_to_drain: float | None = None


def before_drainage(table: Table, key: str) -> Floats:
    """A plain 瓦斯含量 is the original content only beside a residual one."""
    columns = table.find_all(key)
    paired = any(column.meaning.residual for column in columns)
    originals = [each for each in columns if each.meaning.original or (paired and not each.meaning.residual)]
    return np.fmax.reduce([np.full(len(table), np.nan), *(each.values for each in originals)])


class GasBalance:
    """What the sums need to know of each point, worked out once for all units."""

    def __init__(self, points: Assessment) -> None:
        table, evidence, rules = points.table, points.evidence, points.site.rules
        blank, derived, coal = np.full(len(table), np.nan), points.derived.values, points.derived.isotherm
        measured = evidence.readings["gas_content"].high if "gas_content" in evidence.readings else blank
        self._original = before_drainage(table, "gas_content")
        self._content = np.fmax(measured, derived.get("gas_content", blank))
        self._desorbable = np.fmax(highest_in(table, "desorbable_gas"), derived.get("desorbable_gas", blank))
        self._passes = points.verdicts.codes == BELOW_LIMITS
        self._kept = coal.kept() if coal else blank
        at_pressure_limit = coal.content(limit_in_force(rules, evidence, "gas_pressure")) if coal else blank
        self._limit = np.fmin(limit_in_force(rules, evidence, "gas_content"), at_pressure_limit)
        self._fewest_days = lowest_in(table, "drainage_days")
        self._most_days = highest_in(table, "drainage_days")

    def sums(self, rows: Ints, facts: UnitFacts) -> DrainageSums:
        sums = DrainageSums(
            highest_content=_highest(self._content[rows]), desorbable_gas=_highest(self._desorbable[rows])
        )
        if (longest := _highest(self._most_days[rows])) is not None:
            sums.longest_days = longest
            sums.shortest_days = shortest = max(float(np.nanmin(self._fewest_days[rows])), 0)
            sums.spread = 1 - shortest / longest if longest > 0 else 1.0
        targets = self._limit[rows]
        if facts.daily_output is not None:
            sums.desorbable_limit = REGIONAL.desorbable.limit_for(facts.daily_output)
            targets = np.fmin(targets, sums.desorbable_limit + np.nan_to_num(self._kept[rows]))
        sums.target_content = target = float(np.nanmin(targets))
        coal, original = facts.coal_tonnes, _highest(self._original[rows])
        if coal and facts.gas_drained is not None and original is not None:
            sums.original_content = original
            sums.calculated_residual = original - facts.gas_drained / coal  # (W0 G − Q) / G
        contents = [each for each in (sums.calculated_residual, sums.highest_content) if each is not None]
        if coal and contents:
            owed = float(np.ceil(round(coal * max(max(contents) - target, 0), 6)))
            # A point that fails on something other than its content leaves the volume unknown, and not 0.
            sums.still_to_drain = owed if owed or self._passes[rows].all() else None
        return sums

    def requirements(self, rows: Ints, facts: UnitFacts, sums: DrainageSums) -> list[Requirement]:
        # Where the desorbable part is not known, the whole content is its bound.
        desorbable = np.where(np.isnan(self._desorbable[rows]), self._content[rows], self._desorbable[rows])
        found = (
            drained_evenly(sums),
            drained_long_enough(sums, facts),
            desorbable_suits_output(float(desorbable.max()), facts),
            calculated_residual_is_low(sums),
        )
        return [each for each in found if each]


def drained_evenly(sums: DrainageSums) -> Requirement | None:
    if sums.spread is None:
        return None
    rule = REGIONAL.spread
    message = say(
        "Drainage times differ by {spread}%. From {limit}% the unit must be divided ({cited}).",
        spread=round(100 * sums.spread, 1),
        limit=100 * rule.under,
        cited=rule.cited,
    )
    return Requirement("spread", sums.spread < rule.under - ROUNDING, message)


def drained_long_enough(sums: DrainageSums, facts: UnitFacts) -> Requirement | None:
    if facts.layout != "in_seam_strip":
        return None
    rule, days = REGIONAL.in_seam_days, sums.shortest_days
    least = rule.after_blowouts if facts.blowouts else rule.least
    values = {"least": least, "cited": rule.cited, "days": days}
    if days is None:
        message = say(
            "The drainage time is not given, and must be {least} days at least ({cited}).", **values
        )
    else:
        message = say("Drainage lasted {days} days, and must last {least} at least ({cited}).", **values)
    return Requirement("days", days is not None and days >= least, message)


def desorbable_suits_output(most: float, facts: UnitFacts) -> Requirement | None:
    if facts.daily_output is None:
        return None
    limit = REGIONAL.desorbable.limit_for(facts.daily_output)
    values = {"most": most, "limit": limit, "output": facts.daily_output, "cited": REGIONAL.desorbable.cited}
    if np.isnan(most):
        message = say(
            "Desorbable gas is not known at every point, and may be {limit} m³/t at most ({cited}).", **values
        )
    else:
        message = say(
            "Desorbable gas is up to {most} m³/t, and may be {limit} for {output} t a day ({cited}).",
            **values,
        )
    return Requirement("desorbable", most <= limit + ROUNDING, message)


def calculated_residual_is_low(sums: DrainageSums) -> Requirement | None:
    residual, target = sums.calculated_residual, sums.target_content
    if residual is None or target is None:
        return None
    message = say(
        "The calculated residual content is {residual} m³/t, and must lie between 0 and {target}.",
        residual=residual,
        target=target,
    )
    return Requirement("calculated_residual", 0 <= residual < target - ROUNDING, message)


def _highest(values: Floats) -> float | None:
    highest = float(np.fmax.reduce(values))
    return None if np.isnan(highest) else highest

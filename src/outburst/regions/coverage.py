"""Whether a unit has enough points, spread over enough ground (Art. 59, 64, 72).

Each rule is a function that gives its requirement, or ``None`` where it has nothing to say.
"""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats
from outburst.assessment.positions import Places
from outburst.language import Message, Setting, say
from outburst.regions.facts import UnitFacts
from outburst.regions.geometry import Footprint, main_grid
from outburst.regions.requirements import Requirement
from outburst.regions.samples import Samples
from outburst.rules.regional import REGIONAL, CheckPoints

SPREAD = REGIONAL.spread_of_points


@dataclass(frozen=True)
class PointCoverage:
    """``scope`` says what ground the points speak for, and ``reach`` is the most of a face that this can be.

    ``length`` and ``widest_gap`` are between the points, along the unit.
    """

    points: int
    requirements: list[Requirement]
    footprint: Footprint | None = None
    scope: Message | None = None
    reach: float | None = None
    length: float | None = None
    widest_gap: float | None = None


def check_coverage(samples: Samples, facts: UnitFacts) -> PointCoverage:
    if not len(samples.names):
        message = say("No point has a regional measurement in full.")
        return PointCoverage(0, [Requirement("count", False, message)])
    if facts.layout is None:
        message = say(
            "The kind of unit is not stated, or differs between its rows. Give it with {setting}.",
            setting=Setting("layout"),
        )
        return PointCoverage(samples.count(), [Requirement("layout", False, message)])
    if facts.layout == "prediction":
        return _of_prediction(samples, facts)
    rule = REGIONAL.layouts[facts.layout]
    if rule.spacing is None:
        return _of_uncovering(samples, rule)
    return _of_panel_or_strip(Stations.of(samples, facts, rule, rule.spacing))


def enough_points(count: int, least: int, rule: CheckPoints) -> Requirement:
    message = say(
        "Measured points: {count}; at least {least} are needed ({cited}).",
        count=count,
        least=least,
        cited=rule.cited,
    )
    return Requirement("count", count >= least, message)


def _given(*requirements: Requirement | None) -> list[Requirement]:
    return [each for each in requirements if each]


def _footprint(places: Places, bearing: float | None) -> Footprint | None:
    placed = places[main_grid(places)]
    if not len(placed):
        return None
    return Footprint.of(placed[np.unique(placed.round(), return_index=True)[1]], bearing)


# An uncovering


def _of_uncovering(samples: Samples, rule: CheckPoints) -> PointCoverage:
    count = samples.count()
    requirements = _given(enough_points(count, rule.least, rule), at_one_place(samples.places))
    footprint = _footprint(samples.places, None)
    return PointCoverage(
        count, requirements, footprint, say("the place of uncovering"), 2 * SPREAD.uncovering_reach
    )


def at_one_place(places: Places) -> Requirement | None:
    known = places[~np.isnan(places)]
    if not len(known) or np.abs(known - known.mean()).max() <= SPREAD.uncovering_reach:
        return None
    return Requirement("across", False, say("The points lie too far apart to be of one uncovering."))


# A panel or a strip


@dataclass(frozen=True)
class Stations:
    """The points of a panel or a strip. ``along`` has their rising distances in the direction of advance."""

    facts: UnitFacts
    rule: CheckPoints
    spacing: float
    count: int
    by_chainage: bool
    footprint: Footprint | None
    along: Floats

    @classmethod
    def of(cls, samples: Samples, facts: UnitFacts, rule: CheckPoints, spacing: float) -> "Stations":
        count, footprint = samples.count(), _footprint(samples.places, facts.bearing)
        along = footprint.local.real if footprint else np.empty(0)
        if samples.all_have_chainage:
            along = samples.chainages[np.unique(samples.names, return_index=True)[1]]
            if not rule.is_panel:
                count = min(count, len(np.unique(samples.chainages.round())))
        return cls(facts, rule, spacing, count, samples.all_have_chainage, footprint, np.sort(along))

    @property
    def abreast(self) -> int:
        return self.rule.abreast_in(self.facts.unit_width)

    @property
    def length(self) -> float:
        return round(float(np.ptp(self.along)), 1)

    @property
    def widest_gap(self) -> float:
        return round(float((self.along[self.abreast :] - self.along[: -self.abreast]).max()), 1)


def _of_panel_or_strip(stations: Stations) -> PointCoverage:
    count, rule = stations.count, stations.rule
    shape = (width_is_known, across_the_panel, direction_is_known) if rule.is_panel else (along_one_strip,)
    requirements = _given(
        enough_points(count, max(rule.least, 2 * stations.abreast), rule),
        *(check(stations) for check in shape),
    )
    if len(stations.along) <= stations.abreast:
        unknown = say("The spacing cannot be checked: give each point's X and Y, or its chainage.")
        return PointCoverage(count, [*requirements, Requirement("spacing", False, unknown)])
    lengthwise = (closely_spaced, positions_are_in_metres, reaches_both_ends, long_enough)
    requirements += _given(*(check(stations) for check in lengthwise))
    scope = say("the {length} m between the first and the last point", length=stations.length)
    reach = stations.facts.unit_length or stations.length + stations.spacing
    return PointCoverage(
        count, requirements, stations.footprint, scope, reach, stations.length, stations.widest_gap
    )


def width_is_known(stations: Stations) -> Requirement | None:
    if stations.facts.unit_width is not None:
        return None
    message = say(
        "A panel's width decides how many points it needs. Give it with {setting}.",
        setting=Setting("unit_width"),
    )
    return Requirement("width", False, message)


def across_the_panel(stations: Stations) -> Requirement | None:
    width, footprint = stations.facts.unit_width, stations.footprint
    if width is None or footprint is None:
        return None
    message = say(
        "The points spread over {across} m of the panel's width of {width} m, and must not lie in one line.",
        across=footprint.width,
        width=width,
    )
    return Requirement("across", SPREAD.share_of_panel * width <= footprint.width <= width, message)


def direction_is_known(stations: Stations) -> Requirement | None:
    """A short panel's points may be longest across it."""
    width, footprint = stations.facts.unit_width, stations.footprint
    stated = stations.by_chainage or stations.facts.bearing is not None
    if stated or width is None or footprint is None or footprint.length > width:
        return None
    message = say(
        "The points do not show the direction of advance. Give it with {setting}.", setting=Setting("bearing")
    )
    return Requirement("bearing", False, message)


def along_one_strip(stations: Stations) -> Requirement | None:
    widest = stations.facts.unit_width or 2 * REGIONAL.strip_side.metres + SPREAD.widest_roadway
    if stations.by_chainage or stations.footprint is None or stations.footprint.width <= widest:
        return None
    message = say("The points do not lie along one straight strip. Give their chainages, or divide the unit.")
    return Requirement("across", False, message)


def closely_spaced(stations: Stations) -> Requirement:
    message = say(
        "Points needed in every {spacing} m: {abreast}. At their sparsest, that many take {gap} m ({cited}).",
        spacing=stations.spacing,
        abreast=stations.abreast,
        gap=stations.widest_gap,
        cited=stations.rule.cited,
    )
    return Requirement("spacing", stations.widest_gap <= stations.spacing, message)


def positions_are_in_metres(stations: Stations) -> Requirement | None:
    if stations.length >= stations.spacing / 2:
        return None
    message = say(
        "The points span only {length} m. Check that their positions are in metres.", length=stations.length
    )
    return Requirement("length", False, message)


def reaches_both_ends(stations: Stations) -> Requirement | None:
    if (stated := stations.facts.unit_length) is None:
        return None
    message = say(
        "The points span {length} m of the unit's {stated} m. At most {spacing} m may lie beyond them.",
        length=stations.length,
        stated=stated,
        spacing=stations.spacing,
    )
    return Requirement("length", stated - stations.length <= stations.spacing, message)


def long_enough(stations: Stations) -> Requirement | None:
    """Art. 64, 72. With no stated length, a unit is only known to reach from its first point to its last."""
    rule, facts = stations.rule.shortest, stations.facts
    if rule is None:
        return None
    length = facts.unit_length or stations.length
    values = {"length": length, "least": rule.metres, "cited": rule.cited}
    if length >= rule.metres:
        return Requirement(
            "section", True, say("The unit is {length} m long, of {least} m needed ({cited}).", **values)
        )
    if not rule.unless_whole:
        message = say(
            "The strip is too short: {length} m, and it must reach {least} m ahead ({cited}). If it is "
            "longer, say so with {setting}.",
            setting=Setting("unit_length"),
            **values,
        )
        return Requirement("section", False, message)
    if facts.whole_unit:
        message = say(
            "These {length} m are stated to be the whole unit. A section would need {least} m ({cited}).",
            **values,
        )
        return Requirement("section", True, message)
    message = say(
        "The section is too short: {length} m, and one that is checked on its own needs {least} m ({cited}). "
        "If it is longer, say so with {longer}; if it is the whole unit, with {whole}.",
        longer=Setting("unit_length"),
        whole=Setting("whole_unit"),
        **values,
    )
    return Requirement("section", False, message)


# A prediction


def _of_prediction(samples: Samples, facts: UnitFacts) -> PointCoverage:
    count, footprint = samples.count(), _footprint(samples.places, facts.bearing)
    requirements = _given(along_strike_and_dip(samples), at_the_deepest_place(samples, facts))
    if footprint is None:
        return PointCoverage(count, requirements)
    requirements += spread_over_the_unit(footprint, facts)
    reach = max(footprint.length, footprint.width, facts.unit_length or 0, facts.unit_width or 0)
    scope = say(
        "the {length} m by {width} m among the points, and nothing deeper",
        length=footprint.length,
        width=footprint.width,
    )
    return PointCoverage(count, requirements, footprint, scope, reach, footprint.length)


def along_strike_and_dip(samples: Samples) -> Requirement:
    rule = REGIONAL.prediction
    # The floor's elevation shows the dip. Depth does so only under level ground.
    levels = samples.elevations if np.isfinite(samples.elevations).all() else samples.depths
    known = main_grid(samples.places) & np.isfinite(levels)
    if not known.any():
        message = say("The spread of the points cannot be checked: give their X, Y and depth or elevation.")
        return Requirement("strike_and_dip", False, message)
    turned = _turned_to_the_dip(samples.places[known], levels[known])
    strike, dip = _distinct_positions(turned.imag), _distinct_positions(turned.real)
    message = say(
        "Positions along the strike: {strike}, and along the dip: {dip}; {along_strike} and {along_dip} are "
        "needed ({cited}).",
        strike=strike,
        dip=dip,
        along_strike=rule.along_strike,
        along_dip=rule.along_dip,
        cited=rule.cited,
    )
    enough = strike >= rule.along_strike and min(dip, samples.count()) >= rule.along_dip
    return Requirement("strike_and_dip", enough, message)


def _turned_to_the_dip(places: Places, levels: Floats) -> Places:
    """Each point's distance along the dip + i·strike, from a plane fitted through the levels."""
    offsets = places - places.mean()
    plan = np.column_stack([offsets.real, offsets.imag])
    east, north = np.linalg.lstsq(plan, levels - levels.mean(), rcond=1e-3)[0]
    if np.hypot(east, north) <= 1e-6:  # A level seam has no dip.
        return Footprint.of(offsets, None).local
    return offsets * np.exp(-1j * np.arctan2(north, east))


def _distinct_positions(distances: Floats) -> int:
    count, last = 0, -np.inf
    for distance in np.sort(distances).tolist():
        if distance - last >= SPREAD.apart:
            count, last = count + 1, distance
    return count


def at_the_deepest_place(samples: Samples, facts: UnitFacts) -> Requirement | None:
    if facts.unit_depth is None:
        return None
    depth = float(np.fmax.reduce(samples.depths))
    message = say(
        "The deepest point lies at {depth} m, and must reach the unit's deepest place, at {deepest} m "
        "({cited}).",
        depth=depth,
        deepest=facts.unit_depth,
        cited=REGIONAL.prediction.cited,
    )
    return Requirement("deepest", depth >= facts.unit_depth - SPREAD.depth_slack, message)


def spread_over_the_unit(footprint: Footprint, facts: UnitFacts) -> list[Requirement]:
    """Points bunched in a corner say nothing of the rest. With no bearing, they may lie either way round."""
    spans, sizes = [footprint.length, footprint.width], [facts.unit_length, facts.unit_width]
    if facts.bearing is None:
        spans, sizes = sorted(spans, reverse=True), [*sorted(filter(None, sizes), reverse=True)]
    return [
        Requirement(
            "spread_over_unit",
            span >= SPREAD.share_of_prediction * size,
            say(
                "The points span {span} m of the unit's {size} m, and must span {least} m at least.",
                span=span,
                size=size,
                least=SPREAD.share_of_prediction * size,
            ),
        )
        for span, size in zip(spans, sizes, strict=False)
        if size is not None
    ]

"""Whether a unit has enough points, closely enough spaced (Art. 59, 72)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.assessment.positions import Places
from outburst.language import Message, Setting, say
from outburst.regions.facts import Requirement
from outburst.regions.geometry import Footprint, main_grid
from outburst.rules.regional import REGIONAL, CheckPoints

# These are not the regulation's. They keep a huddle or a single line of points from counting as a spread.
APART = 10  # m between a prediction's positions along the strike or the dip
ROADWAY = 10  # m, the widest roadway in a strip
LEAST_ACROSS = 0.25  # of a panel's width
UNCOVERING_REACH = 50  # m from the middle of an uncovering's points
DEPTH_SLACK = 1  # m by which the deepest point may lie above the deepest place


@dataclass(frozen=True)
class Samples:
    """Where the gas was measured, NaN where that is not known. Rows with one of ``names`` are one point."""

    places: Places
    chainages: Floats
    depths: Floats
    elevations: Floats
    names: Ints

    def at(self, rows: Ints) -> "Samples":
        return Samples(*(values[rows] for values in vars(self).values()))

    def count(self) -> int:
        """A second sample from one place is no second point."""
        placed = main_grid(self.places)
        heights = np.nan_to_num(self.elevations) + 1j * np.nan_to_num(self.depths)
        places = len(
            set(zip(self.places[placed].round().tolist(), heights[placed].round().tolist(), strict=True))
        )
        return min(places or len(self.names), len(np.unique(self.names)))


@dataclass(frozen=True)
class PointCoverage:
    """``scope`` says what ground the points speak for. ``length`` and ``widest_gap`` are along the unit."""

    points: int
    requirements: list[Requirement]
    scope: Message | None = None
    length: float | None = None
    widest_gap: float | None = None


def check_coverage(
    layout: str | None, samples: Samples, facts: Mapping[str, float], bearing: float | None
) -> PointCoverage:
    count = samples.count()
    if layout is None:
        message = say(
            "The kind of unit is not stated, or differs between its rows. Give it with {setting}.",
            setting=Setting("layout"),
        )
        return PointCoverage(count, [Requirement("layout", False, message)])
    if layout == "prediction":
        return _of_prediction(count, samples, facts.get("unit_depth"))
    rule = REGIONAL.layouts[layout]
    if rule.spacing and not rule.wide and np.isfinite(samples.chainages).all():
        count = min(count, len(np.unique(samples.chainages.round())))
    width = facts.get("unit_width", np.inf)
    abreast = rule.abreast_if_wide if rule.wide and width > rule.wide else rule.abreast
    least = max(rule.least, 2 * abreast if rule.spacing else 1)
    message = say(
        "Measured points: {count}; at least {least} are needed ({cited}).",
        count=count,
        least=least,
        cited=rule.cited,
    )
    enough = Requirement("count", count >= least, message)
    if rule.spacing is None:
        return PointCoverage(count, [enough, *_at_one_place(samples.places)], say("the place of uncovering"))
    along, requirements = _along(rule, samples, facts, bearing)
    if len(along) <= abreast:
        unknown = say("The spacing cannot be checked: give each point's X and Y, or its chainage.")
        return PointCoverage(count, [enough, *requirements, Requirement("spacing", False, unknown)])
    length, gap = (
        round(float(each), 1) for each in (np.ptp(along), (along[abreast:] - along[:-abreast]).max())
    )
    message = say(
        "Points needed in every {spacing} m: {abreast}. At their sparsest, that many take {gap} m ({cited}).",
        spacing=rule.spacing,
        abreast=abreast,
        gap=gap,
        cited=rule.cited,
    )
    requirements.append(Requirement("spacing", gap <= rule.spacing, message))
    if length < rule.spacing / 2:
        message = say(
            "The points span only {length} m. Check that their positions are in metres.", length=length
        )
        requirements.append(Requirement("length", False, message))
    scope = say("the {length} m between the first and the last point", length=length)
    if (stated := facts.get("unit_length")) is not None:
        message = say(
            "The points span {length} m of the unit's {stated} m. At most {spacing} m may lie beyond them.",
            length=length,
            stated=stated,
            spacing=rule.spacing,
        )
        requirements.append(Requirement("length", stated - length <= rule.spacing, message))
    return PointCoverage(count, [enough, *requirements], scope, length, gap)


def _at_one_place(places: Places) -> list[Requirement]:
    known = places[~np.isnan(places)]
    if not len(known) or np.abs(known - known.mean()).max() <= UNCOVERING_REACH:
        return []
    return [Requirement("across", False, say("The points lie too far apart to be of one uncovering."))]


def _along(
    rule: CheckPoints, samples: Samples, facts: Mapping[str, float], bearing: float | None
) -> tuple[Floats, list[Requirement]]:
    """The points' rising distances in the direction of advance, and whether those can be trusted."""
    width, placed, requirements = facts.get("unit_width"), main_grid(samples.places), []
    if rule.wide and width is None:
        message = say(
            "A panel's width decides how many points it needs. Give it with {setting}.",
            setting=Setting("unit_width"),
        )
        requirements.append(Requirement("width", False, message))
    by_chainage = np.isfinite(samples.chainages).all()
    if by_chainage:
        along = samples.chainages[np.unique(samples.names, return_index=True)[1]]
    if not placed.any():
        return np.sort(along if by_chainage else []), requirements
    places = samples.places[placed]
    footprint = Footprint.of(places[np.unique(places.round(), return_index=True)[1]], bearing)
    most = width or 2 * REGIONAL.strip_side.metres + ROADWAY
    if rule.wide and width:
        message = say(
            "The points spread over {across} m of the panel's width of {width} m, and must not lie in "
            "one line.",
            across=footprint.width,
            width=width,
        )
        requirements.append(Requirement("across", LEAST_ACROSS * width <= footprint.width <= most, message))
        if footprint.length <= width and bearing is None and not by_chainage:
            message = say(
                "The points do not show the direction of advance. Give it with {setting}.",
                setting=Setting("bearing"),
            )
            requirements.append(Requirement("bearing", False, message))
    elif not rule.wide and footprint.width > most and not by_chainage:
        message = say(
            "The points do not lie along one straight strip. Give their chainages, or divide the unit."
        )
        requirements.append(Requirement("across", False, message))
    return np.sort(along if by_chainage else footprint.local.real), requirements


def _of_prediction(count: int, samples: Samples, deepest: float | None) -> PointCoverage:
    rule = REGIONAL.prediction
    # The floor's elevation shows the dip. Depth does so only under level ground.
    levels = samples.elevations if np.isfinite(samples.elevations).all() else samples.depths
    known = main_grid(samples.places) & np.isfinite(levels)
    if not known.any():
        message = say("The spread of the points cannot be checked: give their X, Y and depth or elevation.")
        return PointCoverage(count, [Requirement("strike_and_dip", False, message)])
    offsets = samples.places[known] - samples.places[known].mean()
    rises = levels[known] - levels[known].mean()
    east, north = np.linalg.lstsq(np.column_stack([offsets.real, offsets.imag]), rises, rcond=1e-3)[0]
    if np.hypot(east, north) > 1e-6:
        local = offsets * np.exp(-1j * np.arctan2(north, east))
    else:  # A level seam has no dip.
        local = Footprint.of(offsets, None).local
    strike, dip = _positions(local.imag), _positions(local.real)
    message = say(
        "Positions along the strike: {strike}, and along the dip: {dip}; {along_strike} and {along_dip} are "
        "needed ({cited}).",
        strike=strike,
        dip=dip,
        along_strike=rule.along_strike,
        along_dip=rule.along_dip,
        cited=rule.cited,
    )
    spread = strike >= rule.along_strike and dip >= rule.along_dip and count >= rule.along_dip
    requirements = [Requirement("strike_and_dip", spread, message)]
    depth = float(np.fmax.reduce(samples.depths))
    if deepest is not None:
        message = say(
            "The deepest point lies at {depth} m, and must reach the unit's deepest place, at {deepest} m "
            "({cited}).",
            depth=depth,
            deepest=deepest,
            cited=rule.cited,
        )
        requirements.append(Requirement("deepest", depth >= deepest - DEPTH_SLACK, message))
    return PointCoverage(count, requirements, say("the ground among the points, and nothing deeper"))


def _positions(distances: Floats) -> int:
    count, last = 0, -np.inf
    for distance in np.sort(distances).tolist():
        if distance - last >= APART:
            count, last = count + 1, distance
    return count

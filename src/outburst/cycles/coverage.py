"""Whether a test's holes are those that the regulation asks for, and how far ahead they reach."""

from functools import lru_cache
from typing import NamedTuple

from outburst.cycles.evidence import is_probe
from outburst.cycles.hole_rules import (
    CoverageInputs,
    badly_aimed,
    counted_depth,
    shortened,
    too_few,
    too_shallow,
    unprojected,
    unsampled,
    unsound,
)
from outburst.cycles.holes import DrilledHole, Holes, as_drilled, standard_holes
from outburst.cycles.naming import A_LONGWALL, A_ROADWAY
from outburst.cycles.patterns import stands_for_all, with_pattern
from outburst.cycles.terms import Terms
from outburst.language import say
from outburst.records.entries import Drilling
from outburst.records.notices import Notice

_FROM_PATTERN = Notice(
    "standard_pattern",
    "informs",
    say("What is not recorded of the holes is taken from the mine's standard pattern."),
)

_NO_HOLES = Notice(
    "holes_unknown",
    "holds",
    say(
        "The holes are not recorded. Give each hole's number, depth and angles, or the face's standard "
        "pattern."
    ),
)


class HoleCoverage(NamedTuple):
    """``holes`` are as counted: to their tested depth, with angles off the direction of advance.

    With ``faults`` the test is not a whole one. With ``unknowns`` it is, but gives no ``reach``, which is the
    shortest projection. ``remarks`` only inform. ``probed`` is how far ahead its probe hole reaches.
    """

    drilled: CoverageInputs
    holes: Holes
    faults: tuple[Notice, ...]
    unknowns: tuple[Notice, ...] = ()
    remarks: tuple[Notice, ...] = ()
    reach: float | None = None
    deepest: float | None = None
    probed: float | None = None


def coverage_of(entry: Drilling, kind: str | None, terms: Terms) -> HoleCoverage:
    design, rules, stated = terms.design, terms.rules.cycle, entry.stated
    length = max(stated.face_length or 0, design.length or 0) or None
    face_type = _face_type(
        entry.circumstances.get("face_type", ""), design.type, entry.occasion.face or "", bool(length)
    )
    holes, probes = list[DrilledHole](), list[DrilledHole]()
    for hole in entry.holes:
        # A measure hole is long and has no readings either.
        probing = hole.probe or (not hole.readings and kind != "measures" and is_probe(hole, rules))
        (probes if probing else holes).append(as_drilled(hole, face_type == "uncovering", rules))
    dips = [dip for dip in (stated.seam_dip, design.seam_dip) if dip is not None]
    # Fewer holes suffice in a steep seam, but its measures must reach further.
    dip = max(dips, default=None) if kind == "measures" else min(dips, default=None)
    bearing = design.bearing if stated.bearing is None else stated.bearing
    pattern = (
        design.measures
        if kind == "measures"
        else design.effect_check
        if kind == "effect_check"
        else design.prediction
    )
    return _coverage(
        CoverageInputs(
            tuple(holes),
            tuple(probes),
            kind,
            face_type,
            stated.hole_count,
            stated.projection,
            dip,
            bearing if entry.by_compass else None,
            length,
            pattern or (),
            rules,
        )
    )


@lru_cache(maxsize=1024)
def _face_type(written: str | None, declared: str | None, name: str, has_length: bool) -> str | None:
    """``written`` is the sheet's: empty if it is silent, and ``None`` if it is not understood."""
    if "uncovering" in (written, declared):
        return "uncovering"
    if written != "":
        return written if declared in (None, written) else None
    if declared:
        return declared
    # Where nobody says, a face is what it is named. One with a face's length may be a longwall.
    if A_LONGWALL.search(name):
        return None if A_ROADWAY.search(name) else "longwall"
    return None if has_length and not A_ROADWAY.search(name) else "heading"


@lru_cache(maxsize=1024)
def _coverage(drilled: CoverageInputs) -> HoleCoverage:
    recorded = _off_the_heading(drilled.holes, drilled.bearing)
    holes = with_pattern(recorded, standard_holes(drilled.pattern) or _fan_of(recorded, drilled))
    if not holes or not all(hole.name for hole in holes):
        return HoleCoverage(drilled, (), (_NO_HOLES,))
    remarks = [_FROM_PATTERN] if holes != recorded and drilled.pattern else []
    deepest = max((hole.depth for hole in holes if hole.depth is not None), default=None)
    faults = [*too_few(holes, drilled), *unsound(holes)]
    if drilled.kind != "measures":
        faults += [*too_shallow(holes, drilled), *unsampled(holes, drilled)]
        holes = tuple(hole._replace(depth=counted_depth(hole, drilled)) for hole in holes)
        remarks += shortened(recorded, holes) if not faults else []
    unknowns = list(unprojected(holes, drilled))
    if not (faults or unknowns):
        unknowns = list(badly_aimed(holes, recorded, drilled))
    reach = None if faults or unknowns else min(hole.projection or 0 for hole in holes)
    reach = reach and no_more_than_stated(reach, drilled.stated_projection)
    probed = max(
        (hole.projection or 0 for hole in _off_the_heading(drilled.probes, drilled.bearing)), default=None
    )
    return HoleCoverage(
        drilled, holes, tuple(faults), tuple(unknowns), tuple(remarks), reach, deepest, probed
    )


def no_more_than_stated(reach: float, *stated: float | None) -> float:
    """A sheet's own figure for the shortest projection holds where it is the shorter."""
    return min([reach, *(each for each in stated if each is not None)])


def _off_the_heading(holes: Holes, bearing: float | None) -> Holes:
    """No compass shows a negative bearing: with one, the angles are offsets already."""
    start = 0 if bearing is None or any((hole.angle or 0) < 0 for hole in holes) else bearing
    return tuple(
        hole if hole.angle is None else hole._replace(angle=round((hole.angle - start + 180) % 360 - 180, 6))
        for hole in holes
    )


def _fan_of(recorded: Holes, drilled: CoverageInputs) -> Holes:
    """Measures that are given by their count, depth and widest angle are a fan to either side."""
    if drilled.kind != "measures" or not stands_for_all(recorded) or (drilled.stated_count or 0) < 3:
        return ()
    _, depth, angle, dip, *_ = recorded[0]
    if depth is None or angle is None or dip is None:
        return ()
    return tuple(DrilledHole(str(at), depth, side * abs(angle), dip) for at, side in enumerate((-1, 0, 1), 1))

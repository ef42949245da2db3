"""A test's holes in plan, and a face's readings along its chainage."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from outburst.cycles.holes import DrilledHole
from outburst.cycles.lines import FaceState, LedgerLine, WorstReading
from outburst.language import Text, say
from outburst.report.charts import AMBER, BLUE, GREEN, GREY, RED, Spec, category, chart, data, layer, number
from outburst.report.cycle_wording import with_unit

WIDTH, MOST_TESTS = 760, 200
SKETCH_WIDTH, SKETCH_HEIGHT = 560, 300
# A sketch's roadway, and the distance between a longwall's holes. Neither is recorded, so neither is to
# scale.
HALF_WIDTH, BEHIND, APART = 2.0, 2.0, 2.0


def hole_sketch(
    holes: Sequence[DrilledHole],
    longwall: bool = False,
    allowed: float = 0.0,
    measures: Sequence[DrilledHole] = (),
    worst: WorstReading | None = None,
) -> Spec:
    """The face advances to the right. ``measures`` are the holes that an effect check lies among."""
    half = APART * len(holes) / 2 if longwall else HALF_WIDTH
    own, others = _plan(holes, half * longwall), _plan(measures, half * longwall)
    ahead = max(own["x2"] + others["x2"]) + 1.5
    aside = max(half, *map(abs, own["y2"] + others["y2"])) + 1
    pixels = min(SKETCH_WIDTH / (ahead + BEHIND), SKETCH_HEIGHT / (2 * aside))
    x = number("x", say("Metres ahead of the face"), scale={"domain": [-BEHIND, ahead], "nice": False})
    axes = {"x": x, "y": number("y", None, axis=None, scale={"domain": [aside, -aside], "nice": False})}
    spans = axes | {"x2": {"field": "x2"}, "y2": {"field": "y2"}}
    ends = data(x=own["x2"], y=own["y2"], text=[hole.name for hole in holes])
    layers = [layer("rect", data(x=[-BEHIND], x2=[0], y=[-half], y2=[half]), spans, color=GREY, opacity=0.45)]
    if allowed:
        ground = data(x=[0], x2=[allowed], y=[-half], y2=[half])
        label = data(x=[allowed], y=[-half if longwall else half], text=[f"{allowed:.1f} m"])
        layers.append(layer("rect", ground, spans, color=GREEN, fillOpacity=0.15, stroke=GREEN))
        layers.append(
            layer(
                "text",
                label,
                axes | {"text": {"field": "text"}},
                color=GREEN,
                align="left",
                dx=4,
                dy=-7,
                fontWeight=700,
                fontSize=13,
            )
        )
    layers += [
        layer("rule", data(**others), spans, color=AMBER, strokeDash=[5, 3]),
        layer("rule", data(**own), spans, color=BLUE, strokeWidth=2),
        layer("text", ends, axes | {"text": {"field": "text"}}, align="left", dx=9, fontSize=13),
    ]
    if worst and worst.depth and worst.value >= worst.limit:
        struck = [hole._replace(depth=worst.depth) if hole.name == worst.hole else hole for hole in holes]
        found = _plan(struck, half * longwall)
        at = [place for place, hole in enumerate(holes) if hole.name == worst.hole]
        marks = data(x=[found["x2"][place] for place in at], y=[found["y2"][place] for place in at])
        layers.append(layer("square", marks, axes, color=RED, size=130, opacity=1))
    return chart(*layers, width=round(pixels * (ahead + BEHIND)), height=round(pixels * 2 * aside))


def _plan(holes: Sequence[DrilledHole], half_face: float) -> dict[str, list[float]]:
    """Where each hole begins and ends. A longwall's are spread along its face."""
    collars = [half_face * ((2 * place + 1) / len(holes) - 1) for place in range(len(holes))]
    reaches = [hole.projection or 0 for hole in holes]
    sideways = [
        reach * math.tan(math.radians(min(max(hole.angle or 0, -80), 80)))
        for reach, hole in zip(reaches, holes, strict=True)
    ]
    ends = [collar + side for collar, side in zip(collars, sideways, strict=True)]
    return {"x": [0.0] * len(holes), "y": collars, "x2": reaches, "y2": ends}


class Strip(NamedTuple):
    """A face's tests at their ``places`` on the axis ``x``, which is ``bare`` between panels.

    ``present`` is where the face has got to. A ``direction`` of 0 says that the places are no metres.
    """

    lines: Sequence[LedgerLine]
    places: Sequence[float]
    present: float
    direction: int
    x: Spec
    bare: Spec
    readings: list[Spec]
    lanes: Spec


def strip_of(face: FaceState, most_tests: int = MOST_TESTS, ahead: float = 0.0) -> Strip:
    """A panel for each indicator, and the ground that is covered, up to so many metres ``ahead`` at least."""
    lines = face.lines[-most_tests:]
    places, title, direction = _places(lines, face)
    spans, present = _ground(lines, places, direction), places[-1] + direction * (face.driven or 0)
    ends = [*places, present + direction * ahead, *(end for _, *both in spans for end in both)]
    margin = 0.02 * (max(ends) - min(ends)) or 1
    scale = {"domain": [min(ends) - margin, max(ends) + margin], "nice": False, "reverse": direction < 0}
    x = number("x", title, scale=scale, axis={"format": "~f", "tickMinStep": 1})
    keys = list(dict.fromkeys(key for line in lines for key in line.judgement.greatest))
    bare = x | {"axis": {"labels": False, "title": None, "ticks": False, "tickMinStep": 1}}
    readings = [_readings(lines, places, key, bare) for key in keys]
    return Strip(lines, places, present, direction, x, bare, readings, _lanes(spans, x))


def stacked(panels: Sequence[Spec]) -> Spec:
    shared = [{key: panel.pop(key) for key in ("config", "padding")} for panel in panels]
    return {"vconcat": panels, "spacing": 8, **shared[0]}


def _places(lines: Sequence[LedgerLine], face: FaceState) -> tuple[list[float], Text, int]:
    """The chainage, or else the advance so far, or else the test's number, which has no direction."""
    chainages = [line.test.occasion.chainage for line in lines if line.test.occasion.chainage]
    if (
        len(chainages) == len(lines)
        and len({each.datum for each in chainages}) == 1
        and (len(set(chainages)) > 1 or len(lines) == 1)
    ):
        return [each.metres for each in chainages], say("Chainage (m)"), face.direction
    steps = [
        line.driven
        for line in lines[:-1]
        if line.driven is not None or line.decision in ("may_advance", "incomplete")
    ]
    if None not in steps and any(steps):
        return (
            list(accumulate((line.driven or 0 for line in lines[:-1]), initial=0.0)),
            say("Advance since the first test shown (m)"),
            1,
        )
    return (
        [float(at + 1) for at in range(len(face.lines) - len(lines), len(face.lines))],
        say("Test number"),
        0,
    )


_LANES = {
    "tested": (say("Tested ground"), BLUE),
    "measures": (say("Measures"), AMBER),
    "allowed": (say("Allowed"), GREEN),
    "overrun": (say("Overrun"), RED),
}


def _ground(
    lines: Sequence[LedgerLine], places: Sequence[float], direction: int
) -> list[tuple[str, float, float]]:
    spans = []
    for line, place in zip(lines, places, strict=True):
        stretches = {
            "measures" if line.test.kind == "measures" else "tested": (0.0, line.coverage.reach or 0.0),
            "allowed": (0.0, line.allowed_advance),
            "overrun": ((line.driven or 0) - line.overrun, line.driven or 0),
        }
        for lane, (start, stop) in stretches.items():
            if direction and stop > start:
                spans.append((lane, place + direction * start, place + direction * stop))
            elif stop > start or lane == "measures":
                spans.append((lane, place - 0.4, place + 0.4))
    return spans


def _readings(lines: Sequence[LedgerLine], places: Sequence[float], key: str, x: Spec) -> Spec:
    read = [
        (place, *line.judgement.greatest[key], line.test.kind)
        for line, place in zip(lines, places, strict=True)
        if key in line.judgement.greatest
    ]
    at, values, limits, kinds = zip(*read, strict=True)
    colours = [RED if value >= limit else BLUE for value, limit in zip(values, limits, strict=True)]
    shapes = ["diamond" if kind == "effect_check" else "circle" for kind in kinds]
    points = data(x=at, y=values, colour=colours, shape=shapes, order=range(len(at)))
    axes = {"x": x, "y": number("y", with_unit(key), scale={"domainMax": 1.15 * max(values + limits)})}
    left, right = x["scale"]["domain"]
    stepped = sorted(zip(at, limits, strict=True))
    limit = data(
        x=[left, *(place for place, _ in stepped), right],
        y=[each for _, each in (stepped[0], *stepped, stepped[-1])],
    )
    marks = {"color": category("colour", scale=None), "shape": category("shape", scale=None)}
    return chart(
        layer("line", limit, axes, color=RED, strokeDash=[5, 3], strokeWidth=1.2, interpolate="step-after"),
        layer("line", points, axes | {"order": {"field": "order"}}, color=GREY, strokeWidth=1),
        layer("point", points, axes | marks, filled=True, size=60, opacity=1),
        width=WIDTH,
        height=130,
    )


def _lanes(spans: Sequence[tuple[str, float, float]], x: Spec) -> Spec:
    lanes, starts, stops = zip(*spans, strict=True) if spans else ((), (), ())
    bars = data(
        lane=[_LANES[lane][0] for lane in lanes],
        colour=[_LANES[lane][1] for lane in lanes],
        x=starts,
        x2=stops,
    )
    y = category("lane", scale={"domain": [str(name) for name, _ in _LANES.values()]})
    encoding = {"x": x, "x2": {"field": "x2"}, "y": y, "color": category("colour", scale=None)}
    return chart(
        layer("bar", bars, encoding, opacity=0.65, stroke="white"), width=WIDTH, height=20 * len(_LANES)
    )

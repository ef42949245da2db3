"""The plan to scale, and gas against depth."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from outburst.assessment.positions import Places
from outburst.language import Text, say
from outburst.regions.conclusion import ConcludedRegion
from outburst.regions.options import XAxis
from outburst.regions.plan import SeamPlan, point_names, point_values
from outburst.regions.point_states import PointState, point_states
from outburst.regions.trends import SeamTrend
from outburst.report.charts import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    MOST_POINTS,
    RED,
    Spec,
    category,
    chart,
    data,
    layer,
    number,
)
from outburst.report.document import Badge
from outburst.report.region_labels import Label, place_labels
from outburst.report.wording import VERDICTS, WARNINGS
from outburst.rules.verdicts import VERDICTS as VERDICT_NAMES
from outburst.rules.wording import reading_name, reading_unit

# In pixels. With its axes, the plan fills the width of an A4 page without being shrunk.
WIDTH, HEIGHT, LEAST_SIDE, MARGIN = 590, 640, 240, 50
POINT_FONT, UNIT_FONT = 11, 14
MOST_LABELS, LONGEST_NAME, MOST_ANCHORS = 400, 24, 12
INK = "#222"
_STAR = "M0,-1L.22,-.31L.95,-.31L.36,.12L.59,.81L0,.38L-.59,.81L-.36,.12L-.95,-.31L-.22,-.31Z"


class _Look(NamedTuple):
    """A shape goes with each colour, for black-and-white print."""

    title: Text
    colour: str
    shape: str
    size: int = 60


@dataclass(frozen=True)
class _Frame:
    """One ``scale`` for both axes, in pixels to the metre. ``corner`` is on the map, at the lower left."""

    corner: complex
    scale: float
    pixels: complex

    @classmethod
    def around(cls, plan: SeamPlan) -> "_Frame":
        centres, radii = plan.circles()
        reach = np.concatenate([plan.points.places, centres + radii * (1 + 1j), centres - radii * (1 + 1j)])
        ends = np.array([[each.min(), each.max()] for each in (reach.real, reach.imag)])
        spans = np.diff(ends).ravel()
        scale = float(np.min((np.array([WIDTH, HEIGHT]) - 2 * MARGIN) / np.maximum(spans, 100)))
        pixels = complex(*np.maximum(np.ceil(spans * scale + 2 * MARGIN), LEAST_SIDE))
        return cls(complex(*ends.mean(axis=1)) - pixels / scale / 2, scale, pixels)

    def in_pixels(self, places: Places) -> Places:
        return (places - self.corner) * self.scale

    def axes(self, x_axis: XAxis) -> Spec:
        east, north = "XY" if x_axis == "east" else "YX"
        return {
            "x": self._axis("x", say("East, {letter} (m)", letter=east), self.corner.real, self.pixels.real),
            "y": self._axis(
                "y", say("North, {letter} (m)", letter=north), self.corner.imag, self.pixels.imag
            ),
        }

    def _axis(self, name: str, title: Text, start: float, pixels: float) -> Spec:
        scale = {"domain": [start, start + pixels / self.scale], "nice": False, "zero": False}
        ticks = {"format": "d", "tickCount": int(pixels // 110) + 1, "labelFlush": False}
        return number(name, title, scale=scale, axis=ticks)


def plan_chart(region: ConcludedRegion, plan: SeamPlan) -> Spec:
    frame = _Frame.around(plan)
    axes = frame.axes(region.plan.x_axis)
    return chart(
        _circles(plan, frame, axes),
        _symbols(region, plan, axes),
        *_texts(_placed_labels(region, plan, frame), frame, axes),
        width=int(frame.pixels.real),
        height=int(frame.pixels.imag),
    )


def _circles(plan: SeamPlan, frame: _Frame, axes: Spec) -> Spec:
    centres, radii = plan.circles()
    # A symbol's size is the area of the square around it.
    circles = data(x=centres.real, y=centres.imag, size=(2 * radii * frame.scale) ** 2)
    style = {"fill": RED, "fillOpacity": 0.1, "stroke": RED, "strokeWidth": 1, "opacity": 1}
    return layer("point", circles, axes | {"size": number("size", None, scale=None)}, **style)


def _looks(region: ConcludedRegion) -> list[_Look]:
    """One for each ``PointState``, and then a past outburst's."""
    passes, held, in_danger = (say("Point: {state}", state=_badge(region, code).text) for code in range(3))
    return [
        _Look(passes, GREEN, "circle"),
        _Look(held, AMBER, "triangle-up"),
        _Look(in_danger, RED, "square"),
        _Look(say("Point passes, but its unit does not"), GREY, "diamond"),
        _Look(say("Failed point"), INK, "cross", 200),
        _Look(say("Past outburst"), INK, _STAR, 220),
    ]


def _badge(region: ConcludedRegion, severity: int) -> Badge:
    verdict = VERDICTS[VERDICT_NAMES[severity]]
    return verdict if region.points.warnings is None else WARNINGS[verdict.tone]


def _symbols(region: ConcludedRegion, plan: SeamPlan, axes: Spec) -> Spec:
    looks, states = _looks(region), point_states(region)[plan.points.rows]
    severity = region.points.severity[plan.points.rows]
    passing, others = np.flatnonzero(severity == 0), np.flatnonzero(severity)
    passing = passing[np.linspace(0, len(passing) - 1, min(len(passing), MOST_POINTS)).astype(int)]
    shown = np.r_[passing, others[np.argsort(states[others], kind="stable")]]  # The gravest lie on top.
    kinds = np.r_[states[shown], np.full(len(plan.outbursts.rows), len(looks) - 1)]
    places = np.r_[plan.points.places[shown], plan.outbursts.places]
    titles, sizes = np.array([str(look.title) for look in looks]), np.array([look.size for look in looks])
    if len(shown) > MOST_LABELS:
        sizes[: PointState.FAILED] = 12
    used = np.unique(kinds)

    def by_kind(choices: list[str]) -> Spec:
        scale = {"domain": titles[used].tolist(), "range": [choices[kind] for kind in used]}
        return category("kind", scale=scale, legend={"orient": "bottom", "title": None, "columns": 3})

    encoding = axes | {
        "color": by_kind([look.colour for look in looks]),
        "shape": by_kind([look.shape for look in looks]),
        "size": number("size", None, scale=None),
    }
    values = data(x=places.real, y=places.imag, kind=titles[kinds], size=sizes[kinds])
    return layer("point", values, encoding, filled=True, opacity=1)


def _placed_labels(region: ConcludedRegion, plan: SeamPlan, frame: _Frame) -> list[tuple[Label, complex]]:
    """Failed points and units come first. Where the others' readings would crowd out a name, they go."""
    rows, pixels = plan.points.rows, frame.in_pixels(plan.points.places)
    failed, names = region.ground.failed[rows], point_names(region.points.table)
    order = np.lexsort([-region.points.severity[rows], ~failed])[:MOST_LABELS]
    points = [
        Label([names[rows[at]][:LONGEST_NAME], *values.split()], [pixels[at]], POINT_FONT, bool(failed[at]))
        for at, values in zip(order, point_values(region.points, rows[order]), strict=True)
    ]
    first = [label for label in points if label.bold]
    others = points[len(first) :]
    first += [*_unit_labels(region, plan, pixels), *_event_labels(region, plan, frame)]
    symbols = np.r_[pixels, frame.in_pixels(plan.outbursts.places)]
    placed = place_labels(first + others, symbols, frame.pixels)
    if len(placed) == len(first + others):
        return placed
    return place_labels(
        first + [replace(each, lines=each.lines[:1]) for each in others], symbols, frame.pixels
    )


def _unit_labels(region: ConcludedRegion, plan: SeamPlan, pixels: Places) -> list[Label]:
    """Each stands over its unit, with room left for the points' own labels."""
    labels, room = [], POINT_FONT * 1.5j
    for unit in sorted(region.units, key=lambda unit: -unit.severity)[:MOST_LABELS]:
        own = pixels[np.isin(plan.points.rows, unit.rows)]
        if unit.name and len(own):
            highest, lowest = own.imag.max(), own.imag.min()
            middle = own[np.argsort(np.abs(own - own.mean()))][:MOST_ANCHORS]
            anchors = [
                own.real.mean() + highest * 1j + room,
                own.real.mean() + lowest * 1j - room,
                *middle,
            ]
            text = say(
                "{name}: {value}", name=unit.name[:LONGEST_NAME], value=_badge(region, unit.severity).text
            )
            labels.append(Label([str(text)], anchors, UNIT_FONT, bold=True))
    return labels


def _event_labels(region: ConcludedRegion, plan: SeamPlan, frame: _Frame) -> list[Label]:
    events = region.register.events if region.register else []
    marks = zip(plan.outbursts.rows[:MOST_LABELS], frame.in_pixels(plan.outbursts.places), strict=False)
    return [Label([events[number].label[: 2 * LONGEST_NAME]], [place], POINT_FONT) for number, place in marks]


def _texts(placed: list[tuple[Label, complex]], frame: _Frame, axes: Spec) -> list[Spec]:
    """A layer for each font."""
    fonts: dict[tuple[float, bool], list[tuple[complex, str]]] = {}
    for label, centre in placed:
        fonts.setdefault((label.size, label.bold), []).extend(label.lines_around(centre))
    layers = []
    for (size, bold), lines in fonts.items():
        places = np.array([pixel for pixel, _ in lines]) / frame.scale + frame.corner
        values = data(x=places.real, y=places.imag, label=[line for _, line in lines])
        font = {"fontSize": size, "fontWeight": "bold" if bold else "normal", "color": INK}
        layers.append(layer("text", values, axes | {"text": category("label")}, **font))
    return layers


def trend_chart(found: SeamTrend) -> Spec:
    trend = found.trend
    title: Text = f"{reading_name(found.key)} ({reading_unit(found.key)})"
    axes = {"x": number("x", f"{reading_name('depth')} (m)", scale={"zero": False}), "y": number("y", title)}
    depths = np.linspace(trend.depths[0], trend.depths[-1], 40)
    line = trend.line(depths)
    band = data(x=depths, y=(line + trend.below).clip(0), top=(line + trend.above).clip(0))
    kept = np.argsort(trend.values)[
        np.linspace(0, len(trend.values) - 1, min(len(trend.values), MOST_POINTS)).astype(int)
    ]
    return chart(
        layer("area", band, axes | {"y2": {"field": "top"}}, color=GREY, opacity=0.18),
        layer("line", data(x=depths, y=line.clip(0)), axes, color=GREY),
        layer("rule", data(y=[found.limit]), {"y": axes["y"]}, color=RED, strokeDash=[5, 3]),
        layer(
            "circle", data(x=trend.depths[kept], y=trend.values[kept]), axes, color=BLUE, opacity=0.6, size=26
        ),
    )

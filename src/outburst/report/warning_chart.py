"""A face along one axis: its tests, its methane, its forecast, and the structures in its way."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from outburst.cycles.lines import FaceState
from outburst.language import Text, say
from outburst.records.entries import FaceTest
from outburst.report.charts import AMBER, BLUE, GREY, RED, Spec, category, chart, data, layer, number
from outburst.report.cycle_charts import WIDTH, Strip, stacked, strip_of
from outburst.warning.forecasts import FaceForecast
from outburst.warning.moments import over_by
from outburst.warning.signs import sensor_title
from outburst.warning.warner import FaceWarning, Warner

MOST_TESTS, SHOWN_AHEAD, HEIGHT = 60, 100.0, 96
LONGEST_SERIES = timedelta(days=120)
STRUCTURE = "#7b4fa3"
_COLOURS = {"red": RED, "amber": AMBER, "green": BLUE}


def warning_chart(warner: Warner, face: FaceState, warning: FaceWarning) -> Spec:
    near = [each.distance for each in face.structures if each.distance <= SHOWN_AHEAD]
    strip = strip_of(face, MOST_TESTS, max(near, default=0) + 3 * bool(near))
    panels = [
        *strip.readings,
        *_methane(warner, face, warning, strip),
        *_forecast(warner, face, warning, strip),
    ]
    panels.append(strip.lanes)
    for panel in panels:
        panel["layer"] += _landmarks(face, strip, labelled=panel is panels[0], last=panel is strip.lanes)
    return stacked(panels) | {"resolve": {"scale": {"color": "independent"}}}


def _landmarks(face: FaceState, strip: Strip, labelled: bool, last: bool) -> list[Spec]:
    """The face and each structure, as lines through every panel."""
    if not strip.direction:
        return []
    marks: list[tuple[float, Text, str]] = [(strip.present, say("Face now"), GREY)]
    marks += [
        (strip.present + strip.direction * metres, name, STRUCTURE) for metres, name in _structures(face)
    ]
    low, high = strip.x["scale"]["domain"]
    layers, x = [], {"x": strip.x if last else strip.bare}
    for order, (place, name, colour) in enumerate(each for each in marks if low <= each[0] <= high):
        mark = data(x=[place], name=[name])
        layers.append(layer("rule", mark, x, color=colour, strokeWidth=2 if order else 1))
        if labelled:
            text = x | {"text": {"field": "name"}}
            layers.append(layer("text", mark, text, color=colour, y=-6 - 13 * bool(order), limit=160))
    return layers


def _structures(face: FaceState) -> list[tuple[float, Text]]:
    """Metres from the face to those ahead of it, and to those of its set-up that it has passed."""
    found = {each.distance: each.name for each in face.structures}
    for each in (face.terms.design.structures or ()) if face.chainage else ():
        for end in {each.chainage, each.end} - {None}:
            metres = round((end - face.chainage.metres) * face.direction, 3)  # type: ignore[operator, union-attr]
            found.setdefault(metres, each.name if end == each.chainage else "")
    return list(found.items())


def _methane(warner: Warner, face: FaceState, warning: FaceWarning, strip: Strip) -> list[Spec]:
    on_forms = zip(strip.places, (line.test.worst("methane") for line in strip.lines), strict=True)
    points: list[tuple[Text, float, float]] = [
        (say("On the form"), place, value) for place, value in on_forms if value is not None
    ]
    limits = {face.terms.rules.sensors.limits["face"].alarm} if points else set()
    for each in warning.sensors:
        if peaks := _peaks(warner, face, each.sensor.name, strip):
            points += [(sensor_title(each), place, peak) for place, peak in peaks.items()]
            limits.add(each.sensor.alarm)
    if not points:
        return []
    names, places, values = zip(*points, strict=True)
    # A reading beyond the sensor's range is drawn at the top.
    top = float(np.nanmax([0.0, *filter(np.isfinite, (*values, *limits))])) * 1.15
    marks = data(name=names, x=places, y=np.minimum(values, top))
    y = number("y", say("Methane (%)"), scale={"domain": [0, top]})
    axes = {"x": strip.bare, "y": y, "color": category("name", legend={"orient": "top", "offset": 4})}
    return [
        chart(
            layer("rule", data(y=sorted(limits)), {"y": y}, color=RED, strokeDash=[5, 3]),
            layer("line", marks, axes, strokeWidth=1),
            layer("circle", marks, axes, size=36, opacity=1),
            width=WIDTH,
            height=HEIGHT,
        )
    ]


def _peaks(warner: Warner, face: FaceState, sensor: str, strip: Strip) -> dict[float, float]:
    """The highest reading since the test before, at each test's place, and then at the face's."""
    ends: list[tuple[datetime, float]] = [(warner.clock + timedelta(minutes=5), strip.present)]
    for line, place in zip(strip.lines, strip.places, strict=True):
        if (over := over_by(line.test.occasion, face.terms.design)) and over < warner.clock:
            ends.append((over, place))
    ends.sort()
    start = max(ends[0][0] - timedelta(days=1), warner.clock - LONGEST_SERIES)
    assert warner.sensors
    summaries = warner.sensors.summaries(sensor, start, warner.clock).drop_nulls("maximum")
    places = pl.DataFrame(ends, {"time": pl.Datetime("ms"), "place": pl.Float64}, orient="row")
    placed = summaries.sort("time").join_asof(places, on="time", strategy="forward")
    return dict(placed.group_by("place").agg(pl.col("maximum").max()).sort("place").iter_rows())


def _forecast(warner: Warner, face: FaceState, warning: FaceWarning, strip: Strip) -> list[Spec]:
    tested = {
        line: at
        for line, at in zip(strip.lines, strip.places, strict=True)
        if isinstance(line.test, FaceTest)
    }
    placed = [*zip(tested.values(), warner.at_tests(face, list(tested)), strict=True)]
    made = [(place, each) for place, each in (*placed, (strip.present, warning.forecast)) if each]
    panels = []
    if chances := [(place, each) for place, each in made if each.chance is not None]:
        y = number("y", say("Chance"), scale={"domain": [0, 1]}, axis={"format": "%", "values": [0, 0.5, 1]})
        panels.append(_panel(chances, [each.chance for _, each in chances], {"x": strip.bare, "y": y}))
    if sized := [(place, each) for place, each in made if each.if_outburst]:
        median, low, high = np.transpose([each.if_outburst for _, each in sized])
        unit = sized[0][1].model.card.target.unit
        axes = {"x": strip.bare, "y": number("y", say("If it bursts ({unit})", unit=unit))}
        ranges = data(x=[place for place, _ in sized], y=low, y2=high)
        bars = layer("rule", ranges, axes | {"y2": {"field": "y2"}}, color=GREY, strokeWidth=4, opacity=0.4)
        panels.append(_panel(sized, median.tolist(), axes, bars))
    return panels


def _panel(
    made: Sequence[tuple[float, FaceForecast]], values: Sequence[float | None], axes: Spec, *under: Spec
) -> Spec:
    """A shape goes with each colour, as in the reports."""
    shapes = {"red": "square", "amber": "triangle", "green": "circle"}
    points = data(
        x=[place for place, _ in made],
        y=values,
        colour=[_COLOURS[each.colour] for _, each in made],
        shape=[shapes[each.colour] for _, each in made],
        order=range(len(made)),
    )
    marks = {"color": category("colour", scale=None), "shape": category("shape", scale=None)}
    return chart(
        *under,
        layer("line", points, axes | {"order": {"field": "order"}}, color=GREY, strokeWidth=1),
        layer("point", points, axes | marks, filled=True, size=60, opacity=1),
        width=WIDTH,
        height=HEIGHT,
    )

"""Charts of how a model responds to its inputs."""

from functools import partial

import numpy as np

from outburst.arrays import Floats
from outburst.assessment.behaviour import Behaviour, Curve, LimitLine, RiskMap
from outburst.language import Text, say, show
from outburst.model import Model
from outburst.model.schema import Quantity
from outburst.report.charts import BLUE, Spec, bars, category, chart, data, layer, number
from outburst.report.document import Figure, Section
from outburst.report.wording import percent
from outburst.rules.wording import citation

_INK = "#1d2630"


def titled(quantity: Quantity) -> Text:
    return (
        say("{name} ({unit})", name=quantity.title, unit=quantity.unit) if quantity.unit else quantity.title
    )


def behaviour_sections(model: Model, behaviour: Behaviour) -> list[Section]:
    inputs, ranked = model.card.inputs, np.argsort(-behaviour.importance, kind="stable")
    ranked = ranked[np.isin(ranked, model.forecaster.predictor.columns_kept(len(inputs)))]
    names, shares = [inputs[place].title for place in ranked], behaviour.importance[ranked]
    caption = say("Each indicator's share of the change in the forecast when its values are shuffled.")
    importance = Figure(
        "importance", caption, lambda: bars(names[:20], 100 * shares[:20], say("Importance (%)"))
    )
    caption = say(
        "With the {level} range; the other indicators are at their medians.", level=percent(model.confidence)
    )
    if model.card.target.labels:
        caption = say("The probability of each level; the other indicators are at their medians.")
    curves = [
        Figure(f"response-{curve.place + 1}", caption, partial(_curve, model, curve))
        for curve in behaviour.curves
    ]
    maps = [risk_figure(model, behaviour.risk_map)] if behaviour.risk_map else []
    return [
        Section(say("What drives the forecast"), [importance, *maps]),
        Section(say("Response curves"), curves),
    ]


def risk_figure(model: Model, risk_map: RiskMap) -> Figure:
    if risk_map.point is None:
        caption = say("Risk map, with the other indicators at their medians. Lines are statutory limits.")
    else:
        caption = say("Risk map, with the other indicators as at this face (◆). Lines are statutory limits.")
    return Figure("risk-map", caption, lambda: _risk_map(model, risk_map))


def _curve(model: Model, curve: Curve) -> Spec:
    target, forecast = model.card.target, curve.forecast
    points = data(x=curve.values, y=forecast.estimate, lower=forecast.lower, upper=forecast.upper)
    x = number("x", titled(model.card.inputs[curve.place]), scale={"zero": False, "nice": False})
    if forecast.probabilities is None:
        band = {"x": x, "y": number("lower", titled(target)), "y2": {"field": "upper"}}
        line = {"x": x, "y": number("y", titled(target))}
        return chart(
            layer("area", points, band, color=BLUE, opacity=0.15),
            layer("line", points, line, color=BLUE),
            width=250,
            height=170,
        )
    count = len(target.labels)
    shares = data(
        x=np.tile(curve.values, count),
        y=forecast.probabilities.T.ravel(),
        level=np.repeat(target.labels, len(curve.values)),
        rank=np.repeat(np.arange(count, 0, -1), len(curve.values)),
    )
    encoding = {
        "x": x,
        "y": number("y", say("Probability"), axis={"format": "%"}, scale={"domain": [0, 1]}),
        "color": category("level", scale={"domain": list(target.labels), "scheme": "oranges"}),
        "order": {"field": "rank"},
    }
    return chart(layer("area", shares, encoding), width=200, height=170)


def _risk_map(model: Model, risk_map: RiskMap) -> Spec:
    # Each cell is centred on its point.
    edges = [np.r_[axis[0], (axis[1:] + axis[:-1]) / 2, axis[-1]] for axis in (risk_map.x, risk_map.y)]
    x, y = (grid.ravel() for grid in np.meshgrid(edges[0][:-1], edges[1][:-1]))
    x2, y2 = (grid.ravel() for grid in np.meshgrid(edges[0][1:], edges[1][1:]))
    axes = {
        name: number(
            name,
            titled(model.card.inputs[place]),
            scale={"domain": [ends[0], ends[-1]], "nice": False, "zero": False},
            axis={"grid": False},
        )
        for name, place, ends in zip("xy", risk_map.places, edges, strict=True)
    }
    scale = {"range": ["#f7f4ee", "#f3cf8e", "#e08a5a", "#c9524a"]} | (
        {"domain": [0, 1]} if risk_map.is_probability else {}
    )
    legend = {"orient": "top", "titleLimit": 360, "gradientLength": 200} | (
        {"format": ".0%", "values": [0, 0.5, 1]} if risk_map.is_probability else {}
    )
    shade = {
        "x2": {"field": "x2"},
        "y2": {"field": "y2"},
        "color": number("risk", risk_map.title, scale=scale, legend=legend),
    }
    cells = data(x=x, y=y, x2=x2, y2=y2, risk=risk_map.risk.ravel())
    layers = [
        layer("rect", cells, axes | shade, aria=False, xOffset=-0.3, x2Offset=0.3, yOffset=0.3, y2Offset=-0.3)
    ]
    return chart(*layers, *limit_layers(axes, risk_map.lines, risk_map.point), width=380, height=290)


def limit_layers(axes: Spec, lines: list[LimitLine], face: Floats | None) -> list[Spec]:
    """Statutory lines, dashed where they hold only in some circumstances, and the face's own point."""
    layers = []
    for axis, limit, rule in lines:
        name, conditional = "xy"[axis], bool(rule.criterion.when or rule.criterion.seams)
        at = data(**{name: [limit]}, label=[f"{show(limit)} ({citation(rule)})"])
        layers.append(
            layer("rule", at, {name: axes[name]}, color=_INK, strokeDash=[5, 4] if conditional else [1, 0])
        )
        place = (
            {"y": 4, "dx": 0, "dy": -8, "angle": 90, "align": "left"}
            if name == "x"
            else {"x": "width", "dx": -4, "dy": -7, "align": "right"}
        )
        layers.append(
            layer(
                "text", at, {name: axes[name], "text": {"field": "label"}}, color=_INK, fontSize=10, **place
            )
        )
    if face is not None:
        point = data(x=face[:1], y=face[1:])
        layers.append(
            layer(
                "point",
                point,
                axes,
                shape="diamond",
                size=170,
                filled=True,
                color=_INK,
                stroke="white",
                opacity=1,
            )
        )
    return layers

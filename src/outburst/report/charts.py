"""Vega-Lite building blocks. The browser draws the text, so Chinese shows without a bundled font.

Users' text goes only into data values and titles, never into field names or expressions.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from outburst.language import Text, say

Spec = dict[str, Any]
BLUE, RED, AMBER, GREEN, GREY = "#2b5d8a", "#b3261e", "#c77700", "#2e7d43", "#6b7480"
MOST_POINTS, ROW_HEIGHT = 1500, 26
DASHES = [[10, 3], [3, 2], [6, 4], [1, 0], [8, 3, 2, 3]]
_THEME = {
    "font": '"Segoe UI", "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", sans-serif',
    "view": {"stroke": None},
    "axis": {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": 400, "gridColor": "#e9ecef"},
    "legend": {
        "labelFontSize": 11,
        "titleFontSize": 12,
        "titleFontWeight": 400,
        "labelLimit": 260,
        "layout": {"bottom": {"direction": "vertical", "margin": 3}},
    },
    "range": {"category": [BLUE, AMBER, GREEN, RED, "#7b4fa3", GREY, "#2a9d9f", "#a0522d"]},
}


def chart(*layers: Spec, width: int = 380, height: int = 260, **top: Any) -> Spec:
    """Layers drawn on shared axes, in the product's theme."""
    # The padding leaves room for the browser's font to run wider than the one that was measured.
    return {"layer": list(layers), "width": width, "height": height, "padding": 14, "config": _THEME, **top}


def data(**columns: ArrayLike | Sequence[object]) -> Spec:
    """Inline data from columns of equal length."""
    lists = [[_plain(item) for item in np.asarray(column, dtype=object)] for column in columns.values()]
    return {"values": [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]}


def number(field: str, title: Text | None, **options: Any) -> Spec:
    """A numeric axis."""
    return {"field": field, "type": "quantitative", "title": title and str(title), **options}


def category(field: str, title: Text | None = None, **options: Any) -> Spec:
    """An axis or legend of names, in the order given."""
    return {"field": field, "type": "nominal", "title": title and str(title), "sort": None, **options}


def layer(mark: str, values: Spec, encoding: Spec, **style: Any) -> Spec:
    return {"data": values, "mark": {"type": mark, **style}, "encoding": encoding}


def bars(names: Sequence[Text], values: ArrayLike, title: Text, signed: bool = False) -> Spec:
    """Horizontal bars. Signed bars are red to the right and blue to the left."""
    return coloured_bars(names, values, np.where(signed & (np.asarray(values) > 0), RED, BLUE), title)


def coloured_bars(names: Sequence[Text], values: ArrayLike, colours: ArrayLike, title: Text) -> Spec:
    encoding = {
        "y": category("name", axis={"labelLimit": 260}),
        "x": number("value", title),
        "color": category("colour", scale=None),
    }
    marks = layer("bar", data(name=names, value=values, colour=colours), encoding)
    return chart(marks, width=280, height=ROW_HEIGHT * len(names))


def dots_with_intervals(
    names: Sequence[Text], values: ArrayLike, spans: ArrayLike, colours: ArrayLike, title: Text, **axis: Any
) -> Spec:
    """A dot for each value, on a line that spans its confidence interval."""
    low, high = np.transpose(spans)
    marks = data(name=names, value=values, low=low, high=high, colour=colours)

    def at(field: str) -> Spec:
        return {
            "y": category("name", axis={"labelLimit": 260}),
            "x": number(field, title, **axis),
            "color": category("colour", scale=None),
        }

    return chart(
        layer("rule", marks, at("low") | {"x2": {"field": "high"}}, strokeWidth=2),
        layer("circle", marks, at("value"), size=70, opacity=1),
        height=ROW_HEIGHT * len(names),
        width=280,
    )


def rates_with_intervals(names: Sequence[Text], shares: Sequence[Spec], title: Text, colour: str) -> Spec:
    rates, spans = ([share[key] for share in shares] for key in ("rate", "interval"))
    return dots_with_intervals(
        names, rates, spans, [colour] * len(names), title, axis={"format": "%"}, scale={"domain": [0, 1]}
    )


def lines(series: Mapping[str, tuple[ArrayLike, ArrayLike]], x: Spec, y: Spec, columns: int = 4) -> Spec:
    """A layer with one named line for each pair of x and y values. Dashes tell them apart in print."""
    xs, ys = zip(*series.values(), strict=True)
    names = np.repeat(list(series), list(map(np.size, xs)))
    values = data(name=names, x=np.concatenate(xs), y=np.concatenate(ys), step=np.arange(len(names)))
    legend = category("name", legend={"orient": "bottom", "columns": columns, "labelLimit": 340})
    encoding = {
        "x": x,
        "y": y,
        "color": legend,
        "strokeDash": legend | {"scale": {"range": DASHES}},
        "order": number("step", None),
    }
    return layer("line", values, encoding)


def roc_chart(curves: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> Spec:
    """Each name's false and true positive rates, over the diagonal of chance."""
    x, y = number("x", say("False positive rate")), number("y", say("True positive rate"))
    chance = layer("line", data(x=[0, 1], y=[0, 1]), {"x": x, "y": y}, color=GREY, strokeWidth=0.6)
    return chart(chance, lines(curves, x, y, columns=1), width=320, height=320)


def confusion_squares(labels: Sequence[Text], counts: ArrayLike) -> Spec:
    """Rows counted by observed and predicted level."""
    counts, names = np.ravel(counts), [*map(str, labels)]
    values = data(
        observed=np.repeat(names, len(names)),
        predicted=np.tile(names, len(names)),
        count=counts,
        ink=np.where(counts > counts.max() / 2, "white", "black"),
    )
    axes = {
        "x": category("observed", say("Observed"), axis={"labelAngle": 0}),
        "y": category("predicted", say("Predicted"), scale={"reverse": True}),
    }
    shade = number("count", None, legend=None, scale={"range": ["#f4f6f8", BLUE], "zero": True})
    return chart(
        layer("rect", values, axes | {"fill": shade}),
        layer("text", values, axes | {"text": {"field": "count"}, "color": category("ink", scale=None)}),
        width=190,
        height=190,
    )


def observed_against_predicted(
    observed: ArrayLike, predicted: ArrayLike, titles: tuple[Text, Text], method: Text, band: float
) -> Spec:
    """A scatter about the line of equality, with a band such as ±15%. ``titles`` are the two axes'."""
    observed, predicted = np.asarray(observed, dtype=float), np.asarray(predicted, dtype=float)
    # Thinned evenly along the observed values, so that the largest stays in.
    spaced = np.linspace(0, len(observed) - 1, min(len(observed), MOST_POINTS)).astype(int)
    kept = np.argsort(observed)[spaced]
    ends = np.array([min(observed.min(), predicted.min()), max(observed.max(), predicted.max())])
    scale = {"domain": ends.tolist(), "nice": True, "zero": False}
    axes = {"x": number("x", titles[0], scale=scale), "y": number("y", titles[1], scale=scale)}

    def keyed(channel: str, colour: str, symbol: str) -> Spec:
        """Each layer has a legend of its own, so that its key looks like its mark."""
        legend = {"orient": "bottom", "symbolType": symbol}
        return axes | {channel: category("name", scale={"range": [colour]}, legend=legend)}

    within = say("Within ±{share}", share=f"{band:.0%}")
    spread = data(x=ends, y=ends * (1 - band), top=ends * (1 + band), name=[within] * 2)
    equality = data(x=ends, y=ends, name=[say("Forecast = observed")] * 2)
    points = data(x=observed[kept], y=predicted[kept], name=[method] * len(kept))
    return chart(
        layer("area", spread, keyed("fill", "#e4e6e9", "square") | {"y2": {"field": "top"}}, clip=True),
        layer("line", equality, keyed("stroke", GREY, "stroke"), strokeWidth=1),
        layer("circle", points, keyed("color", BLUE, "circle"), opacity=0.55, size=28),
        width=300,
        height=300,
        resolve={"scale": dict.fromkeys(("fill", "stroke", "color"), "independent")},
    )


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return value if np.isfinite(value) else None
    return value if value is None or isinstance(value, int) else str(value)

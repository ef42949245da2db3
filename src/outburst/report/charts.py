"""Vega-Lite building blocks. The browser draws the text, so Chinese shows without a bundled font.

Users' text goes only into data values and titles, never into field names or expressions.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from outburst.language import Text, say

Spec = dict[str, Any]
BLUE, RED, AMBER, GREEN, GREY = "#2b5d8a", "#b3261e", "#c77700", "#2e7d43", "#6b7480"
MOST_POINTS, ROW_HEIGHT = 1500, 26
_THEME = {
    "font": '"Segoe UI", "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", sans-serif',
    "view": {"stroke": None},
    "axis": {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": 400, "gridColor": "#e9ecef"},
    "legend": {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": 400, "labelLimit": 260},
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


def rates_with_intervals(names: Sequence[Text], shares: Sequence[Spec], title: Text, colour: str) -> Spec:
    """A dot for each rate, on a line that spans its confidence interval."""
    low, high = zip(*(share["interval"] for share in shares), strict=True)
    values = data(name=names, rate=[share["rate"] for share in shares], low=low, high=high)

    def at(field: str) -> Spec:
        x = number(field, title, axis={"format": "%"}, scale={"domain": [0, 1]})
        return {"y": category("name"), "x": x}

    return chart(
        layer("rule", values, at("low") | {"x2": {"field": "high"}}, color=colour, strokeWidth=2),
        layer("circle", values, at("rate"), color=colour, size=70, opacity=1),
        height=ROW_HEIGHT * len(names),
        width=280,
    )


def observed_against_predicted(observed: ArrayLike, predicted: ArrayLike, band: float = 0.0) -> Spec:
    """A scatter about the line of equality, with a band such as ±15%."""
    observed, predicted = np.asarray(observed, dtype=float), np.asarray(predicted, dtype=float)
    # Thinned evenly along the observed values, so that the largest stays in.
    spaced = np.linspace(0, len(observed) - 1, min(len(observed), MOST_POINTS)).astype(int)
    kept = np.argsort(observed)[spaced]
    ends = np.array([min(observed.min(), predicted.min()), max(observed.max(), predicted.max())])
    scale = {"domain": ends.tolist(), "nice": True, "zero": False}
    axes = {"x": number("x", say("Observed"), scale=scale), "y": number("y", say("Predicted"), scale=scale)}
    spread = data(x=ends, y=ends * (1 - band), top=ends * (1 + band))
    return chart(
        layer("area", spread, axes | {"y2": {"field": "top"}}, color=GREY, opacity=0.15, clip=True),
        layer("line", data(x=ends, y=ends), axes, color=GREY, strokeWidth=1),
        layer("circle", data(x=observed[kept], y=predicted[kept]), axes, color=BLUE, opacity=0.55, size=28),
        width=300,
        height=300,
    )


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return value if np.isfinite(value) else None
    return value if value is None or isinstance(value, int) else str(value)

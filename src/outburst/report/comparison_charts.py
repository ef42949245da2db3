"""Charts that set methods side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from outburst.language import Text
from outburst.report.charts import Spec, category, chart, data, layer, number

ROW_HEIGHT = 26


def coloured_bars(
    names: Sequence[Text], values: Sequence[float], colours: Sequence[str], title: Text
) -> Spec:
    encoding = {"y": category("name"), "x": number("value", title), "color": category("colour", scale=None)}
    bars = layer("bar", data(name=names, value=values, colour=colours), encoding)
    return chart(bars, height=ROW_HEIGHT * len(names), width=320)


def rates_with_intervals(
    names: Sequence[Text], shares: Sequence[Mapping[str, Any]], title: Text, colour: str
) -> Spec:
    """A dot for each rate, on a line that spans its confidence interval."""
    low, high = zip(*(share["interval"] for share in shares), strict=True)
    values = data(name=names, rate=[share["rate"] for share in shares], low=low, high=high)

    def at(field: str) -> Spec:
        return {
            "y": category("name"),
            "x": number(field, title, axis={"format": "%"}, scale={"domain": [0, 1]}),
        }

    return chart(
        layer("rule", values, at("low") | {"x2": {"field": "high"}}, color=colour, strokeWidth=2),
        layer("circle", values, at("rate"), color=colour, size=70, opacity=1),
        height=ROW_HEIGHT * len(names),
        width=280,
    )

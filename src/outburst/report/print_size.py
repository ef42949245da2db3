"""A chart laid out for a printed width. Only the plot shrinks, so that the text stays legible."""

import math
from dataclasses import dataclass, replace
from typing import Any
from xml.dom.minidom import parseString

import vl_convert

from outburst.errors import InputError
from outburst.language import say
from outburst.report.charts import Spec

MM_AN_INCH, POINTS_AN_INCH = 25.4, 72
# Printed points for each unit of a chart. Its labels of 11 units are then 8 pt, or at the least 6 pt.
USUAL_POINTS, LEAST_POINTS = 8 / 11, 6 / 11
# The plot keeps at least this share of the width, however long the labels beside it are.
LEAST_PLOT = 0.35


@dataclass(frozen=True)
class Drawing:
    """``width`` and ``height`` are in the chart's own units, and ``width_points`` is its printed width."""

    svg: str
    width: float
    height: float
    width_points: float

    def sized(self, width: float, unit: str = "") -> str:
        """The same SVG, stating another size."""
        root = parseString(self.svg).documentElement
        assert root is not None
        height = width * self.height / self.width
        root.setAttribute("width", f"{width:g}{unit}")
        root.setAttribute("height", f"{height:g}{unit}")
        return root.toxml()


def drawn(spec: Spec) -> Drawing:
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    root = parseString(svg).documentElement
    assert root is not None
    width, height = (float(root.getAttribute(side)) for side in ("width", "height"))
    return Drawing(svg, width, height, width)


def at_width(spec: Spec, width_mm: float) -> Drawing:
    """Refuses a width at which the labels would be under 6 pt."""
    points = width_mm / MM_AN_INCH * POINTS_AN_INCH
    wanted, plot = points / USUAL_POINTS, _plot_width(spec)
    spec = spec | {"padding": 4}
    beside_plot = drawn(spec).width - plot
    drawing = drawn(_stretched(spec, max(wanted - beside_plot, LEAST_PLOT * wanted) / plot))
    if points / drawing.width < LEAST_POINTS:
        needed = drawing.width * LEAST_POINTS / POINTS_AN_INCH * MM_AN_INCH
        raise InputError(
            say(
                "At {width} mm, this chart's text would be under 6 pt. Try {needed} mm or more.",
                width=width_mm,
                needed=5 * math.ceil(needed / (1 - LEAST_PLOT) / 5),
            )
        )
    return replace(drawing, width_points=points)


def _plot_width(spec: Spec) -> float:
    return float(spec["width"]) if "width" in spec else max(map(_plot_width, spec["vconcat"]))


def _stretched(spec: Spec, factor: float) -> Spec:
    """The plot keeps its shape, unless it has a line of text for each row."""
    if "vconcat" in spec:
        return spec | {"vconcat": [_stretched(each, factor) for each in spec["vconcat"]]}
    axes: dict[str, Any] = spec["layer"][0].get("encoding", {})
    named = [axes.get(axis, {}).get("type") == "nominal" for axis in "xy"]
    height = spec["height"] * (1 if named == [False, True] else factor)
    return spec | {"width": spec["width"] * factor, "height": height}

"""The plan as a DXF drawing in metres, with east along CAD's X axis."""

import re
from io import StringIO
from typing import Any

import numpy as np

from outburst.assessment.warning import WARNINGS
from outburst.errors import InputError
from outburst.language import Text, say
from outburst.regions.assumptions import stated_by_the_user, taken_for_granted
from outburst.regions.conclusion import ConcludedRegion
from outburst.regions.plan import SeamPlan, point_names, point_values
from outburst.regions.point_states import PointState, point_states
from outburst.report.region import UNTESTED
from outburst.report.wording import SIMULATED
from outburst.report.wording import VERDICTS as VERDICT_BADGES
from outburst.rules.verdicts import VERDICTS

TEXT_HEIGHT, STYLE = 2.5, "OUTBURST"
_BESIDE = TEXT_HEIGHT * (1 + 0.4j)
_RED, _AMBER, _GREEN, _MAGENTA, _PLAIN, _GREY = 1, 30, 3, 6, 7, 8  # AutoCAD's colour index


def dxf_bytes(region: ConcludedRegion) -> bytes:
    import ezdxf
    from ezdxf import units, zoom

    if not region.plan.seams:
        raise InputError(say("{name} has no X and Y to draw a plan from.", name=region.points.table.source))
    drawing = ezdxf.new("R2010", units=units.M)
    drawing.styles.add(STYLE, font="simsun.ttc")
    drawing.header["$PDMODE"], drawing.header["$PDSIZE"] = 34, TEXT_HEIGHT  # A cross in a ring.
    for number, plan in enumerate(region.plan.seams, 1):
        seam = re.sub(r"[^\w-]", "", plan.seam)[:40]
        suffix = f"_{number}_{seam}" if len(region.plan.seams) > 1 else ""
        _draw_seam(_Pen(drawing, suffix), region, plan)
    places = [place for plan in region.plan.seams for place in (*plan.points.places, *plan.circles()[0])]
    low, high = (
        complex(end(each.real for each in places), end(each.imag for each in places)) for end in (min, max)
    )
    margin = 150 + 150j
    for at, note in enumerate(_notes(region)):
        _Pen(drawing, "").text("NOTES", _PLAIN, low - 100 - (110 + 2 * TEXT_HEIGHT * at) * 1j, note)
    zoom.window(drawing.modelspace(), _point(low - margin), _point(high + margin))
    stream = StringIO()
    drawing.write(stream)
    return drawing.encode(stream.getvalue())


class _Pen:
    def __init__(self, drawing: Any, suffix: str) -> None:
        self._layers, self._suffix, self.space = drawing.layers, suffix, drawing.modelspace()

    def on(self, layer: str, colour: int) -> dict[str, Any]:
        if (name := layer + self._suffix) not in self._layers:
            self._layers.add(name, color=colour)
        return {"layer": name}

    def text(self, layer: str, colour: int, place: complex, text: Text, height: float = TEXT_HEIGHT) -> None:
        # CAD reads \U+, %% and ^ as codes, and a name must stay text.
        plain = re.sub(r"[\x00-\x20]+", " ", str(text)).translate(str.maketrans("\\%^", "＼％＾"))[:250]
        self.space.add_text(
            plain,
            height=height,
            dxfattribs=self.on(layer, colour) | {"insert": _point(place), "style": STYLE},
        )


def _draw_seam(pen: _Pen, region: ConcludedRegion, plan: SeamPlan) -> None:
    for centre, radius in zip(*plan.circles(), strict=True):
        pen.space.add_circle(_point(centre), float(radius), dxfattribs=pen.on("FAILED_GROUND", _RED))
    _draw_points(pen, region, plan)
    _name_units(pen, region, plan)
    events = region.register.events if region.register else []
    for number, place in zip(plan.outbursts.rows, plan.outbursts.places, strict=True):
        pen.space.add_point(_point(place), dxfattribs=pen.on("OUTBURSTS", _MAGENTA))
        pen.text("OUTBURSTS", _MAGENTA, place + _BESIDE, events[number].label)


def _draw_points(pen: _Pen, region: ConcludedRegion, plan: SeamPlan) -> None:
    """A failed point is on its verdict's layer like any other, and has a ring around it."""
    points, rows = region.points, plan.points.rows
    names, states = point_names(points.table), point_states(region)
    layers = [*(VERDICTS if points.warnings is None else WARNINGS), "in_held_unit"]
    for row, place, values in zip(rows, plan.points.places.tolist(), point_values(points, rows), strict=True):
        state = states[row]
        if state == PointState.FAILED:
            pen.space.add_circle(_point(place), TEXT_HEIGHT, dxfattribs=pen.on("FAILED_POINTS", _RED))
            state = PointState.IN_DANGER
        layer = pen.on(f"POINTS_{layers[state].upper()}", (_GREEN, _AMBER, _RED, _GREY)[state])
        pen.space.add_point(_point(place), dxfattribs=layer)
        pen.text("LABELS", _PLAIN, place + _BESIDE, f"{names[row]} {values}")


def _name_units(pen: _Pen, region: ConcludedRegion, plan: SeamPlan) -> None:
    for unit in region.units:
        own = plan.points.places[np.isin(plan.points.rows, unit.rows)]
        if unit.name and len(own):
            text = say("{name}: {value}", name=unit.name, value=VERDICT_BADGES[VERDICTS[unit.verdict]].text)
            over = own[own.imag.argmax()] + 3 * TEXT_HEIGHT * 1j
            pen.text("UNITS", _PLAIN, over, text, 2 * TEXT_HEIGHT)


def _notes(region: ConcludedRegion) -> list[Text]:
    points = region.points
    notes: list[Text] = [SIMULATED, UNTESTED] if points.simulated else [UNTESTED]
    if left_out := len(points.table) - sum(len(plan.points.rows) for plan in region.plan.seams):
        notes.append(say("Points left out for want of a position: {count}.", count=left_out))
    if points.set_aside:
        notes.append(say("Set aside on your word: {items}.", items=points.set_aside))
    notes += [*stated_by_the_user(region), *taken_for_granted(region)]
    notes.append(f"{points.table.source}  SHA-256 {points.table.sha256}")
    notes.append(f"{points.site.rules.source} {points.site.rules.edition}")
    return [*notes, points.outlook.model.id] if points.outlook else notes


def _point(place: complex) -> tuple[float, float]:
    return float(place.real), float(place.imag)

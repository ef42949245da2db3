"""A regional check as JSON: the fields of ``check``, with units, failed ground, outbursts and trends."""

import datetime
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from outburst.assessment.entries import InputEntry, assessment_json
from outburst.assessment.warning import WARNINGS
from outburst.language import current_language, speaking
from outburst.regions.assumptions import for_the_signers, stated_by_the_user, taken_for_granted
from outburst.regions.conclusion import ConcludedRegion, Unit
from outburst.regions.events import Event
from outburst.regions.options import XAxis
from outburst.regions.register import Register
from outburst.regions.stretches import Stretch
from outburst.regions.sums import DrainageSums
from outburst.regions.trends import SeamTrend
from outburst.rules.regional import REGIONAL
from outburst.rules.verdicts import BELOW_LIMITS, VERDICTS


class RequirementEntry(Struct):
    code: str
    met: bool
    message: str


class UnitEntry(Struct):
    """``covers`` is the ground that a pass speaks for, and null without one. ``reasons`` hold the pass.

    ``gas_pressure`` and ``gas_content`` are the highest measured.
    """

    name: str
    seam: str
    layout: str | None
    verdict: str
    warning: str | None
    covers: str | None
    first_day: datetime.date | None
    last_day: datetime.date | None
    stretches: list[Stretch]
    approver: str
    points: int
    gas_pressure: float | None
    gas_content: float | None
    tested_length: float | None
    widest_gap: float | None
    drainage: DrainageSums | None
    reasons: list[str]
    requirements: list[RequirementEntry]
    rows: list[int]


class CircleEntry(Struct):
    """Around a row of the points' sheet or of the register."""

    around: Literal["point", "outburst"]
    row: int
    seam: str
    east: float | None
    north: float | None
    radius: float


class OutburstEntry(Struct):
    """``intensity`` is the two ends of the tonnage, with null for an open one. ``fields`` are as written."""

    source: str
    sheet: str | None
    row: int
    date: datetime.date | None
    place: str
    seam: str
    depth: float | None
    elevation: float | None
    intensity: tuple[float | None, float | None]
    size_class: str
    dangerous_from_depth: float | None
    dangerous_from_elevation: float | None
    fields: tuple[tuple[str, str], ...]


class TrendEntry(Struct):
    """The line is ``intercept + slope × depth``, and its range is from ``below`` to ``above`` it."""

    seam: str
    indicator: str
    points: int
    depths: tuple[float, float]
    slope: float
    intercept: float
    below: float
    above: float
    confidence: float
    limit: float
    first_reached: float | None
    line_reaches: float | None


class RegionFields(Struct):
    """``register`` is the first of ``registers``, the files of outbursts."""

    units: list[UnitEntry]
    assumptions: list[str]
    for_the_signers: list[str]
    failed_ground: list[CircleEntry]
    outbursts: list[OutburstEntry]
    trends: list[TrendEntry]
    x_axis: XAxis
    register: InputEntry | None
    registers: list[InputEntry]


def region_json(region: ConcludedRegion) -> dict[str, Any]:
    return regional_fields(region) | assessment_json(region.points)


def regional_fields(region: ConcludedRegion) -> dict[str, Any]:
    register = region.register
    files = [InputEntry(each.name, each.sheet, each.sha256) for each in register.files] if register else []
    with speaking(current_language()):  # The locale is then looked up once, and not for each sentence.
        units = [unit_entry(region, unit) for unit in region.units]
    fields = RegionFields(
        units=units,
        assumptions=list(map(str, [*stated_by_the_user(region), *taken_for_granted(region)])),
        for_the_signers=list(map(str, for_the_signers(region))),
        failed_ground=[*_around_failed_points(region), *_around_outbursts(register)],
        outbursts=[outburst_entry(event) for event in register.events] if register else [],
        trends=[_trend(each) for each in region.trends],
        x_axis=region.plan.x_axis,
        register=files[0] if files else None,
        registers=files,
    )
    # Encoding turns NaN and infinity into null.
    return msgspec.json.decode(msgspec.json.encode(fields))


def unit_entry(region: ConcludedRegion, unit: Unit) -> UnitEntry:
    return UnitEntry(
        name=unit.name,
        seam=unit.seam,
        layout=unit.layout,
        verdict=VERDICTS[unit.verdict],
        warning=None if unit.warning is None else WARNINGS[unit.warning],
        covers=str(unit.coverage.scope) if unit.verdict == BELOW_LIMITS else None,
        first_day=unit.first_day,
        last_day=unit.last_day,
        stretches=unit.stretches,
        approver=unit.approval.post,
        points=unit.coverage.points,
        gas_pressure=_highest(region, unit, "gas_pressure"),
        gas_content=_highest(region, unit, "gas_content"),
        tested_length=unit.coverage.length,
        widest_gap=unit.coverage.widest_gap,
        drainage=unit.drainage,
        reasons=[str(each.message) for each in unit.requirements if not each.met],
        requirements=[
            RequirementEntry(each.code, bool(each.met), str(each.message)) for each in unit.requirements
        ],
        rows=region.points.table.rows[unit.rows].tolist(),
    )


def _highest(region: ConcludedRegion, unit: Unit, key: str) -> float | None:
    reading = region.points.evidence.readings.get(key)
    if reading is None or np.isnan(reading.high[unit.rows]).all():
        return None
    return float(np.nanmax(reading.high[unit.rows]))


def _around_failed_points(region: ConcludedRegion) -> list[CircleEntry]:
    rows, seams, places = region.points.table.rows, region.ground.seams, region.plan.places
    return [
        CircleEntry(
            around="point",
            row=int(rows[at]),
            seam=seams.labels[seams.codes[at]],
            east=float(places[at].real),
            north=float(places[at].imag),
            radius=REGIONAL.radius.metres,
        )
        for at in np.flatnonzero(region.ground.failed).tolist()
    ]


def _around_outbursts(register: Register | None) -> list[CircleEntry]:
    return [
        CircleEntry(
            "outburst", event.row, event.seam, event.east, event.north, REGIONAL.outburst_radius.metres
        )
        for event in (register.events if register else ())
    ]


def outburst_entry(event: Event) -> OutburstEntry:
    margin = REGIONAL.above_outburst.metres
    return OutburstEntry(
        source=event.source,
        sheet=event.sheet,
        row=event.row,
        date=event.day,
        place=event.place,
        seam=event.seam,
        depth=event.depth.low,
        elevation=event.elevation.high,
        intensity=(event.tonnes.low, event.tonnes.high),
        size_class=event.size_class,
        dangerous_from_depth=event.depth.low - margin,
        dangerous_from_elevation=event.elevation.high + margin,
        fields=event.fields,
    )


def _trend(each: SeamTrend) -> TrendEntry:
    trend = each.trend
    return TrendEntry(
        seam=each.seam,
        indicator=each.key,
        points=len(trend.depths),
        depths=(float(trend.depths[0]), float(trend.depths[-1])),
        slope=trend.slope,
        intercept=trend.intercept,
        below=trend.below,
        above=trend.above,
        confidence=trend.confidence,
        limit=each.limit,
        first_reached=each.first_reached,
        line_reaches=trend.reaches(each.limit),
    )

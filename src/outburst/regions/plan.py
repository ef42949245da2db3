"""What a plan shows, for the chart and for CAD alike. Only failed ground has an area: a pass is a point."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.assessment.assess import Assessment
from outburst.assessment.derived import DRAINED
from outburst.assessment.nearby import Ground
from outburst.assessment.positions import Places, grids_of
from outburst.catalogue import INDICATORS
from outburst.language import show_reading
from outburst.reading import Table
from outburst.regions.geometry import main_grid, on_the_map, x_axis_of
from outburst.regions.options import XAxis
from outburst.regions.register import Register
from outburst.rules.regional import REGIONAL
from outburst.rules.verdicts import limit_in_force


@dataclass(frozen=True)
class PlanMarks:
    """Rows of the points' sheet or events of the register, at their places on the map: east + i·north."""

    rows: Ints
    places: Places


@dataclass(frozen=True)
class SeamPlan:
    """``failed`` points and ``outbursts`` each have a circle. ``left_out`` counts points without a place."""

    seam: str
    points: PlanMarks
    failed: PlanMarks
    outbursts: PlanMarks
    left_out: int

    def circles(self) -> tuple[Places, Floats]:
        radii = [REGIONAL.radius.metres, REGIONAL.outburst_radius.metres]
        centres = np.concatenate([self.failed.places, self.outbursts.places])
        return centres, np.repeat(radii, [len(self.failed.rows), len(self.outbursts.rows)])


@dataclass(frozen=True)
class SitePlan:
    x_axis: XAxis
    places: Places
    seams: list[SeamPlan]


def draw_up(ground: Ground, register: Register | None, x_axis: XAxis | None) -> SitePlan:
    """A plan for each seam, with the failures and outbursts that may be in that seam."""
    x_axis = x_axis or x_axis_of(ground.places)
    places, seams, plans = on_the_map(ground.places, x_axis), ground.seams, []
    for code in np.unique(seams.codes).tolist():
        rows, name = np.flatnonzero(seams.codes == code), seams.names[code]
        placed = rows[main_grid(places[rows])]
        if not len(placed):
            continue
        points = PlanMarks(placed, places[placed])
        failed = _on_the_grid_of(points, places, ground.failed & seams.possibly(name))
        outbursts = PlanMarks(placed[:0], places[:0])
        if register:
            outbursts = _on_the_grid_of(points, register.places, register.strata.seams.possibly(name))
        plans.append(SeamPlan(seams.labels[code], points, failed, outbursts, len(rows) - len(placed)))
    return SitePlan(x_axis, places, plans)


def _on_the_grid_of(points: PlanMarks, places: Places, chosen: Mask) -> PlanMarks:
    grids = grids_of(np.concatenate([points.places, places[chosen]]))
    rows = np.flatnonzero(chosen)[grids[len(points.rows) :] == grids[0]]
    return PlanMarks(rows, places[rows])


def point_names(table: Table) -> list[str]:
    """A point without a name goes by its row."""
    column = table.find("point") or table.find("hole") or table.find("id")
    names = column.text.to_list() if column else [None] * len(table)
    return [name or f"({row})" for name, row in zip(names, table.rows.tolist(), strict=True)]


def point_values(assessment: Assessment, rows: Ints) -> list[str]:
    """Such as "P=0.45 W=5.2". A derived value has ≈, and one that may be worse a question mark."""
    texts: list[list[str]] = [[] for _ in rows]
    for key in DRAINED:
        symbol = INDICATORS[key].symbol
        if reading := assessment.evidence.readings.get(key):
            limits = limit_in_force(assessment.site.rules, assessment.evidence, key)
            for at in np.flatnonzero(~np.isnan(reading.high[rows])).tolist():
                doubt = "?" if reading.unsure[rows[at]] else ""
                texts[at].append(f"{symbol}={show_reading(reading.high[rows[at]], limits[rows[at]])}{doubt}")
        if (derived := assessment.derived.values.get(key)) is not None:
            for at in np.flatnonzero(~np.isnan(derived[rows])).tolist():
                texts[at].append(f"{symbol}≈{derived[rows[at]]:.2f}")
    return [" ".join(text) for text in texts]

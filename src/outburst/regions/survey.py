"""The ground that outbursts and precursors make dangerous (Art. 54, 58).

Undrained ground is dangerous from just above an event downwards. Drained ground fails only around it.
"""

from dataclasses import dataclass, replace

import numpy as np

from outburst.arrays import Ints, Mask
from outburst.assessment.nearby import Ground, citing_rows
from outburst.assessment.positions import GRID_GAP, TOLERANCE, Places
from outburst.assessment.reasons import Reason
from outburst.language import say
from outburst.reading import Table
from outburst.regions.days import Days, first_days
from outburst.regions.geometry import on_the_map, x_axis_of
from outburst.regions.options import UnitOptions
from outburst.regions.register import Register
from outburst.regions.strata import Strata
from outburst.rules.evidence import Evidence
from outburst.rules.regional import REGIONAL

NONE = -1


@dataclass(frozen=True)
class Survey:
    """Adds to each point's ground what outbursts and precursors elsewhere say of it."""

    register: Register | None
    options: UnitOptions

    def __call__(self, table: Table, evidence: Evidence, ground: Ground) -> Ground:
        states, strata = evidence.circumstances, Strata.of_points(table, ground.seams)
        drained = states["residual"].where(bool)
        seen = states["precursors"].where(bool) | states["outburst"].where(bool)
        below, may_be_below = _below_precursors(strata, seen, ~drained)
        flags = {**ground.flags, "below_outburst": below != NONE}
        reasons = ground.reasons + _precursor_reasons(table, below, may_be_below)
        if self.register:
            places = on_the_map(ground.places, self.options.x_axis or x_axis_of(ground.places))
            days = first_days(table, self.options.date)
            found = _EventsBearing.on(self.register, strata, places, days, drained)
            flags["near_outburst"] = found.near != NONE
            flags["below_outburst"] |= found.above != NONE
            reasons += found.reasons(self.register)
        return replace(ground, flags=flags, reasons=[reason for reason in reasons if reason.rows.any()])


def _in_its_range_of_depth(points: Strata, events: Strata, event: int) -> tuple[Mask, Mask]:
    """The points that lie there, and those that may."""
    drop = points.metres_below(events, event)
    under = drop >= -REGIONAL.above_outburst.metres - TOLERANCE
    return under, under | np.isnan(drop)


def _below_precursors(points: Strata, seen: Mask, undrained: Mask) -> tuple[Ints, Ints]:
    """For each undrained point, a row with a precursor that lies above it, and one that may."""
    below, may_be_below = np.full((2, len(seen)), NONE)
    if not (exposed := undrained & ~seen).any():
        return below, may_be_below
    for rows in points.alike(np.flatnonzero(seen)):
        sharing = points.sharing_geological_unit(points, rows[0])
        for row in points.shallowest(rows).tolist():
            under, may_be_under = _in_its_range_of_depth(points, points, row)
            below[under & sharing.surely & exposed] = row
            may_be_below[may_be_under & sharing.possibly & exposed] = row
    return below, np.where(below == NONE, may_be_below, NONE)


@dataclass(frozen=True)
class _EventsBearing:
    """For each point, the number of an event of each kind in the register, or ``NONE``.

    ``near`` and ``above`` make the point dangerous, and a ``possible`` one may. An ``undated`` one does
    unless the point's effect check came after it.
    """

    near: Ints
    above: Ints
    possible: Ints
    undated: Ints

    @classmethod
    def on(
        cls, register: Register, points: Strata, places: Places, days: Days, drained: Mask
    ) -> "_EventsBearing":
        found, events = cls(*np.full((4, len(places)), NONE)), register.strata
        for alike in events.alike(np.arange(len(register.events))):
            seam, unit = (
                points.sharing_seam(events, alike[0]),
                points.sharing_geological_unit(events, alike[0]),
            )
            for event in alike.tolist():
                distances = np.abs(places - register.places[event])
                within = distances <= REGIONAL.outburst_radius.metres + TOLERANCE
                may_be_within = within | (drained & ~(distances < GRID_GAP))
                under, may_be_under = _in_its_range_of_depth(points, events, event)
                bears = (may_be_within & seam.possibly) | (may_be_under & unit.possibly & ~drained)
                # An effect check that was made after an outburst is how its ground is cleared again.
                cleared = drained & (days > register.last_days[event])
                stands = ~drained | (days <= register.last_days[event])
                found.near[within & seam.surely & stands] = event
                found.above[under & unit.surely & ~drained] = event
                found.possible[bears & stands] = event
                found.undated[bears & ~stands & ~cleared] = event
        return found

    def reasons(self, register: Register) -> list[Reason]:
        certain = np.where(self.near != NONE, self.near, self.above)
        possible, undated = (np.where(certain == NONE, each, NONE) for each in (self.possible, self.undated))
        values = {"quote": "", "cited": REGIONAL.above_outburst.cited}
        said_of_certain = say("The outburst is in {quote}.", **values)
        said_of_possible = say(
            "The outburst in {quote} may make this ground dangerous: a depth, position, seam or geological "
            "unit is not known ({cited}).",
            **values,
        )
        said_of_undated = say(
            "Only a check made after the outburst in {quote} clears this ground. Give both dates ({cited}).",
            **values,
        )
        records = [each.where for each in register.events]
        return [
            Reason("outburst_ground", said_of_certain, certain != NONE, records, certain.clip(0)),
            Reason("may_be_outburst_ground", said_of_possible, possible != NONE, records, possible.clip(0)),
            Reason("outburst_undated", said_of_undated, undated != NONE, records, undated.clip(0)),
        ]


def _precursor_reasons(table: Table, below: Ints, may_be_below: Ints) -> list[Reason]:
    sure = say("A precursor or an outburst is recorded in row {quote}.", quote="")
    unsure = say(
        "The precursor or outburst in row {quote} may make this ground dangerous: a depth, seam or "
        "geological unit is not known ({cited}).",
        quote="",
        cited=REGIONAL.above_outburst.cited,
    )
    return [
        citing_rows("below_precursor", sure, table.rows, below),
        citing_rows("may_be_below_precursor", unsure, table.rows, may_be_below),
    ]

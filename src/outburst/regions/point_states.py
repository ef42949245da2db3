"""How each point is drawn, on the plan and in CAD alike."""

from enum import IntEnum

import numpy as np

from outburst.arrays import Ints
from outburst.regions.conclusion import ConcludedRegion


class PointState(IntEnum):
    """The first three are a verdict or, with a model, a warning."""

    PASSES = 0
    HELD = 1
    IN_DANGER = 2
    IN_HELD_UNIT = 3
    FAILED = 4


def point_states(region: ConcludedRegion) -> Ints:
    """A ``FAILED`` point is the centre of a circle: its own readings or precursors fail the ground."""
    states = region.points.severity.copy()
    for unit in region.units:
        if unit.severity:
            states[unit.rows[states[unit.rows] == PointState.PASSES]] = PointState.IN_HELD_UNIT
    return np.where(region.ground.failed, PointState.FAILED, states)

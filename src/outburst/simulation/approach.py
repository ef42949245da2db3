"""A heading that is driven towards a fault, through ground that worsens stretch by stretch."""

from datetime import date, timedelta
from typing import Any

import numpy as np

from outburst.simulation.headings import AFTER_PREDICTION, reaches_a_limit, simulate_test

START, FAULT = 100.0, 205.0
# The gas gathers over this many metres before the fault.
REACH = 85.0
STRETCH_LENGTH = 15.0
# Each indicator far from the fault, and at it. Pressure and content stay under their regional limits.
_GROUND = {
    "gas_pressure": (0.45, 0.72),
    "gas_content": (5.5, 7.8),
    "firmness": (0.72, 0.36),
    "delta_p": (9.0, 16.0),
    "depth": (480.0, 500.0),
    "ground_stress": (14.0, 19.0),
}


def _gassiness(chainage: Any) -> Any:
    return np.clip(1 + (chainage - FAULT) / REACH, 0, 1) ** 1.3


def simulate_approach(first_day: date, seed: int = 0) -> list[dict[str, Any]]:
    """A prediction a day, as ``simulate_heading`` gives them, up to the first that reaches a limit."""
    rng, records, chainage, day = np.random.default_rng(seed), [], START, first_day
    while chainage < FAULT:
        test = simulate_test(rng, chainage, _gassiness, spread=0.03)
        methane = round(0.22 + 0.4 * float(_gassiness(chainage)) + rng.normal(0, 0.02), 2)
        shared = {"date": day.isoformat(), "chainage": chainage, "shift": "00:00", "kind": "prediction"}
        records += [shared | row | {"methane": methane} for row in test]
        if reaches_a_limit(test):
            break
        chainage, day = chainage + AFTER_PREDICTION, day + timedelta(days=1)
    return records


def simulate_geology() -> list[dict[str, Any]]:
    """The ground's ``values`` from each ``start`` to its ``end``, as holes drilled ahead would find them."""
    stretches = []
    for start in np.arange(START, FAULT, STRETCH_LENGTH).tolist():
        share = float(_gassiness(start + STRETCH_LENGTH / 2))
        values = {key: float(f"{far + share * (near - far):.2g}") for key, (far, near) in _GROUND.items()}
        stretches.append({"start": start, "end": start + STRETCH_LENGTH, "values": values})
    return stretches

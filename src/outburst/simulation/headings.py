"""A heading's tests, cycle after cycle, with one row for each hole and depth."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

import numpy as np

from outburst.arrays import Floats

FIRST_DAY = date(2024, 3, 1)
ANGLES, DEPTHS = (-25, 0, 25), range(2, 11)
MEASURE_ANGLES, MEASURE_DEPTH = (-30, -15, 0, 15, 30), 13
K1_LIMIT, CUTTINGS_LIMIT = 0.5, 6.0
# The crew stays just inside what such holes allow.
AFTER_PREDICTION, AFTER_CHECK = 7.0, 6.0
# Gassy ground comes in belts, this many metres apart and about this wide.
BELTS_APART, BELT_WIDTH = 140.0, 13.0


def simulate_heading(cycles: int, seed: int = 0) -> list[dict[str, Any]]:
    """Records by catalogue key, a cycle a day. Danger is met with measures and an effect check, and so is the
    cycle after it. The last cycle's advance is still to be driven.

    >>> len(simulate_heading(2)), simulate_heading(2)[-1]["chainage"]
    (54, 107.0)
    """
    rng, records = np.random.default_rng(seed), []
    chainage, danger_before = 100.0, False
    for cycle in range(cycles):
        day = {"date": (FIRST_DAY + timedelta(cycle)).isoformat(), "chainage": chainage}
        prediction = simulate_test(rng, chainage, _belts)
        records += [day | {"shift": "00:00", "kind": "prediction"} | row for row in prediction]
        danger = reaches_a_limit(prediction)
        if danger or danger_before:
            records += [
                day | {"shift": "08:00", "kind": "measures"} | _row(hole, angle, MEASURE_DEPTH, None, None)
                for hole, angle in enumerate(MEASURE_ANGLES, 1)
            ]
            records += [
                day | {"shift": "16:00", "kind": "effect_check"} | row
                for row in simulate_test(rng, chainage, lambda ground: 0.2 * _belts(ground))
            ]
        chainage += AFTER_CHECK if danger or danger_before else AFTER_PREDICTION
        danger_before = danger
    return records


def _belts(chainages: Floats) -> Floats:
    from_belt = (chainages + 40) % BELTS_APART - BELTS_APART / 2
    return np.exp(-((from_belt / BELT_WIDTH) ** 2))


def reaches_a_limit(test: list[dict[str, Any]]) -> bool:
    return any(row["cuttings"] >= CUTTINGS_LIMIT or (row["k1"] or 0) >= K1_LIMIT for row in test)


def simulate_test(
    rng: np.random.Generator, chainage: float, ground: Callable[[Floats], Floats], spread: float = 0.1
) -> list[dict[str, Any]]:
    """``ground`` says how gassy some chainages are, from 0 to 1."""
    depths = np.array(DEPTHS, dtype=float)
    gassiness = ground(chainage + depths)
    scatter = rng.normal(0, spread, (2, len(ANGLES), len(depths))).clip(-0.25, 0.25)
    cuttings = ((2.3 + 0.1 * depths + 1.3 * gassiness) * np.exp(scatter[0])).round(1).tolist()
    k1 = ((0.16 + 0.006 * depths + 0.32 * gassiness) * np.exp(scatter[1])).round(2).tolist()
    return [
        _row(hole + 1, angle, depth, cuttings[hole][at], None if depth % 2 else k1[hole][at])
        for hole, angle in enumerate(ANGLES)
        for at, depth in enumerate(DEPTHS)
    ]


def _row(hole: int, angle: int, depth: int, cuttings: float | None, k1: float | None) -> dict[str, Any]:
    return {
        "hole": hole,
        "hole_angle": angle,
        "hole_dip": 0,
        "hole_depth": depth,
        "cuttings": cuttings,
        "k1": k1,
    }

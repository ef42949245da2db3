"""A few faces from each of many mines, with the second paper's twenty indicators."""

import numpy as np

from outburst.arrays import Floats
from outburst.simulation.faces import measure
from outburst.simulation.physics import Seam, draw_occurrence, draw_seam, draw_tonnage, drive, scatter

MEDIUM_AND_LARGE_FROM = (50, 100)  # tonnes
FACES_PER_MINE = 12


def simulate_mines(count: int = 55, mines: int = 26, seed: int = 0) -> dict[str, np.ndarray]:
    """Twenty indicators, ``mine`` (a name), ``intensity`` in tonnes and ``level``, by catalogue key.

    Levels are 0 (no outburst), 1 (under 50 t), 2 (50 to under 100 t) and 3. Like a published collection of
    cases, the table favours the rarer levels, so their shares say nothing of how often faces burst.

    >>> cases = simulate_mines()
    >>> len(cases), len(set(cases["mine"])), sorted(set(cases["level"].tolist()))
    (23, 26, [0, 1, 2, 3])
    """
    rng = np.random.default_rng(seed)
    mine = np.sort(np.arange(count) % mines)
    candidates = np.repeat(mine, FACES_PER_MINE)
    seam = draw_seam(rng, candidates)
    intensity = np.where(draw_occurrence(rng, seam), draw_tonnage(rng, seam), 0.0)
    level = (intensity > 0) + np.digitize(intensity, MEDIUM_AND_LARGE_FROM)
    columns = _indicators(rng, seam, candidates) | {"intensity": intensity, "level": level}

    # Gumbel's trick: one candidate a row, with a chance that falls as its level gets commoner.
    appeal = rng.gumbel(size=len(level)) - 1.5 * np.log(np.bincount(level)[level])
    chosen = appeal.reshape(count, FACES_PER_MINE).argmax(axis=1) + FACES_PER_MINE * np.arange(count)
    names = np.array([f"M{number + 1:02d}" for number in mine])
    return {"mine": names} | {key: values[chosen] for key, values in columns.items()}


def _indicators(rng: np.random.Generator, seam: Seam, mine: np.ndarray) -> dict[str, Floats]:
    def by_mine(low: float, high: float) -> Floats:
        return rng.uniform(low, high, mine.max(initial=0) + 1)[mine]

    measured = measure(rng, seam)
    desorption = 0.032 * seam.delta_p * np.sqrt(seam.gas_pressure)
    relative_emission = scatter(rng, 1.2 * seam.gas_content, 0.15)
    return {
        "depth": measured["depth"],
        "firmness": measured["firmness"],
        "ash": scatter(rng, seam.ash, 0.05).round(1),
        "volatiles": scatter(rng, by_mine(8, 30), 0.05).round(1),
        "thickness": scatter(rng, by_mine(1.3, 5.2), 0.08).round(2),
        "delta_p": measured["delta_p"],
        "langmuir_a": scatter(rng, seam.langmuir_a, 0.02).round(2),
        "langmuir_b": scatter(rng, seam.langmuir_b, 0.02).round(3),
        "delta_h2": scatter(rng, 245 * desorption**0.55, 0.12).round(-1),
        "absolute_emission": scatter(rng, relative_emission * by_mine(0.7, 2.2), 0.1).round(2),
        "relative_emission": relative_emission.round(2),
        "k1": scatter(rng, 0.7 * desorption**0.7, 0.15).round(2),
        "cuttings": scatter(rng, 0.62 * np.sqrt(seam.ground_stress / seam.firmness), 0.15).round(1),
        "borehole_flow": scatter(rng, 12 * desorption, 0.4).round(1),
        "gas_pressure": measured["gas_pressure"],
        "simulated_gas_pressure": scatter(rng, seam.gas_pressure, 0.2).round(2),
        "simulated_ground_stress": scatter(rng, seam.ground_stress, 0.12).round(),
        "barrier_thickness": rng.uniform(0.2, 4, len(mine)).round(1),
        "fault_throw": np.clip(scatter(rng, 2.5 + 0.8 * seam.disturbance, 0.2), 1, 5).round(1),
        "dynamic_slope": scatter(rng, 0.02 * np.exp(0.7 * drive(seam)), 0.25).round(4),
    }

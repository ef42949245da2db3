"""The true state of a seam and what it does: textbook shapes, with plausible but unfitted constants."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Mask

STRESS_PER_METRE = 0.027  # MPa, the weight of the overburden
ATMOSPHERE = 0.101  # MPa


@dataclass(frozen=True)
class Seam:
    """One value a face, in catalogue units, before any instrument has touched it."""

    depth: Floats
    ground_stress: Floats
    firmness: Floats
    gas_pressure: Floats
    gas_content: Floats
    delta_p: Floats
    ash: Floats
    langmuir_a: Floats
    langmuir_b: Floats
    disturbance: Floats
    """Faulting and folding, in standard deviations: it softens coal, traps gas and adds stress."""


def scatter(rng: np.random.Generator, values: Floats, spread: float) -> Floats:
    """Values with a relative error of about ``spread``, which keeps them positive."""
    return values * rng.lognormal(0, spread, np.shape(values))


def draw_seam(rng: np.random.Generator, mine: np.ndarray) -> Seam:
    """Faces with the same number in ``mine`` share their coal and, roughly, their depth and gassiness."""
    count, mines = len(mine), int(mine.max(initial=0)) + 1
    depth = scatter(rng, (220 + 720 * rng.beta(2.2, 2.4, mines))[mine], 0.05)
    disturbance = rng.normal(size=count)
    firmness = 0.11 + scatter(rng, 0.42 * np.exp(-0.3 * disturbance), 0.3)
    # The seam has lost its gas near the surface; below that zone pressure rises linearly.
    gradient = rng.lognormal(np.log(0.0019), 0.5, mines)[mine] * np.exp(0.12 * disturbance)
    pressure = scatter(rng, np.minimum(gradient, 0.006) * (depth - 120), 0.12)
    a, b = rng.uniform(21, 34, mines)[mine], rng.uniform(0.75, 1.5, mines)[mine]
    ash, moisture = rng.uniform(10, 28, mines)[mine], rng.uniform(0.9, 2.2, mines)[mine]
    return Seam(
        depth=depth,
        ground_stress=scatter(rng, STRESS_PER_METRE * depth * 1.15 * np.exp(0.08 * disturbance), 0.07),
        firmness=firmness,
        gas_pressure=pressure,
        gas_content=langmuir_content(pressure, a, b, ash, moisture),
        delta_p=scatter(rng, 7.2 * firmness**-0.75, 0.22),
        ash=ash,
        langmuir_a=a,
        langmuir_b=b,
        disturbance=disturbance,
    )


def langmuir_content(pressure: Floats, a: Floats, b: Floats, ash: Floats, moisture: Floats) -> Floats:
    """Gas in m³/t: a·b·p / (1 + b·p) at absolute pressure p, less what ash and moisture (%) displace."""
    p = pressure + ATMOSPHERE
    return a * b * p / (1 + b * p) * (1 - (ash + moisture) / 100) / (1 + 0.31 * moisture)


def drive(seam: Seam) -> Floats:
    """The logarithm of the energy in gas and rock over the coal's strength; near 0 at a typical face."""
    gas = seam.gas_content * np.log1p(seam.gas_pressure / ATMOSPHERE)  # the work of isothermal expansion
    return (
        1.15 * np.log(gas / 16)
        + 0.3 * np.log(seam.delta_p / 12)
        + 0.6 * np.log(seam.ground_stress / 17)
        - 0.8 * np.log(seam.firmness / 0.53)
    )


def draw_occurrence(rng: np.random.Generator, seam: Seam) -> Mask:
    """Whether each face bursts. The noise is all that records leave out, such as the rate of advance."""
    return drive(seam) + rng.logistic(0, 0.22, len(seam.depth)) > 0.2


def draw_tonnage(rng: np.random.Generator, seam: Seam) -> Floats:
    """Tonnes thrown if the face bursts: a power of the energy ratio, so the tail is heavy."""
    return np.maximum(scatter(rng, 14.5 * np.exp(1.45 * drive(seam)), 0.25), 0.5).round(1)

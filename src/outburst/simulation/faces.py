"""One mine's faces, with the first paper's six indicators."""

import numpy as np

from outburst.arrays import Floats
from outburst.simulation.physics import Seam, draw_occurrence, draw_seam, draw_tonnage, scatter


def simulate_faces(count: int, seed: int = 0, events_only: bool = False) -> dict[str, Floats]:
    """Six indicators and ``intensity`` in tonnes, by catalogue key; 0 t where the face did not burst.

    With ``events_only``, every row is an outburst, as in a register of events.

    >>> faces = simulate_faces(392, events_only=True)
    >>> len(faces["depth"]), bool(faces["intensity"].min() > 0)
    (392, True)
    """
    rng = np.random.default_rng(seed)
    # Two faces in five burst, so this many always hold enough events.
    drawn = 4 * count + 100 if events_only else count
    seam = draw_seam(rng, np.arange(drawn))
    burst = draw_occurrence(rng, seam)
    faces = measure(rng, seam) | {"intensity": np.where(burst, draw_tonnage(rng, seam), 0.0)}
    return {key: (values[burst] if events_only else values)[:count] for key, values in faces.items()}


def measure(rng: np.random.Generator, seam: Seam) -> dict[str, Floats]:
    """The six indicators as instruments give them: with error, and rounded."""
    return {
        "ground_stress": scatter(rng, seam.ground_stress, 0.05).round(1),
        "firmness": scatter(rng, seam.firmness, 0.05).round(2),
        "depth": seam.depth.round(),
        "gas_pressure": scatter(rng, seam.gas_pressure, 0.06).round(2),
        "gas_content": scatter(rng, seam.gas_content, 0.05).round(2),
        "delta_p": scatter(rng, seam.delta_p, 0.05).round(1),
    }

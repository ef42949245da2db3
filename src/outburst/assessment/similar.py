"""The past cases nearest to a row."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats
from outburst.model import Model


@dataclass(frozen=True)
class Case:
    source: str
    row: int
    inputs: list[float | None]
    outcome: float | int | str
    distance: float


def similar_cases(model: Model, row: Floats, count: int = 5) -> list[Case]:
    """By the root mean square difference, in standard deviations, over the inputs that the row has."""
    card, known = model.card, ~np.isnan(row)
    if not known.any():
        return []
    past = np.ma.masked_invalid(np.array(card.cases.inputs, dtype=float)[:, known])
    spread = past.std(axis=0).filled(0)
    # A past case's gap counts as the difference between two cases taken at random.
    steps = ((past - row[known]) / np.where(spread > 0, spread, 1)).filled(np.sqrt(2))
    distances = np.sqrt((steps.clip(-1e100, 1e100) ** 2).mean(axis=1))
    return [
        Case(
            card.provenance.sources[card.cases.sources[place]].name,
            card.cases.rows[place],
            card.cases.inputs[place],
            card.target.label(int(card.cases.outcomes[place]))
            if card.target.labels
            else card.cases.outcomes[place],
            float(distances[place]),
        )
        for place in np.argsort(distances, kind="stable")[:count].tolist()
    ]

"""How much each input adds to a forecast: Shapley values against the past cases."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from outburst.arrays import Floats

Response = Callable[[Floats], Floats]
EXACT_UP_TO = 6
SAMPLED_ORDERS = 24


def contributions(respond: Response, row: Floats, background: Floats) -> tuple[float, Floats]:
    """The mean response over ``background``, and each input's share of the step from there to ``row``.

    Inputs take the row's values one at a time, and each is credited with the change that it makes, averaged
    over orders. Every order ends at the row, so the shares add up exactly even where orders are sampled.
    """
    count = len(row)
    if count <= EXACT_UP_TO:
        turns = np.array(list(permutations(range(count))))
    else:
        drawn = np.random.default_rng(0).permuted(np.tile(np.arange(count), (SAMPLED_ORDERS // 2, 1)), axis=1)
        turns = np.vstack([drawn, count - 1 - drawn])
    taken = (turns[:, None, :] < np.arange(count + 1)[:, None]).reshape(-1, count)
    packed = np.packbits(taken, axis=1)
    _, firsts, places = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    mixed = np.where(taken[firsts, None, :], row, background)
    worth = (
        respond(mixed.reshape(-1, count))
        .reshape(len(firsts), -1)
        .mean(axis=1)[places]
        .reshape(len(turns), -1)
    )
    return float(worth[0, 0]), np.take_along_axis(np.diff(worth, axis=1), turns, axis=1).mean(axis=0)


def importance(respond: Response, cases: Floats) -> Floats:
    """Each input's share of the mean change in the response when its values are shuffled among the cases."""
    shuffled = np.random.default_rng(0).permutation(cases)
    mixed = np.where(np.eye(cases.shape[1], dtype=bool)[:, None, :], shuffled, cases)
    changes = np.abs(
        respond(mixed.reshape(-1, cases.shape[1])).reshape(-1, len(cases)) - respond(cases)
    ).mean(axis=1)
    return changes / changes.sum() if changes.any() else changes

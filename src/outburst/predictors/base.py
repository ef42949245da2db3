"""What every stored part has in common."""

from typing import ClassVar

import numpy as np

from outburst.arrays import Floats, Ints


class Part:
    """A frozen dataclass of plain values that a model file can hold.

    A field is ``Floats``, ``Ints``, ``float``, ``int``, ``bool``, ``str``, another part, a ``tuple[X, ...]``
    of these or ``X | None``, and every number is finite. Parts come from files, so ``__post_init__`` raises
    ``ValueError`` for arrays that could make a prediction hang or take memory out of proportion.
    """

    kinds: ClassVar[dict[str, type["Part"]]] = {}
    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            cls.kind = kind
            Part.kinds[kind] = cls


class Predictor(Part):
    """A function of rows without gaps. The estimator's ``predict`` calls it, and so does a saved model."""

    def predict(self, X: Floats) -> Floats:
        """One number a row, or for levels one probability a row and level, lowest level first."""
        raise NotImplementedError

    def certifies(self, directions: Ints) -> bool:
        """Whether the arrays prove that no output ever moves against ``directions`` (+1, -1, 0 for free)."""
        return False

    def columns_kept(self, count: int) -> Ints:
        """Which of ``count`` columns it reads: all, unless the method selected among them."""
        return np.arange(count)

"""The choices that a user can make about a fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

BlankOutcome = Literal["quiet", "skip"]


@dataclass(frozen=True)
class FitOptions:
    """Columns are named by header or catalogue key. A direction is ``+``, ``-`` or ``0``.

    ``settings`` are parameters of a method's estimator. ``no_outburst`` and ``blank_outcome`` answer
    the questions in ``questions.py``.
    """

    target: str | None = None
    columns: Sequence[str] = ()
    directions: Mapping[str, str] = field(default_factory=dict)
    order: Sequence[str] = ()
    no_outburst: str | None = None
    seed: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)
    blank_outcome: BlankOutcome | None = None

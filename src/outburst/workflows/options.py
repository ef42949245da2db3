"""The choices that a user can make about a fit. Light to import, since the help lists them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from outburst.errors import InputError
from outburst.language import say

METHODS = ("monotone", "pinn", "stacking", "random-forest", "svm", "bpnn", "xgboost", "gbdt")


@dataclass(frozen=True)
class FitOptions:
    """Columns are named by header or catalogue key. A direction is ``+``, ``-`` or ``0``."""

    target: str | None = None
    columns: Sequence[str] = ()
    directions: Mapping[str, str] = field(default_factory=dict)
    order: Sequence[str] = ()
    no_outburst: str | None = None
    seed: int = 0


@dataclass(frozen=True)
class SeriesChoice:
    """A monitoring export beside a dated table. ``column`` is a header or a sensor's name."""

    path: Path
    column: str | None = None
    window_minutes: float | None = None
    encoding: str | None = None
    day_first: bool | None = None


def method_named(name: str) -> str:
    method = name.strip().lower().replace("_", "-")
    if method not in METHODS:
        raise InputError(
            say('There is no method "{name}". Choose from: {methods}.', name=name, methods=METHODS)
        )
    return method

"""Forecast coal and gas outbursts from a mine's own records."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

_VERBS = (
    "check",
    "ledger",
    "region",
    "train",
    "predict",
    "explain",
    "score",
    "compare",
    "reproduce",
    "watch",
)
# Names load on first use, so that the command line starts without scikit-learn.
_HOMES = {
    **{verb: f"library.{verb}" for verb in _VERBS},
    "MonotoneRegressor": "learning.monotone",
    "MonotoneClassifier": "learning.monotone",
    "PINNRegressor": "learning.pinn",
    "PINNClassifier": "learning.pinn",
    "GreyStackingRegressor": "learning.stacking",
    "GreyStackingClassifier": "learning.stacking",
    "grey_relational_grades": "learning.grey",
    "read_table": "reading",
    "save_model": "library.save_model",
    "load_model": "model",
    "Workspace": "workspace.frames",
    "InputError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'outburst' has no attribute {name!r}")
    return getattr(import_module(f"outburst.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""XGBoost, imported only when it is needed and given bare arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.errors import InputError
from outburst.language import say
from outburst.predictors.base import Predictor


@dataclass(frozen=True, eq=False)
class LiveBooster(Predictor):
    """Predicts through XGBoost itself. It has no kind, so no model file can hold it."""

    booster: Any

    def predict(self, X: Floats) -> Floats:
        return self.booster.inplace_predict(X).astype(np.float64)


def import_xgboost() -> Any:
    try:
        import xgboost
    except (ImportError, OSError, ValueError) as error:  # Its own XGBoostError is a ValueError.
        raise InputError(
            say(
                "This method needs XGBoost, which did not load: {cause}. On macOS, run: brew install libomp",
                cause=str(error).strip().partition("\n")[0],
            )
        ) from error
    return xgboost


def train_booster(X: Floats, y: Floats | Ints, rounds: int, **settings: Any) -> Any:
    """A booster trained on one thread. It never sees column names, since it rejects some (``P [MPa]``)."""
    xgboost = import_xgboost()
    rows = xgboost.DMatrix(np.asarray(X), label=np.asarray(y), nthread=1)
    booster = xgboost.Booster({"nthread": 1, **settings}, [rows])
    # On small tables, the checks that xgboost.train repeats each round take longer than growing the tree.
    for round_ in range(rounds):
        booster.update(rows, round_)
    return booster

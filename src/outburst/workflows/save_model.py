"""From an estimator that the user fitted to a model, which has earned no green."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs
from sklearn.pipeline import Pipeline

from outburst.assessment.site import Site
from outburst.errors import InputError
from outburst.evaluation.scores import scores_of
from outburst.language import say
from outburst.learning.methods import Fit
from outburst.learning.registry import method_of
from outburst.model import Model
from outburst.predictors.forecaster import Forecaster
from outburst.reading import ReadOptions
from outburst.reading.grid import cell_text
from outburst.reading.records import several
from outburst.training.card import method_details
from outburst.training.options import FitOptions
from outburst.training.records import Records, gather_records, read_tables
from outburst.workflows.train import train_on

# An estimator errs less on its own rows than a refit does on held-out ones. This leaves room for chance.
MOST_ERROR_RATIO = 1.5


def model_of(estimator: Any, sources: Any, fitting: FitOptions, reading: ReadOptions) -> Model:
    """The estimator's own forecast. Ranges and scores come from refits with its settings on the records."""
    _refuse_wrappers(estimator)
    method = method_of(estimator)
    if not hasattr(estimator, "predictor_") or not hasattr(estimator, "feature_names_in_"):
        raise InputError(say("Fit the estimator on a data frame first: a model finds its columns by name."))
    fitting = _options_of(estimator, fitting)
    records = _in_order(gather_records(read_tables(several(sources), reading), fitting), fitting.columns)
    _check_units(records)
    refit = train_on(records, method, fitting, reading, Site(), workers=1).model
    card, forecaster = refit.card, replace(refit.forecaster, predictor=estimator.predictor_)
    _check_agreement(estimator, forecaster, records, card.validation.scores)
    scores = {name: score for name, score in card.validation.scores.items() if "green" not in name}
    card = structs.replace(
        card,
        provenance=structs.replace(card.provenance, from_estimator=True),
        validation=structs.replace(card.validation, scores=scores),
        details=method_details(Fit(estimator, forecaster), records),
    )
    return Model.sealed(card, forecaster)


def _refuse_wrappers(estimator: Any) -> None:
    if isinstance(estimator, Pipeline):
        raise InputError(
            say(
                "A model file cannot hold a pipeline, since it stores no code. Each method scales its own "
                "inputs, so fit the last step alone on the unscaled frame and save that: "
                "save_model(clone(pipeline[-1]).fit(X, y), ...). If an earlier step makes new columns, add "
                "them to the records. To score the whole pipeline, give it to compare."
            )
        )
    if hasattr(estimator, "best_estimator_"):
        raise InputError(say("A model file cannot hold a search. Save its best_estimator_."))


def _options_of(estimator: Any, fitting: FitOptions) -> FitOptions:
    """The estimator's columns, directions, levels and settings, for refits on bare arrays."""
    names, settings = estimator.feature_names_in_.tolist(), estimator.get_params(deep=False)
    signs = estimator.directions_ if "monotonic_cst" in settings else ()
    if "penalties" in settings:
        settings["penalties"] = [_with_names(penalty, names) for penalty in settings["penalties"]]
    return replace(
        fitting,
        columns=names,
        directions={name: str(sign) for name, sign in zip(names, signs, strict=False)},
        order=[str(cell_text(level)) for level in np.asarray(getattr(estimator, "levels_", [])).tolist()],
        settings={name: value for name, value in settings.items() if name not in ("monotonic_cst", "order")},
    )


def _in_order(records: Records, names: Sequence[str]) -> Records:
    """The inputs in the estimator's order, where training has its own."""
    inputs = [quantity.name for quantity in records.inputs]
    order = [inputs.index(records.tables[0].column(name).name) for name in names]
    return replace(records, inputs=tuple(records.inputs[place] for place in order), X=records.X[:, order])


def _with_names(penalty: Any, names: Sequence[str]) -> Any:
    return lambda network: penalty(replace(network, names=names))


def _check_units(records: Records) -> None:
    """A model is given readings in the catalogue's units, so the estimator must have learned those."""
    for quantity in (*records.inputs, records.target):
        for table in records.tables:
            column = table.find(quantity.name)
            if column is None or not (column.indicator and column.unit):
                continue
            if column.indicator.convert(np.ones(1), column.unit)[0] != 1:
                raise InputError(
                    say(
                        "{column} is not in {unit}, the unit that a model is given. Fit on "
                        "read_table(...).to_frame(), which converts it, and pass that frame.",
                        column=column.header,
                        unit=column.indicator.unit,
                    )
                )


def _check_agreement(
    estimator: Any, forecaster: Forecaster, records: Records, held_out: dict[str, Any]
) -> None:
    error = "rps" if records.level_count else "rmse"
    if (
        len({quantity.name for quantity in records.inputs}) != estimator.n_features_in_
        or len(getattr(estimator, "levels_", ())) != records.level_count
        or scores_of(records.y, forecaster.estimate(records.X))[error] > MOST_ERROR_RATIO * held_out[error]
    ):
        raise InputError(
            say(
                "The estimator does not forecast {target} in these records. Give the records that it was "
                "fitted on, unscaled, and name its target. Levels need a classifier.",
                target=records.target.header,
            )
        )

"""What a method earns on rows that its fit never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from msgspec import structs

from outburst.arrays import Floats, Ints
from outburst.assessment.alarm import chances
from outburst.assessment.outlook import outlook_of
from outburst.assessment.warning import colours
from outburst.evaluation.clustered import count_groups
from outburst.evaluation.folds import Fold
from outburst.evaluation.no_skill import beats_no_skill, no_skill_scores
from outburst.evaluation.scores import scores_of
from outburst.learning.ranges import calibrate_ranges
from outburst.model import Model
from outburst.model.schema import Card, Validation
from outburst.predictors.forecaster import Forecaster
from outburst.training.promises import promise_figures
from outburst.training.records import Records
from outburst.training.watch_levels import watch_amounts, watch_levels


@dataclass(frozen=True)
class HeldOut:
    """Each record's forecast by the fold that left it out. ``forecasters`` have their ranges."""

    folds: Sequence[Fold]
    forecasters: Sequence[Forecaster]
    estimates: Floats


def hold_out(records: Records, folds: Sequence[Fold], fitted: Sequence[Forecaster]) -> HeldOut:
    X, y, groups = records.X, records.y, records.groups
    order = np.argsort(np.concatenate([fold.test for fold in folds]))
    estimates = np.concatenate(
        [each.estimate(X[fold.test]) for fold, each in zip(folds, fitted, strict=True)]
    )[order]
    forecasters = [
        with_ranges(each, estimates[fold.train], y[fold.train], groups[fold.train])
        for fold, each in zip(folds, fitted, strict=True)
    ]
    return HeldOut(folds, forecasters, estimates)


def with_ranges(forecaster: Forecaster, held_out_estimates: Floats, y: Floats, groups: Ints) -> Forecaster:
    """Levels have probabilities, and the default model has ranges of its own; the rest get theirs here."""
    if held_out_estimates.ndim == 2 or forecaster.ranges:
        return forecaster
    return replace(forecaster, ranges=calibrate_ranges(held_out_estimates, y, groups))


def validate(records: Records, held: HeldOut, forecaster: Forecaster) -> Validation:
    """The held-out scores, and what they allow the warning of ``forecaster`` to trust."""
    y, groups, folds = records.y, records.groups, held.folds
    return Validation(
        folds=len(folds),
        scores=scores_of(y, held.estimates),
        no_skill=no_skill_scores(y, records.level_count, folds),
        skilful=beats_no_skill(y, folds, [held.estimates[fold.test] for fold in folds], groups),
        groups=count_groups(groups),
        outbursts=count_groups(groups[y > 0]) if records.target.about_outbursts else 0,
        long_faces=records.grouping.long_faces,
        **_watched(records, held, forecaster, np.arange(len(y))),
    )


def with_promise_figures(card: Card, records: Records, held: HeldOut, verdicts: Ints) -> Card:
    """Adds how often the ranges held, and how cautious and how useful the warning was.

    Each fold's rows are warned of by that fold's model, with the watch levels of the other folds.
    """
    outlooks = []
    for fold, forecaster in zip(held.folds, held.forecasters, strict=True):
        validation = structs.replace(card.validation, **_watched(records, held, forecaster, fold.train))
        outlooks.append(
            outlook_of(Model(structs.replace(card, validation=validation), forecaster), records.X[fold.test])
        )
    rows = np.concatenate([fold.test for fold in held.folds])
    warnings = [
        colours(verdicts[fold.test], each.reasons) for fold, each in zip(held.folds, outlooks, strict=True)
    ]
    figures = promise_figures(
        outlooks, np.concatenate(warnings), verdicts[rows], records.y[rows], records.groups[rows]
    )
    return structs.replace(
        card, validation=structs.replace(card.validation, scores=card.validation.scores | figures)
    )


def _watched(records: Records, held: HeldOut, forecaster: Forecaster, rows: Ints) -> dict[str, Any]:
    """Held-out amounts become chances by the very ranges that will judge new faces."""
    reaching = chances(forecaster, held.estimates[rows], records.target.quiet)
    y, groups = records.y[rows], records.groups[rows]
    return {
        "watch_from": watch_levels(reaching, y, groups),
        "watch_amounts": () if records.level_count else watch_amounts(held.estimates[rows], y, groups),
    }

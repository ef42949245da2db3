"""``outburst.compare``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from outburst.library.boxes import listed
from outburst.library.keywords import CompareKeywords, Rules, parse
from outburst.library.result import Result
from outburst.library.score_tables import held_out_forecasts, score_frame, scores_by_fold
from outburst.progress import Progress, silent
from outburst.report.comparing import agreement_figures, comparison_document
from outburst.report.document import Document, Figure
from outburst.training.holding_out import Holdout
from outburst.workflows import compare as workflow


@dataclass(frozen=True, repr=False, eq=False)
class ComparisonResult(Result[workflow.MethodComparison]):
    """The frame has one row of scores for each method. With ``by_fold``, the JSON holds all three tables."""

    by_fold: bool = False

    @property
    def folds(self) -> pl.DataFrame:
        """A row of scores for each method and fold."""
        return scores_by_fold(self.details)

    @property
    def predictions(self) -> pl.DataFrame:
        """Each record's forecast by each method, from the fold that held it out."""
        return held_out_forecasts(self.details)

    def to_json(self) -> dict[str, Any]:
        if not self.by_fold:
            return self.details.to_json()
        # "folds" is already the number of folds.
        tables = {"fold_scores": self.folds.to_dicts(), "predictions": self.predictions.to_dicts()}
        return self.details.to_json() | tables

    def to_frame(self) -> pl.DataFrame:
        return score_frame([{"method": name} | scores for name, scores in self.details.scores.items()])

    def _tables(self) -> dict[str, pl.DataFrame]:
        return {"methods": self.to_frame(), "folds": self.folds, "predictions": self.predictions}

    def _more_figures(self) -> list[Figure]:
        return agreement_figures(self.details)

    def document(self) -> Document:
        return comparison_document(self.details)


def compare(
    data: Any,
    *,
    methods: str | Sequence[Any] | Mapping[str, Any] | None = None,
    rules: Rules = None,
    progress: Progress = silent,
    **keywords: Any,
) -> ComparisonResult:
    """Score methods on identical folds; by default, all of them.

    ``methods`` lists methods and scikit-learn estimators, or maps your own names to them:
    ``{"ridge": Ridge(), "pinn": "pinn"}``.

    The keywords are those of ``train``, with ``group``, ``time``, ``folds``, ``repeats``, ``jobs`` and
    ``by_fold``.
    """
    options = parse(CompareKeywords, keywords)
    fitting, reading, site = options.fitting(), options.reading(), options.site(rules)
    holdout = Holdout(options.group, options.time, options.folds, options.repeats)
    if isinstance(methods, list | tuple) and not all(isinstance(each, str) for each in methods):
        methods = {" ".join(str(each).split()): each for each in methods}
    chosen = methods if isinstance(methods, Mapping) else listed(methods)
    return ComparisonResult(
        workflow.compare(data, chosen, fitting, reading, site, holdout, options.jobs, progress),
        options.by_fold,
    )

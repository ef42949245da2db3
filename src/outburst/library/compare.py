"""``outburst.compare``."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import polars as pl
from msgspec import Meta

from outburst.library.boxes import listed
from outburst.library.keywords import FitKeywords, Rules, parse
from outburst.library.result import Result
from outburst.progress import Progress, silent
from outburst.report.comparing import comparison_document
from outburst.report.document import Document
from outburst.training.holding_out import Holdout
from outburst.workflows import compare as workflow


class CompareKeywords(FitKeywords, kw_only=True):
    group: str | None = None
    time: str | None = None
    folds: Annotated[int, Meta(ge=2, le=100)] = 5
    repeats: Annotated[int, Meta(ge=1, le=100)] | None = None
    jobs: Annotated[int, Meta(ge=1, le=60)] | None = None


class ComparisonResult(Result[workflow.MethodComparison]):
    """The frame has one row of scores for each method."""

    def to_json(self) -> dict[str, Any]:
        return self.details.to_json()

    def to_frame(self) -> pl.DataFrame:
        rows = [{"method": name} | scores for name, scores in self.details.scores.items()]
        # A baseline lacks some scores. Without its nulls, each nested score keeps to its own columns.
        shown = [
            {key: value for key, value in row.items() if value is not None and key != "roc"} for row in rows
        ]
        return pl.json_normalize(shown, infer_schema_length=None)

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

    The keywords are those of ``train``, with ``group``, ``time``, ``folds``, ``repeats`` and ``jobs``.
    """
    options = parse(CompareKeywords, keywords)
    fitting, reading, site = options.fitting(), options.reading(), options.site(rules)
    holdout = Holdout(options.group, options.time, options.folds, options.repeats)
    if isinstance(methods, list | tuple) and not all(isinstance(each, str) for each in methods):
        methods = {" ".join(str(each).split()): each for each in methods}
    chosen = methods if isinstance(methods, Mapping) else listed(methods)
    return ComparisonResult(
        workflow.compare(data, chosen, fitting, reading, site, holdout, options.jobs, progress)
    )

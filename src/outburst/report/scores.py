"""Scores in words and tables, for ``train`` and ``score``."""

from collections.abc import Mapping, Sequence
from typing import Any

from outburst.arrays import Floats
from outburst.evaluation.metrics import BAND
from outburst.evaluation.scores import scores_of
from outburst.language import Text, say
from outburst.model.schema import Target
from outburst.report.charts import observed_against_predicted
from outburst.report.document import Block, Figure, Grid, Paragraph
from outburst.report.wording import percent

_NAMES: dict[str, Text] = {
    "accuracy": say("Accuracy"),
    "rps": say("Ranked probability score"),
    "roc_auc": "ROC AUC",
    "r2": "R²",
    "rmse": "RMSE",
    "mae": "MAE",
}


def scores_grid(target: Target, rows: Sequence[tuple[Text, Mapping[str, Any]]]) -> Grid:
    shown = ("accuracy", "rps", "roc_auc") if target.labels else ("r2", "rmse", "mae")
    return Grid(
        "scores",
        ["", *(_NAMES[name] for name in shown), say("Outcomes within the range")],
        [
            [title, *(scores[name] for name in shown), percent(scores.get("coverage"))]
            for title, scores in rows
        ],
    )


def warning_figures(scores: Mapping[str, Any]) -> list[Block]:
    if "outbursts_green" not in scores:
        return []
    missed, useful = scores["outbursts_green"], scores["quiet_green"]
    sentences = (
        (
            say("Outbursts that were green: {count} of {of} ({rate}).", **_figures(missed)),
            (missed["rate"] or 0) > 0.05,
        ),
        (
            say(
                "Quiet faces below the limits that were green: {count} of {of} ({rate}).", **_figures(useful)
            ),
            False,
        ),
    )
    return [Paragraph(text, "amber" if worrying else "plain") for text, worrying in sentences]


def agreement_block(target: Target, y: Floats, estimates: Floats) -> Block:
    """Observed against forecast: a scatter for amounts, a confusion matrix for levels."""
    if not target.labels:
        caption = say("Rows that the fit never saw. The band is ±15%.")
        return Figure("observed-predicted", caption, lambda: observed_against_predicted(y, estimates, BAND))
    counts = zip(target.labels, scores_of(y, estimates)["confusion"], strict=True)
    rows = [[label, *row] for label, row in counts]
    return Grid("confusion", [say("Observed ↓ forecast →"), *target.labels], rows)


def _figures(share: Mapping[str, Any]) -> dict[str, object]:
    return {"count": share["count"], "of": share["of"], "rate": percent(share["rate"])}

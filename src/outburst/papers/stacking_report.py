"""The result of ``reproduce stacking``."""

from functools import partial
from typing import Any

import numpy as np

from outburst.arrays import Floats, Mask
from outburst.evaluation.metrics import roc_auc
from outburst.language import Setting, Text, say
from outburst.learning.learners import standard_scale
from outburst.learning.registry import REGISTRY
from outburst.papers.charts import paired_boxes, roc_curves
from outburst.papers.stacking_orders import MODELS
from outburst.papers.stacking_protocol import Run, SecondPaper
from outburst.report.charts import (
    Spec,
    bars,
    category,
    chart,
    confusion_squares,
    lines,
    number,
)
from outburst.report.document import Block, Bullets, Document, Figure, Grid, Paragraph, Section
from outburst.report.methods import methods_list
from outburst.report.scores import agreement_chart
from outburst.report.wording import findings_section, percent, provenance_section

_RUNS = {
    "published": say("Published order"),
    "leak_free": say("Leak-free order"),
    "real_only": say("Leak-free, no virtual rows"),
}
_MEASURES: dict[str, Text] = {"accuracy": say("Accuracy"), "mae": "MAE", "mse": "MSE", "r2": "R²"}


def second_paper_document(result: SecondPaper) -> Document:
    records = result.records
    printed = say(
        "The paper reports MAE 0.031, MSE 0.031 and R² 0.981, and an AUC of 0.86 without virtual rows and "
        "1.00 with them. Its data is not public, so these cannot be reproduced."
    )
    return Document(
        say("The second paper's protocol: virtual rows, grey relation and stacking"),
        [_headline(result), _stack_scores(result), _orders(result), Paragraph(printed, "note")],
        [
            Section(say("Real and virtual rows (the paper's Fig. 4)"), [_distributions(result)]),
            Section(say("ROC with and without virtual rows (the paper's Fig. 5)"), _roc(result)),
            Section(say("Observed against predicted (the paper's Fig. 6 and 7)"), _agreement(result)),
            Section(say("Grades and groups (the paper's Tables 3 and 4)"), _grades(result)),
            Section(say("Every model on every group (the paper's Table 5)"), _results(result)),
            Section(say("The methods"), [methods_list(MODELS)], in_terminal=False),
            findings_section(records.findings),
            provenance_section(records.tables, (say("Seed"), result.seed)),
        ],
        records.simulated,
    )


def _headline(result: SecondPaper) -> Paragraph:
    if result.inflation is None:
        return Paragraph(
            say(
                "The published split's test rows all have one outcome. Try another {setting}.",
                setting=Setting("seed"),
            ),
            "amber",
        )
    scores: dict[str, Any] = {name: result.headline(name) for name in ("published", "leak_free")}
    scores["no_skill"] = result.no_skill[result.measure]
    gap = abs(round(scores["published"], 2) - round(scores["leak_free"], 2))
    figures: dict[str, Any]
    if result.records.level_count:
        figures = {name: percent(score) for name, score in scores.items()}
        figures |= {"measure": say("accuracy"), "gap": say("{count} points", count=round(100 * gap))}
    else:
        figures = {name: f"{score:.2f}" for name, score in (scores | {"gap": gap}).items()} | {
            "measure": "R²"
        }
    text = say(
        "The stack's {measure} is {published} in the published order and {leak_free} in the leak-free "
        "order, a difference of {gap}; no skill gives {no_skill}. Only the leak-free figure says how new "
        "faces would be forecast.",
        **figures,
    )
    return Paragraph(text, "amber")


def _measures(result: SecondPaper) -> list[str]:
    return [name for name in _MEASURES if name in result.no_skill]


def _stack_scores(result: SecondPaper) -> Grid:
    baseline = say("Always the commonest level") if result.records.level_count else say("Always the mean")
    rows = [(_RUNS[name], len(run.observed), run.scores["stacking"]) for name, run in result.runs.items()]
    rows.append((baseline, len(result.records.y), result.no_skill))
    measures = _measures(result)
    published, leak_free = (result.runs[name].scores["stacking"] for name in ("published", "leak_free"))
    gaps = [None if published[name] is None else published[name] - leak_free[name] for name in measures]
    return Grid(
        "stack-scores",
        ["", say("Test rows"), *(_MEASURES[name] for name in measures)],
        [
            *([title, count, *(scores[name] for name in measures)] for title, count, scores in rows),
            [say("Published minus leak-free"), None, *gaps],
        ],
    )


def _orders(result: SecondPaper) -> Bullets:
    return Bullets(
        [
            say(
                "Published order: virtual rows are made from all the rows before the split. They are near "
                "copies of real rows, so the fit has seen much of what it is tested on. {virtual} of the "
                "{test} test rows are virtual, and the test rows also chose the group ({group}).",
                virtual=result.virtual_test_rows,
                test=len(result.published.test),
                group=result.published.chosen + 1,
            ),
            say(
                "Leak-free order: the split comes first, in {folds} folds; each real row is tested once. "
                "Virtual rows, grades and the group ({groups}) come from each fold's training rows alone.",
                folds=len(result.choices),
                groups=[choice + 1 for choice in result.choices],
            ),
        ]
    )


def _distributions(result: SecondPaper) -> Figure:
    real, virtual = np.split(result.published.X, [len(result.records.y)])
    mean, spread = standard_scale(real)

    def draw() -> Spec:
        tables = {
            str(say("Real rows")): (real - mean) / spread,
            str(say("Virtual rows")): (virtual - mean) / spread,
        }
        names = [quantity.title for quantity in result.records.inputs]
        return paired_boxes(names, tables, say("Standard deviations from the mean of the real rows"))

    caption = say(
        "Range, quartiles and median. Copies would match as well, so a match is no sign of new information."
    )
    return Figure("real-and-virtual", caption, draw)


def _roc(result: SecondPaper) -> list[Block]:
    y = result.records.y
    # Halfway between two real outcomes at the median, so that a near copy falls on its original's side.
    outcomes = np.unique(y)
    above = min(int(np.sum(outcomes <= np.median(y))), len(outcomes) - 1)
    threshold = float(outcomes[above - 1 : above + 1].mean())
    questions = {name: pairs for name, run in result.runs.items() if (pairs := _questions(run, threshold))}

    def draw() -> Spec:
        areas = {
            name: np.mean([roc_auc(*pair) or 0.0 for pair in pairs]) for name, pairs in questions.items()
        }
        return roc_curves({f"{_RUNS[name]}, AUC {areas[name]:.2f}": questions[name] for name in questions})

    caption = (
        say("The stack's curve, averaged over each level against the rest.")
        if result.records.level_count
        else say("The stack's curve for an outcome above {threshold}.", threshold=threshold)
    )
    return [Figure("roc", caption, draw)]


def _questions(run: Run, threshold: float) -> list[tuple[Mask, Floats]]:
    """Yes-or-no outcomes with the stack's scores for them, where both answers occur."""
    forecast = run.forecasts["stacking"]
    if forecast.ndim == 1:
        pairs = [(run.observed > threshold, forecast)]
    else:
        pairs = [(run.observed == level, chances) for level, chances in enumerate(forecast.T)]
    return [(happened, score) for happened, score in pairs if happened.any() and not happened.all()]


def _agreement(result: SecondPaper) -> list[Block]:
    def draw(run: Run) -> Spec:
        if labels := result.records.target.labels:
            return confusion_squares(labels, run.scores["stacking"]["confusion"])
        return agreement_chart(
            result.records.target, run.observed, run.forecasts["stacking"], REGISTRY["stacking"].title
        )

    return [Figure(f"predicted-{name}", _RUNS[name], partial(draw, run)) for name, run in result.runs.items()]


def _grades(result: SecondPaper) -> list[Block]:
    published, inputs = result.published, result.records.inputs
    ranked = np.argsort(-published.grades, kind="stable")
    names, grades = [inputs[column].title for column in ranked], published.grades[ranked]
    ranking = [[rank, *row] for rank, row in enumerate(zip(names, grades.tolist(), strict=True), 1)]
    groups = [
        [place + 1, cutoff, len(group), [inputs[column].title for column in ranked if column in group]]
        for place, (cutoff, group) in enumerate(zip(result.protocol.cutoffs, published.groups, strict=True))
    ]
    grade = say("Grey relational grade")
    return [
        Figure(
            "grades",
            say("Graded on all real and virtual rows, as published."),
            lambda: bars(names, grades, grade),
        ),
        Grid("grades", [say("Rank"), say("Indicator"), grade], ranking),
        Grid(
            "groups",
            [say("Group"), say("Grade above"), say("Count"), say("Indicators")],
            groups,
            say(
                "The cut-offs are the paper's. On other data groups can coincide or be empty. An empty group "
                "forecasts with no skill, and is never chosen."
            ),
        ),
    ]


def _results(result: SecondPaper) -> list[Block]:
    def draw(runs: list[Run]) -> Spec:
        groups = np.arange(1, len(runs) + 1)
        series = {
            str(REGISTRY[name].title): (groups, [run.scores[name]["mse"] for run in runs]) for name in MODELS
        }
        top = max(
            run.scores[name]["mse"] for each in result.by_group.values() for run in each for name in MODELS
        )
        x, y = (
            category("x", say("Group"), axis={"labelAngle": 0}),
            number("y", "MSE", scale={"domain": [0, top]}),
        )
        return chart(lines(series, x, y, columns=1), width=300, height=200)

    figures = [
        Figure(f"errors-{name}", _RUNS[name], partial(draw, runs)) for name, runs in result.by_group.items()
    ]
    grids = [
        Grid(
            f"results-{name}",
            ["", say("Group"), *(REGISTRY[model].title for model in MODELS)],
            [
                [_MEASURES[measure], group, *(run.scores[model][measure] for model in MODELS)]
                for measure in _measures(result)
                for group, run in enumerate(runs, 1)
            ],
            _RUNS[name],
        )
        for name, runs in result.by_group.items()
    ]
    return [*figures, *grids]

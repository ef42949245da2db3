"""The result of ``reproduce pinn``."""

from functools import partial
from typing import Any

from outburst.language import Text, say
from outburst.learning.registry import REGISTRY
from outburst.papers.pinn_protocol import FirstPaper
from outburst.report.behaviour import titled
from outburst.report.charts import Spec, chart, lines, number
from outburst.report.document import Block, Document, Figure, Grid, Paragraph, Section
from outburst.report.methods import loss_terms, methods_list
from outburst.report.scores import agreement_chart
from outburst.report.wording import findings_section, percent, provenance_section

# R², RMSE, MAE and MAPE as the paper prints them for its own test rows.
_PRINTED = {
    "svm": (0.883, 9.728, 8.041, "12.3%"),
    "random-forest": (0.925, 6.452, 5.303, "8.7%"),
    "bpnn": (0.947, 6.751, 5.624, "9.2%"),
    "pinn": (0.966, 5.289, 4.121, "6.1%"),
}


def first_paper_document(result: FirstPaper) -> Document:
    records = result.records
    printed = Grid(
        "printed-scores",
        [say("Model"), "R²", "RMSE", "MAE", "MAPE"],
        [[REGISTRY[name].title, *scores] for name, scores in _PRINTED.items()],
        say(
            "The paper's data is not public, so these scores cannot be reproduced or set against those above."
        ),
    )
    return Document(
        say("The first paper's protocol: a monotonic PINN against three baselines"),
        [_headline(result), _scores(result), *_caveats(result)],
        [
            Section(say("Predicted against observed (the paper's Fig. 3)"), _scatters(result)),
            Section(say("Partial dependence (the paper's Fig. 4)"), _curves(result), in_terminal=False),
            Section(say("The PINN's loss (Eq. 6)"), [*loss_terms(result.network), _history(result)]),
            Section(say("The methods"), [methods_list(result.methods)], in_terminal=False),
            Section(say("As printed in the paper"), [printed], in_terminal=False),
            findings_section(result.findings),
            provenance_section(records.tables, (say("Seed"), result.seed)),
        ],
        records.simulated,
    )


def _headline(result: FirstPaper) -> Paragraph:
    errors = {name: each.test["rmse"] for name, each in result.methods.items()}
    ranked = sorted(errors, key=errors.__getitem__)
    sizes = {"training": len(result.split.train), "test": len(result.split.test)}
    if errors[ranked[0]] >= result.no_skill["rmse"]:
        text = say(
            "Fitted on {training} rows and tested on {test}, no model beats always predicting the mean.",
            **sizes,
        )
        return Paragraph(text, "amber")
    return Paragraph(
        say(
            "Fitted on {training} rows and tested on {test}, {best} has the least error (RMSE {rmse}). "
            "The PINN ranks {rank} of 4; in the paper it ranks 1.",
            best=REGISTRY[ranked[0]].title,
            rmse=errors[ranked[0]],
            rank=ranked.index("pinn") + 1,
            **sizes,
        )
    )


def _scores(result: FirstPaper) -> Grid:
    def cells(test: dict[str, Any]) -> list[object]:
        return [test["r2"], test["rmse"], test["mae"], percent(test["mape"]), percent(test["within_15"])]

    rows = [
        [REGISTRY[name].title, *cells(each.test), each.training["r2"], percent(each.violation_rate)]
        for name, each in result.methods.items()
    ]
    rows.append([say("Always the mean"), *cells(result.no_skill), None, percent(None)])
    errors: list[Text] = ["R²", "RMSE", "MAE", "MAPE", say("Within ±15%")]
    return Grid("scores", [say("Model"), *errors, say("R² on training rows"), say("Wrong direction")], rows)


def _caveats(result: FirstPaper) -> list[Block]:
    texts = [
        say("Wrong direction is the share of fresh trials in which worse conditions lowered the forecast."),
        say(
            "Another split can change this ranking. To choose a method, use compare, which repeats its folds."
        ),
    ]
    if zeros := result.no_skill["zeros_left_out"]:
        texts.append(
            say("MAPE and the ±15% share leave out {count} test rows whose outcome is 0.", count=zeros)
        )
    if labels := result.records.target.labels:
        texts.append(
            say(
                "The paper forecasts an amount, so the levels {labels} count as 0, 1, 2 and so on.",
                labels=labels,
            )
        )
    return [Paragraph(text, "note") for text in texts]


def _scatters(result: FirstPaper) -> list[Block]:
    test, target, y = result.split.test, result.records.target, result.records.y
    return [
        Figure(
            f"predicted-{name}",
            say("{model}, test rows. The band is ±15%.", model=REGISTRY[name].title),
            partial(agreement_chart, target, y[test], each.predicted[test], REGISTRY[name].title),
        )
        for name, each in result.methods.items()
    ]


def _history(result: FirstPaper) -> Figure:
    def draw() -> Spec:
        series = {"E": (list(range(len(result.loss_history))), result.loss_history)}
        x, y = number("x", say("Generation")), number("y", "E", scale={"type": "log"})
        return chart(lines(series, x, y), width=300, height=200)

    return Figure("loss-history", say("The least loss that CMA-ES had found, by generation."), draw)


def _curves(result: FirstPaper) -> list[Block]:
    expected = {1: say("Should never fall."), -1: say("Should never rise."), 0: say("May go either way.")}

    def draw(column: int) -> Spec:
        series = {
            str(REGISTRY[name].title): (result.grids[column], each.curves[column])
            for name, each in result.methods.items()
        }
        x = number("x", titled(result.records.inputs[column]), scale={"zero": False, "nice": False})
        y = number("y", titled(result.records.target), scale={"zero": False})
        return chart(lines(series, x, y, columns=1), width=300, height=200)

    note = say(
        "Each curve is the mean forecast over the training rows as one indicator changes and the rest stay."
    )
    return [
        Paragraph(note, "note"),
        *(
            Figure(f"partial-dependence-{column + 1}", expected[quantity.direction], partial(draw, column))
            for column, quantity in enumerate(result.records.inputs)
        ),
    ]

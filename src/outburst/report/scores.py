"""Scores in words and tables, for ``train`` and ``score``."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from outburst.arrays import Floats
from outburst.evaluation.metrics import BAND
from outburst.evaluation.scores import scores_of
from outburst.language import Text, say, show
from outburst.model import Model
from outburst.model.cautions import MISS_RATE
from outburst.model.schema import Target
from outburst.report.behaviour import titled
from outburst.report.charts import Spec, observed_against_predicted
from outburst.report.document import Block, Figure, Grid, Paragraph
from outburst.report.wording import percent

Scores = Mapping[str, Any]


def scores_grid(target: Target, rows: Sequence[tuple[Text, Scores]]) -> Grid:
    shown: dict[str, Text] = (
        {"accuracy": say("Accuracy"), "rps": say("Ranked probability score"), "roc_auc": "ROC AUC"}
        if target.labels
        else {"r2": "R²", "rmse": in_unit("RMSE", target), "mae": in_unit("MAE", target)}
    )
    return Grid(
        "scores",
        ["", *shown.values(), say("Outcomes within the range")],
        [[title, *map(scores.get, shown), percent(scores.get("coverage"))] for title, scores in rows],
    )


def in_unit(name: str, target: Target) -> str:
    return f"{name} ({target.unit})" if target.unit else name


def error_sentences(target: Target, scores: Scores, no_skill: Scores) -> list[Text]:
    """What each score means, beside what guessing achieves."""

    def amounts(name: str) -> dict[str, str]:
        return {
            key: f"{show(float(f'{each[name]:.3g}'))} {target.unit}".strip()
            for key, each in (("error", scores), ("guess", no_skill))
        }

    if target.labels:
        sentences: list[Text] = [
            say(
                "It named the right level for {share} of the rows that it had not seen. Always naming the "
                "commonest level was right for {guess}.",
                share=percent(scores["accuracy"]),
                guess=percent(no_skill["accuracy"]),
            ),
            say(
                "Its probabilities scored {error}, and guessing {guess} (ranked probability score: 0 is "
                "perfect, and a miss by several levels counts for more).",
                **amounts("rps"),
            ),
        ]
        if (area := scores.get("roc_auc")) is not None:
            text = say(
                "A row of a given level got a higher probability of it than a row of another level {share} "
                "of the time (ROC AUC). Chance gives 50%.",
                share=percent(area),
            )
            sentences.append(text)
        return sentences
    sentences = [
        say(
            "On rows that it had not seen, the forecast was off by {error} on average (MAE). Always guessing "
            "the mean was off by {guess}.",
            **amounts("mae"),
        ),
        say(
            "Counting large misses for more (RMSE), it was off by {error}, and guessing by {guess}.",
            **amounts("rmse"),
        ),
    ]
    if (explained := scores.get("r2")) is not None:
        text = say(
            "It accounts for {share} of the variation in the outcome (R²).", share=percent(max(explained, 0))
        )
        sentences.append(text)
    return sentences


def range_sentences(model: Model, scores: Scores) -> list[Text]:
    target = model.card.target
    sentences: list[Text] = [
        say(
            "The {level} range held {share} of all outcomes.",
            level=percent(model.confidence),
            share=percent(scores["coverage"]),
        )
    ]
    if target.quiet and not target.labels and not model.sizes_outbursts:
        text = say(
            "That counts quiet faces too, so do not size precautions by it. There are too few outbursts to "
            "say how large one would be."
        )
        sentences.append(text)
    elif target.quiet and (covered := scores.get("outbursts_covered")) and covered["of"]:
        text = say(
            'That counts quiet faces too. Size precautions by the range "if it bursts", which held {count} '
            "of {of} outburst records ({rate}).",
            **_figures(covered),
        )
        sentences.append(text)
    return sentences


def warning_figures(model: Model, scores: Scores) -> list[Block]:
    """A model that never gives green has none: it would miss no outburst, and that would say nothing."""
    if "outbursts_green" not in scores or any(caution.bars_green for caution in model.cautions):
        return []
    missed, useful = scores["outbursts_green"], scores["quiet_green"]
    blocks: list[Block] = []
    if missed["of"]:
        text = say(
            "Outbursts that were green: {count} of {of} ({rate}). The aim is at most 5%; these records alone "
            "put it between {low} and {high}.",
            **_figures(missed),
            low=percent(missed["interval"][0]),
            high=percent(missed["interval"][1]),
        )
        blocks.append(Paragraph(text, "amber" if missed["rate"] > MISS_RATE else "plain"))
    text = say("Quiet faces below the limits that were green: {count} of {of} ({rate}).", **_figures(useful))
    return [*blocks, Paragraph(text)]


def caution_blocks(model: Model) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(caution.message, "plain" if caution.code == "unused" else "amber")
        for caution in model.cautions
    ]
    if barring := sum(caution.bars_green for caution in model.cautions):
        blocks.insert(barring, Paragraph(say("This model never gives green."), "amber"))
    return blocks


def agreement_block(target: Target, y: Floats, estimates: Floats, method: Text) -> Block:
    """Observed against forecast: a scatter for amounts, a confusion matrix for levels."""
    if target.labels:
        return confusion_grid(target.labels, scores_of(y, estimates)["confusion"])
    caption = say("Rows that the fit never saw. The band is ±15%.")
    return Figure("observed-predicted", caption, partial(agreement_chart, target, y, estimates, method))


def agreement_chart(target: Target, y: Floats, estimates: Floats, method: Text) -> Spec:
    titles = (
        say("Observed: {amount}", amount=titled(target)),
        say("Forecast: {amount}", amount=titled(target)),
    )
    return observed_against_predicted(y, estimates, titles, method, BAND)


def confusion_grid(labels: Sequence[Text], counts: Sequence[Sequence[int]]) -> Grid:
    rows = [[label, *row] for label, row in zip(labels, counts, strict=True)]
    return Grid("confusion", [say("Observed ↓ forecast →"), *labels], rows)


def _figures(share: Scores) -> dict[str, object]:
    return {"count": share["count"], "of": share["of"], "rate": percent(share["rate"])}

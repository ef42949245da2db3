"""The result of ``train``."""

from outburst.language import Text, say
from outburst.model import Model
from outburst.model.trained import CONFIDENCE
from outburst.report.behaviour import behaviour_sections, titled
from outburst.report.document import Block, Document, Facts, Grid, Paragraph, Section
from outburst.report.scores import agreement_block, scores_grid, warning_figures
from outburst.report.wording import findings_section, percent, provenance_section
from outburst.workflows.train import Training

_DIRECTIONS = {1: say("+ raises the forecast"), -1: say("− lowers the forecast"), 0: say("free")}


def training_document(training: Training) -> Document:
    model, records = training.model, training.records
    card = model.card
    own = [(name, value) for name, value in training.details.items() if name != "violation_rate"]
    return Document(
        say(
            "Model {id}: {target}, by the {method} method",
            id=model.id,
            target=card.target.title,
            method=card.provenance.method,
        ),
        [*model_blocks(model), *_direction_blocks(training)],
        [
            Section(say("Inputs"), [inputs_grid(model)]),
            Section(say("Loss terms"), [Facts(own)] if own else []),
            Section(
                say("Observed and forecast"), [agreement_block(card.target, records.y, training.held_out)]
            ),
            *behaviour_sections(model, training.behaviour),
            findings_section(training.findings),
            provenance_section(
                records.tables, (say("Model"), model.checksum), (say("Seed"), card.provenance.seed)
            ),
        ],
        records.simulated,
    )


def model_blocks(model: Model) -> list[Block]:
    """What the model earned on held-out rows, and what it cannot do."""
    card, validation = model.card, model.card.validation
    baseline = say("Always the commonest level") if card.target.labels else say("Always the mean")
    facts = {"rows": card.provenance.rows, "folds": validation.folds}
    if validation.skilful:
        headline = Paragraph(
            say(
                "Trained on {rows} rows. In {folds}-fold cross-validation it does better than no skill.",
                **facts,
            )
        )
    else:
        text = say(
            "Trained on {rows} rows. In {folds}-fold cross-validation it was not shown to do better than no "
            "skill, so it never gives green.",
            **facts,
        )
        headline = Paragraph(text, "amber")
    scores = scores_grid(
        card.target, [(say("This model"), validation.scores), (baseline, validation.no_skill)]
    )
    blocks = [headline, scores, *warning_figures(validation.scores)]
    if card.target.about_outbursts and not card.target.quiet:
        text = say(
            "The records hold outbursts only. The model says how large, not whether, and never gives green."
        )
        blocks.append(Paragraph(text, "amber"))
    if model.confidence < CONFIDENCE:
        blocks.append(
            Paragraph(say("So few rows allow only {level} ranges.", level=percent(model.confidence)), "amber")
        )
    return blocks


def inputs_grid(model: Model) -> Grid:
    ends = zip(model.card.inputs, model.forecaster.low.tolist(), model.forecaster.high.tolist(), strict=True)
    rows = [[titled(each), each.header, _DIRECTIONS[each.direction], low, high] for each, low, high in ends]
    return Grid(
        "inputs", [say("Indicator"), say("Column"), say("Direction"), say("Lowest"), say("Highest")], rows
    )


def _direction_blocks(training: Training) -> list[Block]:
    text: Text = say(
        "No input has a direction, so nothing keeps the forecast from falling as conditions worsen."
    )
    if (rate := training.details.get("violation_rate")) is not None:
        text = say(
            "Not certified monotone: worse conditions lowered the forecast in {rate} of fresh trials.",
            rate=percent(rate),
        )
    elif training.model.card.certified and training.records.directions.any():
        text = say(
            "Certified monotone: worse conditions never lower the forecast, its range or its probabilities."
        )
    contradicted = [
        Paragraph(finding.message, "amber") for finding in training.findings if finding.kind == "contradicted"
    ]
    return [Paragraph(text), *contradicted]

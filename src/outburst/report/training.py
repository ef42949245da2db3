"""A model's report. All of it comes from the model's file, so a kept model shows what ``train`` did."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from outburst.assessment.behaviour import Behaviour
from outburst.language import Bilingual, Text, say
from outburst.learning.registry import method_title
from outburst.model import Model
from outburst.model.schema import BLANKS_UNKNOWN, QUIET_LEVEL_UNKNOWN, Input
from outburst.model.trained import CONFIDENCE
from outburst.report.behaviour import behaviour_sections, titled
from outburst.report.document import Block, Bullets, Document, Facts, Grid, Paragraph, Section
from outburst.report.methods import loss_terms, methods_list
from outburst.report.scores import (
    agreement_block,
    caution_blocks,
    confusion_grid,
    error_sentences,
    range_sentences,
    scores_grid,
    warning_figures,
)
from outburst.report.wording import percent
from outburst.workflows.train import Training

_DIRECTIONS = {1: say("+ raises the forecast"), -1: say("− lowers the forecast"), 0: say("free")}
# Without a certificate, a direction is only what the physics leads one to expect.
_EXPECTATIONS = {1: say("+ expected to raise it"), -1: say("− expected to lower it"), 0: say("free")}


def training_document(training: Training) -> Document:
    return model_document(training.model, training.behaviour, training.findings)


def model_document(model: Model, behaviour: Behaviour, findings: Sequence[object]) -> Document:
    card = model.card
    method = card.provenance.method
    return Document(
        say(
            "Model {id}: {target}. Method: {method}",
            id=model.id,
            target=card.target.title,
            method=method_title(method),
        ),
        model_blocks(model),
        [
            Section(say("Inputs"), [_inputs_grid(model)]),
            Section(say("The method"), [methods_list([method]), *loss_terms(card.details)]),
            Section(say("Observed and forecast"), _agreement_blocks(model)),
            *behaviour_sections(model, behaviour),
            Section(say("Findings in the data"), [Bullets(findings)] if findings else []),
            Section(say("Provenance"), [_provenance(model)], in_terminal=False),
        ],
        card.provenance.simulated,
    )


def model_blocks(model: Model) -> list[Block]:
    """What the model cannot do, and what it earned on held-out rows."""
    card, validation = model.card, model.card.validation
    facts = {"rows": card.provenance.rows, "folds": validation.folds}
    headline = say("Trained on {rows} rows, and scored by {folds}-fold cross-validation.", **facts)
    if validation.skilful:
        headline = say(
            "Trained on {rows} rows. In {folds}-fold cross-validation it does better than no skill.", **facts
        )
    baseline = say("Always the commonest level") if card.target.labels else say("Always the mean")
    scores = validation.scores
    meanings = [*error_sentences(card.target, scores, validation.no_skill), *range_sentences(model, scores)]
    grid = scores_grid(card.target, [(say("This model"), scores), (baseline, validation.no_skill)])
    return [
        Paragraph(headline),
        *(
            Paragraph(Bilingual(note.en, note.zh), "amber")
            for note in card.noted(QUIET_LEVEL_UNKNOWN, BLANKS_UNKNOWN)
        ),
        *caution_blocks(model),
        *(Paragraph(text, "amber" if worrying else "plain") for text, worrying in _remarks(model)),
        *warning_figures(model, scores),
        replace(grid, in_terminal=False),  # The sentences give the same figures.
        Bullets(meanings),
    ]


def _remarks(model: Model) -> list[tuple[Text, bool]]:
    card, validation = model.card, model.card.validation
    remarks: list[tuple[Text, bool]] = []
    if card.certified:
        text = say(
            "Certified monotone: worse conditions never lower the forecast, its range or its probabilities."
        )
        remarks.append((text, False))
    if (rate := card.details.get("violation_rate")) is not None:
        text = say(
            "Moving one input its stated worse way lowered the forecast in {rate} of fresh trials.",
            rate=percent(rate),
        )
        remarks.append((text, False))
    if dropped := [each.title for each in card.inputs if each not in model.inputs_kept]:
        text = say(
            "Grey selection kept {kept}. It dropped {dropped}, on which the forecast does not depend.",
            kept=[each.title for each in model.inputs_kept],
            dropped=dropped,
        )
        remarks.append((text, False))
    if model.confidence < CONFIDENCE:
        remarks.append(
            (say("So few independent rows allow only {level} ranges.", level=percent(model.confidence)), True)
        )
    if validation.groups and validation.groups < card.provenance.rows:
        text = say(
            "Rows of one face or test, and repeated rows, were held out together: {groups} "
            "independent groups.",
            groups=validation.groups,
        )
        remarks.append((text, False))
    return remarks


def _agreement_blocks(model: Model) -> list[Block]:
    target, cases = model.card.target, model.card.cases
    if target.labels:
        return [confusion_grid(target.labels, model.card.validation.scores["confusion"])]
    if not cases.held_out:
        return []
    method = method_title(model.card.provenance.method)
    return [agreement_block(target, np.array(cases.outcomes), np.array(cases.held_out), method)]


def _inputs_grid(model: Model) -> Grid:
    ends = zip(model.card.inputs, model.forecaster.low.tolist(), model.forecaster.high.tolist(), strict=True)
    rows = [[titled(each), each.header, _effect(model, each), low, high] for each, low, high in ends]
    return Grid(
        "inputs", [say("Indicator"), say("Column"), say("Direction"), say("Lowest"), say("Highest")], rows
    )


def _effect(model: Model, quantity: Input) -> Text:
    if quantity not in model.inputs_kept:
        return say("dropped: no effect")
    return (_DIRECTIONS if model.forecaster.certified else _EXPECTATIONS)[quantity.direction]


def _provenance(model: Model) -> Facts:
    origin = model.card.provenance
    pairs: list[tuple[Text, object]] = []
    for source in origin.sources:
        name = f"{source.name} [{source.sheet}]" if source.sheet else source.name
        pairs += [(say("Input"), name), ("SHA-256", source.sha256)]
    return Facts(
        [*pairs, (say("Model"), model.checksum), (say("Seed"), origin.seed), (say("Program"), origin.program)]
    )

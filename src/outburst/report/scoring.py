"""The result of ``score``."""

from outburst.language import say
from outburst.learning.registry import method_title
from outburst.report.assessing import origin_section
from outburst.report.document import Bullets, Document, Paragraph, Section
from outburst.report.scores import (
    agreement_block,
    caution_blocks,
    range_sentences,
    scores_grid,
    warning_figures,
)
from outburst.report.wording import findings_section, row_count
from outburst.workflows.score import Scoring

_HEADLINES = {
    True: Paragraph(say("The model has drifted. Train it again with the newer records."), "amber"),
    False: Paragraph(say("No drift was found.")),
    None: Paragraph(say("There are too few new rows to tell whether the model has drifted."), "amber"),
}


def scoring_document(scoring: Scoring) -> Document:
    card = scoring.model.card
    rows = [
        (say("This file: {rows}", rows=row_count(len(scoring.y))), scoring.scores),
        (say("Cross-validated in training"), card.validation.scores),
    ]
    return Document(
        say("Model {id} against {file}", id=scoring.model.id, file=scoring.assessment.table.source),
        [
            _HEADLINES[scoring.drifted],
            Bullets(scoring.signs),
            scores_grid(card.target, rows),
            Bullets(range_sentences(scoring.model, scoring.scores)),
            *warning_figures(scoring.model, scoring.scores),
            *caution_blocks(scoring.model),
        ],
        [
            Section(
                say("Observed and forecast"),
                [
                    agreement_block(
                        card.target, scoring.y, scoring.estimates, method_title(card.provenance.method)
                    )
                ],
            ),
            findings_section(scoring.findings),
            origin_section(scoring.assessment),
        ],
        scoring.assessment.simulated,
    )

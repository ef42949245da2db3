"""The result of ``demo``: a forecast, with what its model earned, and a heading's state."""

from dataclasses import replace

from outburst.assessment.assess import Assessment
from outburst.language import say
from outburst.model import Model
from outburst.report.assessing import assessment_document
from outburst.report.document import Document, Paragraph, Section
from outburst.report.explaining import full_document
from outburst.report.ledger import faces_grid, strip_figure
from outburst.report.training import model_blocks
from outburst.workflows.explain import Explanation
from outburst.workflows.ledger import LedgerOfFiles


def demo_document(model: Model, explanation: Explanation, heading: LedgerOfFiles) -> Document:
    document = full_document(explanation.assessment, explanation)
    rows, *rest = document.sections
    return replace(
        document,
        sections=[
            rows,
            Section(say("How good the model is"), model_blocks(model)),
            Section(
                say("A heading's daily cycle"),
                [faces_grid(heading.ledger.faces), strip_figure(heading.ledger.faces[0])],
            ),
            *rest,
        ],
    )


def demo_summary(assessment: Assessment, heading: LedgerOfFiles) -> Document:
    """What the terminal shows. The scores and the findings are in the report."""
    assert assessment.outlook
    document = assessment_document(assessment, brief=True)
    earned = [block for block in model_blocks(assessment.outlook.model) if isinstance(block, Paragraph)]
    sections = [
        document.sections[0],
        Section(say("How good the model is"), earned),
        Section(say("A heading's daily cycle"), [faces_grid(heading.ledger.faces)]),
    ]
    return replace(document, sections=sections)

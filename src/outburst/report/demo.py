"""The result of ``demo``: a forecast, what its model earned, a heading's state, and a rising warning."""

from dataclasses import replace

from outburst.assessment.assess import Assessment
from outburst.language import Text, say
from outburst.model import Model
from outburst.report.assessing import assessment_document
from outburst.report.cycle_wording import OWED
from outburst.report.document import Document, Grid, Lines, Paragraph, Section
from outburst.report.explaining import full_document
from outburst.report.ledger import faces_grid
from outburst.report.training import model_blocks
from outburst.report.warning import NO_DECISION, warning_blocks, warning_figure
from outburst.report.wording import WARNINGS, percent
from outburst.workflows.explain import Explanation
from outburst.workflows.ledger import LedgerOfFiles

_RISING = say("A warning that rises before its test fails")
# The terminal shows so many of that heading's last days.
_LAST_DAYS = 6


def demo_document(
    model: Model, explanation: Explanation, heading: LedgerOfFiles, approach: LedgerOfFiles
) -> Document:
    (face,), (nearing,) = heading.ledger.faces, approach.ledger.faces
    document = full_document(explanation.assessment, explanation)
    rows, *rest = document.sections
    return replace(
        document,
        sections=[
            rows,
            Section(say("How good the model is"), model_blocks(model)),
            Section(
                say("A heading's daily cycle"),
                [faces_grid([face]), warning_figure(heading.warner, face, heading.warnings[face])],
            ),
            Section(
                _RISING,
                [
                    _day_by_day(approach, len(nearing.lines)),
                    *warning_blocks(approach.warner, nearing, approach.warnings[nearing]),
                    Paragraph(NO_DECISION, "note"),
                ],
            ),
            *rest,
        ],
    )


def demo_summary(assessment: Assessment, heading: LedgerOfFiles, approach: LedgerOfFiles) -> Document:
    """What the terminal shows. The scores and the findings are in the report."""
    assert assessment.outlook
    document = assessment_document(assessment, brief=True)
    earned = [block for block in model_blocks(assessment.outlook.model) if isinstance(block, Paragraph)]
    sections = [
        document.sections[0],
        Section(say("How good the model is"), earned),
        Section(say("A heading's daily cycle"), [faces_grid(heading.ledger.faces)]),
        Section(_RISING, [_day_by_day(approach, _LAST_DAYS, brief=True)]),
    ]
    return replace(document, sections=sections)


def _day_by_day(approach: LedgerOfFiles, days: int, brief: bool = False) -> Grid:
    (face,), rows = approach.ledger.faces, []
    for line in face.lines[-days:]:
        assert line.test.occasion.day
        (warning,) = approach.warner.on([face], line.test.occasion.day)
        chance = percent(warning.forecast.chance if warning.forecast else None)
        cells = [
            line.test.title,
            line.judgement.greatest["k1"][0],
            chance,
            WARNINGS[warning.colour or "amber"],
        ]
        signs = Lines([each.message for each in warning.signs if each.colour != "note"])
        rows.append([*cells, OWED[line.owed], *([] if brief else [signs])])
    headers: list[Text] = [say("Test"), "K1", say("Chance"), say("Warning"), say("Decision")]
    return Grid("rising-warning", [*headers, *([] if brief else [say("Signs")])], rows)

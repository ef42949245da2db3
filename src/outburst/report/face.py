"""One face, entered by hand: its verdict at once, then its charts and what would have to change."""

from dataclasses import replace

import numpy as np

from outburst.assessment.assess import Assessment
from outburst.assessment.behaviour import limit_lines
from outburst.assessment.derived import DRAINED
from outburst.assessment.drainage import Drainage
from outburst.assessment.site import Site
from outburst.findings import Finding
from outburst.language import Text, say
from outburst.reading import Column, Table
from outburst.records.entries import KIND_NAMES
from outburst.report.assessing import ADVICE, CONFIRM, SIGNING, limits_grid, origin_section
from outburst.report.behaviour import limit_layers, risk_figure
from outburst.report.charts import Spec, chart, number
from outburst.report.document import Block, Document, Facts, Figure, Paragraph, Section
from outburst.report.explaining import contribution_blocks, drainage_blocks, face_blocks, similar_blocks
from outburst.report.wording import findings_section
from outburst.rules import Rulebook
from outburst.rules.book import Criterion, When
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.wording import describe, reading_name, reading_unit
from outburst.workflows.explain import Explanation


def verdict_document(assessment: Assessment) -> Document:
    """What takes no time to work out."""
    limits = limits_grid(assessment, 0)
    # The reasons already quote whatever one row is asked about.
    findings = assessment.findings
    return Document(
        assessment.table.source,
        [*face_blocks(assessment, 0), Paragraph(ADVICE if assessment.outlook else CONFIRM, "note")],
        [
            Section(say("Readings against their limits"), [limits] if limits.rows else []),
            findings_section([_without_cells(each, assessment.table) for each in findings]),
        ],
        assessment.simulated,
    )


def outlook_document(assessment: Assessment, explanation: Explanation | None, drainage: Drainage) -> Document:
    """The map and the drainage target, and with a model the reasons for its forecast."""
    sections = []
    if explanation and explanation.behaviour.risk_map:
        figure = risk_figure(explanation.output.model, explanation.behaviour.risk_map)
        sections.append(Section(say("Risk map"), [figure]))
    else:
        sections.append(
            Section(say("Gas pressure and content"), _gas_blocks(assessment.site.rules, drainage))
        )
    sections.append(Section(say("How far the gas must come down"), drainage_blocks(drainage)))
    if explanation:
        sections.append(Section(say("Why this forecast"), contribution_blocks(explanation)))
        sections.append(Section(say("The most similar past cases"), similar_blocks(explanation)))
    return Document(assessment.table.source, [], sections)


def face_document(assessment: Assessment, outlook: Document) -> Document:
    """The sheet to print and sign."""
    verdict = verdict_document(assessment)
    entered = Section(
        say("As entered"), [Facts([(name, cell or "–") for name, cell in as_entered(assessment)])]
    )
    sections = [entered, *verdict.sections, *outlook.sections, origin_section(assessment), SIGNING]
    return replace(verdict, sections=sections)


def as_entered(assessment: Assessment, leaving_out: str = "") -> list[tuple[Text, object]]:
    """The first row's cells and the stated circumstances, under names that follow the language."""
    site = assessment.site
    stated = {key for name in site.stated() for key in list(CIRCUMSTANCES[name].columns)[:1]}
    entered: list[tuple[Text, object]] = [
        (entered_name(column), column.text[0])
        for column in assessment.table.columns
        if column.key not in (*stated, leaving_out)
    ]
    return [*entered, (say("Circumstances"), said)] if (said := circumstances(site)) else entered


def entered_name(column: Column) -> Text:
    if column.indicator is None or column.meaning.residual:
        return column.header
    name = column.indicator.name
    return say("{name} ({unit})", name=name, unit=column.unit) if column.unit and not column.problem else name


def _without_cells(finding: Finding, table: Table) -> Finding:
    """A form has no cells to point to, and its headers follow the language."""
    message, column = finding.message, table.find(finding.column or "")
    if column and "header" in message.values:
        message = replace(message, values=message.values | {"header": entered_name(column)})
    return replace(finding, message=message, rows=finding.rows[:0])


def circumstances(site: Site) -> list[Text]:
    """What the user stated about the site, in words."""
    when: When = {
        name: value if isinstance(value, bool) else (str(value),) for name, value in site.stated().items()
    }
    stated = describe(Criterion("", when=when, seams=(site.seam,) if site.seam else ()))
    stated += [KIND_NAMES[site.kind]] if site.kind else []
    return [*stated, say("R index")] if site.r_method else stated


def _gas_blocks(rules: Rulebook, drainage: Drainage) -> list[Block]:
    if len(drainage.now) < len(DRAINED):
        return []
    caption = say("This face (◆) and the statutory limits. A dashed limit holds only in some circumstances.")
    return [Figure("gas-limits", caption, lambda: _gas_chart(rules, drainage.now))]


def _gas_chart(rules: Rulebook, now: dict[str, float]) -> Spec:
    lines, axes = limit_lines(rules, DRAINED), {}
    for axis, key in enumerate(DRAINED):
        reach = max([now[key], *(limit for on, limit, _ in lines if on == axis)])
        title = say("{name} ({unit})", name=reading_name(key), unit=reading_unit(key))
        axes["xy"[axis]] = number("xy"[axis], title, scale={"domain": [0, 1.2 * reach]})
    return chart(*limit_layers(axes, lines, np.array([now[key] for key in DRAINED])), width=380, height=260)

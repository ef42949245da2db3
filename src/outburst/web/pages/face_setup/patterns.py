"""A set-up's hole patterns in plan, with what the ledger would make of holes drilled so."""

from functools import partial

from outburst.cycles.allowance import keeping_the_lead, lead_to_keep
from outburst.cycles.coverage import HoleCoverage, coverage_of
from outburst.cycles.holes import standard_holes
from outburst.cycles.measures import MeasureHoles
from outburst.cycles.terms import Terms
from outburst.records.entries import Measures, Occasion
from outburst.records.notices import Notice
from outburst.report.cycle_charts import hole_sketch
from outburst.report.document import Block, Document, Figure, Paragraph, Section
from outburst.web.pages.face_setup.boxes import PATTERNS

_LEADS = {"prediction": "prediction_lead", "measures": "measure_lead", "effect_check": "check_lead"}


def patterns_document(terms: Terms) -> Document | None:
    sections = [
        Section(title, _blocks(kind, terms))
        for kind, title in PATTERNS.items()
        if getattr(terms.design, kind)
    ]
    return Document("", [], sections) if sections else None


def _blocks(kind: str, terms: Terms) -> list[Block]:
    design = terms.design
    # A record that lists no holes is taken to have those of the pattern.
    record = Measures(occasion=Occasion(face=next(iter(design.names), None)))
    coverage = coverage_of(record, kind, terms)
    reach, faults = _reach(record, coverage, terms)
    blocks: list[Block] = [Paragraph(each.message, "amber") for each in faults]
    allowed = 0.0
    if reach is not None:
        allowed, why = keeping_the_lead(kind, reach, lead_to_keep(_LEADS[kind], coverage, design))
        blocks.append(Paragraph(why.message))
    longwall = coverage.drilled.face_type == "longwall"
    sketch = partial(hole_sketch, standard_holes(getattr(design, kind)), longwall, allowed)
    return [Figure(kind, "", sketch), *blocks]


def _reach(record: Measures, coverage: HoleCoverage, terms: Terms) -> tuple[float | None, tuple[Notice, ...]]:
    if coverage.drilled.kind != "measures":
        return coverage.reach, (*coverage.faults, *coverage.unknowns)
    measures = MeasureHoles.of(record, coverage, list(coverage.faults))
    return measures.reach(terms.design.controlled_length), (*measures.faults, *measures.unknowns)

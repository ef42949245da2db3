"""The outburst record card (Appendix C) and its yearly summary (Appendix D), to sign (Art. 40)."""

import math
from collections.abc import Sequence
from itertools import zip_longest

from outburst.importers.outburst_cards import other_fields
from outburst.language import Text, say, show
from outburst.records.entries import Observation
from outburst.regions.book_events import span_of
from outburst.regions.card_fields import FIELDS, TICKS
from outburst.report.document import Block, Document, Grid, Paragraph, Ranked, Signatures

_SIGNERS = [say("Head of outburst prevention"), say("Technical head"), say("Mine manager")]
_SKETCHES = say("Sketches: the ventilation, a section of the seam, the cavity and the pile of coal")
_SUMMARY_FIRST = (
    *("id", "date", "face", "roadway", "elevation", "depth", "seam", "thickness", "seam_dip"),
    *("geology", "measures", "work"),
)
_SUMMARY_LAST = ("precursors", "intensity", "gas_released", "throw_distance", "casualties")


def card_document(record: Observation) -> Document:
    """What the card leaves blank can be filled in by hand."""
    cells = _cells(record) | {"precursors": _precursors(record)}
    short = [(each.title, cells.get(key, "")) for key, each in FIELDS.items() if not each.long]
    long: list[tuple[Text, object]] = [
        (each.title, cells.get(key, "")) for key, each in FIELDS.items() if each.long
    ]
    half = math.ceil(len(short) / 2)
    pairs = zip_longest(short[:half], short[half:], fillvalue=("", ""))
    headers = [say("Item"), say("Particulars")]
    blocks: list[Block] = [
        Grid("form-card", headers * 2, [[*left, *right] for left, right in pairs]),
        Grid("form-card-prose", headers, [*long, *other_fields(record.card).items()]),
        Grid("form-sketch-notes", [_SKETCHES], [[""]]),
        Signatures([FIELDS["compiler"].title, *_SIGNERS]),
        Paragraph(
            say("Record {number} of the book, at {face}.", number=record.number, face=record.occasion.face),
            "note",
        ),
    ]
    return Document(say("Coal and gas outburst record card"), blocks, [], record.simulated)


def _cells(record: Observation) -> dict[str, object]:
    cells: dict[str, object] = {"face": record.occasion.face}
    for key, value in record.card.items():
        cells[key] = Ranked(as_written(value), value) if isinstance(value, float) else value
    return cells


def as_written(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.12g}"


def _precursors(record: Observation) -> str:
    ticked = [each.title for key, each in TICKS.items() if key in record.card]
    return show([*ticked, *filter(None, [record.card.get("precursors")])])


def summary_document(year: int, records: Sequence[Observation], uncarded: int, simulated: bool) -> Document:
    """``uncarded`` counts the year's other records that tell of an outburst."""
    columns = [
        *(FIELDS[key] for key in _SUMMARY_FIRST),
        *TICKS.values(),
        *(FIELDS[key] for key in _SUMMARY_LAST),
    ]
    rows = [[cells.get(each.key) for each in columns] for cells in map(_cells, records)]
    blocks: list[Block] = [Paragraph(_totals(records))]
    if uncarded:
        missing = say(
            "Other records of this year that tell of an outburst, and have no card: {count}.", count=uncarded
        )
        blocks.append(Paragraph(missing, "amber"))
    blocks += [
        Grid("form-wide-cards", [each.title for each in columns], rows),
        Signatures([FIELDS["compiler"].title, *_SIGNERS, say("Date")]),
    ]
    return Document(say("Summary of coal and gas outbursts in {year}", year=year), blocks, [], simulated)


def _totals(records: Sequence[Observation]) -> Text:
    if not records:
        return say("The book has no record card of this year.")
    return say(
        "Record cards: {count}. Coal and rock thrown: {tonnes}. Gas released: {gas}.",
        count=len(records),
        tonnes=_total(records, "intensity", "t"),
        gas=_total(records, "gas_released", "m³"),
    )


def _total(records: Sequence[Observation], indicator: str, unit: str) -> Text:
    """A card may give a range, or no figure, and the total then says so."""
    spans = [span for record in records if (span := span_of(record, indicator)).known]
    if not spans:
        return say("not recorded")
    low, high = sum(max(each.low, 0) for each in spans), sum(each.high for each in spans)
    if len(spans) < len(records) or math.isinf(high):
        return say("at least {amount} {unit}", amount=f"{low:.10g}", unit=unit)
    return f"{low:.10g} {unit}" if low == high else f"{low:.10g}~{high:.10g} {unit}"

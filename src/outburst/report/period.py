"""A period's summary by face, for the mine manager's monthly meeting (Art. 35)."""

from collections.abc import Callable, Sequence

from outburst.cycles.ledger import Ledger
from outburst.cycles.lines import FaceState
from outburst.cycles.naming import face_title
from outburst.language import Text, say
from outburst.report.cycle_wording import with_unit
from outburst.report.document import Block, Document, Grid, Paragraph, Ranked, Signatures
from outburst.workflows.period import FaceTally, Period, tallies, undated

# A column's title, and its figure for several faces together.
Column = tuple[Text, Callable[[Sequence[FaceTally]], float | None]]
_TERMS = say(
    "An exceedance is a test in which a reading reached its limit. A cycle kept its lead if its whole "
    "advance was allowed. The least lead is the least ground left ahead within a test's own holes. An "
    "advance counts on the day of its test, unless an advance report dates it."
)


def period_document(ledger: Ledger, period: Period, simulated: bool) -> Document:
    counted = tallies(ledger, period)
    columns = _columns(counted)
    groups: list[tuple[Text, Sequence[FaceTally]]] = [
        (full_title(each.face, ledger), [each]) for each in counted
    ]
    rows = [
        [title, *(figure(value(group)) for _, value in columns)]
        for title, group in [*groups, (say("All faces"), counted)]
    ]
    blocks: list[Block] = [
        Grid("form-wide-period", [say("Face"), *(title for title, _ in columns)], rows),
        *what_is_left_out(ledger),
        Paragraph(_TERMS, "note"),
        Grid("form-meeting-notes", [say("Opinion")], [[""]]),
        Signatures(
            [say("Compiled by"), say("Head of outburst prevention"), say("Chief engineer"), say("Date")]
        ),
        rules_applied(ledger),
    ]
    title = say("Outburst prevention by face, {first} to {last}", first=period.first, last=period.last)
    return Document(title, blocks, [], simulated)


def _columns(counted: Sequence[FaceTally]) -> list[Column]:
    def total(of: Callable[[FaceTally], float]) -> Callable[[Sequence[FaceTally]], float]:
        return lambda group: round(sum(map(of, group)), 3)

    def greatest(key: str) -> Column:
        return greatest_title(key), lambda group: max(
            (each.greatest[key] for each in group if key in each.greatest), default=None
        )

    def least_lead(group: Sequence[FaceTally]) -> float | None:
        return min((each.least_lead for each in group if each.least_lead is not None), default=None)

    return [
        (say("All tests"), total(lambda each: each.tests)),
        (say("Predictions"), total(lambda each: each.kinds["prediction"])),
        (say("Verifications"), total(lambda each: each.kinds["verification"])),
        (say("Effect checks"), total(lambda each: each.kinds["effect_check"])),
        *map(greatest, indicators_in(counted)),
        (say("Exceedances"), total(lambda each: each.exceedances)),
        (say("Precursors seen"), total(lambda each: each.precursors)),
        (say("Outbursts"), total(lambda each: each.outbursts)),
        (say("Sets of measures"), total(lambda each: each.kinds["measures"])),
        (say("Metres driven"), total(lambda each: each.metres)),
        (say("Cycles driven"), total(lambda each: each.driven)),
        (say("Leads kept"), total(lambda each: each.kept)),
        (say("Least lead (m)"), least_lead),
        (say("Overruns"), total(lambda each: len(each.overruns))),
        (say("Metres overrun"), total(lambda each: sum(each.overruns))),
    ]


def indicators_in(counted: Sequence[FaceTally]) -> list[str]:
    """K1 and S always, and any other that was measured."""
    return list(dict.fromkeys(["k1", "cuttings", *(key for each in counted for key in each.greatest)]))


def greatest_title(indicator: str) -> Text:
    return say("Greatest {reading}", reading=with_unit(indicator))


def figure(value: float | None) -> Ranked | None:
    """With every digit, or 0.49999 would read as if it were at its limit."""
    return None if value is None else Ranked(f"{value:.10g}", value)


def full_title(face: FaceState, ledger: Ledger) -> Text:
    """With its mine and seam, where two faces have one name."""
    if sum(each.name == face.name for each in ledger.faces) == 1:
        return face_title(face.name)
    seam = next(filter(None, (entry.occasion.seam for entry in face.entries)), None)
    return " · ".join(map(str, filter(None, [face_title(face.name), face.mine, seam])))


def what_is_left_out(ledger: Ledger) -> list[Block]:
    count = undated(ledger.faces)
    message = say("Records that have no date, and are not counted here: {count}.", count=count)
    return [Paragraph(message, "amber")] if count else []


def rules_applied(ledger: Ledger) -> Paragraph:
    return Paragraph(
        say("{name}: {value}", name=say("Rules"), value=f"{ledger.rules.source} {ledger.rules.edition}"),
        "note",
    )

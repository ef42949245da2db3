"""One test on one A4 page, to be signed."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import groupby, product

from outburst.catalogue import INDICATORS
from outburst.cycles.holes import DrilledHole
from outburst.cycles.lines import FaceState, worst_reading_of
from outburst.cycles.naming import face_title
from outburst.language import Text, say, show, show_reading
from outburst.records.entries import Drilling, Entry, FaceTest, Measures
from outburst.records.forms import Form
from outburst.records.holes import Hole
from outburst.records.regional_checks import RegionalCheck, Stretch
from outburst.report.cycle_charts import hole_sketch
from outburst.report.cycle_wording import LOOK_AHEAD, OWED, kind_name, worst_reading
from outburst.report.document import (
    Badge,
    Block,
    Bullets,
    Document,
    Facts,
    Figure,
    Grid,
    Paragraph,
    Signatures,
)
from outburst.report.wording import SIMULATED, VERDICTS, WARNINGS, percent
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.regional import POSTS

MOST_DEPTHS = 20
# A row for each indicator of more holes than this would not fit on the page.
FEW_HOLES = 8
_REGIONAL_READINGS = ("gas_content", "gas_pressure")


def form_document(form: Form, test: FaceTest | Measures, remarks: Sequence[Block] = ()) -> Document:
    """``remarks`` say what has become known since, and stand under the decision."""
    people = test.people
    signers = [(say("Measured by"), people.tester), (say("Checked by"), people.reviewer)]
    roles = [say("{name}: {value}", name=role, value=name) if name else role for role, name in signers]
    blocks = [
        _heading(form, test),
        _decision(form),
        *remarks,
        *_readings(form, test),
        *_holes(form),
        *_sketch(form, test),
        Facts(_results(form, test)),
        Bullets([notice.message for notice in form.reasons]),
        *_remarks_read(form),
        Grid("form-opinion", [say("Notes and opinion")], [[people.opinion]]),
        Signatures([*roles, say("Chief engineer"), say("Date")]),
        Paragraph(_origin(test, form), "note"),
    ]
    title = say("{kind} at {face}", kind=kind_name(test), face=face_title(form.face))
    return Document(title, blocks, [], form.simulated)


def regional_check_document(check: RegionalCheck) -> Document:
    """What the book holds of a unit. Its points and its plan are in the report of ``region``."""
    verdict, layouts = VERDICTS[check.verdict], CIRCUMSTANCES["layout"].states
    heading = [check.number or "–", check.seam or "–", check.day or "–", check.last_day or check.day or "–"]
    facts: list[tuple[Text, object]] = [
        (say("Kind"), next((each.wording for each in layouts if each.value == check.layout), None) or "–"),
        *((_highest(key), value) for key, value in check.readings.items()),
        (say("Covers"), list(map(_stretch, check.stretches)) or "–"),
    ]
    blocks: list[Block] = [
        Grid(
            "form-heading",
            [say("Check number"), say("Seam"), say("First point"), say("Last point")],
            [heading],
        ),
        Paragraph(say("{name}: {value}", name=say("Verdict"), value=verdict.text), verdict.tone),
        Facts(facts),
        Grid("form-opinion", [say("Opinion")], [[""]]),
        Signatures(
            [
                say("Measured by"),
                say("Checked by"),
                POSTS.get(check.approver, say("Chief engineer")),
                say("Date"),
            ]
        ),
    ]
    return Document(say('Regional check of unit "{unit}"', unit=check.unit), blocks, [], check.simulated)


def _stretch(stretch: Stretch) -> Text:
    if stretch.start is None or stretch.end is None:
        return stretch.face
    return f"{stretch.face} {stretch.datum}{show(stretch.start)} – {show(stretch.end)} m"


def _highest(key: str) -> Text:
    return say("Highest {name} ({unit})", name=INDICATORS[key].name, unit=INDICATORS[key].unit)


def form_blocks(form: Document) -> list[Block]:
    """For a page of a longer report, which may be torn off."""
    return [*([Paragraph(SIMULATED, "note")] if form.simulated else []), *form.conclusion]


def since_the_form(face: FaceState, at: int, metres: float) -> list[Block]:
    """A form that allowed ``metres`` is not to be driven on, if the face may no longer go so far."""
    if not metres:
        return []
    if at < len(face.lines) - 1:
        return [Paragraph(say("A later test has taken this one's place. It allows no advance now."), "amber")]
    if face.owed not in ("nothing", "test"):
        stopped = say("This form no longer allows an advance: {decision}.", decision=OWED[face.owed].text)
        return [
            Paragraph(stopped, "red"),
            Bullets([each.message for each in face.notices if each.effect != "informs"]),
        ]
    if face.remaining < metres:
        return [Paragraph(say("Remaining now: {metres} m.", metres=f"{face.remaining:.1f}"), "amber")]
    return []


def warning_remark(colour: str, model_id: str) -> Paragraph:
    badge = WARNINGS[colour]
    # Green is no news, and must not look like leave to advance.
    tone = "note" if badge.tone == "green" else badge.tone
    return Paragraph(say("Warning of model {id}: {words}", id=model_id, words=badge.text), tone)


def _heading(form: Form, test: Entry) -> Grid:
    occasion = test.occasion
    stated = [(say("Form number"), form.number), (say("Mine"), occasion.mine), (say("Seam"), occasion.seam)]
    cells = [
        *(pair for pair in stated if pair[1]),
        (say("Date"), occasion.date),
        (say("Shift"), occasion.shift),
        (say("Chainage"), occasion.chainage and str(occasion.chainage)),
    ]
    return Grid("form-heading", [name for name, _ in cells], [[cell or "–" for _, cell in cells]])


def _decision(form: Form) -> Paragraph:
    if form.owed == "nothing":
        allowed = say(
            "May advance {metres} m, with the protective measures in place (Art. 76).",
            metres=f"{form.metres:.1f}",
        )
        return Paragraph(allowed, "green")
    badge = OWED[form.owed]  # type: ignore[index]
    return Paragraph(say("No advance: {decision}.", decision=badge.text), badge.tone)


def _results(form: Form, test: FaceTest | Measures) -> list[tuple[Text, object]]:
    limits = [
        f"{INDICATORS[key].symbol} {show(limit)} {INDICATORS[key].unit}"
        for key, (_, limit) in form.greatest.items()
    ]
    pairs: list[tuple[Text, object]] = [
        (say("Verdict"), VERDICTS[form.verdict] if form.greatest or test.kind != "measures" else None),
        (say("Worst reading"), worst_reading(worst_reading_of(test, form.greatest))),
        *((_highest(key), test.worst(key)) for key in _REGIONAL_READINGS),
        (say("Limits"), limits or None),
        (say("Mine's limits approved by"), form.limits_approved_by or None),
        (say("{chance} (advice)", chance=LOOK_AHEAD), form.next_reaches and percent(form.next_reaches)),
    ]
    return [pair for pair in pairs if pair[1] is not None]


def _remarks_read(form: Form) -> list[Block]:
    rows = [[text, reader or "–"] for text, reader in form.readers.items()]
    return [Grid("form-remarks", [say("Remark found harmless"), say("Read by")], rows)] if rows else []


def _readings(form: Form, test: Drilling) -> list[Block]:
    """Holes go down and depths across. A longwall's many holes have their indicators side by side."""
    side_by_side = len(test.holes) > FEW_HOLES
    cells: dict[tuple[str, ...], dict[tuple[str, float | None], object]] = defaultdict(dict)
    for hole, (key, (_, limit)) in product(test.holes, form.greatest.items()):
        name, symbol = hole.name or "–", INDICATORS[key].symbol
        labels, above = ((name,), symbol) if side_by_side else ((name, symbol), "")
        for depth, cell in _down_the_hole(hole, key, limit).items():
            cells[labels][above, depth] = cell
    across = sorted({place for row in cells.values() for place in row}, key=lambda at: (at[0], at[1] or 0))
    grids: list[Block] = []
    for start in range(0, len(across), MOST_DEPTHS):
        shown = across[start : start + MOST_DEPTHS]
        rows = [[*labels, *(row.get(place, "") for place in shown)] for labels, row in cells.items()]
        headers = [_column_title(*place) for place in shown]
        grids.append(Grid("form-readings", [say("Hole"), *[""] * (not side_by_side), *headers], rows))
    return grids


def _column_title(symbol: str, depth: float | None) -> Text:
    return (symbol or say("Reading")) if depth is None else " · ".join(filter(None, (symbol, f"{depth:g} m")))


def _down_the_hole(hole: Hole, key: str, limit: float) -> dict[float | None, object]:
    """A cell that is no plain reading is shown as it was written."""
    cells: dict[float | None, object] = {}
    for _, depths, values in (each for each in hole.readings if each.indicator == key):
        for depth, value in zip(depths, values, strict=True):
            text = show_reading(value, limit)
            text = f"{cells[depth]} / {text}" if depth in cells else text
            cells[depth] = Badge(text, "red") if value >= limit else text
    return cells | {gap.depth: Badge(gap.written, "amber") for gap in hole.gaps if gap.indicator == key}


def _holes(form: Form) -> list[Block]:
    headers = [say("Hole"), say("Depth counted (m)"), say("Angle (°)"), say("Dip (°)"), say("Projection (m)")]
    rows = []
    # A longwall's holes are drilled alike, and share a row.
    for shape, alike in groupby(form.holes, key=lambda hole: hole[1:]):
        reach = DrilledHole("", *shape).projection
        rows.append([", ".join(hole[0] for hole in alike), *shape, reach and round(reach, 2)])
    return [Grid("form-holes", headers, rows)] if rows else []


def _sketch(form: Form, test: Drilling) -> list[Block]:
    holes, measures = ([DrilledHole(*hole) for hole in each] for each in (form.holes, form.measure_holes))
    if not holes or any(hole.projection is None for hole in holes):
        return [Paragraph(say("The holes cannot be sketched without their depths and angles."), "note")]
    caption = say("The holes in plan, with any measure holes dashed. The width of the face is not to scale.")
    sketch = partial(
        hole_sketch,
        holes,
        longwall=form.face_type == "longwall",
        allowed=form.metres,
        measures=[hole for hole in measures if hole.projection is not None],
        worst=worst_reading_of(test, form.greatest),
    )
    return [Figure("form-sketch", caption, sketch)]


def _origin(test: Entry, form: Form) -> Text:
    source = test.source
    if not (source.file and source.rows):
        return say("Entered without a file. Rules: {rules}.", rules=form.rules)
    return say(
        "From {file}, row {row} on (SHA-256 {hash}). Rules: {rules}.",
        file=f"{source.file} [{source.sheet}]" if source.sheet else source.file,
        row=source.rows[0],
        hash=source.sha256[:12],
        rules=form.rules,
    )

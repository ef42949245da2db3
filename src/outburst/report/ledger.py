"""The result of ``ledger``: the faces as they stand, their tests, and in a report the charts and forms."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from outburst.cycles.forms import form_for
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.naming import face_title
from outburst.language import Text, say
from outburst.report.assessing import ADVICE, CONFIRM, MOST_ROWS, accounting_blocks, origin_facts
from outburst.report.cycle_wording import LOOK_AHEAD, ONLY_ADVICE, OWED, kind_name, worst_reading
from outburst.report.document import Block, Document, Grid, Lines, Paragraph, Section, Tone
from outburst.report.signing_form import form_blocks, form_document, since_the_form, warning_remark
from outburst.report.warning import signs_section, warning_blocks
from outburst.report.wording import WARNINGS, findings_section, percent, provenance_section
from outburst.workflows.ledger import LedgerOfFiles, ModelWarning

MOST_FORMS, MOST_CHARTS = 400, 60
_GRAVITY = {"red": 0, "amber": 1, "green": 2}
WarningOn = Callable[[LedgerLine | None], ModelWarning | None]


def ledger_summary(result: LedgerOfFiles, most_rows: int = MOST_ROWS) -> Document:
    faces, warning_on = result.ledger.faces, result.warning if result.forecasts else None
    lines = [face.lines[at] for face, at in _latest_first(faces)]
    tables = [each.table for each in result.assessments]
    sections = [
        Section(say("Faces as they stand"), [faces_grid(gravest_first(faces), most_rows, warning_on)]),
        signs_section(result.warnings, most_rows),
        Section(
            say("Tests, each face's latest first"),
            [_lines_grid(lines, most_rows, warning_on)] if lines else [],
        ),
        findings_section(result.findings),
        provenance_section(tables, *origin_facts(result.assessments[0])),
    ]
    return Document(say("Ledger of tests and advance"), _conclusion(result), sections, result.simulated)


def ledger_report(result: LedgerOfFiles) -> Document:
    """The summary, a strip chart for each face, and a page for each test."""
    summary, faces = ledger_summary(result), gravest_first(result.ledger.faces)
    standing, *rest = summary.sections
    charts = [
        Section(
            face_title(face.name),
            warning_blocks(result.warner, face, result.warnings[face]),
            in_terminal=False,
        )
        for face in faces[:MOST_CHARTS]
        if face.lines
    ]
    chosen = {face.lines[at] for face, at in _latest_first(faces)[:MOST_FORMS]}
    forms = [
        _form(result, face, at) for face in faces for at, line in enumerate(face.lines) if line in chosen
    ]
    pages = [Section(form.title, form_blocks(form), in_terminal=False, own_page=True) for form in forms]
    conclusion = list(summary.conclusion)
    if len(faces) > MOST_CHARTS or len(result.ledger.lines) > MOST_FORMS:
        message = say(
            "A report holds the charts of {charts} faces and the latest {forms} forms at most. Give fewer "
            "files for the others.",
            charts=MOST_CHARTS,
            forms=MOST_FORMS,
        )
        conclusion.append(Paragraph(message, "note"))
    return replace(summary, conclusion=conclusion, sections=[standing, *charts, *rest, *pages])


def _form(result: LedgerOfFiles, face: FaceState, at: int) -> Document:
    line = face.lines[at]
    remarks = since_the_form(face, at, line.allowed_advance)
    if (warning := result.warning(line)) and result.model:
        remarks.append(warning_remark(warning.colour, result.model.id))
    return replace(form_document(form_for(face, at), line.test, remarks), simulated=result.simulated)


def gravest_first(faces: Sequence[FaceState]) -> list[FaceState]:
    def gravity(face: FaceState) -> tuple[int, float]:
        return _GRAVITY[OWED[face.owed].tone], -face.last.next_reaches if face.last else 0

    return sorted(faces, key=gravity)


def faces_grid(
    faces: Sequence[FaceState], most_rows: int = MOST_ROWS, warning_on: WarningOn | None = None
) -> Grid:
    rows = [
        [
            face_title(face.name),
            OWED[face.owed],
            *_warning_cell(face.last, warning_on),
            f"{face.remaining:.1f}",
            face.last and face.last.test.title,
            face.last and percent(face.last.next_reaches),
            Lines([notice.message for notice in face.notices]),
        ]
        for face in faces[:most_rows]
    ]
    headers: list[Text] = [say("Face"), say("Decision"), *([say("Warning")] if warning_on else [])]
    headers += [say("Remaining (m)"), say("Last test"), LOOK_AHEAD, say("Reasons")]
    return Grid("faces", headers, rows, more=len(faces) - len(rows))


def _lines_grid(lines: Sequence[LedgerLine], most_rows: int, warning_on: WarningOn | None) -> Grid:
    rows = [
        [
            line.test.occasion.face,
            line.test.title,
            line.test.occasion.chainage and str(line.test.occasion.chainage),
            kind_name(line.test),
            OWED[line.owed],
            *_warning_cell(line, warning_on),
            f"{line.allowed_advance:.1f}",
            line.driven,
            worst_reading(line.worst),
            Lines([notice.message for notice in (*line.notices, *_model_reasons(line, warning_on))]),
        ]
        for line in lines[:most_rows]
    ]
    headers: list[Text] = [say("Face"), say("Test"), say("Chainage"), say("Kind"), say("Decision")]
    headers += [*([say("Warning")] if warning_on else []), say("Allowed (m)"), say("Driven (m)")]
    headers += [say("Worst reading"), say("Reasons")]
    return Grid("tests", headers, rows, more=len(lines) - len(rows))


def _warning_cell(line: LedgerLine | None, warning_on: WarningOn | None) -> list[object]:
    return [(warning := warning_on(line)) and WARNINGS[warning.colour]] if warning_on else []


def _model_reasons(line: LedgerLine, warning_on: WarningOn | None) -> Sequence:
    warning = warning_on(line) if warning_on else None
    return warning.reasons if warning else ()


def _once_read(faces: Sequence[FaceState]) -> list[Block]:
    waiting = [face for face in faces if face.pending_advance][:MOST_CHARTS]
    return [
        Paragraph(
            say(
                "Once that is read, {face} may advance {metres} m.",
                face=face_title(face.name),
                metres=f"{face.pending_advance:.1f}",
            ),
            "note",
        )
        for face in waiting
    ]


def _latest_first(faces: Sequence[FaceState]) -> list[tuple[FaceState, int]]:
    """Every face's last test, then every face's last but one, and so on."""
    places = [(face, at) for face in faces for at in range(len(face.lines))]
    return sorted(places, key=lambda place: len(place[0].lines) - place[1])


def _conclusion(result: LedgerOfFiles) -> list[Block]:
    faces = result.ledger.faces
    tones = [OWED[face.owed].tone for face in faces]
    text = say(
        "Faces: {red} with measures or a check owed, {amber} incomplete or due a test, {green} that may "
        "advance. Tests: {tests}.",
        red=tones.count("red"),
        amber=tones.count("amber"),
        green=tones.count("green"),
        tests=len(result.ledger.lines),
    )
    gravest: Tone = min(tones, key=_GRAVITY.__getitem__)
    blocks: list[Block] = [Paragraph(text, gravest)]
    if overruns := sum(face.overruns for face in faces):
        blocks.append(Paragraph(say("Overruns: {count}.", count=overruns), "red"))
    colours = [warning.colour for face in faces if (warning := result.warning(face.last))]
    if warned := colours.count("red") + colours.count("amber"):
        text = say("Faces whose last test has a red or amber warning: {count}.", count=warned)
        blocks.append(Paragraph(text, "red" if "red" in colours else "amber"))
    blocks += [*accounting_blocks(result), *_once_read(faces)]
    notes = [*([ADVICE] if colours else []), ONLY_ADVICE, CONFIRM]
    return [*blocks, *(Paragraph(note, "note") for note in notes)]

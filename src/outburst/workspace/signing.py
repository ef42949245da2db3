"""A saved test's form: as it was issued, with what has become known since."""

from collections.abc import Sequence

from outburst.cycles.forms import form_for
from outburst.cycles.lines import FaceState
from outburst.language import say
from outburst.records.forms import Form
from outburst.report.cycle_wording import OWED
from outburst.report.document import Block, Document, Paragraph
from outburst.report.signing_form import form_document, since_the_form
from outburst.workspace.book import MineBook
from outburst.workspace.snapshot import Snapshot


def form_of_test(book: MineBook, number: int, remarks: Sequence[Block] = ()) -> Document:
    """The form that was issued for the test's latest version or, if none was, what the ledger says of it."""
    snapshot = book.snapshot()
    face, at = snapshot.place_or_refuse(number)
    if issued := snapshot.issued_form(number):
        return issued_form(book, issued.number, remarks)
    form, latest = form_for(face, at), snapshot.lineage(number).latest
    marks = [*_was_decided_otherwise(snapshot, face, at), *since_the_form(face, at, form.metres)]
    return _with_footer(
        form_document(form, face.lines[at].test, [*marks, *remarks]), snapshot, latest.version
    )


def issued_form(book: MineBook, number: int, remarks: Sequence[Block] = ()) -> Document:
    """By the form's own number. Nothing that was issued changes: what undermines it stands beside it."""
    snapshot = book.snapshot()
    form = book.form(number)
    test = snapshot.entry_versions[form.version].record
    document = form_document(form, test, [*_undermining(snapshot, form), *remarks])
    return _with_footer(document, snapshot, form.version)


def _undermining(snapshot: Snapshot, form: Form) -> list[Block]:
    standing, place = snapshot.issued_form(form.test), snapshot.place(form.test)
    if place is None or standing is None or standing.number != form.number:
        return [
            Paragraph(
                say("The test has since been corrected or withdrawn. This form allows no advance."), "red"
            )
        ]
    face, at = place
    marks = since_the_form(face, at, form.metres)
    if snapshot.has_changed(line := face.lines[at]):
        now = line.now or line.ruling
        message = say(
            "This decision has changed since the test was saved. It is now: {decision}, {metres} m.",
            decision=OWED[now.owed].text,
            metres=f"{now.advance:.1f}",
        )
        marks.insert(0, Paragraph(message, "amber" if now.owed == "nothing" else "red"))
    return marks


def _was_decided_otherwise(snapshot: Snapshot, face: FaceState, at: int) -> list[Block]:
    owed, metres = snapshot.as_saved(face.lines[at].test.number)
    if not (owed and snapshot.has_changed(face.lines[at])):
        return []
    message = say(
        "This decision has changed since the test was saved. It was: {decision}, {metres} m.",
        decision=OWED[owed].text,  # type: ignore[index]
        metres=f"{metres:.1f}",
    )
    return [Paragraph(message, "amber")]


def _with_footer(document: Document, snapshot: Snapshot, version: int) -> Document:
    saved = snapshot.entry_versions[version]
    kept = say(
        "Test {number} of the workspace, saved {time}. {reason}",
        number=saved.number,
        time=saved.change.saved_at[:16].replace("T", " "),
        reason=say("Corrected: {reason}", reason=saved.reason) if saved.reason else "",
    )
    return Document(document.title, [*document.conclusion, Paragraph(kept, "note")], [], document.simulated)

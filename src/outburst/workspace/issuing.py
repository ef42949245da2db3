"""A form is issued when a decision to advance is saved. A test that is held issues nothing."""

from collections.abc import Iterator

from msgspec import structs

from outburst.cycles.forms import form_for
from outburst.cycles.lines import FaceState
from outburst.records.forms import Form
from outburst.records.notices import Notice
from outburst.workspace.book_tables import Version
from outburst.workspace.snapshot import Snapshot


def changed_faces(before: Snapshot, after: Snapshot) -> list[FaceState]:
    """A face that a change has left alone is the very same object in both."""
    known = {face for simulated in (False, True) for face in before.ledger(simulated).faces}
    return [
        face for simulated in (False, True) for face in after.ledger(simulated).faces if face not in known
    ]


def note_decisions(versions: list[Version], faces: list[FaceState]) -> None:
    """Each new version of a test keeps the decision that it was saved with."""
    waiting = {
        each.number: each for each in versions if each.shelf == "entry" and each.standing != "withdrawn"
    }
    for face in faces:
        for number in face.places.keys() & waiting.keys():
            line = face.lines[face.places[number]]
            ruling = line.now or line.ruling
            waiting[number].owed, waiting[number].allowed_advance = ruling.owed, ruling.advance


def forms_due(snapshot: Snapshot, faces: list[FaceState]) -> list[Form]:
    due = [form_for(face, at) for face in faces for at in _without_a_form(snapshot, face)]
    written: dict[int, Notice] = {}
    return [
        as_issued(form, number, snapshot, written) for number, form in enumerate(due, snapshot.last_form + 1)
    ]


def _without_a_form(snapshot: Snapshot, face: FaceState) -> Iterator[int]:
    """A face's latest test gets a new form if it now allows more, and none while the face is stopped."""
    for at, line in enumerate(face.lines):
        ruling, last = line.now or line.ruling, at == len(face.lines) - 1
        if ruling.owed == "nothing" and (not last or face.owed in ("nothing", "test")):
            issued = snapshot.issued_form(line.test.number)
            if issued is None or (last and ruling.advance > issued.metres):
                yield at


def as_issued(form: Form, number: int, snapshot: Snapshot, written: dict[int, Notice]) -> Form:
    """Numbered, in fixed words, and tied to versions. ``written`` has the reasons already in words."""
    for reason in form.reasons:
        if id(reason) not in written:
            written[id(reason)] = reason.written_out()
    return structs.replace(
        form,
        number=number,
        version=snapshot.lineage(form.test).latest.version,
        rests_on=tuple(snapshot.lineage(each).latest.version for each in form.rests_on),
        reasons=tuple(written[id(reason)] for reason in form.reasons),
    )

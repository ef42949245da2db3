"""A name that is not declared is asked about: which face is it, or is it a new one?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec import structs

from outburst.cycles.naming import face_name
from outburst.records.entries import AnyEntry
from outburst.records.passages import digest
from outburst.web.pages.face_setup.declared import alike_among, declared_faces
from outburst.web.pages.face_setup.filling import fields_from_sheets
from outburst.workspace.changes import Change
from outburst.workspace.snapshot import Snapshot

FIELD = "same_as."


@dataclass(frozen=True)
class NewName:
    """``written`` is empty for entries that name no face. ``answer`` is a declared face's first name."""

    written: str
    field: str
    answer: str

    def likely_among(self, declared: Iterable[str]) -> list[str]:
        return alike_among(self.written, declared)

    def set_up_in(self, book: Snapshot) -> dict[str, str]:
        """The boxes of its set-up, as far as its records fill them."""
        own = (each for each in book.ledger().faces if face_name(each.name or "") == face_name(self.written))
        return next(map(fields_from_sheets, own), {"name": self.written})


def new_names(book: Snapshot, entries: Iterable[AnyEntry], choices: Mapping[str, str]) -> dict[str, NewName]:
    """By their one spelling. Simulated faces are not asked about."""
    declared, faces = book.names(False), declared_faces(book)
    written = {face_name(name := each.occasion.face or ""): name for each in entries if not each.simulated}
    found = {}
    for name in (each for each in written if each not in declared):
        answer = choices.get(field := FIELD + digest(name), "")
        found[name] = NewName(written[name], field, answer if answer in faces else "")
    return found


def add_to_their_faces(change: Change, names: Iterable[NewName]) -> None:
    """As another name in the face's set-up, so that it is not asked about again."""
    for each in names:
        if each.answer and each.written:
            face = declared_faces(change.result)[each.answer]
            design = structs.replace(face.design, names=(*face.design.names, each.written))
            change.declare(structs.replace(face, design=design))


def with_a_name(entries: Sequence[AnyEntry], nameless: NewName | None) -> Sequence[AnyEntry]:
    if not (nameless and nameless.answer):
        return entries
    return [
        each
        if each.occasion.face or each.simulated
        else structs.replace(each, occasion=structs.replace(each.occasion, face=nameless.answer))
        for each in entries
    ]

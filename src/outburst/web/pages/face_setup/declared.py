"""The faces that are declared, on the set-up page or in the rule file."""

from collections.abc import Iterable

from outburst.cycles.naming import face_name, may_mean
from outburst.records.faces import Face
from outburst.rules.design import FaceDesign
from outburst.workspace.snapshot import Snapshot


def declared_faces(book: Snapshot) -> dict[str, Face]:
    """By first name. One that only the rule file declares has no number."""
    listed = [Face(design=FaceDesign(names=each.names)) for each in book.rules.faces if each.names]
    first = book.names(False)
    faces = {
        first[face_name(each.design.names[0])]: each for each in (*listed, *book.in_force("face", False))
    }
    return {each.design.names[0]: each for each in faces.values()}


def alike_among(written: str, names: Iterable[str]) -> list[str]:
    """Those that this name may be, abridged or mistyped."""
    return [each for each in names if written and may_mean(face_name(written), face_name(each))]

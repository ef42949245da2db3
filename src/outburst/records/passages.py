"""Text that a person must read before a test can pass, and the code that says they have."""

import hashlib
from collections.abc import Iterable

import msgspec
from msgspec import Struct

CODE_LENGTH = 12


class Passage(Struct, frozen=True):
    """Words that the program neither understands nor knows to be harmless.

    ``cells`` names where they stand, as a spreadsheet does. An ``alarming`` passage has a word of danger or
    looks like a reading, and needs an answer of its own. ``standing`` is the key under which one confirmation
    also covers later forms, and is empty where the words must be read each time. ``column`` is the header,
    if the passage comes from a column that is not known.
    """

    text: str
    cells: tuple[str, ...]
    alarming: bool
    standing: str
    column: str = ""


class RemarkToRead(Struct):
    text: str
    cells: list[str]
    alarming: bool


class ToRead(Struct):
    """``--read CODE`` confirms the remarks that are not alarming."""

    code: str
    remarks: list[RemarkToRead]


# A passage, the face that it holds, and a label that tells its test from that face's others.
PassageOfTest = tuple[Passage, str, str]


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:CODE_LENGTH]


def reading_code(passages: Iterable[PassageOfTest]) -> str:
    """The code that confirms these passages, at these tests, and no others.

    It leaves out the alarming ones, which it does not confirm. So it still fits once they are answered.
    """
    return digest(
        sorted({(each.text, each.cells, face, test) for each, face, test in passages if not each.alarming})
    )


def to_read(passages: Iterable[Passage], code: str) -> ToRead | None:
    """Each text once, with all its cells, and the alarming ones first."""
    cells: dict[tuple[str, bool], dict[str, None]] = {}
    for passage in passages:
        cells.setdefault((passage.text, passage.alarming), {}).update(dict.fromkeys(passage.cells))
    remarks = [RemarkToRead(text, list(places), alarming) for (text, alarming), places in cells.items()]
    return ToRead(code, sorted(remarks, key=lambda remark: not remark.alarming)) if remarks else None

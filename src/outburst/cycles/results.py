"""A ledger's tests and faces as JSON. The structures double as its schema."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from outburst.cycles.lines import FaceState, LedgerLine, WorstReading
from outburst.cycles.states import Decision, Owed
from outburst.records.entries import Occasion
from outburst.records.notices import Notice
from outburst.rules.book import Kind

Colour = Literal["red", "amber", "green"]


class LineEntry(Struct, kw_only=True, gc=False):
    """One test. Lengths are in metres, and what is not recorded is null."""

    face: str | None
    date: str | None
    shift: str | None
    chainage: float | None
    datum: str | None
    kind: Kind | None
    file: str
    sheet: str | None
    rows: list[int]
    verdict: Literal["danger", "undetermined", "below_limits"]
    warning: Colour | UnsetType = UNSET
    worst: WorstReading | None
    decision: Decision
    owed: Owed
    allowed_advance: float
    pending_advance: float | None
    driven: float | None
    remaining: float
    overrun: float
    next_reaches: float
    reasons: list[str]
    reason_codes: list[str]


class StructureEntry(Struct):
    name: str
    distance: float


class FaceEntry(Struct, kw_only=True, gc=False):
    """A face's present state. ``tests`` are places in the ledger's tests, from the earliest to the latest."""

    face: str | None
    mine: str | None
    date: str | None
    shift: str | None
    chainage: float | None
    decision: Decision
    owed: Owed
    allowed_advance: float
    pending_advance: float | None
    driven: float | None
    remaining: float
    overruns: int
    next_reaches: float | None
    next_verification: float | None
    structures_ahead: list[StructureEntry]
    warning: Colour | UnsetType = UNSET
    reasons: list[str]
    reason_codes: list[str]
    tests: list[int]


class Sentences:
    """Notices in the current language. Most are shared by many tests, and are put into words once."""

    def __init__(self) -> None:
        self._spoken: dict[int, tuple[object, str]] = {}

    def of(self, notices: Iterable[Notice]) -> list[str]:
        spoken = self._spoken
        for each in notices:
            if id(each.message) not in spoken:
                spoken[id(each.message)] = each.message, str(each.message)
        return [spoken[id(each.message)][1] for each in notices]


def line_fields(line: LedgerLine, sentences: Sentences) -> dict[str, Any]:
    occasion, source, notices = line.test.occasion, line.test.source, line.notices
    return {
        "face": occasion.face,
        "date": occasion.date,
        "shift": occasion.shift,
        "chainage": occasion.chainage and occasion.chainage.metres,
        "datum": (occasion.chainage and occasion.chainage.datum) or None,
        "kind": line.test.kind,
        "file": source.file or "rows",
        "sheet": source.sheet,
        "rows": list(source.rows),
        "verdict": line.verdict,
        "worst": line.worst,
        "decision": line.decision,
        "owed": line.owed,
        "allowed_advance": line.allowed_advance,
        "pending_advance": line.ruling.pending,
        "driven": line.driven,
        "remaining": line.remaining,
        "overrun": line.overrun,
        "next_reaches": round(line.next_reaches, 5),
        "reasons": sentences.of(notices),
        "reason_codes": [each.code for each in notices],
    }


def face_fields(face: FaceState, sentences: Sentences) -> dict[str, Any]:
    occasion = face.last.test.occasion if face.last else Occasion()
    return {
        "face": face.name,
        "mine": face.mine,
        "date": occasion.date,
        "shift": occasion.shift,
        "chainage": occasion.chainage and occasion.chainage.metres,
        "decision": face.decision,
        "owed": face.owed,
        "allowed_advance": face.ruling.advance,
        "pending_advance": face.pending_advance,
        "driven": face.driven,
        "remaining": face.remaining,
        "overruns": face.overruns,
        "next_reaches": face.last and round(face.last.next_reaches, 5),
        "next_verification": face.next_verification and face.next_verification.metres,
        "structures_ahead": [StructureEntry(str(each.name), each.distance) for each in face.structures],
        "reasons": sentences.of(face.notices),
        "reason_codes": [each.code for each in face.notices],
    }

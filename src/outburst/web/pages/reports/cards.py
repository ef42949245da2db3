"""An outburst record card: entered, corrected, withdrawn and printed."""

from datetime import date

from fastapi import APIRouter
from msgspec import structs
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.errors import InputError
from outburst.importers.outburst_cards import LONGEST_FIELD, other_fields, typed_card
from outburst.language import say
from outburst.records.entries import Observation
from outburst.regions.card_fields import FIELDS, PARTS, TICK, TICKS
from outburst.report.cycle_wording import OWED
from outburst.report.outburst_cards import as_written, card_document
from outburst.web.pages.reports.documents import Ending, delivered
from outburst.web.queries import Sent
from outburst.web.rendering import render
from outburst.web.state import Form, Held, ServerState
from outburst.workspace.cards import FINISHED, FaceChoices, card_numbered, cards_in
from outburst.workspace.snapshot import Lineage

router = APIRouter(prefix="/reports/cards")


@router.get("/new")
def blank(request: Request, state: Held, face: str = "", day: str = "", simulated: bool = False) -> Response:
    return _form(request, state, None, {"date": day, "at": _choice_of(state, face, simulated)}, simulated)


@router.get("/{number:int}")
def opened(request: Request, state: Held, number: int) -> Response:
    lineage = card_numbered(state.book.snapshot(), number)
    card = lineage.latest.record
    given = {key: as_written(value) for key, value in card.card.items()}
    given["at"] = _choice_of(state, card.occasion.face, card.simulated)
    return _form(request, state, lineage, given, card.simulated)


def _choice_of(state: ServerState, name: str | None, simulated: bool) -> str:
    found = FaceChoices(state.book.snapshot(), simulated).called(name)
    return found[0] if len(found) == 1 else ""


def _form(
    request: Request, state: ServerState, lineage: Lineage | None, given: dict[str, str], simulated: bool
) -> Response:
    book = state.book.snapshot()
    faces = book.ledger(simulated).faces
    values = {
        "lineage": lineage,
        "given": given,
        "example": simulated,
        "parts": PARTS,
        "ticks": TICKS,
        "longest": LONGEST_FIELD,
        "others": other_fields(lineage.latest.record.card) if lineage else {},
        "faces": FaceChoices(book, simulated).labels,
        "finished": FINISHED,
        "face": next((each for each in faces if lineage and lineage.number in each.numbers), None),
        "owed": OWED,
    }
    return render(request, "reports/card.html", 200, **values)


def _typed(sent: Sent, simulated: bool) -> Observation:
    texts = {key: sent.take(f"card_{key}") for key in FIELDS}
    texts |= {key: TICK for key in TICKS if sent.take(f"card_{key}")}
    return typed_card(texts, date.today(), simulated)


@router.post("/new")
def enter(state: Held, sent: Form, simulated: bool = False) -> Response:
    card = _typed(sent, simulated)
    with state.book.changing(str(card.card.get("compiler", ""))) as change:
        card = FaceChoices(change.before, simulated).place(change, card, sent.take("at"))
        for saved in cards_in(change.before, simulated):
            if (saved.card, saved.occasion.face) == (card.card, card.occasion.face):
                raise InputError(say("This card is already saved, as record {number}.", number=saved.number))
        number = change.enter(card)
    return RedirectResponse(f"/reports/cards/{number}", 303)


@router.post("/{number:int}")
def correct(state: Held, sent: Form, number: int) -> Response:
    with state.book.changing() as change:
        before = card_numbered(change.before, number).latest.record
        faces = FaceChoices(change.before, before.simulated)
        card = faces.place(change, _typed(sent, before.simulated), sent.take("at"))
        card = structs.replace(card, card=card.card | other_fields(before.card), source=before.source)
        change.correct(number, card, sent.take("reason"), _version(sent))
    return RedirectResponse(f"/reports/cards/{number}", 303)


@router.post("/{number:int}/withdrawal")
def withdraw(state: Held, sent: Form, number: int) -> Response:
    with state.book.changing() as change:
        simulated = card_numbered(change.before, number).latest.record.simulated
        change.withdraw(number, sent.take("reason"), _version(sent))
    return RedirectResponse("/reports" + "?simulated=true" * simulated, 303)


def _version(sent: Sent) -> int:
    """Without one, the change is refused as out of date."""
    version = sent.take("version")
    return int(version) if version.isdecimal() and len(version) < 18 else 0


@router.get("/{number:int}/card.{ending}")
def printed(state: Held, number: int, ending: Ending) -> Response:
    card = card_numbered(state.book.snapshot(), number).latest.record
    return delivered(card_document(card), ending, landscape=False)

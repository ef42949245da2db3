"""Importing record cards, or a register of outbursts: each is shown with its face before it is saved."""

from datetime import date
from typing import NamedTuple

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.cycles.naming import face_name
from outburst.errors import InputError
from outburst.importers.outburst_cards import listed_cards
from outburst.language import say
from outburst.reading import ReadOptions
from outburst.records.entries import Observation
from outburst.regions.event_sheets import EventList, read_events
from outburst.report.outburst_cards import as_written
from outburst.web.drafting import Drafted, DraftForm, Opened
from outburst.web.pages.register_columns import register_columns
from outburst.web.rendering import render
from outburst.web.state import Held
from outburst.workspace.book_tables import Evidence
from outburst.workspace.cards import FINISHED, FaceChoices, cards_in
from outburst.workspace.snapshot import Snapshot

LEAVE_OUT = "leave out"
router = APIRouter(prefix="/reports/cards/import")


class Offer(NamedTuple):
    """A card, and the face that is chosen for it. A ``repeat`` has another card's day and place."""

    card: Observation
    choice: str
    repeat: bool


@router.get("")
def page(request: Request, state: Held, draft: Opened) -> Response:
    return render(request, "reports/import.html", draft=draft, columns=register_columns(state, draft, "file"))


@router.post("/result")
def preview(request: Request, state: Held, sent: Drafted) -> Response:
    book, listed = state.book.snapshot(), _listed(sent)
    values = {
        "offers": _offers(book, listed, sent),
        "listed": listed,
        "faces": FaceChoices(book, listed.simulated).labels,
        "finished": FINISHED,
        "leave_out": LEAVE_OUT,
        "as_written": as_written,
    }
    return render(request, "reports/import_result.html", 200, **values)


@router.post("/save")
def save(state: Held, sent: Drafted) -> Response:
    listed, file = _listed(sent), sent.file()
    with state.book.changing() as change:
        offers = [each for each in _offers(change.before, listed, sent) if each.choice != LEAVE_OUT]
        if not offers:
            raise InputError(say("There is no card to save."))
        faces = FaceChoices(change.before, listed.simulated)
        cards = [faces.place(change, each.card, each.choice) for each in offers]
        change.take_in(cards, Evidence(file.name, file.content))
    return RedirectResponse("/reports" + "?simulated=true" * listed.simulated + "#cards", 303)


def _listed(sent: DraftForm) -> EventList:
    reading = ReadOptions(sent.fields.get("events_sheet"), mapping=sent.fields.get("events_map", {}))
    return read_events(sent.file(), reading, "north")


def _offers(book: Snapshot, listed: EventList, sent: DraftForm) -> list[Offer]:
    seen = {key for card in cards_in(book, listed.simulated) for key in _keys(card)}
    tests = (line.test for line in book.ledger(listed.simulated).lines)
    begun = min(filter(None, (test.occasion.day for test in tests)), default=date.min)
    faces, offers = FaceChoices(book, listed.simulated), []
    for at, card in enumerate(listed_cards(listed, date.today())):
        repeat = not seen.isdisjoint(_keys(card))
        seen.update(_keys(card))
        usual = LEAVE_OUT if repeat else _usual_face(card, faces, begun)
        offers.append(Offer(card, sent.fields.get(f"at_{at}", usual), repeat))
    return offers


def _keys(card: Observation) -> list[tuple[date | None, str]]:
    """Its day with its face, and with its place as written."""
    return [
        (card.occasion.day, face_name(str(name or "")))
        for name in (card.occasion.face, card.card.get("face"))
    ]


def _usual_face(card: Observation, faces: FaceChoices, begun: date) -> str:
    """An unknown place is taken for a finished working only if the outburst is older than every test."""
    if namesakes := faces.called(card.occasion.face):
        return namesakes[0] if len(namesakes) == 1 else ""
    is_old = (card.occasion.day or date.max) < begun
    return FINISHED if is_old and not faces.mentioned_in(card.occasion.face) else ""

"""One face's page, and what is recorded there: an advance, an observation, and words that were read."""

import secrets
from datetime import date
from typing import Any, get_args

from fastapi import APIRouter
from msgspec import structs
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.catalogue.spelling import plain
from outburst.cycles.lines import FaceState
from outburst.cycles.naming import face_name
from outburst.errors import InputError
from outburst.importers.grid import Grid, edited
from outburst.language import say
from outburst.records.entries import Observation
from outburst.report.document import Document
from outburst.report.html import render_fragment
from outburst.report.warning import warning_blocks
from outburst.web.pages.board.grids import place_of, shifts_of
from outburst.web.pages.board.overview import Skip
from outburst.web.pages.board.standings import (
    face_at,
    face_key,
    face_named,
    is_simulated,
    names_of,
    page,
    revision_of,
    standing_of,
)
from outburst.web.panel import panel_answers
from outburst.web.rendering import render
from outburst.web.state import Form, Held
from outburst.workspace.changes import Happening, Settlement
from outburst.workspace.snapshot import Snapshot

TESTS_A_PAGE, MOST_LISTED = 50, 30
router = APIRouter()


@router.get("/faces/find")
def by_name(state: Held, face: str, simulated: bool = False) -> Response:
    return RedirectResponse(f"/faces/{face_key(face_named(state.book.snapshot(), face, simulated))}", 303)


@router.get("/faces/{key}")
def face_page(request: Request, state: Held, key: str, skip: Skip = 0) -> Response:
    snapshot = state.book.snapshot()
    face = face_at(snapshot, key)
    names, simulated = names_of(face), is_simulated(face)
    checks = [
        check
        for check in snapshot.in_force("check", simulated)
        if any(face_name(each.face) in names for each in check.stretches)
    ]
    return page(
        request,
        "face",
        standing=standing_of(state, snapshot, face),
        snapshot=snapshot,
        lines=face.lines[::-1][skip : skip + TESTS_A_PAGE],
        skip=skip,
        step=TESTS_A_PAGE,
        observations=face.observations[::-1][:MOST_LISTED],
        checks=checks[::-1][:MOST_LISTED],
        withdrawn=_withdrawn_from(snapshot, face)[-MOST_LISTED:],
        shifts=shifts_of(face),
        today=date.today(),
        advance_id=secrets.token_hex(8),
        example=simulated,
        revision=revision_of(state, snapshot),
    )


def _withdrawn_from(snapshot: Snapshot, face: FaceState) -> list[int]:
    names, simulated = names_of(face), is_simulated(face)
    return [
        each.number
        for each in snapshot.entry_versions.values()
        if each.standing == "withdrawn" and snapshot.lineage(each.number).latest is each
        if each.record.simulated == simulated and face_name(each.record.occasion.face or "") in names
    ]


@router.get("/faces/{key}/chart")
def chart(request: Request, state: Held, key: str) -> Response:
    snapshot = state.book.snapshot()
    face = face_at(snapshot, key)
    warner = state.warner(is_simulated(face), snapshot)
    shown = render_fragment(Document("", warning_blocks(warner, face, warner.now([face])[0]), []))
    return render(request, "parts/part.html", id="chart", shown=shown)


@router.post("/faces/{number}/advance")
def drive(state: Held, sent: Form, number: int) -> Response:
    """``number`` is the test that the page showed as the latest. A click that is repeated has one ``id``."""
    with state.book.changing() as change:
        change.drive(number, metres_in(sent.take("metres")), sent.take("note"), sent.take("id"))
    return RedirectResponse(f"/faces/{number}", 303)


def metres_in(typed: str) -> float:
    try:
        return float(plain(typed).replace("。", ".").removesuffix("m").removesuffix("米"))
    except ValueError:
        raise InputError(say("Give the advance as a number of metres, such as 2.4.")) from None


@router.post("/faces/{key}/observation")
def observe(state: Held, sent: Form, key: str) -> Response:
    boxes = {name: sent.take(name) for name in ("date", "time", "shift", "chainage", "notes", "tester")}
    what, ahead = sent.take("what"), sent.take("structure_ahead")
    if not (
        boxes["date"] and boxes["notes"] and what in ("precursors", "structural_zone", "structure_ahead")
    ):
        raise InputError(say("Say what was seen, in your own words too, and give the date."))
    if what == "structure_ahead" and not ahead:
        raise InputError(say("Give the distance to the structure, in metres."))
    boxes[what] = ahead if what == "structure_ahead" else "true"
    with state.book.changing(boxes["tester"]) as change:
        face = face_at(change.result, key)
        blank = Observation(occasion=place_of(face), simulated=is_simulated(face))
        seen = edited(
            blank, Grid({"face": face.name or "", "seam": blank.occasion.seam or "", **boxes}), state.rules
        )
        number = change.enter(_as_declared(seen, what))
    return RedirectResponse(f"/faces/{number}", 303)


def _as_declared(seen: Observation, what: str) -> Observation:
    """The observer has said what the words are about. Any other danger in them still counts."""
    if what == "precursors":
        return structs.replace(seen, passages=())
    if what == "structure_ahead":
        at_the_face = {name: state for name, state in seen.circumstances.items() if name != "structural_zone"}
        return structs.replace(seen, circumstances=at_the_face)
    return seen


@router.post("/faces/{key}/reading")
def answer_words(state: Held, sent: Form, key: str) -> Response:
    """``seen`` is the book's latest version when the page was shown. The answer covers no later one."""
    fields = [(name, each) for name in ("read", "happened") for each in sent.fields.get(name, ())]
    reader, seen = sent.take("reader"), sent.take("seen")
    what: Any = sent.take("what") or "precursors"
    if not reader:
        raise InputError(say("Give your name. It is printed on the form."))
    if not seen.isdecimal() or what not in get_args(Happening):
        raise InputError(say("The request is malformed."))
    with state.book.changing(reader) as change:
        known = change.result
        shown = [
            (entry.number, passage)
            for entry in face_at(known, key).unread
            if known.lineage(entry.number).versions[-1].version <= int(seen[:18])
            for passage in entry.unread
        ]
        answers = panel_answers(fields, (passage for _, passage in shown))
        confirmed, happened = set(answers.confirmed), set(answers.happened)
        for number, passage in dict.fromkeys(pair for pair in shown if pair[1] in happened):
            change.record_happening(number, passage, reader, what)
        change.confirm((pair for pair in shown if pair[1] in confirmed), reader)
    last = face_at(state.book.snapshot(), key).last
    return RedirectResponse(f"/tests/{last.test.number}" if last else f"/faces/{key}", 303)


@router.post("/faces/{key}/settle/{right}")
def settle_face(state: Held, sent: Form, key: str, right: Settlement) -> Response:
    """Only those that the page listed, and not one that has been imported since."""
    listed = sent.take("tests").split()
    with state.book.changing() as change:
        disputed = face_at(change.result, key).disputed
        change.settle([each for each in disputed if str(each) in listed], right, sent.take("reason"))
    return RedirectResponse(f"/faces/{key}", 303)

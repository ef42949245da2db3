"""The set-up page. It is kept as a draft, so that neither a refusal nor a reload loses what was typed."""

from datetime import date
from urllib.parse import urlencode

from fastapi import APIRouter
from msgspec import structs
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.cycles.lines import FaceState
from outburst.cycles.naming import face_name
from outburst.cycles.terms import Terms, design_for
from outburst.errors import ConflictError, InputError, NotFoundError
from outburst.language import say
from outburst.records.faces import Face
from outburst.report.cycle_wording import OWED
from outburst.report.html import render_fragment
from outburst.web.drafting import Drafted, Opened
from outburst.web.pages.board.standings import revision_of
from outburst.web.pages.face_setup import boxes
from outburst.web.pages.face_setup.declared import alike_among, declared_faces
from outburst.web.pages.face_setup.filling import fields_from_sheets, fields_of
from outburst.web.pages.face_setup.patterns import patterns_document
from outburst.web.pages.face_setup.typed import TypedSetUp
from outburst.web.rendering import render
from outburst.web.state import Held, ServerState
from outburst.workspace.changes import Change
from outburst.workspace.page_drafts import PageDraft
from outburst.workspace.snapshot import Snapshot

router = APIRouter()


@router.get("/faces/new")
def new_face(request: Request, state: Held, draft: Opened) -> Response:
    """The address may fill boxes in. ``import`` is the draft of the import to return to."""
    return _page(request, state, draft, dict(draft.choices))


@router.get("/faces/setup")
def own_face(
    request: Request, state: Held, draft: Opened, face: str = "", simulated: bool = False
) -> Response:
    fields = dict(draft.choices)
    if not draft.id:
        back = {"import": fields["import"]} if "import" in fields else {}
        fields = _as_it_stands(state.book.snapshot(), face, simulated) | back
    return _page(request, state, draft, fields)


def _page(request: Request, state: ServerState, draft: PageDraft, fields: dict[str, str]) -> Response:
    sensors = [each.sensor.name for each in state.sensors.standings()]
    values = {"draft": draft, "given": fields, "boxes": boxes, "sensors": sensors}
    revision = revision_of(state, state.book.snapshot())
    return render(
        request, "face_setup/page.html", 200, revision=revision, example="simulated" in fields, **values
    )


def _as_it_stands(snapshot: Snapshot, name: str, simulated: bool) -> dict[str, str]:
    """A face may be declared here, or in the rule file, or be known only from its records."""
    marked = {"simulated": "true"} if simulated else {}
    key = snapshot.names(simulated).get(face_name(name), face_name(name))
    for saved in snapshot.in_force("face", simulated):
        if face_name(saved.design.names[0]) == key:
            version = snapshot.shelves["face"][saved.number].latest.version
            amending = {"number": str(saved.number), "version": str(version), "holds_from": str(date.today())}
            return fields_of(saved.design) | amending | marked | ({"closed": "true"} if saved.closed else {})
    if any(face_name(each.names[0]) == key for each in snapshot.rules.faces if each.names):
        return fields_of(design_for(key, snapshot.rules.faces)) | marked
    for face in snapshot.ledger(simulated).faces:
        if face.name and face_name(face.name) == key:
            return fields_from_sheets(face) | marked
    raise NotFoundError(say('The book has no face named "{name}".', name=name[:100]))


@router.post("/faces/setup/preview")
def preview(request: Request, state: Held, sent: Drafted) -> Response:
    fields = dict(sent.draft.choices)
    problems, face, outdated = list(dict.fromkeys(map(str, TypedSetUp(fields).problems))), None, False
    try:
        if not problems:
            change = state.book.trial()
            face = _face_after(change, _declare(change, fields))
    except InputError as error:
        problems, outdated = [str(error.message)], isinstance(error, ConflictError)
    values = {"problems": problems, "face": face, "outdated": outdated, "given": fields}
    others = () if "number" in fields else declared_faces(state.book.snapshot())
    alike = [each for each in alike_among(fields.get("name", ""), others) if each != fields["name"]]
    return render(request, "face_setup/preview.html", 200, alike=alike, owed=OWED, **values)


@router.post("/faces/setup/sketch")
def sketch(request: Request, state: Held, sent: Drafted) -> Response:
    """With what the rule file gives for the boxes that are blank."""
    design, rules = TypedSetUp(dict(sent.draft.choices)).design, state.rules
    name = face_name(next(iter(design.names), ""))
    document = patterns_document(Terms(rules, design_for(name, rules.faces, Face(design=design))))
    return render(
        request, "parts/part.html", id="sketch", shown=render_fragment(document) if document else ""
    )


@router.post("/faces/setup/save")
def save(state: Held, sent: Drafted) -> Response:
    fields = dict(sent.draft.choices)
    with state.book.changing(fields.get("by", "")) as change:
        face = _declare(change, fields)
    if "import" in fields:
        return RedirectResponse(f"/import?{urlencode({'draft': fields['import']})}", 303)
    address = {"face": face.design.names[0]} | ({"simulated": "true"} if face.simulated else {})
    return RedirectResponse(f"/faces/find?{urlencode(address)}", 303)


def _declare(change: Change, fields: dict[str, str]) -> Face:
    number, version = (_whole(fields.get(name, "0")) for name in ("number", "version"))
    saved = change.before.shelves["face"].get(number)
    face = TypedSetUp(fields).face(number, saved.latest.record.simulated if saved else "simulated" in fields)
    return structs.replace(face, number=change.declare(face, fields.get("reason", ""), version))


def _whole(hidden: str) -> int:
    if not (hidden.isdecimal() and len(hidden) < 12):
        raise NotFoundError(say("The book has no such record."))
    return int(hidden)


def _face_after(change: Change, declared: Face) -> FaceState | None:
    faces = change.result.ledger(declared.simulated).faces
    return next((each for each in faces if each.declared and each.declared.number == declared.number), None)

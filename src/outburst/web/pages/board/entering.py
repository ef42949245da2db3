"""The grid for a new test or a correction, with the decision following as it is typed."""

import asyncio
from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response

from outburst.catalogue import INDICATORS
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.errors import InputError, NotFoundError
from outburst.importers.grid import FIGURES, Grid, box_title, edited, grid_of
from outburst.importers.grid_holes import row_of
from outburst.language import say
from outburst.records.entries import Entry, FaceTest, Measures
from outburst.web.pages.board import grids
from outburst.web.pages.board.standings import (
    face_at,
    face_named,
    is_simulated,
    page,
    revision_of,
)
from outburst.web.state import Form, Held, ServerState
from outburst.workspace.book_tables import Version
from outburst.workspace.changes import Change
from outburst.workspace.snapshot import Snapshot

# A new test has boxes for these figures. A correction also has them for any other that its test states.
_USUAL_FIGURES = ("seam_dip", "face_length", "hole_count", "allowance")
router = APIRouter()
_DECIDING = asyncio.Lock()


@dataclass(frozen=True)
class TypedTest:
    """A new test of the face with the key ``at``, or a correction of the ``version`` that its author saw."""

    at: str
    version: int | None
    reason: str
    grid: Grid

    @property
    def blank(self) -> bool:
        boxes, holes = self.grid.boxes, self.grid.holes
        drilled = boxes.get("kind") == "measures" and any(hole.shape.keys() - {"hole"} for hole in holes)
        seen = any(name in ("precursors", "notes") or name.startswith("other.") for name in boxes)
        return not (any(hole.cells for hole in holes) or drilled or seen or self.version)

    def add_to(self, change: Change, reason: str) -> int:
        known = change.result
        if self.version is None:
            if not (self.grid.boxes.get("date") and self.grid.boxes.get("kind")):
                raise InputError(say("Give the date and the kind of test."))
            return change.enter(self._applied_to(grids.blank_test(face_at(known, self.at)), known))
        lineage = known.lineage(self.version)
        corrected = self._applied_to(_a_test(known.entry_versions[self.version].record), known)
        return change.correct(lineage.number, corrected, reason, self.version)

    def _applied_to(self, entry: FaceTest | Measures, known: Snapshot) -> FaceTest | Measures:
        """A slip in a face's name must not open a new face."""
        new = edited(entry, self.grid, known.rules)
        if new.occasion.face != entry.occasion.face:
            face_named(known, new.occasion.face or "", entry.simulated)
        return new


def _a_test(entry: Entry) -> FaceTest | Measures:
    if not isinstance(entry, FaceTest | Measures):
        raise NotFoundError(say("Only a test can be corrected. Withdraw this record, and enter it again."))
    return entry


def typed(sent: Form) -> TypedTest:
    version = grids.version_seen(sent) if "version" in sent.fields else None
    return TypedTest(sent.take("at"), version, sent.take("reason"), grids.typed_grid(sent))


Typed = Annotated[TypedTest, Depends(typed)]


@router.get("/enter")
def new_test(
    request: Request, state: Held, face: str = "", name: str = "", kind: str = "", simulated: bool = False
) -> Response:
    """Of the ``face`` with this key, or with this ``name``."""
    if not (face or name):
        return RedirectResponse("/faces/new", 303)
    snapshot = state.book.snapshot()
    found = face_at(snapshot, face) if face else face_named(snapshot, name, simulated)
    grid = grid_of(grids.blank_test(found))
    usual = "verification" if found.terms.design.regime == "verification" else "prediction"
    grid.boxes |= {"kind": kind or usual, "date": date.today().isoformat()}
    # Measures and their check are made where the face has stopped.
    if found.last and found.decision == "measures" and not found.driven:
        grid.boxes["chainage"] = grid_of(found.last.test).boxes.get("chainage", "")
    return _grid_page(request, state, snapshot, grid, grids.patterns(found), face=found, saved=None)


@router.get("/tests/{number}/correct")
def correction(request: Request, state: Held, number: int) -> Response:
    snapshot = state.book.snapshot()
    saved, place = snapshot.lineage(number).latest, snapshot.place(number)
    grid = grid_of(_a_test(saved.record))
    own = {"holes": [hole.shape for hole in grid.holes], "copied": False}
    own |= {"depths": grids.rows_to_correct(grid), "keys": grids.keys_in(grid)} if grids.keys_in(grid) else {}
    face = place[0] if place else None
    patterns = {kind: pattern | own for kind, pattern in grids.patterns(face).items()}
    return _grid_page(request, state, snapshot, grid, patterns, face=face, saved=saved)


def _grid_page(
    request: Request,
    state: ServerState,
    snapshot: Snapshot,
    grid: Grid,
    patterns: dict,
    face: FaceState | None,
    saved: Version | None,
) -> Response:
    simulated = saved.record.simulated if saved else is_simulated(face)  # type: ignore[arg-type]
    model = state.models.chosen()
    wanted = [*state.rules.readings, *(each.name for each in (model.card.inputs if model else ()))]
    others = [f"other.{key}" for key in wanted if key in INDICATORS and key not in grids.READINGS]
    filled = [name for name in grid.boxes if "." in name or name in FIGURES]
    return page(
        request,
        "enter",
        grid=grid,
        setup={"patterns": patterns, "readings": grids.reading_fields(grid)},
        face=face,
        saved=saved,
        figures={name: box_title(name) for name in (*filled, *_USUAL_FIGURES, *others)},
        has_figures=bool(filled),
        reading_keys=grids.READINGS,
        face_names=[each.name for each in snapshot.ledger(simulated).faces if each.name] if saved else [],
        shifts=grids.shifts_of(face) if face else [],
        example=simulated,
        revision=revision_of(state, snapshot),
    )


@router.post("/enter/decision")
async def latest_decision(request: Request, state: Held, test: Typed) -> Response:
    """One at a time, and none for a keystroke that a later one has overtaken, so that no queue builds up."""
    async with _DECIDING:
        if await request.is_disconnected():
            raise ClientDisconnect
        return await run_in_threadpool(_decision, request, state, test)


def _decision(request: Request, state: ServerState, test: TypedTest) -> Response:
    if test.blank:
        return page(request, "decision", line=None)
    change = state.book.trial()
    number = test.add_to(change, "…")
    if (place := change.result.place(number)) is None:
        raise InputError(say("These tests repeat others exactly, and count once."))
    face, line = place[0], place[0].lines[place[1]]
    changes = _decided_otherwise(change.before, face, number)
    return page(request, "decision", line=line, face=face, changes=changes, reached=_reached(test.grid, line))


def _decided_otherwise(before: Snapshot, face: FaceState, number: int) -> int:
    """How many of the face's other tests."""
    others = [line for line in face.lines if line.test.number != number]
    if not (place := others and before.place(others[-1].test.number)):
        return 0
    earlier = {line.test.number: _decided(line) for line in place[0].lines}
    return sum(earlier.get(line.test.number) != _decided(line) for line in others)


def _decided(line: LedgerLine) -> tuple[str, float]:
    return (line.now or line.ruling).owed, (line.now or line.ruling).advance


def _reached(grid: Grid, line: LedgerLine) -> list[str]:
    """The fields whose readings reach their limits."""
    limits = {key: limit for key, (_, limit) in line.judgement.greatest.items()}
    with_readings = (hole for hole in line.test.holes if hole.readings or hole.gaps)
    places = (at for at, hole in enumerate(grid.holes) if hole.cells)
    return [
        f"reading.{at}.{row_of(depth)}.{key}"
        for at, hole in zip(places, with_readings, strict=False)
        for key, depths, values in hole.readings
        for depth, value in zip(depths, values, strict=True)
        if key in limits and value >= limits[key]
    ]


@router.post("/enter/save")
def save(state: Held, test: Typed) -> Response:
    if test.blank:
        raise InputError(say("There is nothing to save yet."))
    with state.book.changing("" if test.version else test.grid.boxes.get("tester", "")) as change:
        number = test.add_to(change, test.reason)
    return RedirectResponse(f"/tests/{number}?saved=true", 303)

"""A region and the mine's book: the book's events count in it, and its units are saved to the book."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, NamedTuple

from fastapi import APIRouter
from msgspec import Meta, Struct, structs
from starlette.responses import Response

from outburst.errors import InputError
from outburst.files import Upload
from outburst.importers.regional_checks import regional_checks, why_unusable
from outburst.language import Message, in_lines, say
from outburst.model import Model
from outburst.reading import Table
from outburst.records.regional_checks import RegionalCheck
from outburst.regions.book_events import events_in
from outburst.regions.conclusion import ConcludedRegion
from outburst.web.api import data_in
from outburst.web.board_api import Name
from outburst.web.openapi import bodies, typed
from outburst.web.queries import RegionQuery
from outburst.web.rendering import as_json
from outburst.web.state import Form, Held, ServerState

router = APIRouter(prefix="/api/regional-checks")


class SavedUnits(NamedTuple):
    """``left_out`` says why each of the other units was not saved."""

    numbers: list[int]
    left_out: list[Message]


def conclude_with_the_book(
    state: ServerState, query: RegionQuery, table: Table, register: Upload | None, model: Model | None
) -> ConcludedRegion:
    """Simulated points meet only the simulated book."""
    events = events_in(state.book.snapshot().ledger(table.simulated))
    return query.conclude(table, register, model, state.rules, events)


def save_units(state: ServerState, region: ConcludedRegion, given_by: str = "") -> SavedUnits:
    checks = regional_checks(region)
    problems = [why_unusable(check) or _why_premature(check) for check in checks]
    left_out = [problem for problem in problems if problem]
    if len(left_out) == len(checks):
        raise InputError(in_lines(left_out[:20]))
    usable = [check for check, problem in zip(checks, problems, strict=True) if not problem]
    with state.book.changing(given_by) as change:
        numbers = [change.add_check(check) for check in usable]
    return SavedUnits(numbers, left_out)


def _why_premature(check: RegionalCheck) -> Message | None:
    """A slip of the year would make a check later than every cause."""
    if (check.last_day or date.min) <= date.today():
        return None
    return say("The unit {unit} is dated {day}, which is still to come.", unit=check.unit, day=check.last_day)


class SavingQuery(RegionQuery, kw_only=True):
    by: Name = ""


class Withdrawal(Struct, forbid_unknown_fields=True):
    reason: str
    by: Name = ""


class SavedCheck(RegionalCheck, frozen=True, kw_only=True, omit_defaults=False):
    """A unit as the book holds it, with every field."""


class SavedChecks(Struct):
    checks: list[SavedCheck]
    left_out: Annotated[list[str], Meta(description="Why each of a sheet's other units was not saved.")] = []


@router.get("", openapi_extra=typed(SavedChecks))
def saved_checks(state: Held, simulated: bool = False) -> Response:
    """The regional checks that stand in the workspace's book."""
    return _answer(state.book.snapshot().in_force("check", simulated))


@router.post("", openapi_extra=typed(SavedChecks, bodies(SavingQuery, "events", rules=False)))
def save_checks(state: Held, sent: Form) -> Response:
    """Conclude a sheet of points, with the book's own events counted, and save its units to the book."""
    data, query = data_in(sent, "events"), sent.query(SavingQuery)
    table = query.site(state.rules).reading(query.reading()).read(data)
    region = conclude_with_the_book(state, query, table, sent.files.get("events"), state.chosen_model(query))
    numbers, left_out = save_units(state, region, query.by)
    shelf = state.book.snapshot().shelves["check"]
    return _answer([shelf[each].latest.record for each in numbers], left_out)


@router.post("/{number}/withdrawal", openapi_extra=typed(SavedChecks, {"application/json": Withdrawal}))
def withdraw_check(state: Held, sent: Form, number: int) -> Response:
    """Take a regional check out of the ledger. Its record is kept."""
    query = sent.query(Withdrawal)
    with state.book.changing(query.by) as change:
        change.withdraw_check(number, query.reason)
    return saved_checks(state, change.result.shelves["check"][number].latest.record.simulated)


def _answer(checks: Sequence[RegionalCheck], left_out: Sequence[Message] = ()) -> Response:
    saved = [SavedCheck(**structs.asdict(check)) for check in checks]
    return as_json(SavedChecks(saved, list(map(str, left_out))))

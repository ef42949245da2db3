"""A page's form as a draft in the workspace, at the address ``?draft=ID``.

The browser sends only what the user has just changed, with the revision that it shows. So a choice whose
control is off the page is not lost, and a tab that shows an earlier state can change nothing.

A request's fields are new choices, except for these:

- ``draft``: the draft's id and revision, as the last answer's ``X-Draft`` header gave them;
- ``dropped``: a choice that was taken away, as ``name=value``;
- ``emptied``: a file field whose files were taken away;
- ``anew``: the file is now read otherwise, so the choices about its columns lapse;
- ``shown``: the fingerprint of the options under which the result on the screen was reached.

A new file in the field ``file`` starts a new draft.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends
from starlette.datastructures import MultiDict
from starlette.requests import Request
from starlette.responses import Response

from outburst.files import Upload
from outburst.language import say
from outburst.web.queries import LISTS, PAIRS, Sent, form_items
from outburst.web.refusals import RefusalError
from outburst.web.state import Held
from outburst.workspace.page_drafts import KEPT_DAYS, Choice, PageDraft, PageDraftStore

ABOUT_COLUMNS = (
    "map",
    "unit",
    "target",
    "columns",
    "direction",
    "group",
    "time",
    "place",
    "no_outburst",
    "blank_outcome",
)
EXPIRED = say("This draft is gone: a draft is kept for {days} days. Start again.", days=KEPT_DAYS)
_OUT_OF_DATE = say("This page is out of date: something was changed in another tab. Reload the page.")
router = APIRouter()


@dataclass
class DraftForm(Sent):
    """The whole draft, as if the form had sent it. ``chosen`` and ``dropped`` are this request's change."""

    draft: PageDraft = field(default_factory=PageDraft)
    chosen: Sequence[Choice] = ()
    dropped: Sequence[Choice] = ()
    shown: str = ""

    def confirm_shown(self, query: msgspec.Struct) -> None:
        """What is saved or printed must be what the screen shows, though kept answers may have changed."""
        if self.shown and self.shown != fingerprint(query):
            raise RefusalError(409, _OUT_OF_DATE)


def fingerprint(query: msgspec.Struct) -> str:
    return sha256(msgspec.json.encode(query, order="sorted")).hexdigest()[:16]


def opened(request: Request, state: Held, draft: str = "") -> PageDraft:
    """The draft at this address. Without one, an empty draft that starts from the address's own fields."""
    if not draft:
        return PageDraft(choices=tuple(request.query_params.multi_items()))
    if found := state.drafts.get(draft):
        return found
    request.scope["notice"] = EXPIRED
    return PageDraft()


def drafted(request: Request, state: Held, items: Annotated[list[Any], Depends(form_items)]) -> DraftForm:
    """Apply the request's change to its draft. Fields in the address are for this request alone."""
    files = [(name, value) for name, value in items if isinstance(value, Upload)]
    fields = MultiDict([(name, value) for name, value in items if isinstance(value, str) and value])
    token = fields.pop("draft", "")
    shown, anew, emptied = fields.pop("shown", ""), bool(fields.pop("anew", "")), fields.poplist("emptied")
    dropped = [_choice(each) for each in fields.poplist("dropped")]
    chosen = fields.multi_items()

    if not token or any(name == "file" for name, _ in files):
        earlier = state.drafts.get(token.partition(".")[0]) if token else None
        draft = state.drafts.start(_changed(PageDraft(), chosen, dropped), files, earlier)
    else:
        draft = _draft_shown(state.drafts, token)
        if chosen or dropped or files or emptied or anew:
            standing = _less_lapsed(draft, anew, [*emptied, *(name for name, _ in files)])
            changed = state.drafts.change(_changed(standing, chosen, dropped), files, emptied)
            if changed is None:
                raise RefusalError(409, _OUT_OF_DATE)
            draft = changed
    request.scope["draft"] = f"{draft.id}.{draft.revision}"

    form = DraftForm(several=[], draft=draft, chosen=chosen, dropped=dropped, shown=shown)
    form.kept_layouts = state.layouts.all
    form.add([*request.query_params.multi_items(), *draft.choices, *state.drafts.contents(draft)])
    form.take("lang")
    return form


Opened = Annotated[PageDraft, Depends(opened)]
Drafted = Annotated[DraftForm, Depends(drafted)]


@router.post("/drafts", dependencies=[Depends(drafted)])
def keep_change() -> Response:
    """For a change that needs no new result, and for files, after which the page opens afresh."""
    return Response(status_code=204)


def _draft_shown(drafts: PageDraftStore, token: str) -> PageDraft:
    draft_id, _, revision = token.partition(".")
    if (draft := drafts.get(draft_id)) is None:
        raise RefusalError(404, EXPIRED)
    if revision != str(draft.revision):
        raise RefusalError(409, _OUT_OF_DATE)
    return draft


def _choice(text: str) -> Choice:
    name, _, value = text.partition("=")
    return name, value


def _slot(choice: Choice) -> Choice:
    """Two choices in one slot exclude each other: a column has one unit, and a box has one value."""
    name, value = choice
    if name in PAIRS:
        return name, value.rpartition("=")[0]
    return name, value if name in LISTS else ""


def _changed(draft: PageDraft, chosen: Sequence[Choice], dropped: Sequence[Choice]) -> PageDraft:
    touched = {_slot(choice) for choice in (*chosen, *dropped)}
    choices = [choice for choice in draft.choices if _slot(choice) not in touched]
    unticked = [choice for choice in draft.unticked if _slot(choice) not in touched]
    unticked += [choice for choice in dropped if choice[0] in LISTS]
    return replace(draft, choices=(*choices, *chosen), unticked=tuple(unticked))


def _less_lapsed(draft: PageDraft, anew: bool, file_fields: Sequence[str]) -> PageDraft:
    """Choices such as ``events_map`` are about the file in the field ``events``, and go with it."""
    prefixes = tuple(f"{name}_" for name in file_fields)

    def standing(choices: Sequence[Choice]) -> tuple[Choice, ...]:
        return tuple(
            (name, value)
            for name, value in choices
            if not (anew and name in ABOUT_COLUMNS) and not name.startswith(prefixes)
        )

    return replace(draft, choices=standing(draft.choices), unticked=standing(draft.unticked))

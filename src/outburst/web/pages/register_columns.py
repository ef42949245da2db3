"""The lists in which the user says what the unknown columns of a register of outbursts hold."""

from contextlib import suppress
from typing import NamedTuple

from outburst.errors import InputError
from outburst.language import Text
from outburst.reading import ReadOptions
from outburst.reading.assignment import IGNORE
from outburst.regions.event_sheets import open_headers
from outburst.web.controls import meaning_name
from outburst.web.state import ServerState
from outburst.workspace.page_drafts import PageDraft

MOST_HEADERS = 40
_OF_AN_EVENT = (
    "depth",
    "elevation",
    "coordinate_x",
    "coordinate_y",
    "date",
    "face",
    "seam",
    "intensity",
    "level",
)


class RegisterColumns(NamedTuple):
    headers: list[str]
    meanings: dict[str, Text]


def register_columns(state: ServerState, draft: PageDraft, field: str) -> RegisterColumns:
    """Of the file in this ``field``. Headers that were answered are listed too, so that can be taken back."""
    headers = [choice.rpartition("=")[0] for choice in draft.getlist("events_map")]
    if register := dict(state.drafts.contents(draft)).get(field):
        with suppress(InputError):  # The result says what is wrong with the file.
            headers += open_headers(register, ReadOptions(draft.get("events_sheet") or None))[:MOST_HEADERS]
    meanings = {key: meaning_name(key) for key in (*_OF_AN_EVENT, IGNORE)}
    return RegisterColumns(list(dict.fromkeys(headers)), meanings)

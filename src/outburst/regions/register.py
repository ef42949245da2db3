"""The past outbursts that a region is judged against, from files and from the mine's book."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from outburst.assessment.accounting.questions import SetAside
from outburst.assessment.positions import Places
from outburst.findings import Finding
from outburst.reading.remarks import Remark
from outburst.regions.days import Days
from outburst.regions.event_sheets import EventFile, EventList
from outburst.regions.events import Event
from outburst.regions.strata import Strata


@dataclass(frozen=True)
class Register:
    """The arrays have an entry for each of ``events``, and ``places`` are on the map.

    ``unread`` is the text that may tell of another event, and so holds every pass. ``mapping`` has the
    meanings that the user gave to headers.
    """

    events: list[Event]
    places: Places
    strata: Strata
    last_days: Days
    files: list[EventFile]
    findings: list[Finding]
    unread: list[Remark]
    set_aside: list[SetAside]
    mapping: Mapping[str, str]
    simulated: bool

    @classmethod
    def of(cls, listed: EventList, from_book: Sequence[Event]) -> "Register":
        events = [*listed.events, *from_book]
        return cls(
            events=events,
            places=np.array([complex(each.east, each.north) for each in events], dtype=np.complex128),
            strata=Strata.of_events(events),
            last_days=np.array([each.last_day for each in events], dtype="datetime64[D]"),
            files=listed.files,
            findings=listed.findings,
            unread=[Remark(text, "note", name) for text, name in listed.unread.items()],
            set_aside=[SetAside("sheet", name) for name in listed.unread_sheets],
            mapping=listed.mapping,
            simulated=listed.simulated,
        )

"""The outbursts and precursors that the mine's book holds, as events to judge a region against."""

import math
from collections.abc import Iterator

import numpy as np

from outburst.assessment.positions import NOWHERE
from outburst.cycles.ledger import Ledger
from outburst.cycles.lines import FaceState
from outburst.cycles.regional import point_of
from outburst.language import say
from outburst.records.entries import Entry, Interval, Observation
from outburst.regions.events import NO_FIGURE, Event, Span
from outburst.regions.geometry import on_the_map, x_axis_of


def events_in(ledger: Ledger) -> list[Event]:
    return [_event(entry, face) for face in ledger.faces for entry in _telling_of_one(face)]


def _telling_of_one(face: FaceState) -> Iterator[Entry]:
    """The answer that a test's words happened is already among that test's own circumstances."""
    for entry in face.entries:
        repeats = isinstance(entry, Observation) and entry.about in face.numbers
        if not repeats and (entry.circumstances.get("outburst") or entry.circumstances.get("precursors")):
            yield entry


def _event(entry: Entry, face: FaceState) -> Event:
    design, occasion = face.terms.design, entry.occasion
    point = point_of(entry, design, face.direction)
    places = np.array([NOWHERE if point is None else point])
    (place,) = on_the_map(places, x_axis_of(places))
    card = entry.card if isinstance(entry, Observation) else {}
    where = say("record {number} of the book", number=entry.number)
    return Event(
        where=where if entry.circumstances.get("outburst") else say("{record} (a precursor)", record=where),
        source="book",
        row=entry.number,
        written_date=occasion.date or "",
        day=occasion.day,
        last_day=occasion.day,
        place=face.name or "",
        seam=str(card.get("seam") or occasion.seam or design.seam or ""),
        geological_unit=str(card.get("geological_unit", "")),
        east=float(place.real),
        north=float(place.imag),
        depth=_depth(entry, face),
        elevation=span_of(entry, "elevation"),
        tonnes=span_of(entry, "intensity"),
        gas_released=span_of(entry, "gas_released"),
        size_class=str(card.get("level", "")),
    )


def span_of(entry: Entry, indicator: str) -> Span:
    reading = entry.readings.get(indicator)
    if not isinstance(reading, Interval):
        return NO_FIGURE if reading is None else Span(reading, reading)
    if reading.unsure or (reading.low is None and reading.high is None):
        return NO_FIGURE
    return Span(
        -math.inf if reading.low is None else reading.low, math.inf if reading.high is None else reading.high
    )


def _depth(entry: Entry, face: FaceState) -> Span:
    """Its own, or else that of the ground in the face's set-up. Without a chainage, any of that ground."""
    if (own := span_of(entry, "depth")).known:
        return own
    chainage, depths = entry.occasion.chainage, []
    for ground in face.terms.design.geology or ():
        ends = sorted(end for end in (ground.start, ground.end) if end is not None)
        elsewhere = chainage and len(ends) == 2 and not ends[0] <= chainage.metres <= ends[1]
        if "depth" in ground.values and not elsewhere:
            depths.append(ground.values["depth"])
    return Span(min(depths), max(depths)) if depths else NO_FIGURE

"""From an outburst record card, typed or read from a file, to an observation in the book."""

import math
from collections.abc import Mapping
from datetime import date

from msgspec import structs

from outburst import __version__
from outburst.assessment.accounting.statements import read_cell
from outburst.catalogue import understand
from outburst.errors import InputError
from outburst.language import Message, say
from outburst.reading.grid import excerpt
from outburst.records.chainages import read_chainage
from outburst.records.entries import Interval, Observation, Occasion, Source
from outburst.regions.card_fields import FIELD_SPELT, FIELDS, TICK, TICK_SPELT, TICKS, spelling
from outburst.regions.days import names_a_day
from outburst.regions.event_sheets import EventList, event_of
from outburst.regions.events import Event, Span
from outburst.regions.record_cards import GEOLOGY, READ

LONGEST_FIELD = 4000
Card = dict[str, str | float]
_FIGURES = ("depth", "elevation", "intensity", "gas_released", *GEOLOGY)


def typed_card(texts: Mapping[str, str], today: date, simulated: bool = False) -> Observation:
    """``texts`` go by the keys of the card's fields and ticks. A figure that cannot be read is refused."""
    card: Card = {key: text.strip() for key, text in texts.items() if text.strip()}
    if any(len(str(text)) > LONGEST_FIELD for text in card.values()):
        raise InputError(say("A field of a card may have {limit} characters at most.", limit=LONGEST_FIELD))
    if "date" not in card:
        raise InputError(say("Give the date of the outburst, as in 2024-01-31."))
    record = {key: str(text) for key, text in card.items() if key in READ and key != "notes"}
    event, _ = event_of(record, {key: key for key in record}, say("the card"), "north")
    known = {key for key, span in _spans(event).items() if span.known}
    for key in (*_FIGURES, "coordinate_x", "coordinate_y"):
        if key not in known and any(letter.isdigit() for letter in record.get(key, "")):
            raise InputError(_unreadable(key, record[key]))
    if "chainage" in card and read_chainage(str(card["chainage"])) is None:
        raise InputError(_unreadable("chainage", str(card["chainage"])))
    return _observation(card, event, Source(importer=__version__), today, simulated)


def _unreadable(key: str, text: str) -> Message:
    if key.startswith("coordinate"):
        return say("Give both X and Y, in metres on the mine's grid.")
    return say(
        '{name}: "{text}" cannot be read, or is not possible.', name=FIELDS[key].title, text=excerpt(text)
    )


def listed_cards(listed: EventList, today: date) -> list[Observation]:
    """A card for each event of one file. X and Y stay as written if the file was read with X to the north."""
    cards = []
    for at, event in enumerate(listed.events):
        source = Source(event.source, event.sheet, (event.row,), listed.files[0].sha256, __version__)
        source = structs.replace(source, span=(at, at))
        cards.append(_observation(_card_of(event), event, source, today, listed.simulated))
    return cards


def _card_of(event: Event) -> Card:
    """Nothing is dropped: a label that is no field's keeps its own name, and loose text joins the notes."""
    texts: dict[str, list[str]] = {}
    for at, (label, text) in enumerate(event.fields):
        if tick := TICK_SPELT.get(spelling(label)):
            said = read_cell(understand("precursors"), text)
            texts |= {tick: [TICK]} if ("precursors", True) in said.states else {}
            if said.unread:
                texts.setdefault("precursors", []).append(f"{label}: {text}")
        elif label or at:  # Before any label comes the card's own title.
            texts.setdefault(_key_of(label), []).append(text)
    # The reader knows which label was the place and which the seam, and a class from a tonnage.
    named = {"face": event.place, "seam": event.seam, "level": event.size_class, "date": event.written_date}
    joined = {key: "; ".join(dict.fromkeys(each)) for key, each in texts.items()}
    return {key: text for key, text in (joined | named).items() if text}


def _key_of(label: str) -> str:
    meaning = understand(label)
    if not label or meaning.residual:
        return label or "notes"
    known = meaning.indicator.key if meaning.indicator and meaning.indicator.key in FIELDS else label
    return FIELD_SPELT.get(spelling(label), known)


def _spans(event: Event) -> dict[str, Span]:
    return {
        "depth": event.depth,
        "elevation": event.elevation,
        "intensity": event.tonnes,
        "gas_released": event.gas_released,
        "coordinate_x": Span(event.north, event.north),
        "coordinate_y": Span(event.east, event.east),
        **dict(event.geology),
    }


def _observation(card: Card, event: Event, source: Source, today: date, simulated: bool) -> Observation:
    spans = {key: span for key, span in _spans(event).items() if span.known}
    occasion = Occasion(
        face=event.place or None,
        seam=event.seam or None,
        day=_day_of(event, today),
        chainage=read_chainage(str(card.get("chainage", ""))),
        position=(event.north, event.east) if "coordinate_x" in spans else None,
    )
    return Observation(
        occasion=occasion,
        source=source,
        readings={key: _reading(spans[key]) for key in _FIGURES if key in spans},
        circumstances={"outburst": True},
        card=card | {key: span.low for key, span in spans.items() if span.low == span.high},
        simulated=simulated,
    )


def _day_of(event: Event, today: date) -> date:
    """A month or a year counts as its last day, so that only a check made after all of it lifts anything."""
    if event.day is None or event.last_day is None:
        raise InputError(
            say("The date in {where} cannot be read. Write it as in 2024-01-31.", where=event.where)
        )
    if event.day > today:
        raise InputError(
            say("The date in {where}, {day}, is still to come.", where=event.where, day=event.day)
        )
    return event.day if names_a_day(event.written_date) else min(event.last_day, today)


def _reading(span: Span) -> float | Interval:
    if span.low == span.high:
        return span.low
    low, high = (end if math.isfinite(end) else None for end in span)
    return Interval(low, high)


def at_face(card: Observation, face: Occasion) -> Observation:
    """Under the face's own mine and seam, since another spelling of either would make it another face."""
    occasion = structs.replace(card.occasion, face=face.face, mine=face.mine, seam=face.seam)
    return structs.replace(card, occasion=occasion)


def other_fields(card: Card) -> dict[str, str]:
    """What a file gave under labels that are no field's."""
    return {label: str(text) for label, text in card.items() if label not in FIELDS and label not in TICKS}

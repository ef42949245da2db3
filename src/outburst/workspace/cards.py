"""The outburst record cards of the book, and the faces that they may belong to."""

from datetime import date

from outburst.cycles.naming import face_name
from outburst.errors import InputError, NotFoundError
from outburst.importers.outburst_cards import at_face
from outburst.language import say
from outburst.records.entries import Entry, Observation, Occasion
from outburst.records.faces import Face
from outburst.rules.design import FaceDesign
from outburst.workspace.changes import Change
from outburst.workspace.snapshot import Lineage, Snapshot

# The choice of face for an outburst in a working that the book does not have.
FINISHED = "finished"


def _is_card(entry: Entry) -> bool:
    return isinstance(entry, Observation) and bool(entry.card)


def cards_in(book: Snapshot, simulated: bool) -> list[Observation]:
    """The earliest first."""
    cards = filter(_is_card, book.in_force("entry", simulated))
    return sorted(cards, key=lambda card: card.occasion.day or date.max)


def card_numbered(book: Snapshot, number: int) -> Lineage:
    lineage = book.lineage(number)
    if not (lineage.in_force and _is_card(lineage.latest.record)):
        raise NotFoundError(say("The book has no such record."))
    return lineage


def outbursts_without_a_card(book: Snapshot, simulated: bool) -> list[Entry]:
    """One record for each face and day on which something tells of an outburst, and no card does."""
    found: dict[tuple[int, date | None], list[Entry]] = {}
    for at, face in enumerate(book.ledger(simulated).faces):
        for entry in (each for each in face.entries if each.circumstances.get("outburst")):
            found.setdefault((at, entry.occasion.day), []).append(entry)
    return [entries[0] for entries in found.values() if not any(map(_is_card, entries))]


class FaceChoices:
    """The book's named faces. ``labels`` tell namesakes apart; ``occasions`` have their entries' names."""

    def __init__(self, book: Snapshot, simulated: bool) -> None:
        self._names = book.names(simulated)
        self.labels: dict[str, str] = {}
        self.occasions: dict[str, Occasion] = {}
        for face in (each for each in book.ledger(simulated).faces if each.name):
            seam = next(filter(None, (entry.occasion.seam for entry in face.entries)), None)
            label = " · ".join(filter(None, [face.name, face.mine, seam]))
            self.labels[f"face {label}"] = label
            self.occasions[f"face {label}"] = Occasion(face.name, face.mine, seam)

    def called(self, name: str | None) -> list[str]:
        """The choices that go by this name, or by another that is declared for the same face."""
        wanted = self._first_name(name)
        return [choice for choice, face in self.occasions.items() if self._first_name(face.face) == wanted]

    def mentioned_in(self, place: str | None) -> bool:
        """As 21051运输巷 is in 21051运输巷距开口320m处."""
        names = {*self._names, *(face_name(face.face or "") for face in self.occasions.values())}
        return any(name in face_name(place or "") for name in names)

    def _first_name(self, written: str | None) -> str:
        spelt = face_name(written or "")
        return self._names.get(spelt, spelt)

    def place(self, change: Change, card: Observation, choice: str) -> Observation:
        """The card at the chosen face. A finished working becomes a closed face of its name."""
        if choice in self.occasions:
            return at_face(card, self.occasions[choice])
        day, place = card.occasion.day, card.occasion.face
        if choice != FINISHED:
            raise InputError(say("Choose the face at which the outburst of {day} happened.", day=day))
        if not place:
            raise InputError(say("The outburst of {day} has no place. Name it, or choose a face.", day=day))
        if self.called(place):
            raise InputError(say('"{name}" is a face in the book. Choose it from the list.', name=place))
        if face_name(place) not in change.result.names(card.simulated):
            change.declare(Face(design=FaceDesign(names=(place,)), closed=True, simulated=card.simulated))
        return card

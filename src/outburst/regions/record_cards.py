"""Finding the record cards (Appendix C) on a sheet. A card is labels, each with its text to the right."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from outburst.catalogue import understand
from outburst.catalogue.spelling import fold, plain, squash
from outburst.reading.grid import SheetCells
from outburst.regions.card_fields import FIELD_SPELT, GROUP_LABELS, OTHER_LABELS, spelling

KEPT, GROUP = "kept", "group"
GEOLOGY = ("thickness", "firmness", "gas_pressure", "gas_content")
POSITIONS = ("depth", "elevation", "coordinate_x", "coordinate_y")
# A card gives each of these once, so a second one begins the next card.
_ONCE = (*POSITIONS, "date", "intensity")
READ = (*_ONCE, *GEOLOGY, "face", "seam", "geological_unit", "level", "gas_released", "notes", "source")
_KEYS = {
    **{label: key if key in READ else KEPT for label, key in FIELD_SPELT.items()},
    **dict.fromkeys(map(spelling, OTHER_LABELS), KEPT),
    **dict.fromkeys(map(spelling, GROUP_LABELS), GROUP),
}
LEAST_FIELDS, LONGEST_LABEL, ROWS_TO_LOOK_AT = 3, 60, 60
_FIGURE = re.compile(r"[-+<>≤≥约]? ?\d")
# Several labels may share a cell, as in "编号：3    煤矿：东风".
_NEXT_LABEL = re.compile(r"\s+(?=[^\s:：\d]{1,12}[:：])")


class CardField(NamedTuple):
    """``key`` is the catalogue's for a field that the rules read. Text without a label has neither."""

    label: str
    key: str
    text: str


@dataclass
class Card:
    """``row`` is the sheet row at which it begins."""

    row: int
    fields: list[CardField] = field(default_factory=list)

    @property
    def is_filled(self) -> bool:
        return any(each.label and each.text for each in self.fields)


def cards_on(sheet: SheetCells, mapping: Mapping[str, str]) -> list[Card]:
    """None if the sheet is a table. ``mapping`` has the user's keys for labels."""
    labels = _Labels(mapping)
    if not _holds_cards(sheet.cells.head(ROWS_TO_LOOK_AT).rows(), labels):
        return []
    cards: list[Card] = []
    for number, row in enumerate(sheet.cells.iter_rows(), 1):
        fields = list(labels.fields_in(row))
        if fields and (not cards or _begins_another(cards[-1], fields)):
            cards.append(Card(number))
        if fields:
            cards[-1].fields += fields
    cards[-1].fields += [CardField("", "", comment.text) for comment in sheet.comments]
    return [card for card in cards if card.is_filled]


class _Labels:
    def __init__(self, mapping: Mapping[str, str]) -> None:
        self._mapping = {fold(label): key for label, key in mapping.items()}

    def key_of(self, cell: str) -> str | None:
        """What a label stands for, or ``None`` if the cell is no label."""
        if len(cell) > LONGEST_LABEL:
            return None
        label = plain(cell).rstrip(": ")
        if (mapped := self._mapping.get(fold(label))) is not None:
            known = understand(mapped).indicator
            return known.key if known and known.key in READ else KEPT
        if key := _KEYS.get(spelling(label)):
            return key
        meaning = understand(label)
        if meaning.indicator and meaning.indicator.key in READ and not meaning.foreign_unit:
            return meaning.indicator.key
        return KEPT if plain(cell).endswith(":") else self._other(label)

    @staticmethod
    def _other(label: str) -> str | None:
        """A precursor such as 响煤炮 may head a table's column, but on a card it is an answer."""
        meaning = understand(label)
        is_answer = meaning.indicator and meaning.indicator.key == "precursors" and "兆" not in label
        return KEPT if meaning.known and not meaning.tentative and not is_answer else None

    def fields_in(self, row: Sequence[str | None]) -> Iterator[CardField]:
        waiting: CardField | None = None
        in_seam_group = False
        for cell in self._cells(row):
            key = self.key_of(cell)
            if key is None:
                yield waiting._replace(text=cell) if waiting else CardField("", "", cell)
                waiting = None
                continue
            if waiting:
                yield waiting
            # 名称 is a face's name anywhere but among the seam's particulars.
            if in_seam_group and squash(cell) == "名称":
                key = "seam"
            in_seam_group = squash(cell) == "煤层特征"
            waiting = None if key == GROUP else CardField(cell.rstrip(":： "), key, "")
        if waiting:
            yield waiting

    def _cells(self, row: Sequence[str | None]) -> Iterator[str]:
        """The filled cells, with "label: text" taken as two."""
        for cell in filter(None, row):
            parts = [re.split("[:：]", part, maxsplit=1) for part in _NEXT_LABEL.split(cell)]
            if all(len(part) == 2 and self.key_of(part[0]) for part in parts):
                yield from filter(None, (text.strip() for part in parts for text in part))
            else:
                yield cell


def _holds_cards(rows: Sequence[Sequence[str | None]], labels: _Labels) -> bool:
    if any(_heads_a_column(rows, at, labels) for at in range(len(rows) - 1)):
        return False
    filled = [[each for each in labels.fields_in(row) if each.label and each.text] for row in rows]
    located = any(each.key in _ONCE and _FIGURE.match(plain(each.text)) for row in filled for each in row)
    return located and sum(map(len, filled)) >= LEAST_FIELDS


def _heads_a_column(rows: Sequence[Sequence[str | None]], at: int, labels: _Labels) -> bool:
    """Whether a row has a position's label with a figure under it, and none beside it."""
    for column, cell in enumerate(rows[at]):
        if cell and labels.key_of(cell) in _ONCE:
            beside = next(filter(None, rows[at][column + 1 :]), "")
            under = next(filter(None, (row[column] for row in rows[at + 1 :])), "")
            if _FIGURE.match(plain(under)) and not _FIGURE.match(plain(beside)):
                return True
    return False


def _begins_another(card: Card, fields: Sequence[CardField]) -> bool:
    """A card's opening words, or a field that it has only once, come again."""
    labelled = {each.label for each in card.fields if each.key in _ONCE}
    opening, first = card.fields[0], fields[0]
    opens_again = (first.label or first.text) == (opening.label or opening.text)
    return bool(labelled) and (opens_again or any(each.label in labelled for each in fields))

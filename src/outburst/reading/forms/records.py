"""Records, one for each hole and depth, whose values are cells of the pool."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache

from outburst.catalogue import INDICATORS, understand
from outburst.catalogue.spelling import fold
from outburst.reading.forms.labels import KEYS
from outburst.reading.forms.sheets import NO_CELL
from outburst.reading.table import FACE_READINGS

Slot = Hashable


@lru_cache(maxsize=4096)
def slot_of(header: str) -> Slot:
    """What makes columns of different holes or sheets one: the same quantity, in the same unit."""
    if header in INDICATORS:
        return header
    meaning = understand(header)
    known = meaning.indicator
    if known is None or meaning.foreign_unit or (known.form == "text" and known.key not in KEYS):
        return ("header", fold(header))
    # Δh2 is the one reading whose unit cannot be assumed.
    usual = meaning.unit is None or (meaning.unit == known.unit and known.key != "delta_h2")
    plain = usual and not (meaning.residual or meaning.original)
    return known.key if plain else (known.key, meaning.unit, meaning.residual, meaning.original)


def holds_readings(slot: Slot) -> bool:
    return (slot[0] if isinstance(slot, tuple) else slot) in FACE_READINGS


@dataclass
class FormRecords:
    """``homes`` has a cell of each record's sheet row. With ``tests``, equal numbers mark the records of one
    test, where each row or column of the grid is a test by itself. ``skipped`` are the cells of
    maxima and totals, and ``shifted`` the records from torn lines.
    """

    homes: list[int]
    fields: dict[Slot, list[int]] = field(default_factory=dict)
    headers: dict[Slot, str] = field(default_factory=dict)
    tests: list[int] | None = None
    skipped: list[int] = field(default_factory=list)
    shifted: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.homes)

    def add(self, header: str, cells: list[int], slot: Slot | None = None) -> None:
        """A second column of one quantity stays a column of its own."""
        slot = slot or slot_of(header)
        while slot in self.fields:
            slot = ("again", slot)
        self.fields[slot] = cells
        self.headers[slot] = header

    def add_marked(self, holds: str, cells: list[int]) -> None:
        """A catalogue key is no header: the table names such a column in the sheet's language."""
        self.add("" if holds in INDICATORS else holds, cells, slot_of(holds))

    def extend(self, others: "FormRecords") -> None:
        for slot in others.fields.keys() - self.fields.keys():
            self.headers[slot] = others.headers[slot]
        self.fields = {
            slot: self.fields.get(slot, [NO_CELL] * len(self))
            + others.fields.get(slot, [NO_CELL] * len(others))
            for slot in self.fields | others.fields
        }
        self.tests = self.tests and self.tests + (others.tests or [0] * len(others))
        self.homes = self.homes + others.homes

    def keep(self, kept: list[int]) -> None:
        self.homes = [self.homes[at] for at in kept]
        self.fields = {slot: [cells[at] for at in kept] for slot, cells in self.fields.items()}
        self.tests = self.tests and [self.tests[at] for at in kept]

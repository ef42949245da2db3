"""Where the cells of a table stood, when its rows are not simply the rows of one sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.findings import Finding
from outburst.language import Message, Text
from outburst.reading.grid import Origin, letter_of

# A place is one integer that sorts by sheet, row and column, each counted from 0.
ROW, SHEET, NOWHERE = 2**12, 2**36, -1


def row_numbers(places: Ints) -> Ints:
    return places % SHEET // ROW + 1


@dataclass(frozen=True, eq=False)
class Places:
    """``homes`` has the start of each row's sheet row, and ``cells`` each column's places, by its letter.

    ``repeats`` tells apart the tests whose face, date, shift, chainage and kind are all the same.
    """

    origins: Sequence[Origin]
    homes: Ints
    cells: Mapping[str, Ints]
    repeats: Ints

    def origin(self, index: int) -> Origin:
        return self.origins[self.homes[index] // SHEET]

    def cell(self, letter: str, index: int) -> Text:
        if letter not in self.cells or (place := int(self.cells[letter][index])) == NOWHERE:
            return self.origin(index).whole()
        return self.origins[place // SHEET].cell(letter_of(place % ROW), place % SHEET // ROW + 1)

    def finding(
        self, kind: str, message: Message, at: Ints | Mask, header: str | None, letter: str
    ) -> Finding:
        if letter not in self.cells:
            return finding_at(self.origins, self.homes[at], kind, message, of_cells=False)
        return replace(
            finding_at(self.origins, self.cells[letter][at], kind, message), column=header, letter=letter
        )


def finding_at(
    origins: Sequence[Origin], places: Ints, kind: str, message: Message, of_cells: bool = True
) -> Finding:
    """About the cells at ``places``, or else their rows."""
    places = np.unique(places[places != NOWHERE])
    letter = letter_of(int(places[0]) % ROW) if of_cells and len(places) else ""
    return Finding(
        kind, message, row_numbers(places), None, letter, listing=partial(_listed, origins, places, of_cells)
    )


@dataclass(frozen=True, eq=False)
class SheetRows:
    """Pairs of a sheet row's position and that of a record with a reading in it."""

    rows: Ints
    records: Ints

    def choose(self, rank: Floats | Ints | Mask) -> Ints:
        """Each row's record of the highest rank, and the first among equals."""
        order = np.lexsort((self.records, -rank[self.records].astype(np.float64), self.rows))
        return self.records[order[np.diff(self.rows[order], prepend=-1) > 0]]

    def rows_of(self, records: Ints) -> Ints:
        """The pairs are in the order of their records."""
        return np.unique(self.rows[self.pairs_of(records)])

    def pairs_of(self, records: Ints) -> Ints:
        starts, stops = (np.searchsorted(self.records, records, side) for side in ("left", "right"))
        counts = stops - starts
        return np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())


def _listed(origins: Sequence[Origin], places: Ints, of_cells: bool, most: int | None) -> list[str]:
    """As a spreadsheet names them: ``D7:D9``, ``'May'!D4`` or ``'[north.xlsx]May'!D4``."""
    if not len(places):
        return []
    places = places[np.lexsort((places, places % ROW, places // SHEET))]
    breaks = np.flatnonzero(np.diff(places) != ROW)
    firsts, lasts = places[np.r_[0, breaks + 1]][:most].tolist(), places[np.r_[breaks, -1]][:most].tolist()
    files, names = len({origin.source for origin in origins}) > 1, []
    for first, last in zip(firsts, lasts, strict=True):
        origin, letter = origins[first // SHEET], letter_of(first % ROW) * of_cells
        sheet = "'{}{}'!".format(f"[{origin.source}]" * files, origin.sheet or "") * (len(origins) > 1)
        ends = dict.fromkeys(f"{letter}{place % SHEET // ROW + 1}" for place in (first, last))
        names.append(sheet + ":".join(ends))
    return names

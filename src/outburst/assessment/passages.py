"""The passages of one sheet, each with the rows that it holds."""

from typing import NamedTuple

from outburst.arrays import Ints
from outburst.records.passages import Passage


class PlacedPassage(NamedTuple):
    """``rows`` are positions in the table."""

    passage: Passage
    rows: Ints

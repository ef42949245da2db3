"""What a sheet states beside its readings, in columns or in words. No rule bears on these."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints

# The catalogue's keys for the figures, each with the function that takes the more cautious of two.
CAUTIOUS: dict[str, np.ufunc] = {
    "allowed_advance": np.fmin,
    "lead": np.fmax,
    "remaining_advance": np.fmin,
    "advance": np.fmax,
    "structure_ahead": np.fmin,
    "measure_count": np.fmin,
    "measure_depth": np.fmin,
}
WORDS = ("tester", "reviewer", "opinion")


@dataclass(frozen=True)
class Facts:
    """Each has an entry for every row: NaN or null where nothing is stated. Lengths are in metres.

    ``limits`` has the strictest limit that the sheet states for a reading, and ``quoted`` the worst reading
    that it quotes among words. Both go by the indicator's key, and are in the catalogue's unit.
    """

    allowed_advance: Floats
    lead: Floats
    remaining_advance: Floats
    advance: Floats
    structure_ahead: Floats
    measure_count: Floats
    measure_depth: Floats
    limits: Mapping[str, Floats]
    quoted: Mapping[str, Floats]
    tester: pl.Series
    reviewer: pl.Series
    opinion: pl.Series

    def taken(self, rows: Ints) -> "Facts":
        def take(value):  # type: ignore[no-untyped-def]
            return (
                {key: each[rows] for key, each in value.items()} if isinstance(value, dict) else value[rows]
            )

        return Facts(*(take(getattr(self, field.name)) for field in fields(self)))

"""What a sheet states beside its readings, in columns or in words. No rule bears on these."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints
from outburst.catalogue import lexicon

# Each figure, with the function that takes the more cautious of two.
CAUTIOUS: dict[str, np.ufunc] = {
    "allowed_advance": np.fmin,
    "lead": np.fmax,
    "measure_lead": np.fmax,
    "projection": np.fmin,
    "measure_projection": np.fmin,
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

    ``lead`` and ``projection`` are of the test's holes, and those with ``measure_`` of the measure holes.
    ``limits`` has the strictest limit that the sheet states for a reading, and ``quoted`` the worst reading
    that it quotes among words. Both go by the indicator's key, and are in the catalogue's unit.
    """

    allowed_advance: Floats
    lead: Floats
    measure_lead: Floats
    projection: Floats
    measure_projection: Floats
    remaining_advance: Floats
    advance: Floats
    structure_ahead: Floats
    measure_count: Floats
    measure_depth: Floats
    tester: pl.Series
    reviewer: pl.Series
    opinion: pl.Series
    limits: Mapping[str, Floats]
    quoted: Mapping[str, Floats]

    def taken(self, rows: Ints) -> "Facts":
        return Facts(
            **{name: getattr(self, name)[rows] for name in (*CAUTIOUS, *WORDS)},
            limits={key: values[rows] for key, values in self.limits.items()},
            quoted={key: values[rows] for key, values in self.quoted.items()},
        )


def fact_named_by(label: str, key: str | None) -> str | None:
    """The fact that stands under a header or label with this catalogue key.

    >>> [fact_named_by(label, "lead") for label in ("超前距", "措施超前距", "剩余超前距")]
    ['lead', 'measure_lead', None]
    """

    def says(entry: str) -> bool:
        return bool(lexicon.pattern(f"labels.{entry}").search(label.casefold()))

    if key in ("lead", "projection"):
        return None if says("left_over") else f"measure_{key}" if says("of_measures") else key
    if key == "person":
        return next(filter(says, ("reviewer", "tester")), None)
    if key == "notes":
        return "opinion" if says("opinion") else None
    return key if key in CAUTIOUS else None


def facts_in(text: str) -> tuple[tuple[str, float], ...]:
    """The figures that tidy text states in a sentence.

    >>> facts_in("允许掘进7m,保留不少于2m预测超前距")
    (('allowed_advance', 7.0), ('lead', 2.0))
    """
    if not lexicon.pattern("facts.cue").search(text):
        return ()
    return tuple(
        (name, float(found[found.lastindex or 0]))
        for name in CAUTIOUS
        for found in lexicon.pattern(f"facts.{name}").finditer(text)
    )


def without_facts(text: str) -> str:
    """With each of those figures as #."""
    for name in CAUTIOUS:
        for found in reversed(list(lexicon.pattern(f"facts.{name}").finditer(text))):
            start, end = found.span(found.lastindex or 0)
            text = text[:start] + "#" * (end - start) + text[end:]
    return text

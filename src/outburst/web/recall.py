"""Which kept answers still stand for a new sheet. One that could hide a danger there is asked again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import polars as pl

from outburst import catalogue
from outburst.assessment.accounting.texts import names_a_precursor
from outburst.catalogue import Indicator
from outburst.catalogue.spelling import fold
from outburst.reading import Column, Table
from outburst.rules import load_rules
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.workspace.answers import KeptAnswer

# Units of one reading differ tenfold or more, but for the two of S.
SHRUNK = 3
_STATING = {key for circumstance in CIRCUMSTANCES.values() for key in circumstance.columns}
_STATING_OR_PLACING = (_STATING - {"kind", "face_type", "layout", "sample"}) | {
    "coordinate_x",
    "coordinate_y",
}


def standing(kept: Sequence[KeptAnswer], table: Table) -> list[KeptAnswer]:
    """``table`` was read with the kept meanings, and without the kept units."""
    columns = {fold(column.header): column for column in table.columns}
    return [
        replace(each, subject=column.header)
        for each in kept
        if (column := columns.get(fold(each.subject)))
        if (_meaning_stands(each, column) if each.kind == "map" else _unit_stands(each, column, table))
    ]


def largest_in(column: Column) -> float | None:
    """As it is written, whatever its unit."""
    return cast(float | None, column.text.cast(pl.Float64, strict=False).max())


def _meaning_stands(kept: KeptAnswer, column: Column) -> bool:
    """Only a person who has seen this sheet makes a column count for less than it seems to."""
    unaided, now = catalogue.understand(column.header), catalogue.understand(kept.answer).indicator
    named = (unaided.limit_of or unaided).indicator
    likely = [each for each in (named, unaided.resembles, *unaided.candidates) if each]
    if now is None:  # Setting it aside covers only its numbers, so its words are read whatever is kept.
        return not (likely or names_a_precursor(column.header))
    if now is named or now in unaided.candidates or kept.for_training:
        return True
    if (named and named.key in _STATING_OR_PLACING) or names_a_precursor(column.header):
        return now.key == "precursors"
    return all(_weight(now) >= _weight(each) for each in likely)


def _weight(indicator: Indicator) -> int:
    """2 for a reading with a limit, 1 for whatever else can give danger or hold a pass, and otherwise 0."""
    holding = {key for criterion in load_rules().holding for key, _, _ in criterion.limits()}
    bears = indicator.key in {*holding, *_STATING, "notes"} or indicator.role in ("target", "outcome")
    return 2 if indicator.judged else int(bears)


def _unit_stands(kept: KeptAnswer, column: Column, table: Table) -> bool:
    """A sheet that has gone over to a larger unit would pass on its smaller numbers."""
    known = column.indicator
    if known is None or (unit := known.find_unit(kept.answer)) is None:
        return False
    size = known.units[unit]
    if not column.problem and size >= 1:
        return True  # Without the answer, the same numbers would be read as no larger.
    remarks = fold(" ".join(remark.text for remark in table.remarks))
    larger = [fold(other) for other in known.units if known.units[other] > size]
    largest = largest_in(column)
    shrunk = largest is None or kept.largest is None or largest * SHRUNK < kept.largest
    return not (larger and shrunk) and not any(other in remarks for other in larger)

"""Blank parts of a form that were not needed."""

import math
from collections.abc import Sequence
from itertools import chain

from outburst.reading.cells import absence
from outburst.reading.forms.labels import DEPTH, HOLE, KEYS, LENGTH
from outburst.reading.forms.records import FormRecords, holds_readings
from outburst.reading.forms.sheets import NO_CELL, Texts, greatest_in


def drop_unneeded(records: FormRecords, texts: Texts) -> None:
    readings = [cells for slot, cells in records.fields.items() if holds_readings(slot)]
    if unneeded := _unneeded(records, filled_in(readings, texts), texts):
        records.keep([at for at in range(len(records)) if at not in unneeded])


def filled_in(readings: Sequence[Sequence[int]], texts: Texts) -> list[bool]:
    """Which records have more in their readings than blanks and strokes."""
    written = set(map(texts.__getitem__, chain(*readings)))
    said = {text for text in written if text and (text[0].isalnum() or text[0] == "#" or not absence(text))}
    return list(map(any, zip(*([texts[cell] in said for cell in cells] for cells in readings), strict=True)))


def _unneeded(records: FormRecords, filled: list[bool], texts: Texts) -> set[int]:
    """Blank records of a kind of test that was not made, or deeper than the holes went.

    Any other blank stays, and holds the pass: a hole without readings borrows none.
    """
    if all(filled):
        return set()
    none = [NO_CELL] * len(records)
    column = {key: [texts[cell] for cell in records.fields.get(key, none)] for key in (*KEYS, LENGTH)}
    occasions = list(
        zip(
            *(column[key] for key in ("face", "date", "shift", "chainage")),
            records.tests or none,
            strict=True,
        )
    )
    tests = list(zip(occasions, column["kind"], strict=True))
    metres = {text: greatest_in(text) for text in {*column[DEPTH], *column[LENGTH]}}
    deepest: dict[object, float] = {}
    lengths: dict[object, float] = {}
    for at, test in enumerate(tests):
        if filled[at]:
            deepest[test] = max(deepest.get(test, 0.0), metres[column[DEPTH][at]])
        if column[LENGTH][at]:
            lengths[test, column[HOLE][at]] = metres[column[LENGTH][at]]
    made = {occasion for occasion, is_filled in zip(occasions, filled, strict=True) if is_filled}

    def is_unneeded(at: int) -> bool:
        if tests[at] not in deepest:
            return occasions[at] in made
        end = lengths.get((tests[at], column[HOLE][at])) or deepest[tests[at]]
        return 0 < end < metres[column[DEPTH][at]] < math.inf

    return {at for at, is_filled in enumerate(filled) if not is_filled and is_unneeded(at)}

"""One table from the records of every form, sheet and file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from outburst.arrays import Ints
from outburst.catalogue import INDICATORS, understand
from outburst.language import say
from outburst.reading.forms.labels import ANGLE, DEPTH, HOLE, KEYS, TEST_KEYS, holds_summary
from outburst.reading.forms.records import FormRecords, Slot, holds_readings
from outburst.reading.forms.sheets import NO_CELL, CellPool
from outburst.reading.grid import Origin, letter_of
from outburst.reading.layout import Body
from outburst.reading.places import NOWHERE, ROW, SHEET, Places, finding_at, row_numbers
from outburst.reading.remarks import Remark

MOST_LETTERS = 3


def joined(pool: CellPool, parts: Sequence[FormRecords], remarks: Sequence[Remark]) -> Body:
    """``remarks`` have positions among all the records."""
    starts = np.cumsum([0, *map(len, parts)])
    written: dict[Slot, list[str]] = defaultdict(list)
    fields: dict[Slot, Ints] = defaultdict(lambda: np.full(starts[-1], NO_CELL))
    for start, part in zip(starts.tolist(), parts, strict=False):
        for slot, given in part.fields.items():
            fields[slot][start : start + len(part)] = given
            written[slot].append(part.headers[slot])
    texts, places = pl.Series(pool.texts, dtype=pl.String), pool.places()
    homes = np.concatenate([part.homes for part in parts])
    # Only the sheets that gave records count, and in the order of their records.
    read = list(dict.fromkeys((places[[part.homes[0] for part in parts]] // SHEET).tolist()))
    numbers = np.zeros(len(pool.origins), dtype=np.int64)
    numbers[read] = np.arange(len(read))
    places = np.where(places == NOWHERE, NOWHERE, numbers[places // SHEET] * SHEET + places % SHEET)
    origins, homes = [pool.origins[at] for at in read], places[homes] // ROW * ROW
    shifted = np.zeros(len(homes), dtype=bool)
    shifted[[start + at for start, part in zip(starts, parts, strict=False) for at in part.shifted]] = True
    keys = {key: texts.gather(fields[key]) for key in KEYS if key in fields}
    shapes = _shapes(parts)
    repeats = _repeats(keys, parts, shapes)
    into = _merge(pool, fields, keys, repeats, parts, shapes)
    np.logical_or.at(shifted, into, shifted)
    kept = np.flatnonzero(into == np.arange(len(into)))
    positions = np.searchsorted(kept, into)
    slots = sorted(fields, key=lambda slot: KEYS.index(slot) if slot in KEYS else len(KEYS))
    chinese = any(
        re.search("[一-鿿]", text)
        for text in (*(each[0] for each in written.values()), *(each.text for each in remarks[:9]))
    )
    cells: dict[str, Ints] = {}
    for slot in slots:
        found = places[fields[slot][kept]]
        letter = _letters(found)
        while letter in cells:
            letter += "'"
        cells[letter] = found
    findings = []
    if skipped := [cell for part in parts for cell in part.skipped]:
        message = say("Maxima and totals that the readings account for are skipped.")
        findings.append(finding_at(origins, places[skipped], "total_rows", message))
    return Body(
        Origin(", ".join(dict.fromkeys(each.source for each in origins))) if origins[1:] else origins[0],
        [_header(slot, written[slot], chinese) for slot in slots],
        list(cells),
        [texts.gather(fields[slot][kept]) for slot in slots],
        row_numbers(homes[kept]),
        findings,
        shifted=shifted[kept],
        typed=pool.typed,
        remarks=[
            each if each.rows is None else replace(each, rows=np.unique(positions[each.rows]))
            for each in remarks
        ],
        places=Places(origins, homes[kept], cells, repeats[kept]),
    )


def _header(slot: Slot, written: list[str], chinese: bool) -> str:
    """The first header that is beyond doubt, or the catalogue's name for what only labels gave."""
    if headers := [header for header in dict.fromkeys(written) if header]:
        return min(
            headers,
            key=lambda header: (
                understand(header).tentative,
                holds_summary(header),
                bool(understand(header).unit),
            ),
        )
    while isinstance(slot, tuple):
        slot = slot[1]
    if slot == ANGLE:  # Its Chinese name would say that the angles are compass bearings.
        return "夹角" if chinese else "angle"
    if slot == DEPTH:  # Its own name may also mean a hole's full length.
        return "取样深度" if chinese else "drilling depth"
    known = INDICATORS.get(str(slot))
    return "" if known is None else known.name.zh if chinese else known.name.en


def _letters(places: Ints) -> str:
    """The columns that the cells stand in, or the one labelled cell that they all repeat."""
    places = places[places != NOWHERE]
    if len(places) > 1 and (places == places[0]).all():
        return f"{letter_of(int(places[0]) % ROW)}{row_numbers(places)[0]}"
    columns = np.flatnonzero(np.bincount(places % ROW)).tolist()
    return "+".join(map(letter_of, columns[:MOST_LETTERS])) + "…" * (len(columns) > MOST_LETTERS) or "–"


def _shapes(parts: Sequence[FormRecords]) -> list[int]:
    """A number for each set of readings, and 0 for none."""
    numbers: dict[frozenset[Slot], int] = {frozenset(): 0}
    return [
        numbers.setdefault(frozenset(filter(holds_readings, part.fields)), len(numbers)) for part in parts
    ]


def _repeats(keys: dict[str, pl.Series], parts: Sequence[FormRecords], shapes: list[int]) -> Ints:
    """A grid that gives the same reading of the same hole and depth again begins another test."""
    units = np.concatenate(
        [np.zeros(len(part), np.int64) + (part.tests or 0) + at * ROW**2 for at, part in enumerate(parts)]
    )
    if not units.any():
        return units
    frame = pl.DataFrame({"unit": units, "shape": np.repeat(shapes, list(map(len, parts))), "all": 0} | keys)
    test = ["all", *(key for key in TEST_KEYS if key in keys)]
    return (
        frame.with_columns(turn=pl.col("unit").rank("dense").over("shape", *keys))
        .with_columns(pl.col("turn").max().over("unit", *test))
        .select(pl.col("turn").cum_max().over(test, order_by="unit") - 1)
        .to_series()
        .to_numpy()
        .astype(np.int64)
    )


def _merge(
    pool: CellPool,
    fields: dict[Slot, Ints],
    keys: dict[str, pl.Series],
    repeats: Ints,
    parts: Sequence[FormRecords],
    shapes: list[int],
) -> Ints:
    """Join a grid of S to one of K1, and a table of angles to both. Gives the record that each joined."""
    into = np.arange(len(repeats))
    if len(set(shapes)) < 2 or not keys.keys() & {HOLE, DEPTH}:
        return into
    shape = np.repeat(shapes, list(map(len, parts))).tolist()
    depths = keys[DEPTH].to_list() if DEPTH in keys else [None] * len(into)
    holes = list(
        zip(
            repeats.tolist(), *(column.to_list() for key, column in keys.items() if key != DEPTH), strict=True
        )
    )
    first: dict[object, int] = {}
    of_hole: dict[object, list[int]] = defaultdict(list)

    def absorb(targets: list[int], at: int) -> bool:
        given = [(cells, text) for cells in fields.values() if (text := pool.texts[cells[at]])]
        if not targets or any(
            pool.texts[cells[each]] not in (None, text) for cells, text in given for each in targets
        ):
            return False
        for cells in fields.values():
            for each in targets:
                if cells[at] and not pool.texts[cells[each]]:
                    cells[each] = cells[at]
        into[at] = targets[0]
        return True

    for at in (at for at in range(len(into)) if shape[at]):
        target = first.setdefault((holes[at], depths[at]), at)
        if shape[target] == shape[at] or not absorb([target], at):
            of_hole[holes[at]].append(at)
    for at in (at for at in range(len(into)) if not shape[at]):
        if targets := of_hole.get(holes[at]):
            if depths[at] and depths[targets[0]]:
                fields["hole_length"][at], fields[DEPTH][at] = fields[DEPTH][at], NO_CELL
            absorb(targets, at)
    return into

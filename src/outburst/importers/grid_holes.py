"""Holes as the cells of a grid, and back. A cell that was not touched keeps what its hole had."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from msgspec import structs

from outburst.catalogue import INDICATORS
from outburst.cycles.holes import hole_name
from outburst.errors import InputError
from outburst.importers.holes import PROBE
from outburst.language import say
from outburst.reading.cells import Form, parse_cell
from outburst.reading.grid import excerpt
from outburst.reading.table import FACE_READINGS
from outburst.records.holes import Gap, Hole, Readings

# The row of a hole's greatest readings, whose depths are not recorded.
GREATEST = "max"
GEOMETRY = {"hole_length": "length", "hole_angle": "angle", "hole_dip": "dip"}
# A cell's row and its indicator. The row of 2.5 m is "2_5", so that it can stand in a field's name.
Place = tuple[str, str]


@dataclass
class GridHole:
    """``shape`` has the text of "hole", its name, and of each key of ``GEOMETRY``. No text is blank."""

    shape: dict[str, str] = field(default_factory=dict)
    cells: dict[Place, str] = field(default_factory=dict)


def text_of(value: float | None) -> str:
    return "" if value is None else f"{value + 0.0:.10g}"


def row_of(depth: float | None) -> str:
    return GREATEST if depth is None else text_of(depth).replace(".", "_")


def depth_of(row: str) -> float | None:
    return None if row == GREATEST else float(row.replace("_", "."))


def grid_hole(hole: Hole) -> GridHole:
    """A cell that is no plain reading is shown as it was written."""
    shape = {"hole": hole.name} | {key: text_of(getattr(hole, name)) for key, name in GEOMETRY.items()}
    cells = {place: "、".join(map(text_of, values)) for place, values in _values(hole).items()}
    cells |= {(row_of(gap.depth), gap.indicator): gap.written for gap in hole.gaps if gap.indicator}
    return GridHole(
        {key: text for key, text in shape.items() if text},
        {place: " ".join(text.split()) or "?" for place, text in cells.items()},
    )


def _values(hole: Hole) -> dict[Place, list[float]]:
    found = defaultdict(list)
    for key, depths, values in hole.readings:
        for depth, value in zip(depths, values, strict=True):
            found[row_of(depth), key].append(value)
    return found


def edited_holes(saved: Sequence[Hole], typed: Sequence[GridHole]) -> tuple[Hole, ...]:
    """A row with only a name is no hole. One with no name gets its number, unless it stands for all."""
    holes = []
    for number, (hole, cells) in enumerate(zip_longest(saved, typed), 1):
        if hole and cells == grid_hole(hole):
            holes.append(hole)
        elif cells and (cells.cells or cells.shape.keys() & GEOMETRY):
            unnamed = len(typed) == 1 or (hole and not hole.name)
            name = cells.shape.get("hole", "" if unnamed else str(number))
            holes.append(_edited_hole(hole or Hole(), cells, name and hole_name(name)))
    if len({hole.name for hole in holes}) < len(holes):
        raise InputError(say("Two holes have the same number. Give each its own."))
    return tuple(holes)


def _edited_hole(hole: Hole, typed: GridHole, name: str) -> Hole:
    shown, saved = grid_hole(hole), _values(hole)
    kept = {place for place, text in typed.cells.items() if shown.cells.get(place) == text}
    rows = {row for row, _ in typed.cells}
    values = {place: saved[place] for place in kept}
    # A depth at which nothing was read stays a gap until it has a reading.
    gaps = [
        gap
        for gap in hole.gaps
        if (row_of(gap.depth), gap.indicator) in kept or not (gap.indicator or row_of(gap.depth) in rows)
    ]
    for place in sorted(typed.cells.keys() - kept):
        values[place], own_gaps = _reading_in(typed.cells[place], place)
        gaps += own_gaps
    shape = {
        own: number_in(typed.shape.get(key, ""), key)
        for key, own in GEOMETRY.items()
        if typed.shape.get(key) != shown.shape.get(key)
    }
    return structs.replace(
        hole,
        name=name,
        readings=_down_the_hole(values),
        gaps=tuple(gaps),
        maxima=rows == {GREATEST},
        probe=bool(re.search(PROBE, name)),
        **shape,
    )


def _down_the_hole(values: dict[Place, list[float]]) -> tuple[Readings, ...]:
    found = []
    for key in FACE_READINGS:
        samples = [
            (depth_of(row), each) for (row, own), cell in values.items() if own == key for each in cell
        ]
        if samples:
            samples.sort(key=lambda sample: (sample[0] is None, sample[0] or 0, sample[1]))
            found.append(Readings(key, *zip(*samples, strict=True)))
    return tuple(found)


def _reading_in(text: str, place: Place) -> tuple[list[float], list[Gap]]:
    """What is no plain number holds the test, and any number in it may still show danger."""
    row, key = place
    if (value := _plain_number(text, key)) is not None:
        return [value], []
    cell = parse_cell(text, INDICATORS[key])
    if cell.form in (Form.BLANK, Form.NOT_MEASURED):
        worded = any(map(str.isalpha, text))
        return [], [Gap(key, depth_of(row), excerpt(text), unreadable=False)] * worded
    at_least = cell.high if math.isfinite(cell.low + cell.high) else cell.low
    return [at_least] * (at_least >= 0), [Gap(key, depth_of(row), excerpt(text), unreadable=True)]


def _plain_number(text: str, key: str) -> float | None:
    indicator = INDICATORS[key]
    cell, (least, most) = parse_cell(text, indicator), indicator.possible
    is_plain = cell.form in (Form.PLAIN, Form.REWRITTEN) and max(least, -1e9) <= cell.low <= min(most, 1e9)
    return cell.low + 0.0 if is_plain else None


def number_in(text: str, key: str) -> float | None:
    """The number in a box that is for the catalogue's ``key``, or ``None`` if the box is blank."""
    if not text:
        return None
    if (value := _plain_number(text, key)) is None:
        raise InputError(
            say(
                '"{text}" is not a possible {name}. Give one number.',
                text=excerpt(text),
                name=INDICATORS[key].name,
            )
        )
    return value

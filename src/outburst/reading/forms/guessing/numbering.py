"""Whether a grid's bare numbers count holes or metres, and which of its lines are lengths or maxima."""

from collections import defaultdict

from outburst.reading.forms.guessing.lines import Block, Line
from outburst.reading.forms.labels import DEPTH, HOLE, INDEX, LENGTH, key_of
from outburst.reading.forms.sheets import NO_CELL, Texts, greatest_in

MOST_HOLES_BY_INDEX = 6


def settle_numbering(block: Block, texts: Texts) -> None:
    _settle_indices(block.columns, block.rows, texts)
    _settle_indices(block.rows, block.columns, texts)
    _settle_depths(block, texts)
    _find_summaries(block.columns)
    _find_summaries(block.rows)


def _settle_indices(side: list[Line], other: list[Line], texts: Texts) -> None:
    """Whether bare numbers count holes or metres: by what else is known, by their label, or by their run."""
    if not (indexed := [line for line in side if INDEX in line.marks]):
        return
    numbers = [greatest_in(texts[line.marks[INDEX]]) for line in indexed]
    own = {key for line in indexed for key in line.marks}
    crossed = {key for line in other for key in line.marks}
    hint = "" if INDEX in crossed else next((line.hint for line in indexed if line.hint), "")
    if HOLE in own | crossed:
        key = DEPTH
    elif DEPTH in own:
        key = HOLE
    elif hint in (HOLE, DEPTH) and hint not in crossed:
        key = hint
    else:
        key = (
            HOLE if min(numbers) == 1 and (max(numbers) <= MOST_HOLES_BY_INDEX or DEPTH in crossed) else DEPTH
        )
    for line in indexed:
        line.marks = {(key if name == INDEX else name): cell for name, cell in line.marks.items()}


def _settle_depths(block: Block, texts: Texts) -> None:
    """With depths on both sides, those beside the holes are their full lengths."""
    sides = [side for side in (block.rows, block.columns) if any(DEPTH in line.marks for line in side)]
    if len(sides) == 2:
        lengths = min(
            sides,
            key=lambda side: (
                not any(HOLE in line.marks for line in side),
                len({texts[line.marks.get(DEPTH, NO_CELL)] for line in side}),
            ),
        )
        for line in lengths:
            line.marks = {(LENGTH if key == DEPTH else key): cell for key, cell in line.marks.items()}


def _find_summaries(named: list[Line]) -> None:
    """Smax beside the S of each hole or metre is their maximum."""
    readings = [
        (line, key_of(line.quantity), {HOLE, DEPTH} & line.marks.keys()) for line in named if line.is_reading
    ]
    most: dict[str, int] = defaultdict(int)
    for _, key, marks in readings:
        most[key] = max(most[key], len(marks))
    for line, key, marks in readings:
        if len(marks) < most[key]:
            line.summary = line.summary or "most"

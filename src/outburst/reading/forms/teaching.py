"""Teaching a layout: the user selects cells and says what they hold, and the rest follows from the sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec import structs

from outburst.catalogue import INDICATORS
from outburst.catalogue.headers import understand_as
from outburst.catalogue.spelling import plain
from outburst.errors import InputError
from outburst.language import say
from outburst.reading.forms.extracting import is_of_readings
from outburst.reading.forms.facts import QUANTITY, keys_headed_by, listed_depths, named_in
from outburst.reading.forms.fitting import fit_any
from outburst.reading.forms.guessing.proposing import propose
from outburst.reading.forms.identifying import identifying_labels
from outburst.reading.forms.labels import (
    FILLER,
    HOLE,
    NAME,
    READING,
    TEST_KEYS,
    UNIT,
    WORDS,
    key_of,
    names_a_face_reading,
    paired,
    read_label,
)
from outburst.reading.forms.layouts import MOST_MARKS, READING_NAMES, READINGS, Area, Layout, Mark, Part
from outburst.reading.forms.sheets import FormSheet
from outburst.reading.forms.values import listed_readings, named_values, part_giving
from outburst.reading.table import FACE_READINGS

# What a user may say besides a catalogue key: that a column is what its own heading says, or nothing.
AS_HEADED, NOTHING = "as_headed", "nothing"
MOST_HEADING_ROWS = 4


@dataclass(frozen=True)
class Selection:
    """``span`` is the selected part of the plain text of the cell at ``cursor``, if only a part is meant."""

    areas: Sequence[Area]
    cursor: tuple[int, int] = (0, 0)
    span: tuple[int, int] | None = None
    depths: tuple[float, ...] = ()


def starting_marks(sheet: FormSheet, saved: Sequence[Layout]) -> tuple[Layout | None, tuple[Mark, ...]]:
    """The saved layout that fits, if any, and its marks, or else those proposed for the first form."""
    taught, forms = fit_any(saved, sheet.grid)
    if taught:
        return taught, forms[0].marks
    proposal = propose(sheet)
    first = [
        each for each, page in zip(proposal.layouts, proposal.pages, strict=True) if page == proposal.pages[0]
    ]
    return None, tuple(dict.fromkeys(mark for layout in first for mark in layout.marks))[:MOST_MARKS]


def finished(sheet: FormSheet, marks: Sequence[Mark], name: str) -> Layout:
    """The layout that these marks make, with the labels by which it will be recognised."""
    marks = _directed(sheet, marks)
    labels = identifying_labels(sheet, marks)
    bottom = max([0, *(mark.area.bottom for mark in marks)])
    extent = Area(0, 0, bottom, max(sheet.width - 1, 0))
    return Layout(name=name, extent=(extent.name,), labels=labels, marks=tuple(marks))


def taught(
    sheet: FormSheet, marks: Sequence[Mark], selection: Selection, holds: str, measures: bool = False
) -> tuple[Mark, ...]:
    """The marks, once the user has said that the selected cells hold this."""
    areas = list(filter(None, map(sheet.within, selection.areas)))
    if holds == NOTHING:
        return tuple(rest for mark in marks for rest in _without(mark, areas))
    areas = list(filter(None, (_without_heading(sheet, area) for area in areas)))
    if not areas:
        raise InputError(say("Select the cells with the values, and not only their heading."))
    new = [mark for area in areas for mark in _marks_for(sheet, area, selection, holds, measures)]
    kept = [mark for mark in marks if not _is_restated(mark, new)]
    for mark in new:
        # Parts of one cell may each mean something, and a whole cell means one thing.
        kept = [
            rest
            for old in kept
            for rest in (
                [old] if mark.part and old.part and old.key != mark.key else _without(old, [mark.area])
            )
        ]
    if len(kept) + len(new) > MOST_MARKS:
        raise InputError(
            say("A layout may have {limit} marks. Select whole rows or columns.", limit=MOST_MARKS)
        )
    return (*kept, *new)


def _is_restated(old: Mark, new: Sequence[Mark]) -> bool:
    """A form has one face and one date, so naming another cell corrects the first."""
    alike = (mark for mark in new if (mark.key, mark.measures, mark.runs) == (old.key, old.measures, "once"))
    return old.runs == "once" and (old.measures or old.key in TEST_KEYS) and old.key != "kind" and any(alike)


def _without(mark: Mark, areas: Sequence[Area]) -> list[Mark]:
    """What remains of a mark outside the areas."""
    rest = [mark.area]
    for cut in areas:
        rest = [piece for area in rest for piece in _around(area, cut, mark.runs == "across")]
    return [structs.replace(mark, cells=area.name) for area in rest]


def _around(area: Area, cut: Area, in_rows: bool) -> list[Area]:
    top, left = max(area.top, cut.top), max(area.left, cut.left)
    bottom, right = min(area.bottom, cut.bottom), min(area.right, cut.right)
    if top > bottom or left > right:
        return [area]
    narrow, low = area._replace(left=left, right=right), area._replace(top=top, bottom=bottom)
    sides, ends = (low, area) if in_rows else (area, narrow)
    pieces = [
        ends._replace(bottom=top - 1),
        ends._replace(top=bottom + 1),
        sides._replace(right=left - 1),
        sides._replace(left=right + 1),
    ]
    return [piece for piece in pieces if piece.rows and piece.columns]


def _texts(sheet: FormSheet, area: Area) -> list[str]:
    return [text for row, column in area.positions() if (text := sheet.rows[row][column])]


def _without_heading(sheet: FormSheet, area: Area) -> Area | None:
    """People select a column together with its heading, and a value with its label."""

    def is_a_heading(line: Area) -> bool:
        texts = _texts(sheet, line)
        return all(
            read_label(text).sort in (NAME, READING, FILLER, UNIT) or plain(text).endswith(":")
            for text in texts
        )

    if len(_texts(sheet, area)) < 2:
        return area
    while (
        len(area.rows) > 1 and _texts(sheet, first := area._replace(bottom=area.top)) and is_a_heading(first)
    ):
        area = area._replace(top=sheet.merge_around(first).bottom + 1)
    while (
        len(area.columns) > 1
        and _texts(sheet, first := area._replace(right=area.left))
        and is_a_heading(first)
    ):
        area = area._replace(left=sheet.merge_around(first).right + 1)
    return area if area.rows and area.columns else None


def _marks_for(
    sheet: FormSheet, area: Area, selection: Selection, holds: str, measures: bool
) -> Iterator[Mark]:
    if holds == READINGS:
        pairs = [paired(text) for text in _headings(sheet, area) if paired(text)]
        halves = [_reading_mark(sheet, area, selection, key_of(name)) for pair in pairs[:1] for name in pair]
        yield from halves or _readings_as_headed(sheet, area)
    elif holds in FACE_READINGS:
        yield _reading_mark(sheet, area, selection, holds)
    elif holds == AS_HEADED:
        for column in area.columns:
            line = area._replace(left=column, right=column)
            heading = next(iter(_headings(sheet, line)), "")
            if paired(heading) or (names_a_face_reading(heading) and key_of(heading)):
                yield from _marks_for(
                    sheet, line, selection, READINGS if paired(heading) else key_of(heading), False
                )
            elif heading and _texts(sheet, line):
                yield _shaped(sheet, Mark(line.name, " ".join(heading.split())[:200]))
    else:
        mark = _shaped(sheet, Mark(area.name, holds, measures=measures))
        yield structs.replace(mark, part=_part(sheet, area, selection, mark))


def _shaped(sheet: FormSheet, mark: Mark) -> Mark:
    """A column of values runs down, and a row across. One value is stated once."""
    area = mark.area
    filled = [position for position in area.positions() if sheet.rows[position[0]][position[1]]]
    first = Area(*(filled or [area[:2]])[0] * 2)
    if sheet.merge_around(first) == sheet.merge_around(area) or (len(filled) == 1 and len(area.rows) == 1):
        return structs.replace(mark, cells=sheet.merge_around(first).name)
    if mark.key == "date" and len(area.rows) == 1 and "月" in _texts(sheet, area):
        return mark  # One date, in a box for each of its parts.
    in_one_row = len({row for row, _ in filled}) == 1 < len(filled)
    return structs.replace(mark, runs="across" if len(area.rows) == 1 or in_one_row else "down")


def _part(sheet: FormSheet, area: Area, selection: Selection, mark: Mark) -> Part | str | None:
    """The part that was selected, or else the one that the heading or the cells themselves name."""
    if selection.span and sheet.within(Area(*selection.cursor * 2)):
        text = sheet.rows[selection.cursor[0]][selection.cursor[1]] or ""
        chosen = plain(text)[slice(*selection.span)]
        if value := chosen.strip():
            return part_giving(value, text, mark, selection.span[0] + chosen.index(value))
    texts = _texts(sheet, area)
    for heading in _headings(sheet, area):
        if half := _half_named(heading, mark.key, texts):
            return half
    named = [text for text in texts if named_values(text).get(mark.key, plain(text)) != plain(text)]
    # A name such as 1302运输巷掘进工作面 is meant whole, though it holds a shorter one.
    is_whole = mark.key == "face" and all(
        len(named_values(text)) == 1 and ":" not in plain(text) for text in named
    )
    return "named" if named and not is_whole else None


def _half_named(heading: str, key: str, texts: Sequence[str]) -> Part | None:
    """Under 方位/倾角 or 孔数×孔深, each cell holds two values in that order."""
    if not (halves := re.fullmatch("([^/×]+)([/×])([^/×]+)", plain(heading))):
        return None
    first, between, second = halves.groups()
    if not (key_of(first) and key_of(second) and any(between in plain(text) for text in texts)):
        return None
    if key in keys_headed_by(first):
        return Part(before=between)
    return Part(after=between) if key in keys_headed_by(second) else None


def _headings(sheet: FormSheet, area: Area) -> list[str]:
    """The words above an area and then those to its left, the nearest first."""
    above = (
        sheet.cell(row, area.left)
        for row in range(area.top - 1, area.top - 1 - MOST_HEADING_ROWS, -1)
        if row >= 0
    )
    left = (sheet.cell(area.top, column) for column in range(area.left - 1, -1, -1))
    texts = (sheet.pool.texts[sheet.shown(cell)] for cell in (*above, *left))
    return [text for text in texts if text and read_label(text).sort in (NAME, READING, WORDS, UNIT, FILLER)]


def _reading_mark(sheet: FormSheet, area: Area, selection: Selection, key: str) -> Mark:
    """Its heading gives a reading its unit, and says whether it is one of a pair, a list or a maximum."""
    known, headings = INDICATORS[key], _headings(sheet, area)
    names = [dict(named_in(text)).get(QUANTITY, "") for text in headings]
    pair = next((paired(name) for name in names if key in map(key_of, paired(name))), ())
    own = next((name for name in (*pair, *names) if key_of(name) == key), "")
    units = (understand_as(text, known).unit or known.find_unit(text) for text in (own, *headings) if text)
    unit = next(filter(None, units), None)
    holds = own if own and understand_as(own, known).unit == unit and not listed_depths(own) else key
    if holds == key and unit:
        holds = f"{known.name.en if ''.join(headings).isascii() else known.name.zh} ({unit})"
    beside = [sheet.rows[area.top][column] or "" for column in range(area.left)]
    runs_across = len(area.rows) == 1 and any(text and read_label(text).sort == READING for text in beside)
    mark = Mark(area.name, holds, "across" if runs_across else "down")
    part = _part(sheet, area, selection, mark)
    if pair and not part:
        part = Part(before="/") if key_of(pair[0]) == key else Part(after="/")
    is_a_maximum = any(
        read_label(text).summary == "most" or text.casefold().count("max") for text in headings[:2]
    )
    depths = selection.depths or next(filter(None, map(listed_depths, headings)), ())
    if (
        selection.depths
        and not any(listed_readings(text, len(depths)) for text in _texts(sheet, area))
        and not part
    ):
        raise InputError(
            say("None of these cells lists {count} readings, one for each depth.", count=len(depths))
        )
    return structs.replace(mark, part=part, depths=depths, summary="most" if is_a_maximum else "")


def _readings_as_headed(sheet: FormSheet, area: Area) -> list[Mark]:
    """A grid of several kinds of reading, whose names stand in a row above it or a column beside it."""
    above = [area._replace(top=row, bottom=row) for row in range(area.top - 1, -1, -1)][:MOST_HEADING_ROWS]
    beside = [area._replace(left=column, right=column) for column in range(area.left - 1, -1, -1)]
    for line in (*above, *beside):
        line = line._replace(left=sheet.merge_around(line).left) if line in above else line
        if any(read_label(text).sort == READING and not paired(text) for text in _texts(sheet, line)):
            runs = "across" if line.bottom < area.top else "down"
            return [
                Mark(line.name, READING_NAMES, runs, "named"),  # type: ignore[arg-type]
                Mark(area.name, READINGS, "down"),
            ]
    raise InputError(
        say("Nothing beside these cells names their readings. Select one kind at a time, and say which.")
    )


def _directed(sheet: FormSheet, marks: Sequence[Mark]) -> list[Mark]:
    """Cells that were picked one by one run down if they are beside the readings, or across if in one row."""
    grids = [mark.area for mark in marks if is_of_readings(mark)]
    found = []
    for mark in marks:
        area = mark.area
        if mark.runs == "once" and not is_of_readings(mark):
            siblings = [each.area for each in marks if (each.key, each.measures) == (mark.key, mark.measures)]
            if any(area.top <= grid.bottom and grid.top <= area.bottom for grid in grids):
                mark = structs.replace(mark, runs="down")
            elif sum(each.top == area.top for each in siblings) > 1:
                mark = structs.replace(mark, cells=area._replace(bottom=area.top).name, runs="across")
        if mark.runs == "across" and mark.key in (HOLE, *TEST_KEYS) and sheet.within(mark.area):
            mark = _over_blanks(sheet, mark, grids)
        found.append(mark)
    return found


def _over_blanks(sheet: FormSheet, mark: Mark, grids: Sequence[Area]) -> Mark:
    """A hole's name heads its S and its K1, though it may be written over the first alone."""
    area = mark.area
    while area.right + 1 < sheet.width and any(area.right + 1 in grid.columns for grid in grids):
        if sheet.pool.texts[sheet.shown(sheet.cell(area.top, area.right + 1))]:
            break
        area = area._replace(right=area.right + 1)
    return structs.replace(mark, cells=area.name)

"""Finding the grids on a sheet: the rows that head each, the rows of its body, and the loose rows between."""

from dataclasses import dataclass, field

from outburst.reading.forms.facts import QUANTITY, TITLE, facts_in
from outburst.reading.forms.guessing.row_roles import (
    DATA,
    EMPTY,
    HEADING,
    LOOSE,
    NAMES,
    SERIES,
    counts_up,
    figures_in,
    labels_in,
    role_of,
)
from outburst.reading.forms.labels import (
    ABSENT,
    BLANK,
    CIRCUMSTANCE,
    DEPTH,
    FIGURE,
    FILLER,
    HOLE,
    KEYS,
    MARK,
    NAME,
    READING,
    TEST_KEYS,
    UNIT,
    WORDS,
    read_label,
)
from outburst.reading.forms.sheets import FormSheet

MOST_HEADING_ROWS = 12


@dataclass
class Band:
    """Rows of the sheet. ``above`` are the loose rows since the band before."""

    above: list[int]
    heading: list[int]
    body: list[int] = field(default_factory=list)


def find_bands(sheet: FormSheet) -> tuple[list[Band], list[int]]:
    """The bands, and the loose rows after the last. Data after loose rows keeps the heading above."""
    bands: list[Band] = []
    loose: list[int] = []
    roles = [(row, role) for row in range(len(sheet.rows)) if (role := role_of(sheet, row)) != EMPTY]
    at = 0
    while at < len(roles):
        last = bands[-1] if bands else None
        if heading := _heading_from(sheet, roles[at : at + MOST_HEADING_ROWS], last, bool(loose)):
            bands.append(Band(loose, heading))
            loose, at = [], at + len(heading)
            continue
        row, role = roles[at]
        at += 1
        if last is None or not _is_of_the_body(sheet, row, role, last):
            loose.append(row)
        elif loose and any(_restates(sheet, each) for each in loose):
            bands.append(Band(loose, last.heading, [row]))
            loose = []
        else:
            last.body.append(row)
    return bands, _without_empty(bands, loose)


def _without_empty(bands: list[Band], tail: list[int]) -> list[int]:
    """A heading with nothing under it is loose text. Returns the rows after the last band."""
    carried: list[int] = []
    in_use = {band.heading[0] for band in bands if band.body}
    for band in bands:
        if band.body:
            band.above, carried = carried + band.above, []
        else:
            carried += band.above + band.heading * (band.heading[0] not in in_use)
    bands[:] = [band for band in bands if band.body]
    return carried + tail


def _heading_from(
    sheet: FormSheet, roles: list[tuple[int, str]], last: Band | None, apart: bool
) -> list[int]:
    """The rows of a heading that starts at the first of ``roles``, if one does."""
    first, role = roles[0]
    if last is not None and (role == DATA or (role == NAMES and _crosses_the_tests(sheet, first, last))):
        return []
    heading: list[int] = []
    for row, role in roles:
        if heading and row > heading[-1] + 1:
            break
        if role == SERIES and not heading and not _starts_a_grid(sheet, row, last, apart):
            break
        if role == LOOSE and not _is_part_of_a_heading(sheet, row, heading):
            break
        if role == DATA and not _continues(sheet, row, heading):
            break
        if heading and role == NAMES and not _continues(sheet, row, heading):
            break
        if heading and role == HEADING and _is_replaced(sheet, heading, row):
            return []
        heading.append(row)
    kinds = {role for row, role in roles if row in heading}
    return heading if kinds & {HEADING, SERIES} and len(heading) < len(roles) and first in heading else []


def _is_replaced(sheet: FormSheet, heading: list[int], row: int) -> bool:
    """Whether the rows so far are mere names above a heading that is whole without them."""
    above, below = sheet.sorts[heading[0]], sheet.sorts[row]
    return (
        len(heading) == 1
        and role_of(sheet, heading[0]) == NAMES
        and above[0] == below[0] == NAME
        and BLANK not in below.strip()
        and FILLER not in above
    )


def _starts_a_grid(sheet: FormSheet, row: int, last: Band | None, apart: bool) -> bool:
    """孔号 | 1 | 2 | 3 does. Within a grid, 孔深 | 10 | 10 | 10 is one of its rows."""
    name = labels_in(sheet, row)[0][1]
    if name.key not in (*KEYS, "id"):
        return False
    return last is None or name.key == HOLE or labels_in(sheet, last.heading[0])[0][1] == name


def _is_part_of_a_heading(sheet: FormSheet, row: int, heading: list[int]) -> bool:
    """A lone label over some of the columns, or under one."""
    (column, label), *others = labels_in(sheet, row)
    if others or label.sort not in (READING, MARK, CIRCUMSTANCE, FILLER, UNIT, NAME):
        return False
    if heading:
        above = sheet.sorts[heading[-1]]
        return label.sort == UNIT or column > len(above) - len(above.lstrip())
    below = sheet.sorts[row + 1] if row + 1 < len(sheet.rows) else ""
    return bool(below[:column].strip()) and (label.sort != NAME or label.key in (HOLE, DEPTH))


def _continues(sheet: FormSheet, row: int, heading: list[int]) -> bool:
    """Whether a row holds units, subheadings or bare numbers of holes or depths."""
    sorts = sheet.sorts[row]
    if not heading:
        return sorts[0] == BLANK and set(sorts) == {BLANK, FIGURE} and counts_up(figures_in(sheet, row))
    if set(sorts) - {BLANK, ABSENT} == {UNIT}:
        return True
    above = sheet.sorts[heading[-1]]
    indented = not sorts[: len(above) - len(above.lstrip()) + 1].strip()
    if FIGURE in sorts:
        spanned = any(one == BLANK and other == FIGURE for one, other in zip(above, sorts, strict=True))
        own = (
            any(label.marks and label.sort != CIRCUMSTANCE for _, label in labels_in(sheet, heading[-1]))
            and FIGURE in above
        )
        repeated = len(set(filter(None, sheet.rows[heading[-1]]))) < len(above.replace(BLANK, "")) - 1
        return (
            indented
            and (spanned or repeated)
            and not own
            and MARK not in sorts
            and counts_up(figures_in(sheet, row))
        )
    return (
        indented
        and bool({NAME, UNIT, FILLER, READING} & set(sorts))
        and not (READING in sorts and MARK in sorts)
    )


def row_of_tests(sheet: FormSheet, band: Band) -> int | None:
    """The row of a heading such as 日期 | 3月5日 | 3月6日, under which each column is a test."""
    series = (row for row in band.heading if role_of(sheet, row) == SERIES)
    return next((row for row in series if labels_in(sheet, row)[0][1].key in TEST_KEYS), None)


def _crosses_the_tests(sheet: FormSheet, row: int, band: Band) -> bool:
    """Whether a row has a label, and then cells that stand under the tests and are no labels."""
    if not band.body or row != band.body[-1] + 1 or sheet.sorts[row].lstrip()[0] not in (NAME, WORDS):
        return False
    if (tests := row_of_tests(sheet, band)) is None:
        return False
    own, heading = (dict(labels_in(sheet, each)) for each in (row, tests))
    name, *values = own.values()
    # What was seen may itself be a name, as 喷孔 is.
    are_values = name.key == "precursors" or all(value.sort != NAME for value in values)
    return own.keys() == heading.keys() and are_values


def _is_of_the_body(sheet: FormSheet, row: int, role: str, band: Band) -> bool:
    if _crosses_the_tests(sheet, row, band):
        return True
    if role in (DATA, SERIES):
        return not _is_a_footer(sheet, row, band)
    if role != LOOSE:
        return False
    (column, label), *others = labels_in(sheet, row)
    if not others:  # A hole, a depth or a reading that was not filled in, where such labels stand.
        near = [
            *band.body[-1:],
            *([row + 1] if row + 1 < len(sheet.rows) and role_of(sheet, row + 1) == DATA else []),
        ]
        alike = [read_label(cell) for each in near if (cell := sheet.rows[each][column])]
        keys = [key for key, _ in label.marks]
        if label.sort == READING and any(each.sort == READING for each in alike):
            return True
        return label.sort == MARK and any([key for key, _ in each.marks] == keys for each in alike)
    adjacent = row == (band.body or band.heading)[-1] + 1
    if label.sort == READING:
        return adjacent and READING not in (other.sort for _, other in others)
    return adjacent and len(others) == 1 and label.key in ("hole_angle", "hole_dip", DEPTH)


def _is_a_footer(sheet: FormSheet, row: int, band: Band) -> bool:
    """Whether a row such as 矿总工程师批示 | 同意 has words where the rows above have numbers.

    A face's name before readings that could not be taken stands under other names.
    """
    if not band.body:
        return False
    sorts, above = sheet.sorts[row], sheet.sorts[band.body[0]]
    start = len(sorts) - len(sorts.lstrip())
    if sorts[start] == FILLER and READING in sorts and READING not in above:  # 最大值 | K1 | 0.29 | S | 3.6
        return True
    for_numbers = FIGURE if FIGURE in above else ABSENT  # Strokes show where the numbers would be.
    numbers = [sorts[at] for at, sort in enumerate(above) if sort == for_numbers and at > start]
    lacks_numbers = numbers.count(FIGURE) + numbers.count(ABSENT) < len(sorts.replace(BLANK, "")) / 2
    is_named_alike = above[start] == WORDS or (above[start] in (NAME, READING) and FIGURE in numbers)
    return (
        sorts[start] in (WORDS, NAME, FILLER)
        and lacks_numbers
        and not is_named_alike
        and not _is_an_attribute(sheet, row, start)
    )


def _is_an_attribute(sheet: FormSheet, row: int, column: int) -> bool:
    """A row such as 方位角 or 动力现象 that has a value for each hole."""
    label = read_label(sheet.rows[row][column] or "")
    values = sheet.sorts[row][column + 1 :].replace(BLANK, "")
    if label.summary:
        return FIGURE in values
    return (
        len(values) > 1
        and NAME not in values
        and (label.sort == NAME or "°" in "".join(filter(None, sheet.rows[row])))
    )


def _restates(sheet: FormSheet, row: int) -> bool:
    """Whether a loose row may say that the rows below it are of another hole or test."""
    facts = facts_in([(column, cell) for column, cell in enumerate(sheet.rows[row]) if cell])
    return any(fact.key in (*KEYS, QUANTITY, TITLE) for fact in facts)

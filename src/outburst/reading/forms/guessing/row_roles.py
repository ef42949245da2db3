"""What one row of a sheet is: a heading, data, a series of values or loose text."""

import re
from collections import Counter
from itertools import pairwise

from outburst.catalogue.spelling import plain
from outburst.reading.forms.facts import key_by_content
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
    PROMPT,
    READING,
    UNIT,
    WORDS,
    Label,
    read_label,
)
from outburst.reading.forms.sheets import FormSheet
from outburst.reading.header_rows import Row

# What a row is.
EMPTY, LOOSE, HEADING, NAMES, SERIES, DATA = "empty", "loose", "heading", "names", "series", "data"
_ONE_TO_A_TEST = ("date", "chainage", "allowed_advance", "advance", "remaining_advance", "lead")
_AMOUNT = re.compile(r"(?i)\d ?(?:[cm]?m|米|%|个|h|小时|日)(?![a-z])")


def labels_in(sheet: FormSheet, row: int) -> list[tuple[int, Label]]:
    return [(column, read_label(cell)) for column, cell in enumerate(sheet.rows[row]) if cell]


def counts_up(numbers: list[str]) -> bool:
    """Whether numbers are runs such as 1, 2, 3 or 2, 4, 6: labels of holes or depths, and no readings."""
    if len(numbers) < 2 or not all(number.isdecimal() and len(number) < 3 for number in numbers):
        return False
    runs = [[int(numbers[0])]]
    for before, number in pairwise(map(int, numbers)):
        if number > before:
            runs[-1].append(number)
        else:
            runs.append([number])
    steps = [{after - before for before, after in pairwise(run)} for run in runs]
    return all(
        step in ({1}, {2}) and 0 < run[0] <= (2 if len(run) < 4 else 4)
        for run, step in zip(runs, steps, strict=True)
    )


def figures_in(sheet: FormSheet, row: int) -> list[str]:
    return [
        plain(cell or "")
        for cell, sort in zip(sheet.rows[row], sheet.sorts[row], strict=True)
        if sort == FIGURE
    ]


def role_of(sheet: FormSheet, row: int) -> str:
    sorts = sheet.sorts[row].replace(BLANK, "")
    if not sorts:
        return EMPTY
    if sorts[0] == FIGURE and FIGURE in sorts[1:]:
        return DATA
    if sorts[0] == PROMPT or (len(sorts) == 1 and sorts not in (FIGURE, ABSENT)):
        return LOOSE
    labels = labels_in(sheet, row)
    if sorts[0] in (NAME, READING) and _are_pairs(sheet, row, labels):
        return LOOSE
    if re.fullmatch(rf"{MARK}(?:{NAME}[{FIGURE}{MARK}{WORDS}])+", sorts):  # 1号孔 | 方位 | -20° | 倾角 | 0°
        return LOOSE
    if _has_labelled_amounts(sheet.rows[row], labels):
        return LOOSE
    if sorts[0] == WORDS and PROMPT in sorts and FIGURE not in sorts.partition(PROMPT)[0]:
        return LOOSE
    series = re.fullmatch(
        rf"{NAME}{UNIT}?[{FIGURE}{ABSENT}{WORDS}{CIRCUMSTANCE}{MARK}]{{2,}}{FILLER}*", sorts
    )
    if FIGURE in sorts or ABSENT in sorts:
        numbered = re.fullmatch(rf"[{NAME}{FILLER}{UNIT}][{NAME}{FILLER}{UNIT}{READING}{FIGURE}]+", sorts)
        if (
            numbered
            and counts_up(figures_in(sheet, row))
            and _may_head_numbers(labels, figures_in(sheet, row))
        ):
            return HEADING
        return SERIES if series else DATA
    if _are_labels(sorts, [label for _, label in labels]) or _heads_named_readings(sheet, row):
        return HEADING
    return SERIES if series else NAMES if sorts[0] in (NAME, FILLER) else DATA


def _has_labelled_amounts(cells: Row, labels: list[tuple[int, Label]]) -> bool:
    """Whether a row is words each followed by a value with its unit: 风量 | 420m³/min | 剩余超前距 | 3.2m.

    A heading may have the label of a whole section before it, and a row of readings has bare numbers.
    """
    sorts = "".join(label.sort for _, label in labels)
    texts = [plain(cells[column] or "") for column, _ in labels]
    if READING in sorts or texts[0][:1].isdigit() or sorts[0] == MARK:
        return False
    for start in range(1 + (sorts[0] in (CIRCUMSTANCE, NAME))):
        names, values = sorts[start::2], texts[start + 1 :: 2]
        worded = set(names[: len(values)]) <= {NAME, WORDS, PROMPT} and not any(
            re.search(r"\d", text) for text in texts[start::2][: len(values)]
        )
        with_units = sum(bool(_AMOUNT.search(value)) for value in values)
        if worded and len(values) > 1 and with_units:
            return not any(label.sort == NAME for _, label in labels[start + 1 :: 2])
    return False


def _heads_named_readings(sheet: FormSheet, row: int) -> bool:
    """… | 指标 | 实测值 over … | K1 | 0.2: each row below names its own reading."""
    below = sheet.sorts[row + 1] if row + 1 < len(sheet.rows) else ""
    at = below.find(READING)
    return (
        at > 0
        and sheet.sorts[row][at] in (FILLER, NAME, WORDS)
        and FIGURE in below[at:]
        and NAME in sheet.sorts[row]
    )


def _may_head_numbers(labels: list[tuple[int, Label]], figures: list[str]) -> bool:
    """孔深 and 指标 do. After S, 最大值 or 进尺, the numbers are values."""
    before = next(one for (_, one), (_, other) in pairwise(labels) if other.sort == FIGURE)
    return (
        not before.summary
        and before.sort != READING
        and (
            key_by_content(before.quantity, figures) in (HOLE, DEPTH, "", "hole_dip")
            or (len(labels) > 4 and labels[1][1].sort == NAME)
        )
    )


def _are_labels(sorts: str, labels: list[Label]) -> bool:
    """Whether a row without numbers heads columns. 1#孔 | S does not: it is a row that nobody filled in."""
    keys = Counter(key for label in labels for key, _ in label.marks)
    across = sorts.count(READING) > 1 or any(count > 1 for count in keys.values())
    if sorts[0] in (NAME, FILLER) and not labels[0].summary:
        return (
            across
            or bool({READING, MARK} & set(sorts))
            or (HOLE in [label.key for label in labels[: 1 + (sorts[0] == FILLER)]] and sorts.count(NAME) > 1)
        )
    return across or (READING in sorts and sorts.count(NAME) + sorts.count(READING) > 1 and sorts[0] != MARK)


def _are_pairs(sheet: FormSheet, row: int, labels: list[tuple[int, Label]]) -> bool:
    """Whether a row is names, each followed by its value, as in 日期 | 3月5日 | 班次 | 八点班."""
    sorts = "".join(label.sort for _, label in labels)
    value = f"[{FIGURE}{ABSENT}{WORDS}{CIRCUMSTANCE}{MARK}{UNIT}]"
    if _has_unknown_names(sorts, [label for _, label in labels]):
        return True
    if not re.fullmatch(rf"(?:[{NAME}{PROMPT}](?:{value}{UNIT}?)?|{READING}{FIGURE}{UNIT}?)+", sorts):
        return all(label.key == "person" or label.sort == WORDS for _, label in labels)
    values = 0
    for (column, name), (next_column, after) in pairwise(labels):
        if name.sort == NAME and after.sort == NAME and next_column == column + 1 and name.key != "person":
            # Only a note's value can be a name, as in 动力现象 | 喷孔.
            if name.key not in ("precursors", "notes", "conclusion"):
                return False
        elif (
            name.sort == NAME
            and after.sort == CIRCUMSTANCE
            and name.key in KEYS
            and name.key not in dict(after.marks)
        ):
            return False
        values += after.sort != NAME or name.key not in KEYS
    return bool(values) and not (
        labels[0][1].key in (HOLE, DEPTH) and MARK in sorts and len(labels) > 2 and sorts[1] != MARK
    )


def _has_unknown_names(sorts: str, labels: list[Label]) -> bool:
    """In 日期 | 3月5日 | 顶板岩性 | 砂岩, the third cell is no second date. Nor is it more metres."""
    value = f"[{FIGURE}{ABSENT}{WORDS}{CIRCUMSTANCE}{MARK}]"
    if not re.fullmatch(rf"{NAME}{value}(?:[{NAME}{WORDS}]{value})+", sorts) or WORDS not in sorts[::2]:
        return False
    worded = not any(re.search(r"\d", label.quantity) for label in labels[::2] if label.sort == WORDS)
    return worded and any(
        name.key in _ONE_TO_A_TEST and (after.sort != WORDS or re.search(r"\d", after.quantity))
        for name, after in zip(labels[::2], labels[1::2], strict=True)
    )

"""What a grid's heading says of each column."""

from collections import Counter
from collections.abc import Collection

from outburst.catalogue.spelling import fold, plain
from outburst.reading.forms.facts import key_by_content, listed_depths, named_in
from outburst.reading.forms.guessing.bands import Band, row_of_tests
from outburst.reading.forms.guessing.lines import SIDE, Block, Line
from outburst.reading.forms.guessing.row_roles import SERIES, figures_in, labels_in, role_of
from outburst.reading.forms.labels import (
    DEPTH,
    FIGURE,
    FILLER,
    HOLE,
    INDEX,
    KEYS,
    MARK,
    MEASURES,
    NAME,
    READING,
    UNIT,
    WORDS,
    Label,
    key_of,
    names_a_face_reading,
    read_label,
)
from outburst.reading.forms.sheets import FormSheet
from outburst.reading.header_rows import joined_name

_OF_A_HOLE = (DEPTH, "hole_length", "hole_angle", "hole_dip")


def read_heading(sheet: FormSheet, band: Band, expected: Collection[str]) -> tuple[Block, list[int]]:
    """The columns, and the rows among the heading that hold values, such as each hole's angle."""
    block, inner = Block([]), []
    levels: list[tuple[int, dict[int, tuple[Label, int]], str]] = []
    tests_across = row_of_tests(sheet, band) is not None
    for row in band.heading:
        labels = labels_in(sheet, row)
        (first, name), level = (
            labels[0],
            {column: (label, sheet.cell(row, column)) for column, label in labels},
        )
        if name.key != DEPTH and key_by_content(name.quantity, figures_in(sheet, row)) == DEPTH:
            name = Label(NAME, DEPTH)
        series = role_of(sheet, row) == SERIES
        if tests_across and not series and {label.sort for _, label in labels[1:]} == {WORDS}:
            # Words over whole tests name no quantity. Unless they are faces, they are left over.
            if not all("face" in dict(named_in(label.quantity)) for _, label in labels[1:]):
                block.labels.add(level[first][1])
                continue
            name, series = Label(NAME, "face"), True
        if series and (name.key not in KEYS or (name.key == DEPTH and levels)):
            inner.append(row)
            continue
        block.labels.update(cell for label, cell in level.values() if not (series and label.sort == WORDS))
        after = labels[1][1] if labels[1:] else name
        axis = (
            name.sort == NAME
            and name.key in KEYS
            and (series or after.sort == FIGURE or (name.key in dict(after.marks) and not after.quantity))
        )
        if axis:
            level[first] = (Label(FILLER), level[first][1])
        for column, (label, cell) in level.items():
            if label.sort == FIGURE or (series and label.sort == WORDS):
                key = name.key if series else INDEX
                level[column] = (Label(MARK, marks=((key, plain(sheet.pool.texts[cell] or "")),)), cell)
        levels.append((row, level, name.key if axis else ""))
    _spread(sheet, [(row, level) for row, level, _ in levels])
    filled = [column for row in band.heading for column, _ in labels_in(sheet, row)]
    used = {column for _, level, _ in levels for column in level}
    for column in range(max([*filled, *used]) + 1):
        own = any(sheet.rows[row][column] for row in band.heading)
        if own or any(sheet.rows[row][column] for row in band.body):
            parts = [(*level[column], axis) for _, level, axis in levels if column in level]
            block.columns.append(_column(sheet, column, parts, expected))
    return block, inner


def _spread(sheet: FormSheet, levels: list[tuple[int, dict[int, tuple[Label, int]]]]) -> None:
    """Give each group's label to all of its columns, whether or not the merged cell has survived."""
    own = [dict(level) for _, level in levels]
    for at, (row, level) in enumerate(levels):
        lower = {column: part[0] for each in own[at + 1 :][::-1] for column, part in each.items()}
        counts = Counter(label.quantity for each in own[at + 1 :] for label, _ in each.values())
        for column in range(1, sheet.width):
            if column in level or column - 1 not in level:
                continue
            label, cell = level[column - 1]
            if sheet.merged.get(sheet.cell(row, column)) == cell:
                level[column] = level[column - 1]
            elif (
                column in lower
                and not any(column in each for each in own[:at])
                and sheet.cell(row, column) not in sheet.merged
            ):
                below = lower[column]
                apart = below.sort == NAME and (
                    label.sort == READING
                    or (label.marks and counts[below.quantity] < 2 and below.key not in _OF_A_HOLE)
                )
                heads = any(column - 1 in each for _, each in levels[at + 1 :]) or column - 1 not in own[at]
                if (
                    heads
                    and not apart
                    and (
                        label.sort != NAME
                        or label.key in (HOLE, DEPTH, "")
                        or below.sort != NAME
                        or MEASURES.fullmatch(label.quantity)
                    )
                ):
                    level[column] = level[column - 1]


def _column(
    sheet: FormSheet,
    column: int,
    parts: list[tuple[Label, int, str]],
    expected: Collection[str],
) -> Line:
    line, words = Line(column), []
    line.written = " ".join(
        dict.fromkeys(" ".join((sheet.pool.texts[cell] or "").split()) for _, cell, _ in parts)
    )
    for at, (label, cell, axis) in enumerate(parts):
        later = {key for each, _, _ in parts[at + 1 :] for key, _ in each.marks}
        if label.sort == NAME and label.key in KEYS and later & {label.key, INDEX}:
            line.hint = label.key
        elif label.quantity and not (MEASURES.fullmatch(label.quantity) and parts[at + 1 :]):
            words.append((label.quantity, cell))
        line.summary = label.summary or line.summary
        line.hint = line.hint or (axis if INDEX in dict(label.marks) else "")
        for key, value in label.marks:
            if key == HOLE and HOLE in line.marks:
                line.marks[SIDE] = line.marks[HOLE]
            line.marks[key] = sheet.part(value, cell)
    if words and not (len(words) == 1 and read_label(words[0][0]).sort == UNIT and line.marks):
        line.quantity = joined_name([text for text, _ in words])
    line.is_reading = names_a_face_reading(line.quantity)
    line.depths = listed_depths(line.written) if line.is_reading else ()
    line.is_of_measures = any(
        MEASURES.fullmatch(text)
        for label, _, _ in parts[:-1]
        for text in (label.quantity, *dict(label.marks).values())
    ) or key_of(line.quantity) in ("measure_count", "measure_depth")
    if line.marks and fold(line.written) in expected:  # The user has said what this very column is.
        return Line(column, line.written)
    return line


def side_by_side(columns: list[Line]) -> list[list[Line]]:
    """A grid ends where its first column, such as 孔号, comes again, or where one starts after a gap."""
    blocks = [columns[:1]]
    for line in columns[1:]:
        first, last = blocks[-1][0], blocks[-1][-1]
        leads = key_of(line.quantity) in (*KEYS, "id") or (
            line.written and not line.quantity and not line.marks and not line.summary
        )
        again = line.quantity == first.quantity and (line.quantity or line.written == first.written)
        has_values = any(each.is_reading or (each.marks and not each.quantity) for each in blocks[-1])
        apart = line.at > last.at + 1 and key_of(line.quantity) in (HOLE, DEPTH)
        if leads and has_values and (again or apart):
            blocks.append([])
        blocks[-1].append(line)
    return blocks

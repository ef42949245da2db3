"""The marks for what stands outside the grids: labelled cells, measures, and readings among words."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import structs

from outburst.catalogue import INDICATORS, lexicon
from outburst.catalogue.spelling import plain
from outburst.reading.forms.facts import QUANTITY, Fact
from outburst.reading.forms.guessing.surroundings import LooseRow, Setting
from outburst.reading.forms.labels import (
    ABSENT,
    ANGLE,
    BLANK,
    DEPTH,
    DIP,
    FIGURE,
    HOLE,
    LENGTH,
    READING,
    TEST_KEYS,
    UNIT,
    key_of,
    read_label,
)
from outburst.reading.forms.layouts import MONTH, Area, Mark, Position, cell_name
from outburst.reading.forms.sheets import FormSheet
from outburst.reading.forms.values import named_values, part_giving
from outburst.reading.header_rows import Row
from outburst.reading.table import FACE_READINGS

_OF_ONE_HOLE = (HOLE, ANGLE, DIP)
# What a labelled cell gives to the records. All else that it says is left over, and heeded as a remark.
_GIVEN = {*TEST_KEYS, MONTH, "hole_count", "face_bearing"} | {
    key
    for key, known in INDICATORS.items()
    if known.form == "number"
    and known.unit in ("m", "°", "")
    and not known.judged
    and known.role in ("input", "context")
    and key not in (*_OF_ONE_HOLE, "measure_count", "measure_depth")
}
_MENTIONS_MEASURES = lexicon.pattern("measures.mentioned", re.I)
_OF_MEASURES = {"measure_count": "hole_count", "measure_depth": LENGTH}
_BESIDE_MEASURES = _OF_MEASURES | {"hole_count": "hole_count", DEPTH: LENGTH, LENGTH: LENGTH}
_IN_WORDS = {"hole_count": lexicon.pattern("measures.count"), LENGTH: lexicon.pattern("measures.length")}
_AN_AMOUNT = lexicon.pattern("measures.amount")
FEWEST_LINES = 3
Rows = Sequence[Row] | Mapping[int, Row]
Marked = tuple[list[Mark], dict[str, str]]  # Marks, and their labels by cell.


def fact_marks(rows: Rows, setting: Setting, keys: Collection[str], measures: Sequence[Mark] = ()) -> Marked:
    """The marks and labels of what is said around a grid, which has ``keys`` itself."""
    marks, labels, taken = [], {}, {mark.cells for mark in measures}
    one_hole = HOLE in setting.facts and HOLE not in keys
    for key, (fact, row) in setting.facts.items():
        if key == QUANTITY:
            labels[cell_name(row, fact.column)] = rows[row][fact.column] or ""
        if not (key in _GIVEN or (one_hole and key in _OF_ONE_HOLE)) or (key in keys and key != DEPTH):
            continue
        mark, own = _fact_mark(rows, row, fact)
        if key == DEPTH and (DEPTH in keys or LENGTH in keys):
            mark = structs.replace(mark, holds=LENGTH)
        # Beside another label, 孔深 heads a column, and states nothing.
        stated = fact.value and (key in (*TEST_KEYS, HOLE) or re.search(r"\d|无", fact.value))
        if stated and mark.cells not in taken and mark.key not in keys:
            marks.append(mark)
            labels |= own
    return marks, labels


def _fact_mark(rows: Rows, row: int, fact: Fact) -> tuple[Mark, dict[str, str]]:
    cells = rows[row]
    text, value, labels = cells[fact.column] or "", fact.value, {}
    holds = fact.header if fact.header and key_of(fact.header) == fact.key else fact.key
    if fact.label is not None:
        label_row, column = row + fact.label[0], fact.label[1]
        labels[cell_name(label_row, column)] = rows[label_row][column] or ""
    if fact.last_column:
        return Mark(Area(row, fact.column, row, fact.last_column).name, holds), labels
    after = next((at for at in range(fact.column + 1, len(cells)) if cells[at]), None)
    if after and read_label(unit := cells[after] or "").sort == UNIT and value == text + unit:
        holds, value = f"{holds} ({unit})", text
        labels[cell_name(row, after)] = unit
    mark = Mark(cell_name(row, fact.column), holds)
    return structs.replace(mark, part=part_giving(value, text, mark)), labels


def drilling_marks(rows: Sequence[LooseRow]) -> list[Mark]:
    """A row that says of each hole how it was drilled, in cells such as 方位-25°，倾角0°."""
    marks = []
    for row in rows:
        for key in (ANGLE, DIP, LENGTH):
            columns = [column for column, text in row.cells if {key, ANGLE} <= named_values(text).keys()]
            if len(columns) > 1:
                marks.append(
                    Mark(Area(row.row, columns[0], row.row, columns[-1]).name, key, "across", "named")
                )
    return marks


def measure_marks(sheet: FormSheet, rows: Sequence[LooseRow]) -> Marked:
    """The number and depth of the measure holes, in a sentence or in labelled cells."""
    found: dict[str, Mark] = {}
    labels = {}
    mentioning = {row.row for row in rows if any(_MENTIONS_MEASURES.search(text) for _, text in row.cells)}
    for row in rows:
        names = _BESIDE_MEASURES if {row.row, row.row + 1} & mentioning else _OF_MEASURES
        for at, (column, text) in enumerate(row.cells):
            key = names.get(key_of(text.rstrip(":：")))
            if key and not re.search("[验检测]", text):
                beside = [(row.row, after) for after, _ in row.cells[at + 1 : at + 2]]
                for position in (*beside, (row.row + 1, column)):
                    if key not in found and _is_an_amount(sheet, *position):
                        found[key] = Mark(cell_name(*position), key, measures=True)
                        labels[cell_name(row.row, column)] = text
            for mark in _measures_in_words(cell_name(row.row, column), text):
                found.setdefault(mark.holds, mark)
    return list(found.values()), labels


def _is_an_amount(sheet: FormSheet, row: int, column: int) -> bool:
    return row < len(sheet.rows) and bool(_AN_AMOUNT.fullmatch(plain(sheet.rows[row][column] or "")))


def _measures_in_words(cell: str, written: str) -> Iterator[Mark]:
    """Only holes that were drilled count: an order to drill them is no measure."""
    text = plain(written)
    if lexicon.pattern("measures.ordered").search(text):
        return
    if not (count := _IN_WORDS["hole_count"].search(text)):
        return
    for key, found in (("hole_count", count), (LENGTH, _IN_WORDS[LENGTH].search(text, count.end()))):
        if found and found.lastindex:
            mark = Mark(cell, key, measures=True)
            yield structs.replace(
                mark, part=part_giving(found[found.lastindex], text, mark, found.start(found.lastindex))
            )


def readings_in_words(sheet: FormSheet, rows: Sequence[LooseRow]) -> list[Marked]:
    """For each form: lines of text, a sentence, or a labelled cell for each of its readings."""
    if all(len(row.cells) == 1 or FIGURE not in sheet.sorts[row.row] for row in rows):
        named = {(row.row, column): named_values(text) for row in rows for column, text in row.cells}
        if marks := _lines_of_readings(named) or _sentence_of_readings(named):
            return [(marks, {})]
    return [] if any(_is_of_a_table(sheet, row) for row in rows) else _labelled_readings(sheet, rows)


def _is_of_a_table(sheet: FormSheet, row: LooseRow) -> bool:
    """Figures side by side may all be readings, and a label would give only the first."""
    sorts = re.sub(f"[{BLANK}{ABSENT}{UNIT}]", "", sheet.sorts[row.row])
    return 2 * FIGURE in sorts and (READING in sorts or not row.facts)


def _labelled_readings(sheet: FormSheet, rows: Sequence[LooseRow]) -> list[Marked]:
    """A form names two readings, though one may be left blank. A row that names one again begins the next."""
    forms: list[Marked] = []
    named: set[str] = set()
    for row in rows:
        keys = (row.keys | {read_label(text).key for _, text in row.cells}) & {*FACE_READINGS}
        if not forms or keys & named:
            forms, named = [*forms, ([], {})], set()
        named |= keys
        for fact in row.facts:
            if fact.key in FACE_READINGS and fact.value:
                mark, labels = _fact_mark(sheet.rows, row.row, fact)
                forms[-1][0].append(mark)
                forms[-1][1].update(labels)
    forms = [form for form in forms if form[0]]
    has_a_figure = any(READING + FIGURE in sorts.replace(BLANK, "") for sorts in sheet.sorts)
    has_two = any(len({mark.key for mark in marks}) > 1 for marks, _ in forms)
    return forms if has_two or (len(named) > 1 and has_a_figure) else []


def _lines_of_readings(named: dict[Position, dict[str, str]]) -> list[Mark]:
    """``04m S=2.4 K1=0.10``, under a line that names the hole."""
    readings = [
        place for place, values in named.items() if DEPTH in values and values.keys() & {*FACE_READINGS}
    ]
    if len(readings) < FEWEST_LINES:
        return []
    (top, column), bottom = readings[0], readings[-1][0]
    top -= HOLE in named.get((top - 1, column), ())
    keys = {key for row in range(top, bottom + 1) for key in named.get((row, column), ())}
    area = Area(top, column, bottom, column)
    return [
        Mark(area.name, key, "down", "named")
        for key in (HOLE, LENGTH, ANGLE, DIP, DEPTH, *FACE_READINGS)
        if key in keys
    ]


def _sentence_of_readings(named: dict[Position, dict[str, str]]) -> list[Mark]:
    """A notice whose one sentence gives the face, the date and the greatest readings."""
    reports = [
        (place, values)
        for place, values in named.items()
        if {"face", "date"} <= values.keys() and len(values.keys() & {*FACE_READINGS}) > 1
    ]
    return [
        Mark(cell_name(*place), key, part="named")
        for place, values in reports * (len(reports) == 1)
        for key in (*FACE_READINGS, LENGTH)
        if key in values
    ]

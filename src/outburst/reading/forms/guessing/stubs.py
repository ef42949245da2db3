"""What the first cells of each row say of it: its test, hole, depth or quantity."""

from collections import Counter
from itertools import groupby, takewhile

from outburst.catalogue import INDICATORS
from outburst.reading.cells import Form, parse_cell
from outburst.reading.dates import is_date
from outburst.reading.forms.facts import key_by_content
from outburst.reading.forms.guessing.lines import SIDE, Block, Line
from outburst.reading.forms.labels import (
    ABSENT,
    BLANK,
    CIRCUMSTANCE,
    DEPTH,
    FIGURE,
    FILLER,
    HOLE,
    INDEX,
    KEYS,
    LENGTH,
    MARK,
    NAME,
    READING,
    UNIT,
    WORDS,
    Label,
    holds_summary,
    key_of,
    names_a_face_reading,
    read_label,
)
from outburst.reading.forms.sheets import NO_CELL, FormSheet
from outburst.reading.header_rows import joined_name

SAMPLE = 50
_FIGURE = Label(FIGURE)


class Stubs:
    """The columns that label rows. ``keys`` has what each is headed, or "" if its cells must say."""

    def __init__(self, sheet: FormSheet, block: Block, rows: list[int]) -> None:
        self.sheet, self.block, self.texts = sheet, block, sheet.pool.texts
        self.rows = [row for row in rows if sheet.sorts[row][block.left : block.columns[-1].at + 1].strip()]
        across = any(line.is_reading for line in block.columns)
        for line in block.columns:
            if not across and self._sorts(line.at) == {READING}:
                line.quantity = ""  # Over K1 and S, 孔深 is about the depths to its right.
        self.down = not across or any(line.marks and not line.quantity for line in block.columns)
        keyed = _key_columns(sheet, block, rows)
        leading = self._leading(keyed, across)
        self.leading = [line.at for line in leading]
        self.keys = (
            dict.fromkeys(self.leading, "") | keyed | dict.fromkeys([] if across else self._units(), "")
        )
        # A first column such as 序号 keeps its values, and may still have 最大值 or 方位角 among them.
        self.named = {line.at for line in leading if line.at not in keyed and not _is_unnamed(line)} - {
            *self._units()
        }
        headers = block.headers = {line.at: line.quantity for line in block.columns}
        block.key_columns = keyed
        block.key_headers = {key: headers[at] for at, key in keyed.items() if key == key_of(headers[at])}
        block.needs_labels = (HOLE in keyed.values() and _name_lengths(sheet, block, rows, keyed)) or any(
            key not in block.key_headers or (key == DEPTH and not self._are_numbers(at))
            for at, key in keyed.items()
            if key in (HOLE, DEPTH, SIDE)
        )

    def _leading(self, keyed: dict[int, str], across: bool) -> list[Line]:
        columns = self.block.columns
        first, second = columns[0], columns[min(1, len(columns) - 1)]
        if first.marks.keys() == {"kind"} and not (
            first.quantity or second.marks or self._sorts(first.at) - {CIRCUMSTANCE, FILLER}
        ):
            first.marks = {}  # 预测指标, written down the side of the whole grid.
        leading = list(
            takewhile(
                lambda line: not (line.is_reading or line.summary or (line.marks and not line.quantity)),
                columns,
            )
        )
        bounded = across or len(leading) < len(columns)
        return [
            line
            for line in leading
            if line is columns[0]
            or line.at in keyed
            or (_is_unnamed(line) and (bounded or self._sorts(line.at) & {READING, MARK}))
        ]

    def _sorts(self, column: int) -> set[str]:
        return {self.sheet.sorts[row][column] for row in self.rows} - {BLANK, ABSENT}

    def _units(self) -> list[int]:
        return [
            line.at
            for line in self.block.columns
            if not line.marks and not line.is_reading and self._sorts(line.at) == {UNIT}
        ]

    def _are_numbers(self, column: int) -> bool:
        """Whether each row has its own depth, in figures: 第2米 is not, and nor is a blank before 2#孔."""
        for row in self.rows[:SAMPLE]:
            text, sorts = self.sheet.rows[row][column], self.sheet.sorts[row]
            if sorts[column] == MARK and parse_cell(text or "", INDICATORS[DEPTH]).form is Form.UNREADABLE:
                return False
            if not text and any(
                self.keys[at] == HOLE and sorts[at] != BLANK for at in self.leading if at > column
            ):
                return False
        return True

    def label_rows(self) -> None:
        """Fill ``block.rows``, and leave in ``block.columns`` only those with values."""
        sheet, block = self.sheet, self.block
        block.columns = [line for line in block.columns if line.at not in self.keys or line.at in self.named]
        above: dict[int, int] = {}
        for row in self.rows:
            line, start = Line(row), sheet.cell(row, 0)
            words: list[tuple[str, int]] = []
            self._fill_down(start, above)
            for column, key in self.keys.items():
                cell = above.get(column) or sheet.shown(start + column)
                if text := self.texts[cell]:
                    self._take(line, words, cell, text, key, column in self.named)
            if words:
                line.quantity = joined_name([text for text, _ in words])
                line.is_reading = names_a_face_reading(line.quantity)
                block.labels.update(cell for _, cell in words)
            block.rows.append(line)

    def _fill_down(self, start: int, above: dict[int, int]) -> None:
        """A blank label repeats the one above, as a merged cell would, until a label to its left changes."""
        texts, changed = self.texts, False
        shown = [self.sheet.shown(start + column) for column in self.leading]
        for at, (column, cell) in enumerate(zip(self.leading, shown, strict=True)):
            if texts[cell]:
                changed |= texts[cell] != texts[above.get(column, NO_CELL)]
            elif not changed and column in above and any(map(texts.__getitem__, shown[at + 1 :])):
                continue
            above[column] = cell

    def _take(
        self, line: Line, words: list[tuple[str, int]], cell: int, text: str, key: str, named: bool
    ) -> None:
        """Add what a cell says to its row."""
        label = _FIGURE if text.isdecimal() else read_label(text)
        if label.summary:
            line.summary = label.summary
        elif self._is_a_quantity(label, key):
            words.append((label.quantity, cell))
        elif named:
            return
        elif key and not (label.sort in (MARK, CIRCUMSTANCE) and key in (HOLE, DEPTH)):
            if label.sort != ABSENT or key in (HOLE, DEPTH):
                line.marks[key] = cell
            return
        elif label.sort == FIGURE:
            dated = len(text) > 3 and (is_date(text) or "月" in text)
            if dated or text.isdecimal():
                line.marks.setdefault("date" if dated else INDEX, cell)
        elif self.down and (label.sort == UNIT or (label.sort == WORDS and not words)):
            words.append((label.quantity, cell))
        elif label.sort == FILLER:
            self.block.labels.add(cell)
        elif label.sort not in (MARK, CIRCUMSTANCE):
            return
        line.marks |= {key: self.sheet.part(value, cell) for key, value in label.marks}

    def _is_a_quantity(self, label: Label, key: str) -> bool:
        """Under columns of readings, S1 is a hole's name. 工作面 may be a face's."""
        if label.sort == READING:
            return self.down or holds_summary(label.quantity)
        return (
            label.sort == NAME
            and key not in ("mine", "seam", "face", "kind", "shift")
            and label.key not in (HOLE, "id")
        )


def _is_unnamed(line: Line) -> bool:
    return line.quantity in ("", "名称") or read_label(line.quantity).sort == UNIT


def _key_columns(sheet: FormSheet, block: Block, rows: list[int]) -> dict[int, str]:
    """The columns that say which test, hole or depth a whole row is of."""
    shared = set.intersection(
        *({(key, sheet.pool.texts[cell]) for key, cell in line.marks.items()} for line in block.columns)
    )
    keys = {}
    for line in block.columns:
        values = [cell for row in rows[:SAMPLE] if (cell := sheet.rows[row][line.at])]
        key = key_by_content(line.quantity, values) if line.quantity and not line.is_reading else ""
        key = "" if line.is_of_measures and any(each.is_reading for each in block.columns) else key
        if key in KEYS and len(line.marks) <= len(shared) and not line.summary and line.quantity != "名称":
            keys[line.at] = key
    headers = Counter(line.quantity for line in block.columns if line.at in keys)
    key_of_column = {line.at: key_of(line.quantity) for line in block.columns}
    found: dict[str, int] = {}

    def rank(line: Line) -> tuple[int, bool]:
        """Of two depths, the readings' changes more often than the holes' full length."""
        depths = filter(None, (sheet.rows[row][line.at] for row in rows[:SAMPLE]))
        changes = len(list(groupby(depths))) if keys.get(line.at) == DEPTH else 0
        return -changes, keys.get(line.at) != key_of(line.quantity)

    for line in sorted(block.columns, key=rank):
        if line.at in keys and headers[line.quantity] == 1:
            found.setdefault(keys[line.at], line.at)
    sides = {
        at: SIDE for at, key in keys.items() if key == HOLE != key_of_column[at] and at != found.get(HOLE)
    }
    in_order = sorted(found.items(), key=lambda each: (each[0] != key_of_column[each[1]], each[1]))
    return {column: key for key, column in in_order} | sides


def _name_lengths(sheet: FormSheet, block: Block, rows: list[int], keyed: dict[int, str]) -> bool:
    """Beside holes, a bare Length or Depth over a few metres is theirs. Returns whether there is one."""
    found = False
    for line in block.columns:
        if line.quantity and line.at not in keyed and key_of(line.quantity) in ("", "depth"):
            key = key_by_content(line.quantity, [cell for row in rows if (cell := sheet.rows[row][line.at])])
            if key in (LENGTH, DEPTH):
                line.quantity, found = key, True
    return found

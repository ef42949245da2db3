"""The marks for one grid, from what its heading says of each column and its stubs of each row."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby, pairwise

from outburst.catalogue import understand
from outburst.reading.forms.guessing.lines import SIDE, Block, Line
from outburst.reading.forms.guessing.numbering import settle_numbering
from outburst.reading.forms.labels import (
    ANGLE,
    DEPTH,
    HOLE,
    KEYS,
    LENGTH,
    MEASURES,
    READING,
    key_of,
    paired,
    read_label,
)
from outburst.reading.forms.layouts import READING_NAMES, READINGS, Area, Direction, Mark, Part
from outburst.reading.forms.records import slot_of
from outburst.reading.forms.sheets import FormSheet

_OF_MEASURES = {"hole_count": "hole_count", DEPTH: LENGTH, LENGTH: LENGTH, ANGLE: ANGLE}
_OF_MEASURES |= {"measure_count": "hole_count", "measure_depth": LENGTH}


class GridMarks:
    """``named`` is the side whose lines name the readings, and ``other`` the side that crosses it."""

    def __init__(self, sheet: FormSheet, block: Block, caption: str) -> None:
        self.sheet, self.block, self.texts = sheet, block, sheet.pool.texts
        bare = [line for line in block.columns if not line.quantity]
        self.names_run_down = bool(bare) and any(line.is_reading for line in block.rows)
        if caption and not self.names_run_down and not any(line.is_reading for line in block.columns):
            for line in bare:
                line.quantity, line.is_reading = caption, True
        self.named, self.other = (block.rows, block.columns)[:: 1 if self.names_run_down else -1]
        settle_numbering(block, self.texts)
        self.readings = [line for line in self.named if line.is_reading]
        self.has_readings = bool(self.readings)
        self._forget_idle_kinds()
        dates = list(self._date_in_columns())
        self.labels = sorted(set(block.labels) - self._notes_among_labels())
        self.marks: list[Mark] = []
        if block.rows and block.columns:
            coordinates = [*dates, *self._labels_of_rows(), *self._labels_of_columns()]
            self._by_depth = any(mark.key == DEPTH for mark in coordinates)
            if values := [*self._reading_marks(), *self._attribute_marks()]:
                self.marks = coordinates + values
        lines = (*block.rows, *block.columns)
        self.kinds = {self.texts[line.marks["kind"]] or "" for line in lines if "kind" in line.marks}

    @property
    def keys(self) -> set[str]:
        return {mark.key for mark in self.marks if not mark.measures}

    @property
    def is_plain(self) -> bool:
        """Whether the grid is an ordinary table, with a record in each row and a name for each column."""
        lines = [line for line in self.readings if line.summary != "limit"]
        groups = {
            tuple(sorted((key, self.texts[cell]) for key, cell in line.marks.items())) for line in lines
        }
        marked = [dict(group) for group in groups if group]
        placed = any(HOLE in marks or DEPTH in marks for marks in marked)
        # One 右帮S beside K1 and S shows no pattern, and is asked about.
        odd = len(marked) == 1 < len(groups) and "kind" not in marked[0]
        repeated = sum(key_of(line.quantity) == HOLE for line in self.named) > 1
        split = any(isinstance(mark.part, Part) or mark.measures or mark.depths for mark in self.marks)
        if self.names_run_down or self.block.needs_labels or split:
            return False
        return odd or not (placed or len(groups) > 1 or repeated)

    @property
    def has_only_letters(self) -> bool:
        """S1 and S2 with no other reading beside them may be anything."""
        meanings = {
            understand(name) for line in self.readings for name in paired(line.quantity) or [line.quantity]
        }
        return len(meanings) == 1 and all(meaning.tentative for meaning in meanings)

    def _forget_idle_kinds(self) -> None:
        """预测孔深 beside readings of no kind is theirs, and 措施孔深 beside a check's is the measures'."""
        kinds = {self.texts[line.marks["kind"]] for line in self.readings if "kind" in line.marks}
        for line in self.named:
            if self.readings and "kind" in line.marks and self.texts[line.marks["kind"]] not in kinds:
                line.is_of_measures |= bool(MEASURES.fullmatch(self.texts[line.marks.pop("kind")] or ""))
                line.quantity = line.quantity if line.is_of_measures else line.written or line.quantity
            line.is_of_measures &= self.has_readings and key_of(line.quantity) in _OF_MEASURES

    def _date_in_columns(self) -> Iterator[Mark]:
        """月 and 日 over columns of their own are one date."""
        block = self.block
        boxes = [line for line in block.columns if re.search(r"(?:^|[ (])[年月日]\)?$", line.written)]
        if len(boxes) > 1 and boxes[-1].at - boxes[0].at < len(boxes) and block.rows:
            block.columns[:] = [line for line in block.columns if line not in boxes]
            block.needs_labels = True
            yield Mark(
                Area(block.rows[0].at, boxes[0].at, block.rows[-1].at, boxes[-1].at).name, "date", "down"
            )

    def _notes_among_labels(self) -> set[int]:
        """Words that stand where a label would, but label nothing, are a note."""
        sheet, block, notes = self.sheet, self.block, []
        headers = Counter(line.quantity for line in block.columns)
        for before, line in pairwise(block.columns):
            # 3号孔顶钻 over one column is no tick box, and a sentence is no header.
            lone = line.marks and key_of(line.quantity) == "precursors" and headers[line.quantity] == 1
            wordy = line.at > before.at + 1 or re.search(r"\d|\S \S+ \S", line.quantity)
            empty = wordy and line.quantity and not any(sheet.rows[row.at][line.at] for row in block.rows)
            if lone or (empty and not understand(line.quantity).known):
                notes.append(line)
        cells = {cell for cell in block.labels for line in notes if sheet.position(cell)[1] == line.at}
        for line in block.rows:
            unknown = line.quantity and not line.is_reading and key_of(line.quantity) in ("", "precursors")
            if unknown and not any(sheet.rows[line.at][column.at] for column in block.columns):
                notes.append(line)
                cells.update(range(sheet.cell(line.at, 0), sheet.cell(line.at + 1, 0)))
        for line in notes:
            line.is_a_note = True
        return cells

    def _holds(self, key: str) -> str:
        """A hole's depth in a table without readings is its full length."""
        key = HOLE if key == SIDE else key
        return LENGTH if key == DEPTH and not self.has_readings else self.block.key_headers.get(key, key)

    def _labels_of_rows(self) -> Iterator[Mark]:
        rows, parts = self.block.rows, defaultdict(list)
        for line in rows:
            for key, cell in line.marks.items():
                parts[key, self.sheet.position(cell)[1]].append(self.sheet.whole(cell) != cell)
        for column, key in self.block.key_columns.items():
            if not any(at == column for _, at in parts):
                parts[key, column] = [False]
        for (key, column), are_parts in parts.items():
            area = Area(rows[0].at, column, rows[-1].at, column)
            shared = sum(at == column for _, at in parts) > 1 or column not in self.block.key_columns
            yield Mark(area.name, self._holds(key), "down", "named" if any(are_parts) and shared else None)

    def _labels_of_columns(self) -> Iterator[Mark]:
        columns = [line for line in self.block.columns if not line.is_a_note]
        for key in dict.fromkeys(key for line in columns for key in line.marks):

            def source_row(line: Line, key: str = key) -> int | None:
                return self.sheet.position(line.marks[key])[0] if key in line.marks else None

            for row, run in _runs(columns, source_row):
                if isinstance(row, int):
                    cells = [line.marks[key] for line in run]
                    area = Area(row, min(self.sheet.position(cells[0])[1], run[0].at), row, run[-1].at)
                    labels = [read_label(self.texts[self.sheet.whole(cell)] or "") for cell in cells]
                    is_named = any(label.marks for label in labels)
                    yield Mark(area.name, self._holds(key), "across", "named" if is_named else None)

    def _area(self, named: Sequence[Line], other: Sequence[Line]) -> Area:
        rows, columns = (named, other) if self.names_run_down else (other, named)
        return Area(rows[0].at, columns[0].at, rows[-1].at, columns[-1].at)

    def _reading_marks(self) -> Iterator[Mark]:
        """A row that begins with 最大值 needs no mark of its own: it says so itself."""
        runs: Direction = "across" if self.names_run_down else "down"
        spans = [
            (summary, run)
            for summary, run in _runs(
                self.other, lambda line: None if line.quantity else line.summary * self.names_run_down
            )
            if summary is not None
        ]
        if (column := self._column_of_names()) is not None:
            names = Area(self.readings[0].at, column, self.readings[-1].at, column)
            yield Mark(names.name, READING_NAMES, "down")
        for kind, lines in _runs(
            self.named, lambda line: line.is_reading and (line.summary, column is None and line.at)
        ):
            for summary, other in spans if kind else ():
                area, first = self._area(lines, other).name, lines[0]
                holds = first.quantity if column is None else READINGS
                for header, part in _halves(holds, paired(holds)):
                    depths = first.depths if not part else ()
                    header = header[: header.rindex("(")] if depths else header
                    yield Mark(area, header, runs, part, depths, summary or first.summary)  # type: ignore[arg-type]

    def _column_of_names(self) -> int | None:
        """The column whose cells name the reading of each row, if one does that by itself."""
        if not self.names_run_down or any(paired(line.quantity) for line in self.readings):
            return None
        for column, text in enumerate(self.sheet.rows[self.readings[0].at]):
            if text and read_label(text).sort == READING:
                names = (read_label(self.sheet.rows[line.at][column] or "") for line in self.readings)
                if all(
                    name.quantity == line.quantity for name, line in zip(names, self.readings, strict=True)
                ):
                    return column
        return None

    def _attribute_marks(self) -> Iterator[Mark]:
        """Angles, advances, notes and unknown columns. Down a side, rows with one name are marked alike."""
        rows = [line for line in self.block.rows if not line.quantity or line.is_reading] or self.block.rows
        columns = [
            line for line in self.block.columns if not line.quantity or line.is_reading
        ] or self.block.columns
        sides: list[tuple[list[Line], Direction]] = [
            (self.block.columns, "down"),
            (self.block.rows, "across"),
        ]
        for side, runs in sides:
            for line in side:
                if line.quantity and not (line.is_reading or line.is_a_note or line.summary == "limit"):
                    area = Area(rows[0].at, line.at, rows[-1].at, line.at)
                    if runs == "across":
                        area = Area(line.at, columns[0].at, line.at, columns[-1].at)
                    for header, part in _halves(line.quantity, _two_names(line.quantity)):
                        yield Mark(
                            area.name, self._attribute(header, line), runs, part, measures=line.is_of_measures
                        )

    def _attribute(self, header: str, line: Line) -> str:
        if line.is_of_measures:
            return _OF_MEASURES[key_of(header)]
        return LENGTH if slot_of(header) == DEPTH and (self._by_depth or not self.has_readings) else header


def _runs(lines: Sequence[Line], key: Callable[[Line], Hashable]) -> list[tuple[Hashable, list[Line]]]:
    return [(value, list(run)) for value, run in groupby(lines, key)]


def _two_names(header: str) -> tuple[str, ...]:
    """方位/倾角 and 孔数×孔深 head cells that hold both."""
    names = tuple(name.strip() for name in re.split(r"[/×](?![^(]*\))", header))
    keys = {key_of(name) for name in names}
    return names if len(names) == len(keys - {"", *KEYS} | keys & {DEPTH}) == 2 else ()


def _halves(header: str, names: tuple[str, ...]) -> list[tuple[str, Part | None]]:
    if not names:
        return [(header, None)]
    between = "×" if "×" in header else "/"
    return [(names[0], Part(before=between)), (names[1], Part(after=between))]

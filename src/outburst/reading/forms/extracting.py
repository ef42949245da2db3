"""The one extractor: from a sheet and a layout, taught or proposed, to a record for each hole and depth."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from outburst.catalogue import INDICATORS
from outburst.reading.cells import absence, is_figure, is_nothing
from outburst.reading.forms.completing import complete
from outburst.reading.forms.labels import (
    ANGLE,
    DEPTH,
    DIP,
    HOLE,
    KEYS,
    LENGTH,
    MEASURES_KINDS,
    TEST_KEYS,
    is_a_check,
    names_a_face_reading,
)
from outburst.reading.forms.layouts import MONTH, READING_NAMES, READINGS, Layout, Mark
from outburst.reading.forms.placing import MarkedCells, Placing, mark_cells
from outburst.reading.forms.readings import Reading, explained_summaries, marked_readings, summary_rows
from outburst.reading.forms.records import FormRecords, Slot, holds_readings, slot_of
from outburst.reading.forms.sheets import NO_CELL, FormSheet
from outburst.reading.forms.unneeded import drop_unneeded

_DRILLING = (LENGTH, ANGLE, DIP)


@dataclass
class Extracted:
    """What one layout gives.

    ``passed_over`` are cells that are in no record for a good reason, such as a maximum that the readings
    account for. ``limits`` are those that the form states, each with its cell.
    """

    layout: Layout
    parts: list[FormRecords] = field(default_factory=list)
    passed_over: set[int] = field(default_factory=set)
    limits: list[tuple[str, int]] = field(default_factory=list)


def is_of_readings(mark: Mark) -> bool:
    return mark.holds == READINGS or names_a_face_reading(mark.holds)


def extract(sheet: FormSheet, layout: Layout) -> Extracted:
    return _Extractor(sheet, layout).run()


class _Extractor:
    def __init__(self, sheet: FormSheet, layout: Layout) -> None:
        self.sheet, self.texts, self.found = sheet, sheet.pool.texts, Extracted(layout)
        self.of_readings = [mark for mark in layout.marks if is_of_readings(mark)]
        # Then a hole's S and K1 are in rows of their own, and each column is a test or a depth.
        self.across = any(mark.runs == "across" for mark in self.of_readings) or any(
            mark.key == READING_NAMES and mark.runs == "down" for mark in layout.marks
        )
        others = [mark for mark in layout.marks if not is_of_readings(mark)]
        self.marked = mark_cells(sheet, others, self.across)
        self.summaries: dict[int, str] = {}

    def run(self) -> Extracted:
        own = [each for each in self.marked if not each.mark.measures and each.key != MONTH]
        tested, reached = self._tested(own)
        drilled = self._drilled(
            [each for each in own if each not in reached or each.key in KEYS or each.runs == "once"]
        )
        months = [self.texts[each.values[0]] for each in self.marked if each.key == MONTH]
        measures = self._measures()
        for records in filter(None, (tested, drilled, measures)):
            complete(self.sheet, records, next(filter(None, months), ""))
        if tested and measures:
            _put_before_their_check(self.sheet, tested, measures)
        self.found.parts = list(filter(None, (drilled, tested or measures)))
        self.found.passed_over |= {int(each.values[0]) for each in self.marked if each.key == MONTH}
        return self.found

    def _tested(self, marked: list[MarkedCells]) -> tuple[FormRecords, set[MarkedCells]]:
        """The records with readings, and the marks that are about them."""
        readings = marked_readings(self.sheet, self.of_readings)
        readings, headers = self._named(readings, [each for each in marked if each.key == READING_NAMES])
        marked = [each for each in marked if each.key != READING_NAMES]
        readings, headers, skipped = self._without_summaries(readings, headers, marked)
        if not readings:
            return FormRecords([]), set()
        records, reached = self._records(readings, headers, marked)
        records.skipped = skipped
        self._pass_over_labels(records)
        drop_unneeded(records, self.texts)
        _mark_shifted(self.sheet, records, self.found.layout)
        return records, reached

    def _placing(self, readings: Sequence[Reading], marked: Sequence[MarkedCells]) -> Placing:
        rows = np.array([reading.row for reading in readings], dtype=np.int64)
        return Placing(self.sheet, marked, rows, np.array([each.column for each in readings], dtype=np.int64))

    def _named(self, readings: list[Reading], names: list[MarkedCells]) -> tuple[list[Reading], list[str]]:
        """Each reading's header. One that nothing names is no reading, and is left over."""
        named = self._placing(readings, []).values(names)[0].tolist()
        self.found.passed_over.update(named)
        headers = [
            (self.texts[name] or "") if reading.mark.holds == READINGS else reading.mark.holds
            for reading, name in zip(readings, named, strict=True)
        ]
        return [each for each, header in zip(readings, headers, strict=True) if header], list(
            filter(None, headers)
        )

    def _without_summaries(
        self, readings: list[Reading], headers: list[str], marked: list[MarkedCells]
    ) -> tuple[list[Reading], list[str], list[int]]:
        first = min((each.area.left for each in marked if each.runs == "down"), default=0)
        rows = summary_rows(self.sheet, readings, first)
        if not (rows or any(mark.summary for mark in self.of_readings)):
            return readings, headers, []
        self.summaries = {row: kind for row, (kind, _) in rows.items()}
        self.found.passed_over.update(cell for _, cell in rows.values())
        kept = []
        for reading, header in zip(readings, headers, strict=True):
            if "limit" not in (reading.mark.summary, self.summaries.get(reading.row)):
                kept.append((reading, header))
            elif text := self.texts[reading.value]:
                self.found.limits.append((f"{header} limit: {text}", reading.value))
        slots = [slot_of(header) for _, header in kept]
        explained = explained_summaries([each for each, _ in kept], slots, self.summaries, self.texts)
        skipped = [kept[at][0].value for at in sorted(explained) if self.texts[kept[at][0].value]]
        self.found.passed_over.update(skipped, self._totals())
        kept = [each for at, each in enumerate(kept) if at not in explained]
        return [reading for reading, _ in kept], [header for _, header in kept], skipped

    def _totals(self) -> Iterator[int]:
        """A row of totals also adds up metres and holes."""
        for each in self.marked:
            known = INDICATORS.get(each.key)
            if each.runs == "down" and known and known.role == "context" and not known.judged:
                cells = (
                    int(each.values[row - each.area.top]) for row in self.summaries if row in each.area.rows
                )
                yield from (cell for cell in cells if is_figure(self.texts[cell] or ""))

    def _pass_over_labels(self, records: FormRecords) -> None:
        """The printed depths of rows that nobody needed say nothing."""
        for key in records.fields.keys() & {*KEYS}:
            cells = map(self.sheet.whole, set(records.fields[key]))
            self.found.passed_over.update(cell for cell in cells if cell and self.sheet.is_a_coordinate(cell))

    def _records(
        self, readings: Sequence[Reading], headers: Sequence[str], marked: Sequence[MarkedCells]
    ) -> tuple[FormRecords, set[MarkedCells]]:
        """Readings with the same labels make one record, until the same quantity comes again."""
        placing = self._placing(readings, marked)
        columns = list(self._columns(placing, marked))
        if any(reading.depth for reading in readings):
            columns = [
                (LENGTH, LENGTH, cells) if key == DEPTH else (key, header, cells)
                for key, header, cells in columns
            ]
            columns.append((DEPTH, DEPTH, [reading.depth for reading in readings]))
        labels = [map(self.texts.__getitem__, cells) for key, _, cells in columns if key in KEYS]
        slots = list(map(slot_of, headers))
        numbers = _numbered(list(zip(*labels, strict=True)) or [()] * len(readings), slots)
        firsts = list({number: at for at, number in reversed(list(enumerate(numbers)))}.values())
        firsts.sort()
        records = FormRecords([self.sheet.cell(readings[at].row, readings[at].column) for at in firsts])
        for key, header, cells in columns:
            if key in KEYS:
                records.add_marked(header, chosen := [cells[at] for at in firsts])
                self.found.passed_over |= set(cells) - set(chosen)  # The same label, written again.
        for slot, header in _first_headers(readings, slots, headers).items():
            cells = [NO_CELL] * len(records)
            for number, reading, own in zip(numbers, readings, slots, strict=True):
                if own == slot:
                    cells[number] = reading.value
            records.add_marked(header, cells)
        for key, header, cells in columns:
            if key not in KEYS:
                records.add_marked(header, self._first_filled(cells, numbers, len(records)))
        if self._is_a_test_a_line(records, placing):
            records.tests = [readings[at].column if self.across else readings[at].row for at in firsts]
        return records, placing.reached

    def _columns(
        self, placing: Placing, marked: Sequence[MarkedCells]
    ) -> Iterator[tuple[str, str, list[int]]]:
        """For each marked quantity, its value at each reading. A second column of one stays apart."""
        by_slot: dict[Slot, list[MarkedCells]] = defaultdict(list)
        for each in marked:
            by_slot[slot_of(each.mark.holds)].append(each)
        for rivals in by_slot.values():
            while rivals:
                first = rivals[0]
                values, rivals = placing.values(rivals)
                if values.any() or (first in placing.reached and first.runs != "once"):
                    yield first.key, first.mark.holds, values.tolist()

    def _first_filled(self, cells: list[int], numbers: list[int], count: int) -> list[int]:
        """A value may be written over any of a record's readings, or over each of them."""
        chosen, texts = [NO_CELL] * count, self.texts
        for number, cell in zip(numbers, cells, strict=True):
            if not texts[chosen[number]]:
                chosen[number] = cell or chosen[number]
            elif texts[cell] == texts[chosen[number]]:
                self.found.passed_over.add(cell)
        return chosen

    def _is_a_test_a_line(self, records: FormRecords, placing: Placing) -> bool:
        along = "across" if self.across else "down"
        by_hole = any(each.key == HOLE and each.runs == along for each in placing.reached)
        return DEPTH not in records.fields and not by_hole

    def _without_readings(self, marked: list[MarkedCells], keys: Sequence[str]) -> FormRecords:
        """A record for each cell that is marked as one of ``keys``, where any of those is filled in."""
        telling = [each for key in keys for each in marked if each.key == key]
        if not telling:
            return FormRecords([])
        places = {
            position: Reading(*position, NO_CELL, each.mark)
            for each in telling
            if each.key == telling[0].key
            for position in each.area.positions()
            if position[0] not in self.summaries and self.sheet.is_filled(position[0])
        }
        seeds = [places[position] for position in sorted(places)]
        if not seeds:
            return FormRecords([])
        placing = self._placing(seeds, marked)
        records = FormRecords([self.sheet.cell(each.row, each.column) for each in seeds])
        for _, header, cells in self._columns(placing, marked):
            records.add_marked(header, cells)
        slots = {slot_of(each.mark.holds) for each in telling if each in placing.reached}
        stated = [cells for slot, cells in records.fields.items() if slot in slots]
        rows = {
            tuple(cells[at] for cells in records.fields.values()): at
            for at in reversed(range(len(records)))
            if any(_says_something(self.texts[cells[at]]) for cells in stated)
        }
        records.keep(sorted(rows.values()))
        return records

    def _drilled(self, marked: list[MarkedCells]) -> FormRecords:
        """A table of holes apart from the readings. Its records join theirs by the holes' names."""
        lines = [each for each in marked if each.key in _DRILLING and each.runs != "once"]
        if not (lines and any(each.key == HOLE for each in marked)):
            return FormRecords([])
        facts = [each for each in marked if each.key not in (DEPTH, READING_NAMES, *_DRILLING)]
        records = self._without_readings(lines + facts, _DRILLING)
        records.keep([at for at, cell in enumerate(records.fields.get(HOLE, ())) if cell])
        return records

    def _measures(self) -> FormRecords:
        own = [each for each in self.marked if each.mark.measures]
        of_the_test = [each for each in self.marked if each.key in TEST_KEYS and each.key != "kind"]
        records = self._without_readings(
            own + of_the_test,
            [key for key in (HOLE, "hole_count", LENGTH) if any(each.key == key for each in own)],
        )
        if records:
            in_english = all(label.isascii() for label in self.found.layout.labels.values())
            records.add(
                "", [self.sheet.part(MEASURES_KINDS[in_english], home) for home in records.homes], "kind"
            )
        return records


def _says_something(text: str | None) -> bool:
    return bool(text and not absence(text) and not is_nothing(text) and text != "0")


def _numbered(labels: Sequence[object], slots: Sequence[Slot]) -> list[int]:
    """The number of each reading's record."""
    seen = Counter[tuple[object, Slot]]()
    numbers: dict[tuple[object, int], int] = {}
    found = []
    for each in zip(labels, slots, strict=True):
        seen[each] += 1
        found.append(numbers.setdefault((each[0], seen[each]), len(numbers)))
    return found


def _first_headers(
    readings: Sequence[Reading], slots: Sequence[Slot], headers: Sequence[str]
) -> dict[Slot, str]:
    """Each quantity's header. That of a maximum is taken only if there is no other."""
    found = dict(zip(slots[::-1], headers[::-1], strict=True))
    for reading, slot, header in zip(readings[::-1], slots[::-1], headers[::-1], strict=True):
        if not reading.mark.summary:
            found[slot] = header
    return {slot: found[slot] for slot in dict.fromkeys(slots)}


def _put_before_their_check(sheet: FormSheet, tested: FormRecords, measures: FormRecords) -> None:
    """In a ledger, measures go into their own row. There, they follow a prediction and precede the rest."""
    texts, rows = sheet.pool.texts, [sheet.position(home)[0] for home in tested.homes]
    kinds = [texts[cell] or "" for cell in tested.fields.get("kind", [NO_CELL] * len(tested))]
    by_row: dict[int, list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        by_row[row].append(at)
    order = [float(at) for at in range(len(tested))]
    measures.tests = [sheet.position(home)[0] for home in measures.homes]
    for row in measures.tests:
        beside = by_row.get(row) or range(len(tested))
        checks = (at for at in beside if not kinds[at] or is_a_check(kinds[at]))
        order.append(next(checks, beside[-1] + 1) - 0.5)
    shifted = set(tested.shifted)
    tested.extend(measures)
    tested.keep(kept := sorted(range(len(order)), key=order.__getitem__))
    tested.shifted = [at for at, before in enumerate(kept) if before in shifted]


def _mark_shifted(sheet: FormSheet, records: FormRecords, layout: Layout) -> None:
    """A line of text with more or fewer cells than its heading may have them in the wrong columns."""
    if (counts := sheet.grid.fields) is None:
        return
    readings = [cells for slot, cells in records.fields.items() if holds_readings(slot)]
    areas = [mark.area for mark in layout.marks if is_of_readings(mark) and mark.runs != "once"]
    rows = sorted({row for area in areas for row in area.rows if row < len(counts) and sheet.is_filled(row)})
    if not rows:
        return
    headed = [counts[row] for row in layout.label_rows() if row < len(counts)]
    most, last = max(*headed, counts[rows].min(), 0), max(area.right for area in areas)
    if torn := {row for row in rows if not last < counts[row] <= most}:
        records.shifted = [
            at
            for at in range(len(records))
            if any(cells[at] and sheet.position(cells[at])[0] in torn for cells in readings)
        ]

"""Every cell that ended up in no record becomes a remark on the records that it may be about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from outburst.arrays import Ints
from outburst.catalogue import lexicon, understand
from outburst.catalogue.spelling import plain, squash
from outburst.language import Text, say
from outburst.reading.cells import absence
from outburst.reading.forms.extracting import Extracted, is_of_readings
from outburst.reading.forms.labels import (
    CIRCUMSTANCE,
    FILLER,
    HOLE,
    MARK,
    MEASURES,
    NAME,
    READING,
    UNIT,
    key_of,
    paired,
    read_label,
)
from outburst.reading.forms.layouts import READING_NAMES, area_of, cell_name
from outburst.reading.forms.records import holds_readings, slot_of
from outburst.reading.forms.sheets import FormSheet
from outburst.reading.forms.values import is_only_labels, names_one_of
from outburst.reading.remarks import Remark, as_sentence

# A form that asks for these and gets no answer is not filled in.
_QUESTIONS = ("动力现象", "突出预兆", "瓦斯动力现象", "预兆", "Precursors", "precursors")


class Leftovers:
    """The records are numbered through all the forms of the sheet."""

    def __init__(self, sheet: FormSheet, forms: Sequence[Extracted]) -> None:
        self.sheet, self.texts, self.forms = sheet, sheet.pool.texts, forms
        self._accounted: set[int] = set()
        self._taken: dict[int, list[str]] = defaultdict(list)
        self._unknown_labels: set[int] = set()
        self._records: list[Ints] = []
        self._beside: dict[int, list[int]] = defaultdict(list)
        self._extents: dict[int, list[tuple[range, int]]] = defaultdict(list)
        self._tops = [self._top(form) for form in forms]
        count = 0
        for number, form in enumerate(forms):
            self._note_records(form, count)
            self._records.append(np.arange(count, count := count + sum(map(len, form.parts))))
            for area in filter(None, (sheet.within(area_of(name)) for name in form.layout.extent)):
                for row in area.rows:
                    self._extents[row].append((area.columns, number))
        self._count = count
        self._account_for_parts()
        for form, top in zip(forms, self._tops, strict=True):
            self._account_for_labels(form, top)
        self._accounted -= self._labels_that_say_more()

    def _top(self, form: Extracted) -> int:
        """The first row of a form's grid. What stands above it is its title."""
        rows = [mark.area.top for mark in form.layout.marks if mark.runs != "once" or is_of_readings(mark)]
        labels = form.layout.labels.items()
        rows += [area_of(cell).top for cell, text in labels if read_label(text).sort == READING]
        return min(rows, default=0)

    def _note_records(self, form: Extracted, start: int) -> None:
        sheet, used = self.sheet, form.passed_over | {cell for _, cell in form.limits}
        for records in form.parts:
            used.update(*records.fields.values())
            for slot, cells in records.fields.items():
                if holds_readings(slot) or (slot == HOLE and not any(map(holds_readings, records.fields))):
                    for at, cell in enumerate(cells, start):
                        if cell:
                            self._beside[sheet.position(cell)[0]].append(at)
            start += len(records)
        for cell in {source for value in used for source in sheet.sources.get(value, (value,))}:
            if (whole := sheet.whole(cell)) == cell:
                self._accounted.add(cell)
            else:
                self._taken[whole].append(self.texts[cell] or "")

    def _account_for_parts(self) -> None:
        """A cell that gave only a part is still left over, unless the rest merely names that part."""
        keys: dict[int, set[str]] = defaultdict(set)
        for mark in (mark for form in self.forms for mark in form.layout.marks):
            if self._taken and (area := self.sheet.within(mark.area)):
                for position in area.positions():
                    if (cell := self.sheet.shown(self.sheet.cell(*position))) in self._taken:
                        keys[cell].add(mark.key if mark.part else "all of it")
        for cell, values in self._taken.items():
            if "all of it" in keys[cell] or is_only_labels(self.texts[cell] or "", values, keys[cell]):
                self._accounted.add(cell)

    def _account_for_labels(self, form: Extracted, top: int) -> None:
        """A label is accounted for only if it is known to name something that was read."""
        marks = form.layout.marks
        keys = {mark.key for mark in marks}
        headers = "\n".join(squash(header) for records in form.parts for header in records.headers.values())
        slots = {slot for records in form.parts for slot in records.fields}
        slots |= {slot_of(mark.holds) for mark in marks if mark.summary}
        for name, text in form.layout.labels.items():
            if not self.sheet.within(area := area_of(name)):
                continue
            label, cell = read_label(text), self.sheet.cell(area.top, area.left)
            if plain(self.texts[cell] or "") != plain(text):
                continue
            if label.sort == READING:
                # A heading with another unit than the one that was read must be seen.
                names = paired(label.quantity) or [label.quantity]
                known = all(slot_of(name) in slots or slot_of(name) in keys for name in names)
            else:
                heads = squash(label.quantity or text) in headers or names_one_of(
                    text, keys - {READING_NAMES}
                )
                known = heads or label.sort in (FILLER, MARK, UNIT, CIRCUMSTANCE) or _names_a_pair(text, keys)
            if known or (MEASURES.fullmatch(text) and any(mark.measures for mark in marks)):
                self._accounted.add(cell)
            elif area.top >= top and label.sort != NAME:
                self._unknown_labels.add(cell)

    def _labels_that_say_more(self) -> set[int]:
        """Whatever a label was taken for, words in it that name nothing are left over: 孔号(煤粉多)."""
        return {
            self.sheet.cell(row, column)
            for row, sorts in enumerate(self.sheet.sorts)
            if NAME in sorts or READING in sorts
            for column, sort in enumerate(sorts)
            if sort in (NAME, READING) and _says_more(self.sheet.rows[row][column] or "")
        }

    def remarks(self) -> list[Remark]:
        found = [remark for row in range(len(self.sheet.rows)) for remark in self._in_row(row)]
        for number, form in enumerate(self.forms):
            found += [
                self._remark(text, "note", [self.sheet.whole(cell)], self._of_forms((number,)))
                for text, cell in dict(form.limits).items()
            ]
        return found + list(self._outside_the_cells())

    def cells(self) -> set[int]:
        """Those that are left over."""
        return {cell for row in range(len(self.sheet.rows)) for cell in self._left_in(row)}

    def _left_in(self, row: int) -> list[int]:
        """A stroke says nothing, except as the answer to a label that is left over."""
        left: list[int] = []
        for cell, text in enumerate(self.sheet.rows[row], self.sheet.cell(row, 0)):
            if (
                text
                and cell not in self._accounted
                and (not absence(text) or (left and row not in self._beside))
            ):
                left.append(cell)
        return left

    def _heads_values(self, row: int) -> bool:
        """Whether a row is labels whose values are below them, as 预测人 | 审核人 over two names."""
        labels = self._left_in(row)
        if len(labels) < 2 or row + 1 == len(self.sheet.rows) or {row, row + 1} & self._beside.keys():
            return False
        values = self._left_in(row + 1)
        are_names = [read_label(self.texts[cell] or "").sort == NAME for cell in (*labels, *values)]
        stand_under = {cell - self.sheet.width for cell in values} <= {*labels}
        return (
            bool(values)
            and stand_under
            and all(are_names[: len(labels)])
            and not any(are_names[len(labels) :])
        )

    def _in_row(self, row: int) -> Iterator[Remark]:
        def forms_of(cell: int) -> tuple[int, ...]:
            column = self.sheet.position(cell)[1]
            return tuple(number for columns, number in self._extents.get(row, ()) if column in columns)

        left = [] if self._heads_values(row) else self._left_in(row)
        if row and self._heads_values(row - 1):
            left = sorted([*self._left_in(row - 1), *left], key=lambda cell: self.sheet.position(cell)[::-1])
        if left and self._unknown_labels.issuperset(left):
            for cell in left:
                yield self._remark(self.texts[cell] or "", "name", [cell], self._of_forms(forms_of(cell)))
            return
        for numbers, group in groupby(left, forms_of):
            cells = list(group)
            text = self._sentence(cells)
            if row in self._beside:
                yield self._remark(text, "note", cells, np.unique(self._beside[row]))
            else:
                kind = "title" if row < self._tops[numbers[0] if numbers else 0] else "note"
                spot = f"{self.forms[numbers[0] if numbers else 0].layout.id} {kind}"
                yield self._remark(text, kind, cells, self._of_forms(numbers), spot)

    def _sentence(self, cells: list[int]) -> str:
        """A label whose value was taken does not get the next cell for a value."""
        runs: list[list[str | None]] = []
        for before, cell in zip([None, *cells], cells, strict=False):
            is_under = before is not None and cell - before == self.sheet.width
            if before is None or (not is_under and (cell < before or any(self.texts[before + 1 : cell]))):
                runs.append([])
            runs[-1].append(self.texts[cell])
        text = "; ".join(map(as_sentence, runs))
        return text + ":" * (text in _QUESTIONS)

    def _of_forms(self, numbers: Sequence[int]) -> Ints | None:
        rows = np.concatenate([np.arange(0), *(self._records[number] for number in dict.fromkeys(numbers))])
        return rows if 0 < len(rows) < self._count else None

    def _remark(self, text: str, kind: str, cells: list[int], rows: Ints | None, spot: str = "") -> Remark:
        row, column = self.sheet.position(cells[0])
        names = tuple(self._cell_name(*self.sheet.position(cell)) for cell in cells)
        place = say("row {row}", row=row + 1) if spot else say("cell {cell}", cell=cell_name(row, column))
        taken = tuple(value for cell in cells for value in self._taken.get(cell, ()) if value in plain(text))
        if kind == "name":
            spot = f"{self.forms[0].layout.id} {kind}"
        return Remark(text, kind, self._where(place), rows, cells=names, spot=spot, taken=taken)  # type: ignore[arg-type]

    def _cell_name(self, row: int, column: int) -> str:
        sheet = self.sheet.grid.origin.sheet
        return (f"'{sheet}'!" if sheet and self.sheet.pool.several else "") + cell_name(row, column)

    def _where(self, place: Text) -> Text:
        origin = self.sheet.grid.origin
        return (
            say("{place} of {where}", place=place, where=origin.whole()) if self.sheet.pool.several else place
        )

    def _outside_the_cells(self) -> Iterator[Remark]:
        grid, identity = self.sheet.grid, self.forms[0].layout.id
        if (name := grid.origin.sheet) and read_label(name).sort not in (MARK, READING):
            yield Remark(name, "name", say("the sheet's name"), spot=f"{identity} sheet")
        for text, place in grid.comments:
            if place is None:
                yield Remark(
                    text, "title", self._where(say("a text box or page margin")), spot=f"{identity} margin"
                )
                continue
            merged = any(merge[:2] == place and merge.bottom > merge.top for merge in grid.merges)
            rows = self._of_forms([number for _, number in self._extents.get(place[0], ())])
            if place[0] in self._beside and not merged:
                rows = np.unique(self._beside[place[0]])
            where = self._where(say("the comment on {cell}", cell=cell_name(*place)))
            yield Remark(text, "note", where, rows, cells=(self._cell_name(*place),))


def _says_more(label: str) -> bool:
    name = read_label(label).quantity
    is_a_pair = "/" in name and all(map(key_of, name.split("/")))  # As 方位/倾角 is.
    extras = (
        understand(each).extra_words for each in paired(name) or (name.split("/") if is_a_pair else [name])
    )
    return any(words and not lexicon.pattern("forms.depths_alone").fullmatch(words) for words in extras)


def _names_a_pair(label: str, keys: set[str]) -> bool:
    """As 方位/倾角 and 孔数×孔深 do."""
    names = plain(label).replace("×", "/").split("/")
    return len(names) > 1 and all(names_one_of(name, keys) for name in names)

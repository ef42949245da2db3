"""The labels by which a taught form is recognised: the printed words that head its marked cells."""

import re
from collections.abc import Iterator, Sequence

from outburst.catalogue.spelling import plain
from outburst.reading.forms.facts import QUANTITY, is_title, named_in
from outburst.reading.forms.labels import (
    ABSENT,
    CIRCUMSTANCE,
    FIGURE,
    FILLER,
    MARK,
    NAME,
    PROMPT,
    READING,
    UNIT,
    read_label,
)
from outburst.reading.forms.layouts import MOST_LABELS, READING_NAMES, Mark, Position, cell_name
from outburst.reading.forms.sheets import FormSheet

_KNOWN = (NAME, READING, FILLER, UNIT)
LONGEST = 200


def identifying_labels(sheet: FormSheet, marks: Sequence[Mark]) -> dict[str, str]:
    """Only words that will be the same tomorrow: never a value, and nothing with a number that may change."""
    finder = _LabelFinder(sheet, marks)
    places = {*finder.headings(), *finder.beside_marks(), *finder.title(), *finder.first_of_footer()}
    labels = {cell_name(*place): finder.label_at(place) for place in sorted(places)}
    return dict([(name, text) for name, text in labels.items() if 0 < len(text) <= LONGEST][:MOST_LABELS])


class _LabelFinder:
    def __init__(self, sheet: FormSheet, marks: Sequence[Mark]) -> None:
        self.sheet = sheet
        self.marks = [mark for mark in marks if sheet.within(mark.area)]
        self.running = [mark.area for mark in self.marks if mark.runs == "down"]
        self.across = {mark.area.top for mark in self.marks if mark.runs == "across"}
        # The names over a grid's columns are read each time, and are printed all the same.
        self.values = [mark.area for mark in self.marks if (mark.key, mark.runs) != (READING_NAMES, "across")]

    def label_at(self, place: Position) -> str:
        """The printed part of a cell, if it has one."""
        text = self.sheet.rows[place[0]][place[1]] or ""
        label, is_a_value = read_label(text), any(area.holds(*place) for area in self.values)
        if not text or label.sort in (FIGURE, ABSENT):
            return ""
        if label.sort == PROMPT:
            prompt = plain(text).partition(":")[0]
            return "" if re.search(r"\d\d", prompt) else text if plain(text) == f"{prompt}:" else f"{prompt}:"
        if is_a_value:
            return ""
        is_printed = (
            label.sort in (*_KNOWN, MARK) or QUANTITY in dict(named_in(text)) or not re.search(r"\d", text)
        )
        return text if is_printed else ""

    def _filled(self, row: int) -> list[Position]:
        return [(row, column) for column, text in enumerate(self.sheet.rows[row]) if text]

    def _is_a_heading(self, row: int) -> bool:
        sorts = self.sheet.sorts[row].replace(" ", "")
        names_readings = READING in sorts and FIGURE not in sorts
        is_a_caption = len(sorts) == 1 and QUANTITY in dict(
            named_in("".join(filter(None, self.sheet.rows[row])))
        )
        tied = any(merge.top == row < merge.bottom for merge in self.sheet.grid.merges) and NAME in sorts
        return row in self.across or names_readings or is_a_caption or (tied and FIGURE not in sorts)

    def headings(self) -> Iterator[Position]:
        """The rows above whatever runs down. Words that nobody knows may head a column in the nearest."""
        tops = {area.top for area in self.running}
        for top in tops - {row for area in self.running for row in area.rows[1:]}:
            row = top - 1
            while row >= 0 and not any(row in area.rows for area in self.running):
                if not (self._is_a_heading(row) or (row == top - 1 and FIGURE not in self.sheet.sorts[row])):
                    break
                yield from (
                    place for place in self._filled(row) if self.sheet.sorts[row][place[1]] != CIRCUMSTANCE
                )
                row -= 1
        for row in self.across:
            yield from (
                place for place in self._filled(row) if self.sheet.sorts[row][place[1]] in (READING, MARK)
            )

    def beside_marks(self) -> Iterator[Position]:
        """The label to the left of a row or a single value, or the one that begins the value's own cell."""
        for mark in self.marks:
            row, column = mark.area[:2]
            if mark.runs == "down":
                continue
            before = [place for place in self._filled(row) if place[1] < column]
            if mark.runs == "across":
                yield from (
                    place
                    for place in before
                    if self.sheet.sorts[row][place[1]] in _KNOWN or place == before[-1]
                )
            elif mark.runs == "once" and self.sheet.sorts[row][column] == PROMPT:
                yield row, column
            elif mark.runs == "once":
                above = [(row - 1, column)] if row and self.sheet.sorts[row - 1][column] == NAME else []
                known = [
                    place for place in before[-1:] if self.sheet.sorts[row][place[1]] in (*_KNOWN, PROMPT)
                ]
                yield from known or (above if mark.measures else []) or before[-1:] * (not mark.part)

    def title(self) -> Iterator[Position]:
        """Unless it names a face, which another copy of the form will not."""
        for row in range(min((mark.area.top for mark in self.marks), default=0)):
            for _, column in self._filled(row)[:1]:
                text = self.sheet.rows[row][column] or ""
                if is_title(text) and "face" not in dict(named_in(text)):
                    yield row, column

    def first_of_footer(self) -> Iterator[Position]:
        """It shows where the rows of readings end, when a form has more or fewer."""
        for row in range(
            max([area.bottom + 1 for area in self.running], default=len(self.sheet.rows)),
            len(self.sheet.rows),
        ):
            for place in self._filled(row)[:1]:
                label = read_label(self.sheet.rows[row][place[1]] or "")
                if label.sort in (NAME, READING, PROMPT) and self.label_at(place):
                    yield place
                    yield from (
                        each for each in self._filled(row) if self.sheet.sorts[row][each[1]] == READING
                    )
                    return

"""From what is typed into the set-up page to a face's design."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec

from outburst.catalogue.spelling import plain
from outburst.cycles.holes import hole_name
from outburst.cycles.shifts import shift_key
from outburst.errors import InputError
from outburst.language import Text, in_lines, say
from outburst.library.boxes import listed_levels
from outburst.records.faces import Face
from outburst.rules.design import FaceDesign
from outburst.web.pages.face_setup import boxes
from outburst.web.pages.face_setup.boxes import Box, Fields

_BETWEEN_NUMBERS = re.compile(r"[,;、]|\s(?=[-+\d])")


class TypedSetUp:
    """Every box is read, so that all the ``problems`` show at once. The ``design`` has the sound ones."""

    def __init__(self, fields: Fields) -> None:
        self._fields = {name: typed.strip() for name, typed in fields.items() if typed.strip()}
        self.problems: list[Text] = []
        stated: dict[str, Any] = {"opening": {}, "shifts": self._shifts()}
        for group in boxes.GROUPS.values():
            stated |= self._group(group)
        stated |= {kind: self._pattern(kind) for kind in boxes.PATTERNS}
        stated |= {name: self._list(name) for name in boxes.LISTS}
        stated["names"] = list(dict.fromkeys(filter(None, [self._one(boxes.NAME), *stated["names"]])))
        self.design = self._checked(
            {name: value for name, value in stated.items() if value not in (None, [])}
        )
        self.holds_from = self._one(boxes.HOLDS_FROM)

    def face(self, number: int, simulated: bool) -> Face:
        if self.problems:
            raise InputError(in_lines(self.problems))
        closed = "closed" in self._fields
        return Face(
            design=self.design, holds_from=self.holds_from, closed=closed, simulated=simulated, number=number
        )

    def _checked(self, stated: dict[str, Any]) -> FaceDesign:
        if boxes.NAME.name not in self._fields:
            self.problems.insert(0, say("Give the face a name."))
        if stated.get("controlled_length") and "measures" not in stated:
            self.problems.append(say("A controlled length needs the pattern of the measure holes."))
            del stated["controlled_length"]
        if any("values" not in stretch for stretch in stated.get("geology", ())):
            self.problems.append(say("Give each stretch of geology a value, or empty its boxes."))
            del stated["geology"]
        try:
            return msgspec.convert(stated, FaceDesign, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(say("An option is not understood: {cause}.", cause=error)) from error

    def _read(self, box: Box, typed: str) -> Any:
        try:
            return box.read(typed)
        except InputError as error:
            self.problems.append(error.message)
            return None

    def _one(self, box: Box) -> Any:
        return self._read(box, self._fields[box.name]) if box.name in self._fields else None

    def _group(self, group: Sequence[Box], depth: int = 0) -> dict[str, Any]:
        """Nested by the boxes' paths from ``depth`` on. A group that lacks a needed box gives nothing."""
        values = {box.name: value for box in group if (value := self._one(box)) is not None}
        lacking = [box for box in group if box.needed and box.name not in values]
        if values and (blank := [box.title for box in lacking if box.name not in self._fields]):
            filled = next(box.title for box in group if box.name in values)
            self.problems.append(
                say("“{filled}” is filled in, so give this too: {blank}.", filled=filled, blank=blank)
            )
        nested: dict[str, Any] = {}
        for path, value in () if lacking else values.items():
            outer, _, inner = path.split(".", depth)[-1].partition(".")
            nested[outer] = nested.get(outer, {}) | {inner: value} if inner else value
        return nested

    def _list(self, name: str) -> list[Any]:
        rows = (self._group(row, depth=2) for row in boxes.rows_of(name, self._fields))
        return [row.get("text", row) for row in rows if row]

    def _shifts(self) -> list[str]:
        shifts = listed_levels(self._one(boxes.SHIFTS))
        if len(set(map(shift_key, shifts))) < len(shifts):
            self.problems.append(say("Two of the shifts are the same one. Name each once."))
        return list(shifts)

    def _pattern(self, kind: str) -> list[dict[str, Any]]:
        """A blank angle or dip is never taken as 0, which would give the longest advance."""
        own = [
            replace(box, title=say("{pattern}: {box}", pattern=boxes.PATTERNS[kind], box=box.title))
            for box in boxes.pattern_boxes(kind)
        ]
        if not any(box.name in self._fields for box in own):
            return []
        counted, *measured, named = own
        before, names = len(self.problems), self._hole_names(named)
        parts = {box.name.partition(".")[2]: self._numbers(box) for box in measured}
        count = self._one(counted) or max(map(len, [names, *parts.values()]))
        if any(len(each) not in (0, 1, count) for each in parts.values()) or len(names) not in (0, count):
            message = say(
                "{pattern}: there are {count}. Give one number for all, or one for each, "
                "and name all or none.",
                pattern=boxes.PATTERNS[kind],
                count=count,
            )
            self.problems.append(message)
        if len(self.problems) > before:
            return []
        parts |= {"hole": list(names)} if names else {}
        return [{part: each[at % len(each)] for part, each in parts.items()} for at in range(count)]

    def _hole_names(self, box: Box) -> tuple[str, ...]:
        names = listed_levels(self._fields.get(box.name))
        if len(set(map(hole_name, names))) < len(names):
            self.problems.append(say("{box}: name each hole once.", box=box.title))
        return names

    def _numbers(self, box: Box) -> list[Any]:
        typed = [
            each for each in _BETWEEN_NUMBERS.split(plain(self._fields.get(box.name, ""))) if each.strip()
        ]
        if not 0 < len(typed) <= boxes.MOST_HOLES:
            self.problems.append(
                say("{box}: type one number for all the holes, or one for each.", box=box.title)
            )
            return []
        return [self._read(box, each.strip()) for each in typed]

"""Numbers and lists as people type them into a box, on an English or a Chinese keyboard."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import msgspec
from msgspec import inspect

from outburst.catalogue.spelling import plain
from outburst.errors import InputError
from outburst.language import Message, Setting, Text, say

_SEPARATOR = re.compile("[,，、;；]")
_UNIT_SPELLINGS = {"m": ("m", "米"), "t": ("t/d", "t", "吨/日", "吨/天", "吨"), "°": ("°", "度")}


@dataclass(frozen=True)
class NumberBox:
    """A numeric option. Its field states any unit as ``Meta(extra={"unit": "m"})``.

    A box that is no option of the command line has a ``title``, by which a refusal names it.
    """

    name: str
    annotation: object
    bounds: inspect.IntType | inspect.FloatType
    unit: str
    title: Text | None = None

    def read(self, typed: str) -> object:
        """The option's own unit may follow the number. Any other is refused, and so is ``1,200``."""
        text = plain(typed).casefold().replace("。", ".")
        for spelling in _UNIT_SPELLINGS.get(self.unit, (plain(self.unit).casefold(),)):
            if text.endswith(spelling):
                text = text.removesuffix(spelling)
                break
        try:
            return msgspec.convert(self._number(text), self.annotation)
        except (ValueError, msgspec.ValidationError) as error:
            raise InputError(self._what_to_type(typed)) from error

    def _number(self, text: str) -> float:
        return int(text) if isinstance(self.bounds, inspect.IntType) else float(text)

    def _what_to_type(self, typed: str) -> Message:
        bounds = self.bounds
        wanted = say("a whole number") if isinstance(bounds, inspect.IntType) else say("a number")
        if self.unit:
            wanted = say("{number} in {unit}", number=wanted, unit=self.unit)
        limits = [
            f"{sign} {limit:.10g}"
            for sign, limit in ((">", bounds.gt), ("≥", bounds.ge), ("≤", bounds.le))
            if limit is not None
        ]
        if limits:
            wanted = say("{number} ({limits})", number=wanted, limits=limits)
        return say(
            '{setting} cannot be "{typed}". Type {wanted}, in digits.',
            setting=say("“{control}”", control=self.title) if self.title else Setting(self.name),
            typed=typed[:40],
            wanted=wanted,
        )


@cache
def number_boxes(kind: type[msgspec.Struct]) -> dict[str, NumberBox]:
    """The options of ``kind`` that take a number and nothing else, by name."""
    boxes = {}
    for field in msgspec.structs.fields(kind):
        found, unit = inspect.type_info(field.type), ""
        if isinstance(found, inspect.UnionType):
            stated = [each for each in found.types if not isinstance(each, inspect.NoneType)]
            found = found if stated[1:] else stated[0]
        if isinstance(found, inspect.Metadata):
            unit, found = (found.extra or {}).get("unit", ""), found.type
        if isinstance(found, inspect.IntType | inspect.FloatType):
            boxes[field.name] = NumberBox(field.name, field.type, found, unit)
    return boxes


def listed(names: str | Sequence[object] | None) -> tuple[str, ...]:
    """A list, or names between commas or semicolons."""
    if isinstance(names, str):
        names = [name for item in _SEPARATOR.split(names) if (name := item.strip())]
    return tuple(map(str, names or ()))


def listed_levels(levels: str | Sequence[object] | None) -> tuple[str, ...]:
    """There are always several levels, so where nothing else parts them, spaces do."""
    found = listed(levels)
    return tuple(found[0].split()) if isinstance(levels, str) and len(found) == 1 else found

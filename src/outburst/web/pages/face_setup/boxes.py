"""The boxes of the set-up page. A box is named by its path in a ``FaceDesign``, as in ``opening.date``."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Any

from msgspec import Meta, inspect

from outburst.catalogue import INDICATORS
from outburst.errors import InputError
from outburst.language import Text, say
from outburst.library.boxes import NumberBox
from outburst.records.chainages import read_chainage
from outburst.rules.cycle import statutory_cycle
from outburst.rules.design import Metres, Number, Slope

LONGEST_TEXT, MOST_HOLES = 100, 500
Fields = Mapping[str, str]


@dataclass(frozen=True)
class Box:
    """It takes text, a date, one of its ``options``, or a number within the bounds of ``takes``.

    A ``needed`` box must be filled in if any other of its group is.
    """

    name: str
    title: Text
    takes: Any = str
    unit: str = ""
    hint: Text = ""
    options: Mapping[str, Text] = field(default_factory=dict)
    needed: bool = False
    is_chainage: bool = False

    @property
    def is_date(self) -> bool:
        return self.takes is date

    def read(self, typed: str) -> Any:
        if self.options and typed not in self.options:
            raise InputError(say("{box}: choose from the list.", box=self.title))
        if len(typed) > LONGEST_TEXT:
            raise InputError(say("{box}: at most {most} characters.", box=self.title, most=LONGEST_TEXT))
        if self.takes is str:
            return typed
        return self._day(typed) if self.is_date else self._number(typed)

    def _day(self, typed: str) -> date:
        try:
            return date.fromisoformat(typed)
        except ValueError as error:
            raise InputError(say("{box}: type a date such as 2024-03-05.", box=self.title)) from error

    def _number(self, typed: str) -> object:
        stake = read_chainage(typed) if self.is_chainage else None
        bounds: Any = inspect.type_info(self.takes)
        box = NumberBox(self.name, self.takes, bounds, self.unit, self.title)
        return box.read(str(stake.metres) if stake and not stake.datum else typed)


def _between(least: float, most: float) -> Any:
    return Annotated[float, Meta(ge=least, le=most)]


def _chainage(name: str, title: Text, needed: bool = False) -> Box:
    return Box(name, title, Number, "m", needed=needed, is_chainage=True)


def _lead(name: str, title: Text) -> Box:
    rules = statutory_cycle()
    heading, longwall = (getattr(face, name).value for face in (rules.heading, rules.longwall))
    hint: Text = f"{heading:g}"
    if longwall != heading:
        hint = say("{heading}; longwall {longwall}", heading=heading, longwall=longwall)
    return Box(name, title, _between(min(heading, longwall), 3000), "m", hint)


def _geological(key: str) -> Box:
    if (indicator := INDICATORS.get(key)) is None:
        return Box(f"values.{key}", key, Number)
    takes = _between(*indicator.possible) if indicator.possible else Number
    return Box(f"values.{key}", indicator.name, takes, indicator.unit)


FACE_TYPES = {"heading": say("heading"), "longwall": say("longwall"), "uncovering": say("uncovering a seam")}
_RESULTS = {"unknown": say("Not known"), "clear": say("Below the limits"), "danger": say("In danger")}
_DEBTS = {
    "nothing": say("Nothing"),
    "measures": say("Measures"),
    "regional_measures": say("Regional measures"),
}
_REGIMES = {"local": say("A prediction every cycle"), "verification": say("Regional verification")}
_PROBINGS = {"probe_hole": say("Probe holes"), "geophysics": say("Geophysics")}
_DIRECTIONS = {"rises": say("It rises"), "falls": say("It falls")}
_ORIGINS = {"false": say("Original"), "true": say("Residual, after drainage")}
_INTERVAL = Annotated[float, Meta(gt=0, le=statutory_cycle().verify_at_most.value)]
_GEOLOGY = ("gas_pressure", "gas_content", "firmness", "delta_p", "depth", "ground_stress")

NAME = Box("name", say("Name of the face"), hint=say("as the forms write it"))
SHIFTS = Box("shifts", say("Shifts of a day, in order"), hint=say("the usual order"))
HOLDS_FROM = Box("holds_from", say("The change holds from"), date)
GROUPS = {
    "face": (
        Box("type", say("face type"), options=FACE_TYPES),
        Box("seam", say("seam")),
    ),
    "opening": (
        Box("opening.result", say("Its result"), options=_RESULTS),
        Box("opening.date", say("Its date"), date),
        _chainage("opening.chainage", say("Its chainage")),
        Box("opening.owed", say("Still owed"), options=_DEBTS),
    ),
    "leads": (
        _lead("prediction_lead", say("Prediction lead")),
        _lead("check_lead", say("Effect check lead")),
        _lead("measure_lead", say("Measure lead")),
        _lead("disturbed_lead", say("Measure lead in disturbed ground")),
    ),
    "size": (
        Box("thickness", say("Thickness of the seam"), Metres, "m"),
        Box("seam_dip", say("Dip of the seam"), _between(0, 90), "°"),
        Box("length", say("Length of a longwall"), Metres, "m"),
        Box("controlled_length", say("Length that the measures control"), Metres, "m"),
    ),
    "regime": (
        Box("regime", say("Regime"), options=_REGIMES),
        Box("verify_every", say("Two verifications in every"), _INTERVAL, "m"),
        Box("probing", say("Probing ahead by"), options=_PROBINGS),
        Box("region", say("Name of the region")),
    ),
    "start": (
        Box("start.x", say("X, to the north"), Number, "m", needed=True),
        Box("start.y", say("Y, to the east"), Number, "m", needed=True),
        _chainage("start.chainage", say("Chainage of that point")),
    ),
    "course": (
        Box("bearing", say("Bearing of the advance"), _between(0, 360), "°"),
        Box("chainage", say("Chainage, as the face advances"), options=_DIRECTIONS),
    ),
}
# Each of these is a list, with a row of boxes for each item.
LISTS = {
    "names": (Box("text", say("Another name")),),
    "structures": (
        Box("name", say("Fault, fold or other")),
        _chainage("chainage", say("From chainage"), needed=True),
        _chainage("end", say("To chainage")),
        Box("throw", say("Throw"), Metres, "m"),
    ),
    "geology": (
        _chainage("start", say("From chainage")),
        _chainage("end", say("To chainage")),
        Box("residual", say("Original or residual"), options=_ORIGINS, needed=True),
        Box("date", say("Measured on"), date),
        *map(_geological, _GEOLOGY),
    ),
    "sensors": (Box("text", say("Sensor")),),
}
PATTERNS = {
    "prediction": say("Prediction holes"),
    "measures": say("Measure holes"),
    "effect_check": say("Effect check holes"),
}
HOLE_COUNT = Box("count", say("Number of holes"), Annotated[int, Meta(ge=1, le=MOST_HOLES)])
HOLE_NAMES = Box("hole", say("Their names"), hint="1, 2, 3")
# Each takes one number for all the holes, or one for each.
HOLE_PARTS = (
    Box("depth", say("Depths"), Metres, "m"),
    Box("angle", say("Angles off the advance"), Slope, "°"),
    Box("dip", say("Dips"), Slope, "°"),
)


def within(path: str, boxes: Iterable[Box]) -> list[Box]:
    return [replace(box, name=f"{path}.{box.name}") for box in boxes]


def pattern_boxes(kind: str) -> list[Box]:
    return within(kind, (HOLE_COUNT, *HOLE_PARTS, HOLE_NAMES))


def rows_of(name: str, fields: Fields, blank: bool = False) -> list[Sequence[Box]]:
    """The rows of a list that have anything in them, and perhaps a ``blank`` one after them."""
    paths = [found for each in fields if (found := re.fullmatch(rf"{name}\.(\d{{1,4}})\.(.+)", each))]
    numbers = sorted({int(path[1]) for path in paths})
    numbers += [max(numbers, default=-1) + 1] if blank else []
    # A rule file or a program may have given other indicators, which an amendment must not lose.
    keys = dict.fromkeys(path[2].removeprefix("values.") for path in paths if path[2].startswith("values."))
    boxes = [*LISTS[name], *(_geological(key) for key in keys if key not in _GEOLOGY)]
    return [within(f"{name}.{number}", boxes) for number in numbers]

"""An entry as the text of a grid, and the entry that results when that text is edited.

Only what was changed is applied, so an entry keeps whatever the grid does not show. A new test is an edit of
a blank one.
"""

from dataclasses import dataclass, field
from datetime import date, time
from typing import Any, TypeVar

from msgspec import structs

from outburst.catalogue import INDICATORS
from outburst.errors import InputError
from outburst.importers.grid_holes import GridHole, edited_holes, grid_hole, number_in, text_of
from outburst.importers.tables import FURTHEST
from outburst.importers.typed_words import with_words
from outburst.language import Text, say
from outburst.records.chainages import read_chainage
from outburst.records.entries import KIND_NAMES, Drilling, Entry, FaceTest, Interval, Measures, Occasion
from outburst.rules import Rulebook
from outburst.rules.circumstances import CIRCUMSTANCES

SomeEntry = TypeVar("SomeEntry", bound=Entry)
CHOICES = ("face_type", "wet", "structural_zone")
TICKS = ("precursors", "outburst", "declared_danger", "r_method")
# The figures that a sheet may state, with the catalogue's key for each.
FIGURES = {
    "allowance": "allowed_advance",
    "lead": "lead",
    "measure_lead": "lead",
    "projection": "projection",
    "measure_projection": "projection",
    "driven": "advance",
    "remaining": "remaining_advance",
    "hole_count": "hole_count",
    "seam_dip": "seam_dip",
    "face_length": "face_length",
    "structure_ahead": "structure_ahead",
}
_LABELS = ("face", "seam", "shift")
_PEOPLE = {"tester": "tester", "reviewer": "reviewer", "notes": "opinion"}
BOXES = ("kind", "date", "time", "chainage", *_LABELS, *CHOICES, *TICKS, *FIGURES, *_PEOPLE)
_TITLES = {
    "time": say("Time"),
    "tester": say("Measured by"),
    "reviewer": say("Checked by"),
    "measure_lead": say("Lead of the measure holes (m)"),
    "measure_projection": say("Shortest projection of the measure holes (m)"),
}
_STATES = {"true": True, "false": False, "unknown": None}


@dataclass
class Grid:
    """``boxes`` has the keys of ``BOXES`` and, for an indicator, ``other.KEY`` (a reading of the face),
    ``limit.KEY`` and ``quoted.KEY``. ``mended`` are the places of the entry's flaws that no longer apply.
    """

    boxes: dict[str, str] = field(default_factory=dict)
    holes: list[GridHole] = field(default_factory=list)
    mended: frozenset[int] = frozenset()


def grid_of(entry: Entry) -> Grid:
    occasion, stated = entry.occasion, entry.stated
    boxes = {
        "kind": getattr(entry, "kind", None),
        "date": occasion.day and occasion.day.isoformat(),
        "time": None if occasion.hour is None else _clock(occasion.hour),
        "chainage": occasion.chainage and f"{occasion.chainage.datum}{text_of(occasion.chainage.metres)}",
        **{name: getattr(occasion, name) for name in _LABELS},
        **{name: _state_text(name, entry) for name in (*CHOICES, *TICKS)},
        **{name: text_of(getattr(stated, name)) for name in FIGURES},
        **{name: getattr(entry.people, own) for name, own in _PEOPLE.items()},
        **{
            f"other.{key}": _reading_text(value) for key, value in entry.readings.items() if key in INDICATORS
        },
        **{f"limit.{key}": text_of(value) for key, value in stated.limits.items()},
        **{f"quoted.{key}": text_of(value) for key, value in stated.quoted.items()},
    }
    holes = list(map(grid_hole, entry.holes)) if isinstance(entry, Drilling) else []
    return Grid({name: " ".join(text.split()) for name, text in boxes.items() if text}, holes)


def _clock(hour: float) -> str:
    return "{:02}:{:02}".format(*divmod(round(hour * 60) % 1440, 60))


def _state_text(name: str, entry: Entry) -> str:
    state = entry.circumstances.get(name, "")
    if name in TICKS:
        return "unknown" if state is None else "true" if state else ""
    return "" if state is None else str(state).lower()


def _reading_text(reading: float | Interval) -> str:
    if not isinstance(reading, Interval):
        return text_of(reading)
    ends = dict.fromkeys(text_of(end) for end in (reading.low, reading.high) if end is not None)
    return "~".join(ends) + "?" * reading.unsure


def edited(entry: SomeEntry, typed: Grid, rules: Rulebook) -> SomeEntry:
    shown = grid_of(entry).boxes
    changed = {
        name: text
        for name in (*shown, *typed.boxes)
        if (text := typed.boxes.get(name, "")) != shown.get(name, "")
    }
    people = {own: changed[name] for name, own in _PEOPLE.items() if name in changed}
    new: Any = structs.replace(
        entry,
        occasion=_occasion(entry.occasion, changed),
        readings=_readings(entry, changed),
        circumstances=_circumstances(entry, changed),
        stated=_stated(entry, changed),
        people=structs.replace(entry.people, **people),
        flaws=tuple(flaw for at, flaw in enumerate(entry.flaws) if at not in typed.mended),
    )
    if isinstance(entry, Drilling):
        new = structs.replace(new, holes=edited_holes(entry.holes, typed.holes))
        new = _of_kind(new, changed["kind"]) if "kind" in changed else new
    return with_words(new, changed, rules)


def _of_kind(entry: Drilling, kind: Any) -> FaceTest | Measures:
    if kind not in KIND_NAMES:
        raise InputError(say("Choose the kind of test."))
    own = {name: getattr(entry, name) for name in Drilling.__struct_fields__}
    return Measures(**own) if kind == "measures" else FaceTest(kind=kind, **own)


def _occasion(occasion: Occasion, changed: dict[str, str]) -> Occasion:
    new: dict[str, Any] = {name: changed[name] or None for name in _LABELS if name in changed}
    try:
        if "date" in changed:
            new |= {"day": date.fromisoformat(changed["date"]), "written_date": None}
        if "time" in changed:
            clock = time.fromisoformat(changed["time"]) if changed["time"] else None
            new["hour"] = clock and clock.hour + clock.minute / 60
    except ValueError:
        raise InputError(say("Give the date as 2024-03-01, and any time as 08:30.")) from None
    if "chainage" in changed:
        new["chainage"] = read_chainage(changed["chainage"])
        if changed["chainage"] and not new["chainage"]:
            raise InputError(say("Give the chainage in metres, such as 120.5 or K1+035."))
    return structs.replace(occasion, **new)


def _by_indicator(changed: dict[str, str], prefix: str) -> dict[str, float | None]:
    typed = {name.removeprefix(prefix): text for name, text in changed.items() if name.startswith(prefix)}
    return {key: number_in(text, key) for key, text in typed.items()}


def _readings(entry: Entry, changed: dict[str, str]) -> dict[str, float | Interval]:
    readings = entry.readings | _by_indicator(changed, "other.")
    return {key: value for key, value in readings.items() if value is not None}


def _circumstances(entry: Entry, changed: dict[str, str]) -> dict[str, Any]:
    circumstances = dict(entry.circumstances)
    for name in changed.keys() & {*CHOICES, *TICKS}:
        circumstances.pop(name, None)
        if text := changed[name]:
            circumstances[name] = _STATES.get(text, text)
            if circumstances[name] not in CIRCUMSTANCES[name].values:
                raise InputError(say("An option is not understood: {cause}.", cause=f"{name}={text}"))
    return circumstances


def _stated(entry: Entry, changed: dict[str, str]) -> Any:
    """A figure that is blanked stays as it was, since each of them can only shorten an advance."""
    figures: dict[str, Any] = {
        name: number_in(changed[name], key) for name, key in FIGURES.items() if changed.get(name)
    }
    if not 0 <= figures.get("driven", 0) <= FURTHEST:
        raise InputError(say("An advance is a number of metres from 0 to {most}.", most=FURTHEST))
    filled = {name: text for name, text in changed.items() if text}
    figures["limits"] = entry.stated.limits | _by_indicator(filled, "limit.")
    figures["quoted"] = entry.stated.quoted | _by_indicator(filled, "quoted.")
    return structs.replace(entry.stated, **figures)


def box_title(name: str) -> Text:
    """What one of a grid's boxes is called, with its unit."""
    group, _, key = name.rpartition(".")
    if key in CIRCUMSTANCES and key != "kind":
        return say("wet sample") if key == "wet" else CIRCUMSTANCES[key].title
    if key in _TITLES:
        return _TITLES[key]
    indicator = INDICATORS[FIGURES.get(key, key)]
    title = (
        say("{name} ({unit})", name=indicator.name, unit=indicator.unit) if indicator.unit else indicator.name
    )
    if group == "limit":
        return say("The sheet's limit for {name}", name=indicator.symbol)
    return say("{name} quoted in words", name=indicator.symbol) if group == "quoted" else title

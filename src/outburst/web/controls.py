"""What the pages call each setting that a message may name, and which pages offer it."""

from dataclasses import dataclass

from outburst import catalogue
from outburst.language import Placeholder, Setting, Text, say
from outburst.regions.options import OPTIONS

_READING = ("sheet", "region", "import", "train", "sensors")


@dataclass(frozen=True)
class Control:
    """``pages`` are named by the first part of their address."""

    title: Text
    pages: tuple[str, ...]


CONTROLS = {
    "map": Control(say("Understood as"), _READING),
    "unit": Control(say("Unit"), _READING),
    "sheet": Control(say("Sheet"), _READING),
    "encoding": Control(say("Text encoding"), _READING),
    "by_face": Control(say("Judge together"), ("sheet",)),
    "by_row": Control(say("Each row alone"), ("sheet",)),
    "alarm_at": Control(say("Alarm threshold"), ("face", "sheet", "region")),
    "target": Control(say("Forecast this"), ("train",)),
    "columns": Control(say("Use as input"), ("train",)),
    "direction": Control(say("Direction"), ("train",)),
    "order": Control(say("Order of levels"), ("train",)),
    "no_outburst": Control(say("Level for no outburst"), ("train",)),
    "blank_outcome": Control(say("A blank outcome"), ("train",)),
    "seed": Control(say("Seed"), ("train",)),
    "group": Control(say("Hold out whole groups"), ("train",)),
    "time": Control(say("Score on later rows, by"), ("train",)),
    "column": Control(say("Sensors"), ("sensors",)),
    "interval": Control(say("Seconds between readings"), ("sensors",)),
    "place": Control(say("Where the sensor hangs"), ("sensors",)),
    "good_status": Control(say("Statuses that mean working"), ("sensors",)),
    "day_first": Control(say("Day first"), ("sensors",)),
    "month_first": Control(say("Month first"), ("sensors",)),
    **{name: Control(option.title, ("region",)) for name, option in OPTIONS.items()},
    "events_map": Control(say("Register's column"), ("region",)),
    "rules": Control("rules.toml", _READING),
}


@dataclass(frozen=True)
class Page:
    """The interface in which a page's messages are shown."""

    name: str

    @classmethod
    def at(cls, path: str) -> "Page":
        name = path.lstrip("/").partition("/")[0]
        # A job's report advises on the form that started it.
        return cls("train" if name == "jobs" else name)

    def offers(self, setting: Setting) -> bool:
        return setting.name in CONTROLS and self.name in CONTROLS[setting.name].pages

    def word(self, setting: Setting) -> Text:
        if setting.name not in CONTROLS:
            return setting.as_option()
        title, value = CONTROLS[setting.name].title, setting.value
        if not value or isinstance(value, Placeholder):
            return say("“{control}”", control=title)
        answer = self._meaning(str(value)) if setting.name == "map" else value
        return say("“{control}: {answer}”", control=title, answer=answer)

    def _meaning(self, key: str) -> Text:
        return SENSOR_MEANINGS.get(key, key) if self.name == "sensors" else meaning_name(key)


SENSOR_MEANINGS = {
    "methane": say("Watch as methane"),
    "date": say("Time of the reading"),
    "ignore": say("Set aside"),
}


def meaning_name(key: str) -> Text:
    """An answer to "Understood as", as the list words it."""
    meaning = catalogue.understand(key)
    if meaning.indicator is None:
        return say("Set it aside")
    return say("residual {name}", name=meaning.indicator.name) if meaning.residual else meaning.indicator.name

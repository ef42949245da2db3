"""What the pages call each setting that a message may name, and which pages offer it."""

from dataclasses import dataclass

from outburst import catalogue
from outburst.language import Placeholder, Setting, Text, say
from outburst.library.keywords import CompareKeywords, FitKeywords, TrainKeywords
from outburst.library.region import RegionKeywords
from outburst.library.watch import WatchKeywords
from outburst.options import options_of
from outburst.regions.options import UnitOptions

OPTIONS = options_of(*CompareKeywords.__mro__, *RegionKeywords.__mro__, WatchKeywords)
# With the settings that are no keyword of their own: two opposites, and the rule file.
TITLES: dict[str, Text] = {name: option.title for name, option in OPTIONS.items() if option.title} | {
    "by_row": say("Each row alone"),
    "month_first": say("Month first"),
    "rules": "rules.toml",
}
_READING = ("map", "unit", "sheet", "encoding", "rules")
# By the first part of the page's address.
_OFFERED = {
    "face": ("alarm_at",),
    "sheet": (*_READING, "by_face", "by_row", "alarm_at"),
    "import": _READING,
    "region": (*_READING, *options_of(UnitOptions, RegionKeywords), "alarm_at"),
    "train": (*_READING, *options_of(FitKeywords, TrainKeywords), "time"),
    "sensors": (*_READING, *options_of(WatchKeywords), "month_first"),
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
        return setting.name in TITLES and setting.name in _OFFERED.get(self.name, ())

    def word(self, setting: Setting) -> Text:
        if setting.name not in TITLES:
            return setting.as_option()
        title, value = TITLES[setting.name], setting.value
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

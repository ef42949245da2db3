"""Where each sensor hangs, which sets its limits."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from outburst.catalogue.spelling import fold, plain
from outburst.rules.sensor_limits import PlaceLimits, SensorRules, statutory_sensor_rules

# In this order, each phrase is taken out of the name: a main return is not also a return.
_PHRASES = (
    (
        "main_return",
        r"总回风?巷?|(矿井|全矿|一翼|主要?|主扇)回风|(?<![进入])回?风[立斜]?井|回风[立斜]井|风硐"
        r"|\b((main( fan)?|total|mine) return|return shaft|upcast)",
    ),
    (
        "drilling",
        r"(钻机|钻孔|打钻|钻场)(施工|作业)?[处点]?的?下风[侧口]?|\bdown(wind|stream) (of )?(the )?drill\w*",
    ),
    ("face", r"(上|回风)隅角|\b(upper|return|top) corner"),
    ("intake", r"[进入]风|进顺|下隅角|\b(intake|inlet|fresh air)"),
    ("return", r"回风|回顺|中部|\b(return|tail ?gate|mid(dle)?\b)"),
    ("face", r"工作面|[综采掘][采掘放进煤]?面|迎头|掌子面|\b(face|longwall|heading)\b"),
)
# "Face 21051, belt road" and "face T3" say whose sensor it is, and not that it hangs at the face.
_ELSEWHERE = re.compile(
    r"巷|顺槽|[运机轨]顺|硐室|风|\b(road|gate|main ?gate|entry|belt|outbye?)|\bt ?[2-9]\b"
)
# The return of a face or a district. With any other word, as in 东翼回风巷, it may be a main one.
_LOCAL_RETURN = re.compile(
    r"工作面|[综采掘][采掘放进煤]?面|掘进|[采盘]区|回顺|顺槽|中部"
    r"|\b(face|longwall|heading|panel|district|lw|tail ?gate|mid)"
    r"|^(回风|[巷道流侧]|甲烷|瓦斯|[高低]?浓度|传感器|探头|激光|环境|监测|实时|最大|平均|值|\W"
    r"|\b(return|air(way|flow)?|methane|gas|sensor|value|reading|concentration|max|mean|min|ppm|lel|vol"
    r"|[a-z]{0,2}\d[a-z\d]*)\b)*+$"
)
PLACE_WORD = re.compile("|".join(phrase for _, phrase in _PHRASES))


class Placement(NamedTuple):
    """``basis`` is ``stated`` by the user, ``rules`` for the mine's file, ``name``, or ``unknown``.

    ``stricter`` is another place that the sensor may be in. One whose place is unknown has a face's limits.
    """

    limits: PlaceLimits
    basis: str
    stricter: PlaceLimits | None = None


@dataclass(frozen=True)
class Placing:
    """``stated`` gives places by sensor. ``general`` is for all sensors, but loosens no sensor's own."""

    rules: SensorRules = field(default_factory=statutory_sensor_rules)
    general: str | None = None
    stated: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for place in filter(None, (self.general, *self.stated.values())):
            self.rules.at(place)

    def of(self, names: Sequence[str], titles: Sequence[str] = ()) -> Placement:
        """``names`` are the sensor's whole name, and then its parts: number, location, header.

        ``titles`` are about the whole export, so a place in them may or may not be this sensor's.
        """
        if stated := self._listed(self.stated, names):
            return Placement(stated, "stated")
        found = [Placement(self.rules.at(self.general), "stated")] if self.general else []
        if listed := self._listed(self.rules.places, names):
            return min([*found, Placement(listed, "rules")], key=lambda each: each.limits.leniency)
        words = " ".join(names[1:])
        named, possible = places_named(words), [place for title in titles for place in places_named(title)]
        if not found and not named:
            possible = list(self.rules.limits)
        elif not found and "return" in named and not _LOCAL_RETURN.search(words_apart(words)):
            possible.append("main_return")
        found += [Placement(self.rules.at(place), "name") for place in named]
        limits, basis, _ = min(
            found, key=lambda each: each.limits.leniency, default=Placement(self.rules.at("face"), "unknown")
        )
        strictest = min([limits, *map(self.rules.at, possible)], key=lambda each: each.alarm)
        return Placement(limits, basis, None if strictest is limits else strictest)

    def _listed(self, places: Mapping[str, str], names: Sequence[str]) -> PlaceLimits | None:
        by_spelling = {fold(sensor): place for sensor, place in places.items()}
        return next((self.rules.at(by_spelling[key]) for key in map(fold, names) if key in by_spelling), None)


def places_named(name: str) -> list[str]:
    """The places that a name's words state. Mines number sensors freely, so a number states none.

    >>> places_named("T2 21051工作面回风巷"), places_named("总回风巷"), places_named("21051工作面运输巷")
    (['return'], ['main_return'], [])
    """
    text, places = words_apart(name), []
    for place, phrase in _PHRASES[:-1]:
        text, count = re.subn(phrase, " ", text)
        places += [place] * bool(count)
    *before, after = re.sub(_PHRASES[-1][1], "\n", text).split("\n")
    if before and not _ELSEWHERE.search(after) and not re.search(r"\bt ?[2-9]\b", text):
        places += ["face"] if places in ([], ["drilling"]) else []
    return places


def words_apart(name: str) -> str:
    """Lower case, with spaces wherever ``\\b`` would miss the edge of a Latin word: ``T1_Face甲烷``."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", plain(name[:500])).casefold()
    return re.sub(
        r"(?<=[一-鿿])(?=[a-z\d])|(?<=[a-z\d])(?=[一-鿿])|(?<=[a-z]{3})(?=\d)|(?<=\d)(?=[a-z]{3})", " ", text
    )

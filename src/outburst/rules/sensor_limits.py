"""The limits for methane sensors at each place, and what a mine's rule file adds to them."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from outburst.errors import InputError
from outburst.language import Bilingual, Message, say

_LIMITS = ("alarm", "power_cut", "restore")
_Concentration = Annotated[float, Meta(gt=0, le=100)]


@dataclass(frozen=True)
class PlaceLimits:
    """In % CH4. A place where no power is cut has infinite ``power_cut`` and ``restore``."""

    place: str
    name: Bilingual
    alarm: float
    power_cut: float = math.inf
    restore: float = math.inf

    @property
    def leniency(self) -> tuple[float, float]:
        """Sorts places from the strictest."""
        return self.alarm, self.power_cut

    def to_json(self) -> dict[str, Any]:
        limits = {name: getattr(self, name) for name in _LIMITS}
        return {"place": self.place} | {
            name: limit if math.isfinite(limit) else None for name, limit in limits.items()
        }


class OwnLimits(Struct, forbid_unknown_fields=True, frozen=True):
    alarm: _Concentration | None = None
    power_cut: _Concentration | None = None
    restore: _Concentration | None = None


class SensorSection(Struct, forbid_unknown_fields=True, frozen=True):
    """A rule file's ``[sensors]``: sensors' places, places' stricter limits, and points not to watch."""

    places: dict[str, str] = {}
    limits: dict[str, OwnLimits] = {}
    set_aside: tuple[str, ...] = ()


@dataclass(frozen=True)
class SensorRules:
    """``places`` gives sensors, by name, their keys in ``limits``. ``set_aside`` is for upload files."""

    source: Bilingual
    edition: str
    article: str
    limits: Mapping[str, PlaceLimits]
    places: Mapping[str, str] = field(default_factory=dict)
    set_aside: tuple[str, ...] = ()

    @property
    def citation(self) -> Message:
        return say(
            "{source}, {edition} edition, Art. {article}",
            source=self.source,
            edition=self.edition,
            article=self.article,
        )

    @property
    def lowest_alarm(self) -> float:
        return min(limits.alarm for limits in self.limits.values())

    def at(self, place: str) -> PlaceLimits:
        key = place.strip().lower().replace("-", "_").replace(" ", "_")
        if key not in self.limits:
            raise InputError(
                say('There is no place "{place}". Choose from: {places}.', place=place, places=[*self.limits])
            )
        return self.limits[key]

    def with_own(self, section: SensorSection) -> "SensorRules":
        limits = dict(self.limits)
        for place, own in section.limits.items():
            statutory = self.at(place)
            limits[statutory.place] = _tightened(statutory, own)
        places = {sensor: self.at(place).place for sensor, place in section.places.items()}
        return replace(self, limits=limits, places=places, set_aside=section.set_aside)


@cache
def statutory_sensor_rules() -> SensorRules:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    limits = {key: entry | {"place": key} for key, entry in data.pop("places").items()}
    return SensorRules(
        Bilingual(**data["source"]),
        data["edition"],
        data["article"],
        msgspec.convert(limits, dict[str, PlaceLimits]),
    )


def _tightened(statutory: PlaceLimits, own: OwnLimits) -> PlaceLimits:
    stated = {name: limit for name in _LIMITS if (limit := getattr(own, name)) is not None}
    if any(limit > getattr(statutory, name) for name, limit in stated.items()):
        raise InputError(
            say(
                "A mine's sensor limits for {place} cannot be above the statutory ones.",
                place=statutory.place,
            )
        )
    limits = replace(statutory, **stated)
    if math.isinf(limits.power_cut):
        return limits
    # A cut is never left without an alarm, and power never comes back while the alarm stands.
    alarm = min(limits.alarm, limits.power_cut)
    return replace(limits, alarm=alarm, restore=min(limits.restore, alarm))

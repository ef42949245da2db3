"""An export's columns gathered into sensors, each with its own statuses, units and limits."""

import re
from dataclasses import dataclass, field

from outburst import catalogue
from outburst.catalogue.spelling import fold, squash
from outburst.errors import InputError
from outburst.language import Setting, say
from outburst.reading.grid import excerpt
from outburst.reading.layout import Body
from outburst.reading.table import no_such_column, position, unique_names
from outburst.sensors.exports.names import (
    MAXIMUM,
    MEAN,
    METHANE,
    STATISTICS,
    stem,
)
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.roles import NAME_HEADERS, SENSOR_WORD, SITE_HEADER, SUFFIXES, Role, guess_role
from outburst.sensors.exports.statuses import ALARM_WORD
from outburst.sensors.exports.timestamps import Timestamps
from outburst.sensors.places import words_apart

_GENERIC = re.compile(
    rf"{SENSOR_WORD}|数据|运行|工作$|通[讯信]|是否|报警|断电|复电|\b(data|alarm|trip|power|cut|upper|high)\b|\(.*\)"
)
_WORD = re.compile(r"[一-鿿]|[^\W一-鿿]+")
_READINGS = (Role.METHANE, Role.OTHER, Role.SET_ASIDE, Role.UNKNOWN)
_ATTACHED = (Role.UNIT, Role.SETTING, Role.STATUS, Role.REMARK)


@dataclass(frozen=True)
class Gauge:
    """One sensor's columns. The highest of ``values`` meets the limits; ``level`` gives the slope."""

    name: str
    values: tuple[int, ...]
    level: int
    attached: dict[Role, list[int]] = field(compare=False)


@dataclass(frozen=True)
class SensorColumns:
    """Positions among a body's columns. ``sensors`` are the names that the user chose among the rows."""

    headers: list[str]
    roles: dict[int, Role]
    gauges: list[Gauge]
    names: list[int]
    sensors: list[str]

    def having(self, *roles: Role) -> list[int]:
        return [at for at, role in self.roles.items() if role in roles]

    @property
    def identifying(self) -> list[int]:
        """The columns that tell sensors apart. A row that is blank in the first has no name of its own."""
        return list(dict.fromkeys([*self.names, *self.having(Role.NAME, Role.LABEL, Role.TYPE)]))

    def locates(self, at: int) -> bool:
        return re.fullmatch(f"{NAME_HEADERS[-1]}|{SITE_HEADER}", squash(self.headers[at])) is not None


def assign_roles(body: Body, options: ExportOptions, stamps: Timestamps) -> SensorColumns:
    headers = unique_names(
        header or f"[{letter}]" for header, letter in zip(body.headers, body.letters, strict=True)
    )
    roles = _guessed_roles(body, headers, stamps)
    sensors_in_rows = any(role in (Role.NAME, Role.TYPE, Role.LABEL) for role in roles.values())
    mapped, unmatched = _mapped_roles(options, headers)
    roles |= mapped
    named = {name: _named(name, headers, roles) for name in options.columns}
    chosen = [at for found in named.values() for at in found]
    sensors = [name for name, found in named.items() if not found]
    if not sensors_in_rows and (absent := unmatched + sensors):
        raise no_such_column(body.origin, absent[0], headers)
    values = [at for at, role in roles.items() if role in (Role.METHANE, Role.UNKNOWN) or at in chosen]
    groups = _groups(values, headers)
    watched = _watched(groups, roles, chosen, body)
    unwatched = Role.SET_ASIDE if chosen else Role.UNKNOWN
    for group in groups:
        roles |= dict.fromkeys(group, Role.METHANE if group in watched else unwatched)
    gauges = [_gauge(group, headers, roles) for group in watched]
    roles |= _roles_of_unattached(gauges, headers, roles)
    return SensorColumns(headers, roles, gauges, _name_columns(headers, roles), sensors)


def _guessed_roles(body: Body, headers: list[str], stamps: Timestamps) -> dict[int, Role]:
    """Of every column but those that time the rows. Other times are harmless, unless they are an alarm's."""
    times = [at for at in stamps.reserved if not ALARM_WORD.search(words_apart(headers[at]))]
    return {
        at: Role.HARMLESS if at in times else guess_role(body.headers[at], body.columns[at])
        for at in range(len(headers))
        if at not in stamps.columns
    }


def _mapped_roles(options: ExportOptions, headers: list[str]) -> tuple[dict[int, Role], list[str]]:
    """The roles that the user gave to columns, and the names given that are no column's."""
    roles, unmatched = {}, []
    for key, role in (("ignore", Role.SET_ASIDE), (METHANE.key, Role.METHANE)):
        for name in options.mapped_to(key):
            if (at := position(name, headers)) is None:
                unmatched.append(name)
            else:
                roles[at] = role
    return roles, unmatched


def _roles_of_unattached(gauges: list[Gauge], headers: list[str], roles: dict[int, Role]) -> dict[int, Role]:
    """A status, unit or limit of a column that is not watched shares that column's fate."""
    attached = {at for gauge in gauges for each in gauge.attached.values() for at in each}
    fates = {}
    for at, role in roles.items():
        if role in _ATTACHED and at not in attached:
            owner_roles = [roles[owner] for owner in _owners(at, headers, roles)]
            fates[at] = Role.UNKNOWN if Role.UNKNOWN in owner_roles else Role.SET_ASIDE
    return fates


def _name_columns(headers: list[str], roles: dict[int, Role]) -> list[int]:
    """The code, the name and the location, in that order; or else any column that names a site."""
    naming = [at for at, role in roles.items() if role is Role.NAME]
    return [
        at for pattern in NAME_HEADERS for at in naming if re.fullmatch(pattern, squash(headers[at]))
    ] or naming


def _named(name: str, headers: list[str], roles: dict[int, Role]) -> list[int]:
    if (exact := position(name, headers)) is not None:
        return [exact]
    values = [at for at, role in roles.items() if role in (Role.METHANE, Role.UNKNOWN)]
    alike = [at for at in values if stem(name) and squash(stem(headers[at])) == squash(stem(name))]
    if not alike and catalogue.recognise(name) is METHANE:
        return [at for at in values if catalogue.recognise(headers[at]) is METHANE]
    return alike


def _groups(values: list[int], headers: list[str]) -> list[list[int]]:
    """A sensor's maximum, mean and minimum go together. Two maxima under one name are two sensors."""
    groups: list[list[int]] = []
    latest: dict[str, dict[int | None, int]] = {}
    places: dict[str, int] = {}
    for at in values:
        name = _as_written(headers[at])
        key = fold(stem(name))
        statistic = next((k for k, each in enumerate(STATISTICS) if each.search(name)), None)
        if key not in latest or statistic in latest[key]:
            latest[key], places[key] = {}, len(groups)
            groups.append([])
        latest[key][statistic] = at
        groups[places[key]].append(at)
    return groups


def _watched(
    groups: list[list[int]], roles: dict[int, Role], chosen: list[int], body: Body
) -> list[list[int]]:
    """Those chosen, else all that are methane, else the only readings in the export."""
    wanted = chosen or [at for at, role in roles.items() if role is Role.METHANE]
    if watched := [group for group in groups if set(group) & set(wanted)] or (
        groups if len(groups) == 1 else []
    ):
        return watched
    raise InputError(
        say(
            "{where}: no column is known to be the methane sensor. Name it with {setting}. Beside "
            "{second}, use {third}. Its columns are: {headers}.",
            where=body.origin.whole(),
            headers=[excerpt(header) for header in body.headers],
            setting=Setting("column"),
            second=Setting("series"),
            third=Setting("series_column"),
        )
    )


def _gauge(group: list[int], headers: list[str], roles: dict[int, Role]) -> Gauge:
    peak = next((at for at in group if MAXIMUM.search(headers[at])), group[0])
    level = next((at for at in group if MEAN.search(headers[at])), peak)
    name = headers[peak] if peak == level or not stem(headers[peak]) else stem(headers[peak])
    attached = {
        kind: [at for at, role in roles.items() if role is kind and set(group) & _owners(at, headers, roles)]
        for kind in _ATTACHED
    }
    return Gauge(name, (peak, *(at for at in group if at != peak)), level, attached)


def _owners(column: int, headers: list[str], roles: dict[int, Role]) -> set[int]:
    """The readings that a status, unit or limit is about: those it names, those on its left, or else all."""
    readings = [at for at, role in roles.items() if role in _READINGS]
    named = _readings_named_in(headers[column], {at: headers[at] for at in readings})
    if any(roles[at] is not Role.OTHER for at in named):
        return named
    repeats = [at for at in roles if _as_written(headers[at]) == _as_written(headers[column])]
    if len(repeats) > 1 and readings[0] < repeats[0]:
        start = max((at for at in repeats if at < column), default=-1)
        return {at for at in readings if start < at < column} or set(readings)
    return set(readings)


def _readings_named_in(header: str, readings: dict[int, str]) -> set[int]:
    """Those with just the words of a header such as "T1 status", or else with all of them."""
    words = words_apart(header)
    for _, pattern in SUFFIXES:
        words = re.sub(rf"({pattern}) ?(\(.*\))?$", "", words)
    owner = _WORD.findall(_GENERIC.sub(" ", words))
    if not owner:
        return set()
    words_of = {at: _WORD.findall(words_apart(stem(name))) for at, name in readings.items()}
    exact = {at for at, each in words_of.items() if each == owner}
    return exact or {at for at, each in words_of.items() if set(owner) <= set(each)}


def _as_written(header: str) -> str:
    """Without the number that made a repeated header unique."""
    return re.sub(r" \(\d+\)$", "", header)

"""The part that each column of a monitoring export plays. A column that plays none is asked about."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from outburst import catalogue
from outburst.catalogue.spelling import fold, plain, squash
from outburst.errors import InputError
from outburst.language import Setting, say
from outburst.reading.cells import absence, is_figure
from outburst.reading.grid import excerpt
from outburst.reading.layout import Body
from outburst.reading.table import no_such_column, position, unique_names
from outburst.sensors.exports.names import (
    MACHINE,
    MAXIMUM,
    MEAN,
    METHANE,
    STATISTICS,
    Measurand,
    is_other_unit,
    quantity_of,
    stem,
    unit_named,
)
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.statuses import ALARM_WORD, QUESTION, REMARKS, SOURCE, Status, status_of
from outburst.sensors.exports.timestamps import Timestamps
from outburst.sensors.places import words_apart


class Role(Enum):
    """``NAME``, ``TYPE`` and ``LABEL`` tell sensors apart; a ``LABEL`` is text under a header not known."""

    METHANE = auto()
    OTHER = auto()
    SET_ASIDE = auto()
    UNKNOWN = auto()
    NAME = auto()
    TYPE = auto()
    LABEL = auto()
    UNIT = auto()
    STATUS = auto()
    REMARK = auto()
    SETTING = auto()
    SERIAL = auto()
    HARMLESS = auto()


_SENSOR = r"(传感器|测点|监测点|探头|设备|sensor|tag|point|channel|device)"
_CODE = rf"{_SENSOR}(编?号|编码|id|no|code)|点号"
# A sensor's name is made of these columns, in this order.
_NAMES = (_CODE, rf"{_SENSOR}(名称?|name)?|名称|name", r"(安装|传感器|测点|监测)?(地点|位置)|location|place")
_STATION = r"分站|通道|(sub)?station"
_SITE = (
    rf"(工作面|巷道|区域|采区|站点|face|heading|roadway|area|district|site|{_STATION})"
    r"(名称?|编?号|name|id|no)?"
)
_VALUE = (
    r"((监测|实时|检测|测量|当前|采样|测点|数)?值|浓度|读数"
    r"|(current|measured)?(value|reading|concentration)s?)?"
)
_BY_HEADER = (
    (Role.TYPE, rf"{_SENSOR}?(类型|类别|种类|type)|参数|监测项目|parameter|quantity|measurand"),
    (Role.SERIAL, r"编号|id|no|num(ber)?"),
    (
        Role.HARMLESS,
        r"序号|行号|#|index|row|unnamed0|(值班|监测|监控|操作|记录)[人员]+|班次|operator|shift"
        r"|(矿井?|煤矿)(名称?|编[号码])?|mine|断电(范围|区域)",
    ),
    (Role.REMARK, f"{REMARKS}|{SOURCE}"),
)
# These may follow a sensor's name, and then belong to that sensor.
_SUFFIXES = (
    (Role.UNIT, r"(计量)?单位|\bunits?"),
    (
        Role.SETTING,
        r"(报警|断电|复电|预警)(值|点|浓度|门限|阈值|[上下]限)|门限|阈值|限值|[上下]限|量程"
        r"|(?<!over )(?<!above )\b(limit|threshold|set ?point|(restore|reset)( level)?)",
    ),
    (Role.STATUS, rf"{QUESTION}|状[态况]|质量|\b(status|state|quality|flag)"),
)
_GENERIC = re.compile(
    rf"{_SENSOR}|数据|运行|工作$|通[讯信]|是否|报警|断电|复电|\b(data|alarm|trip|power|cut|upper|high)\b|\(.*\)"
)
_ATTACHED = (Role.UNIT, Role.SETTING, Role.STATUS, Role.REMARK)
_SAMPLE = 30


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
    def telling(self) -> list[int]:
        """The columns that tell sensors apart. A row that is blank in the first has no name of its own."""
        return list(dict.fromkeys([*self.names, *self.having(Role.NAME, Role.LABEL, Role.TYPE)]))

    def locates(self, at: int) -> bool:
        return re.fullmatch(f"{_NAMES[-1]}|{_SITE}", squash(self.headers[at])) is not None


def assign_roles(body: Body, options: ExportOptions, stamps: Timestamps) -> SensorColumns:
    headers = unique_names(
        header or f"[{letter}]" for header, letter in zip(body.headers, body.letters, strict=True)
    )
    samples = {
        at: body.columns[at].head(_SAMPLE).to_list() for at in range(len(headers)) if at not in stamps.columns
    }
    times = [at for at in stamps.reserved if not ALARM_WORD.search(words_apart(headers[at]))]
    roles = {
        at: Role.HARMLESS if at in times else _role(body.headers[at], cells) for at, cells in samples.items()
    }
    in_rows = any(role in (Role.NAME, Role.TYPE, Role.LABEL) for role in roles.values())
    for key, role in (("ignore", Role.SET_ASIDE), (METHANE.key, Role.METHANE)):
        for name in options.mapped_to(key):
            if (at := position(name, headers)) is not None:
                roles[at] = role
            elif not in_rows:
                raise no_such_column(body.origin, name, headers)
    chosen, sensors = [], []
    for name in options.columns:
        if found := _named(name, headers, roles):
            chosen += found
        elif in_rows:
            sensors.append(name)
        else:
            raise no_such_column(body.origin, name, headers)
    values = [at for at, role in roles.items() if role in (Role.METHANE, Role.UNKNOWN) or at in chosen]
    groups = _groups(values, headers)
    watched = _watched(groups, roles, chosen, body)
    for group in groups:
        unwatched = Role.SET_ASIDE if chosen else Role.UNKNOWN
        roles |= dict.fromkeys(group, Role.METHANE if group in watched else unwatched)
    gauges = [_gauge(group, headers, roles) for group in watched]
    # A status, unit or limit of a column that is not watched shares that column's fate.
    attached = {at for gauge in gauges for each in gauge.attached.values() for at in each}
    roles |= {
        at: Role.UNKNOWN
        if any(roles[owner] is Role.UNKNOWN for owner in _owners(at, headers, roles))
        else Role.SET_ASIDE
        for at, role in roles.items()
        if role in _ATTACHED and at not in attached
    }
    names = [
        at
        for pattern in _NAMES
        for at, role in roles.items()
        if role is Role.NAME and re.fullmatch(pattern, squash(headers[at]))
    ]
    return SensorColumns(
        headers, roles, gauges, names or [at for at in roles if roles[at] is Role.NAME], sensors
    )


def _role(header: str, sample: list[str | None]) -> Role:
    """By the header where that can be, since a followed file may show only one row at first."""
    key, words = squash(header), words_apart(header)
    cells = [plain(cell) for cell in sample if cell and not absence(cell)]
    fractions = any(re.fullmatch(r"[<>]?-?\d{1,2}[.,]\d+ ?%?", cell) for cell in cells)
    wordy = 2 * sum(map(_is_label, cells)) > len(cells)
    if re.fullmatch(_CODE, key) or (not fractions and any(re.fullmatch(each, key) for each in _NAMES)):
        return Role.NAME
    if re.fullmatch(_SITE, key) and not fractions and cells:
        return (
            Role.NAME
            if wordy or all(len(cell) > 2 for cell in cells) or re.search(f"号|id|no|{_STATION}", key)
            else Role.UNKNOWN
        )
    for role, pattern in _BY_HEADER:
        if re.fullmatch(pattern, key) and not fractions:
            return Role.LABEL if role is Role.SERIAL and len(set(cells)) < len(cells) else role
    for role, pattern in _SUFFIXES:
        if found := re.search(rf"({pattern}) ?(\(.*\))?$", words):
            owner = words[: found.start()]
            return (
                Role.OTHER
                if quantity_of(owner) is Measurand.OTHER or re.search(rf"({MACHINE}) ?$", owner)
                else role
            )
    quantity, known = quantity_of(header), catalogue.recognise(header)
    if (
        quantity is Measurand.METHANE
        or known is METHANE
        or (header and re.fullmatch(_VALUE, squash(stem(header))))
    ):
        return Role.METHANE
    if ALARM_WORD.search(words):
        return Role.STATUS
    if quantity is Measurand.OTHER or (
        known and known.role == "input" and known.unit and not re.search("%|ppm", words) and len(key) > 3
    ):
        return Role.OTHER
    if cells and all(unit_named(cell) or is_other_unit(cell) for cell in cells):
        return Role.UNIT
    if wordy and sample[0]:
        return Role.LABEL
    return Role.REMARK if cells and not any(re.search(r"\d", cell) for cell in cells) else Role.UNKNOWN


def _is_label(cell: str) -> bool:
    """Neither a reading, however it is marked, nor a status."""
    reading = is_figure(cell) or re.match(r"\W*(\d+[.,]\d|\d+ ?(\W|ppm|$))", cell)
    return not reading and status_of(cell) is Status.UNKNOWN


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
        name = re.sub(r" \(\d+\)$", "", headers[at])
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
    readings = [
        at for at, role in roles.items() if role in (Role.METHANE, Role.OTHER, Role.SET_ASIDE, Role.UNKNOWN)
    ]
    words = words_apart(headers[column])
    for _, pattern in _SUFFIXES:
        words = re.sub(rf"({pattern}) ?(\(.*\))?$", "", words)
    if owner := re.findall(r"[一-鿿]|[^\W一-鿿]+", _GENERIC.sub(" ", words)):
        own = {at: re.findall(r"[一-鿿]|[^\W一-鿿]+", words_apart(stem(headers[at]))) for at in readings}
        named = {at for at in readings if own[at] == owner} or {
            at for at in readings if set(owner) <= set(own[at])
        }
        if any(roles[at] is not Role.OTHER for at in named):
            return named
    repeats = [
        at
        for at in roles
        if re.sub(r" \(\d+\)$", "", headers[at]) == re.sub(r" \(\d+\)$", "", headers[column])
    ]
    if len(repeats) > 1 and readings[0] < repeats[0]:
        start = max((at for at in repeats if at < column), default=-1)
        return {at for at in readings if start < at < column} or set(readings)
    return set(readings)

"""The part that one column of an export plays, by its header and its first cells."""

import re
from dataclasses import dataclass
from enum import Enum, auto

import polars as pl

from outburst import catalogue
from outburst.catalogue.spelling import plain, squash
from outburst.reading.cells import absence, is_figure
from outburst.sensors.exports.names import (
    MACHINE,
    METHANE,
    Measurand,
    is_in_pipe,
    is_other_unit,
    quantity_of,
    stem,
    unit_named,
)
from outburst.sensors.exports.statuses import ALARM_WORD, QUESTION, REMARKS, SOURCE, Status, status_of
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


SENSOR_WORD = r"(传感器|测点|监测点|探头|设备|sensor|tag|point|channel|device)"
_CODE = rf"{SENSOR_WORD}(编?号|编码|id|no|code)|点号"
# A sensor's name is made of these columns, in this order.
NAME_HEADERS = (
    _CODE,
    rf"{SENSOR_WORD}(名称?|name)?|名称|name",
    r"(安装|传感器|测点|监测)?(地点|位置)|location|place",
)
_STATION = r"分站|通道|(sub)?station"
SITE_HEADER = (
    rf"(工作面|巷道|区域|采区|站点|face|heading|roadway|area|district|site|{_STATION})"
    r"(名称?|编?号|name|id|no)?"
)
_VALUE = (
    r"((监测|实时|检测|测量|当前|采样|测点|数)?值|浓度|读数"
    r"|(current|measured)?(value|reading|concentration)s?)?"
)
_BY_HEADER = (
    (Role.TYPE, rf"{SENSOR_WORD}?(类型|类别|种类|type)|参数|监测项目|parameter|quantity|measurand"),
    (Role.SERIAL, r"编号|id|no|num(ber)?"),
    (
        Role.HARMLESS,
        r"序号|行号|#|index|row|unnamed0|(值班|监测|监控|操作|记录)[人员]+|班次|operator|shift"
        r"|(矿井?|煤矿)(名称?|编[号码])?|mine|断电(范围|区域)",
    ),
    (Role.REMARK, f"{REMARKS}|{SOURCE}"),
)
# These may follow a sensor's name, and then belong to that sensor.
SUFFIXES = (
    (Role.UNIT, r"(计量)?单位|\bunits?"),
    (
        Role.SETTING,
        r"(报警|断电|复电|预警)(值|点|浓度|门限|阈值|[上下]限)|门限|阈值|限值|[上下]限|量程"
        r"|(?<!over )(?<!above )\b(limit|threshold|set ?point|(restore|reset)( level)?)",
    ),
    (Role.STATUS, rf"{QUESTION}|状[态况]|质量|\b(status|state|quality|flag)"),
)
_SAMPLE = 30


@dataclass(frozen=True)
class _Sample:
    """A column's first cells, without the blank ones."""

    cells: list[str]
    starts_filled: bool

    @property
    def has_decimals(self) -> bool:
        return any(re.fullmatch(r"[<>]?-?\d{1,2}[.,]\d+ ?%?", cell) for cell in self.cells)

    @property
    def is_mostly_labels(self) -> bool:
        return 2 * sum(map(_is_label, self.cells)) > len(self.cells)


def guess_role(header: str, column: pl.Series) -> Role:
    """By the header where that can be, since a followed file may show only one row at first."""
    first = column.head(_SAMPLE).to_list()
    sample = _Sample([plain(cell) for cell in first if cell and not absence(cell)], bool(first and first[0]))
    return (
        _descriptive_role(header, sample)
        or _attached_role(header)
        or _measured_role(header)
        or _role_of_cells(sample)
    )


def _descriptive_role(header: str, sample: _Sample) -> Role | None:
    """Names, types, serial numbers and the like. Decimals under such a header may be readings."""
    key = squash(header)
    if re.fullmatch(_CODE, key):
        return Role.NAME
    if sample.has_decimals:
        return None
    if any(re.fullmatch(each, key) for each in NAME_HEADERS):
        return Role.NAME
    if re.fullmatch(SITE_HEADER, key) and sample.cells:
        return Role.NAME if _names_sites(key, sample) else Role.UNKNOWN
    role = next((role for role, pattern in _BY_HEADER if re.fullmatch(pattern, key)), None)
    repeats = len(set(sample.cells)) < len(sample.cells)
    return Role.LABEL if role is Role.SERIAL and repeats else role


def _names_sites(key: str, sample: _Sample) -> bool:
    """Small whole numbers under a header such as "face" may be that face's readings."""
    numbered = re.search(f"号|id|no|{_STATION}", key) is not None
    return numbered or sample.is_mostly_labels or all(len(cell) > 2 for cell in sample.cells)


def _attached_role(header: str) -> Role | None:
    """A unit, a limit or a status, unless it is that of another quantity or of a machine."""
    words = words_apart(header)
    for role, pattern in SUFFIXES:
        if found := re.search(rf"({pattern}) ?(\(.*\))?$", words):
            owner = words[: found.start()]
            of_other = quantity_of(owner) is Measurand.OTHER or re.search(rf"({MACHINE}) ?$", owner)
            return Role.OTHER if of_other else role
    return None


def _measured_role(header: str) -> Role | None:
    if is_in_pipe([header]):
        return Role.OTHER
    quantity, indicator, words = quantity_of(header), catalogue.recognise(header), words_apart(header)
    is_bare_value = header and re.fullmatch(_VALUE, squash(stem(header)))
    if quantity is Measurand.METHANE or indicator is METHANE or is_bare_value:
        return Role.METHANE
    if ALARM_WORD.search(words):
        return Role.STATUS
    if quantity is Measurand.OTHER:
        return Role.OTHER
    # A short symbol, or anything in a unit of concentration, may be a methane sensor's name.
    may_be_methane = len(squash(header)) <= 3 or re.search("%|ppm", words)
    is_indicator = indicator and indicator.role == "input" and indicator.unit
    return Role.OTHER if is_indicator and not may_be_methane else None


def _role_of_cells(sample: _Sample) -> Role:
    if not sample.cells:
        return Role.UNKNOWN
    if all(unit_named(cell) or is_other_unit(cell) for cell in sample.cells):
        return Role.UNIT
    if sample.is_mostly_labels and sample.starts_filled:
        return Role.LABEL
    return Role.UNKNOWN if any(re.search(r"\d", cell) for cell in sample.cells) else Role.REMARK


def _is_label(cell: str) -> bool:
    """Neither a reading, however it is marked, nor a status."""
    reading = is_figure(cell) or re.match(r"\W*(\d+[.,]\d|\d+ ?(\W|ppm|$))", cell)
    return not reading and status_of(cell) is Status.UNKNOWN

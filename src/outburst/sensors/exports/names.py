"""What a column's header or a sensor's name says that it measures, and in what unit.

Words here can only clear a name as plainly another quantity, or have it watched. Any other is unknown.
"""

import re
from collections.abc import Sequence
from enum import Enum

from outburst import catalogue
from outburst.catalogue import lexicon
from outburst.catalogue.spelling import plain, squash
from outburst.sensors.places import PLACE_WORD, words_apart

METHANE = catalogue.INDICATORS["methane"]
# Each unit's size in % CH4. Methane's lower explosive limit is 5%.
UNIT_SIZES = {**METHANE.units, "%LEL": 0.05, "fraction": 100.0}
MAXIMUM, MEAN, MINIMUM = STATISTICS = [
    re.compile(rf"{chinese}|(?<![a-z])(?:{english})(?![a-z])", re.I)
    for chinese, english in (
        ("最[大高]值?|峰值", "max(?:imum)?|peak"),
        ("平均值?|均值", "mean|avg|average"),
        ("最[小低]值?", "min(?:imum)?"),
    )
]
LEL = re.compile(r"(?<![a-z])l[ef]l(?![a-z])|爆炸下限", re.I)
_GAS = lexicon.pattern("sensor_names.methane")
MACHINE = lexicon.source("sensor_names.machine")
_OTHER = lexicon.source("sensor_names.other_quantity")
_IN_PER_CENT = re.compile(r"氧|湿度|[水液]位|oxygen|oxide|humidity|battery|water|\b(?:co ?2?|o2|h2|rh)\b")
_OF_GAS = re.compile(
    rf"(?:{_GAS.pattern}|\bgas) ?(?:抽[采放]|管[道路]|drainage)? ?"
    r"(?=压力|流量|纯量|涌出|温度|pressure|emission|flow)"
)
_OTHER_UNIT = (
    r"m ?/ ?(?:s|min)|m3 ?/ ?(?:s|min|h|t)|l/min|[°º]c|deg ?c|[hkm]?pa|m?bar|mmh(?:g|2o)|% ?rh|kwh?|rpm"
    r"|hz|t/h|% ?/ ?(?:s|min|h)"
)
_ENDS_IN_OTHER_UNIT = re.compile(rf"(?:^|[(/,]|[^\d\s] ) ?(?:{_OTHER_UNIT}) ?\)?$")
_ODD_UNIT = re.compile(r"(?:[(/] ?| (?=‰|mg))(?:m?g ?/ ?(?:m3|l)|m?[av]|‰|ppb|ppt) ?\)?$")
_FILLER = re.compile(
    r"传感器|探头|测点|浓度|监测|实时|当前|数值|读数|状态|环境|[值号的]|\b(?:sensor|probe|value|reading"
    r"|level|concentration|gas"
    r"|status|state|at|in|of|the|no|air|ambient|ppm|vol|mg|m3)\b|[^\w]"
)
_TAG = re.compile(r"\bt ?\d{1,2}\b")
# A machine's name alone may be where a methane sensor hangs.
_MACHINE_STATE = rf"(?:{MACHINE}) ?(?:状态|运行|\b(?:status|state|on)\b)"
# "Temp heading" is a temporary one, and "T2 airflow" may be the methane in it.
_IN_PASSING = re.compile(
    rf"{_TAG.pattern}(\W*$|.*flow)|\btemp (heading|face|return|intake)|flow (return|intake)"
)
_NUMBERING = re.compile(r"\b(?:[a-z]{0,3}\d\w*|[a-z])\b")
_ROADWAY = re.compile(r"巷道?|顺槽|硐室|隅角|[风流侧]|\b(?:airway|road(?:way)?|gate|corner)\b")
_INSIDE_PIPE = re.compile(
    r"(?:管[道路]|\bpipe(?:line)?\b)"
    r"(?:[内中]|[高低]负压|[进入]口|激光|红外|[高低]?浓度?|甲烷|瓦斯|传感器|\b(?:ch4|methane|gas|sensor|\d+)\b|\W)*+$"
)
_AMBIENT = re.compile(r"环境|[水浆氮]管|压风|\b(?:ambient|near|beside|by|at|above|under|over|downwind)\b")
_EQUIPMENT = re.compile(rf"(?:{MACHINE}|断电|分站|电源|报警|开关)[器量]?(?:状态)?$")


class Measurand(Enum):
    METHANE = "methane"
    OTHER = "other"
    UNKNOWN = "unknown"


def quantity_of(name: str) -> Measurand:
    """Another quantity must be what the name is about, and not a word in passing.

    >>> [quantity_of(name).value for name in ("Return airflow CH4", "回风T2", "回风巷风速", "Temp heading 2")]
    ['methane', 'methane', 'other', 'unknown']
    """
    text = words_apart(name)
    if _ENDS_IN_OTHER_UNIT.search(text):
        return Measurand.OTHER
    if "%" not in text:
        text = _OF_GAS.sub(" ", text)
    about_other = _is_about_other(_GAS.sub(" methane ", _without_statistics(text)))
    if _GAS.search(text) or (re.search(r"\bgas\b", text) and not about_other):
        return Measurand.UNKNOWN if about_other or has_odd_unit(text) else Measurand.METHANE
    if about_other:
        return Measurand.OTHER
    # Mines call their methane sensors T0, T1 and so on, or just by where they hang.
    rest = _FILLER.sub(" ", _without_statistics(text)).strip()
    hangs = re.search(rf"(?:{_TAG.pattern}|{PLACE_WORD.pattern}|{_ROADWAY.pattern})[ \d]*$", rest)
    return Measurand.METHANE if hangs and not re.search(_OTHER, text) else Measurand.UNKNOWN


def _is_about_other(text: str) -> bool:
    """Whether the name ends in another quantity, or holds nothing else but a place and a number."""
    if _IN_PASSING.search(text) or ("%" in text and not _IN_PER_CENT.search(text)):
        return False
    words = _NUMBERING.sub(
        " ", _FILLER.sub(" ", re.sub(f"{_MACHINE_STATE}|{_OTHER}", " quantity ", text))
    ).split()
    rest = _ROADWAY.sub(" ", PLACE_WORD.sub(" ", " ".join(words))).split()
    return words[-1:] == ["quantity"] or set(rest) == {"quantity"}


def is_in_pipe(names: Sequence[str]) -> bool:
    """Whether a sensor's type or name puts it inside a drainage pipe, and not in the air near one.

    >>> [is_in_pipe([name]) for name in ("采面回风埋管管道", "管道甲烷", "抽放管路出口下风侧", "管道井甲烷")]
    [True, True, False, False]
    """
    texts = [words_apart(stem(name)) for name in names]
    return any(map(_INSIDE_PIPE.search, texts)) and not any(map(_AMBIENT.search, texts))


def is_equipment(kind: str) -> bool:
    """Whether a point's type is that of a machine or a switch, which has a state and no concentration."""
    return _EQUIPMENT.search(words_apart(kind)) is not None


def is_only_average(name: str) -> bool:
    """Whether a name is that of a mean or a minimum. The "min" of "5 min" is neither."""
    text = re.sub(r"(?<![a-z\d])\d+ ?-?min", " ", name, flags=re.I)
    return not MAXIMUM.search(text) and bool(MEAN.search(text) or MINIMUM.search(text))


def has_odd_unit(header: str) -> bool:
    return _ODD_UNIT.search(plain(header).casefold()) is not None


def is_other_unit(cell: str) -> bool:
    return re.fullmatch(_OTHER_UNIT, plain(cell).casefold().strip("()")) is not None


def unit_named(written: str) -> str | None:
    """The key in ``UNIT_SIZES`` that a cell or an option spells, if any."""
    spelling = squash(written)
    if re.fullmatch(r"(ch4)?%?(l[ef]l|爆炸下限)%?(ch4)?", spelling):
        return "%LEL"
    if re.fullmatch(r"ppmv?(ch4)?", spelling):
        return "ppm"
    if re.fullmatch(r"(ch4|vv|vol|体积)?%(ch4|vv|vol)*", spelling):
        return "%"
    return "fraction" if spelling == "fraction" else METHANE.find_unit(written)


def unit_within(name: str) -> str | None:
    """The unit that a header or a name states. A measuring range, as in ``0-100%LEL``, states none."""
    text = re.sub(r"(?<![a-z\d])\d[\d.]* ?(% ?lel|ppm|%)", " ", plain(name).casefold())
    if LEL.search(text):
        return "%LEL"
    return "ppm" if "ppm" in text else "%" if "%" in text else None


def stem(header: str) -> str:
    """A header without its unit, and without the word for maximum, mean or minimum."""
    units = r"\(?(vol)?%\s*(ch4|vol|lel)?\)?|\(?ppm\)?|5 ?-?(min|分钟)"
    text = _without_statistics(re.sub(units, " ", plain(header), flags=re.I))
    return " ".join(text.replace("()", "").split()).strip(" _-/.,")


def _without_statistics(text: str) -> str:
    for statistic in STATISTICS:
        text = statistic.sub(" ", text)
    return text

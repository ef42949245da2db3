"""What one cell says when it is read as a label: a quantity, and which hole, depth or test it is of."""

import re
from functools import lru_cache
from typing import NamedTuple

from outburst.catalogue import INDICATORS, Meaning, lexicon, understand
from outburst.catalogue.indicators import UNITS
from outburst.catalogue.spelling import plain, squash
from outburst.reading.cells import Form, absence, is_figure, is_nothing, parse_cell
from outburst.reading.remarks import LONGEST_LABEL
from outburst.reading.table import FACE_READINGS

TEST_KEYS = ("mine", "seam", "face", "date", "shift", "chainage", "kind")
HOLE, DEPTH, INDEX = "hole", "hole_depth", "index"
LENGTH, ANGLE, DIP = "hole_length", "hole_angle", "hole_dip"
KEYS = (*TEST_KEYS, HOLE, DEPTH)

# The classes of cell. A row's classes make a string, which patterns can match.
BLANK, FIGURE, ABSENT, PROMPT, WORDS = " ", "#", "_", ":", "w"
READING, NAME, MARK, CIRCUMSTANCE, FILLER, UNIT = "r", "n", "m", "c", "f", "u"

_HAN_NUMBERS = {
    name: str(number)
    for number, name in enumerate([*"一二三四五六七八九十", *(f"十{each}" for each in "一二三四五")], 1)
} | {"两": "2"}
# The digits of these symbols must not be taken for a hole's or a depth's.
_SYMBOL = re.compile(r"(?i)(?<![a-z])k ?1|h ?2")
_HIDDEN = str.maketrans("12", "\ue001\ue002")
_SHOWN = str.maketrans("\ue001\ue002", "12")
KIND = lexicon.source("forms.kind")
MEASURES_KINDS = ("措施", "measures")
MEASURES = lexicon.pattern("forms.measures", re.I)
SHIFT = lexicon.source("forms.shift")
DAY = lexicon.source("forms.day")
_MARKS = [
    (key, re.compile(pattern, re.I))
    for key, pattern in (
        ("date", rf"({DAY}|^[0-3]?\d日$)"),
        ("shift", f"({SHIFT})"),
        (ANGLE, r"\(([-+]?\d{1,2}(?:\.\d+)?) ?°\)"),
        ("kind", rf"({KIND})(?:钻?孔(?![深号长径数个])| holes?$)?"),
        (DEPTH, lexicon.source("forms.depth")),
        (HOLE, lexicon.source("forms.hole")),
    )
]
# A hole's side after its number, as in 1#孔(左), is a second name for it.
_SIDE = lexicon.pattern("forms.side", re.I)
ANY_DEPTH = lexicon.pattern("forms.any_depth", re.I)
_PAIR = re.compile(r"\d+\.\d+ ?/ ?(?:[\d.]+|-*)|\d+ ?/ ?(?:\d+\.\d+|-*)")
_OUTSIDE_BRACKETS = re.compile(r"/(?![^(]*\))")
_DRILLED = re.compile(r"([^\d,;、():+-]*):? ?([-+]?\d+(?:\.\d+)?) ?(°|度|m\b|米)[,;、 ]*")
_A_CHOICE = re.compile("[□☐☑].+[□☐☑]")  # Boxes to tick are a value, whatever their words name.
_AMOUNT = re.compile(r"[-+<>]?[\d.]+ ?(\D.*)")
_INDEX = re.compile(r"(.*?(?:[^\W\d_]|[)\ue001\ue002]))[-_ ]?(?:\((\d{1,2})\)|(\d{1,2}))( ?[(/].*|max)?")
_SUMMARIES = {"most": "forms.most", "sum": "forms.sum", "limit": "text.limit"}
_FILLER = lexicon.pattern("forms.filler", re.I)
_BY_DEPTH = lexicon.pattern("forms.by_depth", re.I)
_CORNER = re.compile(r" ?[\\/╲╱|] ?| ")
_LEFT_OVER = re.compile(r"\(\s*\)|^[-_ ,:/·)]+|[-_ ,:/·(]+$|(?<=[ _-])[ _-]+")


class Label(NamedTuple):
    """``marks`` are coordinates, such as ``("hole", "2")``. A bare number, as in S2, is an ``INDEX``."""

    sort: str
    quantity: str = ""
    marks: tuple[tuple[str, str], ...] = ()
    summary: str = ""

    @property
    def key(self) -> str:
        return key_of(self.quantity)


@lru_cache(maxsize=4096)
def key_of(header: str) -> str:
    """The catalogue key that a header names, if any."""
    known = understand(header).indicator
    return known.key if known else ""


def is_a_check(kind: str) -> bool:
    return bool(re.search("检|check", kind, re.I))


def holds_summary(header: str) -> bool:
    return bool(lexicon.pattern("holes.greatest", re.I).search(header))


@lru_cache(maxsize=4096)
def paired(header: str) -> tuple[str, ...]:
    """The two readings of a header such as S/K1, whose cells hold both."""
    parts = tuple(part.strip() for part in _OUTSIDE_BRACKETS.split(header))
    keys = set(map(key_of, parts))
    # K1/Δh2 heads whichever of the two was measured.
    return parts if len(parts) == len(keys) == 2 and "cuttings" in keys and keys <= {*FACE_READINGS} else ()


@lru_cache(maxsize=4096)
def names_a_face_reading(header: str) -> bool:
    meaning = understand(header)
    return bool(paired(header)) or any(
        known and known.key in FACE_READINGS for known in (meaning.indicator, *meaning.candidates)
    )


@lru_cache(maxsize=16384)
def read_label(cell: str) -> Label:
    """
    >>> read_label("2号孔K1"), read_label("S(kg/m) 第4米").marks
    (Label(sort='r', quantity='K1', marks=(('hole', '2'),), summary=''), (('hole_depth', '4'),))
    """
    text = plain(cell)[: 4 * LONGEST_LABEL]
    text = text.replace(" ", "") if re.fullmatch("[一-鿿 ]+:?", text) else text
    if (is_figure(text) and not re.fullmatch(r"[\d.~-]+ ?m", text, re.I)) or _PAIR.fullmatch(text):
        return Label(FIGURE)
    if (amount := _AMOUNT.fullmatch(text)) and UNITS.get(squash(amount[1]), "m") != "m":
        return Label(FIGURE)
    if (absence(text) and text != "#") or is_nothing(text):
        return Label(ABSENT)
    if drilled := _as_drilled(text):
        return drilled
    prompt, colon, _ = text.partition(":")
    if colon and len(prompt) <= LONGEST_LABEL and not re.search(r"\d\d$|\(单位$", prompt):
        return Label(PROMPT, text)
    if len(text) > 2 * LONGEST_LABEL or _A_CHOICE.search(text):
        return Label(WORDS, text)
    if (
        re.search(r"\d[、,~]", (whole := understand(text)).aside)
        and whole.indicator
        and whole.indicator.key in FACE_READINGS
        and re.search("[、,逐每]", whole.aside)
    ):
        return Label(READING, text)  # K1(2、4、6m) heads a list of readings, and is of no one depth.
    return _corner(text) or _marked(text) or _unmarked(text)


def _as_drilled(text: str) -> Label | None:
    """A hole with how it was drilled, and nothing else: 1号孔(方位-25°,倾角0°,孔深10m)."""
    name, *rest = re.split(r" ?[(:,] ?|(?<=[孔\d#]) (?![\d#])", text.removesuffix(")"), maxsplit=1)
    if not rest or not (stated := _DRILLED.findall(rest[0])) or _DRILLED.sub("", rest[0]):
        return None
    marks = {}
    for header, value, unit in stated:
        side = header.strip() + value + unit  # As 左偏25° is.
        is_an_angle = parse_cell(side, INDICATORS[ANGLE]).form in (Form.PLAIN, Form.REWRITTEN)
        key, value = (ANGLE, side.removesuffix(unit)) if is_an_angle else (key_of(header.strip()), value)
        key = LENGTH if key in (DEPTH, "depth") else key
        if key in marks or key not in ((ANGLE, DIP) if unit in "°度" else (LENGTH,)):
            return None
        marks[key] = value
    hole = _marked(name)
    # 1号孔 孔深4m may as well be the fourth metre.
    if hole is None or hole.sort != MARK or dict(hole.marks).keys() != {HOLE} or marks.keys() == {LENGTH}:
        return None
    return hole._replace(marks=(*hole.marks, *marks.items()))


def _corner(text: str) -> Label | None:
    """孔深\\孔号 names both sides of a grid, and neither for certain."""
    parts = [part for part in _CORNER.split(re.sub(r"[(/][m米]\)?", "", text)) if part]
    names = {key_of(part) if not _FILLER.fullmatch(part) else FILLER for part in parts}
    is_corner = len(names) > 1 and names <= {*KEYS, FILLER} and not key_of(text)
    return Label(FILLER) if is_corner else None


def _unmarked(text: str) -> Label:
    for summary, entry in _SUMMARIES.items():
        if re.fullmatch(rf"(?i)(?:单孔|本孔|各孔)?(?:{lexicon.source(entry)})", text):
            return Label(FILLER, summary=summary)
    if not text or (_FILLER.fullmatch(text) and text != "名称"):
        return Label(FILLER)
    if text.casefold() in ("单位", "unit", "units") or (
        squash(text) in UNITS and not key_of(text) and text not in "年月日"
    ):
        return Label(UNIT, text)
    if names_a_face_reading(bare := _BY_DEPTH.sub("", text).strip()):
        return Label(READING, bare)
    meaning = understand(text)
    known = (meaning.known or meaning.candidates) and not _is_a_letter(meaning)
    return Label(NAME if known or ANY_DEPTH.fullmatch(text) else WORDS, text)


def _is_a_letter(meaning: Meaning) -> bool:
    return meaning.tentative and not (meaning.indicator and meaning.indicator.judged)


def _marked(text: str) -> Label | None:
    rest, marks = _SYMBOL.sub(lambda symbol: symbol[0].translate(_HIDDEN), text), []
    for key, pattern in _MARKS:
        if match := pattern.search(rest):
            value = next(filter(None, match.groups()))
            marks.append(
                (key, _HAN_NUMBERS.get(value, value.lstrip("0") if value.isdigit() and int(value) else value))
            )
            after = rest[match.end() :]
            after = _SIDE.sub("", after) if key == HOLE and not _SIDE.fullmatch(match[0]) else after
            rest = _LEFT_OVER.sub("", f"{rest[: match.start()]} {after}".strip())
    if match := _INDEX.fullmatch(rest):
        name = match[1] + (match[4] or "")
        if (
            names_a_face_reading(name.translate(_SHOWN))
            and not understand(name.translate(_SHOWN)).foreign_unit
        ):
            rest, marks = name, [*marks, (INDEX, match[2] or match[3])]
    if not marks or (ANGLE in dict(marks) and HOLE not in dict(marks)):
        return None
    rest += ")" * (rest.count("(") > rest.count(")"))
    rest = re.sub(r"^\(([^()]*)\)$", r"\1", rest)
    label, whole = _unmarked(rest.translate(_SHOWN).strip()), understand(text)
    placed = any(key in (HOLE, DEPTH, INDEX) for key, _ in marks)
    if not label.quantity:
        return Label(MARK if placed else CIRCUMSTANCE, "", tuple(marks), label.summary)
    # 预测人 is a person, and 预测类型 a kind, whichever test they belong to.
    if label.sort not in (READING, NAME) or whole.background or label.key in ("person", "kind", "face"):
        return None
    return label._replace(marks=tuple(marks)) if key_of(text) in ("", label.key) else None

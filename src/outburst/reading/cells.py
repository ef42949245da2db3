"""What one cell of a numeric column says."""

import math
import re
from enum import IntEnum
from typing import NamedTuple

from outburst.catalogue import Indicator, lexicon, means_no_outburst
from outburst.catalogue.indicators import UNITS
from outburst.catalogue.spelling import fold, plain, squash

LONGEST_CELL = 80
_NOT_MEASURED = lexicon.pattern("cells.not_measured")
NOTHING = frozenset(["无", "none", "nil"])  # Missing among numbers, but a label among levels.
_FORMULA_ERROR = re.compile(r"#(value!|div/0!|n/a|name\?|null!|num!|ref!|spill!|calc!|##+)|err:\d+")
_FIGURE = re.compile(r"[-+<>≤≥]?=? ?(\d[-\d.,:/~' 年月日]*|[.,]\d+)(e[-+]?\d+)?([%万mt°]|[km]?pa)?", re.I)

_NUMBER = r"[-+]?(?:\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d(?:[\d.,]*\d)?\.?|[.,]\d+)(?:e[-+]?\d+)?"
_QUANTITY = re.compile(rf"({_NUMBER}) ?(.*)")
_GRADE = lexicon.pattern("cells.grade")
_GRADES = {grade: at % 5 + 1 for at, grade in enumerate(["i", "ii", "iii", "iv", "v", *"一二三四五12345"])}
_ABOVE = lexicon.pattern("cells.above")
_BELOW = lexicon.pattern("cells.below")
_ABOUT = lexicon.pattern("cells.about")
_REMARKED = re.compile(r"(.+?) ?(?:\(.*\)|[*?!]+|[一-鿿]+)")
_RANGE = lexicon.pattern("cells.range")
_LIST = re.compile(r" ?(?:[、;]|, ) ?")
_GRADE_LIST = re.compile(r" ?[、;,/或] ?")
_TOLERANCE = re.compile(" ?± ?")
_ACCOUNTING = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]*)-")
# The words that give an angle its sign, and those for no angle at all.
_TURNS = {
    "hole_angle": (r"[向偏]?左偏?|left", r"[向偏]?右偏?|right|±", r"正前方?|沿中线|straight(?: ahead)?"),
    "hole_dip": (r"下?俯角?|向下|down", r"上?仰角?|向上|up", r"水平|level|horizontal"),
}
# Normalising would turn 10² into 102, and the two readings 5，7 into 5.7.
_RAISED = re.compile(r"\d[²³¹⁰-⁹₀-₉①-⑳¼-¾]")
_WIDE_COMMA = re.compile(r"(?<=\d)，(?!\d{3}\b)")
_LOOSE_COMMA = re.compile(r"(?<=\d)(?:，(?!\d{3}\b) ?|, |、)(?=\d)")
_ANY_COMMA = re.compile(r"(?<=\d)(?:[,，](?!\d{3}\b) ?|, |、)(?=\d)")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ",."}


class Form(IntEnum):
    """How a cell is written."""

    PLAIN = 0
    BLANK = 1
    NOT_MEASURED = 2
    FORMULA_ERROR = 3
    UNREADABLE = 4
    REWRITTEN = 5
    BOUND = 6
    ROUGH = 7


class Cell(NamedTuple):
    """The interval that a cell states. With a ``unit`` of its own it is already converted."""

    form: Form
    low: float = math.nan
    high: float = math.nan
    unit: str = ""


class Marks(NamedTuple):
    """A column's decimal mark, and whether the other of comma and point groups thousands."""

    decimal: str = "."
    grouped: bool = True


def is_figure(text: str) -> bool:
    """Whether a cell looks like a number, a bound or a date in digits, and so not like a header."""
    return len(text) <= LONGEST_CELL and _FIGURE.fullmatch(plain(text)) is not None


def absence(text: str) -> Form | None:
    """How a cell says that it holds nothing, if it does."""
    folded = fold(text)
    if not folded:
        return Form.BLANK
    if _FORMULA_ERROR.fullmatch(folded):
        return Form.FORMULA_ERROR
    return Form.NOT_MEASURED if _NOT_MEASURED.fullmatch(folded) else None


def is_nothing(text: str) -> bool:
    """Whether a cell says in words that nothing happened, as 无 and 未突出 do."""
    return text.casefold() in NOTHING or (not text[:1].isdigit() and means_no_outburst(text))


def parse_cell(text: str, indicator: Indicator | None = None, marks: Marks = Marks()) -> Cell:  # noqa: B008
    """Read a number, a grade, a bound or a range.

    >>> parse_cell("4～5")[1:3], parse_cell("2.2万").low
    ((4.0, 5.0), 22000.0)
    """
    if len(text) > LONGEST_CELL or _RAISED.search(text):
        return Cell(Form.UNREADABLE)
    if form := absence(text):
        return Cell(form)
    is_judged = indicator is not None and indicator.judged
    comma = _ANY_COMMA if is_judged and marks.decimal == "." else _LOOSE_COMMA
    if comma.search(text) and not _graded(indicator):
        return _either_way(text, comma, indicator, marks)
    return _parse(_WIDE_COMMA.sub("、", text), indicator, marks)


def _either_way(text: str, comma: re.Pattern[str], indicator: Indicator | None, marks: Marks) -> Cell:
    """5，5 is one reading with a decimal mark, or two readings. The interval holds both."""
    one, two = (_parse(comma.sub(mark, text), indicator, marks) for mark in ".、")
    if math.isnan(one.low):
        return two
    if math.isnan(two.low) or re.match(r"\D*0\D", text):
        return one._replace(form=one.form or Form.REWRITTEN)
    return two._replace(low=min(one.low, two.low), high=max(one.high, two.high))


def _parse(text: str, indicator: Indicator | None, marks: Marks) -> Cell:
    written = plain(text).casefold().replace("。", ".").replace("’", "'")
    written = written.lstrip("'=").strip('"')
    if indicator and indicator.key == "intensity" and is_nothing(written):
        return Cell(Form.REWRITTEN, 0, 0)  # No outburst, so no tonnes.
    if written in NOTHING:
        return Cell(Form.NOT_MEASURED)
    if (match := _ACCOUNTING.fullmatch(written)) and (indicator is None or indicator.possible[0] < 0):
        written = f"-{match[1] or match[2]}"
    if indicator and indicator.key == "hole_count":
        written = re.sub(r"(?<=\d) ?(?:个孔?|孔|holes?)$", "", written)
    if indicator and indicator.key in _TURNS and (signed := _signed(written, *_TURNS[indicator.key])):
        found = _Reader(indicator, marks).cell(signed)
        return found._replace(form=found.form or Form.REWRITTEN)
    return _Reader(indicator, marks).cell(written)


def _signed(angle: str, negative: str, positive: str, zero: str) -> str | None:
    """左偏25° is -25°."""
    for sign, words in (("-", negative), ("+", positive)):
        if match := re.fullmatch(rf"(?:{words}) ?([\d.]+ ?[°度]?)|([\d.]+ ?[°度]?) ?(?:{words})", angle):
            return sign + (match[1] or match[2])
    return "0" if re.fullmatch(zero, angle) else None


def _graded(indicator: Indicator | None) -> bool:
    return indicator is not None and indicator.whole


class _Reader(NamedTuple):
    indicator: Indicator | None
    marks: Marks

    def cell(self, text: str) -> Cell:
        if found := self.quantity(text) or self.several(text):
            return found
        for pattern in (_ABOVE, _BELOW, _ABOUT, _REMARKED):
            if (match := pattern.fullmatch(text)) and (found := self.quantity(match[match.lastindex or 0])):
                if pattern is _ABOVE:
                    return found._replace(form=Form.BOUND, high=math.inf)
                if pattern is _BELOW:
                    return found._replace(form=Form.BOUND, low=-math.inf)
                # A number with a remark is no reading, but can still show danger.
                return found._replace(form=Form.ROUGH if pattern is _ABOUT else Form.UNREADABLE)
        return Cell(Form.UNREADABLE)

    def several(self, text: str) -> Cell | None:
        """A range, a list of readings, or a value with its tolerance."""
        for pattern in (_GRADE_LIST if _graded(self.indicator) else _LIST, _RANGE, _TOLERANCE):
            parts = pattern.split(text)
            if len(parts) < 2 or (len(parts) > 2 and pattern is _RANGE):
                continue
            unit = last.unit if (last := self.quantity(parts[-1])) else ""
            found = [cell for part in parts if (cell := self.quantity(part, unit))]
            if len(found) < len(parts) or any(cell.unit and not unit for cell in found):
                continue
            ends = [cell.low for cell in found]
            if "±" in text:
                ends = [ends[0] - ends[1], ends[0] + ends[1]]
            elif "万" in parts[-1] and "万" not in parts[0]:
                continue  # 1~2万 starts at 1 or at 10,000.
            return Cell(Form.BOUND, min(ends), max(ends), unit)
        return None

    def quantity(self, text: str, unit: str = "") -> Cell | None:
        """One number, perhaps with a unit."""
        if self.indicator and self.indicator.whole:
            grade = (
                _GRADES[match[1]] if (match := _GRADE.fullmatch(text)) else self.indicator.grades.get(text)
            )
            if grade or re.fullmatch(r"\d,[1-9]", text):
                return Cell(Form.REWRITTEN, grade, grade) if grade else None
        if not (match := _QUANTITY.fullmatch(text)) or (value := self.number(match[1])) is None:
            return None
        rest = match[2]
        if rest.startswith("万"):
            value, rest = round(value * 10_000, 8), rest[1:].strip()
        if rest:
            known = self.indicator.find_unit(rest) if self.indicator else UNITS.get(squash(rest))
            if (
                not known
                or not (rest[0].isalpha() or rest[0] in "%°")
                or not (rest[-1].isalnum() or rest[-1] in "%°)")
            ):
                return None
            unit = known
        if unit and self.indicator:
            value = float(self.indicator.convert(value, unit))
        return (
            Cell(Form.REWRITTEN if match[2] else Form.PLAIN, value, value, unit)
            if math.isfinite(value)
            else None
        )

    def number(self, text: str) -> float | None:
        text = text.replace(" ", "").replace("'", "")
        decimal, grouping = (",", ".") if self.marks.decimal == "," else (".", ",")
        whole, mark, fraction = text.partition(decimal)
        if grouping in whole:
            if self.marks.grouped and _GROUPED[grouping].fullmatch(whole):
                whole = whole.replace(grouping, "")
            elif not mark and (grouping == "." or whole.lstrip("+-").startswith("0,")):
                whole = whole.replace(",", ".")  # 0,5 is a half anywhere, but 5,7 may be two readings.
        try:
            return float(whole + "." * len(mark) + fraction)
        except ValueError:
            return None

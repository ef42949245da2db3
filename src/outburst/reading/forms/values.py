"""The value that a mark takes from one cell: all of it, the part that it names, or a part between words."""

import re
from collections.abc import Sequence
from functools import lru_cache

from outburst.catalogue import lexicon, understand
from outburst.catalogue.indicators import UNITS
from outburst.catalogue.spelling import plain, squash
from outburst.reading.forms.facts import DISTANCE_FROM, facts_in, keys_headed_by, names_in
from outburst.reading.forms.labels import (
    ABSENT,
    CIRCUMSTANCE,
    DEPTH,
    FIGURE,
    FILLER,
    HOLE,
    INDEX,
    LENGTH,
    MARK,
    NAME,
    READING,
    key_of,
    read_label,
)
from outburst.reading.forms.layouts import READING_NAMES, Mark, Part
from outburst.reading.remarks import LONGEST_LABEL

_LABELLING = (MARK, READING, CIRCUMSTANCE)
_NUMBER_AFTER_A_NAME = re.compile(
    r"(?i)(?:[=:为] ?|(?<=[一-鿿 ]))([<>]?[-+]?\d[\d.]*(?: ?(?:[a-z]+/[a-z]+|[km]?pa|mm|cm|m|米|°|个))?)"
    r"(?![\w.]?\d)"
)
_LEADING_DEPTH = re.compile(r"0?(\d{1,2}(?:\.\d)?) ?[m米]\b")
_LEADING_HOLE = re.compile(r"\S*[孔#]")
_BETWEEN_READINGS = re.compile(r" ?[、,;/] ?| ")
_BETWEEN_WORDS = re.compile(r"[\x00:=,;、。|]|(?<![a-z\d]) | (?![a-z\d])", re.I)
_OTHER_END = lexicon.pattern("faces.other_end")
LONGEST_CONTEXT = 4


def value_in(text: str | None, mark: Mark) -> str | None:
    """
    >>> value_in("3.1/0.2", Mark("A1", "k1", part=Part(after="/"))), value_in("2#孔", Mark("A1", "hole"))
    ('0.2', '2')
    """
    if not text:
        return None
    key = mark.key
    if isinstance(mark.part, Part):
        if not (text := _cut(plain(text), mark.part)):
            return None
    elif (mark.part or key == READING_NAMES) and (named_values(text) or key not in (HOLE, DEPTH)):
        return named_values(text).get(key)
    if key not in (HOLE, DEPTH) or text.isdecimal():
        return text
    label = read_label(text)
    if label.sort == MARK:
        return dict(label.marks).get(key, None if label.summary else text)
    return None if label.sort in (NAME, FILLER) else plain(text) if label.sort == FIGURE else text


def _cut(text: str, part: Part) -> str | None:
    """A lone number under S/K1 may be either, so it has neither part."""
    if part.after:
        pieces = text.split(part.after, part.nth)
        if len(pieces) <= part.nth:
            return None
        text = pieces[-1].lstrip()
    value, found, _ = text.partition(part.before) if part.before else (text, True, "")
    return value.strip() if found or part.after else None


@lru_cache(maxsize=16384)
def named_values(cell: str) -> dict[str, str]:
    """What a cell names, by catalogue key.

    >>> named_values("04m  S=2.4")
    {'hole_depth': '4', 'cuttings': '2.4'}
    """
    label, text = read_label(cell), plain(cell)
    if label.sort in _LABELLING or (label.sort == NAME and label.marks):
        marks = dict(label.marks)
        # Whether a bare number counts holes or metres, and a depth is a whole hole's, is the mark's to say.
        either = dict.fromkeys((HOLE, DEPTH), marks[INDEX]) if INDEX in marks else {}
        either |= {LENGTH: marks[DEPTH]} if DEPTH in marks else {}
        return either | marks | ({READING_NAMES: label.quantity} if label.sort == READING else {})
    if label.sort in (FIGURE, ABSENT, NAME, FILLER):
        return {}
    found = _named_numbers(text)
    if depth := _LEADING_DEPTH.match(text):
        found[DEPTH] = depth[1]
    elif (hole := _LEADING_HOLE.match(text)) and HOLE in (marks := dict(read_label(hole[0]).marks)):
        found[HOLE] = marks[HOLE]
    if distance := DISTANCE_FROM.search(text):
        found["chainage"] = distance[0]
    labelled = {fact.key: fact.value for fact in reversed(facts_in([(0, cell)])) if fact.value}
    return dict(names_in(text)) | found | labelled


def _named_numbers(text: str) -> dict[str, str]:
    """Numbers that follow their names. Beside a hole's name, 孔深 is its full length."""
    found: dict[str, str] = {}
    for number in _NUMBER_AFTER_A_NAME.finditer(text):
        before = text[: number.start()].rstrip()[-LONGEST_LABEL:]
        starts = (
            at for at in range(len(before)) if not re.match(r"(?a)\w\w", before[max(at - 1, 0) :]) or not at
        )
        if key := next(filter(None, (key_of(before[at:]) for at in starts)), ""):
            found.setdefault(LENGTH if key == DEPTH else key, number[1])
    return found


def part_giving(value: str, cell: str, mark: Mark, start: int | None = None) -> Part | str | None:
    """How ``mark`` must read a cell to get ``value``, which begins at ``start`` of its plain text."""
    text, value = plain(cell), plain(value)
    named = named_values(cell).get(mark.key)
    if value == text:
        return None
    if named and named in (value, value_in(value, mark)):
        return "named"
    if (start := text.find(value) if start is None else start) < 0:
        return None
    # Digits change from day to day, so only the words between them are a guide.
    ahead = text[:start]
    after = re.split(r"\d", ahead)[-1][-LONGEST_CONTEXT:] or ahead[-1:]
    after = after if after.isspace() else after.strip()
    before = text[start + len(value) :][:1]
    return Part(after, before, max(ahead.count(after), 1) if after else 1)


def listed_readings(value: str, count: int) -> list[str] | None:
    """The readings of a list, if there is one for each depth."""
    readings = _BETWEEN_READINGS.split(plain(value))
    return readings if len(readings) == count else None


def is_only_labels(cell: str, values: Sequence[str], keys: set[str]) -> bool:
    """Whether a cell says nothing besides ``values``, their names and their units."""
    label, rest = read_label(cell), plain(cell)
    if label.sort in _LABELLING or (label.sort == NAME and label.marks):
        return label.sort != NAME or label.key in keys
    times = 1 + max(len(keys) - len(values), 0)  # An angle and a dip may both be 0°.
    for value in sorted(values, key=len, reverse=True):
        rest = re.sub(rf"(?<![\d.])0?{re.escape(plain(value))}(?![\d.])", "\0", rest, count=times)
    for word in filter(squash, _BETWEEN_WORDS.split(rest)):
        is_a_label = squash(word) in UNITS or names_one_of(word, keys) or re.fullmatch("第|号?钻?孔|x", word)
        if not (is_a_label or ("chainage" in keys and _OTHER_END.fullmatch(word))):
            return False
    return True


def names_one_of(label: str, keys: set[str]) -> bool:
    label = label.strip(" :：/").removeprefix("(")
    return bool(keys_headed_by(label) & keys) and not understand(label).extra_words

"""From a header as people write it to the indicator and unit that it names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from outburst.catalogue import lexicon
from outburst.catalogue.indicators import DATA, INDICATORS, UNITS, Indicator
from outburst.catalogue.precursors import heads_a_tick_box
from outburst.catalogue.spelling import fold, plain, squash

LONGEST_HEADER = 120
_HOLE = lexicon.pattern("headers.hole", re.I)
# A unit starts at punctuation, or where Chinese gives way to Latin letters.
_BREAK = re.compile(r"[(/,_: ]|(?<=[一-鿿])(?=[a-z%])|(?=%)", re.I)
_REMARK = lexicon.pattern("headers.says_nothing")
# "K1 at a depth of 8 m" is a reading, and "depth of the largest K1" is not.
_AT_A_DEPTH = lexicon.pattern("headers.at_a_depth")
_LIMIT = lexicon.pattern("headers.limit", re.I)
_WHERE = lexicon.pattern("headers.where", re.I)
_ORIGINAL = lexicon.pattern("headers.original", re.I)
_RESIDUAL = lexicon.pattern("headers.residual", re.I)
# One Latin word may be a unit that the catalogue lacks, and so may anything with a measure's character.
_LIKE_A_UNIT = lexicon.pattern("headers.like_a_unit")
_DOUBTFUL_UNITS = (None, "m", "m/s")  # H (m) may be a height, and V (m/s) the speed of the air.


@dataclass(frozen=True)
class Meaning:
    """What a header says.

    ``unit`` is the accepted unit that it states, and ``foreign_unit`` what it states instead of one.
    ``tentative`` marks a bare letter such as S, which could as well be something else. Without an
    ``indicator``, ``candidates`` are those that it names equally well, and ``resembles`` is a statutory
    reading that it seems to hold. A reading may say that it is ``original``, or ``residual`` after drainage.
    A column of stated limits has in ``limit_of`` the reading that they are for, and a ``background`` column
    bears on no criterion. ``aside`` are words in brackets that are no unit, which somebody must read.
    """

    indicator: Indicator | None = None
    unit: str | None = None
    foreign_unit: str | None = None
    tentative: bool = False
    candidates: tuple[Indicator, ...] = ()
    resembles: Indicator | None = None
    residual: bool = False
    original: bool = False
    limit_of: "Meaning | None" = None
    background: bool = False
    aside: str = ""

    @property
    def known(self) -> bool:
        return bool(self.indicator or self.limit_of or self.background)

    @property
    def extra_words(self) -> str:
        """What the header says besides a name and a unit."""
        return (
            self.aside or (self.foreign_unit if squash(self.foreign_unit or "m") not in UNITS else "") or ""
        )

    @property
    def statutory(self) -> bool:
        """Whether the header surely or probably names something that the regulation judges."""
        named = self.indicator or self.resembles
        judged = named is not None and (named.statutory or named.key == "notes")
        return judged and not self.tentative and not self.foreign_unit


def recognise(header: object) -> Indicator | None:
    """The indicator that a header names beyond doubt.

    >>> recognise("瓦斯压力P/MPa").key
    'gas_pressure'
    """
    meaning = understand(str(header))
    return None if meaning.tentative or meaning.foreign_unit else meaning.indicator


def understand_all(headers: Sequence[str]) -> list[Meaning]:
    """The meanings of a table's headers. Bare letters stay only beside other indicators, and never as rivals.

    >>> [meaning.indicator.key for meaning in understand_all(["S", "K1"])]
    ['cuttings', 'k1']
    """
    meanings = [understand(header) for header in headers]
    folded = [fold(header) for header in headers]
    if {"c", "d", "e"} <= set(folded):  # Columns named by the alphabet.
        return [
            Meaning() if len(name) == 1 else meaning for name, meaning in zip(folded, meanings, strict=True)
        ]
    certain = {meaning.indicator for meaning in meanings if not meaning.tentative}
    risks = {meaning.indicator for meaning in meanings if meaning.indicator and meaning.indicator.direction}

    placed = {"coordinate_x", "coordinate_y"} <= {each.indicator.key for each in meanings if each.indicator}

    def stands(meaning: Meaning) -> bool:
        if meaning.indicator and meaning.indicator.key in ("coordinate_x", "coordinate_y", "elevation"):
            return placed or not meaning.tentative  # Alone, X and Y are an input and an outcome.
        return not meaning.tentative or (
            meaning.indicator not in certain and bool(risks - {meaning.indicator})
        )

    return [
        meaning if stands(meaning) else _unnamed(plain(header))
        for header, meaning in zip(headers, meanings, strict=True)
    ]


@lru_cache(maxsize=4096)
def understand(header: str) -> Meaning:
    """Read a header as names and symbols of one indicator, in any order, and then perhaps a unit."""
    return understand_label(header) or Meaning(resembles=_resemblance(plain(header[: LONGEST_HEADER + 1])))


@lru_cache(maxsize=4096)
def understand_label(label: str) -> Meaning | None:
    """What a header or a label among words names, without guessing at what it resembles."""
    if len(text := plain(label)) > LONGEST_HEADER:
        return None
    meaning = _named_by(text) or _everyday(text)
    return meaning and _with_stage(meaning, text)


def _unnamed(text: str) -> Meaning:
    return _everyday(text) or Meaning(resembles=_resemblance(text))


def _with_stage(meaning: Meaning, words: str) -> Meaning:
    if not (meaning.indicator and meaning.indicator.key in ("gas_pressure", "gas_content")):
        return meaning
    residual = bool(_RESIDUAL.search(words))
    return replace(meaning, residual=residual, original=not residual and bool(_ORIGINAL.search(words)))


def _everyday(text: str) -> Meaning | None:
    """A precursor's tick box, a reading's limit or place, or a column that bears on nothing."""
    if heads_a_tick_box(text):
        return Meaning(INDICATORS["precursors"])
    for pattern in (_LIMIT, _WHERE):
        rest = (pattern.search(text) and _named_by(pattern.sub(" ", text).strip())) or Meaning()
        if rest.indicator and rest.indicator.judged and not rest.foreign_unit:
            is_limit = pattern is _LIMIT
            return Meaning(limit_of=rest if is_limit else None, background=not is_limit, aside=rest.aside)
    heads = [text, *(head for head, tail in _splits(text) if _ANY_UNIT.fullmatch(tail))]
    return Meaning(background=True) if any(squash(head) in _BACKGROUND for head in heads) else None


def _named_by(text: str) -> Meaning | None:
    meaning = _read(text)
    if meaning is None and re.fullmatch(r"[spwq][_ ]?(\d|[左中右]帮?|[残原][余存始]?)", text, re.I):
        return replace(understand(text[0]), tentative=True)  # S1 and S左 may be holes.
    if meaning is None or meaning.foreign_unit:
        of_a_hole = _HOLE.search(text) and _read(_HOLE.sub(" ", text).strip())
        if of_a_hole and of_a_hole.indicator and of_a_hole.indicator.role == "input":
            return of_a_hole
    if meaning is None and (last := re.fullmatch(r"(.+)\(([^()]+)\)", text)):
        named = _read(last[1].strip())
        if (
            named
            and named.unit
            and not named.aside
            and not (_LIKE_A_UNIT.search(last[2]) or is_unrelated(last[2]))
        ):
            return replace(named, aside=last[2])
    return meaning


def understand_as(header: str, indicator: Indicator, named: str = "") -> Meaning:
    """The meaning of a header that the user ``named`` as ``indicator``: only its unit is left to find."""
    return _with_stage(_with_unit(header, indicator), f"{header} {named}")


def _with_unit(header: str, indicator: Indicator) -> Meaning:
    meaning = understand(header)
    if meaning.indicator is indicator:
        return replace(meaning, tentative=False)
    for _, tail in _splits(plain(header[:LONGEST_HEADER])):
        if unit := indicator.find_unit(tail):
            return Meaning(indicator, unit)
        if indicator.form == "number" and squash(tail) in UNITS:
            return Meaning(indicator, foreign_unit=UNITS[squash(tail)])
    return Meaning(indicator)


def _read(text: str) -> Meaning | None:
    squashed = squash(text)
    if whole := _vocabulary().get(squashed):
        return _meaning(*whole)
    if squashed in _BACKGROUND:
        return None
    splits = [(*_named(squash(head)), tail) for head, tail in _splits(text)]
    splits = [split for split in splits if split[0]]
    for keys, bare, tail in splits:
        if fitting := {key: unit for key in keys if (unit := INDICATORS[key].find_unit(tail))}:
            return _meaning(frozenset(fitting), bare, next(iter(fitting.values())))
    if (whole := _named(squashed))[0]:
        return _meaning(*whole)
    for keys, bare, tail in reversed(splits):
        if meaning := _with_remark(_meaning(keys, bare), tail):
            return meaning
    return None


def _with_remark(meaning: Meaning, tail: str) -> Meaning | None:
    """The meaning of a name followed by something that is none of its units."""
    remark, indicator = tail.strip(" /,_:"), meaning.indicator
    if remark.startswith("(") and remark.endswith(")"):
        remark = remark[1:-1].strip()
    set_apart = tail.lstrip()[:1] in ("(", "/")
    a_unit = squash(remark) in UNITS
    if is_unrelated(remark) or not (set_apart or a_unit):
        return None
    if meaning.tentative and (a_unit or not (indicator and indicator.statutory)):
        return None  # S (%) is sulphur.
    if _REMARK.fullmatch(fold(remark)):
        return meaning
    if indicator is None:
        return replace(meaning, aside="" if a_unit else remark)
    if indicator.form != "number" and not indicator.units:
        if not tail.lstrip().startswith("("):
            return None
        lists_precursors = indicator.key == "precursors" and heads_a_tick_box(remark)
        return meaning if a_unit or lists_precursors else replace(meaning, aside=remark)
    if tail.lstrip().startswith("(") and not (meaning.tentative or a_unit or _LIKE_A_UNIT.search(remark)):
        return replace(meaning, aside=remark)
    # A symbol with another quantity's unit, such as Q (m³/min) for air flow, is settled by the user too.
    return replace(meaning, foreign_unit=remark)


def _meaning(keys: frozenset[str], bare: bool, unit: str | None = None) -> Meaning:
    if len(keys) > 1:
        return Meaning(candidates=tuple(known for key, known in INDICATORS.items() if key in keys))
    return Meaning(INDICATORS[next(iter(keys))], unit, tentative=bare and unit in _DOUBTFUL_UNITS)


def _splits(text: str) -> Iterator[tuple[str, str]]:
    for match in _BREAK.finditer(text):
        yield text[: match.start()], text[match.start() :]
        if match.group() == " " and text[match.end() :].casefold().startswith("in "):
            yield text[: match.start()], text[match.end() + 2 :]


@cache
def _vocabulary() -> dict[str, tuple[frozenset[str], bool]]:
    """Each spelling, with the keys that it can mean and whether it is a bare letter."""
    words: dict[str, tuple[frozenset[str], bool]] = {}
    for key, entry in DATA["indicators"].items():
        letters = entry.get("letters", [])
        for spelling in (key, entry["en"], entry["zh"], *entry.get("names", ()), *letters):
            word = squash(spelling)
            words[word] = (words.get(word, (frozenset(),))[0] | {key}, spelling in letters)
    return words


_FILLERS = frozenset(map(squash, DATA["headers"]["fillers"]))
_BACKGROUND = frozenset(map(squash, DATA["headers"]["background"]))
_ANY_UNIT = lexicon.pattern("headers.any_unit", re.I)


@cache
def _beginnings() -> frozenset[str]:
    return frozenset(word[: end + 1] for word in (*_vocabulary(), *_FILLERS) for end in range(len(word)))


@lru_cache(maxsize=4096)
def _named(text: str) -> tuple[frozenset[str], bool]:
    """The keys that every word of ``text`` can mean, and whether only bare letters say so."""
    words = _vocabulary()
    if text in words:
        return words[text]
    # readings[i] holds the ways to read text[:i]: keys so far (None: only fillers), bare, a letter was used.
    readings: list[set[tuple[frozenset[str] | None, bool, bool]]] = [set() for _ in range(len(text) + 1)]
    beginnings = _beginnings()
    readings[0].add((None, True, False))
    for start in range(len(text)):
        for end in range(start + 1, len(text) + 1) if readings[start] else ():
            if (word := text[start:end]) not in beginnings:
                break
            if word in _FILLERS:
                readings[end] |= readings[start]
            elif word in words:
                keys, letter = words[word]
                for so_far, bare, lettered in readings[start]:
                    if (shared := keys & (so_far or keys)) and not (lettered and len(word) == 1):
                        readings[end].add((shared, bare and letter, lettered or len(word) == 1))
    found = [(keys, bare) for keys, bare, _ in readings[-1] if keys]
    return min(found, key=lambda way: (len(way[0]), way[1], sorted(way[0])), default=(frozenset(), False))


def is_unrelated(text: str) -> bool:
    """Whether a header is about a reading's limit, place or time, and not the reading."""
    text = _AT_A_DEPTH.sub("", text.casefold())
    return any(word in text for word in DATA["headers"]["unrelated"])


@cache
def _hints() -> list[tuple[re.Pattern[str], Indicator]]:
    """Hints, then cues, as patterns in which Latin words stand alone: "peak1" does not mention K1."""
    return [
        (re.compile(_alone(hint) if hint.isascii() else _loosely(hint)), INDICATORS[key])
        for kind in ("hints", "cues")
        for key, entry in DATA["indicators"].items()
        for hint in entry.get(kind, ())
    ]


def _alone(hint: str) -> str:
    return rf"(?<![a-z/]){_loosely(hint)}" + (r"(?![a-z/])" if len(hint) == 1 else r"(?!\d\d)")


def _loosely(hint: str) -> str:
    return "[ _-]?".join(squash(hint))


def _resemblance(text: str) -> Indicator | None:
    """The statutory reading that a header hints at, or else one whose unit it states."""
    folded = text.casefold()
    hinted = (known for hint, known in _hints() if hint.search(folded))
    judged = [known for known in INDICATORS.values() if known.judged]
    measured = (known for _, tail in _splits(text) for known in judged if known.find_unit(tail))
    return next(hinted, None) or next(measured, None)

"""Text divided at its known labels, as in 预测人:张三 or 埋深600m."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from outburst.assessment.accounting.clauses import CLAUSE_END, SEPARATORS
from outburst.catalogue import Meaning, lexicon, understand_label
from outburst.reading.remarks import LONGEST_LABEL

# A label ends at a mark, or where its number begins. The cell after a bare S or q comes after a semicolon.
_LABEL_END = re.compile(
    r"(?=[- :;=为<>≤≥\d])(?:(?P<mark>(?<=\bby) |(?<=\b[sq]); (?=\d)|(?<!\d):|:(?!\d\d)|=|为)"
    r"|(?=[<>≤≥])|(?<=[一-鿿 ])(?=-?\d))"
)
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_WHOLE_NUMBER = re.compile(r"\d(?<![a-z\d.^/-]\d)\d*(?![\d.])")


class Field(NamedTuple):
    """A label and its value, and the ``following`` words up to the next label.

    ``after_limits`` says that words such as 临界值 stand just before the label.
    """

    label: str
    meaning: Meaning
    value: str
    following: str
    after_limits: bool


def divided(text: str) -> tuple[str, list[Field]]:
    """The words before the first label, and the fields."""
    labels = list(_labels(text))
    if not labels:
        return text, []
    opening, after_limits = _without_limit_marker(text[: labels[0][0]])
    stops, fields = [start for start, _, _ in labels[1:]] + [len(text)], []
    for (start, end, meaning), stop in zip(labels, stops, strict=True):
        words, before_limits = _without_limit_marker(text[end:stop])
        value, *following = CLAUSE_END.split(words, 1)
        value = value.strip(" 、")
        if value.count("(") != value.count(")"):
            value = value.rstrip("()")
        fields.append(Field(text[start:end], meaning, value, "".join(following), after_limits))
        after_limits = before_limits
    return opening, fields


def _without_limit_marker(text: str) -> tuple[str, bool]:
    marker = lexicon.pattern("labels.limits_follow").search(text)
    if marker is None:
        return text, False
    # In 均小于临界值(K1<0.5) the word also ends a sentence.
    before = text[: marker.start()]
    return text if lexicon.pattern("labels.compared").search(before) else before, True


def _labels(text: str) -> Iterator[tuple[int, int, Meaning]]:
    """Where each label starts and its value does, and what it means."""
    taken = 0
    for end in _LABEL_END.finditer(text):
        stop, marked = end.start(), bool(end["mark"])
        later = [each.end() for each in _SEPARATOR.finditer(text, max(taken, stop - LONGEST_LABEL - 1), stop)]
        for start in [taken, *later] if stop - taken <= LONGEST_LABEL else later:
            # A hole's number does not change what a label means, so all holes share one look-up.
            if meaning := _meaning(_WHOLE_NUMBER.sub("1", text[start:stop]), marked):
                yield start, end.end(), meaning
                taken = end.end()
                break


@lru_cache(maxsize=4096)
def _meaning(words: str, marked: bool) -> Meaning | None:
    """With no mark after it, only a quantity is a label."""
    label = lexicon.pattern("labels.of_this_test").sub("", words.strip())
    if not label[:1].isalnum() or CLAUSE_END.search(label) or not (meaning := understand_label(label)):
        return None
    numeric = meaning.limit_of or (meaning.indicator and meaning.indicator.form == "number")
    if meaning.foreign_unit or meaning.aside or not (meaning.known if marked else numeric):
        return None
    return replace(meaning, tentative=False)

"""Which unread texts need a tick of their own, and which need confirming only once."""

import re

import numpy as np

from outburst.assessment.accounting.clauses import has_words, is_alarming, tidy
from outburst.assessment.accounting.labels import divided
from outburst.assessment.accounting.quoted import Limits
from outburst.assessment.accounting.statements import NAMES, Figure, read_cell
from outburst.assessment.accounting.texts import Written, denies, is_plainly_harmless, names_a_precursor
from outburst.assessment.facts import without_facts
from outburst.catalogue import lexicon
from outburst.reading import Column
from outburst.reading.remarks import Remark
from outburst.records.passages import digest

SHORT_VALUE = 4
# Left over from a form, these may be readings that its layout missed.
_ROW_OF_NUMBERS = re.compile(r"(?:(?:^|; ?)\d[\d./]*){3}(?:;|$)")
# Under these headings, whatever is not understood may be the answer "yes".
_ASKING_ABOUT_DANGER = ("precursors", "structural_zone", "exceeded", "passed")


def needs_own_tick(text: Written, limits: Limits) -> bool:
    """A word of danger, a figure that reaches a limit, an overrun, or numbers that look like readings."""
    column, said = text.column, text.said
    if any(map(limits.reached_by, said.figures)) or said.dangers or _has_other_limits(said.unread, limits):
        return True
    if not text.numbers and _has_a_figure_that_is_not_applied(said.unread):
        return True
    if column is None and (
        _ROW_OF_NUMBERS.search(said.unread) or _kept_its_allowance(tidy(text.text)) is False
    ):
        return True
    if column is None or column.meaning.known:
        return is_alarming(said.unread) or bool(column and column.key in _ASKING_ABOUT_DANGER)
    header = tidy(column.header)
    if text.numbers:
        return bool(column.meaning.resembles) or is_alarming(header)
    if is_plainly_harmless(text.text) and not denies(header):
        return bool(column.meaning.resembles and re.search(r"\d", text.text))
    return bool(column.meaning.resembles) or is_alarming(f"{header};{said.unread}")


def _has_a_figure_that_is_not_applied(unread: str) -> bool:
    """A reading (复测0.56), or a figure that may shorten the advance, in a wording that is not known."""
    rest = without_facts(unread)
    for understood in ("facts.allowed_before", "facts.driven_before", "labels.stated_limits"):
        rest = lexicon.pattern(understood).sub("#", rest)
    return any(
        lexicon.pattern(name).search(rest) for name in ("text.loose_reading", "facts.about_the_advance")
    )


def _has_other_limits(unread: str, limits: Limits) -> bool:
    """Limits such as 临界值0.4/6 name no reading, so they cannot be applied. That matters if they differ."""
    listed = " ".join(lexicon.pattern("labels.stated_limits").findall(unread))
    return not all(
        limits.is_in_force(float(number)) for number in lexicon.pattern("text.number").findall(listed)
    )


def _kept_its_allowance(text: str) -> bool | None:
    """Whether the cycle before drove no further than it was allowed, if a text gives both figures."""
    allowed, driven = (lexicon.pattern(f"facts.{each}_before").search(text) for each in ("allowed", "driven"))
    return float(driven[1]) <= float(allowed[1]) if allowed and driven else None


def standing_key(text: Written, layout: str, alarming: bool, limits: Limits) -> str:
    """The key under which one confirmation covers later forms, or "" if the text must be read each time."""
    source = text.source
    if isinstance(source, Remark):
        # The reader knows no spot for a sheet's name or a page margin, and none is beside a reading.
        spot = source.spot or (source.kind != "note" and f"{layout} {source.kind}")
        if not spot or _may_report(text, alarming):
            return ""
        return digest((spot, tidy(text.text) if alarming and text.said.figures else wording(source)))
    if text.numbers:
        counts = names_a_precursor(source.header)
        return "" if counts else digest((layout, source.header, _look_like_danger(source, limits)))
    if alarming or (
        _is_for_observations(source) and (source.meaning.known or not is_plainly_harmless(text.text))
    ):
        return ""
    # The digits of a name or a position may change. An amount that is not understood may not.
    words = _masked(tidy(text.text))
    if source.key in NAMES and source.key != "person":
        words = lexicon.pattern("text.number").sub("#", words)
    return digest((layout, source.header, words))


def _may_report(text: Written, alarming: bool) -> bool:
    """Whether a remark may tell what was seen, and is not plainly a printed instruction."""
    words = tidy(text.text)
    unread = text.said.unread or words
    labels = lexicon.pattern("labels.observation_in_text").findall(words)
    if any(has_words(unread.partition(label)[2].replace(":", "")) for label in labels):
        return True
    doubtful = alarming or lexicon.pattern("labels.remark").search(unread)
    return bool(doubtful) and not lexicon.pattern("danger.instruction").search(words)


def _is_for_observations(column: Column) -> bool:
    header = tidy(column.header)
    if column.key == "notes":
        return not lexicon.pattern("labels.opinion").search(header)
    unnamed = column.header == f"column {column.letter}"
    return unnamed or any(
        lexicon.pattern(f"labels.{name}").search(header) for name in ("observation", "remark")
    )


def _look_like_danger(column: Column, limits: Limits) -> bool:
    """Whether the numbers would reach a limit, were they the reading that the header suggests."""
    known = column.meaning.resembles
    if known is None or np.isnan(column.values).all():
        return False
    low, high = float(np.nanmin(column.values)), float(np.nanmax(column.values))
    return limits.reached_by(Figure(known.key, low, high, ""))


def wording(remark: Remark) -> str:
    """A remark without what may change from one form to the next: whatever was understood as a value.

    >>> wording(Remark("班次: 早班; 意见: 同意在加强支护后掘进7m 王五", "note", ""))
    '班次:#;意见:同意在加强支护后掘进#m#'
    """
    text = remark.text
    for value in sorted(remark.taken, key=len, reverse=True):
        # A short one only where it stands alone: a 2 that was taken is not the 2 of "2号孔".
        beside = r"[\d.]" if len(value) > SHORT_VALUE else r"[^\s:：;；,，。]"
        text = re.sub(rf"(?<!{beside}){re.escape(value)}(?!{beside})", "-", text)
    opening, fields = divided(tidy(text))
    parts = [opening]
    for field in fields:
        known = field.meaning.indicator
        is_prose = known is not None and known.key in ("notes", "conclusion")
        understood = not (is_prose or read_cell(field.meaning, field.value).unread)
        parts.append(f"{field.label}{'#' if understood else field.value};{field.following}")
    return _masked("".join(parts)).strip(";")


def _masked(text: str) -> str:
    if _kept_its_allowance(text):
        text = lexicon.pattern("facts.driven_before").sub(
            "#", lexicon.pattern("facts.allowed_before").sub("#", text)
        )
    text = lexicon.pattern("facts.changing").sub("#", without_facts(text))
    return re.sub(r"#+", "#", lexicon.pattern("harmless.signature_clause").sub("#", text)).replace(" ", "")

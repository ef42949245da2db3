"""Why rows got their verdict or warning. A reason is one sentence, and the rows that it holds for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from outburst.arrays import Ints, Mask
from outburst.language import Message, Text, say
from outburst.reading.grid import excerpt
from outburst.rules.margins import deciding
from outburst.rules.verdicts import BELOW_LIMITS, DANGER, Verdicts
from outburst.rules.wording import METHOD_NAMES, citation, describe, reading_name

# Reasons that say only that readings are missing.
UNMEASURED = frozenset({"no_method", "method_incomplete", "hole_incomplete", "face_untested"})
LONGEST_QUOTE, MOST_QUOTED = 120, 10


@dataclass(frozen=True)
class Reason:
    """Where each row quotes its own cell, ``quotes[quoted[row]]`` fills the message's ``{quote}``.

    Likewise ``places`` fill its ``{place}``.
    """

    code: str
    message: Message
    rows: Mask
    quotes: Sequence[Text] = ()
    quoted: Ints | None = None
    places: Sequence[Text] = ()

    def at(self, row: int) -> "Reason":
        """The reason as it reads for one row."""
        if self.quoted is None:
            return self
        values = self.message.values | {"quote": self.quotes[self.quoted[row]]}
        if self.places:
            values["place"] = self.places[self.quoted[row]]
        return Reason(self.code, replace(self.message, values=values), self.rows)

    def over(self, tests: Ints) -> "Reason":
        """Given for every row of a test. A row without a quote of its own takes another's."""
        quoting = np.full(tests.max() + 1, -1)
        quoting[tests[self.rows]] = np.flatnonzero(self.rows)
        quoted = self.quoted
        if quoted is not None:
            quoted = np.where(self.rows, quoted, quoted[quoting[tests]])
        return replace(self, rows=quoting[tests] >= 0, quoted=quoted)


class Quotation(NamedTuple):
    text: str
    place: Text
    rows: Ints


def _quote(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE and text.isprintable() else excerpt(text, LONGEST_QUOTE)


def quoting(code: str, message: Message, quotations: Sequence[Quotation], count: int) -> list[Reason]:
    """As few reasons as give each row all of its quotations, up to ``MOST_QUOTED``."""
    if not quotations:
        return []
    rows = np.concatenate([each.rows for each in quotations])
    which = np.repeat(np.arange(len(quotations)), [len(each.rows) for each in quotations])
    quotes, places = (
        [_quote(each.text) for each in quotations],
        [each.place for each in quotations],
    )
    reasons: list[Reason] = []
    while len(rows) and len(reasons) < MOST_QUOTED:
        # Each row's first quotation that no reason has yet.
        held, first = np.unique(rows, return_index=True)
        quoted = np.full(count, -1)
        quoted[held] = which[first]
        reasons.append(Reason(code, message, quoted >= 0, quotes, quoted.clip(0), places))
        rows, which = np.delete(rows, first), np.delete(which, first)
    return reasons


def verdict_reasons(verdicts: Verdicts, at_face: Mask, holding: Sequence[Reason]) -> list[Reason]:
    """``holding`` are the reasons from outside the criteria."""
    undecided, reasons = verdicts.codes != DANGER, []
    for outcome, met in deciding(verdicts):
        if not (met | outcome.open).any():
            continue
        rule = {"criterion": describe(outcome.rule.criterion), "cited": citation(outcome.rule)}
        reasons.append(Reason("limit_reached", say("Reached: {criterion} ({cited}).", **rule), met))
        for name, unknown in outcome.unknown.items():
            message = say(
                "Not ruled out, as {name} is not known: {criterion} ({cited}).",
                name=reading_name(name),
                **rule,
            )
            reasons.append(Reason("limit_open", message, outcome.open & unknown & undecided))
    explained = np.logical_or.reduce([verdicts.codes == BELOW_LIMITS, *(reason.rows for reason in reasons)])
    for (method, keys), rows in verdicts.lacking.items():
        message = say(
            "The {method} still needs {readings}.", method=METHOD_NAMES[method], readings=_either(keys)
        )
        reasons.append(Reason("method_incomplete", message, rows & undecided))
        explained |= rows & undecided
    untested = (
        at_face & ~verdicts.measured & undecided & np.logical_or.reduce(list(verdicts.complete.values()))
    )
    message = say("A face needs a test of its own: gas pressure and content do not clear it (Art. 73, 75).")
    reasons.append(Reason("face_untested", message, untested))
    reasons += holding
    explained |= np.logical_or.reduce(
        [untested, *(reason.rows & (verdicts.measured | ~undecided) for reason in holding)]
    )
    elsewhere = ~explained & (verdicts.measured | ~undecided)
    nothing = say(
        "No regional or face method was measured: give gas pressure and content, or K1 (or Δh2 or q) and S."
    )
    reasons.append(Reason("no_method", nothing, ~explained & ~elsewhere))
    reasons.append(Reason("same_face", say("Another row of the same face decides the verdict."), elsewhere))
    for method, rows in verdicts.complete.items():
        message = say("Below the limits of the {method}.", method=METHOD_NAMES[method])
        reasons.append(Reason("below_limits", message, rows & (verdicts.codes == BELOW_LIMITS)))
    message = say("This clears the region only: the face test is still owed (Art. 73, 75).")
    reasons.append(Reason("face_test_owed", message, ~at_face & (verdicts.codes == BELOW_LIMITS)))
    for outcome in verdicts.outcomes:
        if outcome.rule.looser:
            message = say(
                "Judged by {criterion} ({cited}).",
                criterion=describe(outcome.rule.criterion),
                cited=citation(outcome.rule),
            )
            reasons.append(Reason("looser_limit", message, outcome.applies & undecided))
    return [reason for reason in reasons if reason.rows.any()]


def of_measures(reasons: list[Reason], measures: Mask) -> list[Reason]:
    """Measure holes have no readings to lack, and none to pass on."""
    if not measures.any():
        return reasons
    lacking = {at for at, each in enumerate(reasons) if each.code in UNMEASURED}
    unread = np.logical_or.reduce([np.zeros_like(measures), *(reasons[at].rows for at in lacking)])
    message = say(
        "These are measure holes, and nothing need be read in them. Their effect check decides (Art. 76): "
        "see the ledger."
    )
    kept = [
        replace(each, rows=each.rows & ~measures) if at in lacking else each
        for at, each in enumerate(reasons)
    ]
    return [each for each in (*kept, Reason("no_method", message, measures & unread)) if each.rows.any()]


def _either(keys: Sequence[str]) -> Text:
    first = reading_name(keys[0])
    return say("{first} or {second}", first=first, second=_either(keys[1:])) if keys[1:] else first

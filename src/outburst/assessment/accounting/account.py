"""What a table's texts add to the evidence: circumstances, readings, holds, and words to read."""

from collections import defaultdict

import numpy as np
from msgspec import structs

from outburst.arrays import Floats, Ints
from outburst.assessment.accounting.clauses import CLAUSE_END, DANGERS, has_words, named_states
from outburst.assessment.accounting.quoted import Limits
from outburst.assessment.accounting.statements import Figure, Statement
from outburst.assessment.accounting.texts import Written
from outburst.assessment.reasons import Quotation, Reason, quoting
from outburst.assessment.site import Site
from outburst.catalogue.spelling import fold
from outburst.language import say
from outburst.reading.table import FACE_READINGS
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.evidence import Reading

UNSTATED = -1
Codes = dict[str, Ints]


class Account:
    """``stated`` has each circumstance's code where a column of its own gives one, and ``mentioned`` where
    other words do. ``quoted`` has the readings among words, and ``limited`` the limits that texts state.

    ``unread`` are the texts for a person to read.
    """

    def __init__(self, count: int, limits: Limits, site: Site, one_test: bool) -> None:
        self.count, self.limits, self.one_test = count, limits, one_test
        self.harmless = set(map(fold, (*site.harmless, *site.rules.answers.harmless)))
        self._happened = set(map(fold, site.happened))
        self.stated: Codes = {}
        self.mentioned: Codes = {}
        self.quoted: dict[str, Floats] = {}
        self.limited: list[tuple[Figure, Ints]] = []
        self.unread: list[Written] = []
        self._quoted_over: dict[str, Floats] = {}
        self._held: dict[str, list[Quotation]] = defaultdict(list)

    def enter(self, text: Written) -> None:
        if text.said.states or text.said.figures:
            text = self._heeded(text)
        if not (text.said.unread or text.said.figures):
            return
        if _is_a_reading(text):
            self._hold("unreadable_reading", text, text.rows)
            return
        self.unread.append(text)
        if self.has_happened(text):
            self._note_state("precursors", True, text.rows, None)
            self._hold("happened", text, text.rows)

    def called_harmless(self, text: Written) -> bool:
        return _is_among(text, self.harmless) and not (_is_a_reading(text) or self.has_happened(text))

    def has_happened(self, text: Written) -> bool:
        return _is_among(text, self._happened)

    @property
    def has_answers(self) -> bool:
        return bool(self.harmless or self._happened)

    def _heeded(self, text: Written) -> Written:
        """Enter a text's circumstances and figures, and return it with what a person must still judge."""
        said = text.said
        # Among several tests, nothing shows which one a footer's 喷孔 was seen at.
        unplaced = text.about_every_row and not self.one_test
        denied = self.called_harmless(text)
        doubted = (denied or unplaced) and bool(said.unread)
        for name, value in said.states:
            if not (doubted and value is True and name in (*DANGERS, "structural_zone")):
                self._note_state(name, value, text.rows, text.column.key if text.column else None)
        figures = [each for each in said.figures if not self._accounts_for(each, text, denied or unplaced)]
        if said.dangers and said.unread and not doubted:
            self._hold("written", text, text.rows)
            return _beside_danger(text)
        return structs.replace(text, said=Statement(said.states, tuple(figures), unread=said.unread))

    def _note_state(self, name: str, value: object, rows: Ints, key: str | None) -> None:
        circumstance = CIRCUMSTANCES[name]
        found = self.stated if key in circumstance.columns else self.mentioned
        if name not in found:
            found[name] = np.full(self.count, UNSTATED)
        found[name][rows] = np.maximum(found[name][rows], circumstance.values.index(value))

    def _accounts_for(self, figure: Figure, text: Written, doubted: bool) -> bool:
        """Enter a figure. It needs no reader if it is within the limits, or if the rules will judge it."""
        limits, rows = self.limits, text.rows
        if figure.is_limit:
            self.limited.append((figure, rows))
            self._hold("stated_limit", text, limits.rows_at(figure, rows))
            return not limits.reached_by(figure)
        # Without its unit, only the least that it may be is sure.
        least = min(figure.high, *limits.ends(figure))
        over = limits.surely_reached(figure.key, least)
        if limits.repeats_the_worst(figure, rows) and not (over and doubted):
            return True
        judged = figure.measured and not doubted and figure.key in FACE_READINGS
        if judged:
            self._raise(self.quoted, figure.key, least, rows)
        if judged and over:
            self._raise(self._quoted_over, figure.key, least, rows)
            if not text.said.dangers:  # It is quoted for that already.
                self._hold("quoted_reading", text, rows)
            return True
        return not limits.reached_by(figure)

    def _raise(self, readings: dict[str, Floats], key: str, value: float, rows: Ints) -> None:
        if key not in readings:
            readings[key] = np.full(self.count, np.nan)
        readings[key][rows] = np.fmax(readings[key][rows], value)

    def _hold(self, code: str, text: Written, rows: Ints) -> None:
        if len(rows):
            self._held[code].append(Quotation(text.text, text.place, rows))

    def readings(self) -> dict[str, Reading]:
        """The table's, with those among words that reach a limit. A smaller one stands in for no reading."""
        readings = dict(self.limits.readings)
        for key, values in self._quoted_over.items():
            readings[key] = Reading.exact(values).or_worse(readings.get(key))
        return readings

    def reasons(self) -> list[Reason]:
        """Each holds its rows. What is to read is not among them."""
        messages = {
            "written": say('Written in {place}: "{quote}".', place="", quote=""),
            "happened": say('Its reader says that this happened: "{quote}".', quote=""),
            "quoted_reading": say('A figure in {place} reaches a limit: "{quote}".', place="", quote=""),
            "stated_limit": say(
                'The reading reaches the limit that {place} states: "{quote}".', place="", quote=""
            ),
            "unreadable_reading": say('No reading, in {place}: "{quote}".', place="", quote=""),
        }
        return [
            reason
            for code, message in messages.items()
            for reason in quoting(code, message, self._held[code], self.count)
        ]


def _is_among(text: Written, answers: set[str]) -> bool:
    return bool(answers) and not answers.isdisjoint((fold(text.text), fold(text.shown)))


def _is_a_reading(text: Written) -> bool:
    """A reading or an outcome is corrected in the sheet, and never waved through."""
    known = text.column and text.column.indicator
    return bool(known and (known.judged or known.role in ("target", "outcome")))


def _beside_danger(text: Written) -> Written:
    """Face measures can answer a conclusion of danger, so the clauses beside one may tell of worse."""
    others = [clause for clause in CLAUSE_END.split(text.said.unread) if not named_states(clause)]
    if text.said.dangers != ["declared_danger"] or not has_words(
        words := ",".join(filter(has_words, others))
    ):
        return structs.replace(text, said=Statement())
    return structs.replace(text, text=words, said=Statement(unread=words))

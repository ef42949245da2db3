"""Random histories under both regimes, against the regulation written out once more, as simply as can be.

The oracle shares no code with the ledger. It knows only whole tests of one heading, in order.
"""

import math
import random
from datetime import date, timedelta
from typing import NamedTuple

import pytest

from outburst.cycles.ledger import Book, work_out_ledger
from outburst.cycles.terms import Edition
from outburst.records.chainages import Chainage
from outburst.records.entries import FaceTest, Measures, Occasion
from outburst.records.faces import Face
from outburst.records.holes import Hole, Readings
from outburst.rules import load_rules
from outburst.rules.design import FaceDesign


class Event(NamedTuple):
    kind: str
    chainage: float
    depth: float
    angle: float
    danger: bool
    precursor: bool


class Oracle:
    """``every`` is the interval of verification, or ``None`` under the local cycle."""

    def __init__(self, every):
        self.every, self.regional, self.owes, self.measures = every, False, None, None
        self.previous, self.last, self.last_verification, self.checks_since_prediction = None, None, None, 0

    def decide(self, event):
        if self.last and event.chainage - self.last.chainage > self.last.depth:
            # Ground went by untested, so the last prediction is not the previous cycle's (Art. 75, 84).
            self.previous = self.previous if self.previous == "danger" else None
            self.measures, self.owes = None, self.owes and "measures"
        self.last, self.regional = event, self.regional or event.precursor
        answer = getattr(self, event.kind)(event, event.danger or event.precursor)
        return "regional_measures" if self.regional else answer

    def prediction(self, event, danger):
        previous, self.previous, self.checks_since_prediction = (
            self.previous,
            "danger" if danger else "clear",
            0,
        )
        before, self.last_verification = self.last_verification, None
        if danger:
            self.every, self.owes, self.measures = None, "measures", None  # Art. 74, 76
        elif previous == "danger" and not self.owes:
            self.owes, self.measures = "measures", None  # Art. 84
        if self.owes:
            return "measures"
        own = down(min(event.depth, 10) * math.cos(math.radians(event.angle)) - 2)
        if self.every is None:
            return own if previous == "clear" else "incomplete"
        self.last_verification = event.chainage
        paired = before is not None and 0 < event.chainage - before < self.every
        return down(before + self.every - event.chainage) if paired else own  # Art. 73

    def drilling(self, event, _):
        self.measures = [*(self.measures if self.owes == "check" else ()), event]
        self.owes = "check"
        return "measures"

    def effect_check(self, event, danger):
        if danger:
            self.owes, self.measures = "measures", None
            return "measures"
        if not self.measures:
            raise LookupError("The oracle leaves alone a check with no measures on record.")
        gone = event.chainage - self.measures[0].chainage
        wide = max(each.depth * math.sin(math.radians(each.angle)) for each in self.measures) >= 5  # Art. 104
        if not wide or event.depth > max(each.depth for each in self.measures) - gone + 1e-9:  # Art. 114
            return "incomplete"
        self.checks_since_prediction += 1
        self.previous = (
            None if self.checks_since_prediction > 1 and self.previous == "clear" else self.previous
        )
        reach = min(each.depth * math.cos(math.radians(each.angle)) for each in self.measures) - gone
        metres = min(down(reach - 5), down(event.depth * math.cos(math.radians(event.angle)) - 2))
        self.owes, self.measures = (None, self.measures) if metres else ("measures", None)
        return metres or "measures"


def down(metres):
    return max(math.floor(metres * 10 + 1e-6) / 10, 0)


def history(rng, every):
    """A crew that mostly does what is owed, and now and then does not."""
    oracle, chainage, events, answers = Oracle(every), 0.0, [], []
    for _ in range(14):
        due = {None: "prediction", "measures": "drilling", "check": "effect_check"}[oracle.owes]
        kind = due if rng.random() < 0.85 else rng.choice(["prediction", "drilling", "effect_check"])
        kind = "drilling" if kind == "effect_check" and not oracle.measures else kind
        depth = rng.choice([12, 15, 20]) if kind == "drilling" else rng.choice([8, 9, 10, 11])
        tested = kind != "drilling"
        event = Event(
            kind,
            chainage,
            depth,
            rng.choice([20, 25, 30, 35]),
            tested and rng.random() < 0.12,
            tested and rng.random() < 0.01,
        )
        try:
            answers.append(answer := oracle.decide(event))
        except LookupError:
            break
        events.append(event)
        allowed = answer if isinstance(answer, float) else 0
        chainage = round(
            chainage + (rng.choice([allowed, allowed, allowed / 2]) if rng.random() < 0.93 else 13), 2
        )
    return events, answers


def entry_of(event, day):
    occasion = Occasion(face="A", day=date(2024, 1, 1) + timedelta(day), chainage=Chainage(event.chainage))
    readings = (
        ()
        if event.kind == "drilling"
        else (Readings("k1", (None,), (0.5 if event.danger else 0.2,)), Readings("cuttings", (None,), (3.0,)))
    )
    holes = tuple(
        Hole(str(side + 2), event.depth, side * event.angle, 0, readings, maxima=bool(readings))
        for side in (-1, 0, 1)
    )
    if event.kind == "drilling":
        return Measures(occasion=occasion, holes=holes)
    return FaceTest(
        kind=event.kind, occasion=occasion, holes=holes, circumstances={"precursors": event.precursor}
    )


@pytest.mark.parametrize("every", [None, 30, 50])
def test_the_ledger_agrees_with_the_oracle(every):
    design = FaceDesign(names=("A",), regime="verification", verify_every=every, probing="geophysics")
    faces, rng, seen = [Face(design=design)] if every else [], random.Random(every), set()
    for _ in range(150):
        events, answers = history(rng, every)
        book = Book(
            [entry_of(event, day) for day, event in enumerate(events)], [Edition(load_rules())], faces
        )
        lines = work_out_ledger(book).faces[0].lines
        assert [line.allowed_advance or line.decision for line in lines] == answers, events
        seen |= {answer if isinstance(answer, str) else answer > 10 for answer in answers}
    assert seen == {"incomplete", "measures", "regional_measures", False, bool(every)}

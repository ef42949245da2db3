"""The comparisons worth showing for each row: those that decide it, and else each reading's nearest limit."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from outburst.arrays import Mask
from outburst.rules.book import Rule
from outburst.rules.verdicts import Comparison, Outcome, Verdicts


@dataclass(frozen=True)
class Margin:
    """A criterion such as precursors has no ``comparison``."""

    rule: Rule
    state: Literal["reached", "open", "below"]
    comparison: Comparison | None
    rows: Mask


def deciding(verdicts: Verdicts) -> list[tuple[Outcome, Mask]]:
    """Where each rule is met and adds something: one article is not cited twice for one reading."""
    cited: dict[tuple[str, str], Mask] = {}
    found = []
    for outcome in verdicts.outcomes:
        rows, criterion = outcome.met, outcome.rule.criterion
        topics = [(criterion.article or criterion.id, comparison.key) for comparison in outcome.comparisons]
        for topic in topics:
            rows = rows & ~cited[topic] if topic in cited else rows
        cited |= {topic: cited.get(topic, False) | rows for topic in topics}
        found.append((outcome, rows))
    return found


def margins(verdicts: Verdicts) -> list[Margin]:
    found = []
    for outcome, rows in deciding(verdicts):
        found += [
            Margin(outcome.rule, "reached", comparison, rows) for comparison in outcome.comparisons or [None]
        ]
    for outcome in verdicts.outcomes:
        found += [Margin(outcome.rule, "open", each, outcome.open) for each in outcome.comparisons or [None]]
    by_reading: dict[str, list[Outcome]] = {}
    for outcome in verdicts.outcomes:
        if len(outcome.comparisons) == 1:
            by_reading.setdefault(outcome.comparisons[0].key, []).append(outcome)
    for outcomes in by_reading.values():
        room = np.array([np.where(each.applies, each.comparisons[0].margin, np.inf) for each in outcomes])
        nearest, least = room.argmin(axis=0), room.min(axis=0)
        below = (least > 0) & (least < np.inf)
        for place, each in enumerate(outcomes):
            found.append(
                Margin(
                    each.rule,
                    "below",
                    each.comparisons[0],
                    below & (nearest == place) & ~(each.open | each.met),
                )
            )
    return [margin for margin in found if margin.rows.any()]

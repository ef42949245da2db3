"""Red, amber or green. The colour is the worst of the verdict and the reasons: nothing can lower it."""

from collections.abc import Collection, Sequence

import numpy as np

from outburst.arrays import Ints
from outburst.assessment.reasons import Reason
from outburst.language import say
from outburst.reading import Table

WARNINGS = ("green", "amber", "red")
GREEN, AMBER, RED = range(3)
# Reasons that only inform. Any other is amber at least, so that a new one cannot be green by oversight.
_COLOURS = {
    "below_limits": GREEN,
    "face_test_owed": GREEN,
    "looser_limit": GREEN,
    "milder_than_training": GREEN,
    "forecast_reaches": RED,
}


def colours(verdict_codes: Ints, reasons: Sequence[Reason]) -> Ints:
    """Indices of ``WARNINGS``, which run in step with the verdicts."""
    raised = np.zeros(len(verdict_codes), dtype=np.int8)
    for reason in reasons:
        raised = np.maximum(raised, reason.rows * np.int8(_COLOURS.get(reason.code, AMBER)))
    return np.maximum(verdict_codes, raised)


def reading_reasons(table: Table, inputs: Collection[str]) -> list[Reason]:
    """Unreadable cells and open bounds in the columns that a model reads."""
    reasons = []
    for column in (column for name in inputs if (column := table.find(name)) is not None):
        reasons += [
            Reason("unreadable", say("Unreadable: {column}.", column=column.header), column.unreadable),
            Reason(
                "doubtful", say("May be worse than written: {column}.", column=column.header), column.doubtful
            ),
        ]
    return [reason for reason in reasons if reason.rows.any()]

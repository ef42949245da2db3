"""A form is judged hole by hole and depth by depth. Each of its rows then stands for its worst."""

from dataclasses import replace

import numpy as np

from outburst.assessment.reasons import Reason
from outburst.language import Text, say
from outburst.reading import Column, Table
from outburst.reading.places import SheetRows
from outburst.reading.table import FACE_READINGS
from outburst.rules import Rulebook
from outburst.rules.evidence import Evidence
from outburst.rules.verdicts import Verdicts, judge

_NAMING = ("date", "shift", "kind", "hole", "hole_depth")


def by_sheet_row(
    long: Table, sheet_rows: SheetRows, rules: Rulebook, evidence: Evidence, reasons: list[Reason]
) -> tuple[Evidence, list[Reason]]:
    verdicts = judge(rules, evidence)
    worst = sheet_rows.choose(verdicts.codes)
    named = [reason for key in FACE_READINGS if (reason := _worst_cells(long, key, evidence, verdicts))]
    return evidence.taken(worst), [
        replace(each, rows=each.rows[worst], quoted=None if each.quoted is None else each.quoted[worst])
        for each in named + reasons
    ]


def _worst_cells(long: Table, key: str, evidence: Evidence, verdicts: Verdicts) -> Reason | None:
    """Where the reading that reaches a limit stands."""
    met = [
        each.met
        for each in verdicts.outcomes
        if any(key == name for name, _, _ in each.rule.criterion.limits())
    ]
    if not met or (column := long.find(key)) is None:
        return None
    rows = np.logical_or.reduce(met) & (column.high >= evidence.readings[key].high)
    if not rows.any():
        return None
    at = np.flatnonzero(rows)
    labels = [(each.header, each.text.gather(at).to_list()) for name in _NAMING if (each := long.find(name))]
    quotes: list[Text] = [
        _described(
            long, column, row, [f"{header} {cells[number]}" for header, cells in labels if cells[number]]
        )
        for number, row in enumerate(at.tolist())
    ]
    reason = Reason(
        "worst_cell", say("The worst reading: {quote}.", quote=""), rows, quotes, (rows.cumsum() - 1).clip(0)
    )
    return reason if evidence.faces is None else reason.over(evidence.faces)


def _described(long: Table, column: Column, row: int, labels: list[str]) -> Text:
    reading = f"{column.header} {column.text[row] or column.high[row]}"
    return say("{reading} in {place}", reading=[reading, *labels], place=long.place(column, row))

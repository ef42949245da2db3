"""A ledger as a sheet, one row for each test."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from outburst.cycles.lines import LedgerLine
from outburst.cycles.results import LineEntry
from outburst.language import Message, say, show
from outburst.report.sheets import write_sheet
from outburst.workflows.ledger import LedgerOfFiles
from outburst.workflows.ledger_json import ledger_entry

DECISION_TONES = {
    "may_advance": "green",
    "incomplete": "amber",
    "measures": "red",
    "regional_measures": "red",
}
# In English these are the JSON values, so that a program can read either.
_WORDS = {
    word.template: word
    for word in (
        *(say("below_limits"), say("undetermined"), say("danger"), say("green"), say("amber"), say("red")),
        *(say("may_advance"), say("incomplete"), say("measures"), say("regional_measures")),
        *(say("verification"), say("effect_check"), say("nothing"), say("records")),
    )
}


def write_ledger(result: LedgerOfFiles, path: Path) -> None:
    write_sheet(ledger_frame(result), path, [DECISION_TONES[line.decision] for line in result.ledger.lines])


def ledger_frame(result: LedgerOfFiles) -> pl.DataFrame:
    entry = ledger_entry(result)
    facts = [
        (say("model_id"), entry.model and entry.model.id),
        (say("set_aside"), show(result.set_aside)),
        (say("data"), result.simulated and str(say("simulated"))),
    ]
    frame = tests_frame(entry.tests, result.ledger.lines)
    return frame.with_columns(pl.lit(value).alias(str(name)) for name, value in facts if value)


def tests_frame(tests: Sequence[LineEntry], lines: Sequence[LedgerLine]) -> pl.DataFrame:
    words = {key: str(word) for key, word in _WORDS.items()}
    # 预测 is a test here, and a model's forecast in other sheets.
    words["prediction"] = str(say("Prediction")).lower()

    def column(name: Message, kind: Any, of: Sequence[Any] = tests) -> pl.Series:
        return pl.Series(str(name), [each and getattr(each, name.template) for each in of], dtype=kind)

    def worded(name: Message) -> pl.Series:
        return column(name, pl.String).replace(words)

    def text(name: Message, cells: list[Any]) -> pl.Series:
        return pl.Series(str(name), cells, dtype=pl.String)

    worst = [each.worst for each in tests]
    columns = [
        *(column(name, pl.String) for name in (say("face"), say("date"), say("shift"), say("datum"))),
        column(say("chainage"), pl.Float64),
        *map(worded, (say("kind"), say("verdict"), say("decision"), say("owed"))),
        *(
            column(name, pl.Float64)
            for name in (
                say("allowed_advance"),
                say("driven"),
                say("remaining"),
                say("overrun"),
                say("next_reaches"),
            )
        ),
        *([worded(say("warning"))] if any(each.warning for each in tests) else []),
        column(say("indicator"), pl.String, worst),
        *(column(name, pl.Float64, worst) for name in (say("value"), say("limit"))),
        column(say("hole"), pl.String, worst),
        column(say("depth"), pl.Float64, worst),
        text(say("reasons"), [" ".join(each.reasons) for each in tests]),
        *(column(name, pl.String) for name in (say("file"), say("sheet"))),
        pl.Series(str(say("row")), [each.rows[0] if each.rows else None for each in tests], pl.Int64),
        text(say("rule_edition"), [line.terms.rules.edition for line in lines]),
        text(say("input_sha256"), [line.test.source.sha256[:12] for line in lines]),
    ]
    return pl.DataFrame(columns)

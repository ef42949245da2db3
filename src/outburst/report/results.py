"""An assessment as a sheet: the user's own columns, and the results after them."""

from pathlib import Path

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints
from outburst.assessment.assess import Assessment
from outburst.assessment.reasons import combinations
from outburst.assessment.warning import WARNINGS
from outburst.language import Text, say
from outburst.report.sheets import write_sheet
from outburst.rules.wording import citation, reading_name

# In English these are the JSON keys and values, so that a program can read either.
_VERDICTS = (say("below_limits"), say("undetermined"), say("danger"))
_WARNINGS = (say("green"), say("amber"), say("red"))


def write_results(assessment: Assessment, path: Path) -> None:
    write_sheet(result_frame(assessment), path, result_tones(assessment))


def result_tones(assessment: Assessment) -> list[str]:
    return [WARNINGS[code] for code in assessment.severity.tolist()]


def result_frame(assessment: Assessment) -> pl.DataFrame:
    table, outlook = assessment.table, assessment.outlook
    added: list[tuple[Text, pl.Series]] = [(say("row"), pl.Series(table.rows))]
    if outlook:
        forecast, labels = outlook.forecast, outlook.model.card.target.labels
        ends = (
            (say("prediction"), forecast.estimate),
            (say("lower"), forecast.lower),
            (say("upper"), forecast.upper),
        )
        added += [(name, _coded(labels, values) if labels else _rounded(values)) for name, values in ends]
        added += [(f"P({name})", _rounded(values)) for name, values in assessment.probabilities.items()]
        if outlook.signal:
            added.append((say("alarm_probability"), _rounded(outlook.signal.chance)))
    added.append((say("verdict"), _coded(_VERDICTS, assessment.verdicts.codes)))
    if assessment.warnings is not None:
        added.append((say("warning"), _coded(_WARNINGS, assessment.warnings)))
    if not outlook:
        added += _governing_limit(assessment)
    sets, places = combinations(assessment.reasons, len(table))
    added.append(
        (say("reasons"), _coded([" ".join(str(reason.message) for reason in each) for each in sets], places))
    )
    origin = [(say("rule_edition"), assessment.site.rules.edition), (say("input_sha256"), table.sha256[:12])]
    origin += [(say("model_id"), outlook.model.id)] if outlook else []
    origin += [(say("data"), str(say("simulated")))] if assessment.simulated else []
    added += [(name, pl.repeat(value, len(table), eager=True)) for name, value in origin]
    columns = {column.header: column.text for column in table.columns}
    for name, values in added:
        header = str(name)
        while header in columns:
            header = f"outburst_{header}"
        columns[header] = values
    return pl.DataFrame(columns)


def _coded(names: "list[str] | tuple[Text, ...]", codes: Ints | Floats) -> pl.Series:
    return pl.Series([str(name) for name in names], dtype=pl.String).gather(codes.astype(np.int64))


def _rounded(values: Floats) -> pl.Series:
    return pl.Series(values).round_sig_figs(9)


def _governing_limit(assessment: Assessment) -> list[tuple[Text, pl.Series]]:
    """Of each row's comparisons in its gravest state, the one with the least margin relative to its limit."""
    count, margins = len(assessment.table), assessment.margins
    places, least = np.full(count, len(margins)), np.full(count, np.inf)
    numbers = np.full((3, count), np.nan)
    for place, margin in enumerate(margins):
        comparison = margin.comparison
        relative = (
            np.nan_to_num(comparison.margin / np.abs(comparison.limit).clip(1e-9)) if comparison else 0.0
        )
        # The arctangent keeps every margin inside its own state's band.
        rank = 4 * ("reached", "open", "below").index(margin.state) + np.arctan(relative)
        rows = margin.rows & (rank < least)
        places[rows], least = place, np.where(rows, rank, least)
        numbers[:, rows] = (
            [values[rows] for values in (comparison.value, comparison.limit, comparison.margin)]
            if comparison
            else np.nan
        )
    readings = [
        str(reading_name(each.comparison.key if each.comparison else "precursors")) for each in margins
    ]
    return [
        (say("article"), _coded([*(str(citation(each.rule)) for each in margins), ""], places)),
        (say("indicator"), _coded([*readings, ""], places)),
        *zip(
            (say("value"), say("limit"), say("margin")),
            (pl.Series(row, nan_to_null=True) for row in numbers),
            strict=True,
        ),
    ]

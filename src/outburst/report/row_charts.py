"""Charts of a sheet's rows, which a report gives as a table."""

from functools import partial

import numpy as np

from outburst.arrays import Floats
from outburst.assessment.assess import Assessment
from outburst.assessment.outlook import Outlook
from outburst.language import say
from outburst.report import charts
from outburst.report.charts import AMBER, BLUE, GREEN, RED, Spec, category, data, layer, number
from outburst.report.document import MARKS, Figure
from outburst.report.wording import VERDICTS, WARNINGS

MOST_ROWS = 30
_COLOURS = {"red": RED, "amber": AMBER, "green": GREEN}


def row_figures(assessment: Assessment) -> list[Figure]:
    figures = [Figure("verdicts", say("Rows by statutory verdict."), lambda: _verdicts(assessment))]
    if outlook := assessment.outlook:
        caption = say("The forecast and its range, for at most the {count} gravest rows.", count=MOST_ROWS)
        usual = np.column_stack([outlook.forecast.estimate, outlook.forecast.lower, outlook.forecast.upper])
        figures.append(Figure("forecasts", caption, partial(_forecasts, assessment, outlook, usual)))
        if outlook.model.card.target.quiet and (sizes := outlook.if_outburst) is not None:
            caption = say("If the face bursts: the size and its 90% range, for the same rows.")
            figures.append(Figure("if-outburst", caption, partial(_forecasts, assessment, outlook, sizes)))
    return figures


def _verdicts(assessment: Assessment) -> Spec:
    # Codes rise with the danger, and the badges fall.
    counts = np.bincount(assessment.verdicts.codes, minlength=len(VERDICTS))[::-1]
    names = [f"{badge}: {count}" for badge, count in zip(VERDICTS.values(), counts, strict=True)]
    return charts.coloured_bars(
        names, counts, [_COLOURS[each.tone] for each in VERDICTS.values()], say("Rows")
    )


def _forecasts(assessment: Assessment, outlook: Outlook, ranges: Floats) -> Spec:
    """``ranges`` has each row's forecast, and its lower and upper end."""
    rows, target = assessment.worst_first(MOST_ROWS), outlook.model.card.target
    names, colours = list(map(str, assessment.table.rows[rows])), [BLUE] * len(rows)
    if assessment.warnings is not None:
        badges = [list(WARNINGS.values())[::-1][code] for code in assessment.warnings[rows]]
        names = [f"{name} {MARKS[badge.tone]}" for name, badge in zip(names, badges, strict=True)]
        colours = [_COLOURS[badge.tone] for badge in badges]
    ends = dict(zip(("x", "low", "high"), ranges[rows].T, strict=True))
    title = say("Forecast ({unit})", unit=target.unit) if target.unit else say("Forecast")
    x = number("x", title)
    if target.labels:
        ends = {name: np.array(target.labels)[ranks.astype(int)] for name, ranks in ends.items()}
        x = category("x", title, scale={"domain": list(target.labels)}, axis={"labelAngle": 0})
    values = data(name=names, colour=colours, **ends)
    encoding = {"x": x, "y": category("name", say("Row")), "color": category("colour", scale=None)}
    return charts.chart(
        layer("rule", values, encoding | {"x": x | {"field": "low"}, "x2": {"field": "high"}}, strokeWidth=2),
        layer("circle", values, encoding, size=70, opacity=1),
        height=charts.ROW_HEIGHT * len(rows),
    )

"""An assessment as a sheet: the user's own columns, and the results after them."""

from pathlib import Path

import polars as pl

from outburst.assessment.accounting.questions import in_brief
from outburst.assessment.assess import Assessment
from outburst.assessment.cells import SheetColumns
from outburst.assessment.fields import ROW_FIELDS
from outburst.assessment.warning import WARNINGS
from outburst.language import Message, say, show
from outburst.report.sheets import write_sheet


def write_results(assessment: Assessment, path: Path) -> None:
    write_sheet(result_frame(assessment), path, result_tones(assessment), result_figures(assessment))


def result_tones(assessment: Assessment) -> list[str]:
    return [WARNINGS[code] for code in assessment.severity.tolist()]


def result_figures(assessment: Assessment) -> list[str]:
    """The headers whose cells are quantities, and not names that look like them."""
    columns = assessment.table.columns
    return [each.header for each in columns if each.indicator and each.indicator.form == "number"]


def result_frame(assessment: Assessment) -> pl.DataFrame:
    own: SheetColumns = [(column.header, column.text) for column in assessment.table.columns]
    return pl.DataFrame(named_apart(own + result_columns(assessment), "outburst_"))


def result_columns(assessment: Assessment) -> SheetColumns:
    """The fields that a sheet shows, then where the result came from."""
    table, outlook, columns = assessment.table, assessment.outlook, []
    for field in ROW_FIELDS:
        if isinstance(field.name, Message) and (cells := field.cells(assessment)):
            columns += cells.in_sheet(field.name)
    origin = [(say("rule_edition"), assessment.site.rules.edition), (say("input_sha256"), table.sha256[:12])]
    origin += [(say("model_id"), outlook.model.id)] if outlook else []
    origin += [(say("set_aside"), show(in_brief(assessment.set_aside)))] if assessment.set_aside else []
    origin += [(say("data"), str(say("simulated")))] if assessment.simulated else []
    return columns + [(name, pl.repeat(value, len(table), eager=True)) for name, value in origin]


def named_apart(columns: SheetColumns, prefix: str) -> dict[str, pl.Series]:
    """A column whose name is taken by an earlier one gets the prefix."""
    named = {}
    for name, cells in columns:
        header = str(name)
        while header in named:
            header = prefix + header
        named[header] = cells
    return named

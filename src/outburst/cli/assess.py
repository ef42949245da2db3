"""``check``, ``predict`` and ``explain``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from outburst.cli.declaring import option
from outburst.cli.options import READING, SITE, AlarmAt, ModelFile, ReportFile, SheetFile, TableFile
from outburst.cli.output import OUTPUT, Output
from outburst.cli.slopes import SERIES
from outburst.files import protect_inputs
from outburst.language import say

if TYPE_CHECKING:
    from outburst.assessment.assess import Assessment
    from outburst.assessment.site import Site
    from outburst.reading import ReadOptions
    from outburst.report.document import Document
    from outburst.workflows.options import SeriesChoice


def check(
    file: TableFile,
    out: SheetFile = None,
    report: ReportFile = None,
    reading: "ReadOptions" = READING,
    site: "Site" = SITE,
    output: Output = OUTPUT,
) -> None:
    from outburst.workflows.check import check

    protect_inputs([out, report], [file, site.rule_file])
    deliver(check(file, reading, site), out, report, output)


def predict(
    model: ModelFile,
    file: TableFile,
    out: SheetFile = None,
    report: ReportFile = None,
    alarm_at: AlarmAt = None,
    size_classes: Annotated[
        str | None,
        option(
            "--size-classes",
            say("Read the amount as classes: 50-100, or small,50,medium,100,large."),
            "CLASSES",
        ),
    ] = None,
    reading: "ReadOptions" = READING,
    site: "Site" = SITE,
    series: "SeriesChoice | None" = SERIES,
    output: Output = OUTPUT,
) -> None:
    from outburst.model import load_model
    from outburst.workflows.predict import predict

    protect_inputs([out, report], [model, file, site.rule_file, series.path if series else None])
    deliver(
        predict(load_model(model), file, reading, site, alarm_at, size_classes, series), out, report, output
    )


def explain(
    model: ModelFile,
    file: TableFile,
    row: Annotated[
        int | None,
        option("--row", say("The row's number in the sheet; by default, the most dangerous."), "N"),
    ] = None,
    report: ReportFile = None,
    alarm_at: AlarmAt = None,
    reading: "ReadOptions" = READING,
    site: "Site" = SITE,
    series: "SeriesChoice | None" = SERIES,
    output: Output = OUTPUT,
) -> None:
    from outburst.model import load_model
    from outburst.report.explaining import explanation_document
    from outburst.workflows.explain import explain
    from outburst.workflows.predict import predict

    protect_inputs([report], [model, file, site.rule_file, series.path if series else None])
    result = explain(predict(load_model(model), file, reading, site, alarm_at, series=series), row)
    output.show(result.to_json, lambda: explanation_document(result), report)


def deliver(assessment: "Assessment", out: Path | None, report: Path | None, output: Output) -> None:
    from outburst.assessment.entries import entry_batches, shared_json
    from outburst.report.results import write_results

    def document() -> "Document":
        from outburst.report.assessing import assessment_document
        from outburst.report.terminal import MOST_ROWS

        if not report:
            return assessment_document(assessment, most_rows=MOST_ROWS)
        from outburst.report.explaining import full_document

        return full_document(assessment)

    if out:
        write_results(assessment, out)
    output.show(lambda: {"rows": entry_batches(assessment)} | shared_json(assessment), document, report)
    output.wrote(out)

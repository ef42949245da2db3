"""``train`` and ``score``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from outburst.cli.declaring import argument, destination, option
from outburst.cli.options import FITTING, READING, SITE, ModelFile, ReportFile, TableFile
from outburst.cli.output import OUTPUT, Output
from outburst.cli.slopes import SERIES
from outburst.files import protect_inputs
from outburst.language import say
from outburst.workflows.options import METHODS

if TYPE_CHECKING:
    from outburst.assessment.site import Site
    from outburst.reading import ReadOptions
    from outburst.workflows.options import FitOptions, SeriesChoice


def train(
    files: Annotated[list[Path], argument("FILE...", say("Past records with their outcomes."))],
    method: Annotated[str, option("--method", say("One of: {methods}.", methods=METHODS), "NAME")] = METHODS[
        0
    ],
    out: Annotated[Path, destination("--out", say("Write the model here."), ".json")] = Path("model.json"),
    report: ReportFile = None,
    fitting: "FitOptions" = FITTING,
    reading: "ReadOptions" = READING,
    site: "Site" = SITE,
    series: "SeriesChoice | None" = SERIES,
    output: Output = OUTPUT,
) -> None:
    from outburst.report.training import training_document
    from outburst.workflows.train import train

    protect_inputs([out, report], [*files, site.rule_file, series.path if series else None])
    with output.progress() as progress:
        result = train(files, method, fitting, reading, site, series, progress)
    result.model.save(out)
    output.show(result.to_json, lambda: training_document(result), report)
    output.wrote(out)


def score(
    model: ModelFile,
    file: TableFile,
    report: ReportFile = None,
    reading: "ReadOptions" = READING,
    site: "Site" = SITE,
    series: "SeriesChoice | None" = SERIES,
    output: Output = OUTPUT,
) -> None:
    from outburst.model import load_model
    from outburst.report.scoring import scoring_document
    from outburst.workflows.score import score

    protect_inputs([report], [model, file, site.rule_file, series.path if series else None])
    result = score(load_model(model), file, reading, series, site)
    output.show(result.to_json, lambda: scoring_document(result), report)

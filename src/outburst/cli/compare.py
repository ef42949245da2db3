"""``compare``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from outburst.cli.declaring import argument, option
from outburst.cli.options import FITTING, READING, SITE, ReportFile, listed
from outburst.cli.output import OUTPUT, Output
from outburst.files import protect_inputs
from outburst.language import say
from outburst.workflows.options import METHODS

if TYPE_CHECKING:
    from outburst.assessment.site import Site
    from outburst.reading import ReadOptions
    from outburst.workflows.options import FitOptions


def compare(
    files: Annotated[list[Path], argument("FILE...", say("Past records with their outcomes."))],
    methods: Annotated[
        str | None, option("--methods", say("Some of: {methods}. By default, all.", methods=METHODS), "A,B")
    ] = None,
    group: Annotated[
        str | None, option("--group", say("Hold out whole groups, such as mines."), "COL")
    ] = None,
    time: Annotated[
        str | None, option("--time", say("Learn from earlier rows and score on later ones."), "COL")
    ] = None,
    folds: Annotated[int, option("--folds", say("The number of folds."), "N", min=2, max=100)] = 5,
    repeats: Annotated[
        int | None,
        option("--repeats", say("How often to reshuffle; by default 1 to 3, by size."), "N", min=1, max=100),
    ] = None,
    jobs: Annotated[
        int | None,
        option("--jobs", say("How many fits run at once; by default, one a core."), "N", min=1, max=60),
    ] = None,
    report: ReportFile = None,
    fitting: "FitOptions" = FITTING,
    reading: "ReadOptions" = READING,
    site: "Site" = SITE,
    output: Output = OUTPUT,
) -> None:
    from outburst.report.comparing import comparison_document
    from outburst.workflows.compare import compare
    from outburst.workflows.holding_out import Holdout

    protect_inputs([report], [*files, site.rule_file])
    holdout = Holdout(group, time, folds, repeats)
    with output.progress() as progress:
        result = compare(files, listed(methods), fitting, reading, site, holdout, jobs, progress)
    output.show(result.to_json, lambda: comparison_document(result), report)

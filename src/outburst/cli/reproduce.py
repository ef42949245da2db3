"""``reproduce``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from outburst.cli.declaring import argument
from outburst.cli.options import FITTING, READING, ReportFile
from outburst.cli.output import OUTPUT, Output
from outburst.files import protect_inputs
from outburst.language import say

if TYPE_CHECKING:
    from outburst.reading import ReadOptions
    from outburst.workflows.options import FitOptions


def reproduce(
    paper: Annotated[Literal["pinn", "stacking"], argument("pinn|stacking", say("The paper to follow."))],
    file: Annotated[
        Path | None, argument("[FILE]", say("Past records; by default, simulated ones of the paper's shape."))
    ] = None,
    report: ReportFile = None,
    fitting: "FitOptions" = FITTING,
    reading: "ReadOptions" = READING,
    output: Output = OUTPUT,
) -> None:
    from outburst.report.first_paper import first_paper_document
    from outburst.report.second_paper import second_paper_document
    from outburst.workflows.reproduce_pinn import reproduce_pinn
    from outburst.workflows.reproduce_stacking import reproduce_stacking

    protect_inputs([report], [file])
    if paper == "pinn":
        with output.progress() as progress:
            first = reproduce_pinn(file, fitting, reading, progress)
        output.show(first.to_json, lambda: first_paper_document(first), report)
    else:
        with output.progress() as progress:
            second = reproduce_stacking(file, fitting, reading, progress)
        output.show(second.to_json, lambda: second_paper_document(second), report)

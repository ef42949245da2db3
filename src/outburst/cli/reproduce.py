"""``reproduce``."""

from pathlib import Path
from typing import Any

import click

from outburst.cli.options import (
    FITTING,
    OUTPUT,
    PATH,
    READING,
    REPORT,
    command,
    destination,
    protect,
)
from outburst.cli.output import Output
from outburst.files import SHEET_ENDINGS
from outburst.language import say


@command(
    say("Run either paper's own protocol, on your records or on simulated ones."),
    FITTING,
    READING,
    paper=say("The paper to follow."),
    file=say("Past records; by default, simulated ones of the paper's shape."),
)
@click.argument("paper", metavar="pinn|stacking", type=click.Choice(["pinn", "stacking"]))
@click.argument("file", type=PATH, required=False)
@destination("--out", say("Write the scores to a .csv or .xlsx file."), *SHEET_ENDINGS)
@REPORT
@OUTPUT
def reproduce(
    paper: str, file: Path | None, out: Path | None, report: Path | None, output: Output, **keywords: Any
) -> None:
    from outburst.library.reproduce import reproduce

    protect([out, report], [file], keywords)
    with output.progress() as progress:
        result = reproduce(paper, file, progress=progress, **keywords)
    output.deliver(result, report, out)

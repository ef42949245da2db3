"""``compare``."""

from pathlib import Path
from typing import Any

import click

from outburst.cli.options import (
    FILES,
    FITTING,
    OUTPUT,
    READING,
    RECORDS_HELP,
    REPORT,
    SITE,
    command,
    destination,
    option,
    protect,
)
from outburst.cli.output import Output
from outburst.files import SHEET_ENDINGS
from outburst.language import say
from outburst.learning.registry import METHODS


@command(say("Score every method on identical folds."), file=RECORDS_HELP)
@FILES
@option("--methods", say("Some of: {methods}. By default, all.", methods=METHODS), "A,B")
@option("--group", say("Hold out whole groups, such as mines."), "COL")
@option("--time", say("Learn from earlier rows and score on later ones."), "COL")
@option("--folds", say("The number of folds."), "N", type=click.IntRange(2, 100), default=5)
@option(
    "--repeats", say("How often to reshuffle; by default 1 to 3, by size."), "N", type=click.IntRange(1, 100)
)
@option("--jobs", say("How many fits run at once; by default, one a core."), "N", type=click.IntRange(1, 60))
@option(
    "--by-fold", say("Add each fold's scores and each row's held-out forecast to the JSON."), is_flag=True
)
@destination(
    "--out", say("Write the scores here. An xlsx also has the folds and the forecasts."), *SHEET_ENDINGS
)
@REPORT
@FITTING
@READING
@SITE
@OUTPUT
def compare(
    files: tuple[Path, ...], out: Path | None, report: Path | None, output: Output, **keywords: Any
) -> None:
    from outburst.library.compare import compare

    protect([out, report], [*files], keywords)
    with output.progress() as progress:
        result = compare(files, progress=progress, **keywords)
    output.deliver(result, report, out)

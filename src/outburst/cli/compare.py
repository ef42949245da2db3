"""``compare``."""

from pathlib import Path
from typing import Any

from outburst.cli.options import (
    FILES,
    FITTING,
    FOLDING,
    GROUPING,
    OUTPUT,
    READING,
    RECORDS_HELP,
    REPORT,
    RULES,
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


@command(
    say("Score every method on identical folds."),
    GROUPING,
    FOLDING,
    FITTING,
    READING,
    SITE,
    file=RECORDS_HELP,
)
@FILES
@option("--methods", say("Some of: {methods}. By default, all.", methods=METHODS), "A,B")
@destination(
    "--out", say("Write the scores here. An xlsx also has the folds and the forecasts."), *SHEET_ENDINGS
)
@REPORT
@RULES
@OUTPUT
def compare(
    files: tuple[Path, ...], out: Path | None, report: Path | None, output: Output, **keywords: Any
) -> None:
    from outburst.library.compare import compare

    protect([out, report], [*files], keywords)
    with output.progress() as progress:
        result = compare(files, progress=progress, **keywords)
    output.deliver(result, report, out)

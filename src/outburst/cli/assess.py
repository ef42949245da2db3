"""``check``, ``predict`` and ``explain``."""

from pathlib import Path
from typing import Any

from outburst.cli.options import (
    ALARM,
    FILE,
    FILES,
    MODEL,
    MODEL_HELP,
    OUT_SHEET,
    OUTPUT,
    READING,
    REPORT,
    RULES,
    SERIES,
    SITE,
    SIZES,
    TABLE_HELP,
    command,
    option,
    protect,
)
from outburst.cli.output import Output
from outburst.language import say


@command(say("Apply the statutory criteria. Needs no model."), READING, SITE, files=TABLE_HELP)
@FILES
@OUT_SHEET
@REPORT
@RULES
@OUTPUT
def check(
    files: tuple[Path, ...], out: Path | None, report: Path | None, output: Output, **keywords: Any
) -> None:
    from outburst.library.check import check

    protect([out, report], [*files], keywords)
    output.deliver(check(list(files), **keywords), report, out)


@command(
    say("Forecast new faces, with a verdict and a warning for each."),
    SIZES,
    ALARM,
    READING,
    SITE,
    model=MODEL_HELP,
    files=TABLE_HELP,
)
@MODEL
@FILES
@OUT_SHEET
@REPORT
@RULES
@SERIES
@OUTPUT
def predict(
    model: Path,
    files: tuple[Path, ...],
    out: Path | None,
    report: Path | None,
    output: Output,
    **keywords: Any,
) -> None:
    from outburst.library.predict import predict

    protect([out, report], [model, *files], keywords)
    output.deliver(predict(model, list(files), **keywords), report, out)


@command(
    say("Show why a forecast is what it is, and what would have to change."),
    ALARM,
    READING,
    SITE,
    model=MODEL_HELP,
    file=TABLE_HELP,
)
@MODEL
@FILE
@option("--row", say("The row's number in the sheet; by default, the most dangerous."), "N", type=int)
@REPORT
@RULES
@SERIES
@OUTPUT
def explain(model: Path, file: Path, report: Path | None, output: Output, **keywords: Any) -> None:
    from outburst.library.explain import explain

    protect([report], [model, file], keywords)
    output.deliver(explain(model, file, **keywords), report)

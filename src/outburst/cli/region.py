"""``region``."""

from pathlib import Path
from typing import Any

from outburst.cli.options import (
    ALARM,
    FILE,
    OUTPUT,
    PATH,
    READING,
    REGISTER,
    REPORT,
    RULES,
    SITE,
    UNITS,
    command,
    destination,
    option,
    protect,
)
from outburst.cli.output import Output
from outburst.files import SHEET_ENDINGS
from outburst.language import say


@command(
    say("Conclude a regional prediction or effect check, with drainage sums and a plan."),
    UNITS,
    REGISTER,
    ALARM,
    READING,
    SITE,
    file=say("A sheet of measured points, one on each row."),
)
@FILE
@destination(
    "--out",
    say("Write the plan as .dxf, the result as .json for the ledger, or the units as .csv or .xlsx."),
    ".dxf",
    ".json",
    *SHEET_ENDINGS,
)
@REPORT
@option(
    "--events", say("The mine's register of outbursts, or record cards."), "FILE", type=PATH, multiple=True
)
@option("--model", say("A model file, for each point's warning."), "FILE", type=PATH)
@RULES
@OUTPUT
def region(
    file: Path,
    events: tuple[Path, ...],
    out: Path | None,
    report: Path | None,
    output: Output,
    **keywords: Any,
) -> None:
    from outburst.library.region import region

    protect([out, report], [file, *events], keywords)
    output.deliver(region(file, events=events or None, **keywords), report, out)

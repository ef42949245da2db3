"""``region``."""

from pathlib import Path
from typing import Any

import click

from outburst.cli.options import (
    ALARM_AT,
    FILE,
    OUTPUT,
    PATH,
    READING,
    REPORT,
    SITE,
    Decorator,
    command,
    destination,
    option,
    pairs,
    protect,
    together,
)
from outburst.cli.output import Output
from outburst.files import SHEET_ENDINGS
from outburst.language import say
from outburst.regions.options import OPTIONS, Option


def _unit_option(name: str, known: Option) -> Decorator:
    settings: dict[str, Any] = {"type": click.Choice(known.choices)} if known.choices else {}
    if known.form == "flag":
        settings = {"is_flag": True}
    elif known.form == "pairs":
        settings = {"multiple": True, "callback": pairs}
    return option(f"--{name.replace('_', '-')}", known.help, known.metavar, **settings)


@command(
    say("Conclude a regional prediction or effect check, with drainage sums and a plan."),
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
@together(*(_unit_option(name, known) for name, known in OPTIONS.items()))
@option(
    "--events", say("The mine's register of outbursts, or record cards."), "FILE", type=PATH, multiple=True
)
@option("--events-sheet", say("The register's sheet."), "NAME")
@option(
    "--events-map",
    say("Say what a column of the register holds."),
    "HEADER=KEY",
    multiple=True,
    callback=pairs,
)
@option("--model", say("A model file, for each point's warning."), "FILE", type=PATH)
@ALARM_AT
@READING
@SITE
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

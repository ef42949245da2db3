"""``watch``."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from outburst.cli.options import (
    ALARM_AT,
    FILE,
    OUT_SHEET,
    OUTPUT,
    PATH,
    READING,
    REPORT,
    SITE,
    command,
    option,
    protect,
)
from outburst.cli.output import Output
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import say
from outburst.report.escaping import printable

if TYPE_CHECKING:
    from outburst.sensors.notices import Notice


@command(
    say("Replay or follow a methane sensor, with alarms and trend warnings."),
    file=say("A monitoring system's export of methane readings, or its folder of upload files."),
)
@FILE
@option("--column", say("A header or a sensor's name; by default, all for methane."), "COL", multiple=True)
@option("--interval", say("The time between readings, if rows have no times."), "SECONDS")
@option(
    "--place",
    say("Where sensors hang: face, return, intake, main_return or drilling."),
    "[SENSOR=]PLACE",
    multiple=True,
)
@option("--good-status", say("A status that means that the sensor is working."), "WORD", multiple=True)
@option("--follow", say("Keep reading as the file or folder grows, until Ctrl+C."), is_flag=True)
@option("--since", say("Leave out a folder's files from before this date."), "DATE")
@option("--workspace", say("Keep a followed folder's readings here, and resume from them."), "DIR", type=PATH)
@option("--silence", say("The longest wait for a reading; by default, three intervals."), "SECONDS")
@option("--day-first/--month-first", say("How to read a date such as 03/04/2025."), default=None)
@option(
    "--model", say("A model trained with --series, to assess a face as its slope changes."), "FILE", type=PATH
)
@option("--face", say("That face's other readings."), "FILE", type=PATH)
@ALARM_AT
@OUT_SHEET
@REPORT
@READING
@SITE
@OUTPUT
def watch(
    file: Path, follow: bool, out: Path | None, report: Path | None, output: Output, **keywords: Any
) -> None:
    from outburst.library.watch import watch

    protect([out, report], [file], keywords)
    if follow:
        if report or out:
            raise InputError(say("--follow keeps no readings to draw. Run watch without it for a report."))
        with suppress(KeyboardInterrupt):
            for line in _lines(watch(file, follow=True, **keywords), output.as_json):
                # One write, so that a reader of the pipe never sees half a line.
                sys.stdout.write(line)
                sys.stdout.flush()
        return
    result = watch(file, **keywords)
    if not output.as_json:
        output.deliver(result, report, out)
        return
    if out:
        result.save(out)
    if report:
        result.save_report(report)
    sys.stdout.write("".join(_lines([*result.details.findings, *result.details.notices], as_json=True)))
    output.wrote(report, out)


def _lines(items: Iterable["Notice | Finding"], as_json: bool) -> Iterator[str]:
    """A line for each event. Findings go to standard error."""
    from msgspec.json import encode

    from outburst.report.sensor_events import notice_line

    for item in items:
        if isinstance(item, Finding):
            print(json.dumps(item.to_json()) if as_json else printable(str(item)), file=sys.stderr)
            continue
        if not as_json:
            line = printable(notice_line(item))
        elif not (line := encode(entry := item.to_json()).decode()).isascii():
            line = json.dumps(entry)  # Escaped, so that it survives any console.
        yield f"{line}\n"

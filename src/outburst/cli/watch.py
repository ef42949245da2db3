"""``watch``."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from outburst.cli.options import (
    ALARM,
    FILE,
    OUT_SHEET,
    OUTPUT,
    PATH,
    READING,
    REPORT,
    RULES,
    SITE,
    WATCHING,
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
    WATCHING,
    ALARM,
    READING,
    SITE,
    file=say("A monitoring system's export of methane readings, or its folder of upload files."),
)
@FILE
@option("--follow", say("Keep reading as the file or folder grows, until Ctrl+C."), is_flag=True)
@option("--since", say("Leave out a folder's files from before this date."), "DATE")
@option("--workspace", say("Keep a followed folder's readings here, and resume from them."), "DIR", type=PATH)
@option(
    "--model", say("A model trained with --series, to assess a face as its slope changes."), "FILE", type=PATH
)
@option("--face", say("That face's other readings."), "FILE", type=PATH)
@OUT_SHEET
@REPORT
@RULES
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

"""``watch``."""

import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from outburst.cli.declaring import argument, option
from outburst.cli.options import READING, SITE, AlarmAt, ReportFile
from outburst.cli.output import OUTPUT, Output
from outburst.errors import InputError
from outburst.files import protect_inputs
from outburst.findings import Finding
from outburst.language import say
from outburst.report.escaping import printable

if TYPE_CHECKING:
    from outburst.assessment.site import Site
    from outburst.reading import ReadOptions
    from outburst.workflows.reassessing import Face
    from outburst.workflows.watch import Notice


def watch(
    file: Annotated[Path, argument("FILE", say("A monitoring system's export of methane readings."))],
    columns: Annotated[
        list[str] | None,
        option("--column", say("A header or a sensor's name; by default, all for methane."), "COL"),
    ] = None,
    interval: Annotated[
        float | None,
        option("--interval", say("The time between readings, if rows have no times."), "SECONDS"),
    ] = None,
    place: Annotated[
        Literal["face", "return", "intake"],
        option("--place", say("Where the sensor hangs, which sets its limits.")),
    ] = "face",
    live: Annotated[bool, option("--follow", say("Keep reading as the file grows, until Ctrl+C."))] = False,
    patience: Annotated[
        float | None,
        option("--silence", say("The longest wait for a reading; by default, three intervals."), "SECONDS"),
    ] = None,
    day_first: Annotated[
        bool | None, option("--day-first/--month-first", say("How to read a date such as 03/04/2025."))
    ] = None,
    model: Annotated[
        Path | None,
        option(
            "--model", say("A model trained with --series, to assess a face as its slope changes."), "FILE"
        ),
    ] = None,
    face: Annotated[Path | None, option("--face", say("That face's other readings."), "FILE")] = None,
    alarm_at: AlarmAt = None,
    report: ReportFile = None,
    reading: "ReadOptions" = READING,
    site: "Site" = SITE,
    output: Output = OUTPUT,
) -> None:
    from outburst.report.watching import watch_document
    from outburst.workflows.watch import WatchOptions, follow, watch

    protect_inputs([report], [file, model, face, site.rule_file])
    options = WatchOptions(columns or (), place, interval, patience, day_first)
    assessed = _face(model, face, site, alarm_at)
    if live:
        if report:
            raise InputError(say("--follow keeps no readings to draw. Run watch without it for a report."))
        with suppress(KeyboardInterrupt):
            _stream(follow(file, options, reading, assessed), output.as_json, flush=True)
        return
    result = watch(file, options, reading, assessed)
    if not output.as_json:
        output.show(result.to_json, lambda: watch_document(result), report)
        return
    if report:
        from outburst.report.html import write_report

        write_report(watch_document(result), report)
    _stream([*result.findings, *result.notices], as_json=True, flush=False)
    output.wrote(report)


def _face(model: Path | None, face: Path | None, site: "Site", alarm_at: str | None) -> "Face | None":
    if model is None and face is None:
        return None
    if model is None or face is None:
        raise InputError(say("--model and --face go together: the model needs the face's other readings."))
    from outburst.model import load_model
    from outburst.workflows.reassessing import Face

    return Face(load_model(model), face, site, alarm_at)


def _stream(items: Iterable["Notice | Finding"], as_json: bool, flush: bool) -> None:
    """Events go to standard output, one a line, and findings to standard error."""
    import msgspec

    from outburst.report.watching import notice_line

    for item in items:
        if isinstance(item, Finding):
            print(json.dumps(item.to_json()) if as_json else printable(str(item)), file=sys.stderr)
            continue
        line = msgspec.json.encode(item.to_json()).decode() if as_json else printable(notice_line(item))
        if as_json and not line.isascii():
            line = json.dumps(item.to_json())  # Escaped, so that it survives any console.
        # One write, so that a reader of the pipe never sees half a line.
        sys.stdout.write(f"{line}\n")
        if flush:
            sys.stdout.flush()

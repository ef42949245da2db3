"""Where a command's result and progress go."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from outburst.cli.declaring import group, option
from outburst.language import Text, say
from outburst.progress import Progress, silent
from outburst.report.escaping import printable

if TYPE_CHECKING:
    from outburst.report.document import Document

LANGUAGE_HELP = say("The language; by default, the locale's.")


@dataclass(frozen=True)
class Output:
    as_json: bool

    def show(
        self, to_json: Callable[[], Any], document: Callable[[], "Document"], report: Path | None = None
    ) -> None:
        """Write the report if one was asked for, then print the result. Only what is shown is built."""
        document = cache(document)
        if report:
            from outburst.report.html import write_report

            write_report(document(), report)
        if self.as_json:
            _print_json(to_json())
        else:
            from outburst.report.terminal import print_document

            print_document(document())
        self.wrote(report)

    def wrote(self, *paths: Path | None) -> None:
        for path in filter(None, paths):
            line = printable(str(say("Wrote {path}", path=str(path))))
            print(line, file=sys.stderr if self.as_json else sys.stdout)

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        """A bar on a terminal; in a log, a line for each stage."""
        if not sys.stderr.isatty():
            yield silent if self.as_json else _stage_lines()
            return
        from rich import progress
        from rich.console import Console

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
        )
        with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=None)
            yield lambda stage, done, total: bar.update(
                task, description=str(stage), completed=done, total=total
            )


def _print_json(result: dict[str, Any]) -> None:
    """Escaped to ASCII, so that it survives any console or pipe. ``rows`` may come in batches."""
    encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode
    if not isinstance(result.get("rows"), Iterator):
        print(encode(result))
        return
    print('{"rows": [', end="")
    for number, batch in enumerate(result.pop("rows")):
        print(", " * bool(number) + encode(batch)[1:-1], end="")
    print("], " + encode(result)[1:])


def _stage_lines() -> Progress:
    seen = set()

    def announce(stage: Text, done: int, total: int) -> None:
        if (line := str(stage)) not in seen:
            seen.add(line)
            print(f"{printable(line)}…", file=sys.stderr)

    return announce


def _output(
    as_json: Annotated[bool, option("--json", say("Print the result as JSON."))] = False,
    # main() has applied the language already.
    language: Annotated[Literal["en", "zh"] | None, option("--lang", LANGUAGE_HELP)] = None,
) -> Output:
    return Output(as_json)


OUTPUT: Output = group(_output)

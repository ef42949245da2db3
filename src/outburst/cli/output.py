"""Where a command's result and progress go."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from outburst.language import Text, say
from outburst.progress import Progress, silent
from outburst.report.escaping import printable

if TYPE_CHECKING:
    from outburst.library.result import Result
    from outburst.report.document import Document


@dataclass(frozen=True)
class Output:
    as_json: bool

    @property
    def can_ask(self) -> bool:
        """Whether a person is at the terminal."""
        return not self.as_json and all(
            stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)
        )

    def deliver(self, result: "Result[Any]", report: Path | None = None, out: Path | None = None) -> None:
        """Write the files that were asked for, then print the result."""
        if out:
            result.save(out)
        self._show(result.json_text, result.summary, result.document, report)
        self.wrote(report, out)

    def show(
        self, to_json: Callable[[], Any], document: Callable[[], "Document"], report: Path | None = None
    ) -> None:
        """The same, for a command that is no verb of the library."""
        document = cache(document)
        self._show(lambda: [json.dumps(to_json(), allow_nan=False)], document, document, report)
        self.wrote(report)

    def _show(
        self,
        json_text: Callable[[], Iterable[str]],
        summary: Callable[[], "Document"],
        document: Callable[[], "Document"],
        report: Path | None,
    ) -> None:
        """Only what is shown is built."""
        if report:
            from outburst.report.html import write_report

            write_report(document(), report)
        if self.as_json:
            sys.stdout.writelines(json_text())
            print()
        else:
            from outburst.report.terminal import print_document

            print_document(summary())

    def wrote(self, *paths: Path | None) -> None:
        if written := [str(path) for path in paths if path]:
            self.tell(say("Wrote {path}", path=written))

    def tell(self, message: Text) -> None:
        print(printable(str(message)), file=sys.stderr if self.as_json else sys.stdout)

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
        bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
        task = bar.add_task("", total=None)

        def advance(stage: Text, done: int, total: int) -> None:
            bar.update(task, description=str(stage), completed=done, total=total)
            bar.start()  # Not before the first stage, so that a question can be asked until then.

        try:
            yield advance
        finally:
            if bar.live.is_started:
                bar.stop()


def _stage_lines() -> Progress:
    seen = set()

    def announce(stage: Text, done: int, total: int) -> None:
        if (line := str(stage)) not in seen:
            seen.add(line)
            print(f"{printable(line)}…", file=sys.stderr)

    return announce

"""A process that runs one task after another, and ends with the server."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread
from typing import Any

from outburst.errors import InputError
from outburst.language import Bilingual, Text, shown_in, speaking
from outburst.progress import Progress
from outburst.report.document import Document
from outburst.web.controls import Page


@dataclass(frozen=True)
class JobResult:
    """A report, whose charts are not yet drawn, and any model's file."""

    report: Document | None = None
    model: bytes | None = None


Task = Callable[[Progress], JobResult]


class Worker:
    def __init__(self, warm_up: Callable[[], None] | None = None) -> None:
        # Forking would copy the locks of the server's threads.
        context = multiprocessing.get_context("spawn")
        self._connection, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, warm_up), daemon=True)
        self.process.start()
        far_end.close()

    def run(self, task: Task) -> Iterator[tuple[str, Any]]:
        """Each ``progress``, then the ``outcome`` or the ``problem``. If the process dies, neither comes."""
        with suppress(EOFError, OSError):
            self._connection.send(task)
            while (news := self._connection.recv())[0] == "progress":
                yield news
            yield news

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self._connection.close()


def in_both_languages(text: Callable[[], object]) -> Bilingual:
    versions = {}
    for language in ("en", "zh"):
        with speaking(language):
            versions[language] = str(text())
    return Bilingual(**versions)


def _serve(connection: Any, warm_up: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_server, daemon=True).start()

    def progress(stage: Text, done: int, total: int) -> None:
        connection.send(("progress", (in_both_languages(stage.__str__), done, total)))

    if warm_up:
        warm_up()
    with suppress(EOFError, ConnectionError), shown_in(Page("train")):
        while True:
            try:
                connection.send(("outcome", connection.recv()(progress)))
            except InputError as error:
                connection.send(("problem", in_both_languages(error.message.__str__)))


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)

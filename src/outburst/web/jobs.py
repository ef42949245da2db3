"""Long work in a process of its own, so that it cannot hold up an assessment and can be stopped at once."""

import multiprocessing
import os
import secrets
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess
from threading import Lock, Thread
from typing import Any, Literal

from outburst.errors import InputError
from outburst.language import Bilingual, Text, say, speaking
from outburst.progress import Progress
from outburst.web.refusals import RefusalError

AT_ONCE, REMEMBERED = 2, 20
Status = Literal["running", "done", "failed", "cancelled"]
_DIED = say("The work stopped unexpectedly. The window that runs the program shows the cause.")


@dataclass(frozen=True)
class Outcome:
    """A report in both languages, as a fragment and as a page to print, and any model's file."""

    fragment: Text = ""
    page: str = ""
    model: bytes | None = None


Task = Callable[[Progress], Outcome]


@dataclass(eq=False)
class Job:
    title: Text
    process: BaseProcess
    example: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    status: Status = "running"
    progress: tuple[Text, int, int] = (say("Starting"), 0, 0)
    started: float = field(default_factory=time.monotonic)
    outcome: Outcome | None = None
    problem: Text = _DIED
    kept_as: str | None = None

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self.started)

    def cancel(self) -> None:
        if self.status == "running":
            self.status = "cancelled"
            self.process.kill()


class Jobs:
    """Jobs live in memory. Only the server writes to the workspace, so killing one damages nothing."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._starting = Lock()

    def start(self, title: Text, task: Task, example: bool = False) -> Job:
        # Forking would copy the locks of the server's threads.
        context = multiprocessing.get_context("spawn")
        with self._starting:
            if sum(job.status == "running" for job in self.all()) >= AT_ONCE:
                problem = say("{count} jobs are running. Wait for one to end, or cancel it.", count=AT_ONCE)
                raise RefusalError(409, problem)
            receiver, sender = context.Pipe(duplex=False)
            job = Job(title, context.Process(target=_work, args=(task, sender), daemon=True), example)
            job.process.start()
            sender.close()
            old = [each for each in self.all() if each.status != "running"][REMEMBERED:]
            self._jobs = {each.id: each for each in [job, *self.all()] if each not in old}
        Thread(target=_follow, args=(job, receiver), daemon=True).start()
        return job

    def all(self) -> list[Job]:
        """The newest first."""
        return list(self._jobs.values())

    def get(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        raise RefusalError(
            404, say("This job is no longer known: the program was restarted. Start it again.")
        )


def in_both_languages(text: Callable[[], object]) -> Bilingual:
    versions = {}
    for language in ("en", "zh"):
        with speaking(language):
            versions[language] = str(text())
    return Bilingual(**versions)


def _follow(job: Job, receiver: Any) -> None:
    with receiver, suppress(EOFError, OSError):
        while True:
            setattr(job, *receiver.recv())
    job.process.join()
    if job.status == "running":
        job.status = "done" if job.outcome else "failed"


def _work(task: Task, sender: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_server, daemon=True).start()

    def progress(stage: Text, done: int, total: int) -> None:
        sender.send(("progress", (in_both_languages(stage.__str__), done, total)))

    try:
        sender.send(("outcome", task(progress)))
    except InputError as error:
        sender.send(("problem", in_both_languages(error.message.__str__)))


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)

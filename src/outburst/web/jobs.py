"""Long work in a process of its own, so that it cannot hold up an assessment and can be stopped at once."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock, Thread
from typing import Literal

from outburst.language import Text, say
from outburst.web.refusals import RefusalError
from outburst.web.worker import JobResult, Task, Worker

AT_ONCE, REMEMBERED = 2, 200
Status = Literal["running", "done", "failed", "cancelled"]
_DIED = say("The work stopped unexpectedly. The window that runs the program shows the cause.")


@dataclass(eq=False)
class Job:
    title: Text
    worker: Worker
    example: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    status: Status = "running"
    progress: tuple[Text, int, int] = (say("Starting"), 0, 0)
    started: float = field(default_factory=time.monotonic)
    outcome: JobResult | None = None
    problem: Text = _DIED
    kept_as: str | None = None
    draft: str = ""
    # The page that started it, if that is not Train and compare.
    origin: str = ""

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self.started)


class Jobs:
    """Jobs live in memory. Only the server writes to the workspace, so killing one damages nothing."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._forgotten: set[str] = set()
        self._idle: Worker | None = None
        # Without it, a late cancellation could kill a worker that has gone on to the next job.
        self._changing = Lock()

    def prepare(self, warm_up: Callable[[], None]) -> None:
        """Have a worker ready by the time that the user starts a job."""
        with self._changing:
            self._idle = self._idle or Worker(warm_up)

    def start(self, title: Text, task: Task, example: bool = False) -> Job:
        with self._changing:
            if sum(job.status == "running" for job in self.all()) >= AT_ONCE:
                problem = say("{count} jobs are running. Wait for one to end, or cancel it.", count=AT_ONCE)
                raise RefusalError(409, problem)
            idle, self._idle = self._idle, None
            job = Job(title, idle if idle and idle.process.is_alive() else Worker(), example)
            old = [each for each in self.all() if each.status != "running"][REMEMBERED:]
            self._forgotten.update(each.id for each in old)
            self._jobs = {each.id: each for each in [job, *self.all()] if each not in old}
        Thread(target=self._follow, args=(job, task), daemon=True).start()
        return job

    def cancel(self, job: Job) -> None:
        with self._changing:
            if job.status == "running":
                job.status = "cancelled"
                job.worker.process.kill()

    def all(self) -> list[Job]:
        """The newest first."""
        return list(self._jobs.values())

    def get(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        if job_id in self._forgotten:
            raise RefusalError(
                404, say("Only the last {count} jobs are remembered. Start this one again.", count=REMEMBERED)
            )
        raise RefusalError(
            404, say("This job is no longer known: the program was restarted. Start it again.")
        )

    def _follow(self, job: Job, task: Task) -> None:
        for name, value in job.worker.run(task):
            setattr(job, name, value)
        with self._changing:
            if job.status == "running":
                job.status = "done" if job.outcome else "failed"
            if job.status == "done" and self._idle is None:
                self._idle = job.worker
                return
        job.worker.close()

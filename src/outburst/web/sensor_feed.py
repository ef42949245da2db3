"""The folder of upload files that the server follows, in a thread of its own."""

import logging
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Event, Thread
from typing import Any

from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import Message, say
from outburst.rules.sensor_limits import SensorRules
from outburst.sensors.exports.account import SensorQuestion
from outburst.sensors.moments import now
from outburst.workflows.watch import WatchOptions
from outburst.workflows.watch_folder import POLL_SECONDS, following

RETRY_SECONDS = 10
MOST_QUESTIONS = 50


class SensorFeed:
    """``rules`` gives those in force. ``problem`` is why nothing is read, and ``unread`` counts files."""

    def __init__(self, folder: Path | None, workspace: Path, rules: Callable[[], SensorRules]) -> None:
        self.folder, self._workspace, self._rules = folder, workspace, rules
        self.problem: Message | None = None
        self.coverage: Message | None = None
        self.questions: deque[Finding] = deque(maxlen=MOST_QUESTIONS)
        self.unread = 0
        self._stopping = Event()

    @asynccontextmanager
    async def lifespan(self, app: Any) -> AsyncIterator[None]:
        thread = Thread(target=self._run, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join(timeout=3)

    def _run(self) -> None:
        """After any failure, start again from what was kept. Meanwhile the sensors stand as silent."""
        while self.folder and not self._stopping.is_set():
            try:
                self._follow(self.folder)
                continue
            except InputError as error:
                self.problem = error.message
            except Exception:
                logging.getLogger(__name__).exception("Following %s", self.folder)
                self.problem = say("Reading the folder failed. The program's window shows the cause.")
            self._stopping.wait(RETRY_SECONDS)

    def _follow(self, folder: Path) -> None:
        """Until the server stops, or a restore brings other rules."""
        rules = self._rules()
        with following(folder, WatchOptions(rules=rules), workspace=self._workspace) as follower:
            follower.start(now())
            while not self._stopping.is_set() and self._rules() == rules:
                self._note(follower.step(now())[0])
                self.unread = len(follower.waiting)
                self._stopping.wait(0 if follower.waiting else POLL_SECONDS)

    def _note(self, findings: list[Finding]) -> None:
        self.problem = next((each.message for each in findings if each.kind == "unreachable"), None)
        self.coverage = next((each.message for each in findings if each.kind == "watched"), self.coverage)
        self.questions += [each for each in findings if isinstance(each, SensorQuestion)]

"""A folder of upload files followed as they come, which gives the events of its replay."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from outburst.findings import Finding
from outburst.reading import ReadOptions
from outburst.sensors.archive import sole_writer
from outburst.sensors.moments import SECOND, now
from outburst.sensors.monitoring.silence import Stops
from outburst.sensors.monitors import Monitors
from outburst.sensors.notices import Notice
from outburst.sensors.uploads.following import FolderFollower
from outburst.workflows.watch import WatchOptions, monitors_for, without_habits

if TYPE_CHECKING:
    from outburst.assessment.reassessing import Face

POLL_SECONDS = 1.0


def follow_folder(
    folder: Path,
    options: WatchOptions | None = None,
    reading: ReadOptions | None = None,
    face: "Face | None" = None,
    workspace: Path | None = None,
    clock: Callable[[], int] = now,
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[Notice | Finding]:
    """Read what a folder holds, and then what is added, for ever. ``clock`` gives milliseconds.

    With ``workspace``, the readings are kept there, and the next run starts where this one stops.
    """
    options = options or WatchOptions()
    monitors, findings = monitors_for(options, face)
    with following(folder, options, reading, workspace, monitors) as follower:
        yield from findings
        yield from follower.start(started := clock())
        nobody, told = Stops(options.interval, options.patience), set[str]()
        while True:
            findings, notices = follower.step(clock())
            yield from without_habits(findings, told)
            yield from notices
            if not monitors.by_sensor:
                for event in nobody.wait((clock() - started) / SECOND):
                    yield Notice(folder.name, event._replace(time=clock()), dated=True)
            if not follower.waiting:
                sleep(POLL_SECONDS)


def keep_uploads(folder: Path, workspace: Path, options: WatchOptions | None = None) -> None:
    """Add what a folder now holds to a workspace's sensors, and return."""
    with following(folder, options or WatchOptions(), workspace=workspace) as follower:
        follower.start(now())
        while follower.waiting:
            follower.step(now())


@contextmanager
def following(
    folder: Path,
    options: WatchOptions,
    reading: ReadOptions | None = None,
    workspace: Path | None = None,
    monitors: Monitors | None = None,
) -> Iterator[FolderFollower]:
    """A follower that has the workspace's sensors to itself, or else keeps them in a temporary folder."""
    with ExitStack() as stack:
        workspace = workspace or Path(stack.enter_context(TemporaryDirectory()))
        stack.enter_context(sole_writer(workspace))
        monitors = monitors or monitors_for(options, None)[0]
        yield FolderFollower(folder, workspace, options.for_export(reading), monitors)

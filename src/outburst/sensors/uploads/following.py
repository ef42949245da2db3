"""A folder of upload files, followed: each new file goes through the monitors and into the archive."""

from collections import deque
from pathlib import Path

from outburst.errors import InputError
from outburst.files import read_source
from outburst.findings import Finding
from outburst.reading.delimited import check_encoding
from outburst.sensors.archive import Archive, Readings, Sensor, opened
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.moments import MINUTE, SECOND
from outburst.sensors.monitoring.events import Event, Sign
from outburst.sensors.monitors import Monitors
from outburst.sensors.notices import Notice
from outburst.sensors.uploads.arrivals import Arrivals
from outburst.sensors.uploads.folder import FolderEntry, UploadFolder, entry_of
from outburst.sensors.uploads.records import FILE_MB, UploadFile, cut_short, read_upload

BYTES_AT_ONCE = 2**23
FILES_AT_ONCE = 2000
# A file with no end that has not grown for this long was abandoned by its writer.
ABANDONED_AFTER = MINUTE
# The monitors compare a sensor with its last three days.
_REMEMBERED_HOURS = 72
_END_OF_TIME = 2**62


class FolderFollower:
    """Times are in milliseconds. ``waiting`` holds the files that were found and are not yet read."""

    def __init__(self, folder: Path, workspace: Path, options: ExportOptions, monitors: Monitors) -> None:
        self._workspace, self._encoding, self._monitors = workspace, options.reading.encoding, monitors
        check_encoding(self._encoding)
        self.arrivals = Arrivals(options)
        self._folder = UploadFolder(folder, self._already_read, options.since)
        self.waiting: deque[FolderEntry] = deque()
        self._catching_up = True
        # The files to look at again, and since when each has been as it is.
        self._unfinished: dict[FolderEntry, int] = {}
        self._arrived = self._names_met = 0

    def start(self, now: int) -> list[Notice]:
        """Take up where the archive ends. Returns the events that still stand from before."""
        self.waiting += self._folder.backlog(now)
        notices = []
        with opened(self._workspace, create=True) as archive:
            for sensor in archive.sensors():
                readings = _recent_readings(archive, sensor)
                self.arrivals.late(sensor, readings)
                self._arrived = max(self._arrived, int(readings["arrived"].max()))
                notices += self._monitors.feed(self.arrivals.batch({sensor: readings}), now / SECOND)
        return _still_standing(notices)

    def step(self, now: int) -> tuple[list[Finding], list[Notice]]:
        """Read the next files, if there are any. Otherwise, notice the sensors that have fallen silent."""
        findings = [] if self.waiting else self._look(now)
        entries = self._next_entries()
        if not entries:
            return findings, self._monitors.wait(
                self.arrivals.points.newest_file or self._arrived, True, now / SECOND
            )
        files, done = [], []
        for entry in entries:
            if file := self._read(entry, now):
                files.append((file, self._arrival(file, now)))
            if entry not in self._unfinished:
                done.append(entry.signature)
        with opened(self._workspace, create=True) as archive:
            taken = self.arrivals.sifted(self.arrivals.points.read(files), archive.dated)
            batch = self.arrivals.batch(taken)
            notices = self._monitors.feed(batch, now / SECOND)
            for sensor, readings in taken.items():
                self._mark_signs(sensor, readings)
            archive.add(taken, done)
        return [*findings, *self._coverage(), *batch.findings], notices

    def _coverage(self) -> list[Finding]:
        """What is watched and what is not, whenever a new point has been met."""
        points = self.arrivals.points
        if len(points.spellings) == self._names_met:
            return []
        self._names_met = len(points.spellings)
        watched = Finding("watched", points.account.coverage(list(self._monitors.by_sensor)))
        return [watched, *points.absent_names(self._folder.path.name)]

    def _already_read(self, signatures: list[int]) -> set[int]:
        with opened(self._workspace) as archive:
            return archive.already_read(signatures)

    def _look(self, now: int) -> list[Finding]:
        """A folder that cannot be reached, such as a network drive, may come back."""
        self._catching_up = False
        try:
            found = set(self._folder.poll(now))
        except InputError as error:
            return [Finding("unreachable", error.message)]
        for entry in list(self._unfinished):
            if (current := entry_of(self._folder.path / entry.name)) != entry:
                del self._unfinished[entry]
            found.update([current] if current else [])
        self.waiting += sorted(found)
        return []

    def _next_entries(self) -> list[FolderEntry]:
        entries: list[FolderEntry] = []
        size = 0
        while self.waiting and size < BYTES_AT_ONCE and len(entries) < FILES_AT_ONCE:
            entries.append(self.waiting.popleft())
            size += entries[-1].size
        return entries

    def _read(self, entry: FolderEntry, now: int) -> UploadFile | None:
        """A file that is locked or half written is tried again, and asked about if it stays so."""
        abandoned = now - self._unfinished.setdefault(entry, now) >= ABANDONED_AFTER
        file, problem = None, None
        try:
            file = read_upload(
                read_source(self._folder.path / entry.name, FILE_MB), self._encoding, abandoned
            )
            problem = None if file.finished else cut_short(entry.name)
        except InputError as error:
            problem = error.message
        if problem and abandoned:
            self.arrivals.points.ask("unread_file", "", problem, entry.time or now, subject=entry.name)
        if not problem or abandoned:
            del self._unfinished[entry]
        return file

    def _arrival(self, file: UploadFile, now: int) -> int:
        """A file that was there at the start is taken to have come at its own time."""
        self._arrived = min(now, max(self._arrived, file.time)) if self._catching_up else now
        return self._arrived

    def _mark_signs(self, sensor: Sensor, readings: Readings) -> None:
        monitored = self.arrivals.monitored(sensor, readings)
        if monitored.any():
            readings["signs"][monitored] |= self._monitors.by_sensor[sensor.name].signs


def _recent_readings(archive: Archive, sensor: Sensor) -> Readings:
    """Enough to bring a monitor back to where it was: three days, or more to hold the start of an alarm."""
    hours, count = _REMEMBERED_HOURS, 0
    while True:
        readings = archive.latest(sensor.name, _END_OF_TIME, hours)
        first = readings[readings["late"].argmin()]
        if len(readings) == count or not (first["late"] or first["signs"] & (Sign.ALARM | Sign.POWER_CUT)):
            return readings
        hours, count = 2 * hours, len(readings)


def _still_standing(notices: list[Notice]) -> list[Notice]:
    latest = {}
    for notice in notices:
        episode = notice.event.kind.removesuffix("_end")
        cause = notice.event.cause if isinstance(notice.event, Event) and episode == "silent" else None
        latest[notice.sensor, episode, cause] = notice
    standing = [notice for notice in latest.values() if not notice.event.kind.endswith("_end")]
    return sorted(standing, key=lambda notice: notice.event.time)

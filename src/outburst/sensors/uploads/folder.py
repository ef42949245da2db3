"""Finding the files in a folder that are new or have changed, at a cost that does not grow with the folder.

Two searches run at each poll. The next file's name can be foreseen to within a few hundred seconds, so those
names are tried. And a slice of the folder is listed, which in the end finds any late or rewritten file.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from outburst.errors import InputError
from outburst.files import cause_of
from outburst.language import say
from outburst.sensors.moments import DAY, SECOND, moment_of
from outburst.sensors.uploads.records import NAME, NAME_TIME, time_in_name

ENTRIES_A_POLL, _ENTRIES_AT_START = 300, 5000
_AHEAD, _AROUND = 120 * SECOND, 30 * SECOND


class FolderEntry(NamedTuple):
    """Sorts by the time in its name, or 0. ``signature`` stands for its name, size and time of writing."""

    time: int
    name: str
    size: int
    signature: int

    def is_before(self, time: int) -> bool:
        return 0 < self.time < time


def entry_of(path: Path | os.DirEntry[str]) -> FolderEntry | None:
    """``None`` for anything that is not an upload file, or has just been taken away."""
    if not NAME.fullmatch(path.name):
        return None
    try:
        if not path.is_file():
            return None
        status = path.stat()
    except OSError:
        return None
    digest = blake2b(
        os.fsencode(f"{path.name}/{status.st_size}/{status.st_mtime_ns}"), digest_size=7
    ).digest()
    return FolderEntry(time_in_name(path.name) or 0, path.name, status.st_size, int.from_bytes(digest))


def listing(folder: Path) -> Iterator[FolderEntry | None]:
    """One item for each thing in the folder, so that a slice of them has a bounded cost."""
    try:
        with os.scandir(folder) as entries:
            yield from map(entry_of, entries)
    except OSError as error:
        raise InputError(
            say("Cannot read {path}: {cause}.", path=str(folder), cause=cause_of(error))
        ) from error


@lru_cache(maxsize=1024)
def _in_name(second: int) -> str:
    return moment_of(second * SECOND).strftime(NAME_TIME)


class UploadFolder:
    """``already_read`` picks the signatures that were read before. Files dated before ``since`` are left."""

    def __init__(self, path: Path, already_read: Callable[[list[int]], Collection[int]], since: int) -> None:
        self.path, self._already_read, self._since = path, already_read, since
        self._listing: Iterator[FolderEntry | None] = iter(())
        self._listed: list[FolderEntry] = []
        self._newest: FolderEntry | None = None
        self._newest_found_at = 0

    def backlog(self, now: int) -> list[FolderEntry]:
        """All that is unread, in time order."""
        unread, entries = [], listing(self.path)
        while part := list(islice(entries, _ENTRIES_AT_START)):
            unread += self._unread(part, now)
        return sorted(unread)

    def poll(self, now: int) -> list[FolderEntry]:
        """What has come since, in time order."""
        return sorted({*self._listed_in_turn(now), *self._foreseen(now)})

    def _listed_in_turn(self, now: int) -> list[FolderEntry]:
        """Nothing is given until the listing ends, since a folder is listed in no order."""
        part = list(islice(self._listing, ENTRIES_A_POLL))
        if not part and not self._listed:
            self._listing = listing(self.path)
            part = list(islice(self._listing, ENTRIES_A_POLL))
        self._listed += self._not_read(part)
        if len(part) == ENTRIES_A_POLL:
            return []
        listed, self._listed = self._listed, []
        return self._unread(listed, now)

    def _foreseen(self, now: int) -> list[FolderEntry]:
        """The files that follow on from the newest; then any at the present, by either computer's clock."""
        found = self._following_on(now)
        if self._newest:
            for present in (self._newest.time + now - self._newest_found_at, now):
                found += self._dated(self._newest, present - _AROUND, present + _AROUND, now)
        return found

    def _following_on(self, now: int) -> list[FolderEntry]:
        found: list[FolderEntry] = []
        tried = None
        while self._newest and self._newest != tried:
            tried = self._newest
            found += self._dated(tried, tried.time, tried.time + _AHEAD, now)
        return found

    def _dated(self, example: FolderEntry, start: int, end: int, now: int) -> list[FolderEntry]:
        """The unread files that are named as the example is, for any second from ``start`` to ``end``."""
        before, _, after = example.name.rpartition(_in_name(example.time // SECOND))
        names = [f"{before}{_in_name(second)}{after}" for second in range(start // SECOND, end // SECOND + 1)]
        # Not Path.exists, which takes several times as long.
        present = [name for name in names if os.access(f"{self.path}{os.sep}{name}", os.F_OK)]
        return self._unread([entry_of(self.path / name) for name in present], now)

    def _unread(self, entries: Sequence[FolderEntry | None], now: int) -> list[FolderEntry]:
        # A file dated far ahead is read, but the next is not looked for after it.
        with suppress(ValueError):
            newest = max(entry for entry in entries if entry and 0 < entry.time < now + DAY)
            if not self._newest or newest.time > self._newest.time:
                self._newest, self._newest_found_at = newest, now
        return self._not_read(entries)

    def _not_read(self, entries: Iterable[FolderEntry | None]) -> list[FolderEntry]:
        wanted = [entry for entry in entries if entry and not entry.is_before(self._since)]
        read = self._already_read([entry.signature for entry in wanted]) if wanted else ()
        return [entry for entry in wanted if entry.signature not in read]

"""The new lines of a text file that is still being written, cut short or replaced."""

import codecs
import io
import os
from contextlib import suppress
from copy import copy
from pathlib import Path

from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import say
from outburst.reading.delimited import check_encoding, encoding_of
from outburst.reading.workbook import is_workbook

BYTES_AT_ONCE = 2**19
_LONGEST_LINE = 2**16
_REMEMBERED_BYTES = 256


class Tail:
    """Whole lines as they are added. The file is never held open, since Windows could then not rotate it."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.encoding, self._given_encoding = path, encoding or "ascii", encoding
        check_encoding(encoding, path.name)
        self._retired = False
        self._rewind()

    def _rewind(self) -> None:
        self._inode = 0
        self._offset, self._first, self._last, self._half_line = 0, b"", b"", ""
        self._decoder: codecs.IncrementalDecoder | None = None
        self._newlines = io.IncrementalNewlineDecoder(None, translate=True)

    def read(self) -> tuple[list[str], bool]:
        """The next lines, and whether they are the last so far of a file that another has replaced."""
        with suppress(OSError):
            offset = self._offset
            if (lines := self._new_lines(self._own_file())) or self._offset != offset:
                return lines or [], False
        with suppress(OSError):
            if not self._retired and self._is_replaced():
                # The mark keeps "1." from being read as a whole reading.
                return [f"{self._half_line}?"] if self._half_line else [], True
        return [], False

    def retire(self) -> "Tail | None":
        """Start on the new file. Returns a tail of the old one if it was renamed, since it may yet grow."""
        old = copy(self)
        old._retired = True
        with suppress(OSError):
            old.path = self._own_file()
        self._rewind()
        return old if old.path != self.path else None

    @property
    def has_half_line(self) -> bool:
        return bool(self._half_line)

    def _own_file(self) -> Path:
        """The file that was being read, under whatever name it now has; else the one at the path."""
        with suppress(OSError):
            if not self._inode or self.path.stat().st_ino == self._inode:
                return self.path
        for other in self.path.parent.iterdir() if self._inode else ():
            with suppress(OSError):
                if other.lstat().st_ino == self._inode:
                    return other
        return self.path

    def _is_replaced(self) -> bool:
        """An empty file may be in the middle of being written again, so only other content counts."""
        renamed = self._own_file() != self.path
        with self.path.open("rb") as file:
            return bool(os.fstat(file.fileno()).st_size) and (
                renamed or not self._continues_what_was_read(file)
            )

    def _continues_what_was_read(self, file: io.BufferedReader) -> bool:
        same_start = file.read(len(self._first)) == self._first
        file.seek(self._offset - len(self._last))
        return same_start and file.read(len(self._last)) == self._last

    def _new_lines(self, path: Path) -> list[str] | None:
        with path.open("rb") as file:
            if not self._continues_what_was_read(file):
                return None
            self._inode = os.fstat(file.fileno()).st_ino
            added = file.read(BYTES_AT_ONCE)
        plain_ascii = added.isascii() and b"\0" not in added
        if self._decoder is None and (self._given_encoding or not plain_ascii):
            # The encoding is settled on whole lines, at the first that is not plain ASCII.
            end = max(added.rfind(b"\n"), added.rfind(b"\r")) + 1
            if not end and len(added) == BYTES_AT_ONCE:
                end = len(added)
            if not end:
                return []
            self._settle_encoding(added[:end])
        self._offset += len(added)
        self._first += added[: _REMEMBERED_BYTES - len(self._first)]
        self._last = (self._last + added)[-_REMEMBERED_BYTES:]
        text = self._decoder.decode(added) if self._decoder else added.decode()
        *lines, rest = (self._half_line + self._newlines.decode(text)).split("\n")
        self._half_line = rest[:_LONGEST_LINE]
        return [line[:_LONGEST_LINE].lstrip("\ufeff") for line in lines]

    def _settle_encoding(self, lines: bytes) -> None:
        name = self.path.name
        if is_workbook(Upload(name, lines)):
            raise InputError(say("{name} is a workbook, and --follow needs a text file.", name=name))
        # After the start of the file, so that garbage is not taken for a byte-order mark.
        self.encoding = self._given_encoding or encoding_of(self._first + lines)
        self._decoder = codecs.getincrementaldecoder(self.encoding)(errors="replace")

    def number_of(self, line: str) -> int:
        """The number of the last line that reads just so, or 0."""
        with (
            suppress(OSError, UnicodeError),
            self.path.open(encoding=self.encoding, errors="replace") as file,
        ):
            return max(
                (number for number, text in enumerate(file, 1) if text.rstrip("\n") == line), default=0
            )
        return 0

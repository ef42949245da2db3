"""The new rows of a text file that is still being written."""

import csv
from collections import deque
from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import say
from outburst.reading.cells import is_figure
from outburst.reading.delimited import find_separator
from outburst.reading.grid import Origin, SheetCells, frame_of
from outburst.reading.layout import HEAD_ROWS, Body, NoTableError
from outburst.reading.limits import COLUMNS
from outburst.sensors.exports.reader import lay_out_lines
from outburst.sensors.exports.tail import Tail

_RENAMED_FILES = 3


class Follower:
    """Batches of rows, each laid out under the file's own head, so that they are read as a whole file is."""

    def __init__(self, path: Path, encoding: str | None, expected: set[str]) -> None:
        if not path.is_file():
            raise InputError(
                say("--follow needs an ordinary file, and there is none at {path}.", path=str(path))
            )
        self._tail, self._expected = Tail(path, encoding), expected
        self._head: list[str] = []
        self._waiting: list[str] = []
        self._separator, self._count, self._last_line = ",", 0, ""
        self._replaced, self._seen = False, 0
        self._renamed: deque[Follower] = deque(maxlen=_RENAMED_FILES)

    def poll(self, stamped: bool) -> tuple[Body | None, list[Finding], bool]:
        """New rows if there are any, notes, and whether more may be waiting.

        A ``stamped`` line is unique, so a file written anew is taken up after the last one read.
        """
        # A writer that holds its file open goes on adding to it after it is renamed.
        for renamed in self._renamed:
            if (found := renamed.poll(stamped))[2]:
                return found
        lines, ended = self._tail.read()
        if lines and self._replaced:
            self._start_again(lines, stamped)
        body, findings = self._rows(lines) if lines else None, []
        if ended:
            if old_tail := self._tail.retire():
                old = copy(self)
                old._tail, old._renamed, old._waiting = old_tail, deque(), list(self._waiting)
                old._count -= old_tail.has_half_line
                self._renamed.append(old)
            self._replaced = True
            message = say(
                "{name} was replaced or cut short, and is read from its start.", name=self._tail.path.name
            )
            findings.append(Finding("rotated", message))
        return body, findings, bool(lines) or ended

    def _start_again(self, lines: list[str], stamped: bool) -> None:
        self._replaced, self._count, self._waiting = False, 0, []
        self._seen = self._tail.number_of(self._last_line) if stamped and self._last_line else 0
        first, old = (self._split(next(filter(None, each), ""))[:1] for each in (lines, self._head))
        # A writer that only had its file emptied carries on without a header.
        if first == old or not any(map(is_figure, self._split(next(filter(None, lines), "")))):
            self._head = []

    def _rows(self, lines: list[str]) -> Body | None:
        if not self._head:
            return self._first_rows(lines)
        shift = self._count - len(self._head)
        self._count += len(lines)
        # A row of the head goes below too, or a garbled last line would pass for a footnote.
        body = self._lay_out(self._head + lines + self._head[-1:])
        return self._new_rows(body, len(self._head), shift, lines)

    def _first_rows(self, lines: list[str]) -> Body | None:
        self._waiting += lines
        self._count += len(lines)
        self._separator = find_separator("\n".join(self._waiting[:HEAD_ROWS]))
        if (
            not any(is_figure(cell) for line in self._waiting[1:HEAD_ROWS] for cell in self._split(line))
            and len(self._waiting) < HEAD_ROWS
        ):
            return None
        try:
            body = self._lay_out(self._waiting)
        except NoTableError:
            return None
        lines, self._waiting = self._waiting, []
        self._head = lines[: body.rows[:10][-1]]
        return self._new_rows(body, 0, 0, lines)

    def _new_rows(self, body: Body, skipped: int, shift: int, lines: list[str]) -> Body:
        """The new rows below the first ``skipped`` lines, under their numbers in the file."""
        self._last_line = next(filter(None, reversed(lines)), self._last_line)
        done = max(skipped, self._seen - shift)
        new = slice(*np.searchsorted(body.rows, (done, skipped + len(lines)), side="right").tolist())
        findings = [replace(each, rows=each.rows[each.rows > done] + shift) for each in body.findings]
        return replace(
            body,
            rows=body.rows[new] + shift,
            columns=[column[new] for column in body.columns],
            shifted=None if body.shifted is None else body.shifted[new],
            findings=[each for each in findings if len(each.rows)],
        )

    def _lay_out(self, lines: list[str]) -> Body:
        rows = list(map(self._split, lines))
        trimmed = pl.all().str.strip_chars()
        cells = frame_of(rows, max(*map(len, rows), 1)).select(pl.when(trimmed != "").then(trimmed))
        return lay_out_lines(SheetCells(Origin(self._tail.path.name), cells), self._expected)

    def _split(self, line: str) -> list[str]:
        """Each line alone, so that a stray quotation mark cannot swallow the readings after it."""
        return next(csv.reader([line], delimiter=self._separator, skipinitialspace=True), [])[:COLUMNS]

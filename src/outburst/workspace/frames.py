"""``outburst.Workspace``: a workspace's book as data frames."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from outburst.cycles.results import Sentences, face_fields, line_fields
from outburst.errors import InputError
from outburst.language import say, speaking
from outburst.records.entries import Drilling
from outburst.workspace.archives import FILE_NAME
from outburst.workspace.book import MineBook
from outburst.workspace.database import Database

_TEXT, _NUMBER = pl.String, pl.Float64
_LABELS: dict[str, Any] = {"face": _TEXT, "date": _TEXT, "shift": _TEXT, "chainage": _NUMBER}
_DECISION: dict[str, Any] = {
    **dict.fromkeys(("decision", "owed"), _TEXT),
    **dict.fromkeys(("allowed_advance", "pending_advance", "driven", "remaining", "next_reaches"), _NUMBER),
    **dict.fromkeys(("reasons", "reason_codes"), pl.List(_TEXT)),
}


class Workspace:
    """The book that the web app keeps in a folder. Each method reads it as it stands, into a Polars frame.

    With ``simulated``, it is the example board's book.
    """

    def __init__(self, path: str | os.PathLike[str], *, simulated: bool = False) -> None:
        folder = Path(path).expanduser()
        if not (folder / FILE_NAME).is_file():
            raise InputError(
                say("{path} is not a workspace: it has no {name}.", path=str(folder), name=FILE_NAME)
            )
        self._book, self._simulated = MineBook(Database(folder)), simulated

    def faces(self) -> pl.DataFrame:
        """One row for each face: what it owes, and the metres that remain."""
        with speaking("en"):
            sentences = Sentences()
            rows = [
                face_fields(face, sentences) for face in self._book.snapshot().ledger(self._simulated).faces
            ]
        schema = _LABELS | {"mine": _TEXT} | _DECISION | {"overruns": pl.Int64, "next_verification": _NUMBER}
        return pl.DataFrame([[row[name] for name in schema] for row in rows], schema, orient="row")

    def tests(self) -> pl.DataFrame:
        """One row for each test or set of measures, face by face, with its number and that of its form."""
        snapshot, sentences, rows = self._book.snapshot(), Sentences(), []
        with speaking("en"):
            for face in snapshot.ledger(self._simulated).faces:
                for line in face.lines:
                    form = snapshot.issued_form(line.test.number)
                    own = {"number": line.test.number, "face": face.name, "form": form and form.number}
                    rows.append(line_fields(line, sentences) | own)
        schema: dict[str, Any] = {"number": pl.Int64, **_LABELS, "kind": _TEXT, "verdict": _TEXT, **_DECISION}
        schema |= {"overrun": _NUMBER, "form": pl.Int64}
        return pl.DataFrame([[row[name] for name in schema] for row in rows], schema, orient="row")

    def readings(self) -> pl.DataFrame:
        """One row for each reading, in the catalogue's unit, with the number of its test."""
        faces = self._book.snapshot().ledger(self._simulated).faces
        rows = [
            (line.test.number, face.name, line.test.occasion.date, *reading)
            for face in faces
            for line in face.lines
            for reading in _readings_of(line.test)
        ]
        schema: dict[str, Any] = {
            "test": pl.Int64,
            "face": _TEXT,
            "date": _TEXT,
            "hole": _TEXT,
            "depth": _NUMBER,
        }
        return pl.DataFrame(rows, schema | {"indicator": _TEXT, "value": _NUMBER}, orient="row")


def _readings_of(test: Drilling) -> Iterator[tuple[str | None, float | None, str, float | None]]:
    for hole in test.holes:
        for indicator, depths, values in hole.readings:
            yield from (
                (hole.name or None, depth, indicator, value)
                for depth, value in zip(depths, values, strict=True)
            )
    yield from ((None, None, indicator, test.worst(indicator)) for indicator in test.readings)

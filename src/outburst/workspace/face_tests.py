"""The tables of tests. Only a test's reading is ever written twice: the rest is append-only."""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from outburst.errors import ConflictError
from outburst.language import say
from outburst.workspace.database import Database

Standing = Literal["saved", "disputed", "withdrawn"]


class Fingerprint(NamedTuple):
    """Digests of where and when a test was made, and of all that it says but the advance after it."""

    occasion: str
    content: str
    advance: float | None


class SavedTest(Struct, gc=False):
    """One version of a test. ``lineage`` is the number of its first.

    ``file`` and ``place`` say where it was read; ``owed`` and ``allowed_advance``, what was then decided.
    ``heading`` is its face, date, shift and chainage as JSON, for when the file can no longer be read.
    """

    number: int
    lineage: int
    standing: Standing
    saved_at: str
    reason: str
    simulated: bool
    file: int
    place: int
    heading: str
    owed: str | None = None
    allowed_advance: float | None = None


class TestReading(Struct, gc=False):
    """A test as the latest file that has it gives it, judged under an ``edition`` of program and rules."""

    test: int
    file: int
    place: int
    edition: str
    occasion: str
    content: str
    advance: float | None
    judged: bytes

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(self.occasion, self.content, self.advance)


class SavedAdvance(Struct, gc=False):
    """The ``total`` driven after a test. The latest one stands."""

    number: int
    lineage: int
    saved_at: str
    total: float
    note: str


class SavedFile(NamedTuple):
    """Rows that were typed or sent as JSON have no ``name``."""

    number: int
    name: str | None
    test_count: int


@dataclass
class SavedContents:
    """Everything but the files' bytes, by number. It is also what one change adds."""

    files: dict[int, SavedFile] = field(default_factory=dict)
    tests: dict[int, SavedTest] = field(default_factory=dict)
    readings: dict[int, TestReading] = field(default_factory=dict)
    advances: dict[int, SavedAdvance] = field(default_factory=dict)

    @property
    def revision(self) -> int:
        return len(self.tests) + len(self.advances)

    def __or__(self, newer: "SavedContents") -> "SavedContents":
        return SavedContents(**{name: held | getattr(newer, name) for name, held in vars(self).items()})


class FaceTestStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def revision(self) -> int:
        with self._database.transaction() as connection:
            return _revision(connection)

    def contents(self) -> SavedContents:
        tables = {
            "number, name, test_count FROM test_files": SavedFile,
            "* FROM face_tests": SavedTest,
            "* FROM test_readings": TestReading,
            "* FROM advances": SavedAdvance,
        }
        with self._database.transaction() as connection:
            connection.execute("BEGIN")
            return SavedContents(
                *(
                    {row[0]: kind(*row) for row in connection.execute(f"SELECT {columns} ORDER BY 1")}
                    for columns, kind in tables.items()
                )
            )

    def file(self, number: int) -> tuple[str | None, bytes, bytes]:
        """Its name, content and options."""
        with self._database.transaction() as connection:
            query = "SELECT name, content, options FROM test_files WHERE number = ?"
            return tuple(connection.execute(query, (number,)).fetchone())

    def append(self, revision: int, change: SavedContents, bodies: dict[int, tuple[bytes, bytes]]) -> None:
        """All of it or none. ``bodies`` are the new files' options and content."""
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if _revision(connection) != revision:
                raise ConflictError(say("Somebody else has just saved. Nothing was saved: try again."))
            files = [(*file, *bodies[number]) for number, file in change.files.items()]
            _insert(connection, "INTO test_files", files)
            _insert(connection, "INTO face_tests", _rows(change.tests.values()))
            _insert(connection, "INTO advances", _rows(change.advances.values()))
            _insert(connection, "OR REPLACE INTO test_readings", _rows(change.readings.values()))

    def model_id(self) -> str | None:
        with self._database.transaction() as connection:
            found = connection.execute("SELECT model_id FROM board_model").fetchone()
        return found and found[0]

    def choose_model(self, model_id: str | None) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO board_model VALUES (1, ?)", (model_id,))


def _revision(connection: sqlite3.Connection) -> int:
    query = "SELECT (SELECT count(*) FROM face_tests) + (SELECT count(*) FROM advances)"
    return connection.execute(query).fetchone()[0]


def _rows(records: Iterable[Struct]) -> list[tuple[object, ...]]:
    return list(map(structs.astuple, records))


def _insert(connection: sqlite3.Connection, where: str, rows: Sequence[Sequence[object]]) -> None:
    if rows:
        connection.executemany(f"INSERT {where} VALUES ({', '.join('?' * len(rows[0]))})", rows)

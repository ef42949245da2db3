"""The book's tables: reading what has been saved since a change, and adding one."""

import secrets
import sqlite3
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from outburst.errors import ConflictError, NotFoundError
from outburst.language import say
from outburst.records.confirmations import Confirmation
from outburst.records.entries import Advance, AnyEntry
from outburst.records.faces import Face
from outburst.records.forms import Form
from outburst.records.regional_checks import RegionalCheck

# Each shelf numbers its own records. A "total" is the advance that was recorded after a test.
Shelf = Literal["entry", "total", "face", "check", "confirmation"]
Standing = Literal["saved", "disputed", "withdrawn"]
_DECODERS: dict[Shelf, msgspec.json.Decoder] = {
    "entry": msgspec.json.Decoder(AnyEntry),
    "total": msgspec.json.Decoder(Advance),
    "face": msgspec.json.Decoder(Face),
    "check": msgspec.json.Decoder(RegionalCheck),
    "confirmation": msgspec.json.Decoder(Confirmation),
}
# An entry's number, and the places in a file of its first and last rows.
Listed = tuple[int, int, int]


class Stamp(NamedTuple):
    """One change: who saved it and when. ``given_by`` is empty where no name was given."""

    number: int = 0
    stamp: str = ""
    saved_at: str = ""
    given_by: str = ""

    def following(self, saved_at: str, given_by: str = "") -> "Stamp":
        return Stamp(self.number + 1, secrets.token_hex(8), saved_at, given_by)


class Version(Struct, eq=False, gc=False):
    """One version of a record. ``number`` is that of its first."""

    shelf: Shelf
    version: int
    number: int
    change: Stamp
    standing: Standing
    reason: str
    file: int | None
    owed: str | None
    allowed_advance: float | None
    record: Any


class KeptFile(NamedTuple):
    """A file whose bytes are held. Rows that were sent as JSON have no ``name``."""

    number: int
    name: str | None
    sha256: str
    gives: list[Listed]


class Evidence(NamedTuple):
    """What entries were read from: a file, or rows as JSON, with the options that it was read with."""

    name: str | None
    content: bytes
    options: str = "{}"


class IssuedForm(NamedTuple):
    number: int
    test: int
    version: int
    metres: float
    issued_at: str


@dataclass
class Saved:
    """What one or more changes added. ``replaced`` gives the file kept in an earlier one's place."""

    stamp: Stamp
    versions: list[Version] = field(default_factory=list)
    files: list[KeptFile] = field(default_factory=list)
    replaced: dict[int, int] = field(default_factory=dict)
    forms: list[IssuedForm] = field(default_factory=list)
    editions: list[tuple[int, bytes]] = field(default_factory=list)
    last_form_before_restore: int = 0


def latest_stamp(connection: sqlite3.Connection) -> Stamp:
    found = connection.execute("SELECT * FROM changes ORDER BY number DESC LIMIT 1").fetchone()
    return Stamp(*found) if found else Stamp()


def still_has(connection: sqlite3.Connection, stamp: Stamp) -> bool:
    query = "SELECT 1 FROM changes WHERE number = ? AND stamp = ?"
    return not stamp.number or bool(connection.execute(query, stamp[:2]).fetchone())


def saved_since(connection: sqlite3.Connection, after: int) -> Saved:
    def rows(columns: str, order: str = "number") -> sqlite3.Cursor:
        return connection.execute(f"SELECT {columns} WHERE change > ? ORDER BY {order}", (after,))

    changes = connection.execute("SELECT * FROM changes WHERE number > ?", (after,))
    stamps = {row[0]: Stamp(*row) for row in changes}
    kept = rows("number, name, sha256, gives FROM files")
    return Saved(
        latest_stamp(connection),
        [
            Version(shelf, version, number, stamps[change], *more, _DECODERS[shelf].decode(content))  # type: ignore[call-arg]
            for shelf, version, number, change, *more, content in rows("* FROM records", "change, version")
        ],
        [KeptFile(*row[:3], msgspec.json.decode(row[3] or "[]", type=list[Listed])) for row in kept],  # type: ignore[call-arg]
        dict(map(tuple, connection.execute("SELECT number, kept_in FROM files WHERE kept_in IS NOT NULL"))),
        [
            IssuedForm(*row[:4], stamps[row[4]].saved_at)  # type: ignore[call-arg]
            for row in rows("number, test, version, metres, change FROM forms")
        ],
        [(after_entry, content) for after_entry, content in rows("after_entry, content FROM rule_editions")],
        connection.execute("SELECT coalesce(max(last_form), 0) FROM restores").fetchone()[0],
    )


def append(
    connection: sqlite3.Connection,
    before: Stamp,
    saved: Saved,
    evidence: dict[int, Evidence],
    forms: list[Form],
) -> None:
    """Add one change, inside the caller's transaction. ``before`` is the last one that the caller knew of."""
    if latest_stamp(connection) != before:
        raise ConflictError(say("Somebody else has just saved. Nothing was saved: try again."))
    change = saved.stamp.number
    connection.execute("INSERT INTO changes VALUES (?, ?, ?, ?)", saved.stamp)
    connection.executemany(
        "INSERT INTO rule_editions VALUES (NULL, ?, ?, ?)", [(change, *each) for each in saved.editions]
    )
    connection.executemany(
        "INSERT INTO files VALUES (?, ?, ?, ?, NULL, ?, ?, ?)",
        [
            (number, change, name, sha256, evidence[number].options, _json(gives), evidence[number].content)
            for number, name, sha256, gives in saved.files
        ],
    )
    connection.executemany(
        "UPDATE files SET kept_in = ?2, gives = NULL, content = NULL WHERE number = ?1",
        saved.replaced.items(),
    )
    connection.executemany(
        "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", map(_row, saved.versions)
    )
    connection.executemany(
        "INSERT INTO forms VALUES (?, ?, ?, ?, ?, ?)",
        ((form.number, change, form.test, form.version, form.metres, _json(form)) for form in forms),
    )


def _row(version: Version) -> tuple[object, ...]:
    shelf, own, number, change, *more, record = msgspec.structs.astuple(version)
    return (shelf, own, number, change.number, *more, _json(record))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def read_form(connection: sqlite3.Connection, number: int) -> Form:
    if not (
        found := connection.execute("SELECT content FROM forms WHERE number = ?", (str(number),)).fetchone()
    ):
        raise NotFoundError(say("The book has no such record."))
    return msgspec.json.decode(found[0], type=Form)


def read_evidence(connection: sqlite3.Connection, number: int) -> Evidence:
    """A file, or the later one that is kept in its place."""
    query = "SELECT kept_in, name, content, options FROM files WHERE number = ?"
    while (row := connection.execute(query, (number,)).fetchone())["kept_in"]:
        number = row["kept_in"]
    return Evidence(*row[1:])

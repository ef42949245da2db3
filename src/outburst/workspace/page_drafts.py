"""Work in progress on a page: the files as they were when chosen, and the choices made about them."""

import json
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from outburst.files import Upload
from outburst.workspace.database import Database, now

KEPT_DAYS, MOST_DRAFTS, MOST_MB = 3, 200, 500
Choice = tuple[str, str]


@dataclass(frozen=True)
class ChosenFile:
    field: str
    name: str
    chosen_at: str


@dataclass(frozen=True)
class PageDraft:
    """A choice is a form field's name and value. ``unticked`` are the ticks that the user took away.

    Each change raises ``revision``, so that a page which shows an earlier state can be told apart.
    """

    id: str = ""
    revision: int = 0
    choices: tuple[Choice, ...] = ()
    unticked: tuple[Choice, ...] = ()
    files: tuple[ChosenFile, ...] = ()

    def get(self, name: str, default: str = "") -> str:
        return next(iter(self.getlist(name)), default)

    def getlist(self, name: str) -> list[str]:
        return [value for field, value in self.choices if field == name]

    def files_in(self, field: str) -> list[ChosenFile]:
        return [file for file in self.files if file.field == field]


class PageDraftStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, draft_id: str) -> PageDraft | None:
        """None if there is no such draft, or it has expired."""
        with self._database.transaction() as connection:
            return _read(connection, draft_id)

    def contents(self, draft: PageDraft) -> list[tuple[str, Upload]]:
        """Each file, with the field in which it was chosen."""
        query = "SELECT field, name, content FROM page_draft_files WHERE draft = ? ORDER BY rowid"
        with self._database.transaction() as connection:
            return [(field, Upload(*file)) for field, *file in connection.execute(query, (draft.id,))]

    def start(
        self, draft: PageDraft, files: Sequence[tuple[str, Upload]], following: PageDraft | None = None
    ) -> PageDraft:
        """Keep ``draft`` under a new id. It takes over the files that ``following`` has in other fields."""
        draft_id = secrets.token_hex(8)
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO page_drafts VALUES (?, 1, ?, ?, ?)", (draft_id, time.time(), *_encoded(draft))
            )
            if following:
                connection.execute(
                    "INSERT INTO page_draft_files SELECT ?, field, name, chosen_at, content "
                    "FROM page_draft_files WHERE draft = ? ORDER BY rowid",
                    (draft_id, following.id),
                )
            _put_files(connection, draft_id, files)
            _expire(connection)
            return replace(draft, id=draft_id, revision=1, files=_files(connection, draft_id))

    def change(
        self, draft: PageDraft, files: Sequence[tuple[str, Upload]] = (), emptied: Sequence[str] = ()
    ) -> PageDraft | None:
        """``files`` replace those in their fields. None, and no change, if the draft has moved on."""
        with self._database.transaction() as connection:
            if not _write(connection, draft):
                return None
            _put_files(connection, draft.id, files, emptied)
            return replace(draft, revision=draft.revision + 1, files=_files(connection, draft.id))

    def take_back(self, is_wrong: Callable[[Choice], bool]) -> None:
        """Remove such choices from every draft, so that none brings a deleted answer back."""
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            for (draft_id,) in connection.execute("SELECT id FROM page_drafts").fetchall():
                if (draft := _read(connection, draft_id)) and any(map(is_wrong, draft.choices)):
                    rest = tuple(choice for choice in draft.choices if not is_wrong(choice))
                    _write(connection, replace(draft, choices=rest))


def _oldest_kept() -> float:
    return time.time() - KEPT_DAYS * 24 * 3600


def _encoded(draft: PageDraft) -> tuple[str, str]:
    return json.dumps(draft.choices), json.dumps(draft.unticked)


def _decoded(text: str) -> tuple[Choice, ...]:
    return tuple((name, value) for name, value in json.loads(text))


def _read(connection: sqlite3.Connection, draft_id: str) -> PageDraft | None:
    query = "SELECT revision, choices, unticked FROM page_drafts WHERE id = ? AND changed >= ?"
    if (row := connection.execute(query, (draft_id, _oldest_kept())).fetchone()) is None:
        return None
    revision, choices, unticked = row
    return PageDraft(draft_id, revision, _decoded(choices), _decoded(unticked), _files(connection, draft_id))


def _write(connection: sqlite3.Connection, draft: PageDraft) -> bool:
    written = connection.execute(
        "UPDATE page_drafts SET revision = revision + 1, changed = ?, choices = ?, unticked = ? "
        "WHERE id = ? AND revision = ?",
        (time.time(), *_encoded(draft), draft.id, draft.revision),
    )
    return written.rowcount == 1


def _files(connection: sqlite3.Connection, draft_id: str) -> tuple[ChosenFile, ...]:
    query = "SELECT field, name, chosen_at FROM page_draft_files WHERE draft = ? ORDER BY rowid"
    return tuple(ChosenFile(*row) for row in connection.execute(query, (draft_id,)))


def _put_files(
    connection: sqlite3.Connection,
    draft_id: str,
    files: Sequence[tuple[str, Upload]],
    emptied: Iterable[str] = (),
) -> None:
    connection.executemany(
        "DELETE FROM page_draft_files WHERE draft = ? AND field = ?",
        [(draft_id, field) for field in {*emptied, *(field for field, _ in files)}],
    )
    connection.executemany(
        "INSERT INTO page_draft_files VALUES (?, ?, ?, ?, ?)",
        [(draft_id, field, file.name, now(), file.content) for field, file in files],
    )


def _expire(connection: sqlite3.Connection) -> None:
    """Drafts go when they are old, and sooner if newer ones already fill the room that all may take."""
    newest_first = connection.execute(
        "SELECT id, changed, (SELECT total(length(content)) FROM page_draft_files WHERE draft = id) "
        "FROM page_drafts ORDER BY changed DESC"
    ).fetchall()
    room = MOST_MB * 2**20
    for count, (draft_id, changed, size) in enumerate(newest_first):
        room -= size
        if changed < _oldest_kept() or count >= MOST_DRAFTS or room < 0:
            connection.execute("DELETE FROM page_draft_files WHERE draft = ?", (draft_id,))
            connection.execute("DELETE FROM page_drafts WHERE id = ?", (draft_id,))

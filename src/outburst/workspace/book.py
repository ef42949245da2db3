"""The mine's book in a workspace: kept ready in memory, and changed one whole change at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from outburst.records.forms import Form
from outburst.rules import Rulebook, load_rules
from outburst.workspace import book_tables, upgrading
from outburst.workspace.archives import RULE_FILE
from outburst.workspace.book_tables import Evidence, IssuedForm, Saved
from outburst.workspace.changes import Change
from outburst.workspace.database import Database, now
from outburst.workspace.issuing import changed_faces, forms_due, note_decisions
from outburst.workspace.snapshot import Snapshot


class MineBook:
    """``rules`` are a new edition unless they are the latest. Without any, the latest stays in force."""

    def __init__(self, database: Database, rules: Rulebook | None = None) -> None:
        self._database, self._lock, self._snapshot = database, RLock(), Snapshot()
        self._adopt(rules)

    @classmethod
    def opened(cls, database: Database, rule_file: Path | None = None) -> "MineBook":
        """With the rule file that is named, or else the workspace's own if it has one."""
        return cls(database, load_rules(rule_file) if rule_file else _own_rules(database))

    @property
    def rules(self) -> Rulebook:
        """As last read from the disk."""
        return self._snapshot.rules

    def _adopt(self, rules: Rulebook | None) -> None:
        """A workspace of schema 2, opened or restored, gets its records here, under these rules."""
        with self._lock, self._database.transaction() as connection:
            if upgrading.is_due(connection):
                rules = rules or _own_rules(self._database)
            if upgrading.is_due(connection) or (
                rules and rules.sha256 != self._refreshed(connection).rules.sha256
            ):
                connection.execute("BEGIN IMMEDIATE")
                self._add_edition(connection, rules)
                if upgrading.is_due(connection):
                    upgrading.upgrade_the_book(connection, self._refreshed(connection))
            self._refreshed(connection)

    def _add_edition(self, connection: sqlite3.Connection, rules: Rulebook | None) -> None:
        before = self._refreshed(connection)
        if rules and rules.content and rules.sha256 != before.rules.sha256:
            edition = (before.last_version["entry"], rules.content)
            book_tables.append(
                connection, before.stamp, Saved(before.stamp.following(now()), editions=[edition]), {}, []
            )

    def snapshot(self) -> Snapshot:
        """Another server may share the workspace, so the disk is asked every time."""
        with self._lock:
            with self._database.transaction() as connection:
                connection.execute("BEGIN")
                due = upgrading.is_due(connection)
                self._refreshed(connection)
            if due:
                self._adopt(None)
            return self._snapshot

    def _refreshed(self, connection: sqlite3.Connection) -> Snapshot:
        if book_tables.latest_stamp(connection) != self._snapshot.stamp:
            known = self._snapshot if book_tables.still_has(connection, self._snapshot.stamp) else Snapshot()
            self._snapshot = known.after(book_tables.saved_since(connection, known.stamp.number))
        return self._snapshot

    def trial(self, given_by: str = "") -> Change:
        """To see what a change would decide. It is never saved."""
        before = self.snapshot()
        with self._database.transaction() as connection:
            standing = [key for (key,) in connection.execute("SELECT key FROM read_texts WHERE standing")]
        return Change(before, before.stamp.following(now(), given_by.strip()[:100]), standing)

    @contextmanager
    def changing(self, given_by: str = "") -> Iterator[Change]:
        """The change is on the disk when the block ends, with the forms that it issues, or none of it is."""
        with self._lock:
            change = self.trial(given_by)
            change.before.ledger()
            yield change
            if not change.saved.versions:
                return
            faces = changed_faces(change.before, change.result)
            note_decisions(change.saved.versions, faces)
            forms, stamp = forms_due(change.result, faces), change.saved.stamp
            with self._database.transaction() as connection:
                connection.execute("BEGIN IMMEDIATE")
                book_tables.append(connection, change.before.stamp, change.saved, change.evidence, forms)
                _keep_standing_text(connection, change.saved)
            issued = [
                IssuedForm(each.number, each.test, each.version, each.metres, stamp.saved_at)
                for each in forms
            ]
            self._snapshot = change.result.after(Saved(stamp, forms=issued))

    def form(self, number: int) -> Form:
        with self._database.transaction() as connection:
            return book_tables.read_form(connection, number)

    def evidence(self, file: int) -> Evidence:
        with self._database.transaction() as connection:
            return book_tables.read_evidence(connection, file)

    def changed_by_upgrade(self) -> list[sqlite3.Row]:
        """Each test whose decision was no longer the saved one, when the workspace came from schema 2."""
        with self._database.transaction() as connection:
            return connection.execute("SELECT * FROM upgrade_changes ORDER BY test").fetchall()


def _keep_standing_text(connection: sqlite3.Connection, saved: Saved) -> None:
    """Among the workspace's answers, where it also serves Check a sheet, and can be forgotten."""
    confirmations = (each.record for each in saved.versions if each.shelf == "confirmation")
    rows = [
        (key, saved.stamp.saved_at, text) for each in confirmations for key, text in each.standing.items()
    ]
    connection.executemany("INSERT OR REPLACE INTO read_texts VALUES (?, 1, ?, ?)", rows)


def _own_rules(database: Database) -> Rulebook | None:
    own = database.path.with_name(RULE_FILE)
    return load_rules(own) if own.exists() else None

"""The workspace's SQLite file and its versioned schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from outburst.errors import InputError, UnavailableError
from outburst.files import make_private_folder
from outburst.language import say
from outburst.workspace.archives import FILE_NAME, save_archive

SCHEMA_VERSION = 3
_SCHEMA = Path(__file__).with_name("schema")


class Database:
    """Each use has a connection of its own, so threads, and several servers, can share the file."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        try:
            make_private_folder(folder)
        except OSError as error:
            problem = say(
                "Cannot use {path} as the workspace: {cause}.", path=str(folder), cause=error.strerror
            )
            raise InputError(problem) from error
        with self.transaction() as connection:
            if 0 < connection.execute("PRAGMA user_version").fetchone()[0] < SCHEMA_VERSION:
                save_archive(connection, folder, "before-upgrade")
            upgrade(connection, str(self.path))

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """What the block writes is on the disk when it ends, or not there at all."""
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as connection, connection:
                connection.row_factory = sqlite3.Row
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute("PRAGMA foreign_keys = ON")
                yield connection
        except sqlite3.DatabaseError as error:
            problem = say("Cannot use {path}: {cause}. Nothing was saved.", path=str(self.path), cause=error)
            raise UnavailableError(problem) from error


def upgrade(connection: sqlite3.Connection, name: str) -> None:
    """Bring a workspace to this version, wholly or not at all. ``schema/N.sql`` leads from N - 1 to N."""
    found = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > SCHEMA_VERSION:
        raise InputError(
            say(
                "{path} has schema version {found}, newer than this program's {known}. Upgrade "
                "outburst, or choose another workspace.",
                path=name,
                found=found,
                known=SCHEMA_VERSION,
            )
        )
    files = (_SCHEMA / f"{version}.sql" for version in range(max(found, 0) + 1, SCHEMA_VERSION + 1))
    if steps := "\n".join(file.read_text(encoding="utf-8") for file in files):
        connection.executescript(f"BEGIN; {steps}\nPRAGMA user_version = {SCHEMA_VERSION}; COMMIT;")


def now() -> str:
    """The local time with its offset from UTC."""
    return datetime.now().astimezone().isoformat(timespec="seconds")

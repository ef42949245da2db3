"""A workspace's database and rules, packed into one zip file."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from outburst.files import replacing

FILE_NAME, RULE_FILE = "workspace.sqlite", "rules.toml"
# Work in progress on the pages is not worth its size.
_LEFT_OUT = ("page_draft_files", "page_drafts")


def archive_name(purpose: str) -> str:
    return f"{purpose}-{datetime.now():%Y%m%d-%H%M%S-%f}.zip"


def save_archive(connection: sqlite3.Connection, folder: Path, purpose: str) -> Path:
    path = folder / archive_name(purpose)
    with replacing(path) as file:
        pack(connection, folder, file)
    return path


def pack(connection: sqlite3.Connection, folder: Path, file: BinaryIO) -> None:
    with TemporaryDirectory(dir=folder) as scratch, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        with closing(sqlite3.connect(Path(scratch, FILE_NAME), isolation_level=None)) as copy:
            connection.backup(copy)
            for table in (each for each in _LEFT_OUT if _has_table(copy, each)):
                copy.execute(f"DELETE FROM {table}")
            copy.execute("VACUUM")
        archive.write(Path(scratch, FILE_NAME), FILE_NAME)
        if rules := rules_in_force(connection, folder):
            archive.writestr(RULE_FILE, rules)


def rules_in_force(connection: sqlite3.Connection, folder: Path) -> bytes | None:
    """The latest edition that the workspace has used, wherever its file was."""
    query = "SELECT content FROM rule_editions ORDER BY number DESC LIMIT 1"
    if _has_table(connection, "rule_editions") and (found := connection.execute(query).fetchone()):
        return found[0]
    return (folder / RULE_FILE).read_bytes() if (folder / RULE_FILE).exists() else None


def _has_table(connection: sqlite3.Connection, name: str) -> bool:
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone())

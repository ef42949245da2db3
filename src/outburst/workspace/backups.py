"""The workspace as one zip file, and back. A restore is whole or not at all, and keeps what it replaces."""

import shutil
import sqlite3
import zlib
from contextlib import closing
from datetime import datetime
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from outburst.errors import InputError
from outburst.files import Upload, cause_of, replacing
from outburst.language import say
from outburst.rules import load_rules
from outburst.workspace.database import FILE_NAME, Database, upgrade

RULE_FILE = "rules.toml"
UNPACKED_MB = 4000
_LAYOUT = (
    "SELECT m.type, m.name, c.name FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c "
    "WHERE m.name NOT LIKE 'sqlite%' ORDER BY 1, 2, 3"
)


def backup(database: Database) -> Upload:
    with database.transaction() as connection:
        return _packed(connection, database.path.parent, "outburst-backup")


def restore(database: Database, file: Upload) -> str:
    """Returns the name of the backup, in the workspace's folder, of what was there before.

    A rule file that the workspace already has stays: an old backup must not bring back old limits.
    """
    folder = database.path.parent
    with TemporaryDirectory(dir=folder) as scratch, closing(sqlite3.connect(Path(scratch, FILE_NAME))) as new:
        rules = _unpack(file, Path(scratch, FILE_NAME), new)
        with database.transaction() as live:
            # The lock outlasts the transaction, so nothing is saved between the copy and the restore.
            live.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            before = _packed(live, folder, "before-restore")
            with replacing(folder / before.name) as kept:
                kept.write(before.content)
            if rules and not (folder / RULE_FILE).exists():
                with replacing(folder / RULE_FILE) as rule_file:
                    rule_file.write(rules)
            new.backup(live)
    return before.name


def _packed(connection: sqlite3.Connection, folder: Path, name: str) -> Upload:
    content = BytesIO()
    with TemporaryDirectory(dir=folder) as scratch, ZipFile(content, "w", ZIP_DEFLATED) as archive:
        with closing(sqlite3.connect(Path(scratch, FILE_NAME))) as copy:
            connection.backup(copy)
            # Drafts are no records, and their uploads would outweigh the rest.
            copy.executescript("DELETE FROM page_draft_files; DELETE FROM page_drafts; VACUUM;")
        archive.write(Path(scratch, FILE_NAME), FILE_NAME)
        if (folder / RULE_FILE).exists():
            archive.write(folder / RULE_FILE, RULE_FILE)
    return Upload(f"{name}-{datetime.now():%Y%m%d-%H%M%S-%f}.zip", content.getvalue())


def _unpack(file: Upload, path: Path, connection: sqlite3.Connection) -> bytes | None:
    """Fill ``path`` with a sound workspace of this version, and return any rule file."""
    damaged = say(
        "{name} is not a backup of a workspace, or is damaged. Nothing was changed.", name=file.name
    )
    try:
        with ZipFile(BytesIO(file.content)) as archive:
            if sum(each.file_size for each in archive.infolist()) > UNPACKED_MB * 2**20:
                raise InputError(
                    say("{name} is larger than the limit of {limit} MB.", name=file.name, limit=UNPACKED_MB)
                )
            with archive.open(FILE_NAME) as packed, path.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            rules = archive.read(RULE_FILE) if RULE_FILE in archive.namelist() else None
        state = [
            connection.execute(f"PRAGMA {each}").fetchone()[0] for each in ("integrity_check", "user_version")
        ]
        if state[0] != "ok" or state[1] < 1:
            raise InputError(damaged)
        upgrade(connection, file.name)
        with closing(sqlite3.connect(":memory:")) as blank:
            upgrade(blank, "")
            if not set(blank.execute(_LAYOUT)) <= set(connection.execute(_LAYOUT)):
                raise InputError(damaged)
    except (BadZipFile, KeyError, EOFError, RuntimeError, zlib.error, sqlite3.DatabaseError) as error:
        raise InputError(damaged) from error
    except OSError as error:
        raise InputError(
            say("Cannot read {path}: {cause}.", path=file.name, cause=cause_of(error))
        ) from error
    if rules:
        load_rules(Upload(RULE_FILE, rules))
    return rules

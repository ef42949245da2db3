"""The workspace as one zip file, and back. A restore is whole or not at all, and keeps what it replaces."""

import shutil
import sqlite3
import zlib
from contextlib import closing
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from outburst.errors import InputError
from outburst.files import Upload, cause_of, replacing
from outburst.language import say
from outburst.rules import load_rules
from outburst.workspace.archives import FILE_NAME, RULE_FILE, archive_name, pack, rules_in_force, save_archive
from outburst.workspace.database import Database, upgrade

UNPACKED_MB = 20_000
_LAST_FORM = "SELECT max(n) FROM (SELECT 0 AS n UNION SELECT number FROM forms UNION SELECT * FROM restores)"
_LAYOUT = (
    "SELECT m.type, m.name, c.name FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c "
    "WHERE m.name NOT LIKE 'sqlite%' AND m.tbl_name NOT LIKE 'old%' ORDER BY 1, 2, 3"
)


def backup(database: Database) -> Upload:
    content = BytesIO()
    with database.transaction() as connection:
        pack(connection, database.path.parent, content)
    return Upload(archive_name("outburst-backup"), content.getvalue())


def restore(database: Database, file: Upload | Path) -> str:
    """Returns the name of the backup, in the workspace's folder, of what was there before.

    Rules that the workspace already has stay in force: an old backup must not bring back old limits.
    """
    folder = database.path.parent
    with TemporaryDirectory(dir=folder) as scratch, closing(sqlite3.connect(Path(scratch, FILE_NAME))) as new:
        restored_rules = _unpack(file, Path(scratch, FILE_NAME), new)
        with database.transaction() as live:
            # The lock outlasts the transaction, so nothing is saved between the copy and the restore.
            live.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            before = save_archive(live, folder, "before-restore")
            if not (folder / RULE_FILE).exists() and (
                rules := rules_in_force(live, folder) or restored_rules
            ):
                with replacing(folder / RULE_FILE) as rule_file:
                    rule_file.write(rules)
            with new:
                new.execute("INSERT INTO restores VALUES (?)", live.execute(_LAST_FORM).fetchone()[:])
            new.backup(live)
    return before.name


def _unpack(file: Upload | Path, path: Path, connection: sqlite3.Connection) -> bytes | None:
    """Fill ``path`` with a sound workspace of this version, and return any rule file."""
    damaged = say(
        "{name} is not a backup of a workspace, or is damaged. Nothing was changed.", name=file.name
    )
    try:
        with ZipFile(BytesIO(file.content) if isinstance(file, Upload) else file) as archive:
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

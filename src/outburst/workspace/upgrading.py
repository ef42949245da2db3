"""The tests of a workspace of schema 2, as records of the book.

Schema 2 kept each test's file and its judgement, and not its readings. So each file is read once more, and a
test is taken from it only where it gives that test again, no milder than it was judged.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import groupby

import msgspec
from msgspec import structs

from outburst.cycles.forms import form_for
from outburst.cycles.naming import face_name
from outburst.language import say
from outburst.records.entries import Advance, AnyEntry, Drilling, Occasion
from outburst.records.forms import Form
from outburst.records.notices import Notice
from outburst.workspace import book_tables
from outburst.workspace.book_tables import Evidence, KeptFile, Saved, Stamp, Version
from outburst.workspace.database import now
from outburst.workspace.issuing import as_issued
from outburst.workspace.old_tests import OldFile, OldTest
from outburst.workspace.snapshot import Snapshot

_OLD_TABLES = ("old_readings", "old_advances", "old_tests", "old_files")
_SAVED_EARLIER = Notice(
    "earlier_version", "informs", say("This advance was decided by an earlier version of the program.")
)


def is_due(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'old_tests'").fetchone())


def upgrade_the_book(connection: sqlite3.Connection, blank: Snapshot) -> None:
    """Inside the caller's transaction. Numbers, versions, disputes and saved allowances stay as they were."""
    rows = connection.execute(
        "SELECT t.*, r.file AS read_in, r.place AS read_at, r.judged FROM old_tests t "
        "JOIN old_readings r ON r.test = t.number ORDER BY t.number"
    ).fetchall()
    if rows:
        stamp = _append_files(connection, rows, blank.stamp)
        versions = [*_entries(connection, rows, blank), *_totals(connection, rows)]
        for saved_at, together in groupby(versions, lambda version: version.change.saved_at):
            before, stamp = stamp, stamp.following(saved_at)
            stamped = [structs.replace(version, change=stamp) for version in together]
            book_tables.append(connection, before, Saved(stamp, stamped), {}, [])
        snapshot = blank.after(book_tables.saved_since(connection, blank.stamp.number))
        book_tables.append(
            connection, stamp, Saved(stamp.following(now())), {}, list(_saved_allowances(snapshot))
        )
        connection.executemany(
            "INSERT INTO upgrade_changes VALUES (?, ?, ?, ?, ?)", _changed_decisions(snapshot)
        )
    for table in _OLD_TABLES:
        connection.execute(f"DROP TABLE {table}")


def _append_files(connection: sqlite3.Connection, rows: Sequence[sqlite3.Row], stamp: Stamp) -> Stamp:
    """Every file is kept. The latest that had a test gives its order."""
    places = {
        row["lineage"]: (row["read_in"], row["read_at"]) for row in rows if row["standing"] != "disputed"
    }
    gives = defaultdict(list)
    for number, (file, place) in places.items():
        gives[file].append((number, place, place))
    for (number,) in connection.execute("SELECT number FROM old_files ORDER BY 1").fetchall():
        name, count, options, content = connection.execute(
            "SELECT name, test_count, options, content FROM old_files WHERE number = ?", (number,)
        ).fetchone()
        file = KeptFile(number, name, sha256(content).hexdigest(), gives[number] if name or count > 1 else [])
        before, stamp = stamp, stamp.following(now())
        evidence = {number: Evidence(name, content, options.decode())}
        book_tables.append(connection, before, Saved(stamp, files=[file]), evidence, [])
    return stamp


def _entries(connection: sqlite3.Connection, rows: Sequence[sqlite3.Row], blank: Snapshot) -> list[Version]:
    olds = {row["number"]: msgspec.msgpack.decode(row["judged"], type=OldTest) for row in rows}
    ceilings, versions = _ceilings(rows, olds), []
    for file, together in groupby(sorted(rows, key=lambda row: row["read_in"]), lambda row: row["read_in"]):
        query = "SELECT name, content, options FROM old_files WHERE number = ?"
        name, content, options = connection.execute(query, (file,)).fetchone()
        read = OldFile(name, content, options, blank.rules)
        for row in together:
            entry = _numbered(read.entry_for(olds[row["number"]]), row, ceilings[row["number"]])
            saved = (row[name] for name in ("standing", "reason", "file", "owed", "allowed_advance"))
            stamp = Stamp(saved_at=row["saved_at"])
            versions.append(Version("entry", row["number"], row["lineage"], stamp, *saved, entry))  # type: ignore[call-arg]
    return sorted(versions, key=lambda version: version.version)


def _numbered(entry: AnyEntry, row: sqlite3.Row, ceiling: float) -> AnyEntry:
    source = structs.replace(entry.source, listing="", span=(0, 0))
    entry = structs.replace(entry, number=row["lineage"], simulated=bool(row["simulated"]), source=source)
    return structs.replace(entry, ceiling=ceiling) if isinstance(entry, Drilling) else entry


def _ceilings(rows: Sequence[sqlite3.Row], olds: dict[int, OldTest]) -> dict[int, float]:
    """No test allows more than it was saved with.

    A face's last test allows nothing if an earlier one that allowed nothing was saved after it, since the
    earlier program may then have taken its advance away.
    """
    ceilings, by_face = {row["number"]: row["allowed_advance"] or 0.0 for row in rows}, defaultdict(list)
    for row in {row["lineage"]: row for row in rows}.values():
        if not olds[row["number"]].only_advance:
            by_face[row["simulated"], face_name(olds[row["number"]].face or "")].append(row)
    for face in by_face.values():
        last = max(face, key=lambda row: (str(olds[row["number"]].day), row["lineage"]))
        later = (row for row in face if row["file"] > last["file"] and row["standing"] != "withdrawn")
        if any(row["owed"] != "nothing" and olds[row["number"]].verdict != "below_limits" for row in later):
            ceilings[last["number"]] = 0.0
    return ceilings


def _totals(connection: sqlite3.Connection, rows: Sequence[sqlite3.Row]) -> Iterator[Version]:
    simulated = {row["lineage"]: bool(row["simulated"]) for row in rows}
    for number, test, saved_at, total, note in connection.execute("SELECT * FROM old_advances ORDER BY 1"):
        advance = Advance(
            occasion=Occasion(), metres=total, after=test, simulated=simulated[test], number=number
        )
        yield Version(
            "total", number, number, Stamp(saved_at=saved_at), "saved", note, None, None, None, advance
        )


def _saved_allowances(snapshot: Snapshot) -> Iterator[Form]:
    """An advance that was saved counts as issued, for the metres that were saved."""
    written, made = dict[int, Notice](), []
    for face in (face for simulated in (False, True) for face in snapshot.ledger(simulated).faces):
        for number, at in face.places.items():
            saved = snapshot.lineage(number).latest
            if saved.owed == "nothing" and saved.allowed_advance:
                form = form_for(face, at)
                if (form.owed, form.metres) != (saved.owed, saved.allowed_advance):
                    form = structs.replace(
                        form,
                        owed="nothing",
                        metres=saved.allowed_advance,
                        verdict="below_limits",
                        reasons=(_SAVED_EARLIER,),
                    )
                made.append(form)
    for number, form in enumerate(sorted(made, key=lambda form: form.test), 1):
        yield as_issued(form, number, snapshot, written)


def _changed_decisions(snapshot: Snapshot) -> Iterator[tuple[object, ...]]:
    for face in (face for simulated in (False, True) for face in snapshot.ledger(simulated).faces):
        for number, at in face.places.items():
            if snapshot.has_changed(line := face.lines[at]):
                ruling = line.now or line.ruling
                yield number, *snapshot.as_saved(number), ruling.owed, ruling.advance

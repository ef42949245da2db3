"""What makes two tests the same, however their files were laid out or saved."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import msgspec
import numpy as np

from outburst.cycles.collecting import LACKING
from outburst.cycles.holes import hole_names, shallowest
from outburst.cycles.naming import face_name
from outburst.cycles.records import FaceTest, Note
from outburst.cycles.when_and_where import shift_hour
from outburst.language import Message
from outburst.reading import Table
from outburst.rules.book import seam_name
from outburst.workspace.face_tests import Fingerprint

# Any other field, and any that is added, makes two tests differ.
_NOT_CONTENT = {
    *("source", "sha256", "series", "sheet", "rows", "positions", "simulated"),
    *("mine", "seam", "face", "written_date", "shift", "advance", "worst"),
}


def fingerprints(table: Table, tests: Sequence[FaceTest]) -> list[Fingerprint]:
    readings = _readings(table, tests)
    return [
        Fingerprint(_digest(_occasion(test)), _digest([_content(test), sorted(own)]), test.advance)
        for test, own in zip(tests, readings, strict=True)
    ]


def _occasion(test: FaceTest) -> list[Any]:
    hour = shift_hour(test.shift) if test.shift else None
    names = [face_name(test.mine or ""), seam_name(test.seam or ""), face_name(test.face or "")]
    when = [test.date, test.hour, test.shift if hour is None else hour]
    return [*names, *when, test.chainage, test.kind, test.only_advance]


def _content(test: FaceTest) -> dict[str, Any]:
    fields = {name: value for name, value in msgspec.structs.asdict(test).items() if name not in _NOT_CONTENT}
    return fields | {
        "holes": sorted(test.holes, key=lambda hole: hole.name),
        "notes": sorted({(note.code, quote_of(note)) for note in test.notes}),
    }


def quote_of(note: Note) -> str:
    """The sheet's own words in a reason, without their place, which moves when a row is inserted."""
    quoting = isinstance(note.message, Message) and note.code not in LACKING
    return str(note.message.values.get("quote", "")) if quoting else ""  # type: ignore[union-attr]


def _readings(table: Table, tests: Sequence[FaceTest]) -> list[set[tuple[Any, ...]]]:
    """Every reading, since one that is not its test's greatest may be altered too."""
    owners = np.zeros(len(table), dtype=np.int64)
    for at, test in enumerate(tests):
        owners[test.positions] = at
    holes, depths = hole_names(table, owners), np.nan_to_num(shallowest(table, "hole_depth"), nan=-1)
    found: list[set[tuple[Any, ...]]] = [set() for _ in tests]
    for column in table.columns:
        if column.indicator and column.indicator.role == "input":
            rows = np.flatnonzero(~np.isnan(column.values))
            cells = (each[rows].tolist() for each in (owners, depths, column.low, column.high))
            for hole, owner, *numbers in zip(holes.gather(rows).to_list(), *cells, strict=True):
                found[owner].add((column.key, hole, *numbers))
    return found


def _digest(value: Any) -> str:
    return sha256(msgspec.msgpack.encode(value, order="deterministic")).hexdigest()[:32]

"""Whether two entries are one, however their files were laid out or saved."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, structs

from outburst.cycles.evidence import greatest_readings
from outburst.cycles.naming import face_name
from outburst.cycles.shifts import shift_key
from outburst.records.entries import Advance, Drilling, Entry, Observation, Occasion, Stated
from outburst.records.holes import Hole
from outburst.rules.book import seam_name

SomeEntry = TypeVar("SomeEntry", bound=Entry)
SomeStruct = TypeVar("SomeStruct", bound=Struct)


class ContradictionError(Exception):
    """Two entries state one thing differently."""


def labels_of(occasion: Occasion) -> tuple[Hashable, ...]:
    """The labels that tell a face's tests of one day apart, each in one spelling."""
    mine, seam = occasion.mine and face_name(occasion.mine), occasion.seam and seam_name(occasion.seam)
    return mine, seam, occasion.hour, shift_key(occasion.shift), occasion.chainage


def may_coincide(one: Occasion, other: Occasion) -> bool:
    """Whether they are on one day or at one chainage, and no label that both have tells them apart."""
    if one.date != other.date or not (one.date or (one.chainage and other.chainage)):
        return False
    return all(
        a is None or b is None or a == b for a, b in zip(labels_of(one), labels_of(other), strict=True)
    )


def content_of(entry: Entry, progress: bool = True) -> bytes:
    """All that an entry says, without where it stood. Without ``progress``, not what came after the test."""
    stated = entry.stated if progress else structs.replace(entry.stated, driven=None, remaining=None)
    parts: list[Any] = [
        labels_of(entry.occasion),
        entry.occasion.position,
        entry.readings,
        entry.circumstances,
    ]
    parts += [
        stated,
        sorted(flaw.code for flaw in entry.flaws),
        sorted({each.text for each in entry.passages}),
    ]
    parts += [entry.people, sorted(entry.readers)] if progress else []
    if isinstance(entry, Drilling):
        parts += [entry.by_compass, sorted(entry.holes, key=lambda hole: hole.name)]
    elif isinstance(entry, Advance):
        parts += [entry.metres, entry.id]
    elif isinstance(entry, Observation):
        parts.append(entry.card)
    return msgspec.msgpack.encode(parts, order="deterministic")


def combined(saved: SomeEntry, new: SomeEntry) -> SomeEntry | None:
    """One entry with all that either says, or ``None`` if they contradict each other.

    Later metres may be more, and what remains less. The readings must be the same.
    """
    if not (isinstance(saved, Drilling) and isinstance(new, Drilling)):
        return None
    try:
        return structs.replace(
            new,
            occasion=_filled(new.occasion, saved.occasion),
            readings=_joined(saved.readings, new.readings),
            circumstances=_joined(saved.circumstances, new.circumstances),
            stated=_stated_by_both(saved.stated, new.stated),
            people=_filled(new.people, saved.people),
            flaws=tuple({flaw.code: flaw for flaw in (*saved.flaws, *new.flaws)}.values()),
            passages=tuple({each.text: each for each in (*saved.passages, *new.passages)}.values()),
            readers=saved.readers | new.readers,
            holes=_holes_of_both(saved, new),
            by_compass=saved.by_compass or new.by_compass,
        )
    except ContradictionError:
        return None


def _filled(value: SomeStruct, other: SomeStruct) -> SomeStruct:
    blanks = [name for name, field in structs.asdict(value).items() if field is None or field == ""]
    return structs.replace(value, **{name: getattr(other, name) for name in blanks})


def _joined(one: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    if any(one[key] != other[key] for key in one.keys() & other.keys()):
        raise ContradictionError
    return one | other


def _known(value: Struct, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names if getattr(value, name) is not None}


def _stated_by_both(saved: Stated, new: Stated) -> Stated:
    if new.driven is not None and new.driven < (saved.driven or 0):
        raise ContradictionError
    if new.remaining is not None and saved.remaining is not None and new.remaining > saved.remaining:
        raise ContradictionError
    fixed = [
        name for name in Stated.__struct_fields__ if name not in ("driven", "remaining", "limits", "quoted")
    ]
    _joined(_known(saved, *fixed), _known(new, *fixed))
    return structs.replace(
        _filled(new, saved),
        limits=_joined(saved.limits, new.limits),
        quoted=_joined(saved.quoted, new.quoted),
    )


def _holes_of_both(saved: Drilling, new: Drilling) -> tuple[Hole, ...]:
    """A row of a test's greatest readings agrees with the test, hole by hole, if those are its greatest."""
    brief, full = sorted((saved, new), key=lambda entry: any(hole.name for hole in entry.holes))
    if not any(hole.name for hole in brief.holes) and any(hole.name for hole in full.holes):
        lengths = {hole.length for hole in brief.holes} - {None}
        if greatest_readings(brief) != greatest_readings(full) or any(hole.gaps for hole in brief.holes):
            raise ContradictionError
        if lengths and any(_depth_of(hole) > min(lengths) for hole in full.holes):  # type: ignore[type-var, operator]
            raise ContradictionError
        return full.holes
    by_name = {hole.name: hole for hole in saved.holes}
    if by_name.keys() != {hole.name for hole in new.holes}:
        raise ContradictionError
    return tuple(_same_hole(by_name[hole.name], hole) for hole in new.holes)


def _depth_of(hole: Hole) -> float:
    return hole.length or max((depth or 0 for each in hole.readings for depth in each.depths), default=0)


def _same_hole(saved: Hole, new: Hole) -> Hole:
    if (saved.readings, saved.gaps, saved.maxima) != (new.readings, new.gaps, new.maxima):
        raise ContradictionError
    shape = ("length", "angle", "dip")
    return structs.replace(new, **_joined(_known(saved, *shape), _known(new, *shape)))


def corrected(saved: SomeEntry, new: SomeEntry) -> SomeEntry:
    """A correction keeps what the sheet stated and it does not, such as a lead or the metres driven."""
    stated = structs.replace(
        _filled(new.stated, saved.stated), limits=saved.stated.limits | new.stated.limits
    )
    texts = {passage.text for passage in new.passages}
    return structs.replace(
        new,
        stated=stated,
        people=_filled(new.people, saved.people),
        readers={text: name for text, name in saved.readers.items() if text in texts} | new.readers,
    )


def with_all_metres(chosen: SomeEntry, versions: Sequence[Entry]) -> SomeEntry:
    """To say which readings are right drops no metres. Only a dispute about the metres themselves can."""
    others = [each.stated for each in versions if content_of(each, False) != content_of(chosen, False)]
    stated = [chosen.stated, *others]
    driven = max((each.driven for each in stated if each.driven is not None), default=None)
    remaining = min((each.remaining for each in stated if each.remaining is not None), default=None)
    return structs.replace(chosen, stated=structs.replace(chosen.stated, driven=driven, remaining=remaining))

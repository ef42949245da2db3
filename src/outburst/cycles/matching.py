"""Which of a file's entries are already known, from other files or from typing."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from outburst.cycles.copies import combined, content_of, labels_of, may_coincide
from outburst.cycles.naming import face_name
from outburst.records.entries import Advance, AnyEntry, Drilling, Entry

Outcome = Literal["added", "known", "superseded", "updated", "differs"]


class Known(NamedTuple):
    """One entry that is known: the versions of it that count, and all that it has ever had."""

    key: Hashable
    in_force: Sequence[AnyEntry]
    versions: Sequence[AnyEntry]


class Match(NamedTuple):
    """``superseded`` is a version that was corrected or withdrawn. ``updated`` only adds to what is known.

    ``key`` is that of the known entry, and ``entry`` is what to keep if anything is to be kept.
    """

    outcome: Outcome
    entry: AnyEntry
    key: Hashable = None


def match(incoming: Sequence[AnyEntry], known: Iterable[Known], names: Mapping[str, str]) -> list[Match]:
    """Each known entry answers for one incoming entry at most, since a sheet may hold two that are alike."""
    keys = [_day_key(entry, names) for entry in incoming]
    unclaimed: dict[Hashable, dict[Hashable, Known]] = {key: {} for key in keys}
    for each in known:
        for version in each.versions:
            if (key := _day_key(version, names)) in unclaimed:
                unclaimed[key][each.key] = each
    matches, content = [Match("added", entry) for entry in incoming], cache(content_of)
    claimed: set[Hashable] = set()
    for compare in (_the_same, _agreeing, _differing):
        for at, (entry, key) in enumerate(zip(incoming, keys, strict=True)):
            if matches[at].key is None:
                candidates = (each for each in unclaimed[key].values() if each.key not in claimed)
                if found := next(filter(None, (compare(entry, each, content) for each in candidates)), None):
                    matches[at] = found
                    claimed.add(found.key)
    by_key = {each.key: each for group in unclaimed.values() for each in group.values()}
    return _counting_equal_advances(matches, by_key)


Content = Callable[..., bytes]


def _day_key(entry: Entry, names: Mapping[str, str]) -> Hashable:
    """Nothing but its very place shows that an undated entry is a copy."""
    name, source = face_name(entry.occasion.face or ""), entry.source
    when = entry.occasion.date or entry.occasion.chainage or (source.file, source.sheet, source.rows)
    return names.get(name, name), when, type(entry), getattr(entry, "kind", None)


def _the_same(new: AnyEntry, known: Known, content: Content) -> Match | None:
    if any(content(new) == content(each) for each in known.in_force):
        return Match("known", new, known.key)
    if any(content(new) == content(each) for each in known.versions):
        return Match("superseded", new, known.key)
    return None


def _agreeing(new: AnyEntry, known: Known, content: Content) -> Match | None:
    if len(known.in_force) != 1:
        return None
    (saved,) = known.in_force
    same_labels = labels_of(saved.occasion) == labels_of(new.occasion)
    if not (same_labels or may_coincide(saved.occasion, new.occasion)):
        return None
    if same_labels and _answers_its_questions(new, saved):
        return Match("updated", new, known.key)
    if (both := combined(saved, new)) is None:
        return None
    # A file that has lost a note or a circumstance is not the file that it was. Typing leaves them out.
    typed = any(not each.source.file for each in (new, *known.versions))
    if same_labels and not typed and content(both, False) != content(new, False):
        return None
    return Match("known" if content(both) == content(saved) else "updated", both, known.key)


def _answers_its_questions(new: Entry, saved: Entry) -> bool:
    """The very file comes again, read with what the user has said of a column that was not understood."""
    asked = {each.text for each in saved.passages if each.column} - {each.text for each in new.passages}
    same_file = new.source.sha256 == saved.source.sha256 and new.source.importer == saved.source.importer
    answered = bool(asked) or len(new.flaws) < len(saved.flaws)
    return same_file and answered and saved.circumstances.items() <= new.circumstances.items()


def _differing(new: AnyEntry, known: Known, _: Content) -> Match | None:
    """Two advances or observations of one day are simply two."""
    rivals = (each for each in known.in_force if labels_of(each.occasion) == labels_of(new.occasion))
    return Match("differs", new, known.key) if isinstance(new, Drilling) and any(rivals) else None


def _counting_equal_advances(matches: list[Match], known: Mapping[Hashable, Known]) -> list[Match]:
    """Two equal advances are two, unless they bear one id, or their files are one report at two times.

    Files are taken for one report if they have one name, or if more than that one line is in both.
    """
    shared = sum(each.key is not None for each in matches)

    def is_another(each: Match) -> bool:
        entry = each.entry
        if not isinstance(entry, Advance) or each.key is None or entry.id:
            return False
        named = {version.source.file for version in known[each.key].versions} - {""}
        return entry.source.file not in named and shared == 1

    return [Match("added", each.entry) if is_another(each) else each for each in matches]

"""Which of a file's tests the workspace already has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from outburst.web.register.standing import Lineage
from outburst.workspace.face_tests import Fingerprint, SavedTest, TestReading

Outcome = Literal["added", "known", "superseded", "updated", "differs"]


class Match(NamedTuple):
    """``superseded`` is a version that was corrected or withdrawn. ``updated`` has only driven further."""

    outcome: Outcome
    version: SavedTest | None = None


def match(
    incoming: Sequence[Fingerprint], lineages: Iterable[Lineage], readings: dict[int, TestReading]
) -> list[Match]:
    """Each saved test answers for one incoming test at most, since a sheet may hold two that are alike."""

    def same(new: Fingerprint, version: SavedTest) -> bool:
        return readings[version.number].fingerprint == new

    def advance_aside(new: Fingerprint, version: SavedTest) -> bool:
        return readings[version.number].content == new.content

    def further(new: Fingerprint, version: SavedTest) -> bool:
        before = readings[version.number].advance
        return advance_aside(new, version) and new.advance is not None and new.advance >= (before or 0)

    unclaimed: dict[str, dict[int, Lineage]] = defaultdict(dict)
    for lineage in lineages:
        for version in lineage.versions:
            unclaimed[readings[version.number].occasion][lineage.number] = lineage
    passes: list[tuple[Outcome, Callable[[Lineage], list[SavedTest]], Callable[..., bool]]] = [
        ("known", lambda each: each.in_force, same),
        ("superseded", lambda each: each.versions, same),
        ("updated", lambda each: [] if each.rivals else each.in_force, further),
        (
            "known",
            lambda each: each.in_force,
            lambda new, old: new.advance is None and advance_aside(new, old),
        ),
        (
            "differs",
            lambda each: each.in_force,
            lambda new, old: readings[old.number].occasion == new.occasion,
        ),
    ]
    matches = [Match("added")] * len(incoming)
    for outcome, versions, fits in passes:
        for at, new in enumerate(incoming):
            if matches[at].version is None:
                candidates = unclaimed[new.occasion]
                fitting = (old for each in candidates.values() for old in versions(each) if fits(new, old))
                if found := next(fitting, None):
                    matches[at] = Match(outcome, found)
                    del candidates[found.lineage]
    return matches

"""Which entries belong to one face, and which names may be one face's, written in two ways."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, TypeVar

from outburst.catalogue import lexicon
from outburst.catalogue.spelling import plain
from outburst.language import Text, say
from outburst.records.entries import Entry
from outburst.records.faces import Face
from outburst.rules.book import seam_name
from outburst.rules.design import FaceDesign

# More names than this with like digits are a list of codes, and no spellings of one face.
MOST_ALIKE = 200
A_ROADWAY = lexicon.pattern("faces.roadway", re.I)
A_LONGWALL = lexicon.pattern("faces.longwall", re.I)
_A_PLACE = lexicon.pattern("faces.place")
_AT_THE_FACE = lexicon.pattern("faces.at_the_face")
_SAME_ROAD = {
    "顺槽": "巷",
    "平巷": "巷",
    "顺": "巷",
    "道": "巷",
    "机巷": "运巷",
    "皮带": "运",
    "胶带": "运",
    "轨巷": "风巷",
}
SomeEntry = TypeVar("SomeEntry", bound=Entry)


class FaceKey(NamedTuple):
    """Entries that name no face are one face for each ``listing``."""

    mine: str
    seam: str
    name: str
    listing: str = ""


def face_title(name: str | None) -> Text:
    return name or say("(face not named)")


@lru_cache(maxsize=4096)
def face_name(written: str) -> str:
    """One spelling for ``21051 运输巷``, ``21051运输巷掘进工作面`` and the same at full width."""
    return (
        _AT_THE_FACE.sub("", re.sub(r"[\s#号_]|(?<!\d)-|-(?!\d)", "", plain(written).casefold())) or written
    )


def first_names(listed: Sequence[FaceDesign], versions: Sequence[Face] = ()) -> dict[str, str]:
    """Each spelling in a rule file or a set-up, with the first name of its face.

    A face keeps a name that it once had, and the records under it, until another face declares that name.
    """
    latest = {each.number: each.design for each in versions}
    spellings = [(each, each) for each in listed]
    spellings += [(each.design, latest[each.number]) for each in versions]
    spellings += [(each, each) for each in latest.values()]
    return {face_name(name): face_name(face.names[0]) for each, face in spellings for name in each.names}


def group_by_face(entries: Sequence[SomeEntry], names: dict[str, str]) -> dict[FaceKey, list[SomeEntry]]:
    """An entry that leaves out the mine or the seam joins the face of its name, if there is only one."""
    written = [
        (each.occasion.mine, each.occasion.seam, each.occasion.face or (each.source.listing,))
        for each in entries
    ]
    keys = {spelling: _key(*spelling, names) for spelling in dict.fromkeys(written)}
    namesakes = defaultdict(list)
    for key in keys.values():
        namesakes[key.name, key.listing].append(key)
    faces: dict[FaceKey, list[SomeEntry]] = {}
    lists = {
        spelling: faces.setdefault(_completed(key, namesakes[key.name, key.listing]), [])
        for spelling, key in keys.items()
    }
    for entry, spelling in zip(entries, written, strict=True):
        lists[spelling].append(entry)
    return faces


def _key(mine: str | None, seam: str | None, face: str | tuple[str], names: dict[str, str]) -> FaceKey:
    if isinstance(face, tuple):
        return FaceKey(face_name(mine or ""), seam_name(seam or ""), "", *face)
    name = face_name(face)
    return FaceKey(face_name(mine or ""), seam_name(seam or ""), names.get(name, name))


def _completed(key: FaceKey, namesakes: Sequence[FaceKey]) -> FaceKey:
    mines, seams = {each.mine for each in namesakes} - {""}, {each.seam for each in namesakes} - {""}
    return key._replace(
        mine=mines.pop() if len(mines) == 1 else key.mine, seam=seams.pop() if len(seams) == 1 else key.seam
    )


def like_names(keys: Sequence[FaceKey], declared: Collection[str]) -> Iterator[tuple[FaceKey, FaceKey]]:
    """Pairs of which one name may mean the other. Two faces that are declared apart are two faces."""
    by_digits = defaultdict(list)
    for key in keys:
        for pattern in _digit_patterns(_digits(key.name)) if key.name else ():
            by_digits[pattern].append(key)
    groups = (group for group in by_digits.values() if len(group) <= MOST_ALIKE)
    pairs = [*(pair for group in groups for pair in combinations(group, 2)), *_ending_alike(keys)]
    pairs = [(one, other) for one, other in dict.fromkeys(pairs) if may_mean(one.name, other.name)]
    for one, other in dict.fromkeys([*pairs, *_misread(keys, declared)]):
        apart = one.name != other.name and one.name in declared and other.name in declared
        if not apart and may_share_mine(one, other):
            yield one, other
    for one in (key for key in keys if not key.name):
        for other in keys:
            if (other.name or other.listing > one.listing) and may_share_mine(one, other):
                yield one, other


def _misread(keys: Sequence[FaceKey], declared: Collection[str]) -> Iterator[tuple[FaceKey, FaceKey]]:
    """Declared faces, each with the names that may have been read from its form by mistake.

    Such a name goes on after the face's own, as with a date, or names no working at all, as 38号架 does not.
    """
    faces = [key for key in keys if key.name in declared and _names_a_working(key.name)]
    for stray in (key for key in keys if key.name and key.name not in declared):
        for face in faces:
            if not _names_a_working(stray.name) or _goes_on_after(face.name, stray.name):
                yield face, stray


def _goes_on_after(name: str, longer: str) -> bool:
    """21051运输巷2024年3月1日 goes on after 21051运输巷, and 21051运输巷联络巷 is another roadway."""
    return longer.startswith(name) and not _names_a_working(longer.removeprefix(name))


@lru_cache(maxsize=4096)
def _names_a_working(name: str) -> bool:
    return bool(A_ROADWAY.search(name) or _A_PLACE.search(name))


def _ending_alike(keys: Sequence[FaceKey]) -> Iterator[tuple[FaceKey, FaceKey]]:
    by_name = defaultdict(list)
    for key in keys:
        by_name[key.name].append(key)
    for key in keys:
        yield from ((key, other) for ending in _endings(key.name) for other in by_name.get(ending, ()))


@lru_cache(maxsize=4096)
def _endings(name: str) -> list[str]:
    """What is left of a name without one or more of its numbers.

    >>> _endings("己15-21051运输巷")
    ['21051运输巷', '运输巷']
    """
    return [name[found.end() :] for found in re.finditer(r"\d+\W*", name) if found.end() < len(name) - 1]


def may_mean(one: str, other: str) -> bool:
    """By abridgement, or by a slip: one digit wrong, added or dropped, or two swapped."""
    slipped = bool(_digit_patterns(_digits(one)) & _digit_patterns(_digits(other)))
    return may_abridge(one, other) or (slipped and _same_road(one, other))


def may_abridge(one: str, other: str) -> bool:
    """21051运巷 and 运输巷 abridge 21051运输巷, and no name at all abridges any."""
    if one in _endings(other) or other in _endings(one):
        return True
    return not (one and other) or (_digits(one) == _digits(other) and _same_road(one, other))


def may_share_mine(one: FaceKey, other: FaceKey) -> bool:
    return _is_within(*sorted((one.mine, other.mine), key=len))


@lru_cache(maxsize=4096)
def _digit_patterns(digits: str) -> frozenset[str]:
    """Two numbers that differ by one slip have one of these in common."""
    if not digits or len(digits) > 12:
        return frozenset([digits])
    wrong = [f"{digits[:at]}?{digits[at + 1 :]}" for at in range(len(digits))]
    dropped = [f"{digits[:at]}?{digits[at:]}" for at in range(len(digits) + 1)]
    swapped = [
        f"{digits[:at]}({''.join(sorted(digits[at : at + 2]))}){digits[at + 2 :]}"
        for at in range(len(digits) - 1)
    ]
    return frozenset([*wrong, *dropped, *swapped])


@lru_cache(maxsize=4096)
def _same_road(*names: str) -> bool:
    """A bare 巷 is part of every name, and shows nothing."""
    short, long = sorted(map(_road, names), key=len)
    if short == long or (short in long and len(short) != 1):
        return True
    return short[:1] == long[:1] and _is_within(short, long)


@lru_cache(maxsize=4096)
def _digits(name: str) -> str:
    return re.sub(r"\D", "", name)


def _road(name: str) -> str:
    for written, usual in _SAME_ROAD.items():
        name = name.replace(written, usual)
    return re.sub(r"[\W\d]", "", name)


def _is_within(short: str, long: str) -> bool:
    """Whether its letters all occur in the other, in order."""
    letters = iter(long)
    return all(letter in letters for letter in short)

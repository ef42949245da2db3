"""Which tests belong to one face, and which faces may be one face spelt in two ways."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from msgspec import structs

from outburst.catalogue.spelling import plain
from outburst.cycles.records import FaceTest
from outburst.rules.book import seam_name
from outburst.rules.cycle import LEADS
from outburst.rules.design import FaceDesign

# More names than this with the same digits are a list of codes, and no spellings of one face.
MOST_ALIKE = 200
A_ROADWAY = re.compile(r"巷|槽|掘|切眼|[上下]山|道|heading|gate|road|drift|\bmg|\btg", re.IGNORECASE)
_AT_THE_FACE = re.compile(r"(?<=[巷槽道顺山眼])(?:掘进|综掘|炮掘)?(?:工作面|迎头|头|面)?$")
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


class FaceKey(NamedTuple):
    """Tests that name no face are one face for each ``file``."""

    mine: str
    seam: str
    name: str
    file: str = ""


@lru_cache(maxsize=4096)
def face_name(written: str) -> str:
    """One spelling for ``21051 运输巷``, ``21051运输巷掘进工作面`` and the same at full width."""
    return (
        _AT_THE_FACE.sub("", re.sub(r"[\s#号_]|(?<!\d)-|-(?!\d)", "", plain(written).casefold())) or written
    )


def group_by_face(tests: Sequence[FaceTest], designs: Sequence[FaceDesign]) -> dict[FaceKey, list[FaceTest]]:
    """A test that leaves out the mine or the seam joins the face of its name, if there is only one."""
    aliases = {face_name(name): face_name(each.names[0]) for each in designs for name in each.names}
    written = [(test.mine, test.seam, test.face, "" if test.face else test.series) for test in tests]
    keys = {}
    for mine, seam, face, file in dict.fromkeys(written):
        name = face_name(face or "")
        keys[mine, seam, face, file] = FaceKey(
            face_name(mine or ""), seam_name(seam or ""), aliases.get(name, name), file
        )
    stated: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for key in keys.values():
        for part in ("mine", "seam"):
            stated[part, key.name, key.file].update(filter(None, [getattr(key, part)]))
    for spelling, key in keys.items():
        known = {part: stated[part, key.name, key.file] for part in ("mine", "seam")}
        keys[spelling] = key._replace(
            **{part: min(names) for part, names in known.items() if len(names) == 1}
        )
    faces = defaultdict(list)
    for test, spelling in zip(tests, written, strict=True):
        faces[keys[spelling]].append(test)
    return faces


def design_for(name: str, designs: Sequence[FaceDesign]) -> FaceDesign:
    """What is stated for all faces, then what is stated for this one.

    The longest lead holds, among them those of any face that an unlisted one may be.
    """
    general = [each for each in designs if not each.names]
    own = [each for each in designs if name in map(face_name, each.names)]
    alike = own or [
        each
        for each in designs
        if any(not name or _may_be_one(name, face_name(other)) for other in each.names)
    ]
    stated = {
        field: value
        for each in general + own
        for field, value in structs.asdict(each).items()
        if value is not None
    }
    stated |= {
        lead: max((getattr(each, lead) or 0 for each in general + alike), default=0) or None for lead in LEADS
    }
    return FaceDesign(**stated)


def look_alikes(keys: Sequence[FaceKey], designs: Sequence[FaceDesign]) -> Iterator[tuple[FaceKey, FaceKey]]:
    """Pairs that may be one face: one name is the other abridged, or one has no name.

    Two faces that the rule file lists apart are two faces.
    """
    listed = {face_name(each.names[0]) for each in designs if each.names}
    unnamed = [key for key in keys if not key.name]
    by_digits = defaultdict(list)
    for key in keys:
        if key.name:
            by_digits[_digits(key.name)].append(key)
    pairs = [
        pair for group in by_digits.values() if len(group) <= MOST_ALIKE for pair in combinations(group, 2)
    ]
    for one, other in pairs:
        apart = one.name != other.name and {one.name, other.name} <= listed
        if _may_share_mine(one, other) and not apart and _may_be_one(one.name, other.name):
            yield one, other
    for one in unnamed:
        yield from (
            (one, other)
            for other in keys
            if (other.name or other.file > one.file) and _may_share_mine(one, other)
        )


def _may_be_one(*names: str) -> bool:
    """运巷 abridges 运输巷. A bare 巷 is part of every name, and shows nothing."""
    short, long = sorted(map(_road, names), key=len)
    abridged = (short in long and len(short) != 1) or (short[:1] == long[:1] and _abridges(short, long))
    return abridged and len(set(map(_digits, names))) == 1


def _digits(name: str) -> str:
    return re.sub(r"\D", "", name)


def _may_share_mine(one: FaceKey, other: FaceKey) -> bool:
    return _abridges(*sorted((one.mine, other.mine), key=len))


@lru_cache(maxsize=4096)
def _road(name: str) -> str:
    for written, usual in _SAME_ROAD.items():
        name = name.replace(written, usual)
    return re.sub(r"[\W\d]", "", name)


def _abridges(short: str, long: str) -> bool:
    letters = iter(long)
    return all(letter in letters for letter in short)

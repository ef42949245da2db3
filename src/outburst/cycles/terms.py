"""The rules and the design under which an entry is decided: those of its own time, or those of today."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from outburst.cycles.naming import face_name, may_abridge
from outburst.records.entries import Entry
from outburst.records.faces import Face
from outburst.rules import Rulebook, load_rules
from outburst.rules.cycle import LEADS
from outburst.rules.design import FaceDesign, Opening


class Edition(NamedTuple):
    """Rules that hold for the entries numbered above ``after``, from the day that they state if any."""

    rules: Rulebook
    after: int = -1

    def holds_for(self, entry: Entry) -> bool:
        day = entry.occasion.day or date.max
        return entry.number > self.after and day >= (self.rules.holds_from or date.min)


@dataclass(frozen=True, eq=False)
class Terms:
    rules: Rulebook
    design: FaceDesign

    @cached_property
    def criteria(self) -> tuple[object, ...]:
        """All of them that bears on an entry's own verdict."""
        return self.rules.sha256, self.design.type, self.design.seam


class FaceTerms:
    """Every edition of the rules, and every version of one face's set-up, each list with its latest last."""

    def __init__(self, name: str, editions: Sequence[Edition], versions: Sequence[Face]) -> None:
        self._name, self._editions, self._versions = name, editions, versions
        self._made: dict[tuple[int, Face | None], Terms] = {}

    @cached_property
    def now(self) -> Terms:
        rules = self._editions[-1].rules
        return Terms(rules, design_for(self._name, rules.faces, self.declared))

    @property
    def declared(self) -> Face | None:
        return self._versions[-1] if self._versions else None

    @property
    def first_day(self) -> date | None:
        """The day from which today's terms say that they hold."""
        days = (self.now.rules.holds_from, self.declared.holds_from if self.declared else None)
        return min(filter(None, days), default=None)

    @property
    def openings(self) -> list[Opening]:
        """The rule file's counts too, so that setting the face up clears nothing that it states."""
        named = self.declared and Face(design=FaceDesign(names=self.declared.design.names))
        listed = design_for(self._name, self.now.rules.faces, named)
        stated = [each.opening for each in (listed, *(one.design for one in self._versions), self.now.design)]
        # One that is stated again is the latest, or a clear opening could not be taken back.
        return list(dict.fromkeys(filter(None, reversed(stated))))[::-1]

    def then(self, entry: Entry) -> Terms:
        rules = next((each.rules for each in reversed(self._editions) if each.holds_for(entry)), None)
        version = next((each for each in reversed(self._versions) if _holds_for(each, entry)), None)
        if rules is self.now.rules and version is self.declared:
            return self.now
        if (key := (id(rules), version)) not in self._made:
            self._made[key] = self._earlier(rules or load_rules(), version)
        return self._made[key]

    def _earlier(self, rules: Rulebook, version: Face | None) -> Terms:
        """A description of the face that was given later fills what nobody had stated. A demand does not."""
        design = design_for(self._name, rules.faces, version)
        later = {name: value for name, value in _stated(self.now.design).items() if name not in _DEMANDS}
        return Terms(rules, FaceDesign(**later | _stated(design)))


_DEMANDS = {*LEADS, "regime", "verify_every", "probing", "structures"}


def _holds_for(version: Face, entry: Entry) -> bool:
    if version.holds_from is None:
        return entry.number > version.after
    return (entry.occasion.day or date.max) >= version.holds_from


def design_for(name: str, designs: Sequence[FaceDesign], declared: Face | None = None) -> FaceDesign:
    """What the rule file states for all faces, then for this one, and then the face's own set-up.

    The longest lead holds, among them those of any listed face that an unlisted one may be.
    """
    names = {name, *map(face_name, declared.design.names if declared else ())}
    general = [each for each in designs if not each.names]
    own = [each for each in designs if names & set(map(face_name, each.names))]
    own += [declared.design] if declared else []
    alike = own or [
        each for each in designs if any(may_abridge(name, face_name(other)) for other in each.names)
    ]
    stated = {field: value for each in general + own for field, value in _stated(each).items()}
    for lead in LEADS:
        stated[lead] = max((getattr(each, lead) or 0 for each in general + alike), default=0) or None
    return FaceDesign(**stated)


def _stated(design: FaceDesign) -> dict:
    return {field: value for field, value in structs.asdict(design).items() if value is not None}

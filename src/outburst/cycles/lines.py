"""A ledger's lines, each a test with its decision, and where each face stands after them."""

from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from outburst.cycles.allowance import round_down
from outburst.cycles.coverage import HoleCoverage
from outburst.cycles.judging import Judgement
from outburst.cycles.states import DECISIONS, Decision, Owed, Ruling, Sighting
from outburst.cycles.structures import StructureAhead
from outburst.cycles.terms import Terms
from outburst.language import say
from outburst.records.chainages import Chainage
from outburst.records.entries import Drilling, Entry, FaceTest, Measures
from outburst.records.faces import Face
from outburst.records.notices import Notice


class WorstReading(Struct, gc=False):
    """The reading that comes nearest to its limit, or goes furthest past it."""

    indicator: str
    value: float
    limit: float
    hole: str | None
    depth: float | None


class LedgerLine(Struct, kw_only=True, eq=False, gc=False):
    """A test or measures, as decided under the ``terms`` of its own time.

    ``driven`` is the advance after it, if anything records that. ``now`` is the ruling that all that is known
    today would give, where that is another.
    """

    test: FaceTest | Measures
    terms: Terms
    judgement: Judgement
    coverage: HoleCoverage
    ruling: Ruling
    remarks: tuple[Notice, ...] = ()
    driven: float | None = None
    overrun: float = 0.0
    next_reaches: float = 0.0
    now: Ruling | None = None

    @property
    def verdict(self) -> str:
        waiting = self.judgement.verdict == "below_limits" and self.test.passages and self.test.unread
        return "undetermined" if waiting else self.judgement.verdict

    @property
    def owed(self) -> Owed:
        return self.ruling.owed

    @property
    def decision(self) -> Decision:
        return DECISIONS[self.ruling.owed]

    @property
    def allowed_advance(self) -> float:
        return self.ruling.advance

    @property
    def remaining(self) -> float:
        return round_down(self.ruling.advance - (self.driven or 0))

    @property
    def notices(self) -> tuple[Notice, ...]:
        own = self.judgement.notices
        if self.test.passages and (unread := words_to_read(self.test)):
            own = (*unread, *(each for each in own if each.code != "below_limits"))
        return (*own, *self.ruling.notices, *self.remarks)

    @property
    def worst(self) -> WorstReading | None:
        return worst_reading_of(self.test, self.judgement.greatest)


def worst_reading_of(test: Drilling, greatest: dict[str, tuple[float, float]]) -> WorstReading | None:
    if not greatest:
        return None
    key = max(greatest, key=lambda each: greatest[each][0] / max(greatest[each][1], 1e-9))
    value, limit = greatest[key]
    for hole in test.holes:
        for indicator, depths, values in hole.readings:
            if indicator == key and value in values:
                return WorstReading(key, value, limit, hole.name or None, depths[values.index(value)])
    return None


def words_to_read(entry: Entry) -> list[Notice]:
    return [
        Notice("to_read", "asks", say('To be read by a person: "{quote}".', quote=each.text), "", each.cells)
        for each in entry.unread
    ]


@dataclass(kw_only=True, eq=False)
class FaceState:
    """Where a face stands now. That may be worse than its last test's decision, and is never better.

    ``ruling.advance`` is what it may do since that test, of which it has ``driven`` some. A face that is only
    ``declared``, or that has only ``observations``, has no ``lines``. ``chainage`` is where it has got to,
    and ``next_verification`` where one is owed.
    """

    name: str | None
    mine: str | None
    declared: Face | None
    terms: Terms
    entries: list[Entry]
    lines: list[LedgerLine]
    observations: list[Sighting]
    ruling: Ruling
    driven: float | None
    direction: int
    chainage: Chainage | None = None
    next_verification: Chainage | None = None
    structures: list[StructureAhead] = field(default_factory=list)

    @property
    def last(self) -> LedgerLine | None:
        return self.lines[-1] if self.lines else None

    @property
    def owed(self) -> Owed:
        return self.ruling.owed

    @property
    def decision(self) -> Decision:
        return DECISIONS[self.ruling.owed]

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.ruling.notices

    @property
    def remaining(self) -> float:
        return round_down(self.ruling.advance - (self.driven or 0))

    @property
    def pending_advance(self) -> float | None:
        """What would remain once its words are read, if that is all that the face waits for."""
        return (self.ruling.pending and round_down(self.ruling.pending - (self.driven or 0))) or None

    @cached_property
    def unread(self) -> list[Entry]:
        """The entries that have words to read."""
        return [entry for entry in self.entries if entry.passages and entry.unread]

    @cached_property
    def places(self) -> dict[int, int]:
        """The place of each saved test among the lines, by its number."""
        return {line.test.number: at for at, line in reversed(list(enumerate(self.lines)))}

    @cached_property
    def numbers(self) -> frozenset[int]:
        """Of all its saved entries."""
        return frozenset(entry.number for entry in self.entries)

    @cached_property
    def disputed(self) -> list[int]:
        """The numbers of the saved tests that a file gives differently."""
        flawed = (each for each in self.entries if any(flaw.code == "disputed" for flaw in each.flaws))
        return list(dict.fromkeys(each.number for each in flawed))

    @cached_property
    def overruns(self) -> int:
        return sum(line.overrun > 0 for line in self.lines)

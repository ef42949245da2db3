"""The ledger: every face of a book, followed through its records."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from outburst.cycles.cycle import Event
from outburst.cycles.judging import Judgement, judge
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.look_alikes import may_be_one, no_better_than, strays_of
from outburst.cycles.naming import FaceKey, face_name, first_names, group_by_face, like_names
from outburst.cycles.neighbours import OrderedFace, events_from_outside
from outburst.cycles.ordering import History, put_in_order
from outburst.cycles.progress import FaceFile, follow_face
from outburst.cycles.terms import Edition, FaceTerms, Terms
from outburst.records.entries import Advance, AnyEntry, Entry
from outburst.records.faces import Face
from outburst.records.notices import Notice
from outburst.records.regional_checks import RegionalCheck
from outburst.rules import Rulebook


@dataclass(frozen=True)
class Book:
    """The records that stand. ``editions`` and ``faces`` have every version, the latest last.

    ``issued`` has the most that any form allowed, by the number of its test.
    """

    entries: Sequence[AnyEntry]
    editions: Sequence[Edition]
    faces: Sequence[Face] = ()
    checks: Sequence[RegionalCheck] = ()
    issued: Mapping[int, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Ledger:
    """``doubts`` are the pairs of names that may be one face."""

    book: Book
    faces: list[FaceState]
    doubts: Sequence[Notice] = ()

    @property
    def rules(self) -> Rulebook:
        return self.book.editions[-1].rules

    @cached_property
    def lines(self) -> list[LedgerLine]:
        """In the order of the book. Each face has its own in the order in which they were made."""
        by_entry: dict[Entry, LedgerLine] = {line.test: line for face in self.faces for line in face.lines}
        return [by_entry[entry] for entry in self.book.entries if entry in by_entry]


class Memory:
    """What was worked out for one ledger, so that the next works out only the faces that have changed.

    Records never change, so whatever was made from the very same ones still holds.
    """

    def __init__(self) -> None:
        self._judgements: dict[tuple[object, ...], dict[Entry, Judgement]] = defaultdict(dict)
        self._kept: dict[tuple[object, ...], tuple[object, Any]] = {}

    def recall(self, subject: tuple[object, ...], inputs: object) -> Any:
        earlier, result = self._kept.get(subject, (None, None))
        return result if earlier == inputs else None

    def keep(self, subject: tuple[object, ...], inputs: object, result: Any) -> Any:
        self._kept[subject] = inputs, result
        return result

    def judge_together(self, cases: Iterable[tuple[Entry, Terms]]) -> None:
        waiting: dict[tuple[object, ...], tuple[Terms, dict[Entry, None]]] = {}
        for entry, terms in cases:
            if entry not in self._judgements[terms.criteria]:
                waiting.setdefault(terms.criteria, (terms, {}))[1][entry] = None
        for criteria, (terms, entries) in waiting.items():
            self._judgements[criteria].update(zip(entries, judge(list(entries), terms), strict=True))

    def judgement_of(self, entry: Entry, terms: Terms) -> Judgement:
        return self._judgements[terms.criteria][entry]


def work_out_ledger(book: Book, memory: Memory | None = None) -> Ledger:
    """Decide every test of the book. ``outburst ledger`` and the board both call this."""
    memory = memory or Memory()
    declared = _versions_by_name(book.faces)
    names = first_names(book.editions[-1].rules.faces, book.faces)
    groups = group_by_face(book.entries, names)
    unused = declared.keys() - {key.name for key in groups}
    groups |= {FaceKey("", "", name): [] for name in declared if name in unused}
    ordered = _ordered(groups, book, declared, memory)
    joined = {
        (key, other): together
        for pair in like_names(list(ordered), set(names.values()))
        for key, other in (pair, pair[::-1])
        if (together := _joined(ordered[key], ordered[other], memory))
    }
    outside = events_from_outside(list(ordered.values()), list(joined.values()), book.checks, names)
    faces = {key: _followed((key,), face, outside[key], book, memory) for key, face in ordered.items()}
    doubts, absorbed = [], set()
    for (key, other), together in joined.items():
        as_one = _followed((key, other), together, outside[key], book, memory)
        doubts.append(why := may_be_one(faces[key], faces[other].name))
        faces[key] = no_better_than(faces[key], as_one, why)
        # Metres under a stray name are no face of their own.
        if faces[key].lines and all(isinstance(each, Advance) for each in ordered[other].entries):
            absorbed.add(other)
    return Ledger(book, [face for key, face in faces.items() if key not in absorbed], doubts)


def _versions_by_name(faces: Sequence[Face]) -> dict[str, list[Face]]:
    by_number = defaultdict(list)
    for face in faces:
        by_number[face.number].append(face)
    return {face_name(versions[-1].design.names[0]): versions for versions in by_number.values()}


def _ordered(
    groups: Mapping[FaceKey, list[AnyEntry]], book: Book, declared: Mapping[str, list[Face]], memory: Memory
) -> dict[FaceKey, OrderedFace]:
    inputs = {key: (entries, book.editions, declared.get(key.name)) for key, entries in groups.items()}
    found = {key: memory.recall(("order", key), inputs[key]) for key in groups}
    changed = {
        key: FaceTerms(key.name, book.editions, declared.get(key.name, ()))
        for key in groups
        if not found[key]
    }
    memory.judge_together(case for key, terms in changed.items() for case in _cases(groups[key], terms))
    for key, terms in changed.items():
        history = _history(groups[key], terms, memory)
        face = OrderedFace(key, groups[key], terms, history, memory.judgement_of)
        found[key] = memory.keep(("order", key), inputs[key], face)
    return found


def _cases(entries: Sequence[Entry], terms: FaceTerms) -> Iterable[tuple[Entry, Terms]]:
    for entry in entries:
        if not isinstance(entry, Advance):
            yield entry, terms.now
            if (then := terms.then(entry)) is not terms.now:
                yield entry, then


def _history(entries: Sequence[AnyEntry], terms: FaceTerms, memory: Memory) -> History:
    def stops(entry: Entry) -> bool:
        if isinstance(entry, Advance):
            return False
        judgement = memory.judgement_of(entry, terms.now)
        return judgement.verdict == "danger" or judgement.held

    return put_in_order(entries, terms.now.design, stops)


def _followed(
    keys: tuple[FaceKey, ...], face: OrderedFace, outside: list[Event], book: Book, memory: Memory
) -> FaceState:
    subject, inputs = ("follow", *keys), (face, outside)
    return memory.recall(subject, inputs) or memory.keep(
        subject,
        inputs,
        follow_face(FaceFile(face.history, face.terms, outside, memory.judgement_of, book.issued)),
    )


def _joined(face: OrderedFace, other: OrderedFace, memory: Memory) -> OrderedFace | None:
    """The face with the other name's entries among its own, if any of them could be."""
    subject, inputs = ("as one", face.key, other.key), (face, other)
    if (found := memory.recall(subject, inputs)) is None:
        found = []
        if strays := strays_of(other, face):
            memory.judge_together(_cases(strays, face.terms))
            entries = [*face.entries, *strays]
            history = _history(entries, face.terms, memory)
            found = [OrderedFace(face.key, entries, face.terms, history, memory.judgement_of)]
        memory.keep(subject, inputs, found)
    return found[0] if found else None

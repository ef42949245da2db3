"""The book at one moment: which version of each record stands, and the ledger of those that do."""

import copy
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from itertools import takewhile
from typing import NamedTuple, get_args

from msgspec import structs

from outburst.cycles.ledger import Book, Ledger, Memory, work_out_ledger
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.naming import first_names
from outburst.cycles.terms import Edition
from outburst.errors import NotFoundError
from outburst.files import Upload
from outburst.language import say
from outburst.records.entries import Advance, AnyEntry, Observation
from outburst.records.faces import Face
from outburst.records.notices import Notice
from outburst.rules import Rulebook, load_rules
from outburst.workspace.archives import RULE_FILE
from outburst.workspace.book_tables import IssuedForm, KeptFile, Saved, Shelf, Stamp, Version

_DISPUTED = Notice(
    "disputed",
    "asks",
    say("An imported file gives this test differently. Say which is right, on the test's page."),
)
_IN_THE_FUTURE = Notice(
    "future_date", "holds", say("This test is dated after the day on which it was saved. Correct it.")
)
# A night shift may bear the next day's date.
_AHEAD = timedelta(days=1)


class Lineage(NamedTuple):
    """Every version of one record, the earliest first."""

    versions: tuple[Version, ...]

    @property
    def number(self) -> int:
        return self.versions[0].number

    @property
    def latest(self) -> Version:
        """The last version that somebody stood by, or its withdrawal."""
        return next(each for each in reversed(self.versions) if each.standing != "disputed")

    @property
    def rivals(self) -> list[Version]:
        """Imported versions that differ from it, and are not yet settled."""
        return list(takewhile(lambda each: each.standing == "disputed", reversed(self.versions)))[::-1]

    @property
    def in_force(self) -> list[Version]:
        return [each for each in (self.latest, *self.rivals) if each.standing != "withdrawn"]


class Snapshot:
    """It is never changed: ``after`` gives a new one, which shares all that a change has left alone.

    ``totals``, ``forms`` and ``readers`` go by the number of their entry. ``standing_text`` names who read
    the words that need not be read again, by their key.
    """

    def __init__(self) -> None:
        self.stamp = Stamp()
        self.editions: tuple[Edition, ...] = (Edition(load_rules()),)
        self.shelves: dict[Shelf, dict[int, Lineage]] = {shelf: {} for shelf in get_args(Shelf)}
        self.last_version: dict[Shelf, int] = dict.fromkeys(get_args(Shelf), 0)
        self.entry_versions: dict[int, Version] = {}
        self.by_day: dict[date | None, tuple[int, ...]] = {}
        self.files: dict[int, KeptFile] = {}
        self.last_file = self.last_form = 0
        self.totals: dict[int, tuple[Version, ...]] = {}
        self.forms: dict[int, tuple[IssuedForm, ...]] = {}
        self.readers: dict[int, dict[str, str]] = {}
        self.standing_text: dict[str, str] = {}
        self._issued: dict[int, float] = {}
        self._listings: dict[int, tuple[str, tuple[int, int]]] = {}
        self._happenings: dict[int, tuple[int, ...]] = {}
        self._counted: dict[int, tuple[AnyEntry, ...]] = {}
        self._memories = {simulated: Memory() for simulated in (False, True)}
        self._ledgers: dict[bool, Ledger] = {}

    def after(self, saved: Saved) -> "Snapshot":
        new = copy.copy(self)
        vars(new).update({name: each.copy() for name, each in vars(self).items() if isinstance(each, dict)})
        new.stamp, new.shelves = saved.stamp, {shelf: each.copy() for shelf, each in self.shelves.items()}
        for after_entry, content in saved.editions:
            new.editions += (Edition(load_rules(Upload(RULE_FILE, content)), after_entry),)
        touched = {*new._shelve(saved.versions), *new._list(saved)}
        for number in sorted(touched):
            new._counted[number] = tuple(new._as_it_counts(number))
        for form in saved.forms:
            new.forms[form.test] = (*new.forms.get(form.test, ()), form)
            new._issued[form.test], new.last_form = (
                max(form.metres, new._issued.get(form.test, 0)),
                form.number,
            )
        new.last_form = max(new.last_form, saved.last_form_before_restore)
        if saved.versions or saved.editions or touched:
            new._ledgers = {}
        return new

    def _shelve(self, versions: Iterable[Version]) -> Iterable[int]:
        """Gives the numbers of the entries that count differently for it."""
        for version in versions:
            shelf, record = self.shelves[version.shelf], version.record
            earlier = shelf.get(version.number, Lineage(())).versions
            shelf[version.number] = Lineage((*earlier, version))
            self.last_version[version.shelf] = max(version.version, self.last_version[version.shelf])
            if version.shelf == "entry":
                self.entry_versions[version.version] = version
                self.by_day[record.occasion.day] = (*self.by_day.get(record.occasion.day, ()), version.number)
                yield version.number
                if isinstance(record, Observation) and record.about:
                    self._happenings[record.about] = (*self._happenings.get(record.about, ()), version.number)
                    yield record.about
            elif version.shelf == "total":
                self.totals[record.after] = (*self.totals.get(record.after, ()), version)
                yield record.after
            elif version.shelf == "confirmation":
                yield from self._take_confirmation(version)

    def _take_confirmation(self, version: Version) -> Iterable[int]:
        confirmation = version.record
        for text, numbers in confirmation.texts.items():
            for number in numbers:
                self.readers[number] = self.readers.get(number, {}) | {text: confirmation.reader}
                yield number
        self.standing_text |= dict.fromkeys(confirmation.standing, confirmation.reader)

    def _list(self, saved: Saved) -> Iterable[int]:
        """The latest file that gives an entry has its order among the others."""
        for file in saved.files:
            self.files[file.number], self.last_file = file, file.number
            for number, first, last in file.gives:
                self._listings[number] = f"file {file.number:08}", (first, last)
                yield number
        for number in saved.replaced:
            self.files.pop(number, None)

    def _as_it_counts(self, number: int) -> Iterable[AnyEntry]:
        """An entry's versions in force, with what the book knows of them, and the total driven after it."""
        lineage = self.shelves["entry"][number]
        listing, span = self._listings.get(number, ("", (number, number)))
        for version in lineage.in_force:
            entry = self._with_answers(version.record) if version.record.passages else version.record
            day, saved_on = entry.occasion.day, datetime.fromisoformat(version.change.saved_at).date()
            flaws = [_IN_THE_FUTURE] if day and day > saved_on + _AHEAD else []
            flaws += [_DISPUTED] if lineage.rivals else []
            source = structs.replace(entry.source, listing=listing, span=span)
            yield structs.replace(entry, source=source, flaws=(*flaws, *entry.flaws))
        if lineage.in_force and number in self.totals:
            test, total = lineage.in_force[0].record, self.totals[number][-1].record
            source = structs.replace(total.source, listing=listing)
            yield structs.replace(total, occasion=test.occasion, source=source, number=number)

    def _with_answers(self, entry: AnyEntry) -> AnyEntry:
        """Words that were found harmless have a reader. What did happen is a circumstance of the entry."""
        readers = entry.readers | self.readers.get(entry.number, {})
        circumstances, passages = entry.circumstances, entry.passages
        for number in self._happenings.get(entry.number, ()):
            for seen in (each.record for each in self.shelves["entry"][number].in_force):
                circumstances = circumstances | seen.circumstances
                passages = tuple(each for each in passages if each.text not in seen.readers)
        kept = {each.text for each in passages}
        readers = {text: name for text, name in readers.items() if text in kept}
        return structs.replace(entry, readers=readers, circumstances=circumstances, passages=passages)

    @property
    def rules(self) -> Rulebook:
        return self.editions[-1].rules

    def in_force(self, shelf: Shelf, simulated: bool) -> list:
        versions = (version for each in self.shelves[shelf].values() for version in each.in_force)
        return [each.record for each in versions if each.record.simulated == simulated]

    def names(self, simulated: bool) -> dict[str, str]:
        """Each declared spelling, with the first name of its face."""
        return first_names(self.rules.faces, self._set_ups(simulated))

    def _set_ups(self, simulated: bool) -> list[Face]:
        """Every version of every face."""
        versions = (version.record for each in self.shelves["face"].values() for version in each.versions)
        return [each for each in versions if each.simulated == simulated]

    def ledger(self, simulated: bool = False) -> Ledger:
        """Of the real faces, or of the simulated ones. The two never mix."""
        if simulated not in self._ledgers:
            entries = [each for own in self._counted.values() for each in own if each.simulated == simulated]
            faces = self._set_ups(simulated)
            book = Book(entries, self.editions, faces, self.in_force("check", simulated), self._issued)
            self._ledgers[simulated] = work_out_ledger(book, self._memories[simulated])
        return self._ledgers[simulated]

    def lineage(self, number: int) -> Lineage:
        """``number`` is that of any version of an entry."""
        if number not in self.entry_versions:
            raise NotFoundError(say("The workspace has no test with the number {number}.", number=number))
        return self.shelves["entry"][self.entry_versions[number].number]

    def counted(self, number: int) -> list[AnyEntry]:
        """An entry as it counts: none if it is withdrawn, and several while it is disputed."""
        return [each for each in self._counted[number] if not (isinstance(each, Advance) and each.after)]

    def place(self, number: int) -> tuple[FaceState, int] | None:
        """A test's face, and its place among the face's lines. A withdrawn one has none."""
        lineage = self.lineage(number)
        faces = self.ledger(lineage.latest.record.simulated).faces
        return next(
            ((face, face.places[lineage.number]) for face in faces if lineage.number in face.places), None
        )

    def face_of(self, number: int) -> FaceState:
        """The face of any entry that stands."""
        lineage = self.lineage(number)
        for face in self.ledger(lineage.latest.record.simulated).faces:
            if lineage.number in face.numbers:
                return face
        raise NotFoundError(say("Test {number} is withdrawn, or counts with another.", number=number))

    def place_or_refuse(self, number: int) -> tuple[FaceState, int]:
        if (place := self.place(number)) is None:
            raise NotFoundError(say("Test {number} is withdrawn, or counts with another.", number=number))
        return place

    def issued_form(self, number: int) -> IssuedForm | None:
        """The form that stands for the latest version of a test, if that version has had one."""
        lineage = self.lineage(number)
        forms = self.forms.get(lineage.number, ())
        return forms[-1] if forms and forms[-1].version == lineage.latest.version else None

    def as_saved(self, number: int) -> tuple[str | None, float | None]:
        """What a test owed and allowed when its form was issued or, without one, when it was saved."""
        form, latest = self.issued_form(number), self.lineage(number).latest
        return ("nothing", form.metres) if form else (latest.owed, latest.allowed_advance)

    def has_changed(self, line: LedgerLine) -> bool:
        """Whether all that is known now decides a test otherwise than it was decided."""
        now = line.now or line.ruling
        return self.as_saved(line.test.number) != (now.owed, now.advance)

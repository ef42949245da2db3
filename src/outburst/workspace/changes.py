"""One change to the book, which is worked out whole before any of it is saved."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import takewhile
from typing import Any, Literal

from msgspec import structs

from outburst.cycles.copies import corrected, with_all_metres
from outburst.cycles.lines import FaceState
from outburst.cycles.matching import Known, Match, Outcome, match
from outburst.cycles.naming import face_name
from outburst.errors import ConflictError, InputError, NotFoundError
from outburst.importers.tables import FURTHEST
from outburst.language import Text, say
from outburst.records.confirmations import Confirmation
from outburst.records.entries import Advance, AnyEntry, Drilling, Entry, Observation, Occasion, People
from outburst.records.faces import Face
from outburst.records.passages import Passage
from outburst.records.regional_checks import RegionalCheck
from outburst.workspace.book_tables import Evidence, KeptFile, Saved, Shelf, Stamp, Standing, Version
from outburst.workspace.snapshot import Lineage, Snapshot

LONGEST_REASON = 500
Settlement = Literal["saved", "imported", "both"]
Happening = Literal["precursors", "structural_zone", "outburst"]


@dataclass(frozen=True)
class Imported:
    """What became of each entry of one file, and its number. ``dropped`` are saved ones that it has lost."""

    outcomes: list[tuple[Outcome, int]]
    dropped: list[int]

    def numbers(self, outcome: Outcome) -> list[int]:
        return [number for each, number in self.outcomes if each == outcome]


class Change:
    """Each method adds records, and ``result`` is the book as it would then be.

    ``standing_keys`` are those of the standing text that the workspace has kept as harmless.
    """

    def __init__(self, before: Snapshot, stamp: Stamp, standing_keys: Iterable[str] = ()) -> None:
        self._standing_keys = set(standing_keys)
        self.before = self._result = before
        self.saved = Saved(stamp)
        self.evidence: dict[int, Evidence] = {}
        self._last_version, self._waiting = dict(before.last_version), Saved(stamp)

    @property
    def result(self) -> Snapshot:
        if self._waiting.versions or self._waiting.files:
            self._result, self._waiting = self._result.after(self._waiting), Saved(self.saved.stamp)
        return self._result

    # Tests, measures and observations.

    def take_in(self, entries: Sequence[AnyEntry], evidence: Evidence, separate: bool = False) -> Imported:
        """Add what is new in a file. With ``separate``, a test that differs from a saved one is another."""
        known, matches = self.result, self._matches(entries)
        matches = [
            Match("added", each.entry) if separate and each.outcome == "differs" else each for each in matches
        ]
        news = any(each.outcome in ("added", "updated", "differs") for each in matches)
        file = known.last_file + 1 if news else None
        reason = str(say("Imported again from {file}.", file=evidence.name or say("rows")))
        outcomes: list[tuple[Outcome, int]] = []
        for outcome, entry, number in matches:
            if outcome == "added":
                number = self._add("entry", entry, file=file)
            elif outcome in ("updated", "differs"):
                standing: Standing = "saved" if outcome == "updated" else "disputed"
                self._add("entry", entry, number, standing, reason, file)  # type: ignore[arg-type]
            outcomes.append((outcome, number))  # type: ignore[arg-type]
        if file:
            # One test that is sent as rows is like one that is typed, and has no order of its own.
            listed = zip(outcomes, entries, strict=True) if evidence.name or len(entries) > 1 else ()
            self._keep(evidence, [(number, *entry.source.span) for (_, number), entry in listed], known)
        self._confirm_standing_text(number for outcome, number in outcomes if outcome != "superseded")
        return Imported(outcomes, _dropped(known, evidence.name, entries, {number for _, number in outcomes}))

    def enter(self, entry: AnyEntry) -> int:
        """One typed entry. It is a new one even where another test has the same place and time."""
        ((outcome, kept, number),) = self._matches([entry])
        if outcome == "known":
            raise InputError(
                say(
                    "This is already saved, as test {number}. If it was made again, give its time of day.",
                    number=number,
                )
            )
        if outcome == "updated":
            added = self._add("entry", kept, number, reason=str(say("Entered again.")))  # type: ignore[arg-type]
        else:
            added = self._add("entry", entry)
        self._confirm_standing_text([added])
        return added

    def correct(
        self, number: int, entry: AnyEntry, reason: str, version: int | None, evidence: Evidence | None = None
    ) -> int:
        """``version`` is the one that the corrector saw. What only the old one stated is kept."""
        lineage = self._to_amend(number, version)
        saved = lineage.latest.record
        if entry.simulated and not saved.simulated:
            raise InputError(say("Simulated data cannot replace a real test."))
        if isinstance(entry, Drilling) != isinstance(saved, Drilling):
            raise InputError(say("Only a test can replace a test. Withdraw one that was never made."))
        entry = structs.replace(corrected(saved, entry), simulated=saved.simulated)
        ((outcome, _, other),) = self._matches([entry])
        if outcome == "known" and other != lineage.number:
            raise InputError(
                say(
                    "This is already saved, as test {number}. If it was made again, give its time of day.",
                    number=other,
                )
            )
        file = self._keep(evidence, [], self.result) if evidence else lineage.latest.file
        self._add("entry", entry, lineage.number, "saved", _given(reason), file)
        self._confirm_standing_text([lineage.number])
        return lineage.number

    def withdraw(self, number: int, reason: str, version: int | None = None) -> None:
        lineage = self._to_amend(number, version)
        if not lineage.in_force:
            raise InputError(say("This test is already withdrawn."))
        entry = lineage.latest.record
        if driven := max(entry.stated.driven or 0, self._total_after(lineage)):
            raise InputError(
                say(
                    "{metres} m were driven after this test, and would be lost. Correct that first.",
                    metres=driven,
                )
            )
        self._add("entry", entry, lineage.number, "withdrawn", _given(reason), lineage.latest.file)

    def settle(self, numbers: Sequence[int], right: Settlement, reason: str) -> None:
        """Of several imported versions of a test, the latest is meant."""
        known, reason = self.result, _given(reason)
        for lineage in map(known.lineage, numbers):
            if not (rivals := lineage.rivals):
                raise ConflictError(say("No imported version of this test waits to be settled."))
            chosen = rivals[-1] if right == "imported" else lineage.latest
            dropped = [] if right == "both" else [each.record for each in lineage.in_force]
            self._add(
                "entry", with_all_metres(chosen.record, dropped), lineage.number, "saved", reason, chosen.file
            )
            for rival in rivals if right == "both" else ():
                self._add("entry", rival.record, None, "saved", reason, rival.file)

    # The advance.

    def drive(self, number: int, metres: float, note: str = "", sent_id: str = "") -> None:
        """Add to the advance after a face's latest test. The same metres and ``sent_id`` count once."""
        known, sent_id = self.result, sent_id and f"{_short(sent_id)} {metres:g}"
        lineage, place = known.lineage(number), known.place(number)
        if sent_id and any(each.record.id == sent_id for each in known.totals.get(lineage.number, ())):
            return
        if place is None or place[1] != len(place[0].lines) - 1:
            raise ConflictError(say("This is no longer the face's latest test. Open the face again."))
        recorded = max((place[0].lines[-1].driven or 0) - _reported_after(*place), 0)
        self._record_total(lineage, recorded + _metres(metres), note, sent_id)

    def set_advance(self, number: int, total: float, reason: str) -> None:
        lineage = self.result.lineage(number)
        reported = _reported_after(*self.result.place_or_refuse(number))
        if _metres(total) < reported:
            raise InputError(
                say("Reports of advance record {metres} m. Withdraw one first.", metres=reported)
            )
        total = round(total - reported, 3)
        if total < (stated := lineage.latest.record.stated.driven or 0):
            raise InputError(say("The test itself records {metres} m. Correct the test.", metres=stated))
        self._record_total(lineage, total, _given(reason) if total < self._total_after(lineage) else reason)

    def _total_after(self, lineage: Lineage) -> float:
        totals = self.result.totals.get(lineage.number)
        return totals[-1].record.metres if totals else 0.0

    def _record_total(self, lineage: Lineage, total: float, note: str, sent_id: str = "") -> None:
        simulated = lineage.latest.record.simulated
        advance = Advance(
            occasion=Occasion(),
            metres=round(total, 3),
            after=lineage.number,
            id=sent_id,
            simulated=simulated,
        )
        self._add("total", advance, reason=_short(note))

    # Words that a person has read.

    def confirm(self, harmless: Iterable[tuple[int, Passage]], reader: str) -> None:
        """Each passage, with the number of the entry where it stood. Standing text is confirmed once."""
        known, shown = self.result, list(harmless)
        # What is said of a simulated sheet stands for no real one.
        standing = {
            passage.standing: passage.text
            for number, passage in shown
            if passage.standing and not known.lineage(number).latest.record.simulated
        }
        waiting = (entry for face in known.ledger().faces for entry in face.unread) if standing else ()
        shown += [
            (entry.number, each) for entry in waiting for each in entry.unread if each.standing in standing
        ]
        self._standing_keys |= standing.keys()
        self._add_confirmation(shown, _short(reader), standing)

    def _confirm_standing_text(self, numbers: Iterable[int]) -> None:
        """In the name of whoever read it first."""
        known, by_reader = self.result, defaultdict(list)
        for entry in (entry for number in numbers for entry in known.counted(number) if entry.passages):
            for passage in (each for each in entry.unread if each.standing in self._standing_keys):
                by_reader[known.standing_text.get(passage.standing, "")].append((entry.number, passage))
        for reader, shown in by_reader.items():
            self._add_confirmation(shown, reader, {})

    def _add_confirmation(
        self, shown: Sequence[tuple[int, Passage]], reader: str, standing: dict[str, str]
    ) -> None:
        numbers: dict[str, dict[int, None]] = defaultdict(dict)
        for number, passage in shown:
            numbers[passage.text][number] = None
        if texts := {text: tuple(each) for text, each in numbers.items()}:
            self._add("confirmation", Confirmation(reader=reader, texts=texts, standing=standing))

    def record_happening(
        self, number: int, passage: Passage, reader: str, what: Happening = "precursors"
    ) -> int:
        """The other answer to a passage: this happened."""
        entry = self.result.lineage(number).latest.record
        observation = Observation(
            occasion=entry.occasion,
            source=entry.source,
            circumstances={what: True},
            people=People(reviewer=_short(reader), opinion=passage.text),
            readers={passage.text: reader},
            about=entry.number,
            simulated=entry.simulated,
        )
        return self._add("entry", observation)

    # Faces and regions.

    def declare(self, face: Face, reason: str = "", version: int | None = None) -> int:
        """A new face or, if it has a number, an amendment of the ``version`` that its author saw."""
        if not any(name.strip() for name in face.design.names):
            raise InputError(say("Give the face a name."))
        names = set(map(face_name, face.design.names))
        for other in self.result.in_force("face", face.simulated):
            if other.number != face.number and names & set(map(face_name, other.design.names)):
                raise InputError(
                    say('One of these names already belongs to "{face}".', face=other.design.names[0])
                )
        if not face.number:
            return self._add("face", face)
        lineage = self._on_shelf("face", face.number)
        _refuse_if_outdated(lineage, version)
        face = structs.replace(face, after=self._last_version["entry"])
        return self._add("face", face, face.number, reason=_short(reason))

    def add_check(self, check: RegionalCheck) -> int:
        """A unit that is already saved from the same sheet, with the same result, is not added again."""
        for saved in self.result.in_force("check", check.simulated):
            if structs.astuple(structs.replace(saved, number=0)) == structs.astuple(
                structs.replace(check, number=0)
            ):
                return saved.number
        return self._add("check", check)

    def withdraw_check(self, number: int, reason: str) -> None:
        self._add("check", self._on_shelf("check", number).latest.record, number, "withdrawn", _given(reason))

    # What they all share.

    def _matches(self, entries: Sequence[AnyEntry]) -> list[Match]:
        known, simulated = self.result, any(entry.simulated for entry in entries)
        numbers = {
            number for day in {each.occasion.day for each in entries} for number in known.by_day.get(day, ())
        }
        lineages = (known.shelves["entry"][number] for number in sorted(numbers))
        candidates = [
            Known(each.number, [v.record for v in each.in_force], [v.record for v in each.versions])
            for each in lineages
            if each.latest.record.simulated == simulated
        ]
        return match(entries, candidates, known.names(simulated))

    def _on_shelf(self, shelf: Shelf, number: int) -> Lineage:
        if number not in self.result.shelves[shelf]:
            raise NotFoundError(say("The book has no such record."))
        return self.result.shelves[shelf][number]

    def _to_amend(self, number: int, version: int | None) -> Lineage:
        lineage = self.result.lineage(number)
        if lineage.rivals:
            raise ConflictError(say("An imported file gives this test differently. Settle that first."))
        _refuse_if_outdated(lineage, version)
        return lineage

    def _add(
        self,
        shelf: Shelf,
        record: Any,
        number: int | None = None,
        standing: Standing = "saved",
        reason: str = "",
        file: int | None = None,
    ) -> int:
        self._last_version[shelf] = version = self._last_version[shelf] + 1
        number = number or version
        record = structs.replace(record, number=number)
        if isinstance(record, Entry):
            source = structs.replace(record.source, listing="", span=(0, 0))
            record = structs.replace(
                record, source=source, flaws=tuple(each.written_out() for each in record.flaws)
            )
        saved = Version(shelf, version, number, self.saved.stamp, standing, reason, file, None, None, record)
        self.saved.versions.append(saved)
        self._waiting.versions.append(saved)
        return number

    def _keep(self, evidence: Evidence, gives: list[tuple[int, int, int]], known: Snapshot) -> int:
        """A ledger that has only grown is kept once: a file stands in for those whose entries it has."""
        file = KeptFile(known.last_file + 1, evidence.name, sha256(evidence.content).hexdigest(), gives)
        numbers = {number for number, _, _ in gives}
        unchanged = numbers - {each.number for each in self._waiting.versions if each.standing == "disputed"}
        for earlier in known.files.values() if evidence.name else ():
            if len(earlier.gives) > 1 and all(number in unchanged for number, _, _ in earlier.gives):
                self.saved.replaced[earlier.number] = self._waiting.replaced[earlier.number] = file.number
        self.saved.files.append(file)
        self._waiting.files.append(file)
        self.evidence[file.number] = evidence
        return file.number


def _reported_after(face: FaceState, at: int) -> float:
    """The lines of advance reports up to the next test. The ledger adds them to a recorded total."""
    later = face.entries[face.entries.index(face.lines[at].test) + 1 :]
    between = takewhile(lambda each: not isinstance(each, Drilling), later)
    return sum(each.metres for each in between if isinstance(each, Advance))


def _refuse_if_outdated(lineage: Lineage, version: int | None) -> None:
    if version is not None and version != lineage.latest.version:
        raise ConflictError(
            say("Somebody has changed this record since you opened it. Nothing was saved: open it again.")
        )


def _dropped(known: Snapshot, name: str | None, entries: Sequence[AnyEntry], found: set[int]) -> list[int]:
    """Entries that an earlier file of this name had on these days, such as one whose shift was edited."""
    days = [entry.occasion.day for entry in entries if entry.occasion.day]
    if not (name and days):
        return []
    faces, first, last = {entry.occasion.face for entry in entries}, min(days), max(days)
    numbers = {n for day, each in known.by_day.items() if day and first <= day <= last for n in each} - found
    saved = [each.record for number in sorted(numbers) for each in known.lineage(number).in_force[:1]]
    return [each.number for each in saved if each.source.file == name and each.occasion.face in faces]


def _metres(metres: float) -> float:
    if not 0 <= metres <= FURTHEST:
        raise InputError(say("An advance is a number of metres from 0 to {most}.", most=FURTHEST))
    return metres


def _given(reason: str) -> str:
    if not reason.strip():
        raise InputError(say("Give the reason. It is kept with the record."))
    return _short(reason)


def _short(text: Text) -> str:
    if len(str(text)) > LONGEST_REASON:
        raise InputError(say("A reason or a note may have {limit} characters at most.", limit=LONGEST_REASON))
    return str(text).strip()

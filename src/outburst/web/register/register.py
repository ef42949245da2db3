"""The workspace's tests, kept ready in memory and changed one draft at a time."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from threading import RLock

import msgspec

from outburst.assessment.assess import Assessment
from outburst.cycles.records import FaceTest, Note
from outburst.errors import InputError
from outburst.language import say
from outburst.library.keywords import SiteKeywords
from outburst.model import Model
from outburst.rules import Rulebook
from outburst.web.register.drafts import Draft, judged
from outburst.web.register.judgements import edition_of, packed
from outburst.web.register.model_warnings import ModelWarning, refusal_as_warning, warning_in
from outburst.web.register.standing import Snapshot, lineages_of
from outburst.web.register.submissions import Submission
from outburst.workspace.face_tests import FaceTestStore, SavedContents, SavedTest, TestReading

FILES_AT_HAND, WARNINGS_AT_HAND = 4, 1024
_UNREADABLE = say(
    "This test's file no longer reads as it did, under the present program and rules. Import it again."
)


class FaceRegister:
    def __init__(self, store: FaceTestStore, rules: Rulebook) -> None:
        self.store, self.rules = store, rules
        self.opened_at = time.time_ns()
        self._lock = RLock()
        self._snapshot: Snapshot | None = None
        self._opened = lru_cache(FILES_AT_HAND)(self._open)
        self._forecasts = lru_cache(WARNINGS_AT_HAND)(self._forecast)

    def snapshot(self) -> Snapshot:
        """Another server may share the workspace, so the disk is asked every time."""
        with self._lock:
            if self._snapshot is None or self._snapshot.contents.revision != self.store.revision():
                self._snapshot = Snapshot(self._judged_afresh(self.store.contents()), self.rules)
            return self._snapshot

    def draft(self) -> Draft:
        """To see what a change would decide."""
        return Draft(self.snapshot(), self.submission)

    @contextmanager
    def changing(self) -> Iterator[Draft]:
        """The draft is on the disk when the block ends, or none of it is."""
        with self._lock:
            draft = self.draft()
            yield draft
            draft.note_decisions()
            bodies = {number: (each.options, each.content) for number, each in draft.submissions.items()}
            self.store.append(draft.before.contents.revision, draft.change, bodies)
            self._snapshot = draft.result

    def submission(self, file: int) -> Submission:
        return Submission(*self.store.file(file))

    def reread(self, version: SavedTest) -> tuple[Assessment, FaceTest]:
        """A version with its sheet's cells."""
        reading = self.snapshot().contents.readings[version.number]
        return self._test_in(reading.file, reading.place, None)

    def warning(self, version: SavedTest, ruled: FaceTest, model: Model) -> ModelWarning:
        reading = self.snapshot().contents.readings[version.number]
        found = self._forecasts(reading.file, reading.place, model)
        return found if isinstance(found, ModelWarning) else warning_in(found, ruled)

    def _forecast(self, file: int, place: int, model: Model) -> FaceTest | ModelWarning:
        try:
            return self._test_in(file, place, model)[1]
        except InputError as error:
            return refusal_as_warning(error)

    def _test_in(self, file: int, place: int, model: Model | None) -> tuple[Assessment, FaceTest]:
        assessment, tests = self._opened(file, model)
        if len(tests) != self.snapshot().contents.files[file].test_count:
            raise InputError(_UNREADABLE)
        return assessment, tests[place]

    def _open(self, file: int, model: Model | None) -> tuple[Assessment, list[FaceTest]]:
        return self.submission(file).judge(self.rules, model)

    def _judged_afresh(self, contents: SavedContents) -> SavedContents:
        """After an upgrade or a change of rules, every test in force is read again from its file."""
        edition, outdated = edition_of(self.rules), defaultdict(list)
        for lineage in lineages_of(contents).values():
            for version in lineage.in_force:
                if (reading := contents.readings[version.number]).edition != edition:
                    outdated[reading.file].append((version, reading.place))
        change = SavedContents()
        for file, versions in outdated.items():
            readings = []
            with suppress(InputError):
                readings = judged(self.submission(file), self.rules).readings
            whole = len(readings) == contents.files[file].test_count
            for version, place in versions:
                kept = contents.readings[version.number]
                found = readings[place] if whole else self._stand_in(version, kept.occasion)
                change.readings[version.number] = msgspec.structs.replace(
                    found, test=version.number, file=file, place=place
                )
        if change.readings:
            self.store.append(contents.revision, change, {})
        return contents | change

    def _stand_in(self, version: SavedTest, occasion: str) -> TestReading:
        """A test that cannot be read stays on its face, and holds it."""
        entry = judged(Submission.of([msgspec.json.decode(version.heading)], SiteKeywords()), self.rules)
        (content,) = packed([entry.tests[0].held_by(Note("unreadable_now", _UNREADABLE))])
        return msgspec.structs.replace(entry.readings[0], occasion=occasion, judged=content)

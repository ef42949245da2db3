"""Files, with what the page says of their names and words, as one change. The preview only tries it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from outburst.cycles.naming import face_name
from outburst.records.passages import Passage, digest
from outburst.web.pages.importing.names import NewName, add_to_their_faces, new_names, with_a_name
from outburst.web.panel import Line, Panel, PanelAnswers, keys_in, panel_answers, panel_of
from outburst.workspace.changes import Change, Imported
from outburst.workspace.importing import Submission
from outburst.workspace.page_drafts import PageDraft


@dataclass(frozen=True)
class Intake:
    """``names`` are the undeclared ones under which something is added. ``passages`` were still to read."""

    files: list[tuple[Submission, Imported]]
    names: list[NewName]
    passages: list[Passage]
    answers: PanelAnswers
    draft: PageDraft

    @property
    def numbers(self) -> set[int]:
        return {number for _, file in self.files for _, number in file.outcomes}

    @property
    def waits_for_names(self) -> bool:
        return not self.draft.get("later") and not all(each.answer for each in self.names)

    @property
    def lacks_a_reader(self) -> bool:
        return bool(self.answers.confirmed or self.answers.happened) and not self.answers.reader

    def count(self, *outcomes: str) -> int:
        return sum(outcome in outcomes for _, file in self.files for outcome, _ in file.outcomes)

    def panel(self) -> Panel:
        """A confirmation is taken back as it was given, with all its texts."""
        answered = {*self.answers.confirmed, *self.answers.happened}
        texts = {digest(each): each.text for each in self.answers.confirmed}
        given = {
            keys: dict.fromkeys(texts[key] for key in sorted(keys_in([keys])) if key in texts)
            for keys in self.draft.getlist("read")
        }
        return replace(
            panel_of(each for each in self.passages if each not in answered),
            confirmed=[
                Line("\n".join(own), False, False, "", [], keys) for keys, own in given.items() if own
            ],
            happened=list(dict.fromkeys(each.text for each in self.answers.happened)),
        )


def take_in(change: Change, files: Sequence[Submission], draft: PageDraft) -> Intake:
    names = new_names(change.before, (each for file in files for each in file.entries), dict(draft.choices))
    add_to_their_faces(change, names.values())
    taken = [
        (file, change.take_in(with_a_name(file.entries, names.get("")), file.evidence)) for file in files
    ]
    adding = {
        face_name(entry.occasion.face or "")
        for file, imported in taken
        for entry, (outcome, _) in zip(file.entries, imported.outcomes, strict=True)
        if outcome == "added"
    }
    asked = [each for name, each in names.items() if each.answer or name in adding]
    numbers = dict.fromkeys(number for _, imported in taken for _, number in imported.outcomes)
    counted = (entry for number in numbers for entry in change.result.counted(number) if entry.passages)
    unread = list(dict.fromkeys((entry.number, each) for entry in counted for each in entry.unread))
    passages = [each for _, each in unread]
    answers = panel_answers(draft.choices, passages)
    _record(change, unread, answers)
    return Intake(taken, asked, passages, answers, draft)


def _record(change: Change, unread: Sequence[tuple[int, Passage]], answers: PanelAnswers) -> None:
    happened, harmless = set(answers.happened), set(answers.confirmed)
    for number, passage in unread:
        if passage in happened:
            change.record_happening(number, passage, answers.reader)
    change.confirm((each for each in unread if each[1] in harmless), answers.reader)

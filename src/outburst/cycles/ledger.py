"""The ledger: every face's tests, decided in order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from outburst.assessment.accounting.questions import Question, SetAside
from outburst.assessment.assess import Assessment
from outburst.cycles.naming import FaceKey, design_for, group_by_face, look_alikes
from outburst.cycles.next_reaches import next_reaches
from outburst.cycles.ordering import put_in_order
from outburst.cycles.progress import FaceState, LedgerLine, follow_face
from outburst.cycles.records import FaceTest, Note
from outburst.findings import Finding
from outburst.language import Message, Text, say
from outburst.records.passages import ToRead
from outburst.rules import Rulebook


@dataclass(frozen=True)
class Ledger:
    """``lines`` are in the order of the input. Each face has its own in the order in which they were made."""

    assessments: Sequence[Assessment]
    rules: Rulebook
    lines: list[LedgerLine]
    faces: list[FaceState]
    findings: list[Finding]

    @property
    def simulated(self) -> bool:
        return any(line.test.simulated for line in self.lines)

    @property
    def questions(self) -> list[Question]:
        asked = (question for each in self.assessments for question in each.questions)
        return list({(question.kind, question.subject): question for question in asked}.values())

    @property
    def to_read(self) -> ToRead | None:
        return next((each.to_read for each in self.assessments if each.to_read), None)

    @property
    def set_aside(self) -> list[SetAside]:
        return list(dict.fromkeys(item for each in self.assessments for item in each.set_aside))


def keep_ledger(tests: Sequence[FaceTest], rules: Rulebook, assessments: Sequence[Assessment] = ()) -> Ledger:
    """Decide ``tests``, which ``collect_tests`` gives, in the order of their files and sheets.

    The ``assessments`` that they came from add their findings and questions.
    """
    findings = _findings_in(assessments)
    groups = {
        key: _without_copies(group, findings) for key, group in group_by_face(tests, rules.faces).items()
    }
    faces = {key: _follow(key, group, rules) for key, group in groups.items()}
    places = {test: at for at, test in enumerate(tests)}
    for one, other in look_alikes(list(faces), rules.faces):
        both = sorted(groups[one] + groups[other], key=places.__getitem__)
        findings.append(_heed_look_alikes(faces[one], faces[other], partial(_follow, one, both, rules)))
    for face in faces.values():
        for line, chance in zip(
            face.lines, next_reaches(line.test.greatest for line in face.lines), strict=True
        ):
            line.next_reaches = chance
    by_test = {line.test: line for face in faces.values() for line in face.lines}
    lines = [by_test[test] for test in tests if test in by_test]
    reported = [test for test in tests if test.only_advance and test not in by_test]
    findings += _about(
        reported,
        "advance_report",
        say("These rows record an advance and no test. It counts against the test before."),
    )
    overruns = [line.test for line in lines if line.overrun]
    findings += _about(
        overruns, "overrun", say("Overrun: the face was driven further than these tests allowed.")
    )
    return Ledger(assessments, rules, lines, list(faces.values()), findings)


def face_title(name: str | None) -> Text:
    return name or say("(face not named)")


def _follow(key: FaceKey, tests: Sequence[FaceTest], rules: Rulebook) -> FaceState:
    design = design_for(key.name, rules.faces)
    return follow_face(put_in_order(tests, design.shifts or ()), design, rules.cycle)


def _findings_in(assessments: Sequence[Assessment]) -> list[Finding]:
    """Each once. Among several tables, each names its own."""
    findings = {}
    for each in assessments:
        source = _place(each.table.source, each.table.sheet) if len(assessments) > 1 else None
        # That rows are gathered into tests is the ledger's whole point.
        for finding in (finding for finding in each.findings if finding.kind != "by_face"):
            placed = replace(finding, source=finding.source or source) if len(finding.rows) else finding
            findings[repr((placed.source, placed.letter, placed.message))] = placed
    return list(findings.values())


def _place(source: str, sheet: str | None) -> str:
    return f"{source} [{sheet}]" if sheet else source


def _about(tests: Iterable[FaceTest], kind: str, message: Message) -> list[Finding]:
    rows: dict[str, set[int]] = {}
    for test in tests:
        rows.setdefault(_place(test.source, test.sheet), set()).update(test.rows)
    return [Finding(kind, message, np.array(sorted(found)), source=place) for place, found in rows.items()]


def _without_copies(tests: list[FaceTest], findings: list[Finding]) -> list[FaceTest]:
    """A test that another sheet already gave, the same in all that bears on a decision, counts once."""
    if len({(test.series, test.sheet) for test in tests}) == 1 and len(
        {test.positions[0] for test in tests}
    ) == len(tests):
        return tests
    originals: dict[tuple[object, ...], FaceTest] = {}
    kept, copies = list[FaceTest](), list[FaceTest]()
    for test in tests:
        # Nothing but its very place shows that an undated test is a copy.
        occasion = (
            (test.date, test.hour, test.shift) if test.date else (test.sha256, test.sheet, test.rows[0])
        )
        content = (
            test.chainage,
            test.kind,
            test.face_type,
            test.verdict,
            test.face_method,
            test.held,
            test.cautions,
            test.regional,
            test.disturbed,
        )
        numbers = (
            test.holes,
            *sorted(test.greatest.items()),
            test.advance,
            test.stated_allowance,
            test.stated_lead,
            test.stated_holes,
            test.seam_dip,
            test.bearing,
            test.length,
        )
        first = originals.setdefault((occasion, content, numbers), test)
        # Within one series a cycle may repeat itself, so there a copy is the very rows again, or the next
        # sheet.
        same_rows = first is not test and first.shares_table(test) and first.positions == test.positions
        copied = first.series != test.series or same_rows or (first.sheet != test.sheet and first is kept[-1])
        (copies if copied else kept).append(test)
    findings += _about(copies, "repeated_test", say("These tests repeat others exactly, and count once."))
    return kept


def _heed_look_alikes(one: FaceState, other: FaceState, as_one: Callable[[], FaceState]) -> Finding:
    """Neither face advances where, were the two one face, measures would be owed."""
    message = say(
        '"{one}" and "{other}" may be one face. Spell them alike, or list them in the rule file as one face'
        " or as two.",
        one=face_title(one.name),
        other=face_title(other.name),
    )
    note, lines = Note("face_alike", message), one.lines + other.lines
    if not any(line.owed == "nothing" for line in lines) or not any(map(_stops, lines)):
        return Finding(note.code, message)
    joined = as_one()
    stopped = {line.test for line in joined.lines if _stops(line)}
    for face in (one, other):
        for line in face.lines:
            if line.owed == "nothing" and line.test in stopped:
                line.owed, line.allowed_advance, line.cycle_notes = "records", 0.0, (note,)
        if face.owed == "nothing" and (face.last.owed != "nothing" or joined.last.test in stopped):
            face.owed, face.notes = "records", (note,)
    return Finding(note.code, message)


def _stops(line: LedgerLine) -> bool:
    held = line.test.held or any(note.code == "earlier_held" for note in line.cycle_notes)
    return held or line.decision in ("measures", "regional_measures")

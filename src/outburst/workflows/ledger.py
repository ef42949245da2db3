"""Tests, cycles and the allowed advance, from a mine's forms and ledgers. Nothing is stored."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from outburst.assessment.accounting.questions import Question, SetAside
from outburst.assessment.assess import Assessment, apply_model
from outburst.assessment.site import Site
from outburst.assessment.warning import WARNINGS
from outburst.cycles.ledger import Book, Ledger, work_out_ledger
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.matching import Known, match
from outburst.cycles.naming import first_names
from outburst.cycles.terms import Edition
from outburst.cycles.to_read import confirmed_by, left_to_read
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.importers.regional_checks import unknown_faces
from outburst.importers.tables import ImportedTable, import_table
from outburst.language import Message, say
from outburst.model import Model
from outburst.reading import ReadOptions, Table
from outburst.reading.records import are_files, several
from outburst.records.entries import Advance, AnyEntry, Entry, Observation, Source
from outburst.records.notices import Notice
from outburst.records.passages import ToRead
from outburst.records.regional_checks import RegionalCheck
from outburst.rules.verdicts import VERDICTS
from outburst.warning.inputs import SLOPE
from outburst.warning.warner import FaceWarning, Warner


class ModelWarning(NamedTuple):
    """It stands beside a decision, and never changes it."""

    colour: str
    reasons: tuple[Notice, ...]


@dataclass(frozen=True)
class LedgerOfFiles:
    """``assessments`` are of the files' cells. ``copies`` repeat other entries exactly, and count once."""

    ledger: Ledger
    assessments: Sequence[Assessment]
    copies: Sequence[Entry] = ()
    forecasts: Mapping[Source, ModelWarning] = field(default_factory=dict)
    model: Model | None = None
    alarm_at: str | float | None = None

    @property
    def simulated(self) -> bool:
        of_model = bool(self.model and self.model.card.provenance.simulated)
        return of_model or any(each.simulated for each in self.assessments)

    @cached_property
    def warner(self) -> Warner:
        """It gets the model only if records keep all its inputs. Otherwise the sheets are forecast."""
        inputs = self.model.card.inputs if self.model else ()
        needs_sheet_columns = any(not each.key or each.labels or each.key == SLOPE for each in inputs)
        # Ages count to the sheets' last day, so that the same files give the same result tomorrow.
        days = (each.occasion.day for each in self.ledger.book.entries)
        clock = datetime.combine(max(filter(None, days), default=date.today()), time.max)
        return Warner(
            self.ledger, None if needs_sheet_columns else self.model, alarm_at=self.alarm_at, clock=clock
        )

    @cached_property
    def warnings(self) -> dict[FaceState, FaceWarning]:
        """A face's warning is no better than its last test's."""
        found = dict(zip(self.ledger.faces, self.warner.now(self.ledger.faces), strict=True))
        for face, own in found.items():
            if self.assessments[0].outlook and (of_test := self.warning(face.last)):
                colour = max(own.colour or "green", of_test.colour, key=WARNINGS.index)
                found[face] = replace(own, colour=colour)
        return found

    @cached_property
    def to_read(self) -> ToRead | None:
        return left_to_read(self.ledger.book.entries)

    @property
    def set_aside(self) -> list[SetAside]:
        return list(dict.fromkeys(item for each in self.assessments for item in each.set_aside))

    @property
    def questions(self) -> list[Question]:
        asked = (question for each in self.assessments for question in each.questions)
        return list({(each.kind, each.subject): each for each in asked}.values()) if self.to_read else []

    def warning(self, line: LedgerLine | None) -> ModelWarning | None:
        """A model can raise a warning, and never clear one."""
        if line is None or not self.forecasts or (found := self.forecasts.get(line.test.source)) is None:
            return None
        return found._replace(
            colour=WARNINGS[max(WARNINGS.index(found.colour), VERDICTS.index(line.verdict))]
        )

    @cached_property
    def findings(self) -> list[Finding]:
        entries = self.ledger.book.entries
        return [
            *findings_in(self.assessments),
            *(Finding(each.code, each.message) for each in self.ledger.doubts),  # type: ignore[arg-type]
            *_idle_checks(self.ledger),
            *_about(self.copies, "repeated_test", say("These tests repeat others exactly, and count once.")),
            *_about(
                (each for each in entries if isinstance(each, Advance)),
                "advance_report",
                say("These rows record an advance and no test. It counts against the test before."),
            ),
            *_about(
                (each for each in entries if isinstance(each, Observation)),
                "observation",
                say("These rows are no test, and tell of something else. It counts against the face."),
            ),
            *_about(
                (line.test for line in self.ledger.lines if line.overrun),
                "overrun",
                say("Overrun: the face was driven further than these tests allowed."),
            ),
        ]


def ledger(
    sources: Any,
    reading: ReadOptions | None = None,
    site: Site | None = None,
    model: Model | None = None,
    alarm_at: str | float | None = None,
    checks: Sequence[RegionalCheck] = (),
) -> LedgerOfFiles:
    """``sources`` is a file, a table, a data frame or a list of records; or a list of any of these."""
    site = site or Site()
    tables = [import_source(source, reading, site, model) for source in several(sources)]
    entries, copies = _each_once([table.entries for table in tables], first_names(site.rules.faces))
    if not entries:
        raise InputError(say("There is no test here: every sheet is blank."))
    if any(check.simulated for check in checks) and not all(entry.simulated for entry in entries):
        raise InputError(say("A simulated regional check cannot speak for real tests."))
    book = Book(confirmed_by(entries, site.read), [Edition(site.rules)], checks=checks)
    if model is None:
        return LedgerOfFiles(work_out_ledger(book), [table.assessment for table in tables], copies)
    result = LedgerOfFiles(
        work_out_ledger(book), [table.assessment for table in tables], copies, {}, model, alarm_at
    )
    on_sheets = all(one.assessment.table.find(each.name) for one in tables for each in model.card.inputs)
    if result.warner.model and not on_sheets:
        return replace(result, forecasts=dict(_joined_warnings(result.warner)))
    assessed = [apply_model(model, table.assessment.table, site, alarm_at) for table in tables]
    forecasts = {key: each for pair in zip(tables, assessed, strict=True) for key, each in _warnings(*pair)}
    return replace(result, assessments=assessed, forecasts=forecasts)


def import_source(
    source: Any, reading: ReadOptions | None, site: Site, model: Model | None = None
) -> ImportedTable:
    """One file, table, data frame or list of records as entries."""
    reading = site.reading(reading)
    table = model.read(source, reading, strict=False) if model else reading.read(source, strict=False)
    return import_table(table.unfolded, site, not (are_files(source) or isinstance(source, Table)), model)


def _each_once(
    files: list[list[AnyEntry]], names: Mapping[str, str]
) -> tuple[list[AnyEntry], list[AnyEntry]]:
    """The longest file is taken first, since it has the order of the most entries."""
    kept: dict[Any, AnyEntry] = {}
    copies = []
    for number, entries in sorted(enumerate(files), key=lambda pair: -len(pair[1])):
        if not kept:
            kept = {(number, at): entry for at, entry in enumerate(entries)}
            continue
        days = {entry.occasion.date for entry in entries}
        known = [Known(key, [each], [each]) for key, each in kept.items() if each.occasion.date in days]
        for at, (outcome, entry, key) in enumerate(match(entries, known, names)):
            if outcome == "known":
                copies.append(entries[at])
            else:
                kept[key if outcome == "updated" else (number, at)] = entry
    return [kept[key] for key in sorted(kept)], copies


def _joined_warnings(warner: Warner) -> Iterable[tuple[Source, ModelWarning]]:
    """From the faces' geology and the regional checks, where the sheets lack some of the model's inputs."""
    for face in warner.ledger.faces:
        for line, each in zip(face.lines, warner.at_tests(face, face.lines), strict=True):
            if each:
                yield line.test.source, ModelWarning(each.colour, each.reasons)


def _warnings(table: ImportedTable, forecast: Assessment) -> Iterable[tuple[Source, ModelWarning]]:
    """With only the reasons that the model adds."""
    if forecast.warnings is None:
        return
    ruled = {"caution", "same_face", *(reason.code for reason in table.assessment.reasons)}
    tests = forecast.evidence.faces
    added = [
        each if tests is None else each.over(tests) for each in forecast.reasons if each.code not in ruled
    ]
    for entry in table.entries:
        row = entry.source.span[0]
        reasons = tuple(
            Notice(each.code, "informs", each.at(row).message) for each in added if each.rows[row]
        )
        yield entry.source, ModelWarning(WARNINGS[forecast.warnings[row]], reasons)


def _idle_checks(ledger: Ledger) -> Iterable[Finding]:
    for check in ledger.book.checks:
        if not (check.day and check.stretches):
            message = say(
                "The unit {unit} has no date or no stretch of a face, so it lifts nothing.", unit=check.unit
            )
            yield Finding("regional_check_unused", message)
        elif len(names := unknown_faces(check, ledger)) == len({each.face for each in check.stretches}):
            message = say(
                "The unit {unit} covers {names}, which has no test here.", unit=check.unit, names=names
            )
            yield Finding("regional_check_unused", message)


def findings_in(assessments: Sequence[Assessment]) -> list[Finding]:
    """Each once. Among several tables, each names its own."""
    findings = {}
    for each in assessments:
        source = _place(each.table.source, each.table.sheet) if len(assessments) > 1 else None
        for finding in (finding for finding in each.findings if finding.kind not in _OF_A_CHECK):
            placed = replace(finding, source=finding.source or source) if len(finding.rows) else finding
            findings[repr((placed.source, placed.letter, placed.message))] = placed
    return list(findings.values())


# The ledger gathers rows into tests, and finds overruns and words to read, in its own way.
_OF_A_CHECK = ("by_face", "overrun", "questions", "to_read")


def _place(source: str, sheet: str | None) -> str:
    return f"{source} [{sheet}]" if sheet else source


def _about(entries: Iterable[Entry], kind: str, message: Message) -> list[Finding]:
    rows: dict[str, set[int]] = {}
    for source in (entry.source for entry in entries):
        rows.setdefault(_place(source.file, source.sheet), set()).update(source.rows)
    return [Finding(kind, message, np.array(sorted(found)), source=place) for place, found in rows.items()]

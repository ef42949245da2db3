"""Past records made ready to learn from: the rows that have an outcome, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import structs

from outburst.arrays import Floats, Ints, Mask
from outburst.errors import InputError
from outburst.files import Source
from outburst.findings import Finding
from outburst.language import HEADER, KEY, Message, Setting, say
from outburst.model.schema import BLANKS_QUIET, BLANKS_UNKNOWN, LARGEST_VALUE, Input, Target
from outburst.reading import ReadOptions, Table
from outburst.training.grouping import Grouping, group_rows
from outburst.training.inputs import (
    as_input,
    candidate_columns,
    check_directions,
    could_be_input,
    input_cells,
    refuse_no_inputs,
)
from outburst.training.options import FitOptions
from outburst.training.questions import OutcomeQuestion, open_questions
from outburst.training.targets import BLANKS_TAKEN_AS_QUIET, blank_outcomes, choose_target, outcomes_of

FEWEST_ROWS, MOST_ROWS, MOST_INPUTS = 8, 500_000, 200
# The first paper drops what is more than a fifth missing.
MOST_MISSING = 0.2


@dataclass(frozen=True)
class Records:
    """``X`` has NaN for gaps. ``y`` holds amounts, or ranks of ``target.labels``.

    ``kept`` indexes the rows of all ``tables`` laid end to end.
    """

    tables: Sequence[Table]
    inputs: tuple[Input, ...]
    target: Target
    X: Floats
    y: Floats
    kept: Ints
    findings: list[Finding]
    stated_grouping: Grouping | None = None
    questions: Sequence[OutcomeQuestion] = ()

    @cached_property
    def grouping(self) -> Grouping:
        return self.stated_grouping or group_rows(self.tables, self.kept, self.X, self.y, self.target)

    @property
    def groups(self) -> Ints:
        """A number for each record, shared by those that are not independent."""
        return self.grouping.groups

    @property
    def fitting_groups(self) -> Ints | None:
        """As an estimator's ``fit`` takes them: ``None`` if every record stands alone."""
        return self.groups if self.groups.max() + 1 < len(self.y) else None

    @property
    def unused(self) -> tuple[str, ...]:
        """The headers of the readings and other numbers that are neither an input nor the target."""
        used = {quantity.name for quantity in (*self.inputs, self.target)}
        headers = (
            column.header
            for table in self.tables
            for column in table.columns
            if column.name not in used and could_be_input(column)
        )
        return tuple(sorted(set(headers)))

    @property
    def directions(self) -> Ints:
        return np.array([column.direction for column in self.inputs], dtype=np.int64)

    @property
    def level_count(self) -> int:
        return len(self.target.labels)

    @property
    def simulated(self) -> bool:
        return any(table.simulated for table in self.tables)

    @property
    def sources(self) -> Ints:
        """The index of each record's table."""
        return self.select([np.full(len(table), place) for place, table in enumerate(self.tables)])

    @property
    def rows(self) -> Ints:
        """Each record's row number in its sheet."""
        return self.select([table.rows for table in self.tables])

    def select(self, by_table: Sequence[Any]) -> Any:
        """From one array for each table, the entries of these records."""
        return np.concatenate(by_table)[self.kept]

    def point_out(
        self, kind: str, message: Message, records: Mask | Ints, name: str | None = None
    ) -> list[Finding]:
        """A finding for each table that holds some of ``records``, naming cells if ``name`` is a column."""
        chosen = np.zeros(sum(map(len, self.tables)), dtype=bool)
        chosen[self.kept[records]] = True
        return _point_out(self.tables, kind, message, chosen, name)


def read_tables(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    """Several files, of which some may already use the catalogue's names."""
    if len(sources) == 1:
        return [options.read(sources[0])]
    tables = [replace(options, mapping={}).read(source, remembered=options.mapping) for source in sources]
    for header in options.mapping or ():
        if all(table.find(header) is None for table in tables):
            tables[0].column(header)
    seen: dict[str, Table] = {}
    for table in tables:
        if (first := seen.setdefault(table.sha256, table)) is not table:
            raise InputError(
                say(
                    "{first} and {second} are the same records. Give them once.",
                    first=first.source,
                    second=table.source,
                )
            )
    return tables


def gather_records(tables: Sequence[Table], options: FitOptions) -> Records:
    several = len(tables) > 1
    findings = [
        replace(f, source=table.source if several else None) for table in tables for f in table.findings
    ]
    target = choose_target(tables, options, findings)
    y = _outcomes(tables, target, options, findings)
    inputs, X, usable = _inputs(tables, target, options, ~np.isnan(y), findings)
    empty = usable & np.isnan(X).all(axis=1)
    findings += _point_out(tables, "skipped", say("Rows with none of the inputs are skipped."), empty, None)
    kept, questions = np.flatnonzero(usable & ~empty), open_questions(tables, options)
    records = Records(tables, inputs, target, X[kept], y[kept], kept, findings, questions=questions)
    _refuse_unlearnable(records)
    records = _with_present_levels(records)
    for quantity, gaps in zip(inputs, np.isnan(records.X).T, strict=True):
        message = say("{column}: gaps are filled from the training rows.", column=quantity.header)
        findings += records.point_out("filled", message, gaps, quantity.name)
    findings += [*_about_unused(records.unused), *(question.finding for question in questions)]
    return records


def _outcomes(
    tables: Sequence[Table], target: Target, options: FitOptions, findings: list[Finding]
) -> Floats:
    """For the rows of all ``tables`` laid end to end, with NaN where the outcome is not known."""
    blanks_quiet = options.blank_outcome == "quiet"
    y = np.concatenate([outcomes_of(target, table, blanks_quiet) for table in tables])
    if blanks_quiet:
        blank = np.concatenate([blank_outcomes(target, table) for table in tables])
        findings += _point_out(tables, BLANKS_QUIET, BLANKS_TAKEN_AS_QUIET, blank, target.name)
    findings += _point_out(
        tables, "skipped", say("Rows with no outcome are skipped."), np.isnan(y), target.name
    )
    return y


def _inputs(
    tables: Sequence[Table], target: Target, options: FitOptions, known: Mask, findings: list[Finding]
) -> tuple[tuple[Input, ...], Floats, Mask]:
    """The inputs, their values, and which of the rows with a ``known`` outcome have enough of them."""
    inputs, values, usable = [], [], known.copy()
    for column in candidate_columns(tables, target, options):
        quantity = as_input(tables, column, target, options, findings)
        cells = np.concatenate([input_cells(quantity, table) for table in tables])
        missing = np.isnan(cells)
        if (missing & known).sum() > MOST_MISSING * known.sum():
            if not options.columns:
                message = say(
                    "{column} is more than 20% missing, so it is not an input. Name it in {setting} "
                    "to train on the rows that have it.",
                    column=column.header,
                    setting=Setting("columns"),
                )
                findings.append(Finding("unused", message, column=column.header))
                continue
            message = say(
                "{column} is more than 20% missing, so the rows without it are skipped.", column=column.header
            )
            findings += _point_out(tables, "skipped", message, usable & missing, quantity.name)
            usable &= ~missing
        inputs.append(quantity)
        values.append(cells)
    if not inputs:
        refuse_no_inputs(tables[0], target)
    check_directions(tables, inputs, options)
    return tuple(inputs), np.column_stack(values), usable


def _about_unused(headers: Sequence[str]) -> list[Finding]:
    message = say(
        "Not used: {columns}. To use one, name it in {setting}, or say what it is with {second}.",
        columns=headers,
        setting=Setting("columns"),
        second=Setting("map", KEY, of=HEADER),
    )
    return [Finding("unused", message)] if headers else []


def _refuse_unlearnable(records: Records) -> None:
    rows, inputs = records.X.shape
    outcomes = len(np.unique(records.y))
    if rows < FEWEST_ROWS or outcomes < 2:
        # The rows that are lacking may be the very ones that were skipped.
        for question in records.questions:
            if question.kind == BLANKS_UNKNOWN:
                raise InputError(question.finding.message)
    if not FEWEST_ROWS <= rows <= MOST_ROWS or inputs > MOST_INPUTS:
        raise InputError(
            say(
                "Training takes {fewest} to {most} rows with an outcome, and up to {most_inputs} inputs. "
                "There are {rows} such rows and {inputs} inputs.",
                fewest=FEWEST_ROWS,
                most=MOST_ROWS,
                most_inputs=MOST_INPUTS,
                rows=rows,
                inputs=inputs,
            )
        )
    if (huge := (np.abs(np.column_stack([records.X, records.y])) > LARGEST_VALUE).any(axis=1)).any():
        raise InputError(
            say("Row {row} holds a number too large to be a reading.", row=records.rows[huge][0])
        )
    if outcomes < 2:
        raise InputError(
            say(
                "{column} is the same in every row, so there is nothing to learn.",
                column=records.target.header,
            )
        )


def _with_present_levels(records: Records) -> Records:
    """The target keeps only the levels that the records hold, and is quiet only if some of them are."""
    target, y = records.target, records.y
    present, ranks = np.unique(y, return_inverse=True)
    changes: dict[str, Any] = {"quiet": target.quiet and bool(present[0] == 0)}
    if target.labels:
        changes["labels"], y = tuple(target.labels[int(rank)] for rank in present), ranks.astype(float)
    return replace(records, target=structs.replace(target, **changes), y=y)


def _point_out(
    tables: Sequence[Table], kind: str, message: Message, chosen: Mask, name: str | None
) -> list[Finding]:
    findings = []
    for table, rows in zip(tables, np.split(chosen, np.cumsum([len(t) for t in tables])[:-1]), strict=True):
        if rows.any():
            column = table.find(name) if name else None
            header, letter = (None, "") if column is None else (column.header, column.letter)
            findings.append(
                Finding(kind, message, table.rows[rows], header, letter, table.source if tables[1:] else None)
            )
    return findings

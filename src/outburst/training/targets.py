"""Which column is the outcome, and whether it is an amount or ordered levels."""

from collections.abc import Sequence

import numpy as np

from outburst import catalogue
from outburst.arrays import Floats
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import Placeholder, Setting, say
from outburst.model.inputs import column_for, values_of
from outburst.model.labels import distinct_labels, folded
from outburst.model.schema import Target
from outburst.predictors.absent_levels import MOST_LEVELS
from outburst.reading import Column, Table
from outburst.training.options import FitOptions


def choose_target(tables: Sequence[Table], options: FitOptions, findings: list[Finding]) -> Target:
    column = tables[0].column(options.target) if options.target else _default_column(tables[0])
    columns = [table.column(column.name) for table in tables]
    labels = _levels(columns, options.order)
    if options.no_outburst and folded(options.no_outburst) not in map(folded, labels[:1]):
        raise InputError(
            say(
                "{setting} must name the lowest of the levels: {labels}.",
                labels=labels,
                setting=Setting("no_outburst"),
            )
        )
    stated_quiet = bool(labels) and bool(options.no_outburst or catalogue.means_no_outburst(labels[0]))
    if column.indicator:
        about_outbursts = column.indicator.role == "target"
    else:
        on_known_scale = labels == ("0", "1") or (
            not _numeric(labels) and catalogue.order_levels(list(labels))
        )
        about_outbursts = bool(labels and (on_known_scale or options.no_outburst))
    if not about_outbursts:
        message = say(
            "{column} is not taken as an outburst's size or level, so forecasts carry no warning "
            "and inputs have no direction unless you give one. If it is, use {setting} or {second}.",
            column=column.header,
            setting=Setting("map", "intensity", of=column.header),
            second=Setting("map", "level", of=column.header),
        )
        findings.append(Finding("other_target", message, column=column.header))
    return Target(
        header=column.header,
        key=column.key,
        unit=column.indicator.unit if column.indicator and not labels else "",
        labels=labels,
        about_outbursts=about_outbursts,
        quiet=about_outbursts and (stated_quiet or not labels),
    )


def outcomes_of(target: Target, table: Table) -> Floats:
    """Amounts or ranks, NaN where there is none. A level that the target lacks is refused."""
    column, outcomes = column_for(target, table), values_of(target, table)
    if not target.labels:
        # An outburst column that says 无 or "none" records a quiet face, not a gap.
        if target.about_outbursts and np.isnan(outcomes).any():
            labels, places = distinct_labels(column)
            quiet = np.array([*map(catalogue.means_no_outburst, labels), False])[places]
            return np.where(quiet, 0.0, outcomes)
        return outcomes
    if (strange := np.isnan(outcomes) & column.labels().is_not_null().to_numpy()).any():
        row = int(strange.argmax())
        raise InputError(
            say(
                '{place}: "{label}" is not one of the levels {labels}. Correct it, or list every '
                "level with {setting}.",
                place=table.place(column, row),
                label=column.labels()[row],
                labels=target.labels,
                setting=Setting("order"),
            )
        )
    return outcomes


def _default_column(table: Table) -> Column:
    for key in ("intensity", "level"):
        if (column := table.find(key)) is not None and column.kind != "empty":
            return column
    raise InputError(
        say(
            "{file} has no column of outburst intensity or level. Name the outcome with {setting}; "
            "the columns are: {headers}.",
            file=table.source,
            headers=[column.header for column in table.columns],
            setting=Setting("target"),
        )
    )


def _levels(columns: Sequence[Column], order: Sequence[str]) -> tuple[str, ...]:
    """The levels from low to high, or none for an amount."""
    first = columns[0]
    if order:
        if not 2 <= len(set(map(folded, order))) == len(order) <= MOST_LEVELS:
            raise InputError(
                say(
                    "{setting} needs 2 to {limit} different levels.",
                    limit=MOST_LEVELS,
                    setting=Setting("order"),
                )
            )
        return tuple(order)
    spellings: dict[str, str] = {}
    for label in (label for column in columns for label in distinct_labels(column)[0]):
        spellings.setdefault(folded(label), label)
    labels = list(spellings.values())
    yes_or_no = set(labels) == {"0", "1"} and (first.indicator is None or first.indicator.role == "target")
    known = (
        catalogue.order_levels(labels) if 0 < len(labels) <= MOST_LEVELS and not _numeric(labels) else None
    )
    has_numbers = any(not np.isnan(column.values).all() for column in columns)
    if not (first.key == "level" or yes_or_no or known) and (has_numbers or not labels):
        return ()
    if len(labels) <= MOST_LEVELS and (ordered := sorted(labels, key=float) if _numeric(labels) else known):
        return tuple(ordered)
    raise InputError(
        say(
            "The order of the levels in {column} is not known: {labels}. Correct any misspelt one, "
            "or give the order with {setting} ({limit} levels at most).",
            column=first.header,
            labels=labels[:MOST_LEVELS],
            limit=MOST_LEVELS,
            setting=Setting("order", Placeholder("low,...,high", "低,...,高")),
        )
    )


def _numeric(labels: Sequence[str]) -> bool:
    return all(label.removeprefix("-").replace(".", "", 1).isdecimal() for label in labels)

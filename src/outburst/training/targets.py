"""Which column is the outcome, and whether it is an amount or ordered levels."""

from collections.abc import Sequence

import numpy as np

from outburst import catalogue
from outburst.arrays import Floats, Mask
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import Placeholder, Setting, say
from outburst.model.inputs import column_for, values_of
from outburst.model.labels import distinct_labels, folded
from outburst.model.schema import Target
from outburst.predictors.absent_levels import MOST_LEVELS
from outburst.reading import Column, Table
from outburst.training.options import FitOptions

# The answer that no level means "no outburst".
NO_LEVEL = "none"
BLANKS_TAKEN_AS_QUIET = say("A blank or a dash for the outcome is taken as no outburst.")
# Words such as "not measured" are no blank: they say that the outcome is not known.
_BLANK_OR_DASH = r"^[\s\p{Pd}−/／\\]*$"


def choose_target(tables: Sequence[Table], options: FitOptions, findings: list[Finding]) -> Target:
    column = tables[0].column(options.target) if options.target else _default_column(tables[0])
    columns = [table.column(column.name) for table in tables]
    labels = _levels(columns, options.order)
    lowest_is_quiet = _lowest_is_quiet(labels, options.no_outburst)
    if column.indicator:
        about_outbursts = column.indicator.role == "target"
    else:
        on_known_scale = labels == ("0", "1") or (
            not _numeric(labels) and catalogue.order_levels(list(labels))
        )
        about_outbursts = bool(labels and (on_known_scale or options.no_outburst))
    quiet_blanks = options.blank_outcome == "quiet" and any(_blank(each).any() for each in columns)
    if labels and quiet_blanks and not lowest_is_quiet:
        labels, lowest_is_quiet = (_word_for_none(labels), *labels), True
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
        quiet=about_outbursts and (lowest_is_quiet or not labels),
    )


def _lowest_is_quiet(labels: Sequence[str], no_outburst: str | None) -> bool:
    if no_outburst and folded(no_outburst) in map(folded, labels[:1]):
        return True
    if no_outburst and folded(no_outburst) != NO_LEVEL:
        raise InputError(
            say(
                "{setting} must name the lowest of the levels: {labels}.",
                labels=labels,
                setting=Setting("no_outburst"),
            )
        )
    return bool(labels) and catalogue.means_no_outburst(labels[0])


def _word_for_none(labels: Sequence[str]) -> str:
    """A name for the blank outcomes, in the script of the other levels."""
    if _numeric(labels) and "0" not in labels:
        return "0"
    return "none" if all(label.isascii() for label in labels) else "无"


def blank_outcomes(target: Target, table: Table) -> Mask:
    return _blank(column_for(target, table))


def _blank(column: Column) -> Mask:
    return column.text.fill_null("").str.contains(_BLANK_OR_DASH).to_numpy()


def outcomes_of(target: Target, table: Table, blanks_quiet: bool = False) -> Floats:
    """Amounts or ranks, NaN where there is none. A level that the target lacks is refused."""
    outcomes = _ranks(target, table) if target.labels else _amounts(target, table)
    return np.where(blank_outcomes(target, table), 0.0, outcomes) if blanks_quiet else outcomes


def _amounts(target: Target, table: Table) -> Floats:
    amounts = values_of(target, table)
    if not target.about_outbursts or not np.isnan(amounts).any():
        return amounts
    # An outburst column that says 无 or "none" records a quiet face, not a gap.
    labels, places = distinct_labels(column_for(target, table))
    return np.where(np.array([*map(catalogue.means_no_outburst, labels), False])[places], 0.0, amounts)


def _ranks(target: Target, table: Table) -> Floats:
    column, outcomes = column_for(target, table), values_of(target, table)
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

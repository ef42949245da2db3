"""Which columns are a model's inputs, and in which direction each acts."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np

from outburst import catalogue
from outburst.arrays import Floats
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import HEADER, KEY, Setting, say
from outburst.model.inputs import values_of
from outburst.model.labels import distinct_labels, folded
from outburst.model.schema import Input, Target
from outburst.predictors.absent_levels import MOST_LEVELS
from outburst.reading import Column, Table
from outburst.training.options import FitOptions

_SIGNS: dict[str, Literal[-1, 0, 1]] = {"+": 1, "+1": 1, "1": 1, "-": -1, "-1": -1, "−": -1, "0": 0}


def candidate_columns(tables: Sequence[Table], target: Target, options: FitOptions) -> list[Column]:
    if options.columns:
        chosen = {(column := _anywhere(tables, name)).name: column for name in options.columns}
        if target.name in chosen:
            raise InputError(
                say("{column} is the target, so it cannot be an input too.", column=target.header)
            )
        return _in_fixed_order(chosen.values())
    columns = {
        column.name: column
        for table in reversed(tables)
        for column in table.columns
        if column.name != target.name
    }
    return _in_fixed_order(
        each for each in columns.values() if each.indicator and each.indicator.role == "input"
    )


def could_be_input(column: Column) -> bool:
    """An indicator, unknown numbers, or any other measurement; but no name, date or outcome."""
    if (indicator := column.indicator) is None:
        return column.kind == "number"
    return indicator.role == "input" or (indicator.role == "context" and bool(indicator.unit))


def _in_fixed_order(columns: Iterable[Column]) -> list[Column]:
    """The catalogue's, then by header, so that the order of the columns cannot change the model."""
    places = {key: place for place, key in enumerate(catalogue.INDICATORS)}
    return sorted(columns, key=lambda column: (places.get(column.key or "", len(places)), column.header))


def _anywhere(tables: Sequence[Table], name: str) -> Column:
    return next((table for table in tables if table.find(name) is not None), tables[0]).column(name)


def input_cells(quantity: Input, table: Table) -> Floats:
    return np.full(len(table), np.nan) if table.find(quantity.name) is None else values_of(quantity, table)


def as_input(
    tables: Sequence[Table], column: Column, target: Target, options: FitOptions, findings: list[Finding]
) -> Input:
    indicator = column.indicator
    direction: Any = indicator.direction if indicator and target.about_outbursts else 0
    for name, sign in options.directions.items():
        if _anywhere(tables, name).name == column.name:
            if folded(sign) not in _SIGNS:
                raise InputError(say('A direction is +, - or 0, not "{sign}".', sign=sign))
            direction = _SIGNS[folded(sign)]
    labels: list[str] = []
    if column.kind == "text" and not (indicator and indicator.role == "input"):
        found = [
            distinct_labels(cells)[0] for table in tables if (cells := table.find(column.name)) is not None
        ]
        labels = sorted({folded(label) for part in found for label in part})
        if len(labels) > MOST_LEVELS:
            problem = say(
                "{column} holds {count} different texts. An input has numbers, or {limit} labels at most.",
                column=column.header,
                count=len(labels),
                limit=MOST_LEVELS,
            )
            raise InputError(problem)
        labels = catalogue.order_levels(labels) or labels
        message = say(
            "{column} is text, and is numbered in this order: {labels}.", column=column.header, labels=labels
        )
        findings.append(Finding("coded", message, column=column.header))
    unit = indicator.unit if indicator else ""
    return Input(header=column.header, key=column.key, unit=unit, labels=tuple(labels), direction=direction)


def check_directions(tables: Sequence[Table], inputs: Sequence[Input], options: FitOptions) -> None:
    for name in options.directions:
        if _anywhere(tables, name).name not in {quantity.name for quantity in inputs}:
            raise InputError(
                say(
                    "{setting} names {column}, which is not an input. Add it to {second}.",
                    column=name,
                    setting=Setting("direction"),
                    second=Setting("columns"),
                )
            )


def refuse_no_inputs(table: Table, target: Target) -> None:
    raise InputError(
        say(
            "{file} has no recognised indicator that is at least 80% filled. Name the inputs with "
            "{setting}, or say what they are with {second}. Its numeric columns are: {columns}.",
            file=table.source,
            columns=[c.header for c in table.columns if c.kind == "number" and c.name != target.name],
            setting=Setting("columns"),
            second=Setting("map", KEY, of=HEADER),
        )
    )

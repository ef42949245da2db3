"""A model's inputs, found in a table by name."""

from collections.abc import Sequence

import numpy as np

from outburst import catalogue
from outburst.arrays import Floats, Ints
from outburst.errors import InputError
from outburst.language import HEADER, UNIT, Setting, say
from outburst.model.labels import folded, ranks
from outburst.model.schema import Card, Quantity
from outburst.reading import Column, ReadOptions, Table, read_records


def column_for(quantity: Quantity, table: Table) -> Column:
    column = table.find(quantity.name)
    if column is None:
        remedy = say("Add it, or give its column that header.")
        if quantity.key:
            remedy = say(
                "Add it, or point to it with {setting}.", setting=Setting("map", quantity.key, of=HEADER)
            )
        raise InputError(
            say(
                '{file} has no column for {title} ("{header}" in training). Its columns are: {headers}. '
                "{remedy}",
                file=table.source,
                title=quantity.title,
                header=quantity.header,
                headers=[column.header for column in table.columns],
                remedy=remedy,
            )
        )
    return column


def values_of(quantity: Quantity, table: Table) -> Floats:
    column = column_for(quantity, table)
    if quantity.labels:
        return ranks(column, quantity.labels)
    if quantity.key is None and column.indicator:
        # Trained before the catalogue knew this header, and so on its numbers as they are written.
        return read_records({"unknown": column.text}).columns[0].values
    return column.values


def input_values(inputs: Sequence[Quantity], table: Table) -> Floats:
    """One row a record and one column an input, in the catalogue's units, with NaN for gaps."""
    return np.column_stack([values_of(quantity, table) for quantity in inputs])


def fingerprints(X: Floats, y: Floats) -> Ints:
    """Forty bits for each record, to recognise later a row that the model was trained on."""
    # Single precision forgives the digits that a spreadsheet drops on saving.
    cells = np.nan_to_num(np.column_stack([X, y]).clip(-1e38, 1e38), nan=-3e38).astype("<f4") + np.float32(0)
    mixed = np.zeros(len(y), dtype=np.uint64)
    for column in cells.view("<u4").T:
        mixed = (mixed ^ column ^ (mixed >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(24)).astype(np.int64)


def check_remembered_units(card: Card, table: Table, options: ReadOptions) -> None:
    """Refuse a sheet that has changed its unit: 0.9 MPa read as 0.9 kPa would pass a dangerous face."""
    stated = {folded(name) for name in options.units or ()}
    for header, unit in card.units.items():
        column = table.find(header)
        if column is None or column.indicator is None or stated & {folded(column.header), column.key}:
            continue
        indicator = catalogue.INDICATORS[column.name]
        if column.unit != unit and folded(column.header) == folded(header):
            raise InputError(
                say(
                    'In training, "{header}" was read in {unit}, whatever its header says. Say '
                    "which unit it is in now with {setting}.",
                    header=column.header,
                    unit=unit,
                    setting=Setting("unit", UNIT, of=column.name),
                )
            )
        factor = float(indicator.convert(np.ones(1), unit)[0])
        if factor >= 0.5 or column.unit != unit or np.isnan(column.values).all():
            continue
        # Decided by which reading of the cells lies nearer, in ratio, to the values usual for the indicator.
        typical = np.mean(indicator.usual or indicator.possible)
        if (suspect := (column.values > 0) & (column.values < typical * np.sqrt(factor))).mean() >= 0.5:
            raise InputError(
                say(
                    "{place}: the model was trained with this column in {unit}, but these values "
                    "look like {other}. Say which with {setting}.",
                    place=table.place(column, int(suspect.argmax())),
                    unit=unit,
                    other=indicator.unit,
                    setting=Setting("unit", UNIT, of=column.name),
                )
            )

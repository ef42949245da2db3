"""Which points belong to one unit of evaluation."""

import numpy as np
import polars as pl

from outburst.arrays import Ints
from outburst.assessment.seams import Seams
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import say
from outburst.reading import Column, Table

MOST_UNITS = 2000


def group_points(table: Table, seams: Seams, findings: list[Finding]) -> list[tuple[str, Ints]]:
    """Each unit's name and row positions, in the sheet's order. No unit spans two mines or seams."""
    columns = [
        column for key in ("mine", "geological_unit", "evaluation_unit") if (column := table.find(key))
    ]
    # Without units, faces are the units, unless each point has a place name of its own.
    face = None if table.find("evaluation_unit") else table.find("face")
    if face and face.labels().forward_fill().n_unique() < len(table):
        columns.append(face)
    names = {f"name{at}": _names(table, column, findings) for at, column in enumerate(columns)}
    keys = {key: labels.str.replace_all(r"\s", "").str.to_lowercase() for key, labels in names.items()}
    frame = pl.DataFrame({**keys, "seam": seams.codes}).with_row_index()
    groups = frame.group_by([*keys, "seam"], maintain_order=True).agg("index")["index"]
    if len(groups) > MOST_UNITS:
        raise InputError(say("{name} names over {limit} units.", name=table.source, limit=MOST_UNITS))
    return [
        (" ".join(filter(None, (labels[rows[0]] for labels in names.values()))), np.array(rows))
        for rows in groups.to_list()
    ]


def _names(table: Table, column: Column, findings: list[Finding]) -> pl.Series:
    labels = column.labels()
    filled = labels.forward_fill()
    if (taken := (labels.is_null() & filled.is_not_null()).to_numpy()).any():
        message = say("{column}: blank cells are taken to repeat the cell above.", column=column.header)
        findings.append(Finding("filled_down", message, table.rows[taken], column.header, column.letter))
    return filled

"""Text cells as codes."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints
from outburst.reading import Column


def distinct_labels(column: Column) -> tuple[list[str], Ints]:
    """The labels in order of appearance, and each row's place among them: one past the last if blank."""
    cells = column.labels()
    labels = cells.drop_nulls().unique(maintain_order=True).to_list()
    places = cells.cast(pl.Enum(labels)).to_physical().cast(pl.Int64).fill_null(len(labels))
    return labels, places.to_numpy()


def folded(label: str) -> str:
    """One spelling for a label whatever its case and width."""
    return unicodedata.normalize("NFKC", label).strip().casefold()


def ranks(column: Column, order: Sequence[str]) -> Floats:
    """Each cell's place in ``order``; NaN if it is blank or not there."""
    known = {folded(label): rank for rank, label in enumerate(order)}
    labels, places = distinct_labels(column)
    return np.array([*(known.get(folded(label), np.nan) for label in labels), np.nan])[places]

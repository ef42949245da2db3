"""Which rows of a sheet are one test of one face."""

from dataclasses import replace

import numpy as np
import polars as pl

from outburst.arrays import Ints
from outburst.assessment.reasons import Reason
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import HEADER, Setting, Text, say
from outburst.reading import Column, Table
from outburst.reading.forms.labels import TEST_KEYS
from outburst.reading.grid import distinct, matching
from outburst.reading.places import NOWHERE, Places
from outburst.reading.table import FACE_READINGS
from outburst.rules import Rulebook
from outburst.rules.evidence import Evidence
from outburst.rules.verdicts import judge

FIRST_DEPTH = 2  # Readings begin with the second metre (Art. 89).
_TIME_OF_DAY = r"[T\s]*\d{1,2}:\d{2}.*$"


def number_faces(table: Table, by_face: bool | None, findings: list[Finding]) -> Ints | None:
    """A number for each test, or ``None`` when every row stands alone."""
    by_hole = any(map(table.find_all, ("hole", "hole_depth", "hole_length")))
    if not (by_hole if by_face is None else by_face):
        return None
    if by_face and not table.find_all("face"):
        raise InputError(
            say(
                "{setting} needs a column that names the face. Point to it with {second}.",
                setting=Setting("by_face"),
                second=Setting("map", "face", of=HEADER),
            )
        )
    # A sheet of holes that names no face is the record of one face.
    columns = [column for key in TEST_KEYS for column in table.find_all(key)]
    if columns:
        message = say(
            "Rows that share {columns} are judged together, by their worst readings. {setting} "
            "judges each alone.",
            columns=[column.header for column in columns],
            setting=Setting("by_row"),
        )
    else:
        message = say(
            "All rows are judged as the holes of one face. {setting} judges each alone.",
            setting=Setting("by_row"),
        )
    findings.append(Finding("by_face", message))
    names = [_names(table, column, findings) for column in columns]
    if table.places:
        names.append(pl.Series(table.places.repeats))
    return _numbered(names) if names else np.zeros(len(table), dtype=np.int64)


def number_holes(table: Table, faces: Ints | None) -> Ints | None:
    """A number for each hole of each face. With no hole column, a face's rows may all be one hole."""
    if faces is None:
        return None
    return _numbered(
        [pl.Series(faces), *(_filled_down(table, hole.labels()) for hole in table.find_all("hole"))]
    )


def missing_holes(table: Table, faces: Ints, holes: Ints) -> list[Reason]:
    """A hole that the sheet counts and does not list may have been the worst."""
    counts = table.find_all("hole_count")
    if not (counts and table.find_all("hole")):
        return []
    listed = np.bincount(faces[np.unique(holes, return_index=True)[1]])[faces]
    short = np.fmax.reduce([each.values for each in counts]) > listed
    message = say('"{header}" states more holes than are recorded.', header=counts[0].header)
    return [Reason("hole_incomplete", message, short)] if short.any() else []


def unmeasured_holes(table: Table, rules: Rulebook, evidence: Evidence, holes: Ints) -> list[Reason]:
    """A hole, or a metre of one, borrows no readings from its neighbours."""
    nowhere = np.zeros(len(table), dtype=bool)
    blank = ~np.logical_or.reduce([nowhere, *(~np.isnan(each.high) for each in evidence.readings.values())])
    if (depths := table.find("hole_depth")) is not None:
        blank &= ~(depths.values < FIRST_DEPTH)
    for column in (column for key in FACE_READINGS for column in table.find_all(key)):
        # 孔内有水 where other rows have this reading.
        if not (gaps := np.isnan(column.high)).all() and gaps.any():
            blank |= gaps & matching(column.text, r"\p{L}")
    by_hole = judge(replace(rules, rules=()), evidence.by_face(holes))
    lacking = blank | (evidence.circumstances["at_face"].where(bool) & ~by_hole.measured)
    if not lacking.any():
        return []
    rows: list[Text]
    if table.places:
        message = say("A hole or depth lacks readings of its own: {quote}.", quote="")
        rows = [_named(table, table.places, at) for at in np.flatnonzero(lacking).tolist()]
    else:
        message = say("The hole or depth in row {quote} lacks readings of its own.", quote="")
        rows = [str(row) for row in table.rows[lacking].tolist()]
    return [Reason("hole_incomplete", message, lacking, rows, (lacking.cumsum() - 1).clip(0))]


def _named(table: Table, places: Places, at: int) -> Text:
    """A form's row may have several holes, so there the cell is named."""
    for column in (column for key in FACE_READINGS for column in table.find_all(key)):
        if np.isnan(column.high[at]) and places.cells[column.letter][at] != NOWHERE:
            return table.place(column, at)
    return table.row_name(at)


def _names(table: Table, column: Column, findings: list[Finding]) -> pl.Series:
    """A number for each row's label, which two spellings of it share."""
    cells, codes = distinct(column.text)
    each_once = replace(column, text=pl.Series(cells, dtype=pl.String))
    spelt = _days(each_once) if column.key == "date" else each_once.labels()
    labels = spelt.str.replace_all(r"\s", "").str.to_lowercase().rank("dense").gather(codes)
    filled = _filled_down(table, labels)
    if (taken := (labels.is_null() & filled.is_not_null()).to_numpy()).any():
        message = say("{column}: blank cells are taken to repeat the cell above.", column=column.header)
        findings.append(Finding("filled_down", message, table.rows[taken], column.header, column.letter))
    return filled


def _filled_down(table: Table, labels: pl.Series) -> pl.Series:
    """Forms come filled in already, and one form borrows nothing from the one before."""
    return labels if table.places else labels.forward_fill()


def _days(column: Column) -> pl.Series:
    written = column.labels().str.replace(_TIME_OF_DAY, "")
    try:
        days = pl.Series(column.times()).dt.date().cast(pl.String)
    except InputError:
        # Whether the day or the month comes first does not change which dates are equal.
        return written
    return days.zip_with(days.is_not_null(), written)


def _numbered(names: list[pl.Series]) -> Ints:
    frame = pl.DataFrame({str(place): column for place, column in enumerate(names)})
    first_row = pl.int_range(pl.len()).alias("first")
    return frame.with_columns(first_row).select(pl.col("first").min().over(frame.columns))["first"].to_numpy()

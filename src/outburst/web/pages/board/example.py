"""The simulated board: five headings, each stopped at another point of its cycle."""

from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from outburst.files import Upload
from outburst.language import Text, say
from outburst.library.keywords import SiteKeywords
from outburst.report.sheets import csv_bytes
from outburst.simulation.headings import ANGLES, DEPTHS, MEASURE_ANGLES
from outburst.workflows.demo import heading_sheet
from outburst.workspace.changes import Change
from outburst.workspace.importing import submissions

_CHECK, _MEASURES = len(ANGLES) * len(DEPTHS), len(MEASURE_ANGLES)


class _Stop(NamedTuple):
    """``undone`` counts the rows of its last cycle that are still to come."""

    name: Text
    cycles: int
    undone: int = 0
    driven: float = 0.0


_STOPS = (
    _Stop(say("11021 haulage roadway"), 9, driven=2.4),
    _Stop(say("11032 return airway"), 9, undone=_CHECK),
    _Stop(say("12010 haulage roadway"), 9, undone=_CHECK + _MEASURES),
    _Stop(say("12043 return airway"), 8, driven=7.0),
    _Stop(say("13050 haulage roadway"), 16, driven=1.6),
)


def add_simulated_faces(change: Change) -> None:
    file = Upload("simulated.csv", csv_bytes(pl.concat(_sheet(*pair) for pair in enumerate(_STOPS))))
    ((_, entries, evidence),) = submissions([file], SiteKeywords(), change.before.rules)
    change.take_in(entries, evidence)
    for face, stop in zip(change.result.ledger(simulated=True).faces, _STOPS, strict=True):
        if stop.driven:
            change.drive(face.lines[-1].test.number, stop.driven)


def _sheet(seed: int, stop: _Stop) -> pl.DataFrame:
    """Its last cycle is yesterday's, so that a test entered today comes next."""
    sheet = heading_sheet(seed, stop.cycles, str(stop.name))
    days = pl.nth(1).str.to_date()
    moved = days + (date.today() - timedelta(days=1) - days.max())
    return sheet.with_columns(moved.cast(pl.String)).head(len(sheet) - stop.undone)

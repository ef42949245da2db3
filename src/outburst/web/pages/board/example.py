"""The simulated board: five headings at different points of the cycle, and two that near a fault."""

from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from outburst.files import Upload
from outburst.language import Text, say
from outburst.library.keywords import SiteKeywords
from outburst.records.faces import Face
from outburst.report.sheets import csv_bytes
from outburst.rules.design import FaceDesign, Geology
from outburst.simulation.approach import simulate_geology
from outburst.simulation.headings import ANGLES, DEPTHS, MEASURE_ANGLES
from outburst.workflows.demo import approach_design, approach_sheet, heading_sheet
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
# One has failed its test. The other has so many still to come, and only its warning shows where it is going.
_APPROACHES = ((say("14060 haulage roadway"), 0), (say("15070 return airway"), 2))


def add_simulated_faces(change: Change) -> None:
    _take_in(change, pl.concat(_sheet(*pair) for pair in enumerate(_STOPS)))
    for face, stop in zip(change.result.ledger(simulated=True).faces, _STOPS, strict=True):
        if stop.driven:
            change.drive(face.lines[-1].test.number, stop.driven)
        ground = Geology(simulate_geology()[0]["values"], date=date.today() - timedelta(days=30))
        change.declare(Face(design=FaceDesign(names=(str(stop.name),), geology=(ground,)), simulated=True))
    for name, tests_to_come in _APPROACHES:
        tests = len(approach_sheet("", date.today())) // _CHECK - tests_to_come
        first_day = date.today() - timedelta(days=tests)
        change.declare(Face(design=approach_design(str(name), first_day), simulated=True))
        _take_in(change, approach_sheet(str(name), first_day).head(tests * _CHECK))


def _take_in(change: Change, sheet: pl.DataFrame) -> None:
    file = Upload("simulated.csv", csv_bytes(sheet))
    ((_, entries, evidence),) = submissions([file], SiteKeywords(), change.before.rules)
    change.take_in(entries, evidence)


def _sheet(seed: int, stop: _Stop) -> pl.DataFrame:
    """Its last cycle is yesterday's, so that a test entered today comes next."""
    sheet = heading_sheet(seed, stop.cycles, str(stop.name))
    days = pl.nth(1).str.to_date()
    moved = days + (date.today() - timedelta(days=1) - days.max())
    return sheet.with_columns(moved.cast(pl.String)).head(len(sheet) - stop.undone)

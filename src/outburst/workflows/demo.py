"""The main job on simulated records, which are written out to serve as templates."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from outburst import catalogue
from outburst.errors import InputError
from outburst.files import read_source
from outburst.language import current_language, say
from outburst.simulation import simulate_faces

PAST_ROWS, NEW_ROWS = 400, 12
FIRST_DAY, LIMIT_MB = "2024-01-01", 100
_SIMULATED = re.compile('"simulated":true|class="simulated"|,(simulated|模拟)\n'.encode())


@dataclass(frozen=True)
class ExampleSheets:
    past: pl.DataFrame
    new: pl.DataFrame


def example_sheets(seed: int = 0) -> ExampleSheets:
    """Past records with outcomes, and new faces without, headed in the current language."""
    faces = simulate_faces(PAST_ROWS + NEW_ROWS, seed)
    frame = pl.DataFrame({_header(key): values for key, values in faces.items()})
    names = pl.Series(_header("face"), [f"F{number:03}" for number in range(1, len(frame) + 1)])
    days = np.datetime64(FIRST_DAY) + np.arange(len(frame)).astype("timedelta64[D]")
    dates = pl.Series(_header("date"), days).cast(pl.String)
    # Every row is marked, so that the mark goes when a user replaces the rows, and only then.
    frame = frame.select(names, dates, pl.all(), pl.lit(str(say("simulated"))).alias(_header("source")))
    return ExampleSheets(frame.head(PAST_ROWS), frame.tail(NEW_ROWS).drop(_header("intensity")))


def _header(key: str) -> str:
    indicator = catalogue.INDICATORS[key]
    name = str(indicator.name) if current_language() == "zh" else key
    return f"{name} ({indicator.unit})" if indicator.unit else name


def protect_own_work(sheets: Mapping[Path, pl.DataFrame], results: Sequence[Path]) -> None:
    """The demo replaces its own files, but not a template that the user has changed, or real results."""
    changed = [path for path, frame in sheets.items() if path.exists() and not _holds(path, frame)]
    real = [
        path
        for path in results
        if path.exists() and not _SIMULATED.search(read_source(path, LIMIT_MB).content)
    ]
    if kept := changed + real:
        raise InputError(
            say("{path} is not this demo's file. Choose another folder with --out.", path=str(kept[0]))
        )


def _holds(path: Path, frame: pl.DataFrame) -> bool:
    # The headers and the last column follow the language, and may differ.
    lines = read_source(path, LIMIT_MB).content.decode(errors="replace").splitlines()[1:]
    written = frame.write_csv(include_header=False).splitlines()
    return [line.rpartition(",")[0] for line in lines] == [line.rpartition(",")[0] for line in written]

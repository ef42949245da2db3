"""The main job on simulated records, which are written out to serve as templates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from outburst import catalogue
from outburst.errors import InputError
from outburst.files import read_source
from outburst.language import LANGUAGES, current_language, say, speaking
from outburst.records.entries import KIND_NAMES
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.design import FaceDesign, Geology, Opening, Structure
from outburst.simulation import simulate_faces, simulate_heading
from outburst.simulation.approach import FAULT, simulate_approach, simulate_geology
from outburst.simulation.district import simulate_district

PAST_ROWS, NEW_ROWS = 400, 12
FIRST_DAY, LIMIT_MB = "2024-01-01", 100
HEADING_FILE, HEADING_CYCLES = "heading.csv", 16
APPROACH_FILE, APPROACH_RULES = "approach.csv", "approach.toml"
APPROACH_NAME, APPROACH_DAY = say("No. 2 haulage roadway"), date(2024, 4, 1)
REGION_FILES = ("region_points.csv", "region_outbursts.csv")
_STAGED = {
    "gas_pressure": say("original gas pressure (MPa)"),
    "gas_content": say("original gas content (m³/t)"),
    "residual_content": say("residual gas content (m³/t)"),
}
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


def region_sheets(seed: int = 0) -> dict[str, pl.DataFrame]:
    """A district's points and its register of outbursts, by file name."""
    points, events = simulate_district(seed)
    layouts = {state.value: str(state.wording) for state in CIRCUMSTANCES["layout"].states}
    points = [
        point | {"layout": layouts[point["layout"]], "structural_zone": str(say("no"))} for point in points
    ]
    sheets = {}
    for name, records in zip(REGION_FILES, (points, events), strict=True):
        frame = pl.DataFrame(records, infer_schema_length=None).with_columns(
            source=pl.lit(str(say("simulated")))
        )
        sheets[name] = frame.rename(lambda key: str(_STAGED[key]) if key in _STAGED else _header(key))
    return sheets


def heading_sheet(seed: int = 0, cycles: int = HEADING_CYCLES, name: str | None = None) -> pl.DataFrame:
    """A heading's tests, with a row for each hole and depth."""
    return _tests_sheet(simulate_heading(cycles, seed), name or str(say("No. 1 haulage roadway")))


def approach_sheet(name: str, first_day: date, seed: int = 0) -> pl.DataFrame:
    """The tests of a heading whose warning rises as it nears a fault. The last of them fails."""
    return _tests_sheet(simulate_approach(first_day, seed), name)


def approach_design(name: str, first_day: date) -> FaceDesign:
    """That heading's set-up, with its geology as it was measured a week before."""
    measured = first_day - timedelta(days=7)
    return FaceDesign(
        names=(name,),
        opening=Opening("clear"),
        structures=(Structure(FAULT, str(say("fault F3"))),),
        geology=tuple(Geology(**each, date=measured) for each in simulate_geology()),
    )


def approach_rules() -> bytes:
    """The same set-up as a rule file."""
    design = approach_design(str(APPROACH_NAME), APPROACH_DAY)
    lines = [f"# {say('simulated')}", "format = 2"]
    lines += [f'{key} = "{say("simulated")}"' for key in ("edition", "source", "approved_by")]
    lines += ["", "[[faces]]", f'names = ["{design.names[0]}"]', 'opening = { result = "clear" }']
    for fault in design.structures or ():
        lines += ["", "[[faces.structures]]", f"chainage = {fault.chainage}", f'name = "{fault.name}"']
    for each in design.geology or ():
        values = ", ".join(f"{key} = {value:g}" for key, value in each.values.items())
        lines += [
            "",
            "[[faces.geology]]",
            f"start = {each.start}",
            f"end = {each.end}",
            f"date = {each.date}",
        ]
        lines.append(f"values = {{ {values} }}")
    return "\n".join([*lines, ""]).encode()


def _tests_sheet(records: list[dict[str, Any]], name: str) -> pl.DataFrame:
    frame = pl.DataFrame(records, infer_schema_length=None)
    kinds = {kind: str(title) for kind, title in KIND_NAMES.items()}
    face = pl.lit(name).alias("face")
    frame = frame.with_columns(pl.col("kind").replace(kinds), source=pl.lit(str(say("simulated"))))
    return frame.select(face, pl.all()).rename(_header)


def templates(seed: int) -> dict[str, pl.DataFrame]:
    sheets = example_sheets(seed)
    return {
        "past_records.csv": sheets.past,
        "new_faces.csv": sheets.new,
        HEADING_FILE: heading_sheet(seed),
        APPROACH_FILE: approach_sheet(str(APPROACH_NAME), APPROACH_DAY, seed),
    } | region_sheets(seed)


def _header(key: str) -> str:
    indicator = catalogue.INDICATORS[key]
    name = str(indicator.name) if current_language() == "zh" else key
    return f"{name} ({indicator.unit})" if indicator.unit else name


def protect_own_work(folder: Path, seed: int, results: Sequence[Path]) -> None:
    """The demo replaces its own files, but not a template that the user has changed, or real results."""
    written: dict[Path, list[bytes]] = {}
    for language in LANGUAGES:
        with speaking(language):
            for name, frame in templates(seed).items():
                written.setdefault(folder / name, []).append(frame.write_csv(include_header=False).encode())
            written.setdefault(folder / APPROACH_RULES, []).append(approach_rules().split(b"\n", 1)[1])
    changed = [
        path
        for path, own in written.items()
        if path.exists() and _rows_of(path) not in map(bytes.splitlines, own)
    ]
    real = [
        path
        for path in results
        if path.exists() and not _SIMULATED.search(read_source(path, LIMIT_MB).content)
    ]
    if kept := changed + real:
        raise InputError(
            say("{path} is not this demo's file. Choose another folder with --out.", path=str(kept[0]))
        )


def _rows_of(path: Path) -> list[bytes]:
    return read_source(path, LIMIT_MB).content.splitlines()[1:]

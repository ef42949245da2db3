"""Simulated readings, written as a monitoring system writes its upload files."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

MINE_CODE, MINE_NAME = "000000000000", "模拟矿井 (simulated)"


def write_upload_files(
    folder: Path, times: Sequence[datetime], readings: Mapping[tuple[str, str], Sequence[float]]
) -> list[Path]:
    """One file for each time. ``readings`` has the % CH4 at each time, by point code and location."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for at, time in enumerate(times):
        stamp = f"{time:%Y-%m-%d %H:%M:%S}"
        records = [
            f"{code};激光甲烷;{location};{values[at]:.2f};%CH4;0;{stamp}"
            for (code, location), values in readings.items()
        ]
        paths.append(folder / f"{MINE_CODE}_CDSS_{time:%Y%m%d%H%M%S}.txt")
        paths[-1].write_text("~".join([f"{MINE_CODE};{MINE_NAME};{stamp}", *records, "||"]), encoding="utf-8")
    return paths

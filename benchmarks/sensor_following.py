"""The share of a core that following a folder of upload files takes, and whether it grows with the folder.

    python benchmarks/sensor_following.py [--sensors 200] [--old-files 0 100000]

The readings and the clock are simulated, so the figures are processor seconds over simulated seconds. Each
run polls every second, gets a file every 30 seconds, and starts from four hours of kept readings.
"""

import argparse
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from outburst.sensors.archive import FILE_NAME
from outburst.sensors.moments import milliseconds
from outburst.simulation.uploads import write_upload_files
from outburst.workflows.watch import WatchOptions
from outburst.workflows.watch_folder import following, keep_uploads

START, STEP = datetime(2025, 3, 4, 8), 30
KEPT_FILES, LIVE_FILES = 480, 20


def write(folder, sensors, steps):
    random = np.random.default_rng(steps[0])
    readings = {
        (f"52000001000101MN0001{number:08}", f"{2100 + number}工作面"): random.normal(0.3, 0.02, len(steps))
        for number in range(sensors)
    }
    write_upload_files(folder, [START + timedelta(seconds=STEP * step) for step in steps], readings)


def add_old_files(folder, count):
    """They stand for an earlier year. Once read, a file's content no longer matters."""
    for step in range(1, count + 1):
        name = f"000000000000_CDSS_{START - timedelta(seconds=STEP * step):%Y%m%d%H%M%S}.txt"
        (folder / name).write_bytes(b"||")


def measure(folder, workspace, sensors, first_step):
    """Processor seconds to start, and the share of a core from then on."""
    with following(folder, WatchOptions(), workspace=workspace) as follower:
        began = time.process_time()
        follower.start(milliseconds(START) + 1000 * STEP * first_step)
        starting, spent = time.process_time() - began, 0.0
        assert not follower.waiting
        for step in range(first_step, first_step + LIVE_FILES):
            write(folder, sensors, [step])
            began = time.process_time()
            for second in range(STEP):
                follower.step(milliseconds(START) + 1000 * (STEP * step + second))
            spent += time.process_time() - began
        assert follower.arrivals.points.newest_file == milliseconds(START) + 1000 * STEP * step
    return starting, spent / (LIVE_FILES * STEP)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sensors", type=int, default=200)
    parser.add_argument("--old-files", type=int, nargs="+", default=[0, 100_000])
    given = parser.parse_args()
    print("| Files | First reading, s | Restart, s | Share of a core | Kept, MB |\n|---|---|---|---|---|")
    for old_files in given.old_files:
        with tempfile.TemporaryDirectory() as scratch:
            folder, workspace = Path(scratch, "uploads"), Path(scratch, "workspace")
            write(folder, given.sensors, range(KEPT_FILES))
            add_old_files(folder, old_files)
            began = time.process_time()
            keep_uploads(folder, workspace)
            first = time.process_time() - began
            restart, share = measure(folder, workspace, given.sensors, KEPT_FILES)
            size = (workspace / FILE_NAME).stat().st_size / 2**20
            print(
                f"| {old_files + KEPT_FILES:,} | {first:.1f} | {restart:.1f} | {share:.1%} | {size:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

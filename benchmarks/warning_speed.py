"""The board with a model, geology at every face, and sensors, in one process and without a socket.

    python benchmarks/warning_speed.py [--tests 30000] [--working 20]

All is simulated. The ``working`` faces have three sensors each, with a day's readings. Times are of the
processor.
"""

import argparse
import statistics
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl
from board_speed import CYCLES, REPEATS, heading, opened, seconds

import outburst
from outburst.simulation import simulate_faces
from outburst.simulation.approach import simulate_geology
from outburst.simulation.uploads import write_upload_files
from outburst.workflows.watch_folder import keep_uploads

PAGES = ("/", "/board/revision", "/learn/drift", "/api/faces", "/faces/1", "/faces/1/chart", "/learn")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=30_000)
    parser.add_argument("--working", type=int, default=20)
    options, headings, count = parser.parse_args(), [], 0
    while count < options.tests:
        headings.append(heading(len(headings), CYCLES))
        count += headings[-1].select("date", "kind").n_unique()
    mild = simulate_geology()[0]["values"]
    geology = [
        {
            "values": mild | {"depth": 480 + step},
            "start": 100 * step,
            "end": 100 * step + 100,
            "date": "2024-01-01",
        }
        for step in range(25)
    ]
    with tempfile.TemporaryDirectory() as folder:
        http, sensors = opened(folder), []
        for place, name in enumerate(each["face"][0] for each in headings):
            own = [f"{name}迎头{number}" for number in range(3) if place < options.working]
            http.post("/api/faces", json={"face": {"names": [name], "geology": geology, "sensors": own}})
            sensors += own
        http.post("/api/tests", files={"file": ("ledger.csv", pl.concat(headings).write_csv().encode())})
        model = outburst.train(pl.DataFrame(simulate_faces(400))).model
        chosen = http.post("/api/models", files={"file": model.content}).json()["id"]
        http.post("/board/model", data={"model": chosen})
        times = [datetime.now() - timedelta(minutes=minutes) for minutes in range(1440, -1, -1)]
        rng = np.random.default_rng(0)
        readings = {(f"A{at}", name): rng.normal(0.3, 0.02, len(times)) for at, name in enumerate(sensors)}
        write_upload_files(Path(folder) / "uploads", times, readings)
        keep_uploads(Path(folder) / "uploads", Path(folder))
        print(f"{count} tests at {len(headings)} faces, with {len(sensors)} sensors")
        for page in PAGES:
            taken = [seconds(http.get, page) for _ in range(REPEATS)]
            print(f"{page}: {statistics.median(taken):.3f} s; the worst of {REPEATS}, {max(taken):.3f} s")


if __name__ == "__main__":
    main()

"""The book with many saved tests, in one process and without a socket.

    python benchmarks/board_speed.py times [--tests 30000]
    python benchmarks/board_speed.py size [--faces 4] [--days 365]

The tests are simulated, with a row for each hole and depth. Times are of the processor, on all threads.
"""

import argparse
import io
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

import polars as pl
from starlette.testclient import TestClient

from outburst.simulation import simulate_heading
from outburst.web.app import create_app

CYCLES, REPEATS = 300, 5


def heading(number: int, cycles: int) -> pl.DataFrame:
    rows = pl.DataFrame(simulate_heading(cycles, number), infer_schema_length=None)
    return rows.with_columns(face=pl.lit(f"{11010 + 10 * number}运输巷"))


def opened(folder: str) -> TestClient:
    return TestClient(create_app(Path(folder)), base_url="http://localhost")


def seconds(request: Callable, *arguments: object, **keywords: object) -> float:
    start = time.process_time()
    answer = request(*arguments, **keywords)
    assert answer.status_code < 400, answer.text
    return time.process_time() - start


def typed(day: date, chainage: float) -> dict[str, object]:
    """The grid of the first face's next prediction."""
    grid = {"at": 1, "face": "11010运输巷", "kind": "prediction", "date": str(day), "chainage": chainage}
    for at, angle in enumerate((-25, 0, 25)):
        grid |= {f"hole.{at}.hole_length": 10, f"hole.{at}.hole_angle": angle, f"hole.{at}.hole_dip": 0}
        for depth in range(2, 11):
            grid |= {f"reading.{at}.{depth}.cuttings": 3, f"reading.{at}.{depth}.k1": 0.2}
    return grid


def times(tests: int) -> None:
    headings, count = [], 0
    while count < tests:
        headings.append(heading(len(headings), CYCLES))
        count += headings[-1].select("date", "kind").n_unique()
    file = {"file": ("ledger.csv", pl.concat(headings).write_csv().encode())}
    first_test = headings[0].filter(date=headings[0]["date"][0], kind="prediction")
    last_day, last_chainage = date.fromisoformat(headings[0]["date"][-1]), headings[0]["chainage"][-1]
    print(f"{count} tests at {len(headings)} faces")
    with tempfile.TemporaryDirectory() as folder:
        print(f"import: {seconds(opened(folder).post, '/api/tests', files=file):.1f} s")
        start = time.process_time()
        http = opened(folder)
        http.get("/")
        print(f"start, and the first board: {time.process_time() - start:.1f} s")
        taken: dict[str, list[float]] = {}
        for later in range(1, REPEATS + 1):
            test = first_test.with_columns(
                date=pl.lit(str(last_day + timedelta(later))), chainage=last_chainage + 5 * later
            )
            for step, took in {
                "a save": seconds(http.post, "/api/tests", json={"rows": test.to_dicts()}),
                "the board, after a save": seconds(http.get, "/"),
                "the new form": seconds(http.get, f"/api/tests/{count + later}/form"),
                "the face's page": seconds(http.get, "/faces/1"),
                "the form's page": seconds(http.get, f"/tests/{count + later}"),
            }.items():
                taken.setdefault(step, []).append(took)
        for later in range(REPEATS + 1, 2 * REPEATS + 1):
            grid = typed(last_day + timedelta(later), last_chainage + 5 * later)
            for step, address in (("a typed decision", "/enter/decision"), ("a typed save", "/enter/save")):
                taken.setdefault(step, []).append(
                    seconds(http.post, address, data=grid, follow_redirects=False)
                )
    for step, each in taken.items():
        print(f"{step}: {statistics.median(each):.3f} s; the worst of {REPEATS}, {max(each):.3f} s")


def size(faces: int, days: int) -> None:
    """One workbook holds every face's tests so far, and is imported each day."""
    year = pl.concat([heading(number, days) for number in range(faces)]).sort("date", maintain_order=True)
    with tempfile.TemporaryDirectory() as folder:
        http = opened(folder)
        for day in year["date"].unique(maintain_order=True):
            workbook = io.BytesIO()
            year.filter(pl.col("date") <= day).write_excel(workbook)
            took = seconds(http.post, "/api/tests", files={"file": ("ledger.xlsx", workbook.getvalue())})
        tests = len(http.get("/api/tests").json()["tests"])
        megabytes = sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6
    print(f"{days} daily imports, {tests} tests: {megabytes:.1f} MB; the last import took {took:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["times", "size"])
    parser.add_argument("--tests", type=int, default=30_000)
    parser.add_argument("--faces", type=int, default=4)
    parser.add_argument("--days", type=int, default=365)
    options = parser.parse_args()
    if options.measure == "times":
        times(options.tests)
    else:
        size(options.faces, options.days)


if __name__ == "__main__":
    main()

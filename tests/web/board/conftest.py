import csv
import io

import pytest

FACE = "21051运输巷"


def _test(day, chainage, kind="prediction", k1=0.2, **more):
    """Three holes of 10 m at 0° and ±25°, which allow 7.0 m. ``k1`` is that of hole 2 at 6 m."""
    stated = {"face": FACE, "date": f"2024-03-{day:02}", "chainage": chainage, "kind": kind}
    if kind == "measures":
        holes = [{"hole": n, "hole_length": 13, "hole_angle": a} for n, a in ((1, -30), (2, 0), (3, 30))]
    else:
        holes = [
            {"hole": n, "hole_angle": angle, "hole_depth": depth, "cuttings": 3.0}
            | {"k1": k1 if (n, depth) == (2, 6) else None if depth % 2 else 0.2}
            for n, angle in ((1, -25), (2, 0), (3, 25))
            for depth in range(2, 11)
        ]
    return [stated | {"hole_dip": 0} | hole | more for hole in holes]


@pytest.fixture
def rows_of():
    return _test


@pytest.fixture
def quiet(rows_of):
    """Three clear predictions: the first lacks a previous cycle, and the others allow 7.0 m."""
    return [*rows_of(1, 100), *rows_of(2, 107), *rows_of(3, 114)]


@pytest.fixture
def as_csv():
    def written(rows, footer=""):
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
        return (text.getvalue() + footer).encode()

    return written


@pytest.fixture
def bring(client, as_csv):
    """Imports rows as a file, and gives what became of each test."""

    def imported(rows, name="ledger.csv", footer="", **options):
        content = rows if isinstance(rows, bytes) else as_csv(rows, footer)
        answer = client.post("/api/tests", files={"file": (name, content)}, data=options)
        assert answer.status_code == 200, answer.text
        return [test["outcome"] for test in answer.json()["files"][0]["tests"]]

    return imported


@pytest.fixture
def state(client):
    def of_the_face(http=client):
        (face,) = http.get("/api/faces").json()["faces"]
        return face["owed"], face["remaining"]

    return of_the_face

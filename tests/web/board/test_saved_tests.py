import io
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from outburst.web.app import create_app


def test_a_correction_is_a_new_record_and_marks_the_later_decisions(client, bring, quiet, rows_of, state):
    bring(quiet)
    corrected = {"rows": rows_of(2, 107, k1=0.55)}
    assert client.post("/api/tests/2/correction", json=corrected).status_code == 422
    answer = client.post("/api/tests/2/correction", json=corrected | {"reason": "misread"}).json()
    assert [(each["owed"], each["reason"]) for each in answer["versions"]] == [
        ("nothing", ""),
        ("measures", "misread"),
    ]
    tests = sorted(client.get("/api/tests").json()["tests"], key=lambda test: test["number"])
    assert [(test["decision"], test["changed"]) for test in tests[1:]] == [
        ("measures", False),
        ("measures", True),
    ]
    assert "Changed; was May advance, 7.0 m" in client.get("/faces/1").text
    assert "has changed since the test was saved" in client.get("/api/tests/3/form").text
    assert "misread" in client.get("/tests/2").text
    sheet = openpyxl.load_workbook(io.BytesIO(client.get("/api/tests.xlsx").content)).active
    assert ("Decision changed", None, None, "yes") in sheet.iter_cols(values_only=True)
    assert (bring(quiet)[1], state()) == ("superseded", ("measures", 0.0))


def test_the_advance_adds_up_and_an_overrun_is_flagged(client, bring, quiet, state):
    bring(quiet)

    def drive(number=3, **body):
        return client.post(f"/api/tests/{number}/advance", json=body)

    drive(metres=2.4)
    client.post("/faces/3/advance", data={"metres": "２。４"})
    assert state() == ("nothing", 2.2)
    assert [drive(2, metres=1).status_code, drive(metres=-1).status_code, drive(total=1).status_code] == [
        409,
        422,
        422,
    ]
    assert client.post("/faces/3/advance", data={"metres": "nan"}).status_code == 422
    assert client.post("/api/tests/3/withdrawal", json={"reason": "twice"}).status_code == 422
    assert drive(metres=3).json()["test"]["overrun"] == 0.8
    assert state() == ("test", 0.0)
    assert drive(total=4.8, reason="another face's").json()["face"]["remaining"] == 2.2


def test_metres_come_on_top_of_what_an_advance_report_shows(client, bring, quiet, state):
    bring([*quiet, {"face": quiet[0]["face"], "date": "2024-03-04", "chainage": 118, "advance": 1}])
    assert state() == ("nothing", 3.0)
    client.post("/api/tests/3/advance", json={"metres": 2})
    assert state() == ("nothing", 1.0)


def test_a_withdrawn_test_is_kept_and_does_not_come_back_with_its_file(client, bring, quiet, rows_of, state):
    rows = [*quiet, *rows_of(4, 114, k1=0.9)]
    bring(rows)
    assert client.post("/api/tests/4/withdrawal", json={"reason": "never made"}).json()["test"] is None
    assert (bring(rows)[-1], state()) == ("superseded", ("nothing", 7.0))
    assert 'href="/tests/4"' in client.get("/faces/1").text
    assert "never made" in client.get("/tests/4").text


def test_a_test_dated_in_the_future_is_held(bring, quiet, rows_of, state):
    bring([*quiet, *rows_of(4, 121, date="2099-03-04")])
    assert state() == ("records", 0.0)


def test_two_servers_on_one_workspace_see_each_others_tests(connect, tmp_path, bring, quiet, rows_of, state):
    other = connect(create_app(tmp_path / "workspace"))
    bring(quiet)
    assert state(other) == ("nothing", 7.0)
    other.post("/api/tests", json={"rows": rows_of(4, 121, k1=0.5)})
    assert state() == ("measures", 0.0)


@pytest.mark.parametrize("table", ["records", "forms"])
def test_the_tables_are_append_only(client, tmp_path, bring, quiet, table):
    bring(quiet)
    client.post("/api/tests/3/advance", json={"metres": 1})
    with closing(sqlite3.connect(tmp_path / "workspace" / "workspace.sqlite")) as connection:
        for statement in (
            "DELETE FROM {0}",
            "UPDATE {0} SET number = 99",
            "REPLACE INTO {0} SELECT * FROM {0}",
        ):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                connection.execute(statement.format(table))


def test_a_released_workspace_takes_tests_and_keeps_its_history(connect, tmp_path, quiet, state):
    with closing(sqlite3.connect(tmp_path / "workspace.sqlite")) as connection:
        connection.executescript((Path(__file__).parents[1] / "workspace_v1.sql").read_text(encoding="utf-8"))
    http = connect(create_app(tmp_path))
    http.post("/api/tests", json={"rows": quiet})
    assert state(http) == ("nothing", 7.0)
    assert http.get("/history/1").status_code == 200
    assert http.get("/?reading.k1=0.6", follow_redirects=False).headers["location"] == "/face?reading.k1=0.6"


def test_simulated_faces_never_mix_with_real_ones(client, bring, quiet, rows_of, state):
    assert "Show the simulated example" in client.get("/").text
    shown = client.post("/simulated").text
    assert 'class="simulated"' in shown and shown.count('class="face-row') == 7
    faces = client.get("/api/faces?simulated=true").json()["faces"]
    assert [face["owed"] for face in faces[:5]] == ["nothing", "effect_check", "measures", "test", "nothing"]
    assert 'class="simulated"' in client.get("/api/tests/1/form").text
    bring([*quiet, *rows_of(4, 121, k1=0.6)])
    cleared = [*rows_of(5, 121, "measures"), *rows_of(6, 121, "effect_check")]
    bring([row | {"source": "simulated"} for row in cleared])
    assert state() == ("measures", 0.0)
    assert 'class="simulated"' not in client.get("/").text


def test_a_model_adds_its_warning_and_changes_no_decision(client, model_id, bring, quiet, state):
    bring(quiet)
    assert "edge-green" in client.get("/").text
    client.post("/board/model", data={"model": model_id})
    (face,) = client.get("/api/faces").json()["faces"]
    assert (face["warning"], state()) == ("amber", ("nothing", 7.0))
    assert "edge-amber" in client.get("/").text
    assert model_id in client.get("/api/tests/3/form").text


def test_a_users_text_stays_text(client, bring, rows_of):
    markup = "=<img src=x>"
    bring(rows_of(1, 100, face=markup, shift=markup, notes=markup), "<img src=x>.csv")
    client.post("/api/tests/1/correction", json={"rows": rows_of(1, 100, face=markup), "reason": markup})
    for address in ("/", "/faces/1", "/tests/1", "/tests/1/correct", "/enter?face=1", "/api/tests/1/form"):
        text = client.get(address).text
        assert "&lt;img src=x" in text and "<img src=x" not in text

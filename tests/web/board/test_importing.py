import io
from pathlib import Path

import polars as pl
import pytest

import outburst
from outburst.language import speaking
from outburst.web.app import create_app

FORMS = sorted((Path(__file__).parents[2] / "cycles" / "forms").iterdir())
DECIDED = (
    "face",
    "date",
    "kind",
    "verdict",
    "decision",
    "allowed_advance",
    "overrun",
    "next_reaches",
    "reasons",
)


@pytest.mark.parametrize("path", FORMS, ids=lambda path: path.name)
def test_the_store_decides_as_the_command_does(client, path):
    with speaking("zh"):
        expected = outburst.ledger(path).to_json()
    file = {"file": (path.name, path.read_bytes())}
    assert client.post("/api/ledger?lang=zh", files=file).json() == expected
    assert client.get("/api/faces").json()["faces"] == []
    client.post("/api/tests", files=file)
    again = client.post("/api/tests", files=file).json()["files"][0]["tests"]
    assert {test["outcome"] for test in again} == {"known"}
    stored = client.get("/api/tests?lang=zh").json()["tests"]
    assert [[test[key] for key in DECIDED] for test in stored] == [
        [test[key] for key in DECIDED] for test in expected["tests"]
    ]


def test_a_workbook_that_has_grown_or_was_saved_again_adds_nothing_twice(bring, quiet, rows_of, state):
    assert bring(quiet) == ["added"] * 3
    grown, saved_again = [*quiet, *rows_of(4, 121)], io.BytesIO()
    assert bring(grown) == ["known"] * 3 + ["added"]
    frame = pl.DataFrame(grown).rename({"cuttings": "钻屑量 S (kg/m)"})
    frame.select(frame.columns[::-1]).write_excel(saved_again, position="A3")
    assert bring(saved_again.getvalue(), "copy.xlsx") == ["known"] * 4
    assert state() == ("nothing", 7.0)


def test_several_files_take_the_answers_about_their_own_headers(client, as_csv, quiet, rows_of, state):
    later = [
        {"甲" if key == "k1" else key: cell for key, cell in row.items()} for row in rows_of(4, 121, k1=0.6)
    ]
    files = [("file", ("a.csv", as_csv(quiet))), ("file", ("b.csv", as_csv(later)))]
    assert client.post("/api/tests", files=files, data={"map": "乙=k1"}).status_code == 422
    assert client.post("/api/tests", files=files, data={"map": "甲=k1", "dry_run": "true"}).json()["faces"]
    assert client.get("/api/faces").json()["faces"] == []
    client.post("/api/tests", files=files, data={"map": "甲=k1"})
    assert state() == ("measures", 0.0)


@pytest.mark.parametrize(
    ("right", "expected", "count"),
    [("imported", ("measures", 0.0), 3), ("saved", ("nothing", 7.0), 3), ("both", ("measures", 0.0), 4)],
)
def test_a_differing_test_holds_the_face_until_it_is_settled(
    client, bring, quiet, rows_of, state, right, expected, count
):
    bring(quiet)
    altered = [*rows_of(1, 100), *rows_of(2, 107), *rows_of(3, 114, k1=0.7)]
    assert bring(altered) == ["known", "known", "differs"]
    assert bring(altered) == ["known"] * 3
    assert state() == ("measures", 0.0)
    assert client.post("/api/tests/3/settlement", json={"right": right, "reason": " "}).status_code == 422
    settled = client.post("/api/tests/3/settlement", json={"right": right, "reason": "asked the crew"}).json()
    assert [each["standing"] for each in settled["versions"]] == ["saved", "disputed", "saved"]
    assert (state(), len(settled["face"]["tests"])) == (expected, count)
    assert "differs" not in bring(altered) + bring(quiet)
    assert state() == expected


@pytest.mark.parametrize("change", [{"cuttings": 2.9}, {"hole_dip": 5}, {"k1": 0.1}])
def test_any_altered_cell_differs_even_if_it_is_milder(bring, quiet, state, change):
    bring(quiet)
    assert bring([quiet[0] | change, *quiet[1:]]) == ["differs", "known", "known"]
    assert state() == ("records", 0.0)


def test_an_advance_that_is_filled_in_later_updates_its_test(bring, quiet, state):
    def with_advance(metres):
        return [*quiet[:-1], quiet[-1] | {"advance": metres}]

    bring(quiet)
    assert (bring(with_advance(3))[-1], state()) == ("updated", ("nothing", 4.0))
    assert (bring(quiet)[-1], state()) == ("superseded", ("nothing", 4.0))
    assert (bring(with_advance(1))[-1], state()) == ("differs", ("records", 0.0))


def test_a_test_that_the_file_has_lost_still_counts_and_is_named(client, as_csv, bring, rows_of, state):
    bring([*rows_of(1, 100), *rows_of(2, 107, k1=0.6), *rows_of(3, 114)])
    file = {"file": ("ledger.csv", as_csv([*rows_of(1, 100), *rows_of(3, 114)]))}
    assert client.post("/api/tests", files=file).json()["files"][0]["no_longer_in_file"] == [2]
    assert state() == ("measures", 0.0)


@pytest.mark.parametrize(
    ("footer", "cells", "answer"),
    [
        ("\n备注：迎头情况与昨日不同\n", {}, {"harmless": "备注：迎头情况与昨日不同"}),
        ("", {"甲": 7}, {"map": "甲=ignore"}),
    ],
)
def test_what_held_a_test_on_its_sheet_holds_it_in_the_store(
    connect, tmp_path, bring, quiet, state, footer, cells, answer
):
    rows = [row | cells for row in quiet]
    bring(rows, footer=footer)
    (tmp_path / "workspace" / "rules.toml").write_text(
        'format = 2\nedition = "1"\nsource = "Trial"\napproved_by = "Chief"\n'
    )
    assert state() == state(connect(create_app(tmp_path / "workspace"))) == ("records", 0.0)
    assert bring(rows, footer=footer, **answer) == ["updated"] * 3
    assert state() == ("nothing", 7.0)


def test_a_copy_without_the_note_does_not_lift_the_hold(bring, quiet, state):
    bring(quiet, footer="\n备注：迎头情况与昨日不同\n")
    assert (bring(quiet), state()) == (["differs"] * 3, ("records", 0.0))


def test_leaving_out_a_circumstance_does_not_lift_the_danger(bring, quiet, state):
    bring(quiet, precursors="true")
    assert (bring(quiet), state()) == (["differs"] * 3, ("regional_measures", 0.0))


def test_one_refused_file_saves_none(client, as_csv, quiet):
    files = [("file", ("a.csv", as_csv(quiet))), ("file", ("b.csv", b""))]
    assert client.post("/api/tests", files=files).status_code == 422
    assert client.get("/api/tests").json()["tests"] == []

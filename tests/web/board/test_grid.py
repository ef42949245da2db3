import html
import json
import re
from pathlib import Path

import pytest

from outburst.files import Upload
from outburst.importers.grid import edited, grid_of
from outburst.library.keywords import SiteKeywords
from outburst.records.entries import Drilling
from outburst.rules import load_rules
from outburst.workspace.importing import submissions

CASES = Path(__file__).parents[2] / "cases" / "board"


def typed(day, chainage, **more):
    form = {"at": "1", "face": "21051运输巷", "kind": "prediction"}
    form |= {"date": f"2024-03-{day:02}", "chainage": chainage}
    for at, angle in enumerate((-25, 0, 25)):
        form |= {f"hole.{at}.hole_length": 10, f"hole.{at}.hole_angle": angle, f"hole.{at}.hole_dip": 0}
        form |= {f"reading.{at}.{depth}.cuttings": 3 for depth in range(2, 11)}
        form |= {f"reading.{at}.{depth}.k1": 0.2 for depth in range(2, 11, 2)}
    return form | more


def headline(client, form):
    return re.search(r'<p class="(\w+)">', client.post("/enter/decision", data=form).text)[1]


def setup_of(page):
    return json.loads(html.unescape(re.search(r'data-setup="([^"]*)"', page)[1]))


def as_prefilled(page):
    """What the browser would send from a page that nobody has touched."""
    form = {}
    for tag in re.findall(r"<input [^>]*>", page):
        found = dict(re.findall(r'(\w+)="([^"]*)"', tag))
        if "name" in found and (found.get("type") not in ("radio", "checkbox") or " checked" in tag):
            form[found["name"]] = html.unescape(found.get("value", ""))
    form |= dict(re.findall(r'<select name="(\w+)">(?:(?!</select>).)*?value="(\w+)" selected', page, re.S))
    setup = setup_of(page)
    holes = setup["patterns"][form["kind"]]["holes"]
    return (
        form
        | setup["readings"]
        | {f"hole.{n}.{k}": v for n, hole in enumerate(holes) for k, v in hole.items()}
    )


def correct(client, number, **changes):
    form = as_prefilled(client.get(f"/tests/{number}/correct").text) | {"reason": "misread"}
    return client.post("/enter/save", data=form | changes)


def latest(client):
    return client.get("/api/faces").json()["faces"][0]["tests"][-1]


def test_the_decision_follows_the_cells(client, bring, quiet):
    bring(quiet)
    expected = [
        ({}, "green"),
        ({"tester": "王强", "reviewer": "李明", "shift": "早班", "notes": "正常"}, "green"),
        ({"reading.1.5.k1": "0.5"}, "red"),
        ({"reading.1.5.k1": ">0.6"}, "red"),
        ({"reading.1.5.cuttings": "６"}, "red"),
        ({"reading.1.5.cuttings": "3,7"}, "red"),
        ({"precursors": "true"}, "red"),
        ({"notes": "2号孔喷孔"}, "red"),
        ({"notes": "2号孔K1为0.7"}, "red"),
        ({"shift": "喷孔"}, "red"),
        ({"other.gas_pressure": "0.8"}, "red"),
        ({"date": "2024-02-28", "chainage": "93", "reading.1.5.k1": "0.5"}, "red"),
        ({"reading.1.5.cuttings": ""}, "amber"),
        ({"reading.1.4.k1": "0.2x?"}, "amber"),
        ({"reading.1.4.k1": "-0.2"}, "amber"),
        ({"reading.1.5.k1": "顶钻"}, "amber"),
        ({"hole.1.hole_angle": ""}, "amber"),
        ({"hole.3.hole_length": "10"}, "amber"),
        ({"notes": "迎头情况与昨日不同"}, "amber"),
        ({"date": "2099-01-01"}, "amber"),
    ]
    assert [(change, headline(client, typed(4, 121) | change)) for change, _ in expected] == expected
    assert len(client.get("/api/tests").json()["tests"]) == 3


def test_a_form_that_is_not_understood_is_not_saved(client, bring, quiet):
    bring(quiet)
    faults = [{"reading.0.2.K1": "0.9"}, {"hole.0.hole": "2"}, {"date": ""}, {"date": "March"}, {"kind": "x"}]
    faults += [{"hole.0.hole_length": "1e308"}, {"other.gas_pressure": "high"}, {"driven": "1e308"}]
    faults += [{"face": "21015运输巷"}, {"face": ""}, {"wet": "damp"}, {"chainage": "here"}]
    for change in faults:
        assert client.post("/enter/save", data=typed(4, 121) | change).status_code in (404, 422), change
    assert latest(client) == 3


def test_a_test_that_is_saved_twice_or_then_imported_is_one(client, bring, quiet, rows_of):
    bring(quiet)
    assert [client.post("/enter/save", data=typed(4, 121)).status_code for _ in range(2)] == [200, 422]
    assert bring(rows_of(4, 121), "today.csv") == ["known"]


def test_a_declared_face_gets_its_advance_from_one_test(client, state):
    holes = [{"depth": 10, "angle": angle, "dip": 0} for angle in (-25, 0, 25)]
    opening = {"result": "clear", "date": "2024-02-29", "chainage": 93}
    client.post(
        "/api/faces", json={"face": {"names": ["21051运输巷"], "prediction": holes, "opening": opening}}
    )
    assert "Enter the first test" in client.get("/faces/find?face=21051运输巷").text
    readings = {name: value for name, value in typed(1, 100).items() if not name.startswith(("hole", "at"))}
    form = client.post(
        "/enter/save", data=as_prefilled(client.get("/enter?name=21051运输巷").text) | readings
    )
    assert state() == ("nothing", 7.0) and "Form number" in form.text


def test_the_grid_starts_with_the_last_holes_and_no_readings(client, bring, quiet):
    bring([row | {"seam": "C13"} for row in quiet])
    page = client.get("/enter?face=1").text
    form = as_prefilled(page)
    assert [form[f"hole.{at}.hole_angle"] for at in range(3)] == ["-25", "0", "25"]
    assert (form["seam"], form["chainage"], setup_of(page)["readings"]) == ("C13", "", {})
    assert headline(client, form) == "empty"


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.stem)
def test_a_grid_that_is_not_touched_gives_back_its_record(path):
    ((_, entries, _),) = submissions([Upload(path.name, path.read_bytes())], SiteKeywords(), load_rules())
    for entry in (each for each in entries if isinstance(each, Drilling)):
        assert repr(edited(entry, grid_of(entry), load_rules())) == repr(entry)


@pytest.mark.parametrize(
    "cells",
    [
        {"甲": 7},
        {"notes": "响煤炮"},
        {"gas_pressure": 0.9},
        {"gas_pressure": ">0.5"},
        {"conclusion": "有危险"},
        {"advance": 3},
        {"allowed_advance": 4},
    ],
)
def test_a_correction_keeps_all_that_bore_on_the_test(client, bring, quiet, rows_of, state, cells):
    bring(quiet)
    bring(rows_of(4, 121, **cells), "today.csv")
    before = state()
    assert correct(client, 4, **{"reading.0.2.cuttings": "2.9"}).status_code == 200
    assert state() == before != ("nothing", 7.0)


def test_a_correction_keeps_the_sheets_lead(client, bring, state):
    bring((CASES / "stated_lead.csv").read_bytes())
    assert "May advance 4.0 m" in correct(client, 2).text
    assert correct(client, 2, lead="").status_code == 200 and state() == ("nothing", 4.0)


def test_a_corrected_reading_is_held_by_the_sheets_limit(client, bring, state):
    bring((CASES / "stated_limit.xlsx").read_bytes(), "stated_limit.xlsx")
    cell = next(
        name
        for name in as_prefilled(client.get(f"/tests/{latest(client)}/correct").text)
        if name.endswith(".k1") and name.startswith("reading")
    )
    assert state()[0] == "nothing"
    page = correct(client, latest(client), **{cell: "0.45"}).text
    assert state() == ("records", 0.0) and "the sheet itself states, 0.4" in page


@pytest.mark.parametrize(
    ("name", "k1", "after"), [("stated_lead.csv", 0.2, 4.0), ("stated_limit.xlsx", 0.45, 0.0)]
)
def test_the_next_typed_test_keeps_the_sheets_lead_and_limit(client, bring, state, name, k1, after):
    bring((CASES / name).read_bytes(), name)
    form = as_prefilled(client.get("/enter?face=1").text)
    form |= {key: value for key, value in typed(4, "").items() if key.startswith(("reading", "hole"))}
    assert client.post("/enter/save", data=form | {"reading.1.6.k1": k1}).status_code == 200
    assert state()[1] == after


def test_a_correction_keeps_the_metres_driven(client, bring, state):
    bring((CASES / "driven.csv").read_bytes())
    assert correct(client, 2, driven="", **{"reading.1.max.k1": "0.25"}).status_code == 200
    assert state() == ("test", 0.0)
    file = {"file": ("corrected.csv", (CASES / "driven_corrected.csv").read_bytes())}
    assert client.post("/api/tests/2/correction", files=file, data={"reason": "misread"}).status_code == 200
    assert state() == ("test", 0.0)


def test_mending_an_unreadable_cell_clears_the_test(client, bring, quiet, rows_of, state):
    bring([*quiet, *rows_of(4, 121, k1="0..3")])
    form = as_prefilled(client.get("/tests/4/correct").text)
    assert (state()[0], form["reading.1.6.k1"], form["notes"]) == ("records", "0..3", "")
    correct(client, 4, **{"reading.1.6.k1": "0.3"})
    assert state() == ("nothing", 7.0)


def test_mending_a_reading_does_not_drop_the_sheets_own_conclusion(client, bring, quiet, rows_of):
    bring(quiet)
    bring(rows_of(4, 121, k1=0.6, conclusion="有危险"), "today.csv")
    form = as_prefilled(client.get("/tests/4/correct").text) | {"reading.1.6.k1": "0.2"}
    assert headline(client, form) == "red"
    assert headline(client, form | {"declared_danger": ""}) == "green"


def test_a_stale_tab_does_not_undo_a_colleagues_danger(client, bring, quiet, state):
    bring(quiet)
    stale = as_prefilled(client.get("/tests/3/correct").text) | {"reason": "shift"}
    correct(client, 3, **{"reading.1.6.k1": "0.7"})
    assert client.post("/enter/save", data=stale).status_code == 409
    assert client.post("/tests/3/withdraw", data={"reason": "twice", "version": "3"}).status_code == 409
    assert state() == ("measures", 0.0)

"""The past does not change, no fact is lost, and a backup is the whole book."""

import re
from pathlib import Path

import pytest

import outburst
from outburst.web.app import create_app

CASES = Path(__file__).parents[2] / "cycles" / "cases"
HEAD = 'format = 2\nedition = "1"\nsource = "Trial"\napproved_by = "Chief"\n'
STRICTER = HEAD + 'criteria = [{ id = "face.k1", at_least = { k1 = 0.2 } }]\n'
LONGER_LEAD = HEAD + "[[faces]]\nprediction_lead = 5\n"


@pytest.fixture
def restart(connect, tmp_path):
    def with_rules(rules=None):
        if rules:
            (tmp_path / "mine.toml").write_text(rules)
        return connect(create_app(tmp_path / "workspace", rule_file=rules and tmp_path / "mine.toml"))

    return with_rules


def issued(http):
    """Every form, as the book holds it."""
    book = http.app.state.outburst.book
    return [book.form(number) for number in range(1, book.snapshot().last_form + 1)]


def contents(forms):
    return [repr(form) for form in forms]


def test_a_longer_lead_makes_no_overrun_of_the_past_and_cuts_what_remains(
    client, restart, bring, quiet, state
):
    bring(quiet)
    forms, printed = contents(issued(client)), client.get("/api/forms/1").text
    later = restart(LONGER_LEAD)
    tests = later.get("/api/tests").json()["tests"]
    assert [(each["allowed_advance"], each["overrun"]) for each in tests[1:]] == [(7.0, 0.0), (7.0, 0.0)]
    assert state(later) == ("nothing", 4.0)
    assert len(forms) == 2 and contents(issued(later)) == forms
    assert later.get("/api/forms/1").text == printed
    assert "It is now: May advance, 4.0 m" in later.get("/api/forms/2").text


def test_a_stricter_limit_stops_the_face_and_marks_its_forms(client, restart, bring, quiet, state):
    bring(quiet)
    forms, later = contents(issued(client)), restart(STRICTER)
    assert state(later) == ("measures", 0.0)
    assert all(test["changed"] and not test["overrun"] for test in later.get("/api/tests").json()["tests"])
    assert contents(issued(later)) == forms
    assert state(restart()) == ("measures", 0.0)


def test_a_changed_importer_changes_nothing_that_is_saved(client, restart, monkeypatch, bring, quiet, state):
    bring(quiet)
    client.post("/api/tests/3/advance", json={"metres": 2})
    printed = [client.get(f"/api/forms/{number}").text for number in (1, 2)]
    monkeypatch.setattr("outburst.importers.tables._one_cycle_to_a_form", lambda entries: list(entries)[::-1])
    later = restart()
    assert [later.get(f"/api/forms/{number}").text for number in (1, 2)] == printed
    assert (bring(quiet), state(later)) == (["known"] * 3, ("nothing", 5.0))


def test_a_backup_has_the_rules_wherever_their_file_was(restart, tmp_path, outburst, connect, quiet, state):
    first = restart(STRICTER)
    first.post("/api/tests", json={"rows": quiet})
    (tmp_path / "backup.zip").write_bytes(first.get("/workspace/backup").content)
    assert outburst("restore", tmp_path / "backup.zip", "--workspace", tmp_path / "other").status == 0
    assert state(connect(create_app(tmp_path / "other"))) == ("measures", 0.0)


def test_a_second_server_sees_a_restore(client, connect, restart, tmp_path, outburst, quiet, rows_of, state):
    elsewhere = connect(create_app(tmp_path / "elsewhere"))
    elsewhere.post("/api/tests", json={"rows": [*quiet[:54], *rows_of(3, 114, k1=0.7)]})
    (tmp_path / "backup.zip").write_bytes(elsewhere.get("/workspace/backup").content)
    client.post("/api/tests", json={"rows": quiet})
    assert state() == ("nothing", 7.0)
    outburst("restore", tmp_path / "backup.zip", "--workspace", tmp_path / "workspace")
    assert state() == ("measures", 0.0)


def test_a_correction_of_an_outdated_version_is_refused(client, bring, quiet, rows_of, state):
    bring(quiet)

    def correct(k1):
        body = {"rows": rows_of(3, 114, k1=k1), "reason": "misread", "version": 3}
        return client.post("/api/tests/3/correction", json=body).status_code

    assert [correct(0.7), correct(0.3)] == [200, 409]
    assert state() == ("measures", 0.0)


def test_a_correction_keeps_the_lead_the_limit_and_the_metres_of_the_sheet(
    client, bring, quiet, rows_of, state
):
    bring([*quiet[:54], *rows_of(3, 114, lead=4, advance=1, **{"K1临界值": 0.4})])
    assert state() == ("nothing", 4.0)
    client.post("/api/tests/3/correction", json={"rows": rows_of(3, 114, k1=0.3), "reason": "misread"})
    assert state() == ("nothing", 4.0)
    client.post("/api/tests/3/correction", json={"rows": rows_of(3, 114, k1=0.45), "reason": "misread"})
    assert state() == ("records", 0.0)


def test_a_test_that_is_sent_and_then_imported_is_one(client, bring, quiet, rows_of, state):
    client.post("/api/tests", json={"rows": rows_of(1, 100)})
    assert bring(rows_of(1, None)) == ["known"]
    assert state() == ("records", 0.0)
    assert bring(quiet) == ["known", "added", "added"]


def test_an_advance_that_is_sent_twice_under_one_id_counts_once(client, bring, quiet, state):
    bring(quiet)
    for sent_id in ("a", "a", "b"):
        client.post("/api/tests/3/advance", json={"metres": 2, "id": sent_id})
    assert client.post("/api/tests/3/advance", json={"metres": 1e308}).status_code == 422
    assert state() == ("nothing", 3.0)


@pytest.mark.parametrize(
    "names",
    [
        *([path.stem] for path in sorted(CASES.glob("*.csv")) if not path.stem.startswith("advance")),
        ["two_clear_tests", "advance_meets_fault"],
        ["two_clear_tests", "advance_short_name"],
        ["two_clear_tests", "advance_3m", "advance_4m"],
        ["history", "wrong_year"],
        ["precursor_here", "face_next_door"],
    ],
    ids="+".join,
)
def test_files_imported_in_turn_leave_each_face_as_the_command_does(client, bring, names):
    paths = [CASES / f"{name}.csv" for name in names]
    for path in paths:
        bring(path.read_bytes(), path.name)

    def standing(faces):
        return [(each["face"], each["owed"], each["remaining"], each["overruns"]) for each in faces]

    assert standing(client.get("/api/faces").json()["faces"]) == standing(
        outburst.ledger(paths).to_json()["faces"]
    )


def test_one_set_up_and_one_test_give_a_form(client, rows_of, state):
    client.post("/api/faces", json={"face": {"names": ["21051运输巷"], "opening": {"result": "clear"}}})
    assert state() == ("test", 0.0)
    client.post("/api/tests", json={"rows": rows_of(1, 100, **{"测定人": "张三", "审核人": "李四"})})
    assert state() == ("nothing", 7.0)
    assert re.search("张三.*李四", client.get("/api/forms/1").text, re.DOTALL)


@pytest.mark.parametrize(("answer", "after"), [("harmless", "nothing"), ("happened", "regional_measures")])
def test_words_hold_a_face_until_a_person_answers(client, bring, quiet, rows_of, state, answer, after):
    words = "如发现喷孔立即撤人"
    bring([*quiet, *rows_of(4, 121, notes=words)])
    (face,) = client.get("/api/faces").json()["faces"]
    assert (face["owed"], face["pending_advance"], len(issued(client))) == ("records", 7.0, 2)
    reading = {"read": face["to_read"]["code"], "by": "王五"}
    assert client.post("/api/tests/4/reading", json=reading | {"read": "0"}).status_code == 409
    client.post("/api/tests/4/reading", json=reading)
    assert state() == ("records", 0.0)
    client.post("/api/tests/4/reading", json=reading | {answer: [words]})
    assert state()[0] == after
    assert [form.readers for form in issued(client)[2:]] == ([{words: "王五"}] if after == "nothing" else [])


def test_a_program_reads_the_book_as_frames(tmp_path, bring, quiet, rows_of):
    bring([*quiet, *rows_of(4, 121, k1=0.7)])
    book = outburst.Workspace(tmp_path / "workspace")
    assert book.faces().select("face", "owed").rows() == [("21051运输巷", "measures")]
    assert book.tests().select("number", "form").rows() == [(1, None), (2, 1), (3, 2), (4, None)]
    readings = book.readings()
    assert len(readings) == 4 * 3 * (9 + 5)
    assert readings.filter(value=0.7).select("test", "hole", "depth", "indicator").rows() == [
        (4, "2", 6, "k1")
    ]
    with pytest.raises(outburst.InputError, match="not a workspace"):
        outburst.Workspace(tmp_path)


def test_a_dispute_holds_the_face_although_later_measures_have_passed(bring, quiet, rows_of, state):
    bring([*quiet, *rows_of(4, 121, "measures"), *rows_of(5, 121, "effect_check")])
    assert state() == ("nothing", 6.2)
    assert (bring(rows_of(1, 100, k1=0.3), "other.csv"), state()) == (["differs"], ("records", 0.0))

"""A workspace that version 0.2.0 wrote, with three faces.

The first has a correction, a withdrawal and 2.5 m driven, which left 4.5 m. The second was allowed 6.2 m on
measure holes that are now too narrow. The third has a disputed test.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from outburst.errors import InputError
from outburst.language import say
from outburst.web.app import create_app

RELEASED = Path(__file__).parents[1] / "workspace_v2_book.zip"


@pytest.fixture
def upgraded(connect, tmp_path):
    def opened():
        shutil.unpack_archive(RELEASED, tmp_path)
        return connect(create_app(tmp_path))

    return opened


def faces(http):
    return [
        (each["owed"], each["remaining"], each["tests"]) for each in http.get("/api/faces").json()["faces"]
    ]


def test_numbers_versions_disputes_and_allowances_are_kept(upgraded):
    http = upgraded()
    assert faces(http) == [("nothing", 4.5, [1, 2, 3]), ("records", 0, [4, 5, 6]), ("records", 0, [7, 8])]
    histories = {n: http.get(f"/api/tests/{n}").json() for n in (2, 6, 8, 9)}
    assert {
        n: [(v["standing"], v["reason"]) for v in each["versions"]][1:] for n, each in histories.items()
    } == {
        2: [("saved", "misread")],
        6: [],
        8: [("disputed", "Imported again from c2.csv.")],
        9: [("withdrawn", "never made")],
    }
    assert [form["metres"] for form in histories[6]["forms"]] == [6.2]
    assert {version["given_by"] for each in histories.values() for version in each["versions"]} == {""}


def test_each_decision_that_changed_is_listed(upgraded):
    http = upgraded()
    changed = http.app.state.outburst.book.changed_by_upgrade()
    assert 'href="/board/upgrade"' in http.get("/").text
    assert all(words in http.get("/board/upgrade").text for words in ('href="/tests/6"', "6.2 m"))
    assert (6, "nothing", 6.2, "records", 0.0) in map(tuple, changed)
    assert {row["test"] for row in changed} <= {6, 8}


def test_the_old_workspace_is_backed_up_first(upgraded, tmp_path):
    upgraded()
    (backup,) = tmp_path.glob("before-upgrade-*.zip")
    shutil.unpack_archive(backup, tmp_path / "old")
    with closing(sqlite3.connect(tmp_path / "old" / "workspace.sqlite")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (2,)
        assert connection.execute("SELECT count(*) FROM face_tests").fetchone() == (12,)


def test_an_old_backup_is_upgraded_when_it_is_restored(upgraded, client, outburst, tmp_path):
    assert outburst("restore", RELEASED, "--workspace", tmp_path / "workspace").status == 0
    assert faces(client) == faces(upgraded())


def test_a_file_that_no_longer_reads_holds_its_face(upgraded, monkeypatch):
    def refuse(*arguments):
        raise InputError(say("The request is malformed."))

    monkeypatch.setattr("outburst.workspace.old_tests.import_source", refuse)
    assert [(remaining, tests) for _, remaining, tests in faces(upgraded())] == [
        (0, [1, 2, 3]),
        (0, [4, 5, 6]),
        (0, [7, 8]),
    ]


def test_a_workspace_of_schema_3_opens_whole(connect, tmp_path):
    """The first face has a read remark, 2.5 m driven and a fault 6 m on. The second has a precursor."""
    shutil.unpack_archive(RELEASED.with_name("workspace_v3.zip"), tmp_path)
    http = connect(create_app(tmp_path))
    assert faces(http) == [("nothing", 3.5, [1, 2]), ("regional_measures", 0, [3])]
    assert [form["metres"] for form in http.get("/api/tests/2").json()["forms"]] == [6.0]
    assert [check["unit"] for check in http.get("/api/regional-checks").json()["checks"]] == ["条带"]
    form = RELEASED.parents[1] / "reading/forms/cases/hard/lines_of_text.xlsx"
    assert "ours" in http.post("/sheet/result", files={"file": (form.name, form.read_bytes())}).text.split(
        "&#34;"
    )

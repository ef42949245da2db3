import re
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psutil
import pytest

from outburst import InputError
from outburst.web.app import create_app
from outburst.web.pages import history


def database(folder):
    return closing(sqlite3.connect(folder / "workspace.sqlite"))


def save(http, label, k1="0.6"):
    answer = http.post("/face/save", data={"label": label, "reading.k1": k1, "reading.cuttings": "3"})
    return int(re.search(r"record (\d+)", answer.text)[1])


def found(http, **search):
    return [
        int(number) for number in re.findall(r'"/history/(\d+)"', http.get("/history", params=search).text)
    ]


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_record_keeps_its_inputs_options_model_rules_and_time(client, model_id, past_records, tmp_path):
    sent = {
        "files": {"file": ("a.csv", past_records.read_bytes())},
        "data": {"model": model_id, "wet": "true"},
    }
    client.post("/sheet/save", **sent)
    assert client.get("/history/1/result").json() == client.post("/api/predict", **sent).json()
    with database(tmp_path / "workspace") as connection:
        query = (
            "SELECT model_id, rule_edition, options ->> 'wet', input, unixepoch(saved_at) FROM assessments"
        )
        *kept, saved_at = connection.execute(query).fetchone()
    assert kept == [model_id, "2019", 1, past_records.read_bytes()]
    assert abs(saved_at - time.time()) < 300
    client.post(f"/models/{model_id}/retire")
    assert client.get("/api/models").json() == {"models": []}
    assert client.get(f"/models/{model_id}").status_code == 200


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE assessments SET verdict = 'below_limits'",
        "DELETE FROM assessments",
        "INSERT OR REPLACE INTO assessments SELECT * FROM assessments",
    ],
)
def test_history_cannot_be_rewritten(client, tmp_path, statement):
    save(client, "A")
    with (
        database(tmp_path / "workspace") as connection,
        pytest.raises(sqlite3.DatabaseError, match="append-only"),
    ):
        connection.execute(statement)


def test_search_takes_its_text_literally_and_pages_back(client, monkeypatch):
    for label, k1 in (("East 50%", "0.6"), ("east_2 O'Neil", "0.1"), ("东翼Ｗ１", "0.6")):
        save(client, label, k1)
    searches = {"EAST": [2, 1], "%": [1], "_": [2], "'": [2], "东翼w1": [3], "neil east": [2], "west": []}
    assert {text: found(client, q=text) for text in searches} == searches
    assert found(client, verdict="danger") == [3, 1]
    assert len(client.get("/history.csv", params={"q": "east"}).text.splitlines()) == 3
    monkeypatch.setattr(history, "PAGE", 2)
    assert (found(client), found(client, before=2)) == ([3, 2], [1])


def test_a_workspace_of_schema_version_1_opens(connect, tmp_path):
    with database(tmp_path) as connection:
        connection.executescript(Path(__file__).with_name("workspace_v1.sql").read_text(encoding="utf-8"))
    http = connect(create_app(tmp_path))
    assert found(http, q="东翼") == [1]
    assert http.get("/history/1/result").json()["rows"][0]["verdict"] == "danger"
    assert "Danger" in http.get("/history/1").text
    assert [model["name"] for model in http.get("/api/models").json()["models"]] == ["East wing"]
    assert save(http, "next") == 2
    create_app(tmp_path / "new")
    assert layout(tmp_path) == layout(tmp_path / "new")


def test_a_workspace_of_schema_version_2_opens(connect, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("workspace_v2.zip"), tmp_path)
    with database(tmp_path) as connection, connection:
        connection.execute("UPDATE test_readings SET edition = 'an earlier program'")
    http = connect(create_app(tmp_path))
    (face,) = http.get("/api/faces").json()["faces"]
    assert (face["face"], face["remaining"]) == ("21051运输巷", 4.0)
    assert found(http, q="东翼") == [1] and "Danger" in http.get("/history/1").text
    assert "L/m" in http.get("/workspace").text


def layout(folder):
    query = "SELECT m.name, c.* FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY 1, 2"
    with database(folder) as connection:
        return connection.execute("PRAGMA user_version").fetchone(), connection.execute(query).fetchall()


def test_an_upgrade_that_fails_leaves_version_1_whole(tmp_path):
    with database(tmp_path) as connection:
        connection.executescript(Path(__file__).with_name("workspace_v1.sql").read_text(encoding="utf-8"))
        connection.execute("ALTER TABLE assessments ADD COLUMN summary")
    before = layout(tmp_path)
    with pytest.raises(InputError, match="Nothing was saved"):
        create_app(tmp_path)
    assert layout(tmp_path) == before


def test_a_newer_or_damaged_workspace_is_refused_and_left_alone(tmp_path):
    with database(tmp_path) as connection:
        connection.execute("PRAGMA user_version = 4")
    for content, cause in (
        ((tmp_path / "workspace.sqlite").read_bytes(), "newer"),
        (b"x" * 999, "not a database"),
    ):
        (tmp_path / "workspace.sqlite").write_bytes(content)
        with pytest.raises(InputError, match=cause):
            create_app(tmp_path)
        assert (tmp_path / "workspace.sqlite").read_bytes() == content


def test_killing_the_server_while_it_trains_and_saves_loses_nothing(
    serving, tmp_path, model_file, past_records
):
    acknowledged = {}

    def keep_saving(http, writer):
        with suppress(httpx.TransportError):
            for count in range(10_000):
                label = f"face-{writer}-{count}."
                acknowledged[save(http, label)] = label

    with serving(tmp_path) as first, ThreadPoolExecutor(3) as pool:
        model = first.http.post("/api/models", files={"file": model_file.read_bytes()}).json()
        fields = {"columns": ["depth", "gas_pressure"], "methods": ["stacking", "svm", "monotone"]}
        started = first.http.post(
            "/train/start/compare", files={"file": past_records.read_bytes()}, data=fields
        )
        job, workers = started.headers["location"], psutil.Process(first.process.pid).children(recursive=True)
        savers = [pool.submit(keep_saving, first.http, writer) for writer in range(3)]
        try:
            until(lambda: len(acknowledged) >= 12)
            assert workers and 'data-status="running"' in first.http.get(f"{job}/progress").text
        finally:
            first.process.kill()
        for saver in savers:
            saver.result()
    until(lambda: not any(map(is_alive, workers)))
    with serving(tmp_path) as second:
        assert all(label in second.http.get(f"/history/{n}").text for n, label in acknowledged.items())
        assert second.http.get("/api/models").json() == {"models": [model]}
        assert second.http.get(f"/api/models/{model['id']}").content == model_file.read_bytes()
        assert "restarted" in second.http.get(job).text
    with database(tmp_path) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_row_cannot_name_one_that_does_not_exist(client):
    with (
        pytest.raises(InputError, match="FOREIGN KEY"),
        client.app.state.outburst.database.transaction() as db,
    ):
        db.execute("INSERT INTO board_model VALUES (1, 'no such model')")

import io
import re
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from outburst.web.app import create_app

RULES = (Path(__file__).parents[1] / "rules" / "mine_v1.toml").read_bytes()
VERSION_1 = Path(__file__).with_name("workspace_v1.sql").read_text(encoding="utf-8")


def save(http, name):
    http.post("/sheet/save", files={"file": (name, b"K1,S\n0.6,3\n")}).raise_for_status()


def names(http):
    return re.findall(r'"/history/\d+" target="_blank">(.*?)<', http.get("/history").text)


def restore(http, content):
    return http.post("/workspace/restore", files={"file": ("b.zip", content)})


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name.replace("_", "."), member)
    return content.getvalue()


def database(script):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(script)
        return connection.serialize()


def test_a_backup_moves_everything_and_a_restore_can_be_undone(connect, tmp_path, model_file):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "rules.toml").write_bytes(RULES)
    old, new = connect(create_app(tmp_path / "old")), connect(create_app(tmp_path / "new"))
    save(old, "east.csv")
    old.post("/api/models", files={"file": model_file.read_bytes()})
    old.post("/sheet/result", files={"file": "甲,S\n0.6,3\n".encode()}, data={"map": "甲=k1"})
    save(new, "west.csv")

    assert "Restored" in restore(new, old.get("/workspace/backup").content).text
    assert names(new) == ["east.csv"] and "甲" in new.get("/workspace").text
    for path in ("/api/models", "/api/health", "/history/1/input"):
        assert new.get(path).content == old.get(path).content
    (before,) = (tmp_path / "new").glob("before-restore-*.zip")
    restore(new, before.read_bytes())
    save(new, "next.csv")
    assert names(new) == ["next.csv", "west.csv"]


def test_a_backup_of_version_1_is_upgraded_and_leaves_the_rules_in_force(connect, tmp_path):
    (tmp_path / "rules.toml").write_bytes(RULES)
    http = connect(create_app(tmp_path))
    restore(http, zipped(workspace_sqlite=database(VERSION_1), rules_toml=RULES + b"\n# older"))
    assert names(http) == ["东翼"] and (tmp_path / "rules.toml").read_bytes() == RULES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"K1\n0.5\n", "not a backup"),
        (zipped(other_txt="x"), "not a backup"),
        (zipped(workspace_sqlite=b""), "not a backup"),
        (zipped(workspace_sqlite=database(VERSION_1))[:-900], "not a backup"),
        (zipped(workspace_sqlite=database(VERSION_1)[:9000]), "not a backup"),
        (zipped(workspace_sqlite=database("CREATE TABLE a (b); PRAGMA user_version = 2")), "not a backup"),
        (zipped(workspace_sqlite=database(f"{VERSION_1} PRAGMA user_version = 4")), "newer"),
        (zipped(workspace_sqlite=database(VERSION_1), rules_toml="format = ["), "rule file"),
    ],
    ids=range(8),
)
def test_a_bad_or_newer_backup_changes_nothing(client, tmp_path, content, cause):
    def held():
        return {path.name: path.read_bytes() for path in (tmp_path / "workspace").iterdir()}

    save(client, "west.csv")
    before, answer = held(), restore(client, content)
    assert answer.status_code == 422 and cause in answer.text and held() == before

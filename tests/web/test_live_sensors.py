"""The app follows a folder of upload files."""

import time
from datetime import datetime, timedelta

from outburst.simulation.uploads import write_upload_files
from outburst.web.app import create_app


def answer_when(client, holds):
    for _ in range(3000):
        if holds(answer := client.get("/api/sensors").json()):
            return answer
        time.sleep(0.02)
    raise AssertionError(answer)


def test_the_app_shows_its_folders_sensors_with_the_worst_first(connect, tmp_path):
    readings = {("A1", "2104回风巷"): [0.3], ("A2", "<b>2104迎头"): [1.2]}
    write_upload_files(tmp_path / "uploads", [datetime.now()], readings)
    client = connect(create_app(tmp_path / "workspace", sensor_folder=tmp_path / "uploads"))
    sensors = answer_when(client, lambda answer: answer["sensors"])["sensors"]
    assert [(each["code"], each["value"], each["warning"]) for each in sensors] == [
        ("A1", 0.3, None),
        ("A2", 1.2, "red"),
    ]
    page = client.get("/live-sensors").text
    assert page.index("&lt;b&gt;2104迎头") < page.index("At its alarm limit") < page.index("2104回风巷")
    assert "The folder is silent" not in page


def test_a_silent_or_missing_folder_is_amber(connect, tmp_path):
    write_upload_files(tmp_path / "uploads", [datetime.now() - timedelta(hours=1)], {("A1", "迎头"): [0.3]})
    client = connect(create_app(tmp_path / "workspace", sensor_folder=tmp_path / "uploads"))
    assert answer_when(client, lambda answer: answer["sensors"])["sensors"][0]["warning"] == "amber"
    assert '<p class="amber">The folder is silent' in client.get("/live-sensors").text
    client = connect(create_app(tmp_path / "other", sensor_folder=tmp_path / "missing"))
    assert "no such file or folder" in answer_when(client, lambda answer: answer["problem"])["problem"]


def test_without_a_folder_the_page_says_how_to_name_one(client):
    assert "serve --sensors" in client.get("/live-sensors").text

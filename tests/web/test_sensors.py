"""A monitoring export on the Sensors page and in the API."""

import html
from pathlib import Path

import pytest

import outburst

CASES = sorted((Path(__file__).parents[1] / "sensors" / "cases").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_api_and_the_page_agree_with_the_library(client, case):
    result, files = outburst.watch(case), {"file": (case.name, case.read_bytes())}
    assert client.post("/api/watch", files=files).json() == result.to_json()
    headline = str(result.document().conclusion[0].text)
    assert headline in html.unescape(client.post("/sensors/result", files=files).text)
    assert not headline.startswith("Alarms: 0")


def test_the_api_takes_rows_and_a_place_for_each_sensor(client):
    body = {"rows": [{"T1": 0.6, "T3": 0.6}], "interval": "30s", "place": {"T1": "face", "T3": "intake"}}
    events = client.post("/api/watch", json=body).json()["events"]
    assert [(event["sensor"], event["kind"]) for event in events] == [("T3", "alarm"), ("T3", "power_cut")]


def test_the_page_takes_several_names(client):
    data = {"sensors": "T1，T3", "interval": "30s"}
    page = client.post("/sensors/result", files={"file": ("a.csv", b"T1,T2,T3\n0.1,0.1,0.1\n")}, data=data)
    assert "Sensors watched: 2 (T1, T3). Set aside as asked: T2." in page.text

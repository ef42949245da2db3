import io
import zipfile

import ezdxf
import pytest

import outburst

POINTS = "X,Y,埋深,瓦斯压力,瓦斯含量\n" + "".join(
    f"{1000 + x},{2000 + y},{400 + x / 5},0.4,4\n" for x in (0, 50, 100) for y in (0, 300)
)
EVENTS = "垂深,突出强度（煤）\n435,50~100\n"
FILES = {"file": ("points.csv", POINTS.encode()), "events": ("台账.csv", EVENTS.encode())}


@pytest.fixture
def paths(tmp_path):
    for name, content in FILES.values():
        (tmp_path / name).write_bytes(content)
    return [tmp_path / name for name, _ in FILES.values()]


def test_the_api_gives_the_commands_json(client, paths):
    answer = client.post("/api/region?lang=en", files=FILES).json()
    assert answer == outburst.region(paths[0], events=paths[1]).to_json()
    assert answer["units"][0]["verdict"] == "danger"
    assert (
        client.post("/api/region", files={"file": FILES["file"]}).json()["units"][0]["verdict"]
        == "below_limits"
    )
    assert client.post("/api/region", json={"rows": [{"残余瓦斯含量": 4}], "layout": "strip"}).is_client_error


def test_the_history_keeps_the_units_verdict_and_both_files(client):
    client.post("/region/save", files={"file": FILES["file"]}, data={"unit_depth": "500"})
    assert "points.csv" in client.get("/history.csv?verdict=undetermined").text
    saved = client.get("/history/1/result").json()
    assert ({row["verdict"] for row in saved["rows"]}, saved["units"][0]["verdict"]) == (
        {"below_limits"},
        "undetermined",
    )
    client.post("/region/save", files=FILES)
    kept = zipfile.ZipFile(io.BytesIO(client.get("/history/2/input").content))
    assert [kept.read(name).decode() for name in kept.namelist()] == [POINTS, EVENTS]


def test_the_drawing_downloads(client):
    drawing = ezdxf.read(io.StringIO(client.post("/region/dxf", files=FILES).text))
    assert len(drawing.modelspace().query('POINT[layer=="POINTS_DANGER"]')) == 2


def test_the_register_counts_on_the_page_and_through_a_change_of_language(visit, paths):
    from playwright.sync_api import expect

    page = visit("/region")
    headline = page.locator("#result .conclusion > p").first
    page.set_input_files("[name=file]", paths[0])
    expect(headline).to_contain_text("0 in danger, 0 undetermined, 1 below")
    page.set_input_files("[name=events]", paths[1])
    expect(headline).to_contain_text("1 in danger")
    page.click("#language")
    expect(headline).to_contain_text("有突出危险 1 个")
    expect(page.locator("[data-chosen]").last).to_have_text("台账.csv")

import io
import re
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


def test_a_saved_region_is_found_by_its_unit_keeps_its_drawing_and_reopens(client):
    strip = "评价单元,X,Y,残余瓦斯含量\n" + "".join(f"东翼条带,{1000 + at},5000,7\n" for at in (0, 40, 80))
    files = FILES | {"file": ("a.csv", strip.encode()), "events": ("台账.csv", b"X,Y\n9000,5000\n")}
    stated = {"layout": "cross_measure_strip", "structural_zone": "false", "whole_unit": "true"}
    stated |= {"unit_length": "100", "stretches": "21051运输巷 100~200"}
    client.post("/region/save", files=files, data=stated)
    for words in ("东翼条带", "21051"):
        assert "/region/saved/1/dxf" in client.get("/history", params={"q": words}).text
    assert "structural zone: no" in client.get("/history/1").text
    drawing = ezdxf.read(io.StringIO(client.get("/region/saved/1/dxf").text))
    assert len(drawing.modelspace().query('POINT[layer=="POINTS_BELOW_LIMITS"]')) == 3

    page = client.post("/region/saved/1", follow_redirects=True).text
    assert all(text in page for text in ("a.csv", "台账.csv", 'value="100"', "21051运输巷=100~200"))
    shown = client.post("/region/result", data={"draft": re.search('data-draft="(.*?)"', page)[1]}).text
    assert "0 undetermined, 1 below" in shown and "21051运输巷 100~200 m" in shown
    assert client.post("/region/saved/2").status_code == 404


def test_a_registers_unknown_column_is_chosen_from_a_list(client):
    files = FILES | {"events": ("台账.csv", "距地表,突出煤量\n435,50\n".encode())}
    refused = client.post("/region/result", files=files)
    draft = refused.headers["x-draft"]
    assert "does not say where" in refused.text
    assert 'value="距地表=depth"' in client.get("/region", params={"draft": draft.partition(".")[0]}).text
    shown = client.post("/region/result", data={"draft": draft, "events_map": "距地表=depth"}).text
    assert "1 in danger" in shown and re.search("Stated by you: .*距地表.* as depth", shown)


def test_the_drawing_downloads(client):
    drawing = ezdxf.read(io.StringIO(client.post("/region/dxf", files=FILES).text))
    assert len(drawing.modelspace().query('POINT[layer=="POINTS_DANGER"]')) == 2


def test_options_belong_to_one_file_and_a_register_can_be_removed(visit, paths):
    from playwright.sync_api import expect

    page = visit("/region")
    headline = page.locator("#result .conclusion > p").first

    def choose(field, path):
        with page.expect_navigation():
            page.set_input_files(f"[name={field}]", path)

    choose("file", paths[0])
    page.select_option("[name=structural_zone]", "false")
    expect(page.locator("#result")).to_contain_text("Stated by you: structural zone: no")
    choose("events", paths[1])
    expect(headline).to_contain_text("1 in danger")
    choose("file", paths[0])
    expect(headline).to_contain_text("1 in danger")
    expect(page.locator("[name=structural_zone]")).to_have_value("")
    expect(page.locator("#result")).not_to_contain_text("Stated by you")
    page.click("[data-empties=events]")
    expect(headline).to_contain_text("0 in danger, 0 undetermined, 1 below")

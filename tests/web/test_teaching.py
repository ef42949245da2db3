"""Each hard form is taught from nothing, by selecting whole cells as one would in Excel."""

import html
import re
from pathlib import Path

import pytest

from outburst import ledger
from outburst.files import Upload

CASES = Path(__file__).parents[1] / "reading" / "forms" / "cases"
LESSONS = {
    "a_block_for_each_indicator": "B9:J11 cuttings B14:F16 delta_h2 A8:A11 hole A13:A16 hole "
    "B8:J8 hole_depth B13:F13 hole_depth C2 face F2 chainage H2 date",
    "angle_and_dip_in_one_cell": "B7:G16 readings A5:G5 hole A7:A16 hole_depth B3 face E3 chainage D2 date "
    "B6:G6 hole_angle B6:G6 hole_dip",
    "ledger_with_paired_maxima": "F5:H7 k1 I5:K7 cuttings F4:K4 hole A2 face B3:B7 date D3:D7 chainage "
    "N3:N7 allowed_advance E5:E7 hole_count E5:E7 hole_length A5:A7 as_headed L5:L7 as_headed O5:O7 advance",
    "lines_of_text": "A8:A37 k1 A8:A37 cuttings A8:A37 hole A8:A37 hole_depth A3 face A4 chainage A5 date",
    "measures_above_the_check": "B8:G16 readings B6:G6 hole A8:A16 hole_depth B2 face E2 chainage C5 date "
    "A5 kind C4 measures.hole_count E4 measures.hole_length",
    "notice_in_prose": "C6:D8 k1 E6:G8 cuttings A6:A8 hole B6:B8 hole_length A4 face A4 date A4 chainage",
}


def begun(client, name):
    """The drafts of Check a sheet and of the lesson, with nothing marked."""
    files = {"file": (f"{name}.xlsx", (CASES / "hard" / f"{name}.xlsx").read_bytes())}
    result = html.unescape(client.post("/sheet/result", files=files).text)
    lesson = client.get(re.search(r'href="(/teach/start[^"]+)"', result)[1]).url.params["draft"]
    client.post("/teach/step", json={"draft": lesson, "action": "clear"})
    return files, lesson


def marked(client, lesson, steps):
    words = steps.split()
    for cells, meaning in zip(words[::2], words[1::2], strict=True):
        answer = client.post("/teach/step", json={"draft": lesson, "cells": [cells], "meaning": meaning})
        assert answer.status_code == 200, answer.text
    return html.unescape(answer.text)


@pytest.mark.parametrize("name", LESSONS)
def test_a_taught_form_is_recognised_and_gets_its_advance(client, name):
    files, lesson = begun(client, name)
    page = marked(client, lesson, LESSONS[name])
    assert "data-keepable" in page and 'class="problem"' not in page and "is not marked" not in page
    client.post("/teach/keep", data={"draft": lesson, "name": "ours"}, follow_redirects=False)
    result = html.unescape(client.post("/sheet/result", files=files).text)
    assert 'Read by the saved layout "ours"' in result

    layout = Upload("ours.json", client.get(re.search(r'href="(/layouts/\w+)"', result)[1]).content)
    options = {"form": layout, "rules": CASES / "ordinary" / "design.toml"}
    asked = ledger(Upload(*files["file"]), **options).to_json()["to_read"]
    ticked = [each["text"] for each in asked["remarks"] if each["alarming"]]
    tests = ledger(Upload(*files["file"]), read=asked["code"], harmless=ticked, **options).to_json()["tests"]
    assert sum(test["kind"] != "measures" for test in tests) == 3
    assert tests[-1]["allowed_advance"] == 7


def test_the_page_says_what_is_still_wrong_and_undoes_it(client):
    _, lesson = begun(client, "ledger_with_paired_maxima")
    assert client.post("/teach/keep", data={"draft": lesson}).status_code == 422
    page = marked(client, lesson, "F5:H7 k1 F4:H4 hole A2 face B5:B7 date Q5:Q7 advance")
    assert "The number in A5 is not marked" in page and '"同意 胡传宝" is not one number' in page
    assert (
        "is not one number" not in client.post("/teach/step", json={"draft": lesson, "action": "undo"}).text
    )


def test_the_preview_has_the_ledgers_tests_and_asks_for_holes_only_beside_depths(client):
    def page(text):
        result = html.unescape(client.post("/sheet/result", files={"file": ("a.csv", text.encode())}).text)
        return client.get(re.search(r'href="(/teach/start[^"]+)"', result)[1]).text

    rows = "".join(f"\n2208回风巷,2025-04-05 09:1{depth},{depth},0.2,3" for depth in (2, 3, 4))
    by_depth = page(f"工作面,时间,孔深,K1,S{rows}")
    assert "Records on this sheet: 1." in by_depth and "names of the holes" in by_depth
    notice = page("地点,2208回风巷,日期,2025-04-05\nK1max,0.2,Smax,3")
    assert "Records on this sheet: 1." in notice and "names of the holes" not in notice

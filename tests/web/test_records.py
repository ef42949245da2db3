"""A face on the form, and the record that is saved of it."""

import hashlib
import html
import io
import random
import re

import numpy as np
import openpyxl
import polars as pl
import pytest

from outburst.files import Upload
from outburst.training.options import FitOptions
from outburst.workflows.train import train

QUIET = {"reading.k1": "0.2", "reading.cuttings": "3"}
CHOICES = {
    "label": ["", "-650水平石门", "1203.10", "=1+1", "东翼运输巷"],
    "reading.k1": ["0.2", "0.2", "0.45", "0.50", ""],
    "reading.cuttings": ["3", "3", "5，5", "1.7", ""],
    "unit.cuttings": ["kg/m", "L/m"],
    "reading.borehole_flow": ["", "", "2"],
    "reading.gas_pressure": ["", "0.5"],
    "reading.gas_content": ["", "7"],
    "face_type": ["", "heading", "longwall", "uncovering"],
    "wet": ["", "true", "false"],
    "structural_zone": ["", "true", "false", "false"],
    "kind": ["", "prediction", "verification", "effect_check"],
    "precursors": ["", "", "", "", "true"],
    "r_method": ["", "", "true"],
    "seam": ["", "C13"],
    "note": ["", "", "正常", "换了矿灯", "换了矿灯", "喷孔"],
    "harmless": ["", "换了矿灯"],
}


def verdict(client, **fields):
    return html.unescape(client.post("/face/verdict", data=fields).text)


@pytest.mark.parametrize(
    ("key", "typed", "unit"), [("cuttings", "5，5", "L/m"), ("gas_pressure", "7，5", "bar")]
)
def test_the_chinese_comma_hides_no_danger(client, key, typed, unit):
    assert "verdict: Danger" in verdict(client, **QUIET | {f"reading.{key}": typed, f"unit.{key}": unit})


def test_a_small_delta_h2_is_questioned_until_its_unit_is_chosen(client):
    preselected = re.search(r'name="unit.delta_h2".*?<option value="(.*?)"', client.get("/face").text, re.S)[
        1
    ]
    form = QUIET | {"reading.delta_h2": "25", "unit.delta_h2": preselected}
    page = verdict(client, **form)
    assert (
        "Choose its unit" in page
        and "green" not in page.partition("<section><h2>")[0]
        and "cell " not in page
    )
    assert client.post("/face/save", data=form).status_code == 422
    assert "verdict: Danger" in verdict(client, **form | {"reading.k1": "0.6"})
    assert "verdict: Danger" in verdict(client, **form | {"unit.delta_h2": "mmH2O"})
    assert "verdict: Below" in verdict(client, **form | {"unit.delta_h2": "Pa"})


def test_only_an_effect_check_passes_in_a_structural_zone(client):
    assert 'value="effect_check"' in client.get("/face").text
    assert "verdict: Danger" in verdict(client, **QUIET, structural_zone="true")
    assert "verdict: Below" in verdict(client, **QUIET, structural_zone="true", kind="effect_check")


def test_a_saved_input_gives_the_saved_verdict_and_has_the_printed_hash(client, monkeypatch):
    monkeypatch.setattr("outburst.report.html._draw", lambda spec: "<svg></svg>")
    draw, seen = random.Random(1), set()
    forms = [{name: draw.choice(values) for name, values in CHOICES.items()} for _ in range(40)]
    for number, form in enumerate([{"precursors": "true"}, *forms], 1):
        client.post("/face/save", data=form, params={"lang": ("en", "zh")[number % 2]}).raise_for_status()
        saved, content = (
            client.get(f"/history/{number}/result").json(),
            client.get(f"/history/{number}/input").content,
        )
        again = client.post("/api/check", files={"file": content}).json()
        assert [row["verdict"] for row in again["rows"]] == [saved["rows"][0]["verdict"]], form
        assert hashlib.sha256(content).hexdigest() in client.get(f"/history/{number}").text
        cells = next(openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows(min_row=2))
        assert not form.get("label") or (form["label"], "s") in [
            (cell.value, cell.data_type) for cell in cells
        ]
        seen.add(saved["rows"][0]["verdict"])
    assert len(seen) == 3


def test_a_record_keeps_its_chart_and_is_shown_in_the_readers_language(client, model_id):
    form = {
        "reading.gas_pressure": "900",
        "unit.gas_pressure": "kPa",
        "reading.gas_content": "5",
        "wet": "true",
    }
    client.post("/face/save?lang=zh", data=form | {"model": model_id, "alarm_at": "50"})
    page = client.get("/history/1?lang=en").text
    english = page[page.index('<main lang="en">') : page.index('<main lang="zh">')]
    assert 'id="en" checked' in page and 'id="zh" checked' not in page and "<svg" in english
    assert "gas pressure (kPa)" in english and "瓦斯压力" not in english and "湿" not in english
    listed = client.get("/history?lang=en").text
    assert "gas pressure (kPa): 900" in listed and "Alarm threshold: 50" in listed
    assert "瓦斯压力" in client.get("/history?lang=zh").text


def test_a_models_own_input_is_not_set_aside(client):
    sizes = np.arange(30.0)
    frame = pl.DataFrame({"my index": sizes, "level": np.where(sizes > 14, "大", "无")})
    model = train(
        [Upload("a.csv", frame.write_csv().encode())], fitting=FitOptions(columns=["my index"])
    ).model
    client.post("/api/models", files={"file": model.content})
    page = verdict(client, **QUIET, model=model.id, **{f"reading.{b'my index'.hex()}": "2"})
    assert "Below limits" in page and "Set aside" not in page


def test_history_is_searched_by_a_tests_own_date_in_any_spelling(client):
    for day in ("2019/3/5", "2019年11月15日"):
        client.post("/sheet/save", files={"file": f"日期,K1,S\n{day},0.2,3\n".encode()})

    def found(typed):
        return [record["number"] for record in client.app.state.outburst.history.search(typed)]

    assert [found(each) for each in ("2019-03-05", "2019.3.5", "３月５日", "2019年3月")] == [[1]] * 4
    assert (found("2019/11/15"), found("2019"), found("2019-03-06")) == ([2], [2, 1], [])
    assert "2019-03-05" in client.get("/history").text

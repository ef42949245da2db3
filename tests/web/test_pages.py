import csv
import io
import re
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest

from outburst.files import Upload
from outburst.training.options import FitOptions
from outburst.web.app import create_app
from outburst.workflows.train import train

pytestmark = pytest.mark.usefixtures("inline_jobs")
MARKUP, FORMULA = '<img src=x onerror="alert(1)">', "=1+1"
GREEN = '<p class="green">'
QUIET = {"reading.gas_pressure": "0.5", "reading.gas_content": "5"}


def sheet_of(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def verdict(client, **fields):
    return client.post("/face/verdict", data=fields).text


def test_a_face_needs_no_model_for_its_limits_chart_and_drainage_target(client):
    form = QUIET | {"reading.gas_pressure": "740", "unit.gas_pressure": "kPa"}
    assert "Statutory verdict: Danger" in verdict(client, **form)
    assert GREEN in verdict(client, **form | {"reading.gas_pressure": "739"})
    outlook = client.post("/face/outlook", data=form).text
    assert "<svg" in outlook and "0.74 → 0.73 MPa" in outlook


@pytest.mark.parametrize("typed", ["0.5.", "abc", ">0.5", "-1", "", "nan", "1e999", "0,740"])
def test_a_mistyped_reading_is_never_green(client, typed):
    assert GREEN in verdict(client, **QUIET)
    assert GREEN not in verdict(client, **QUIET | {"reading.gas_pressure": typed})


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_note_that_reports_a_precursor_is_never_green(client, language):
    def shown(note, **more):
        return client.post(f"/face/verdict?lang={language}", data=QUIET | {"note": note} | more).text

    assert GREEN in shown("正常") and GREEN not in shown("lamp changed")
    assert GREEN in shown("lamp changed", harmless="lamp changed")
    assert 'name="harmless"' in shown("lamp changed") and 'name="harmless"' not in shown("2号孔喷孔")
    assert '<p class="red">' in shown("2号孔喷孔") and GREEN not in shown("drill jammed")


def test_precursors_alone_are_danger_and_an_empty_form_is_no_verdict(client):
    assert "Statutory verdict: Danger" in verdict(client, precursors="true")
    assert "Statutory verdict" not in verdict(client, label="A")


def test_a_reading_that_the_form_does_not_know_is_refused(client):
    assert client.post("/face/verdict", data=QUIET | {"reading.K1": "0.9"}).status_code == 422


def test_a_models_inputs_join_the_form_and_a_blank_one_is_never_green(client, model_id):
    assert "reading.depth" not in client.get("/face").text
    assert "reading.depth" in client.get("/face", params={"model": model_id}).text
    mild = {
        "ground_stress": 9,
        "firmness": 1,
        "depth": 350,
        "gas_pressure": 0.3,
        "gas_content": 3,
        "delta_p": 8,
    }
    form = {f"reading.{key}": str(value) for key, value in mild.items()} | {"model": model_id}
    assert GREEN in verdict(client, **form) and "SIMULATED" in verdict(client, **form)
    assert GREEN not in verdict(client, **form | {"reading.depth": ""})


def test_the_form_takes_a_models_own_columns_and_levels(client):
    header, sizes = 'my "index"', np.arange(30.0)
    frame = pl.DataFrame({header: sizes, "level": np.where(sizes > 14, "大", "无")})
    model = train([Upload("a.csv", frame.write_csv().encode())], fitting=FitOptions(columns=[header])).model
    client.post("/api/models", files={"file": model.content})
    (name,) = re.findall(r'name="(reading\.[0-9a-f]+)"', client.get("/face", params={"model": model.id}).text)
    assert "<dd>大</dd>" in verdict(client, model=model.id, **{name: "28"})
    assert "<dd>无</dd>" in verdict(client, model=model.id, **{name: "2"})


def test_the_workspaces_rule_file_is_in_force(connect, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "rules" / "mine_v1.toml", tmp_path / "rules.toml")
    http = connect(create_app(tmp_path))
    approver = http.post("/api/check", json={"rows": [{"k1": 0.1}]}).json()["rules"]["approved_by"]
    assert approver in http.get("/").text


def test_a_sheet_with_an_unsettled_column_is_not_assessed_anywhere(client):
    files = {"file": ("a.csv", sheet_of(["gas_pressure", "gas_content", "Δh2"], [0.3, 4, 25]))}
    page = client.post("/sheet/result", files=files).text
    assert "Needs your answer" in page and "data-ready" not in page and "Below limits" not in page
    assert {
        client.post(f"/sheet/{step}", files=files).status_code for step in ("xlsx", "report", "save")
    } == {422}
    assert "1 in danger" in client.post("/sheet/result", files=files, data={"unit": "Δh2=mmH2O"}).text


def test_a_workbook_of_several_sheets_offers_the_choice(client):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, k1 in (("May", 0.1), ("June", 0.9)):
        sheet = book.create_sheet(name)
        sheet.append(["K1", "S"])
        sheet.append([k1, 3])
    book.save(saved)
    files = {"file": ("a.xlsx", saved.getvalue())}
    assert '<option value="June">' in client.post("/sheet/result", files=files).text
    assert "1 in danger" in client.post("/sheet/result", files=files, data={"sheet": "June"}).text


def test_markup_and_formulas_stay_text_on_every_page_and_in_every_export(client, model_file):
    content = sheet_of(
        ["face", "K1", "S", MARKUP, FORMULA], [MARKUP, MARKUP, 3, 1, 1], [FORMULA, 0.6, 3, 1, 1]
    )
    sent = {"files": {"file": (f"{FORMULA}{MARKUP}.csv", content)}}
    model = client.post("/models", files={"file": model_file.read_bytes()}, data={"name": MARKUP})
    client.post("/sheet/save", data={"note": FORMULA}, **sent)
    client.post("/face/save", data={"label": MARKUP, "note": MARKUP, "reading.k1": MARKUP})
    pages = [
        client.post(path, **sent)
        for path in ("/sheet/result", "/sheet/report", "/train/columns", "/sensors/result")
    ]
    pages += [client.get(path) for path in ("/history", "/history/1", "/history/2", "/models", "/sheet")]
    pages += [
        model,
        client.get("/face", params={"label": MARKUP}),
        client.get("/history", params={"q": MARKUP}),
    ]
    for page in pages:
        assert "&lt;img src=x" in page.text and "<img src=x" not in page.text, page.url
    for export in (client.post("/sheet/xlsx", **sent), client.get("/history.xlsx")):
        cells = [cell for row in openpyxl.load_workbook(io.BytesIO(export.content)).active for cell in row]
        assert FORMULA in [cell.value for cell in cells] and "f" not in {cell.data_type for cell in cells}
    cells = [cell for row in csv.reader(io.StringIO(client.get("/history.csv").text)) for cell in row]
    assert f"'{FORMULA}" in cells and not any(cell.startswith("=") for cell in cells)
    original = client.get("/history/1/input")
    assert original.content == content and "<" not in original.headers["content-disposition"]


def test_a_sensor_export_is_drawn_with_its_events(client):
    levels = [0.3] * 30 + [1.2] + [0.3] * 5
    rows = [[f"2025-03-20 08:{minute:02}:00", level] for minute, level in enumerate(levels)]
    files = {"file": ("t1.csv", sheet_of(["time", "T1"], *rows))}
    page = client.post("/sensors/result", files=files, data={"sensors": "T1"}).text
    assert "<svg" in page and "08:30" in page
    assert "<svg" in client.post("/sensors/report", files=files, data={"sensors": "T1"}).text
    assert "T9" in client.post("/sensors/result", files=files, data={"sensors": "T9"}).text

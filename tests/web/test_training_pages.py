"""From the Train form to an assessment."""

import html
import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import quote

import numpy as np
import pytest

from outburst import load_model, train
from outburst.learning.registry import METHODS
from outburst.simulation import simulate_faces
from outburst.web.app import create_app

pytestmark = pytest.mark.usefixtures("inline_jobs")
# Under both statutory limits, in soft, deep coal that gives up its gas fast.
BAD = {
    "gas_pressure": 0.7,
    "gas_content": 7.5,
    "firmness": 0.25,
    "depth": 850,
    "ground_stress": 27,
    "delta_p": 25,
}
MILD = {
    "gas_pressure": 0.3,
    "gas_content": 4,
    "firmness": 0.8,
    "depth": 400,
    "ground_stress": 12,
    "delta_p": 8,
}


def trained(client, path, **choices):
    """The job's page, and the id under which its model is then kept."""
    job = client.post("/train/start/train", files={"file": (path.name, path.read_bytes())}, data=choices)
    kept = client.post(f"{job.url}/keep", data={"name": "East wing"})
    return job.text, re.search(r'href="/api/models/(\w+)"', kept.text)[1]


def assessed(client, model_id, face):
    form = {f"reading.{key}": value for key, value in face.items()}
    page = client.post("/face/verdict", data=form | {"model": model_id, "structural_zone": "false"})
    return html.unescape(page.text)


@pytest.mark.parametrize(
    ("answer", "headline", "said"),
    [
        ("intensity", '<p class="red">.*Warning: Red', "If it bursts"),
        ("ignore", '<p class="amber">.*gives no outburst warning', "No outburst warning"),
    ],
)
def test_an_unknown_outcome_is_asked_about_and_a_bad_face_is_never_green(
    client, sheet, answer, headline, said
):
    faces = simulate_faces(80, seed=3)
    faces["tally"] = faces.pop("intensity")
    path = sheet(faces)
    asked = client.post("/train/columns", files={"file": path.read_bytes()}, data={"target": "tally"}).text
    assert f'type="radio" name="map" value="tally={answer}"' in asked and "data-ready" not in asked
    page = assessed(client, trained(client, path, target="tally", map=f"tally={answer}")[1], BAD)
    assert re.search(f"{headline}.*Below limits", page) and said in page


def test_training_does_not_start_while_the_question_is_open(client, sheet):
    path = sheet({"depth": np.arange(300, 320), "tally": np.arange(20)})
    sent = {"files": {"file": path.read_bytes()}, "data": {"target": "tally", "columns": "depth"}}
    refused = client.post("/train/start/train", **sent)
    assert refused.status_code == 422 and "level of an outburst?" in refused.text


def test_a_direction_against_the_physics_reaches_the_assessment(client, sheet):
    report, model_id = trained(client, sheet(simulate_faces(80, seed=3)), direction="firmness=+")
    page = assessed(client, model_id, MILD)
    assert (
        "never lower" not in report
        and "Warning: Amber" in page
        and "against the physics for firmness" in page
    )


def test_columns_once_named_are_ticked_and_give_the_command_lines_model(client, sheet):
    faces = simulate_faces(40, seed=3)
    keys = {"X1": "delta_p", "X2": "gas_pressure", "X3": "firmness", "X4": "depth"}
    path = sheet({header: faces[key] for header, key in keys.items()} | {"intensity": faces["intensity"]})
    named = [f"{header}={key}" for header, key in keys.items()]
    _, model_id = trained(client, path, map=named, dropped="columns=X4", method="xgboost")
    assert model_id == train(path, method="xgboost", map=keys, columns="X3,X1,X2").model.id


def test_a_comparison_has_the_ticked_methods_and_its_charts_follow_in_the_language_asked(client, sheet):
    unticked = [f"methods={method}" for method in METHODS if method != "xgboost"]
    files = {"file": sheet(simulate_faces(30, seed=3)).read_bytes()}
    job = client.post("/train/start/compare", files=files, data={"dropped": unticked})
    assert "xgboost" in job.text.lower() and "bpnn" not in job.text.lower() and "<figure" not in job.text
    assert re.search("<text[^>]*>[^<]*[一-鿿]", client.get(f"{job.url}/charts?lang=zh").text)


def test_the_simulated_example_takes_one_click(client, monkeypatch, training):
    monkeypatch.setattr("outburst.workflows.train.train", lambda *files, progress: training)
    page = client.post("/example")
    assert page.url.path == "/face"
    verdict = client.post("/face/verdict", data=dict(page.url.params)).text
    assert re.search("SIMULATED.*Warning.*range", verdict, re.DOTALL)


@pytest.fixture(scope="module")
def cautious_model():
    faces = simulate_faces(60, seed=4)
    faces |= {"gas_content": 30 - faces["gas_content"], "torque": np.arange(60)}
    faces["firmness"][3] = np.nan
    return train(faces, method="xgboost", columns="gas_content,firmness").model


@pytest.mark.parametrize(
    ("language", "cautions"),
    [
        ("en", ["Not certified monotone", "strongly contradict", "torque", "gaps are filled", "<svg"]),
        ("zh", ["未通过单调性认证", "明显矛盾", "torque", "B5"]),
    ],
)
def test_a_kept_models_cautions_and_report_outlive_a_restart(
    connect, tmp_path, cautious_model, language, cautions
):
    connect(create_app(tmp_path)).post("/models", files={"file": cautious_model.content})
    restarted = connect(create_app(tmp_path))
    for address in (f"/models/{cautious_model.id}", f"/models/{cautious_model.id}/report"):
        page = restarted.get(address, params={"lang": language}).text
        assert [caution for caution in cautions if caution not in page] == []


def test_a_model_takes_a_typed_name_and_is_found_when_retired(client, model_file):
    def listed():
        return [entry["name"] for entry in client.get("/api/models").json()["models"]]

    model_id = load_model(model_file).id
    for name in ("East wing", "东翼", ""):
        page = client.post("/models", files={"file": model_file.read_bytes()}, data={"name": name}).text
    assert listed() == ["东翼"] and "already held" in page
    assert client.get(f"/api/models/{model_id}").headers["content-disposition"].endswith(quote("东翼.json"))
    client.post(f"/models/{model_id}/retire")
    page = client.post(f"/models/{model_id}/name", data={"name": "Old", "on_list": "true"}).text
    assert re.search("No models yet.*Retired models.*>Old<", page, re.DOTALL) and listed() == []
    client.post(f"/models/{model_id}/restore")
    assert listed() == ["Old"]


def test_a_certificate_that_version_0_1_listed_is_judged_again(connect, tmp_path, cautious_model):
    entry = connect(create_app(tmp_path)).post("/api/models", files={"file": cautious_model.content}).json()
    stale = {name: value for name, value in entry.items() if name != "cautions"} | {"certified": True}
    with closing(sqlite3.connect(tmp_path / "workspace.sqlite")) as database, database:
        database.execute("UPDATE models SET summary = ?", (json.dumps(stale),))
    assert connect(create_app(tmp_path)).get("/api/models").json() == {"models": [entry]}


@pytest.mark.parametrize("order", ["丙、乙，甲", "丙；乙；甲", "丙 乙\u3000甲", "丙; 乙; 甲"])
def test_an_order_of_levels_may_be_typed_on_a_chinese_keyboard(client, order):
    text = "K1,突出等级\n" + "".join(f"{at / 100},{'丙乙甲'[at // 10]}\n" for at in range(30))
    choices = {"order": order, "no_outburst": "丙"}
    page = client.post("/train/columns", files={"file": text.encode()}, data=choices)
    assert "Ready to learn" in page.text


def test_a_model_does_not_take_over_a_column_that_the_workspace_sets_aside(client, sheet):
    path = sheet("K1,库位,intensity\n" + "".join(f"{at / 100},A7,{at}\n" for at in range(30)))
    _, model = trained(client, path, map="库位=ignore", method="svm")
    client.post("/workspace/forget")
    files = {"file": "K1,S,库位\n0.1,3,喷孔\n".encode()}
    assert "0 below the limits" in client.post("/sheet/result", files=files, data={"model": model}).text


@pytest.mark.parametrize(
    ("quiet", "answer"), [("正常", {"no_outburst": "正常"}), ("-", {"blank_outcome": "quiet"})]
)
def test_quiet_faces_are_asked_about_before_training(client, sheet, quiet, answer):
    faces = simulate_faces(60)
    tonnes = faces.pop("intensity")
    path = sheet({**faces, "level": np.select([tonnes == 0, tonnes < 40], [quiet, "关注"], "警戒")})
    upload = {"file": (path.name, path.read_bytes())}
    choices = {"order": "正常,关注,警戒" if quiet == "正常" else "关注,警戒", "method": "bpnn"}
    [(name, value)] = answer.items()

    unanswered = client.post("/train/columns", files=upload, data=choices).text
    assert re.search(f'name="{name}"[^>]*value="{value}">', unanswered) and "data-ready" not in unanswered
    assert "Answer the question" in client.post("/train/start/train", files=upload, data=choices).text

    answered = client.post("/train/columns", files=upload, data=choices | answer).text
    assert f'value="{value}" checked>' in answered and "data-ready" in answered
    _, model_id = trained(client, path, **choices, **answer)
    card = client.get(f"/api/models/{model_id}").json()["card"]
    assert card["target"]["quiet"] and card["provenance"]["rows"] == 60

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from outburst.language import speaking
from outburst.web.app import create_app

FACES = """工作面,瓦斯压力/kPa,瓦斯含量,f,埋深,地应力,Δp
东一,740,5,0.4,600,18,15
东二,300,4,0.9,400,10,9
东三,x,4,0.9,400,10,9
"""
ROW = {"gas_pressure": 0.5, "gas_content": 5}
MINE_RULES = Path(__file__).parents[1] / "rules" / "mine_v1.toml"


@pytest.fixture
def faces(tmp_path):
    (tmp_path / "面.csv").write_bytes(FACES.encode("gbk"))
    return tmp_path / "面.csv"


def upload(path):
    return (path.name, path.read_bytes())


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("command", ["check", "predict", "explain"])
def test_the_api_gives_the_commands_json(client, outburst, faces, model_file, model_id, command, language):
    model = [] if command == "check" else [model_file]
    printed = outburst(command, *model, faces, "--json", "--lang", language).json
    fields = {"lang": language} | ({"model": model_id} if model else {})
    assert client.post(f"/api/{command}", files={"file": upload(faces)}, data=fields).json() == printed


def test_options_rules_and_a_model_travel_with_the_request(client, outburst, sheet, faces, model_file):
    path = sheet(FACES.replace("瓦斯压力/kPa", "a=b"))
    options = ["--map", "a=b=gas_pressure", "--unit", "a=b=kPa", "--structural-zone", "--alarm-at", "50"]
    printed = outburst(
        "explain", model_file, path, *options, "--rules", MINE_RULES, "--row", 3, "--json"
    ).json
    fields = {
        "map": "a=b=gas_pressure",
        "unit": "a=b=kPa",
        "structural_zone": "true",
        "alarm_at": 50,
        "row": 3,
    }
    files = {"file": upload(path), "model": upload(model_file), "rules": upload(MINE_RULES)}
    assert client.post("/api/explain", files=files, data=fields).json() == printed


def test_the_real_face_indices_give_the_commands_json(client, outburst, real_data):
    path = real_data / "field" / "face_indices.xls"
    answer = client.post("/api/check", files={"file": upload(path)}).json()
    assert answer == outburst("check", path, "--json").json
    assert sum(row["verdict"] == "danger" for row in answer["rows"]) == 236


def test_json_rows_are_read_as_a_sheet_is(client):
    rows = [
        {"P": 740, "gas_content": 5},
        {"P": 739, "gas_content": 5},
        {"P": "?x", "gas_content": 5},
        {"P": None},
    ]
    body = {"rows": rows, "map": {"P": "gas_pressure"}, "unit": {"P": "kPa"}}
    verdicts = [row["verdict"] for row in client.post("/api/check", json=body).json()["rows"]]
    assert verdicts == ["danger", "below_limits", "undetermined", "undetermined"]


def test_an_option_in_the_address_counts(client):
    assert (
        client.post("/api/check?precursors=true", json={"rows": [ROW]}).json()["rows"][0]["verdict"]
        == "danger"
    )


@pytest.mark.parametrize(
    ("method", "path", "sent", "status", "cause"),
    [
        ("GET", "/api/nothing", {}, 404, "nothing at this address"),
        ("GET", "/api/check", {}, 405, "method"),
        ("GET", "/api/models/abc", {}, 404, '"abc"'),
        ("POST", "/api/check", {"content": b"a,b"}, 415, "application/json"),
        (
            "POST",
            "/api/check",
            {"content": b"{", "headers": {"content-type": "application/json"}},
            400,
            "JSON",
        ),
        (
            "POST",
            "/api/check",
            {"content": b"x", "headers": {"content-type": "multipart/form-data"}},
            400,
            "malformed",
        ),
        ("POST", "/api/check", {"json": {}}, 422, '"rows"'),
        ("POST", "/api/check", {"json": {"rows": [ROW], "precursor": True}}, 422, "precursor"),
        (
            "POST",
            "/api/check?precursors=false",
            {"json": {"rows": [ROW], "precursors": True}},
            422,
            "more than once",
        ),
        ("POST", "/api/check", {"json": {"rows": [{"gas_pressure": 740}]}}, 422, "kPa"),
        ("POST", "/api/check", {"files": {"file": b"k1\n1", "rule": b"x"}}, 422, '"rule"'),
        ("POST", "/api/check", {"files": [("file", b"k1\n1"), ("file", b"k1\n0")]}, 422, "more than once"),
        ("POST", "/api/check", {"files": {"file": b"PK\x03\x04"}}, 422, "workbook"),
        ("POST", "/api/predict", {"json": {"rows": [ROW]}}, 422, '"model"'),
        ("POST", "/api/models", {"files": {"file": b"{}"}}, 422, "not a model file"),
    ],
)
def test_every_error_has_one_shape_and_names_its_cause(client, method, path, sent, status, cause):
    response = client.request(method, path, **sent)
    ((name, error),) = response.json().items()
    assert (name, set(error)) == ("error", {"status", "code", "message"})
    assert response.status_code == error["status"] == status
    assert cause in error["message"]


def test_a_fault_in_the_program_has_the_same_shape_and_shows_no_detail(connect, tmp_path, monkeypatch):
    monkeypatch.setattr("outburst.web.api.check", lambda *_, **__: {}["secret"])
    response = connect(create_app(tmp_path), raise_server_exceptions=False).post(
        "/api/check", json={"rows": [ROW]}
    )
    assert response.json()["error"]["code"] == "internal_error" and "secret" not in response.text


def test_the_language_is_asked_for_or_else_the_servers(client, connect, tmp_path):
    def english(http, path="/api/x", accepted=""):
        return http.get(path, headers={"accept-language": accepted}).json()["error"]["message"].isascii()

    with speaking("zh"):
        chinese = connect(create_app(tmp_path))
    assert english(client) and not english(chinese) and not english(chinese, accepted="pl")
    assert not english(client, accepted="pl, zh-CN;q=0.9, en;q=0.8")
    assert english(chinese, "/api/x?lang=en", "zh")


def test_a_model_comes_back_byte_for_byte_and_its_name_is_only_a_label(client, model_file, tmp_path):
    sent = {"files": {"file": ("../../a.json", model_file.read_bytes())}, "data": {"name": "../../b"}}
    entry = client.post("/api/models", **sent).json()
    assert client.get("/api/models").json() == {"models": [entry]}
    assert (entry["name"], entry["simulated"]) == ("../../b", True)
    assert client.get(f"/api/models/{entry['id']}").content == model_file.read_bytes()
    assert [path.name for path in tmp_path.rglob("*")] == ["workspace", "workspace.sqlite"]


def test_an_edited_model_is_not_kept(client, model_file):
    data = json.loads(model_file.read_bytes())
    data["card"]["provenance"]["simulated"] = False
    assert client.post("/api/models", files={"file": json.dumps(data).encode()}).status_code == 422
    assert client.get("/api/models").json() == {"models": []}


def test_twenty_clients_at_once_each_get_their_own_answer_in_their_own_language(server):
    def ask(number):
        pressure, language = number / 100, ("en", "zh")[number % 2]
        # Enough rows for some to be worked out in a thread, and some not.
        rows = [ROW | {"gas_pressure": pressure}] * (1 + number % 3 * 40)
        row = server.http.post(f"/api/check?lang={language}", json={"rows": rows}).json()["rows"][0]
        return row["verdict"] == "danger", row["reasons"][0].startswith(("Below", "Reached"))

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(ask, range(100))) == [(n >= 74, n % 2 == 0) for n in range(100)]


def posted(client, text):
    return client.post("/api/check", content=text, headers={"content-type": "application/json"})


@pytest.mark.parametrize(
    "body",
    [
        '{"rows": [{"K1": 0.9, "K1": 0.2, "S": 3}]}',
        '{"rows": [{"K1": 0.2, "S": 3}, {"K1": 0.2, "S": 3, "notes": "喷孔", "notes": "正常"}]}',
        '{"rows": [{"K1": 0.9, "S": 3}], "rows": [{"K1": 0.2, "S": 3}]}',
        '{"rows": [{"K1": 0.2, "S": 3}], "precursors": true, "precursors": false}',
        '{"rows": [{"K1": 0.2, "S": 5.5}], "unit": {"S": "L/m", "S": "kg/m"}}',
    ],
)
def test_a_repeated_key_never_passes_on_its_last_value(client, body):
    assert posted(client, json.dumps(json.loads(body))).json()["rows"][-1]["verdict"] == "below_limits"
    answer = posted(client, body)
    assert answer.status_code == 422 or answer.json()["rows"][-1]["verdict"] != "below_limits"


def test_a_form_cannot_give_one_column_two_units(client):
    answer = client.post("/api/check", files={"file": b"K1,S\n0.2,5.5"}, data={"unit": ["S=L/m", "S=kg/m"]})
    assert "more than once" in answer.json()["error"]["message"]


@pytest.mark.parametrize("name", ["rules", "series"])
def test_a_request_cannot_name_a_file_on_the_server(client, name):
    answer = client.post("/api/check", json={"rows": [ROW], name: str(MINE_RULES)})
    assert f'no option "{name}"' in answer.json()["error"]["message"]


def test_a_long_answer_is_whole_and_in_its_language(client):
    rows = [{"K1": 0.9 if number % 3 else 0.1, "S": 3} for number in range(4500)]
    answer = client.post("/api/check?lang=zh", json={"rows": rows}).json()["rows"]
    assert [(row["row"], row["verdict"] == "danger") for row in answer] == [
        (number + 1, bool(number % 3)) for number in range(4500)
    ]
    assert not answer[-1]["reasons"][0].startswith("Reached")


def test_the_units_in_a_rule_file_apply_as_on_the_command_line(client):
    rules = MINE_RULES.read_text(encoding="utf-8").replace("format = 1", "format = 2")
    verdicts = [
        client.post("/api/check", files={"file": b"K1,S\n0.2,5.5", "rules": text.encode()}).json()["rows"][0][
            "verdict"
        ]
        for text in (rules, rules + '\n[sheets]\nunit = { S = "L/m" }\n')
    ]
    assert verdicts[0] != "danger" == verdicts[1]


@pytest.mark.parametrize("path", ["/api/tests.xlsx", "/api/tests", "/api/faces"])
def test_an_unknown_option_in_an_address_is_refused(client, path):
    assert 'no option "simulatd"' in client.get(f"{path}?simulatd=true").json()["error"]["message"]
    assert client.get(f"{path}?simulated=true&lang=zh").status_code != 422

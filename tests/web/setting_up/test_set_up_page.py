"""Setting up, amending and closing a face on its page."""

from pathlib import Path

import msgspec
import pytest

from outburst.rules.design import FaceDesign
from outburst.web.state import ServerState

FACE = "21051运输巷"
TWO_TESTS = Path(__file__).parents[2] / "cycles/cases/two_clear_tests.csv"
OWN_PAGE = f"/faces/setup?face={FACE}"
FAN = [{"depth": 10, "angle": angle, "dip": 0} for angle in (-25, 0, 25)]
EVERYTHING = {
    "names": [FACE, "21051机巷(东,西)"],
    "type": "heading",
    "seam": "二1",
    "region": "东翼",
    "shifts": ["夜班", "早班", "中班"],
    "seam_dip": 0,
    "thickness": 3.2,
    "length": 120,
    "start": {"x": 3712345.678, "y": 38412345.678, "chainage": 10},
    "bearing": 0,
    "chainage": "falls",
    "prediction": [hole | {"hole": name} for hole, name in zip(FAN, ("左孔", "中孔", "右孔"), strict=True)],
    "measures": [hole | {"depth": 15} for hole in FAN],
    "effect_check": FAN,
    "controlled_length": 14,
    "prediction_lead": 3,
    "check_lead": 3,
    "measure_lead": 6,
    "disturbed_lead": 8,
    "regime": "verification",
    "verify_every": 40,
    "probing": "geophysics",
    "opening": {"result": "danger", "owed": "measures", "date": "2024-02-28", "chainage": 0},
    "structures": [{"chainage": 0}, {"chainage": 300, "name": "F3", "end": 305, "throw": 1.5}],
    "geology": [
        {"values": {"gas_pressure": 0.6, "moisture": 2}, "start": 0, "end": 200, "date": "2024-01-05"},
        {"values": {"gas_content": 5}, "residual": True},
    ],
    "sensors": ["001A01", "回风 T2"],
}


@pytest.fixture
def saved(client):
    return lambda: client.app.state.outburst.book.snapshot().in_force("face", False)[0]


@pytest.fixture
def tested(client):
    def bring(tests):
        header, *rows = TWO_TESTS.read_bytes().splitlines(True)
        client.post(
            "/api/tests", files={"file": ("a.csv", b"".join([header, *rows[: len(rows) * tests // 2]]))}
        )

    return bring


def test_an_amendment_that_changes_nothing_loses_nothing(client, tab, saved):
    assert EVERYTHING.keys() == set(FaceDesign.__struct_fields__)
    client.post("/api/faces", json={"face": EVERYTHING})
    tab(OWN_PAGE).saved()
    assert saved().holds_from and saved().design == msgspec.convert(EVERYTHING, FaceDesign)


def test_numbers_are_taken_as_people_type_them(tab, saved):
    typed = {"prediction.depth": "１０米", "prediction.angle": "−25°，0、 +25度", "prediction.dip": "0"}
    typed |= {"thickness": "3。2 m", "structures.4.chainage": "K1+035.5", "shifts": "夜班 早班 中班"}
    typed |= {"geology.0.values.gas_pressure": "0.6MPa", "geology.0.residual": "false"}
    tab("/faces/new").change({"name": FACE} | typed).saved()
    expected = {"names": [FACE], "prediction": FAN, "thickness": 3.2, "structures": [{"chainage": 1035.5}]}
    expected |= {
        "shifts": EVERYTHING["shifts"],
        "geology": [{"values": {"gas_pressure": 0.6}}],
        "opening": {},
    }
    assert saved().design == msgspec.convert(expected, FaceDesign)


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ({"prediction.depth": "10", "prediction.angle": "-25 0 25"}, "Prediction holes: Dips"),
        ({"measures.depth": "15 15", "measures.angle": "-30 0 30", "measures.dip": "0"}, "there are 3"),
        ({"prediction_lead": "1"}, "Prediction lead"),
        ({"verify_every": "60"}, "≤ 50"),
        ({"length": "nan"}, "Length of a longwall"),
        ({"structures.0.chainage": "1,200"}, "From chainage"),
        ({"structures.0.name": "F3"}, "From chainage"),
        ({"start.x": "5"}, "Y, to the east"),
        ({"geology.0.values.gas_pressure": "740", "geology.0.residual": "false"}, "gas pressure"),
        ({"geology.0.values.gas_content": "5"}, "Original or residual"),
        ({"controlled_length": "14"}, "pattern of the measure holes"),
    ],
)
def test_a_refusal_names_its_box_and_loses_nothing(tab, standing, typed, named):
    form = tab("/faces/new").change({"name": FACE} | typed)
    assert named in form.text and form.save().status_code == 422 and standing() == {}
    assert typed.items() <= form.reloaded("/faces/new").boxes.items()


def test_a_first_advance_takes_one_test_but_only_if_the_opening_is_stated(tab, tested, standing):
    tab("/faces/new").change({"name": FACE}).saved()
    tested(1)
    assert standing() == {FACE: ("records", 0.0)}
    for result, expected in (("clear", ("nothing", 7.0)), ("unknown", ("records", 0.0))):
        tab(OWN_PAGE).change({"opening.result": result}).saved()
        assert standing() == {FACE: expected}


def test_setting_a_face_up_keeps_what_the_rule_file_says_that_it_owes(
    client, tmp_path, tab, tested, standing
):
    rules = 'format = 2\nedition = "1"\nsource = "Design"\napproved_by = "Chief"\n'
    rules += f'[[faces]]\nnames = ["{FACE}"]\nopening = {{ owed = "measures" }}\n'
    (tmp_path / "rules.toml").write_text(rules, encoding="utf-8")
    client.app.state.outburst = ServerState.opened(tmp_path / "workspace", None, tmp_path / "rules.toml")
    tab(OWN_PAGE).change({"opening.owed": "nothing", "opening.result": "clear"}).saved()
    tested(2)
    assert standing() == {FACE: ("measures", 0.0)}
    assert f"This name is like {FACE}" in tab("/faces/new").change({"name": "21015运输巷"}).text


def test_a_longer_lead_cuts_what_remains_and_closing_ends_it(client, tab, tested, standing):
    tab("/faces/new").change({"name": FACE}).saved()
    tested(2)
    first, second = tab(OWN_PAGE), tab(OWN_PAGE)
    assert "6.0 m" in first.change({"prediction_lead": "3"}).text and first.saved()
    assert second.change({"seam": "二1"}).save().status_code == 409 and second.link("as it is now")
    assert standing() == {FACE: ("nothing", 6.0)}
    assert client.get("/api/tests").json()["tests"][-1]["allowed_advance"] == 7.0
    tab(OWN_PAGE).change({"closed": "true"}).saved()
    assert standing() == {FACE: ("test", 0.0)}


def test_the_sketch_says_what_a_pattern_allows_or_lacks(tab):
    typed = {"prediction.depth": "10", "prediction.angle": "-20 0 20", "prediction.dip": "0"}
    typed |= {"measures.depth": "12", "measures.angle": "-20 0 20", "measures.dip": "0"}
    sketch = tab("/faces/new").post("/faces/setup/sketch", typed).text
    assert sketch.count("<figure") == 2 and "allows 7.3 m" in sketch and "reach 4.1 m and 4.1 m" in sketch

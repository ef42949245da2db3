"""One warning for each face, and learning from the book."""

import csv
import io
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from outburst import ledger, load_model
from outburst.records.entries import Observation, Occasion
from outburst.records.regional_checks import RegionalCheck, Stretch
from outburst.simulation.uploads import write_upload_files
from outburst.workflows.watch_folder import keep_uploads

FACE, SENSOR = "21051运输巷", ("A1", "21051迎头")
MILD = {
    "gas_pressure": 0.45,
    "gas_content": 5.5,
    "firmness": 0.7,
    "delta_p": 9,
    "depth": 480,
    "ground_stress": 14,
}
GRAVE = MILD | {
    "gas_pressure": 0.73,
    "gas_content": 7.9,
    "firmness": 0.25,
    "delta_p": 19,
    "ground_stress": 21,
}


class Mine:
    """A workspace with a chosen model, whose changes are saved at the ``time`` that a test sets."""

    def __init__(self, client):
        self.client, self.state, self.time = client, client.app.state.outburst, "2024-06-01T12:00"
        self.number = 0

    def set_up(self, *geology, **design):
        face = {"names": [FACE], "opening": {"result": "clear"}, "geology": geology, **design}
        answer = self.client.post("/api/faces", json={"face": face, "number": self.number})
        self.number = answer.json()["faces"][0]["declared"]

    def check(self, day, layout="prediction", **readings):
        stated = {"unit": "A", "verdict": "below_limits", "stretches": (Stretch(FACE, 0, 500),)}
        with self.state.book.changing() as change:
            return change.add_check(RegionalCheck(day=day, layout=layout, readings=readings, **stated))

    def burst(self, day, **readings):
        card = Observation(
            occasion=Occasion(FACE, day=day),
            circumstances={"outburst": True},
            readings=readings,
            card={"a": "b"},
        )
        with self.state.book.changing() as change:
            change.enter(card)

    @property
    def face(self):
        return self.client.get("/api/faces").json()["faces"][0]

    @property
    def signs(self):
        return [each["code"] for each in self.face["signs"]]

    def forecasts(self):
        warner = self.state.warner()
        (face,) = warner.ledger.faces
        return [(each.inputs, each.chance, each.if_outburst) for each in warner.at_tests(face, face.lines)]

    def records(self, stage="original"):
        text = self.client.post("/learn/records", data={"stage": stage}).content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def mine(client, model_id, monkeypatch):
    mine = Mine(client)
    mine.state.models.choose(model_id)
    monkeypatch.setattr("outburst.workspace.book.now", lambda: mine.time)
    return mine


def test_inputs_come_from_the_worst_source_for_the_ground_ahead_with_their_age(
    mine, bring, quiet, model_file
):
    mine.set_up(
        {"values": MILD, "start": 0, "end": 120, "date": "2024-02-01"},
        {"values": {"firmness": 0.5}, "start": 120, "end": 150, "date": "2024-02-02"},
        {"values": GRAVE, "start": 125, "end": 200, "date": "2024-02-03"},
    )
    mine.check(date(2024, 2, 10), gas_pressure=0.5, gas_content=5.0)
    bring([row | {"depth": 490} for row in quiet])
    forecast = mine.face["forecast"]
    found = {key: (each["value"], each["source"], each["date"]) for key, each in forecast["inputs"].items()}
    assert found["firmness"] == (0.5, "set_up", "2024-02-02")
    assert found["gas_pressure"] == (0.5, "regional_check", "2024-02-10")
    assert found["gas_content"] == (5.5, "set_up", "2024-02-01")
    assert found["depth"] == (490, "test", "2024-03-03")
    assert forecast["inputs"]["depth"]["age_days"] == (date.today() - date(2024, 3, 3)).days
    typed = [MILD | {"firmness": 0.5, "gas_pressure": 0.5, "depth": 490}]
    assert forecast["if_outburst"]["upper"] == pytest.approx(
        load_model(model_file).predict_if_outburst(typed)[0, 2]
    )


def test_a_warning_changes_no_decision_and_what_is_not_known_is_never_green(mine, bring, quiet):
    bring(quiet)
    assert (mine.face["warning"], mine.signs) == ("amber", ["input_missing"])
    for geology, colour in ((MILD, "green"), (GRAVE, "red")):
        mine.set_up({"values": geology})
        assert (mine.face["warning"], mine.face["remaining"]) == (colour, 7.0)
    mine.set_up({"values": MILD}, sensors=["never heard of"])
    assert (mine.face["warning"], mine.signs) == ("amber", ["sensor_silent"])
    mine.set_up({"values": MILD})
    mine.burst(date(2024, 3, 4))
    assert (mine.face["warning"], mine.signs) == ("red", ["danger_seen"])


def test_a_residual_value_never_stands_in_for_an_original_one(mine, bring, quiet):
    bring(quiet)
    mine.set_up({"values": MILD, "residual": True})
    inputs = mine.face["forecast"]["inputs"]
    assert [key for key, each in inputs.items() if each is None] == ["gas_pressure", "gas_content"]
    assert mine.face["forecast"]["chance"] is None and "other_stage" in mine.signs
    mine.set_up({"values": MILD})
    mine.check(date(2024, 2, 1), "panel", gas_pressure=0.6)
    assert mine.face["forecast"]["inputs"]["gas_pressure"]["value"] == 0.45
    assert (mine.face["warning"], mine.signs) == ("amber", ["other_stage"])


def test_no_forecast_uses_anything_recorded_after_it(mine, bring, rows_of):
    """The oracle is the board as it stood just after each test. Then every kind of record is added."""
    shown = []
    for day in (1, 2, 3):
        mine.time = f"2024-03-0{day}T07:00"
        mine.set_up({"values": MILD | {"ground_stress": 13 + day}, "date": "2024-01-01"})
        check = mine.check(date(2024, 1, day), gas_pressure=0.45 + day / 20)
        mine.time = f"2024-03-0{day}T09:00"
        bring(rows_of(day, 93 + 7 * day, depth=480 + day))
        forecast = mine.face["forecast"]
        shown.append(
            ([each["value"] for each in forecast["inputs"].values()], pytest.approx(forecast["chance"]))
        )
    before = mine.forecasts()
    assert [([each.value for each in inputs], chance) for inputs, chance, _ in before] == shown

    mine.time = "2024-03-03T09:00"
    mine.set_up({"values": GRAVE, "date": "2024-01-01"})
    mine.check(date(2024, 2, 1), gas_pressure=0.73)
    with mine.state.book.changing() as change:
        change.withdraw_check(check, "another unit")
    corrected = {"rows": rows_of(2, 107, k1=0.4, depth=900), "reason": "hindsight"}
    assert mine.client.post("/api/tests/2/correction", json=corrected).status_code == 200
    bring(rows_of(4, 121, k1=0.7, depth=950))
    mine.burst(date(2024, 3, 4), intensity=50.0, gas_pressure=3.0)
    assert mine.forecasts()[:3] == before


def test_an_imported_past_has_only_the_records_dated_before_each_test(mine, bring, quiet):
    bring(quiet)
    mine.set_up(
        {"values": MILD, "date": "2024-02-01"},
        {"values": {"depth": 600}, "date": "2024-03-02"},
        {"values": {"depth": 700}},
    )
    mine.check(date(2024, 3, 3), gas_pressure=0.7)
    mine.check(date(2024, 3, 4), gas_pressure=0.73)
    values = [{each.key: each.value for each in inputs} for inputs, *_ in mine.forecasts()]
    assert [(each["depth"], each["gas_pressure"]) for each in values] == [
        (480, 0.45),
        (600, 0.45),
        (600, 0.7),
    ]
    assert mine.face["forecast"]["inputs"]["depth"]["value"] == 700


def test_a_sensor_gives_its_slope_from_before_the_test_and_its_alarm_changes_the_board(
    mine, bring, rows_of, tmp_path
):
    now = datetime.now().replace(microsecond=0)
    mine.time = (now - timedelta(minutes=10)).isoformat()
    mine.set_up(sensors=[SENSOR[1]])
    bring(rows_of(1, 100, date=mine.time[:10]))
    revision = mine.client.get("/board/revision").text
    times = [now - timedelta(minutes=minutes) for minutes in range(45, -1, -1)]
    values = [0.2 + 0.01 * step for step in range(36)] + [1.2] * 10
    write_upload_files(tmp_path / "uploads", times, {SENSOR: values})
    keep_uploads(tmp_path / "uploads", tmp_path / "workspace")
    warner = mine.state.warner()
    (face,) = warner.ledger.faces
    assert warner.known(warner.moments.of_test(face, face.last))[
        "dynamic_slope", False
    ].value == pytest.approx(0.6)
    assert (mine.face["warning"], mine.signs[0]) == ("red", "methane_alarm")
    assert mine.client.get("/board/revision").text != revision
    assert "reads 1.2% methane" in mine.client.get("/").text
    write_upload_files(tmp_path / "uploads", [now + timedelta(seconds=1)], {SENSOR: [0.3]})
    keep_uploads(tmp_path / "uploads", tmp_path / "workspace")
    (after,) = replace(warner, clock=datetime.now() + timedelta(seconds=2)).now([face])
    assert (after.colour, after.worst.code) == ("amber", "past_alarm")


@pytest.mark.parametrize(
    ("readings", "signs"),
    [
        ((0.16, 0.24, 0.32, 0.40, 0.47), ["climbing"]),
        ((0.16, 0.24, 0.32), ["climbing"]),
        ((0.2, 0.2, 0.2, 0.2, 0.45), ["near_limit"]),
        ((0.41, 0.39, 0.42, 0.40, 0.42), []),
        ((0.44, 0.40, 0.36, 0.32), []),
        ((0.3, 0.5), ["limit_reached"]),
    ],
)
def test_readings_that_climb_are_a_sign_without_any_model(readings, signs):
    rows = [
        {"face": FACE, "date": f"2024-03-0{day}", "k1": k1, "cuttings": 3}
        for day, k1 in enumerate(readings, 1)
    ]
    (face,) = ledger(rows).to_json()["faces"]
    assert [each["code"] for each in face["signs"]] == signs
    assert face.get("warning") != "green"


def test_the_ledger_of_files_takes_its_inputs_from_the_rule_file(quiet, model_file, tmp_path):
    values = ", ".join(f"{key} = {value}" for key, value in GRAVE.items())
    (tmp_path / "mine.toml").write_text(
        'format = 2\nedition = "a"\nsource = "b"\napproved_by = "c"\n[[faces]]\n'
        f"geology = [{{ date = 2024-03-02, values = {{ {values} }} }}]"
    )
    found = ledger(quiet, model=model_file, rules=tmp_path / "mine.toml").to_json()
    assert [each["warning"] for each in found["tests"]] == ["amber", "red", "red"]
    (face,) = found["faces"]
    assert (face["warning"], face["remaining"], face["forecast"]["inputs"]["depth"]["age_days"]) == (
        "red",
        7.0,
        1,
    )


def test_a_column_of_distances_counts_down_to_a_structure():
    (face,) = ledger(Path(__file__).parents[2] / "cycles/cases/fault_ahead.csv").to_json()["faces"]
    assert (face["warning"], [each["message"] for each in face["signs"]]) == (
        "amber",
        ["8 m to go to a structure."],
    )


def test_a_face_without_a_chainage_may_be_at_any_of_its_stretches_and_structures(mine, bring, rows_of):
    stretches = {"values": MILD, "start": 0, "end": 500}, {"values": {"depth": 600}, "start": 500, "end": 600}
    mine.set_up(*stretches, structures=[{"chainage": 400}])
    bring(rows_of(1, None))
    assert mine.face["forecast"]["inputs"]["depth"]["value"] == 600
    assert (mine.face["warning"], mine.signs[0]) == ("amber", "structure_ahead")


def test_an_outburst_is_learned_with_the_last_test_that_surely_came_before_it(mine, bring, rows_of):
    mine.set_up({"values": MILD, "date": "2024-02-01"}, {"values": GRAVE, "date": "2024-03-05"})
    bring([row for day in range(1, 6) for row in rows_of(day, 93 + 7 * day, k1=0.2 + day / 100)])
    assert [each["intensity (t)"] for each in mine.records()] == ["0.0"] * 4
    refusal = mine.client.post("/learn", data={"stage": "original"})
    assert refusal.status_code >= 400 and "holds no outburst" in refusal.text
    mine.burst(date(2024, 3, 5), intensity=85.0, gas_pressure=2.0)
    mine.burst(date(2024, 3, 2))
    k1 = "k1 (mL/(g·min^0.5))"
    found = [
        (round(float(each[k1]), 2), each["gas_pressure (MPa)"], each["intensity (t)"])
        for each in mine.records()
    ]
    # Either of the first two tests may have led to the outburst of 2 March, so neither is quiet.
    assert found == [(0.23, "0.45", "0.0"), (0.24, "0.45", "85.0")]
    assert f"no tonnage or no test in the month before: {FACE} 2024-03-02" in mine.client.get("/learn").text
    assert not [name for name in mine.records(stage="residual")[0] if "pressure" in name]


def test_the_book_trains_with_past_records_and_says_that_it_has_too_few(
    mine, bring, quiet, past_records, inline_jobs
):
    mine.set_up({"values": MILD, "date": "2024-02-01"})
    bring(quiet)
    file = {"file": ("past.csv", b"\n".join(past_records.read_bytes().splitlines()[:41]))}
    page = mine.client.post("/learn", files=file)
    assert "Trained on 42 rows" in page.text and "The book alone has too few outbursts" in page.text
    mine.client.post(f"{page.url.path}/keep", data={"name": "ours"})
    model = mine.state.models.get(mine.state.models.entries()[0]["id"])
    assert {each.key for each in model.card.inputs} == set(MILD) and model.card.provenance.simulated
    drained = {"file": ("past.csv", file["file"][1].replace(b"gas_content", b"residual gas content"))}
    assert "are not mixed" in mine.client.post("/learn", files=drained).text


@pytest.mark.parametrize(("geology", "drifted"), [(MILD, False), (GRAVE | {"depth": 1400}, True)])
def test_the_board_says_when_its_model_has_drifted(mine, bring, rows_of, geology, drifted):
    stretches = [
        {
            "values": geology | {"delta_p": geology["delta_p"] + day / 10},
            "start": 93 + 7 * day,
            "end": 99 + 7 * day,
        }
        | {"date": "2024-01-01"}
        for day in range(1, 26)
    ]
    mine.set_up(*stretches)
    bring([row for day in range(1, 26) for row in rows_of(day, 93 + 7 * day)])
    assert ("has drifted" in mine.client.get("/learn/drift").text) == drifted
    assert ("no drift" in mine.client.get("/learn/drift?whole=true").text) != drifted


def test_the_example_has_a_face_whose_warning_rises_before_its_test_fails(client, model_id):
    client.app.state.outburst.models.choose(model_id)
    board = client.post("/simulated").text
    assert "SIMULATED" in board and 'data-sign="limit_reached"' in board
    warner = client.app.state.outburst.warner(simulated=True)
    (face,) = (each for each in warner.ledger.faces if each.name.startswith("14060"))
    colours = [warner.on([face], line.test.occasion.day)[0].colour for line in face.lines]
    assert colours == sorted(colours, key=("green", "amber", "red").index)
    assert (colours[0], colours.count("green") <= len(colours) - 3) == ("green", True)
    assert [line.decision for line in face.lines] == ["may_advance"] * (len(colours) - 1) + ["measures"]
    chart = client.get(f"/faces/{face.last.test.number}/chart").text
    assert all(words in chart for words in ("fault F3", "If it bursts (t)", "Methane (%)", "Set-up: "))

"""Switches, pipes, status codes and spikes are not taken for what they resemble."""

from pathlib import Path

import numpy as np
import pytest

import outburst

MENDED = Path(__file__).with_name("mended")


def rows_of(result, *kinds):
    return [(each["row"], each["kind"]) for each in result.to_json()["events"] if each["kind"] in kinds]


def alarms(values, **others):
    result = outburst.watch({"工作面甲烷": values, **others}, interval=30)
    return rows_of(result, "alarm", "alarm_end")


def test_a_door_switch_merges_no_alarms_and_is_still_asked_about():
    result = outburst.watch(MENDED / "door_switch.csv")
    assert [row for row, _ in rows_of(result, "alarm", "alarm_end")] == [7, 8, 27, 28, 47, 48]
    assert rows_of(result, "question")


@pytest.mark.parametrize("most", [1, 60])
def test_an_unknown_switch_or_whole_number_changes_no_alarm(most):
    random = np.random.default_rng(0)
    values = [0.3] * 20 + random.choice([0.3, 1.2], 200).tolist()
    assert alarms(values, MM7=random.integers(most + 1, size=220).tolist()) == alarms(values)


def test_an_unknown_code_holds_an_alarm_only_while_it_differs():
    assert alarms([1.2, 0.2, 0.2, 0.2], Q=[0, 128, 128, 0]) == [(1, "alarm"), (4, "alarm_end")]


def test_methane_that_has_just_fallen_is_not_rising():
    events = outburst.watch(MENDED / "rising_after_a_spike.csv").to_json()["events"]
    assert [each["row"] for each in events if each.get("cause") == "rising"] == [113]


def test_no_airways_limit_applies_in_a_pipe():
    result = outburst.watch(MENDED / "drainage_pipes.csv").to_json()
    assert result["events"] == [] and list(result["sensors"]) == [
        "采面上隅角",
        "采面进风侧",
        "采面回风高位钻机",
    ]
    assert "采面回风管道 甲烷" in result["not_watched"]["other_quantities"]


@pytest.mark.parametrize(
    "name",
    ["抽放管路出口下风侧甲烷", "管道井甲烷", "回风巷排水管路甲烷", "回风巷管路旁甲烷", "CH4 near pipe"],
)
def test_the_air_near_a_pipe_is_watched(name):
    assert rows_of(outburst.watch({name: [1.6], "回风管道甲烷": [30]}, interval=30), "alarm") == [
        (1, "alarm")
    ]


def test_a_points_status_is_read_as_in_an_upload_file():
    result = outburst.watch(MENDED / "status_codes.csv")
    assert rows_of(result, "alarm", "alarm_end", "question", "silent") == [(26, "alarm"), (28, "alarm_end")]


def test_a_system_whose_good_status_is_one_has_codes_of_its_own():
    result = outburst.watch(
        {"工作面甲烷": [1.2, 0.2, 0.2], "测点状态": [1, 0, 1]}, interval=30, good_status=1
    )
    assert rows_of(result, "alarm", "alarm_end") == [(1, "alarm"), (3, "alarm_end")]

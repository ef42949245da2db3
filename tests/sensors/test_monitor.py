import pickle
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outburst.rules.sensor_limits import statutory_sensor_rules
from outburst.sensors.monitoring.memory import RunningQuantile
from outburst.sensors.monitoring.monitor import Monitor
from outburst.sensors.monitoring.series import SensorSeries

PLACES = statutory_sensor_rules().limits
WEEK = 7 * 2880


def quiet(count, level=0.3, seed=0):
    return (level + 0.02 * np.random.default_rng(seed).normal(size=count)).round(2)


def every(step, *parts):
    values = np.hstack(parts)
    return SensorSeries.of(np.arange(len(values)) * step, values)


def replay(readings, place="face", kinds=""):
    return [event for event in Monitor(PLACES[place]).feed(readings) if event.kind.startswith(kinds)]


def brief(events):
    return [(event.row, event.kind) for event in events]


def eventful(seed, count=900):
    """Wandering gas with spikes, blanks, a freeze, gaps, and late and repeated timestamps."""
    random = np.random.default_rng(seed)
    values = np.abs(0.6 + np.cumsum(random.normal(0, 0.02, count))).round(2)
    values[100:160] += np.linspace(0, 1, 60)
    values[300:480] = 0.4
    values[random.integers(count, size=3)] = 2.0
    values[random.integers(count, size=5)] = np.nan
    steps = random.choice([30, 31.5, 0, 900, -200], size=count, p=[0.8, 0.15, 0.03, 0.01, 0.01])
    return SensorSeries.of(np.cumsum(steps), values)


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("face", [(4, "alarm"), (6, "power_cut"), (8, "alarm_end"), (8, "power_cut_end")]),
        ("return", [(4, "alarm"), (4, "power_cut"), (8, "alarm_end"), (8, "power_cut_end")]),
        ("intake", [(2, "alarm"), (2, "power_cut"), (9, "alarm_end"), (9, "power_cut_end")]),
    ],
)
def test_limits_are_reached_on_the_very_reading(place, expected):
    readings = every(30, [0.49, 0.5, 0.99, 1.0, 1.49, 1.5, 1.0, 0.99, 0.49])
    assert brief(replay(readings, place, ("alarm", "power_cut"))) == expected


@given(st.lists(st.sampled_from([0.2, 0.99, 1.0, 1.2, 1.5, 40.0, np.nan]), min_size=1, max_size=40))
def test_power_cuts_match_a_plain_loop(values):
    expected, cut = [], False
    for row, value in enumerate(values, 1):
        if value < 1.0 if cut else value >= 1.5:
            cut = not cut
            expected.append((row, "power_cut" if cut else "power_cut_end"))
    assert brief(replay(every(30, values), kinds="power_cut")) == expected


def test_one_reading_at_a_time_equals_all_at_once():
    readings, monitor = eventful(0, 600), Monitor(PLACES["face"])
    events = [event for index in range(len(readings)) for event in monitor.feed(readings[index : index + 1])]
    assert events == replay(readings)
    assert {"rising", "stopped", "frozen", "unreadable"} <= {event.cause for event in events}


@settings(max_examples=25)
@given(st.integers(0, 999), st.lists(st.integers(0, 900), max_size=8))
def test_any_batches_equal_all_at_once(seed, cuts):
    readings, monitor = eventful(seed), Monitor(PLACES["face"])
    batches = [readings[start:stop] for start, stop in pairwise([0, *sorted(cuts), 900])]
    assert [event for batch in batches for event in monitor.feed(batch)] == replay(readings)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 899))
def test_later_readings_change_no_earlier_event(seed, cut):
    readings = eventful(seed)
    values = np.r_[readings.peaks[:cut], eventful(seed + 1).peaks[cut:] * 3]
    changed = replace(readings, peaks=values, levels=values, known=np.isfinite(values))
    before, after = ([event for event in replay(each) if event.row <= cut] for each in (readings, changed))
    assert before == after


@pytest.mark.parametrize("settings", [(0.75, 16), (0.9, 100), (0.9, 50, 6, 3)])
def test_a_usual_value_is_the_same_singly_and_in_bulk(settings):
    values, singly = np.random.default_rng(0).random(150), RunningQuantile(*settings)
    each = [singly.follow(value, np.array([True]))[1] for value in values[:, None]]
    np.testing.assert_array_equal(each, RunningQuantile(*settings).follow(values, values >= 0)[1:])


def test_memory_stops_growing():
    monitor, sizes = Monitor(PLACES["face"]), []
    readings = every(30, quiet(3 * WEEK))
    for start in range(0, 3 * WEEK, WEEK):
        monitor.feed(readings[start : start + WEEK])
        sizes.append(len(pickle.dumps(monitor)))
    assert sizes[-1] <= sizes[0] + 16


@pytest.mark.parametrize("step", [5, 30, 60, 300])
@pytest.mark.parametrize("rate", [0.1, 0.5, 1.5])
def test_a_rise_is_warned_of_well_before_the_limit(step, rate):
    climb = np.arange(0, 0.8, rate * step / 3600)
    events = replay(every(step, quiet(4 * 3600 // step), quiet(len(climb), seed=1) + climb))
    trends = [event for event in events if event.kind == "trend"]
    assert trends[0].slope > 0
    assert trends[0].time > 4 * 3_600_000
    assert trends[0].value < 0.75
    assert len(trends) <= 6


def test_the_time_to_the_limit_follows_the_slope():
    first = replay(every(30, 0.2 + np.arange(100) * 0.01), kinds="trend")[0]
    assert first.slope == pytest.approx(1.2)
    assert first.minutes_to_limit == pytest.approx((1.0 - first.value) / 0.02)


def test_growing_swings_are_warned_of_without_any_rise():
    swings = np.linspace(0, 0.25, 120) * np.sin(np.arange(120) * 1.7)
    assert replay(every(30, quiet(600, 0.4), 0.4 + swings))[0].cause == "swings"


def test_a_rise_that_is_usual_for_the_sensor_is_no_trend():
    cycle = np.r_[np.linspace(0, 0.3, 30), np.linspace(0.3, 0, 30)]
    first_time = replay(every(30, quiet(1200), quiet(60) + cycle), kinds="trend")
    every_time = replay(every(30, quiet(1260) + np.tile(cycle, 21)), kinds="trend")
    assert first_time[0].row > 1200
    assert [event for event in every_time if event.row > 300] == []


@pytest.mark.parametrize("step", [5, 30, 300, 3600])
def test_steady_gas_raises_nothing(step):
    assert replay(every(step, quiet(5000))) == []


def test_a_calibration_is_marked_and_still_alarms():
    events = replay(every(30, quiet(200), [2.0] * 4, quiet(20)), kinds=("alarm", "power_cut"))
    assert brief(events) == [(201, "alarm"), (201, "power_cut"), (205, "alarm_end"), (205, "power_cut_end")]
    assert all(event.calibration_like for event in events)
    assert (events[-1].peak, events[-1].minutes) == (2.0, 2.0)


@pytest.mark.parametrize("gas", [[2.0] * 60, [2.0, 9.0, 2.0], np.linspace(0.3, 2, 20)])
def test_gas_that_stays_soars_or_builds_up_is_not_marked_at_its_end(gas):
    assert not replay(every(30, quiet(200), gas, quiet(5)), kinds="alarm_end")[0].calibration_like


def test_an_unreadable_reading_is_a_silence_and_ends_no_alarm():
    events = replay(every(30, [1.2, np.nan, np.nan, 0.4]))
    assert brief(events) == [(1, "alarm"), (2, "silent"), (4, "silent_end"), (4, "alarm_end")]


def test_a_clock_reports_a_stop_just_as_a_later_row_does():
    readings = SensorSeries.of(np.r_[np.arange(20) * 30, 3000], quiet(21))
    live = Monitor(PLACES["face"])
    events = live.feed(readings[:20]) + live.wait(60)
    assert events == []
    events += live.wait(100) + live.wait(200) + live.feed(readings[20:])
    assert events == replay(readings)
    assert [(event.kind, event.row, event.time) for event in events] == [
        ("silent", 20, 660_000),
        ("silent_end", 21, 3_000_000),
    ]


def test_a_freeze_is_judged_against_the_sensors_own_habit():
    lively = replay(every(30, quiet(200), [0.555] * 120), kinds="silent")
    coarse = replay(every(30, np.repeat([0.3, 0.4] * 5, 100), [0.5] * 120), kinds="silent")
    assert [(event.row, event.cause) for event in lively] == [(261, "frozen")]
    assert coarse == []


def test_a_late_reading_can_raise_an_alarm_but_not_end_one():
    events = replay(SensorSeries.of([0, 30, 10, 60, 20, 90], [0.3, 0.3, 1.1, 1.1, 0.3, 0.3]), kinds="alarm")
    assert brief(events) == [(3, "alarm"), (6, "alarm_end")]


def test_the_lower_of_two_readings_with_one_time_ends_no_alarm():
    events = replay(SensorSeries.of([0, 0, 60, 60, 120], [1.2, 0.3, 1.2, 0.3, 0.3]), kinds="alarm")
    assert brief(events) == [(1, "alarm"), (5, "alarm_end")]


def test_a_clock_set_back_does_not_blind_the_monitor():
    readings = SensorSeries.of(np.r_[9e6, np.arange(9) * 30], [1.2] + [0.3] * 9)
    assert brief(replay(readings, kinds="alarm")) == [(1, "alarm"), (5, "alarm_end")]


@pytest.mark.parametrize("seed", range(5))
def test_a_gap_in_steady_gas_is_no_trend(seed):
    seconds = np.arange(1000) * 30 + np.where(np.arange(1000) > 800, 3000, 0)
    assert replay(SensorSeries.of(seconds, quiet(1000, seed=seed)), kinds="trend") == []


def test_falling_gas_is_not_called_rising():
    hill = np.r_[np.zeros(1200), np.linspace(0, 1.5, 200), np.linspace(1.5, 0, 50), np.zeros(200)]
    events = replay(every(30, quiet(len(hill)) + hill), kinds="trend")
    assert [event for event in events if event.cause == "rising" and event.row > 1400] == []

import numpy as np
import pytest

from outburst.simulation import simulate_faces, simulate_mines


@pytest.fixture(scope="module")
def faces():
    return simulate_faces(20_000)


def test_the_seed_decides_everything():
    for simulate in (simulate_faces, simulate_mines):
        first, again, other = simulate(60), simulate(60), simulate(60, seed=1)
        assert all(np.array_equal(first[key], again[key]) for key in first)
        assert not np.array_equal(first["depth"], other["depth"])


def test_tonnage_is_heavy_tailed_and_most_faces_do_not_burst(faces):
    events = faces["intensity"][faces["intensity"] > 0]
    assert 0.35 < len(events) / 20_000 < 0.45
    assert 34 < np.median(events) < 46
    assert events.max() > 15 * np.median(events)


def test_outbursts_below_the_regional_limits_are_rare_but_happen(faces):
    below = (faces["gas_pressure"] < 0.74) & (faces["gas_content"] < 8)
    assert below.mean() > 0.3
    assert 0.005 < (faces["intensity"][below] > 0).mean() < 0.08


def test_indicators_move_together_as_in_a_seam(faces):
    def correlation(first, second):
        return np.corrcoef(faces[first], faces[second])[0, 1]

    assert correlation("depth", "ground_stress") > 0.8
    assert correlation("gas_pressure", "gas_content") > 0.7
    assert correlation("firmness", "delta_p") < -0.5


@pytest.mark.parametrize("count", [1, 392])
def test_a_register_holds_only_events(count):
    intensity = simulate_faces(count, events_only=True)["intensity"]
    assert len(intensity) == count
    assert intensity.min() > 0


def test_levels_follow_tonnage():
    cases = simulate_mines()
    expected = [0 if t == 0 else 1 if t < 50 else 2 if t < 100 else 3 for t in cases["intensity"]]
    assert cases["level"].tolist() == expected
    assert np.bincount(expected).min() >= 5
    assert len(set(cases["mine"])) == 26
    assert len(cases.keys() - {"mine", "level", "intensity"}) == 20

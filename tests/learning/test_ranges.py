import numpy as np
import pytest

from outburst import InputError
from outburst.learning.ranges import calibrate_ranges


def draw(kind, rows, rng):
    """Estimates that are the true means, and outcomes around them."""
    size = rng.lognormal(3, 1, rows)
    if kind == "signed":
        return size - 30, size - 30 + 5 * rng.standard_t(4, rows)
    amounts = size * rng.lognormal(-0.125, 0.5, rows)
    if kind == "proportional":
        return size, amounts
    chance = size**2 / (size**2 + 900)
    return size * chance, amounts * (rng.random(rows) < chance)


@pytest.mark.parametrize("kind", ["signed", "proportional", "zeros"])
@pytest.mark.parametrize("rows", [15, 60, 400])
def test_ranges_cover_as_promised(kind, rows):
    rng, covered = np.random.default_rng(0), []
    for _ in range(15):
        ranges, (estimates, y) = calibrate_ranges(*draw(kind, rows, rng)), draw(kind, 400, rng)
        lower, upper = ranges.bounds(estimates, 0.9).T
        assert ranges.monotone and np.all((lower <= estimates) & (estimates <= upper))
        assert kind == "signed" or lower.min() >= 0
        covered.append(np.mean((lower <= y) & (y <= upper)))
    assert 0.88 <= np.mean(covered) <= (0.97 if kind == "zeros" or rows == 15 else 0.935)


def test_proportional_errors_give_proportional_ranges():
    ranges = calibrate_ranges(*draw("proportional", 2000, np.random.default_rng(0)))
    expected = np.outer([10, 300], np.exp(-0.125 + 0.5 * np.array([-1.645, 1.645])))
    np.testing.assert_allclose(ranges.bounds(np.array([10.0, 300.0])), expected, rtol=0.12)


def test_occurrence_recovers_the_planted_chance():
    ranges = calibrate_ranges(*draw("zeros", 2000, np.random.default_rng(0)))
    size = np.array([5.0, 15, 30, 90])
    chance = size**2 / (size**2 + 900)
    assert ranges.has_zeros
    np.testing.assert_allclose(ranges.occurrence(size * chance), chance, atol=0.06)


def test_no_amount_is_ever_ruled_out():
    ranges = calibrate_ranges(*draw("proportional", 30, np.random.default_rng(0)))
    chances = [ranges.at_least(np.array([20.0]), amount)[0] for amount in (0, 20, 200, 2000)]
    assert chances[0] == 1 and chances[-1] > 0 and np.all(np.diff(chances) < 0)


def test_too_few_rows_say_what_is_reachable():
    ranges = calibrate_ranges(np.arange(5.0), np.array([-1.0, 2, 1, 4, 3]))
    assert ranges.bounds(np.zeros(1), ranges.reachable_confidence)[0, 0] < -0.99
    with pytest.raises(InputError, match=r"90% range needs at least 9 training rows. With 5 rows.* 83.3%"):
        ranges.bounds(np.zeros(1), 0.9)
    with pytest.raises(InputError, match="between 0 and 1"):
        ranges.bounds(np.zeros(1), 90)


def test_stored_size_is_bounded():
    assert calibrate_ranges(*draw("signed", 50_000, np.random.default_rng(0))).errors.size <= 200

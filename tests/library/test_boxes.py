"""Options as people type them."""

import pytest

from outburst import InputError
from outburst.library.boxes import listed_levels
from outburst.library.keywords import FitKeywords, parse
from outburst.library.region import RegionKeywords


@pytest.mark.parametrize("typed", ["120", "120m", "120 M", "120米", "１２０", "１２０．０ｍ", "120。0"])
def test_a_length_may_have_its_unit_and_full_width_digits(typed):
    assert parse(RegionKeywords, {"unit_length": typed}).unit_length == 120


@pytest.mark.parametrize(
    "typed", ["120km", "120cm", "120mm", "120t", "1,200", "12 0", "0", "nan", "约120", "m"]
)
def test_anything_else_is_refused_with_what_to_type(typed):
    with pytest.raises(InputError, match=r"--unit-length cannot be .* Type a number in m \(> 0"):
        parse(RegionKeywords, {"unit_length": typed})


def test_a_seed_is_a_whole_number():
    assert parse(FitKeywords, {"seed": "７"}).seed == 7
    with pytest.raises(InputError, match="a whole number"):
        parse(FitKeywords, {"seed": "1.5"})


def test_a_level_keeps_its_spaces_where_something_else_parts_the_levels():
    assert listed_levels("no outburst; very large") == ("no outburst", "very large")

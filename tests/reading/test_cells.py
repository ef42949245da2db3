import doctest
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_equal

from outburst.errors import InputError
from outburst.reading import cells, dates, numbers, read_records, sources


def column(header, *written, **options):
    return read_records({header: list(written)}, **options).columns[0]


@pytest.mark.parametrize(
    ("header", "cell", "value", "low", "high", "doubtful"),
    [
        ("Smax", ">10", 10, 10, inf, True),
        ("Smax", "大于10", 10, 10, inf, True),
        ("Smax", "5以上", 5, 5, inf, True),
        ("Smax", "≤3", 3, -inf, 3, False),
        ("Smax", "4～5", 5, 4, 5, False),
        ("Smax", "4-5.4 L/m", 6, 4.4444444444, 6, False),
        ("Smax", "5，7", 7, 5, 7, False),
        ("Smax", "5±1", 6, 4, 6, False),
        ("Smax", "约5", 5, 5, 5, True),
        ("Smax", "90", 90, 90, 90, False),
        ("Smax (L/m)", "5.4", 6, 6, 6, False),
        ("Smax (L/m)", "5.4kg/m", 5.4, 5.4, 5.4, False),
        ("f", "0.3~0.6", 0.3, 0.3, 0.6, False),
        ("f", "<0.6", 0.6, -inf, 0.6, True),
        ("f", "０．３５", 0.35, 0.35, 0.35, False),
        ("f", "0。35", 0.35, 0.35, 0.35, False),
        ("f", 0.1 + 0.2, 0.3, 0.3, 0.3, False),
        ("K1", "5e-1", 0.5, 0.5, 0.5, False),
        ("瓦斯压力", "740 kPa", 0.74, 0.74, 0.74, False),
        ("埋深", "442m", 442, 442, 442, False),
        ("埋深", "−442", 442, 442, 442, True),
        ("标高", "-612~-535", -535, -612, -535, True),
        ("标高", "(610)", -610, -610, -610, False),
        ("突出瓦斯量", "2.2万", 22000, 22000, 22000, False),
        ("突出瓦斯量", "2.2万m³", 22000, 22000, 22000, False),
        ("破坏类型", "III, IV", 4, 3, 4, False),
        ("破坏类型", "Ⅱ～Ⅲ类", 3, 2, 3, False),
        ("破坏类型", "2,3", 3, 2, 3, False),
        ("破坏类型", "V", 5, 5, 5, False),
        ("破坏类型", "强烈破坏煤", 3, 3, 3, False),
        ("Δh2 (mmH2O)", "20.4", 200.05566, 200.05566, 200.05566, False),
    ],
)
def test_readings(header, cell, value, low, high, doubtful):
    found = column(header, cell)
    assert (found.values[0], found.low[0], found.high[0], found.doubtful[0]) == (value, low, high, doubtful)
    assert not found.unreadable[0]


@pytest.mark.parametrize(
    "cell", [None, nan, " ", "-", "/", "——", "不详", "#VALUE!", "孔内有水", "NaN", "n/a", "无"]
)
def test_every_gap_is_missing_and_reported(cell):
    found = column("K1", 0.1, cell, cell)
    assert np.isnan([found.values[1], found.low[1], found.high[1]]).all()
    assert not found.unreadable.any()
    assert [finding.cells() for finding in found.findings] == [["A2:A3"]]


@pytest.mark.parametrize(
    "cell",
    [
        "inf",
        inf,
        "1e999",
        "abc",
        "0.3.1",
        "0..6",
        "10²",
        "3 4",
        "1_0",
        "0x1",
        "5 MPa",
        "2024-01-31",
        True,
        "3/4",
    ],
)
def test_garbled_cells_are_unreadable(cell):
    found = column("Smax (kg/m)", 2.5, cell)
    assert np.isnan(found.values[1])
    assert found.unreadable.tolist() == [False, True]
    assert [finding.cells() for finding in found.findings] == [["A2"]]


@pytest.mark.parametrize(
    ("header", "cell", "end"), [("K1", 55, 55), ("K1", -1, nan), ("f", -1, -1), ("f", 99, nan)]
)
def test_an_impossible_value_is_unreadable_but_still_shows_danger(header, cell, end):
    found = column(header, cell)
    assert_equal([found.values[0], found.low[0], found.high[0]], [nan, end, end])
    assert found.unreadable[0]
    assert found.findings[0].kind == "impossible"


def test_a_number_with_a_remark_is_unreadable_but_still_shows_danger():
    found = column("Smax", "7.5(复测)")
    assert (found.unreadable[0], found.low[0]) == (True, 7.5)


def test_a_value_that_another_unit_explains_is_refused():
    with pytest.raises(InputError) as refusal:
        column("瓦斯压力", 0.5, 740)
    assert str(refusal.value) == (
        "rows, cell A2: a gas pressure of 740 MPa is not possible. "
        'If the column is in kPa, name it "gas pressure (kPa)" or use --unit gas_pressure=kPa.'
    )
    assert column("瓦斯压力", 740, units={"gas_pressure": "kpa"}).values[0] == 0.74
    assert column("瓦斯压力", 740, units={"gas_pressure": "MPa"}).low[0] == 740


def test_a_value_that_only_a_larger_unit_makes_usual_is_doubtful():
    assert column("瓦斯压力/kPa", 300, 0.9, "0.9kPa", 0, 10).doubtful.tolist() == [
        False,
        True,
        False,
        False,
        False,
    ]
    assert column("Δh2/Pa", 150, 0.25, 0).doubtful.tolist() == [False, True, False]


def test_delta_h2_that_fits_the_gauge_needs_its_unit():
    with pytest.raises(InputError, match=r"cell A2.*--unit delta_h2=mmH2O"):
        column("Δh2", 12, 25)
    assert column("Δh2", 25, 170).values.tolist() == [25, 170]
    assert column("Δh2/Pa", 25).values[0] == 25


def test_labels():
    assert column("level", "None", "无", " 1.0", "-", "Ⅲ", None).labels().to_list() == [
        "None",
        "无",
        "1",
        None,
        "III",
        None,
    ]


@pytest.mark.parametrize(
    ("written", "kind"),
    [
        (["1", "x", "2"], "number"),
        (["a", "b", "1"], "text"),
        (["2024-01-31"], "date"),
        (["-", None], "empty"),
    ],
)
def test_kinds_outside_the_catalogue(written, kind):
    assert column("other", *written).kind == kind


@given(st.floats(0, 1000), st.sampled_from(["{!r}", " {!r} kg/m", "'{!r}", "{:.17e}"]))
def test_a_number_survives_its_spelling(number, spelling):
    assert column("Smax", spelling.format(number)).values[0] == number


@given(st.lists(st.text("0123456789.,-~<>eIV万 (", max_size=7), min_size=1, max_size=4))
def test_short_and_long_columns_agree_and_no_cell_is_lost(written):
    short, long = (column("Smax", *written * count, strict=False) for count in (1, 300))
    assert_equal(long.values[: len(written)], short.values)
    assert not ((short.values < short.low) | (short.values > short.high) | np.isinf(short.values)).any()
    reported = {row for finding in short.findings for row in finding.rows}
    assert short.problem or set(np.flatnonzero(np.isnan(short.values)) + 1) <= reported


@pytest.mark.parametrize("module", [cells, dates, numbers, sources])
def test_docstring_examples(module):
    assert doctest.testmod(module).failed == 0


def test_no_outburst_is_no_tonnes_but_a_label_among_labels():
    assert column("突出强度", "无", "无", 40).values.tolist() == [0, 0, 40]
    assert column("突出强度", "无", "无", "大").kind == "text"

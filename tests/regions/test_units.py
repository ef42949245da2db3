from pathlib import Path

import numpy as np
import pytest

from outburst import InputError, region

CASES = Path(__file__).parent / "cases"
D, U, B = "danger", "undetermined", "below_limits"
COAL = {"吸附常数a": 20, "吸附常数b": 0.8, "水分": 2, "灰分": 25, "孔隙率": 0.04, "视密度": 1.45}


def points(places, turn=0.0, **cells):
    """Passing points at (along, across), turned by ``turn`` radians on a mine's grid."""
    turned = [complex(*place) * np.exp(1j * turn) + 3_612_000 + 39_512_000j for place in places]
    return [{"X": round(at.real, 3), "Y": round(at.imag, 3), "残余瓦斯含量": 3.5} | cells for at in turned]


def line(*distances, **cells):
    return points([(distance, 0) for distance in distances], 0.7, **cells)


def unit(records, **options):
    (found,) = region(records, whole_unit=True, **options).to_json()["units"]
    return found


def unmet(records, **options):
    found = unit(records, **options)
    codes = {each["code"] for each in found["requirements"] if not each["met"]}
    assert (found["verdict"] == B) == (not codes) == (found["covers"] is not None)
    return codes


def test_the_cases():
    radius = region(CASES / "radius.csv").to_json()
    assert [each["verdict"] for each in (*radius["units"], *radius["rows"])] == [D] * 4
    assert [(each["north"], each["east"], each["radius"]) for each in radius["failed_ground"]] == [
        (1030, 2000, 100)
    ]
    residual = region(CASES / "residual_only.csv").to_json()
    assert [row["verdict"] for row in residual["rows"]] == [B] * 5
    assert residual["units"][0]["verdict"] == U and "--layout" in residual["units"][0]["reasons"][0]
    assert unmet(CASES / "residual_only.csv", layout="uncovering_from_roof") == set()
    assert unit(CASES / "langmuir.csv")["verdict"] == U


@pytest.mark.parametrize(
    ("layout", "distances", "lacks"),
    [
        ("cross_measure_strip", (0, 50, 100), set()),
        ("cross_measure_strip", (0, 50, 100.2), {"spacing"}),
        ("cross_measure_strip", (0,), {"count", "spacing"}),
        ("directional_strip", (0, 30, 60, 90, 120), set()),
        ("directional_strip", (0, 30, 60, 90), {"count"}),
        ("directional_strip", (0, 30, 60, 90, 90), {"count"}),
        ("directional_strip", (0, 30, 60, 90, 121), {"spacing"}),
        ("in_seam_strip", (0, 30, 60, 90, 120), {"days"}),
        ("uncovering", (0, 5, 10, 15), set()),
        ("uncovering", (0, 5, 10), {"count"}),
        ("uncovering", (0, 5, 10, 500), {"across"}),
        ("uncovering_from_roof", (0, 5, 10, 15), {"count"}),
    ],
)
def test_number_and_spacing(layout, distances, lacks):
    assert unmet(line(*distances), layout=layout) == lacks


@pytest.mark.parametrize("turn", (0, 0.5, np.pi / 2, 2.6))
@pytest.mark.parametrize(
    ("step", "across", "width", "lacks"),
    [
        (50, (0, 70), 120, set()),
        (51, (0, 70), 120, {"spacing"}),
        (50, (0, 70), 121, {"spacing"}),
        (50, (0, 50, 100), 150, set()),
        (20, (0,), 100, {"across"}),
        (50, (0, 50, 100), None, {"width"}),
    ],
)
def test_a_panel_in_any_direction(turn, step, across, width, lacks):
    records = points([(step * at, side) for at in range(7) for side in across], turn)
    assert unmet(records, layout="panel", unit_width=width) == lacks


def test_staggered_points_are_measured_along_the_strip():
    assert (
        unmet(points([(50 * at, 20 * (at % 2)) for at in range(4)], 1), layout="cross_measure_strip") == set()
    )


def test_the_width_of_a_short_panel_is_not_taken_for_its_length():
    records = points([(along, side) for along in (0, 80) for side in (0, 40, 80, 120)])
    assert unmet(records, layout="panel", unit_width=120) == {"bearing"}
    assert unmet(records, layout="panel", unit_width=120, bearing=0) == {"spacing"}


def test_two_roadways_do_not_fill_each_others_gaps():
    records = points([(50 * at, 150 * (at % 2)) for at in range(8)])
    assert "across" in unmet(records, layout="cross_measure_strip")


def test_ground_beyond_the_points_has_not_passed():
    records = line(0, 40, 80, 120)
    assert "120 m" in unit(records, layout="cross_measure_strip")["covers"]
    assert unmet(records, layout="cross_measure_strip", unit_length=170) == set()
    assert unmet(records, layout="cross_measure_strip", unit_length=171) == {"length"}
    assert unmet(
        [each | {"条带长度": 400} for each in records], layout="cross_measure_strip", unit_length=150
    ) == {"length"}


def test_chainage_serves_without_coordinates():
    records = [{"里程": at, "残余瓦斯含量": 4, "单元类型": "穿层钻孔预抽煤巷条带"} for at in (10, 60, 110)]
    assert unmet(records) == set()
    assert unmet([records[0], records[2]]) == {"spacing"}
    assert unmet([records[0] | {"里程": at} for at in ("K0+980", "K1+020")]) == set()
    assert unmet([records[0] | {"里程": at} for at in ("导1点前10m", "导9点前50m")]) == {"spacing"}
    assert unmet(
        [{"里程": at, "残余瓦斯含量": 4} for at in (0, 0, 0, 30, 30)], layout="directional_strip"
    ) == {"count"}
    assert unmet([{"残余瓦斯含量": 4}] * 6, layout="cross_measure_strip") == {"spacing"}


def test_a_point_with_no_position_fills_no_gap():
    records = line(0, 50, 100)
    records[1] |= {"X": None, "Y": None}
    assert unmet(records, layout="cross_measure_strip") == {"spacing"}


def test_without_coordinates_a_failed_point_holds_its_whole_seam():
    cells = [("甲", "3", 9), ("甲", "3", 4), ("乙", "3", 4), ("丙", "5", 4)]
    result = region(
        [{"评价单元": name, "煤层": seam, "残余瓦斯含量": w} for name, seam, w in cells]
    ).to_json()
    assert [row["verdict"] for row in result["rows"]] == [D, U, U, B]
    assert [each["rows"] for each in result["units"]] == [[1, 2], [3], [4]]


@pytest.mark.parametrize(
    "cells", [{"残余瓦斯含量": 6.5}, {"残余瓦斯含量": None}, {"备注": "煤样特殊"}, {"某列": 3}]
)
def test_one_held_point_holds_the_unit(cells):
    records = line(0, 20, 40, 60)
    records[1] |= cells
    assert unmet(records, layout="cross_measure_strip") == {"points"}


def test_face_tests_are_no_regional_check():
    records = [{"里程": at, "K1": 0.2, "S(kg/m)": 3} for at in (0, 30, 60)]
    assert unmet(records, layout="cross_measure_strip") == {"count"}


def test_a_circle_that_misses_every_point_still_holds_the_unit():
    def verdicts(across):
        records = points([(0, 0), (50, 0), (100, 0)], 评价单元="A") + points(
            [(25, across)], 评价单元="B", 残余瓦斯含量=9
        )
        result = region(records, layout="cross_measure_strip", whole_unit=True).to_json()
        return result["units"][0]["verdict"], {row["verdict"] for row in result["rows"][:3]}

    assert (verdicts(99), verdicts(200)) == ((U, {B}), (B, {B}))


def test_the_kind_of_unit_is_read_from_its_own_column_only():
    assert unit(line(0, 5, 10, 15, 单元类型="石门揭煤"))["layout"] == "uncovering"
    assert unit(line(0, 5, 10, 15, 备注="石门揭煤"))["layout"] is None
    assert unmet(line(0, 5, 单元类型="揭煤") + line(10, 15, 单元类型="回采区")) == {"layout"}
    assert unmet(line(0, 5, 10, 15, 预抽方式="穿层钻孔")) == {"layout"}


def predicted(places):
    return [
        {"X": 1000 + x, "Y": 2000 + y, "埋深": 400 + 0.3 * x, "瓦斯压力": 0.4, "瓦斯含量": 4}
        for x, y in places
    ]


def test_a_prediction_needs_a_spread_and_the_deepest_place():
    grid = predicted([(x, y) for x in (0, 50, 100) for y in (0, 300)])
    assert (unit(grid)["layout"], unmet(grid), unmet(grid, unit_depth=430)) == ("prediction", set(), set())
    assert unmet(grid, unit_depth=450) == {"deepest"}
    assert unmet(predicted([(x, y) for x in (0, 100) for y in (0, 150, 300)])) == {"strike_and_dip"}
    assert unmet(predicted([(x, x) for x in range(0, 300, 50)])) == {"strike_and_dip"}
    assert unmet([each | {"残余瓦斯含量": 3} for each in grid], layout="prediction") == {"layout"}


def drained(**cells):
    return line(0, 25, 50, 75, 100, **cells)


def test_the_drainage_sums():
    cells = {"原始瓦斯含量": 12, "煤炭储量(万t)": 10, "抽采量(万m3)": 30, "构造带": "否"}
    found = unit(drained(**cells), layout="directional_strip")
    assert (found["verdict"], found["drainage"]["calculated_residual"]) == (U, 9)
    assert found["drainage"]["still_to_drain"] == 100_000
    tighter = unit(drained(**cells, **COAL), layout="directional_strip")["drainage"]
    assert tighter["target_content"] == pytest.approx(3.851, abs=5e-4)
    assert tighter["still_to_drain"] == pytest.approx(514_900, abs=50)
    assert tighter["desorbable_gas"] == pytest.approx(3.5 - 0.695, abs=5e-4)
    assert unmet(drained(**cells | {"抽采量(万m3)": 70}), layout="directional_strip") == set()
    assert unmet(drained(**cells | {"抽采量(万m3)": 130}), layout="directional_strip") == {
        "calculated_residual"
    }
    assert (
        unit(drained(**cells | {"抽采量(万m3)": 90}, 残余瓦斯含量=8), layout="directional_strip")["verdict"]
        == D
    )


@pytest.mark.parametrize(
    ("days", "options", "lacks"),
    [
        ((71, 100), {}, set()),
        ((70, 100), {}, {"spread"}),
        ((20, 20), {}, set()),
        ((19, 20), {}, {"days"}),
        ((59, 60), {"blowouts": True}, {"days"}),
    ],
)
def test_drainage_times(days, options, lacks):
    records = drained(抽采天数=days[1])
    records[2]["抽采天数"] = days[0]
    assert unmet(records, layout="in_seam_strip", **options) == lacks


@pytest.mark.parametrize(
    ("output", "limit"), [(1000, 8), (2500, 7), (4000, 6), (6000, 5.5), (8000, 5), (10_000, 4.5), (10_001, 4)]
)
def test_desorbable_gas_against_the_daily_output(output, limit):
    options = {"layout": "directional_strip", "daily_output": output}
    assert unit(drained(), **options)["drainage"]["desorbable_limit"] == limit
    assert "desorbable" not in unmet(drained(可解吸瓦斯量=limit), **options)
    assert "desorbable" in unmet(drained(可解吸瓦斯量=limit + 0.01), **options)


def test_unknown_desorbable_gas_holds():
    records = [each | {"残余瓦斯含量": None, "残余瓦斯压力": 0.3} for each in drained()]
    assert unmet(records, layout="directional_strip", daily_output=3000) == {"desorbable"}


def test_a_wrong_option_is_refused():
    for options in ({"layout": "strip"}, {"unit_width": -1}, {"daily_output": float("nan")}, {"width": 100}):
        with pytest.raises(InputError):
            region(drained(), **options)


@pytest.mark.parametrize(
    "cells", [{"日产量": -3000}, {"日产量": ">3000"}, {"单元宽度": 0}, {"单元长度": -500}, {"煤炭储量": 0}]
)
def test_a_figure_that_cannot_be_used_holds_the_unit(cells):
    assert unmet(drained(**cells), layout="directional_strip") == {"figure"}


def test_kilometres_do_not_pass_as_metres():
    assert unmet(line(*np.arange(0, 9, 0.3)), layout="directional_strip") == {"length"}


def test_nothing_left_to_drain_is_said_only_where_every_point_passes():
    def still_to_drain(pressure):
        return unit(drained(煤炭储量=50_000, 残余瓦斯压力=pressure))["drainage"]["still_to_drain"]

    assert (still_to_drain(0.3), still_to_drain(0.9)) == (0, None)


def test_a_panel_is_as_wide_as_its_longwall_is_long():
    two_abreast = [(along, across) for along in range(0, 200, 40) for across in (0, 60)]
    assert unmet(points(two_abreast, 切眼长度=110), layout="panel") == set()
    assert unmet(points(two_abreast, 切眼长度=150), layout="panel") != set()


@pytest.mark.parametrize(
    ("failed", "other", "verdict"),
    [
        ("己15-17", "己16", U),
        ("己16-17", "己17", U),
        ("10", "9-10", U),
        ("3-5#", "4#", U),
        ("己15-17", "己18", B),
        ("己15-17", "戊16", B),
        ("13-1", "11-2", B),
        ("二3", "三1", B),
    ],
)
def test_a_merged_seam_may_be_any_of_its_parts(failed, other, verdict):
    records = line(0, 煤层=failed, 残余瓦斯含量=9) + line(30, 煤层=other)
    assert [row["verdict"] for row in region(records).to_json()["rows"]] == [D, verdict]


def test_the_gas_that_never_desorbs_is_not_taken_for_an_effect_check():
    sample = [{"瓦斯含量": 12, "残存瓦斯含量": 2.1}]
    with pytest.raises(InputError, match="retained_gas"):
        region(sample)
    assert unit(sample, map={"残存瓦斯含量": "retained_gas"})["verdict"] == D
    parts = line(0, 损失量=0.5, 井下解吸量=1, 残存量=2)
    assert region(parts).to_json()["rows"][0]["verdict"] == B


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        ({"类型": "区域效果检验", "瓦斯含量": 5}, B),
        ({"类型": "区域效果检验", "瓦斯含量": 8}, D),
        ({"类型": "区域预测", "瓦斯含量": 5}, U),
        ({"类型": "效检", "原始瓦斯含量": 5}, U),
        ({"类型": "效检", "瓦斯含量": 5, "K1": None}, U),
    ],
)
def test_a_rows_kind_can_say_that_its_reading_is_residual(cells, verdict):
    assert region([cells]).to_json()["rows"][0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("cell", "layout"),
    [("底板巷穿层钻孔预抽煤巷条带", "cross_measure_strip"), ("本煤层顺层钻孔预抽条带", "in_seam_strip")],
)
def test_the_kind_of_unit_may_say_where_its_holes_were_drilled_from(cell, layout):
    assert unit(line(0, 25, 单元类型=cell))["layout"] == layout


def test_a_plain_volume_drained_beside_the_total_holds_no_pass():
    assert unmet(line(0, 40, 80, 累计抽采量=300_000, 抽采量=300), layout="cross_measure_strip") == set()

"""The ban of Art. 65, short sections, approvers, assumptions and the stretches that a unit covers."""

import datetime
from itertools import product
from pathlib import Path

import pytest

from outburst import InputError, region
from outburst.files import Upload
from outburst.report.document import Signatures

CASES = Path(__file__).parent / "cases"
D, U, B = "danger", "undetermined", "below_limits"


def strip(length=100, step=25, **cells):
    return [
        {"X": 1000 + at, "Y": 5000, "残余瓦斯含量": 4, "抽采天数": 90} | cells
        for at in range(0, length + 1, step)
    ]


def conclusion(points, **options):
    """The verdict, and the codes of what is not met."""
    (unit,) = region(points, **options).to_json()["units"]
    return unit["verdict"], {each["code"] for each in unit["requirements"] if not each["met"]}


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("strip_banned", {"layout": "in_seam_strip"}, (D, {"in_seam_ban"})),
        ("strip_banned", {"layout": "directional_strip"}, (B, set())),
        ("strip_short", {"layout": "in_seam_strip", "unit_length": 30}, (U, {"section"})),
        ("strip_short", {"layout": "in_seam_strip", "whole_unit": True}, (U, {"section"})),
        ("directional_short", {"layout": "directional_strip", "unit_length": 40}, (U, {"section"})),
        ("directional_short", {"layout": "directional_strip", "whole_unit": True}, (B, set())),
        ("cross_short", {"layout": "cross_measure_strip", "unit_length": 60}, (U, {"section"})),
        ("cross_short", {"layout": "cross_measure_strip", "whole_unit": True}, (B, set())),
        ("prediction_in_a_corner", {"unit_length": 1500}, (U, {"spread_over_unit"})),
        ("prediction_in_a_corner", {"unit_length": 50, "unit_width": 200}, (U, {"spread_over_unit"})),
        ("prediction_in_a_corner", {"unit_length": 50}, (B, set())),
        ("point_names", {}, (B, set())),
        ("zero_content", {}, (U, {"points"})),
        (
            "drained_below",
            {"layout": "cross_measure_strip", "events": CASES / "far_outburst.csv"},
            (B, set()),
        ),
    ],
)
def test_the_cases(name, options, expected):
    assert conclusion(CASES / f"{name}.csv", **options) == expected


def test_the_ban_agrees_with_the_article_at_every_boundary():
    grid = list(
        product((0.29, 0.3, 0.5, 0.51, 0.8, 0.81), (500, 501, 600, 601, 700, 701), (1.49, 1.5), (14.9, 15))
    )
    points = [
        {
            "评价单元": f"A{number}",
            "里程": at,
            "残余瓦斯含量": 4,
            "抽采天数": 30,
            "坚固性系数": f,
            "埋深": depth,
        }
        | {"原始瓦斯压力": pressure, "原始瓦斯含量": content}
        for number, (f, depth, pressure, content) in enumerate(grid)
        for at in range(0, 101, 25)
    ]

    def forbidden(f, depth, pressure, content):
        deepest_allowed = 0 if f < 0.3 else 500 if f <= 0.5 else 600 if f <= 0.8 else 700
        return depth > deepest_allowed or pressure >= 1.5 or content >= 15

    units = region(points, layout="in_seam_strip").to_json()["units"]
    assert [each["verdict"] for each in units] == [D if forbidden(*each) else B for each in grid]


COAL = {"吸附常数a": 20, "吸附常数b": 0.8, "水分": 2, "灰分": 25, "孔隙率": 0.04, "视密度": 1.45}


@pytest.mark.parametrize(
    ("cells", "options", "verdict"),
    [
        ({"埋深": 650}, {}, B),
        ({"坚固性系数": "<0.5", "埋深": 400}, {}, U),
        ({"坚固性系数": "0..2"}, {}, U),
        ({"坚固性系数": 0.6, "埋深": 590}, {"unit_depth": 620}, D),
        ({"瓦斯含量": 16}, {}, D),
        ({"应力集中区": "是"}, {}, D),
        ({"应力集中区": "否"}, {}, B),
        ({"应力集中区": "否"}, {"concentrated_stress": True}, D),
        ({"残余瓦斯含量": 3, "原始瓦斯含量": 5.8} | COAL, {}, U),
        ({"残余瓦斯含量": 3, "原始瓦斯含量": 5.8, "原始瓦斯压力": 1.2} | COAL, {}, B),
    ],
)
def test_the_ban_applies_where_it_is_shown_and_holds_where_it_may(cells, options, verdict):
    assert conclusion(strip(**cells), layout="in_seam_strip", **options)[0] == verdict


@pytest.mark.parametrize(
    ("event", "verdict"),
    [
        ({"突出煤量": 500}, B),
        ({"突出煤量": 501}, D),
        ({"突出煤量": ">500"}, D),
        ({"突出煤量": "400~600"}, U),
        ({"突出煤量": "煤480t，岩石60t"}, U),
        ({"突出强度": "特大型"}, U),
        ({"突出煤量": "千余吨"}, U),
        ({"突出强度": "小型"}, B),
        ({"突出煤量": 900, "煤层": "M9"}, B),
    ],
)
def test_a_large_outburst_anywhere_in_the_seam_forbids_an_in_seam_strip(event, verdict):
    events = [{"X": 9000, "Y": 5000, "煤层": "M8"} | event]
    assert conclusion(strip(煤层="M8"), layout="in_seam_strip", events=events)[0] == verdict


def test_what_the_sheet_does_not_show_of_the_ban_is_named_to_the_signers():
    lines = region(strip(埋深=650), layout="in_seam_strip").to_json()["for_the_signers"]
    assert any("firmness coefficient, original gas pressure, original gas content" in line for line in lines)


@pytest.mark.parametrize(
    ("layout", "least"), [("in_seam_strip", 60), ("directional_strip", 80), ("cross_measure_strip", 200)]
)
def test_a_section_of_the_least_length_passes(layout, least):
    points = strip(least - 20, 10)
    assert conclusion(points, layout=layout, unit_length=least) == (B, set())
    assert conclusion(points, layout=layout, unit_length=least - 1) == (U, {"section"})


def test_a_cell_says_whether_its_unit_is_whole():
    assert conclusion(strip(是否整个单元="是"), layout="cross_measure_strip")[0] == B
    assert conclusion(strip(是否整个单元="否"), layout="cross_measure_strip", whole_unit=True)[0] == U


def test_gauges_that_all_read_0_pass_nothing():
    points = strip(残余瓦斯含量=None, 残余瓦斯压力=0)
    assert conclusion(points, layout="directional_strip") == (U, {"no_pressure"})
    points[0]["残余瓦斯压力"] = 0.2
    assert conclusion(points, layout="directional_strip")[0] == B


def test_the_columns_of_a_drainage_report_are_ordinary():
    cells = {"抽采率(%)": 45.2, "钻孔间距(m)": 2.5, "有效抽采半径": "3m", "抽采负压(kPa)": 13}
    assert conclusion(strip(**cells), layout="in_seam_strip") == (B, set())


@pytest.mark.parametrize(
    ("name", "post"),
    [
        ("prediction_in_a_corner", "Company's technical head (Art. 53)"),
        ("cross_short", "Mine's chief engineer (Art. 56)"),
    ],
)
def test_each_kind_of_unit_has_its_approver(name, post):
    signatures = region(CASES / f"{name}.csv").document().sections[-1].blocks[-1]
    assert isinstance(signatures, Signatures)
    assert list(map(str, signatures.roles)) == ["Measured by", "Checked by", post, "Date"]


def test_a_mines_own_limits_name_their_approver():
    text = 'format = 2\nedition = "a"\nsource = "b"\napproved_by = "Wang"\n'
    lines = region(strip(), rules=Upload("mine.toml", text.encode())).to_json()["for_the_signers"]
    assert "Company's technical head (Art. 57, 85)" in lines[-1] and "Wang" in lines[-1]


def test_every_option_is_printed_for_the_signers(tmp_path):
    result = region(
        strip(残余瓦斯含量=7), layout="cross_measure_strip", structural_zone=False, whole_unit=True
    )
    result.save_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert result.to_json()["units"][0]["verdict"] == B
    for line in ("structural zone: no", "kind of unit: strip, cross-measure holes", "cover the whole unit"):
        assert line in page and line in " ".join(result.to_json()["assumptions"])


def along(chainages=range(100, 301, 50), **cells):
    return [{"里程": at, "残余瓦斯含量": 4, "单元类型": "穿层条带"} | cells for at in chainages]


def stretches(points, **options):
    units = region(points, **options).to_json()["units"]
    return [[(each["face"], each["start"], each["end"]) for each in unit["stretches"]] for unit in units]


def test_a_stretch_comes_from_its_cells_then_the_option_then_the_points():
    face, covers = "21051运输巷", {"21051运输巷": "K0+090~K0+310"}
    assert stretches(along()) == [[]]
    assert stretches(along(工作面=face)) == stretches(along(评价单元=face)) == [[(face, 100, 300)]]
    assert stretches(along(工作面=face), covers=covers) == [[(face, 90, 310)]]
    assert stretches(along(工作面=face, 单元起点里程="K0+080", 单元终点里程=320), covers=covers) == [
        [(face, 80, 320)]
    ]


def test_a_unit_takes_no_face_from_the_unit_above():
    points = along(评价单元="A") + along(评价单元="B")
    points[0]["工作面"] = "21051"
    assert stretches(points) == [[("21051", 100, 300)], []]


def test_a_stretch_claims_no_untested_ground():
    assert conclusion(along(), covers={"21051": (75, 325)}) == (B, set())
    assert conclusion(along(), covers={"21051": "0-251"}) == (U, {"stretch"})
    assert conclusion(along(工作面="21051"), covers={"21051": "400~600"}) == (U, {"stretch"})


def test_a_stretch_beyond_the_points_keeps_clear_of_failed_ground():
    options = {"layout": "cross_measure_strip", "events": [{"X": 1320, "Y": 5000}]}
    assert conclusion(strip(200), covers={"21051": (0, 200)}, **options) == (B, set())
    assert conclusion(strip(200), covers={"21051": (0, 240)}, **options) == (U, {"failed_ground"})


def test_among_several_units_a_stretch_names_its_own():
    points = along(评价单元="A") + along(评价单元="B")
    assert stretches(points, covers={"B：21051": "100~300"})[1][-1] == ("21051", 100, 300)
    with pytest.raises(InputError, match="A:21051=100~300"):
        region(points, covers={"21051": "100~300"})


@pytest.mark.parametrize(
    "options", [{"covers": {"21051": "100"}}, {"covers": {"21051": "全部"}}, {"date": "soon"}]
)
def test_a_stretch_or_a_date_that_cannot_be_read_is_refused(options):
    with pytest.raises(InputError, match="as in"):
        region(along(), **options)


def test_a_units_days_come_from_its_cells_and_then_the_option():
    points = along(日期="2026-03-05")
    points[0]["日期"] = None
    assert region(points).to_json()["units"][0]["first_day"] is None
    for day in ("2026年3月1日", datetime.date(2026, 3, 1)):
        (unit,) = region(points, date=day).to_json()["units"]
        assert (unit["first_day"], unit["last_day"]) == ("2026-03-01", "2026-03-05")

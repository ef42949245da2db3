import re
from pathlib import Path

import ezdxf
import numpy as np
import pytest

from outburst import InputError, region
from outburst.language import speaking
from outburst.regions.options import OPTIONS
from outburst.regions.trends import DepthTrend
from outburst.report.sheets import write_sheet
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.regional import REGIONAL
from outburst.simulation import simulate_faces
from outburst.workflows.demo import region_sheets

CASES = Path(__file__).parent / "cases"
NORTH, EAST = 3_612_345.678, 39_512_345.678


def drawn(result, folder):
    result.save(folder / "plan.dxf")
    drawing = ezdxf.readfile(folder / "plan.dxf")
    assert not drawing.audit().has_errors
    return drawing.modelspace()


@pytest.mark.parametrize(("north", "east"), ["XY", "YX"])
def test_the_drawing_reads_back_with_its_circles_where_they_belong(tmp_path, north, east):
    cells = [("测点\n%%d", 0, 9), ("2#", 60, 4), ("3#", 400, 4)]
    points = [{"测点": name, north: NORTH, east: EAST + along, "残余瓦斯含量": w} for name, along, w in cells]
    events = [{"X": NORTH + 900, "Y": EAST, "埋深": 900, "突出强度": "50~100"}]
    space = drawn(region([each | {"埋深": 400} for each in points], events=events), tmp_path)
    circles = [(each.dxf.layer, *each.dxf.center.vec2, each.dxf.radius) for each in space.query("CIRCLE")]
    assert circles == [
        ("FAILED_GROUND", EAST, NORTH, 100),
        ("FAILED_GROUND", EAST, NORTH + 900, 100),
        ("FAILED_POINTS", EAST, NORTH, 2.5),
    ]
    layers = [each.dxf.layer for each in space.query("POINT")]
    assert layers == ["POINTS_DANGER", "POINTS_DANGER", "POINTS_IN_HELD_UNIT", "OUTBURSTS"]
    assert {"测点 ％％d W=9", "50~100 t"} <= {each.dxf.text for each in space.query("TEXT")}
    assert {each.dxftype() for each in space} == {"CIRCLE", "POINT", "TEXT"}


def test_each_seam_has_its_own_layers(tmp_path):
    points = [
        {"X": 0, "Y": 500, "煤层": seam, "残余瓦斯含量": w}
        for seam, w in (("B/11", 9), ("C13", 9), ("C15", 4))
    ]
    circles = drawn(region(points), tmp_path).query("CIRCLE[radius==100]")
    assert {each.dxf.layer for each in circles} == {
        "FAILED_GROUND_1_B11",
        "FAILED_GROUND_2_C13",
        "FAILED_GROUND_3_C15",
    }
    assert (
        len(circles.query('*[layer=="FAILED_GROUND_3_C15"]')) == 1
    )  # B/11 may be any seam, and C13 is another.


def test_there_is_no_drawing_without_coordinates(tmp_path):
    with pytest.raises(InputError, match="no X and Y"):
        region(CASES / "residual_only.csv").save(tmp_path / "plan.dxf")
    assert list(tmp_path.iterdir()) == []


def test_the_chart_is_to_scale():
    chart = region(CASES / "radius.csv").figures["plan"]
    axes = chart.spec["layer"][0]["encoding"]
    scales = [
        chart.spec[side] / np.ptp(axes[name]["scale"]["domain"])
        for name, side in (("x", "width"), ("y", "height"))
    ]
    radius = max(map(float, re.findall(r'd="M([\d.]+),0A', chart.to_svg())))
    assert scales == pytest.approx([radius / 100] * 2, rel=1e-4)


def test_the_plan_names_its_units_and_marks_the_failed_point_apart(tmp_path):
    cells = [("东翼", 0, 9), ("东翼", 40, 4), ("西翼", 600, 4), ("西翼", 640, 4)]
    result = region([{"评价单元": name, "X": 1000, "Y": y, "残余瓦斯含量": w} for name, y, w in cells])
    marks = [mark for layer in result.figures["plan"].spec["layer"] for mark in layer["data"]["values"]]
    kinds = {mark["x"]: mark["kind"] for mark in marks if "kind" in mark}
    assert (kinds[0], kinds[40]) == ("Failed point", "Point: Danger")
    names = {"东翼: Danger", "西翼: Undetermined"}
    assert names <= {mark.get("label") for mark in marks}
    assert names == {each.dxf.text for each in drawn(result, tmp_path).query('TEXT[layer=="UNITS"]')}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_example_on_the_command_line(outburst, tmp_path, language):
    with speaking(language):
        for name, frame in region_sheets().items():
            write_sheet(frame, tmp_path / name)
    files = [tmp_path / "region_points.csv", "--events", tmp_path / "region_outbursts.csv"]
    run = outburst(
        "region", *files, "--json", "--report", tmp_path / "r.html", "--out", tmp_path / "units.csv"
    )
    assert (run.json["simulated"], run.json["questions"]) == (True, [])
    assert [each["verdict"] for each in run.json["units"]] == [
        "below_limits",
        "danger",
        "undetermined",
        "below_limits",
    ]
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "SIMULATED" in page and "请签字人确认" in page and not re.search(r"\bsafe\b", page)
    assert (tmp_path / "units.csv").read_text(encoding="utf-8").count("simulated") == 4
    assert outburst("region", *files, "--out", files[2]).status == 2


def test_a_models_warning_colours_points_and_units(model_file, tmp_path):
    faces = simulate_faces(30, seed=5)
    del faces["intensity"]
    result = region(faces | {"X": 500.0 * np.arange(30), "Y": np.zeros(30)}, model=model_file)
    answer = result.to_json()
    layers = [each.dxf.layer for each in drawn(result, tmp_path).query("POINT")]
    assert layers == [
        f"POINTS_{row['warning'].upper().replace('GREEN', 'IN_HELD_UNIT')}" for row in answer["rows"]
    ]
    assert answer["units"][0]["warning"] == "red" and "plan" in result.figures


def test_every_layout_has_its_rule_and_its_option():
    assert OPTIONS["layout"].choices == ("prediction", *REGIONAL.layouts)
    assert (*OPTIONS["layout"].choices, None) == CIRCUMSTANCES["layout"].values


def test_a_trend_recovers_a_planted_line_and_its_range_covers():
    rng = np.random.default_rng(0)
    depths = rng.uniform(200, 700, (300, 31))
    values = 0.002 * (depths - 100) + rng.exponential(0.1, depths.shape) - 0.1
    trends = [DepthTrend.fit(x[1:], y[1:]) for x, y in zip(depths, values, strict=True)]
    errors = [y[0] - trend.line(x[0]) for trend, x, y in zip(trends, depths, values, strict=True)]
    assert (
        0.88
        < np.mean([each.below <= error <= each.above for each, error in zip(trends, errors, strict=True)])
        < 0.98
    )
    assert np.mean([trend.reaches(0.74) for trend in trends]) == pytest.approx(470, abs=5)


def trends(header, values):
    return region({"埋深": 300 + 20 * np.arange(len(values)), header: values}).to_json()["trends"]


def test_the_first_depth_is_never_below_a_measured_one():
    values = np.linspace(0.2, 0.8, 40)
    values[3] = 0.74
    (trend,) = trends("瓦斯压力", values)
    assert (trend["first_reached"], trend["line_reaches"] > 900) == (360, True)


def test_no_trend_from_few_or_residual_points_and_no_depth_beyond_them():
    assert (
        trends("瓦斯压力", np.linspace(0.2, 0.9, 9))
        == trends("残余瓦斯压力", np.linspace(0.2, 0.9, 30))
        == []
    )
    assert trends("瓦斯压力", np.linspace(0.2, 0.5, 30))[0]["first_reached"] is None

"""Invented forms whose labels could be taken for something else."""

import io

import docx
import pytest
import xlsxwriter

from outburst import check, ledger
from outburst.files import Upload
from outburst.reading import read_table
from outburst.reading.forms.sheets import CellPool, FormSheet
from outburst.reading.forms.teaching import finished, starting_marks
from outburst.reading.sources import open_file

RULES = """
format = 2
edition = "test"
source = "test"
approved_by = "test"
[[faces]]
names = ["2208回风巷"]
type = "heading"
opening = { result = "clear" }
prediction = [{depth=10, angle=-20, dip=0}, {depth=10, angle=0, dip=0}, {depth=10, angle=20, dip=0}]
"""
# Holes of 10 m at 20° reach 9.39 m ahead, and keep a lead of 2 m.
FULL = 7.3


def as_csv(rows):
    width = max(map(len, rows))
    lines = (",".join(map(str, [*row, *[""] * (width - len(row))])) for row in rows)
    return Upload("form.csv", "\n".join(lines).encode())


def as_xlsx(rows):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    return Upload("form.xlsx", buffer.getvalue())


def as_docx(rows):
    document, buffer, table = docx.Document(), io.BytesIO(), None
    for row in rows:
        if len(row) == 1:
            document.add_paragraph(row[0])
            table = None
            continue
        table = table or document.add_table(0, len(row))
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(buffer)
    return Upload("form.docx", buffer.getvalue())


def judged(file, **options):
    """Each test's face, verdict and metres, once the plain remarks are confirmed."""
    options["rules"] = Upload("rules.toml", RULES.encode())
    result = ledger(file, **options).to_json()
    if result["to_read"]:
        result = ledger(file, read=result["to_read"]["code"], **options).to_json()
    return [(test["face"], test["verdict"], test["allowed_advance"]) for test in result["tests"]]


def passed(*metres):
    return [("2208回风巷", "below_limits", each) for each in metres]


DANGER = [("2208回风巷", "danger", 0)]


def notice(day, k1, cuttings):
    return [
        ["准掘通知单"],
        ["地点", "2208回风巷", "日期", f"2025年4月{day}日"],
        ["K1max", k1, "Smax", cuttings],
        ["允许进尺", f"{day}m", "动力现象", "无"],
        ["送单", "刘洋", "接单", "陈刚"],
    ]


@pytest.mark.parametrize("saved", [as_docx, as_xlsx])
def test_notices_of_labelled_cells_are_a_test_each(saved):
    rows = [*notice(5, "0.21", "3kg/m"), *notice(6, "0.3", "3.5kg/m"), *notice(7, "0.2", "6.4kg/m")]
    assert judged(saved(rows)) == passed(5, 6) + DANGER
    assert judged(saved(notice(5, "", "6.4kg/m"))) == DANGER
    halves = [*notice(5, "0.2", ""), *notice(6, "", "3kg/m")]
    assert [metres for *_, metres in judged(saved(halves))] == [0, 0]


def test_a_label_before_several_readings_does_not_pass_by_the_first():
    rows = [["地点", "2208回风巷", "日期", "2025-04-05"], ["K1max", 0.2, 0.7], ["Smax", 3, 3]]
    assert not any(metres for *_, metres in judged(as_csv(rows)))


@pytest.mark.parametrize(
    ("places", "holes", "faces"),
    [
        (["5号架", "15号架", "25号架", "35号架"], [1, 2, 3, 4], {"2208综采工作面"}),
        (["2208机巷", "2208机巷", "2208风巷", "2208风巷"], [1, 2, 1, 2], {"2208机巷", "2208风巷"}),
    ],
)
def test_a_place_that_changes_from_hole_to_hole_is_no_face(places, holes, faces):
    rows = [["工作面：2208综采工作面"], ["位置", "孔号", "K1max", "Smax"]]
    rows += [[place, hole, 0.2, 3] for place, hole in zip(places, holes, strict=True)]
    assert set(read_table(as_csv(rows)).unfolded.column("face").text) == faces


@pytest.mark.parametrize(
    "head", [["地点：2208回风巷  2025-04-05  夜班  里程：80m"], ["地点", "2208回风巷 2025-04-05 夜班"]]
)
def test_a_date_and_a_shift_after_a_face_are_no_part_of_its_name(head):
    rows = [head, ["孔深", "1#孔K1", "2#孔K1"], [2, 0.1, 0.2], [4, 0.2, 0.3]]
    table = read_table(as_csv(rows)).unfolded
    said = [table.column(key).text[0] for key in ("face", "date", "shift")]
    assert said == ["2208回风巷", "2025-04-05", "夜班"]


def by_hole(header, depths):
    """``depths`` has those of each hole's rows."""
    rows = [
        ["2208回风巷", "2025-04-05", hole, depth, 0.2, 3]
        for hole, own in enumerate(depths, 1)
        for depth in own
    ]
    return [["工作面", "日期", "孔号", header, "K1", "S"], *rows]


def test_of_two_depths_the_one_that_changes_is_the_readings():
    rows = by_hole("深度", [range(2, 11)] * 3)
    assert judged(as_csv([["孔深", *rows[0]], *([10, *row] for row in rows[1:])])) == passed(FULL)


def test_one_depth_for_each_hole_or_test_is_its_length():
    assert judged(as_csv(by_hole("孔深", [[10], [10], [9]]))) == passed(6.4)
    one_row = [["工作面", "日期", "孔深", "K1", "S"], ["2208回风巷", "2025-04-05", 10, 0.2, 3]]
    assert judged(as_csv(one_row)) == passed(FULL)


@pytest.mark.parametrize(
    ("header", "depths"),
    [("孔深", [range(2, 11), [10], [10]]), ("取样深度", [[10]] * 3), ("测点深度", [[10]] * 3)],
)
def test_a_hole_that_is_read_by_depth_still_needs_every_reading(header, depths):
    assert [metres for *_, metres in judged(as_csv(by_hole(header, depths)))] == [0]


def holes_across(names, *footer):
    return [
        ["地点", "2208回风巷", "日期", "2025-04-05"],
        ["项目", *names],
        ["孔深(m)", 10, 10, 10],
        ["K1max", 0.2, 0.3, 0.24],
        ["Smax", 3.1, 2.8, 3.3],
        *footer,
    ]


@pytest.mark.parametrize("label", ["已掘进(m)", "炮眼(个)"])
def test_a_number_after_another_label_is_no_second_allowance(label):
    rows = holes_across(["1#孔", "2#孔", "3#孔"], ["允许进尺(m)", 7, label, 6])
    assert set(read_table(as_xlsx(rows)).unfolded["allowed_advance"]) == {7}


@pytest.mark.parametrize("sides", [("左30°", "右30°"), ("左偏30°", "右偏30°"), ("-30°", "30°")])
def test_a_holes_heading_may_give_its_side_and_angle(sides):
    rows = holes_across([f"1#孔（{sides[0]}）", "2#孔（0°）", f"3#孔（{sides[1]}）"])
    assert judged(as_xlsx(rows)) == passed(6.6)


def test_boxes_to_tick_above_a_grid_are_no_heading():
    first, *grid = holes_across(["左帮孔", "中间孔", "右帮孔"], ["偏角(°)", -20, 0, 20])
    assert judged(as_xlsx([first, ["测定性质", "☑预测 □效检 □区域验证"], *grid])) == passed(FULL)


def card(tops, seen, title="2208回风巷预测记录卡"):
    return [
        [title],
        ["项目", *tops],
        ["日期", "2025-04-05", "2025-04-06", "2025-04-07"],
        ["K1max", 0.2, 0.3, 0.24],
        ["Smax", 3.1, 2.8, 3.3],
        ["动力现象", *seen],
        ["允许进尺(m)", 5, 6, 7],
        ["测定人", "高山", "严明", "高山"],
    ]


def test_maxima_that_repeat_the_grid_ask_nothing():
    rows = by_hole("孔深", [range(2, 11)] * 3)
    assert check(as_csv([*rows, ["K1max=", 0.2, "Smax=", 3]])).to_json()["to_read"] is None
    assert judged(as_csv([*rows, ["K1max=", 0.2, "Smax=", 7]])) == DANGER


def test_a_card_has_a_test_in_each_column():
    cycles = ["第7循环", "第8循环", "第9循环"]
    assert judged(as_xlsx(card(cycles, ["正常"] * 3))) == passed(5, 6, 7)
    assert judged(as_xlsx(card(cycles, ["正常", "正常", "喷孔"]))) == passed(5, 6) + DANGER
    faces = ["2208回风巷", "2209运输巷", "2208回风巷"]
    assert (
        list(check(as_xlsx(card(faces, "无无无", "预测记录"))).details.table.unfolded.column("face").text)
        == faces
    )


def test_a_cards_kept_layout_reads_the_column_that_it_gains():
    rows = card(["第7循环", "第8循环", "第9循环"], "无无无")
    rows[3][3] = 0.6
    sheet = FormSheet(open_file(as_xlsx([row[:3] for row in rows])).grids[0], CellPool())
    layout = finished(sheet, starting_marks(sheet, [])[1], "card")
    assert read_table(as_xlsx(rows), form=layout).findings[0].kind == "layout"
    assert judged(as_xlsx(rows), form=layout) == passed(5, 6) + DANGER

import datetime
import io
from pathlib import Path

import pytest
import xlsxwriter

from outburst import region
from outburst.files import Upload
from outburst.reading import ReadOptions
from outburst.regions.event_sheets import read_events

CASES = Path(__file__).parent / "cases"
SHALLOW = [{"埋深": 300, "标高": -200, "瓦斯压力": 0.4, "瓦斯含量": 4}]


def card(date="2019年8月14日10时", depth=499, thrown="煤85t，岩石20t"):
    """Laid out as Appendix C is, with some fields left blank."""
    return [
        ["煤与瓦斯突出记录卡片"],
        ["编号：3    企业名称：某矿业公司"],
        [
            "突出日期",
            date,
            "",
            "地点",
            "2104运输巷",
            "发生动力现象后的主要特征",
            "孔洞形状轴线与水平面之夹角",
            "梨形，35°",
        ],
        ["标高", -420, "距地表垂深(m)", depth, "", "", "喷出煤量和岩石量", thrown],
        ["煤层特征", "名称", "M8", "倾角(°)", 12, "", "煤喷出距离和堆积坡度", "18m，20°"],
        ["支护形式", "", "棚间距离(m)", "", "有效风量(m3/min)", 420],
        ["突出预兆", "响煤炮", "", "", "", "", "伤亡情况", "无"],
        ["突出前及突出当时发生过程的描述", "放炮后又听到响声，距迎头 30m 处被煤堵塞"],
        ["填表人", "王建国", "填表日期", "2019年9月1日", "矿长：", "李明"],
    ]


def as_csv(rows):
    return Upload("卡片.csv", "\n".join(",".join(map(str, row)) for row in rows).encode("gbk"))


def as_workbook(**sheets):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return Upload("卡片.xlsx", buffer.getvalue())


@pytest.mark.parametrize("name", ["record_card", "record_card_rows"])
def test_a_card_and_its_row_are_the_same_event(name):
    (event,) = read_events(CASES / f"{name}.csv").events
    assert (event.day, event.place) == (datetime.date(2019, 8, 14), "2104运输巷")
    assert (event.depth, event.elevation, event.tonnes) == ((499, 499), (-420, -420), (85, 85))
    assert {("突出类型", "压出"), ("突出预兆", "响煤炮")} <= set(event.fields)


def test_a_register_may_give_both_the_class_and_the_tonnes():
    events = read_events(CASES / "register_class_and_tonnes.csv").events
    assert [
        (each.size_class, each.tonnes.high, each.gas_released.high, each.day.year) for each in events
    ] == [
        ("小型", 35, 2100, 2011),
        ("中型", 180, 9000, 2014),
    ]


@pytest.mark.parametrize("file", [as_csv(card()), as_workbook(卡片=card())], ids=["csv", "xlsx"])
def test_a_whole_card_keeps_every_field_and_asks_nothing(file):
    listed = read_events(file)
    (event,) = listed.events
    assert (event.day, event.seam, event.tonnes) == (datetime.date(2019, 8, 14), "M8", (85, 105))
    fields = dict(event.fields)
    assert (fields["编号"], fields["矿长"], fields["有效风量(m3/min)"]) == ("3", "李明", "420")
    assert fields["煤喷出距离和堆积坡度"] == "18m，20°" and "支护形式" not in fields
    assert region(SHALLOW, events=file).to_json()["rows"][0]["verdict"] == "below_limits"


def test_cards_may_follow_each_other_or_have_a_sheet_or_a_file_each():
    first, second = card(), card("2020-01-05", 310)
    for source in (
        as_csv([*first, [], *second]),
        as_csv(first + second[2:]),
        as_workbook(一=first, 二=second),
        [as_csv(first), as_workbook(二=second)],
    ):
        assert [(each.day.year, each.depth.low) for each in read_events(source).events] == [
            (2019, 499),
            (2020, 310),
        ]


def test_the_summary_of_appendix_d_is_read_beside_the_cards():
    summary = [
        ["矿井煤与瓦斯突出汇总表"],
        [
            "编号",
            "时间",
            "地点",
            "标高/m",
            "层别",
            "煤体内声响",
            "瓦斯忽大忽小",
            "抛出煤量/t",
            "突出瓦斯量/m3",
        ],
        [1, "2011-05-04", "东二石门", -210, "M8", "√", "", 35, 2100],
    ]
    events = read_events(as_workbook(卡片=card(), 汇总=summary)).events
    assert [(each.sheet, each.elevation.high, each.seam) for each in events] == [
        ("卡片", -420, "M8"),
        ("汇总", -210, "M8"),
    ]
    assert ("煤体内声响", "√") in events[1].fields


@pytest.mark.parametrize(
    "file",
    [
        as_csv([*card(), ["另在埋深 310 处压出一次"]]),
        as_csv([*card()[:3], ["标高", -420, -190, "距地表垂深(m)", 499, 290]]),
        as_workbook(卡片=card(), 说明=[["东翼浅部另有两次"]]),
        as_csv([*card()[:3], ["标高", "不详", "距地表垂深(m)", "不详"]]),
    ],
)
def test_what_a_card_leaves_open_holds_the_pass(file):
    assert region(SHALLOW, events=file).to_json()["rows"][0]["verdict"] == "undetermined"


def test_a_label_that_the_user_names_need_not_be_in_every_file():
    odd = card()
    odd[3][2] = "覆岩厚"
    files = [as_csv(odd), CASES / "record_card_rows.csv"]
    events = read_events(files, ReadOptions(mapping={"覆岩厚": "depth"})).events
    assert [each.depth.low for each in events] == [499, 499]


def test_a_register_under_a_labelled_title_is_no_card():
    rows = [
        ["矿名：某矿", "水平标高", -420, "填表日期", "2020-01-05"],
        ["序号", "垂深", "突出煤量"],
        [1, 500, 80],
        [2, 310, 20],
    ]
    assert [each.depth.low for each in read_events(as_csv(rows)).events] == [500, 310]


def test_drained_ground_fails_around_an_event_and_not_below_it():
    def verdicts(readings):
        points = [{"X": x, "Y": 0, "埋深": 600, "日期": "2026-01-01"} | readings for x in (1100, 3000)]
        events = [{"X": 1000, "Y": 0, "埋深": 590, "日期": "2026-02-01"}]
        return [row["verdict"] for row in region(points, events=events).to_json()["rows"]]

    assert verdicts({"残余瓦斯含量": 4}) == ["danger", "below_limits"]
    assert verdicts({"瓦斯压力": 0.4, "瓦斯含量": 4}) == ["danger", "danger"]

"""Forms with their readings worked out by hand."""

import io
from pathlib import Path

import pytest
import xlsxwriter

from outburst import check, ledger, predict, train
from outburst.files import Upload
from outburst.reading import read_table

CASES = Path(__file__).parent / "cases"
GRID = "孔深(m),1#孔,,2#孔,\n,S(kg/m),K1,S(kg/m),K1\n2,3,0.2,3.1,0.25\n3,3,,3,\n4,3.2,0.3,3.3,0.35\n"


def csv(text):
    return Upload("t.csv", text.encode())


def book(sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        for name, text in sheets.items():
            sheet = workbook.add_worksheet(name)
            for at, line in enumerate(text.splitlines()):
                sheet.write_row(at, 0, [cell or None for cell in line.split(",")])
    return Upload("t.xlsx", buffer.getvalue())


def letters(file, **keywords):
    return "".join(row["verdict"][0] for row in check(file, **keywords).to_json()["rows"])


def records(file, *keys):
    return read_table(file).unfolded.to_frame().select(keys).rows()


@pytest.mark.parametrize(
    ("name", "expected", "worst"),
    [
        ("depth_down.xlsx", "d" * 9, "G12"),
        ("hole_down.xlsx", "ddd", "Q6"),
        ("indicator_down.xlsx", "d" * 6, "I8"),
        ("month.xlsx", "b" * 27 + "d" * 9 + "b" * 9, 'sheet "3月4日", cell G12'),
        ("ledger.xlsx", "bbbdbb", "I7"),
        ("left_middle_right.csv", "d", "F3"),
        ("prediction_and_check.csv", "d", "C3"),
    ],
)
def test_the_cases(name, expected, worst):
    result = check(CASES / name).to_json()
    assert ("".join(row["verdict"][0] for row in result["rows"]), result["questions"]) == (expected, [])
    assert any(worst in reason for reason in result["rows"][expected.index("d")]["reasons"])
    assert all(("sheet" in row) == (name == "month.xlsx") for row in result["rows"])


@pytest.mark.parametrize(
    "text",
    [
        "S1,K1-1,S2,K1-2\n3,0.2,4,0.3",
        "孔号,1,2\nSmax(kg/m),3,4\nK1max,0.2,0.3",
        "孔号,S,K1,,孔号,S,K1\n1,3,0.2,,2,4,0.3",
        "日期,孔号,S,K1,孔号,S,K1\n2024-03-01,1,3,0.2,2,4,0.3",
        "项目,单位,1#孔,2#孔,临界值\n钻屑量,kg/m,3,4,6\nK1,,0.2,0.3,0.5",
        "孔深,①,,②,\n,S,K1,S,K1\nm,kg/m,,kg/m,\n2,3,0.2,4,0.3",
        "钻屑量S\n孔深\\孔号,1,2\n2,3,4\nK1值\n孔深\\孔号,1,2\n2,0.2,0.3",
        "1#孔\n孔深,S,K1\n2,3,0.2\n2#孔\n孔深,S,K1\n2,4,0.3",
        "预测指标,孔号,指标,2m,4m\n,1,S,3,\n,,K1,0.2,\n,2,S,4,\n,,K1,0.3,",
        "日期,1#孔,,2#孔,,最大值,,进尺\n,S,K1,S,K1,S,K1,\n2024-03-01,3,0.2,4,0.3,4,0.3,5\n合计,,,,,,,5",
    ],
)
def test_two_holes_however_they_are_laid_out(text):
    assert records(csv(text), "hole", "cuttings", "k1") == [("1", 3, 0.2), ("2", 4, 0.3)]
    assert set(letters(csv(text))) == {"b"}


@pytest.mark.parametrize(
    "text",
    [
        GRID + "方位角,-25°,,25°,\n孔深,10,,10,",
        "孔号,方位角,孔深\n1,-25,10\n2,25,10\n\n" + GRID,
        "孔深：10m\n" + GRID.replace("1#孔", "1#孔(-25°)").replace("2#孔", "2#孔(25°)"),
    ],
)
def test_a_hole_has_its_angle_and_length(text):
    found = records(csv(text), "hole", "hole_angle", "hole_length")
    assert (len(found), set(found)) == (6, {("1", -25, 10), ("2", 25, 10)})
    assert letters(csv(text)) == "bbb"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GRID + "5,,,,\n6,/,/,/,/", "bbb"),
        (GRID + "最大值,3.2,0.3,3.3,0.35\n临界值,6,0.5,6,0.5", "bbb"),
        (GRID + "最大钻屑量,3.3kg/m,最大K1值,0.35\n允许进尺,7,m", "bbb"),
        (GRID + "最大值,3.2,0.3,3.3,0.8", "dddd"),
        (GRID + "临界值,6,0.3,6,0.3", "uuu"),
        (GRID + "K1max：0.8", "ddd"),
        (GRID + "临界值,S=6kg/m,K1=0.5", "bbb"),
        (GRID.replace("3.3,0.35", ","), "uuu"),
        (GRID.replace("3.3,0.35", "3.3,0.35,0.9"), "uuu"),
        (GRID.replace("3.3,0.35", "0.9"), "uuu"),
        (GRID.replace("S(kg/m)", "S(L/m)").replace("3.3", "5.4"), "ddd"),
        ("日期,预测,,效检,\n,S,K1,S,K1\n2024-03-01,3,0.2,/,/\n2024-03-02,,,,", "bu"),
        ("孔号,S,K1\n3月1日 早班\n1,3,0.2\n2,3,0.6\n3月2日 早班\n1,3,0.2\n2,3,0.2", "ddbb"),
        (f"日期：3月1日\n{GRID}动力现象,喷孔\n\n日期：3月2日\n{GRID}动力现象,无", "dddbbb"),
        (GRID.replace("0.35", "0.6") + GRID, "dddbbb"),
        (GRID.replace("\n", "\nm,,,,\n", 1), "bbb"),
        ("sep=;\n" + GRID.replace(",", ";"), "bbb"),
    ],
)
def test_what_holds_a_form_and_what_does_not(text, expected):
    assert letters(csv(text)) == expected


def test_a_month_takes_its_dates_from_the_sheets_names():
    title, blank = "甲巷2024年3月防突报告单\n", "孔深,1#孔,,2#孔,\n,S,K1,S,K1\n2\n4"
    month = book(
        {"3.1": title + GRID, "3.2早班效检": title + GRID + "备注：煤壁有异响", "3.3": title + blank}
    )
    assert set(records(month, "face", "date", "shift", "kind")) == {
        ("甲巷", "2024年3月1日", None, None),
        ("甲巷", "2024年3月2日", "早班", "效检"),
    }
    result = check(month).to_json()
    assert [(row["sheet"], row["verdict"] == "below_limits") for row in result["rows"][2:4]] == [
        ("3.1", True),
        ("3.2早班效检", False),
    ]
    assert any('row 7 of t.xlsx, sheet "3.2早班效检"' in reason for reason in result["rows"][3]["reasons"])
    assert any("'3.2早班效检'!C5" in finding["cells"] for finding in result["findings"])
    assert letters(month, sheet="3.1") == "bbb"


def test_each_sheet_keeps_its_units_and_its_method():
    sheets = {
        "甲巷": "S(kg/m),K1\n5.5,0.2",
        "乙巷": "S(L/m),K1值\n5.5,0.2",
        "区域": "瓦斯压力,瓦斯含量\n0.3,5",
    }
    assert letters(book(sheets)) == "bdb"


def test_a_model_learns_from_a_form_and_forecasts_one():
    lines = [f"{2 + at / 10},{at / 100},2,0.05,{max(0, at - 30) * 3}" for at in range(10, 70)]
    model = train(csv("\n".join(["1#孔S,1#孔K1,2#孔S,2#孔K1,突出强度(t)", *lines]))).model
    assert (model.card.provenance.rows, [each.name for each in model.card.inputs]) == (60, ["k1", "cuttings"])
    assert [row["gaps"] for row in predict(model, csv(GRID)).to_json()["rows"]] == [[], [], []]
    (test,) = ledger(csv(GRID), model=model).to_json()["tests"]
    gapped = ledger(csv(GRID.replace("0.25", "").replace("0.35", "")), model=model).to_json()
    assert "input_missing" in {*gapped["tests"][0]["reason_codes"]} - {*test["reason_codes"]}


HEAD = "工作面,1302运输巷,日期,2025-03-04\n"
COLUMNS = "孔深(m),1#孔S,1#孔K1,2#孔S,2#孔K1\n"
TOP, BOTTOM = "2,3,0.2,3.1,0.25\n3,3,,3,\n", "4,3.2,0.3,3.3,{k1}\n"
ONE_TEST = COLUMNS + TOP + BOTTOM
HOLES = "孔号,孔深,K1max,Smax\n"
SHEETS = {
    "pairs across": [HEAD + "孔号,S/K1\n,2m,3m,4m\n1#,3/0.2,3.1/,3.2/0.3\n2#,3/0.2,3.1/-,3.2/{k1}\n"],
    "pairs down": [HEAD + "孔号,孔深,K1/S(kg/m)\n1,2,0.2/3\n2,2,{k1}/3.1\n"],
    "length": [HEAD + "Hole,Shift,Length (m),Max K1,Max S\n1,Day,10,0.2,3\n2,Day,10,{k1},3\n"],
    "where the worst was": [
        HEAD + "孔号,架号,K1max,所在孔深,Smax,所在孔深\n1,8#架,0.2,4,3,9\n2,16#架,{k1},8,3,9\n"
    ],
    "opinions": [HEAD + ONE_TEST + "通风科意见,同意按规定进尺\n总工程师批示,同意\n"],
    "walls": [HEAD + ONE_TEST.replace("1#孔", "上帮孔").replace("2#孔", "下帮孔")],
    "intervals": [HEAD + "测段,1#S,1#K1,2#S,2#K1\n1～2m,3,0.2,3,0.2\n2～3m,3,0.2,3,{k1}\n"],
    "captions": [
        HEAD
        + "".join(
            f"{hole}号孔（方位{angle}°，倾角0°，孔深4m）\n深度(m),2,3,4\nS(kg/m),3,3.1,3\nK1,0.2,,{k1}\n\n"
            for hole, angle, k1 in ((1, -25, 0.2), (2, 25, "{k1}"))
        )
    ],
    "method": [HEAD + ONE_TEST + "钻孔布置示意图\n注：每钻进1m测定一次钻屑量，每2m测定一次K1值。\n"],
    "more depths": [HEAD + COLUMNS + TOP, COLUMNS + BOTTOM],
    "dated at the foot": ["工作面：1302运输巷\n" + COLUMNS + TOP, COLUMNS + BOTTOM + "日期：2025-03-04\n"],
    "dated again": [HEAD.strip() + ",班次,早班\n" + COLUMNS + TOP, "2025年3月4日\n" + COLUMNS + BOTTOM],
    "more holes": [
        HEAD + HOLES + "1,10,0.2,3\n2,10,0.2,3\n3,10,0.2,3\n",
        HOLES + "4,10,{k1},3\n5,10,0.2,3\n",
    ],
}


def workbook(sheets, k1=0.3):
    return book({f"Sheet{at}": text.format(k1=k1) for at, text in enumerate(sheets, 1)})


@pytest.mark.parametrize("name", SHEETS)
@pytest.mark.parametrize(("k1", "verdict"), [(0.32, "below_limits"), (0.62, "danger")])
def test_one_test_however_it_is_written(name, k1, verdict):
    file = workbook(SHEETS[name], k1)
    assert set(letters(file)) == {verdict[0]}
    (test,) = ledger(file).to_json()["tests"]
    assert (test["face"], test["date"], test["verdict"]) == ("1302运输巷", "2025-03-04", verdict)
    assert k1 < 0.5 or test["worst"]["value"] == k1


@pytest.mark.parametrize(
    "second", [ONE_TEST, "日期：2025-03-05\n" + COLUMNS + BOTTOM, "类型：效检\n" + COLUMNS + BOTTOM]
)
def test_a_sheet_that_repeats_a_reading_or_differs_in_a_label_is_another_test(second):
    assert len(ledger(workbook([HEAD + COLUMNS + TOP, second])).to_json()["tests"]) == 2


def test_a_lone_number_under_a_pair_is_neither_reading():
    assert set(letters(csv("孔号,孔深,S/K1\n1,2,3/0.2\n1,3,0.7\n1,4,3/0.2\n"))) == {"u"}


def test_a_caption_gives_its_hole_s_angles():
    found = records(workbook(SHEETS["captions"]), "hole_angle", "hole_dip", "hole_length")
    assert set(found) == {(-25, 0, 4), (25, 0, 4)}


def test_angles_in_words_have_their_signs():
    file = csv(
        "孔号,夹角,倾角,K1max,Smax\n1,左偏25°,俯5°,0.2,3\n2,正前,水平,0.2,3\n3,20° right,仰角3,0.2,3\n"
    )
    assert records(file, "hole_angle", "hole_dip") == [(-25, -5), (0, 0), (20, 3)]


@pytest.mark.parametrize(("count", "expected"), [(2, "bb"), (3, "uu")])
def test_a_hole_that_is_counted_and_not_listed_holds_the_pass(count, expected):
    assert letters(csv(f"孔数,孔号,K1max,Smax\n{count},1,0.2,3\n,2,0.2,3\n")) == expected
    assert letters(csv(f"孔数：{count}\n" + ONE_TEST.format(k1=0.3)))[:2] == expected
    assert letters(csv(f"孔数：{count}个\n孔号,K1max,Smax\n1,0.2,3\n2,0.2,3\n")) == expected
    assert letters(csv(f"孔数,K1max,Smax\n{count},0.2,3\n")) == "b"


def test_a_labelled_bearing_turns_azimuths_into_angles():
    rows = "孔号,孔深,方位角,倾角,K1max,Smax\n1,10,70,0,0.2,3\n2,10,95,0,0.2,3\n3,10,120,0,0.2,3\n"
    file = workbook([HEAD.replace("-04", day) + "巷道方位：95°\n" + rows for day in ("-03", "-04")])
    assert ledger(file).to_json()["tests"][1]["allowed_advance"] == 7.0


def test_a_long_length_is_not_a_hole_s():
    assert letters(csv("Hole,Length (m),Max K1,Max S\n1,150,0.2,3\n2,150,0.2,3\n")) == "uu"


def test_an_unknown_label_beside_the_date_does_not_spoil_the_grid():
    result = check(workbook(["日期,2025-03-04,顶板岩性,砂岩\n" + ONE_TEST])).to_json()
    assert len(result["questions"]) == 1
    assert set(letters(workbook(["日期,2025-03-04,顶板岩性,砂岩\n" + ONE_TEST], 0.62))) == {"d"}


def test_measures_on_a_sheet_of_their_own_are_a_record():
    measures = "1302运输巷排放钻孔施工记录\n日期,2025-03-03\n"
    measures += "孔号,孔深(m),夹角,倾角\n1,13,-30,0\n2,12,0,0\n3,13,30,0\n"
    checked = HEAD + "类型：效检\n孔号,孔深,夹角,倾角,K1max,Smax\n"
    checked += "1,10,-25,0,0.2,3\n2,10,0,0,0.2,3\n3,10,25,0,0.2,3\n"
    file = workbook([measures, checked])
    tests = ledger(file).to_json()["tests"]
    assert [(each["kind"], each["allowed_advance"]) for each in tests] == [
        ("measures", 0),
        ("effect_check", 6.2),
    ]
    assert letters(file) == "uuubbb"
    (reason,) = check(file).to_json()["rows"][0]["reasons"]
    assert "effect check decides" in reason

"""Promise 9: a pass accounts for everything. The right results are model-labelled."""

import io
import shlex
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from outburst import InputError, check
from outburst.files import Upload

CASES = Path(__file__).parents[1] / "cases" / "sheets"
PASSING = "工作面,K1,S(kg/m)\n1201运输巷,0.3,3.5\n1202运输巷,0.2,3"


def upload(text):
    return Upload("sheet.csv", text.encode())


def letters(source, **options):
    """Each row's verdict by its first letter: danger, undetermined or below."""
    source = upload(source) if isinstance(source, str) else source
    return "".join(row["verdict"][0] for row in check(source, **options).to_json()["rows"])


def workbook(write):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        page = book.add_worksheet()
        for number, line in enumerate(PASSING.splitlines()):
            page.write_row(number, 0, line.split(","))
        write(book, page)
    return Upload("sheet.xlsx", buffer.getvalue())


@pytest.mark.parametrize(
    ("name", "expected", "quote"),
    [
        ("notes.csv", "ddddddduddddub", "瓦斯涌出持续增大"),
        ("unknown_columns.csv", "u", "validated K1"),
        ("precursor_columns.csv", "dddb", "precursors"),
        ("conclusion_column.csv", "d", "有突出危险"),
        ("conclusion_footer.csv", "ddd", "结论：有突出危险，停止掘进"),
        ("recorded_outburst.csv", "d", "120"),
        ("limit_in_title.csv", "u", "K1=0.4"),
        ("limit_in_column.csv", "u", "K1临界值"),
        ("maximum_row.csv", "d", "0.9(3#孔)"),
        ("cell_comment.xlsx", "d", "复测K1=0.82"),
        ("text_on_second_sheet.xlsx", "d", "喷孔、顶钻"),
        ("formulas_without_values.xlsx", "bd", ""),
        ("formula_never_calculated.xlsx", "u", "=0.3+0.4"),
        ("wide_comma.csv", "d", "drill cuttings"),
        ("holes_not_measured.csv", "uuu", "孔内有水"),
        ("blank_shift.csv", "bbbuuu", ""),
        ("ditto.csv", "dd", "K1"),
        ("face_test_missing.csv", "uuu", "Art. 73, 75"),
        ("structural_zone.csv", "ddd", "Art. 86"),
        ("cross_cut.csv", "u", "wet"),
        ("wet_in_sheet_name.xlsx", "d", "wet"),
        ("r_column.csv", "d", "R index"),
        ("footer_says_none.csv", "bbb", ""),
        ("residual_pressure.csv", "d", "Art. 70"),
    ],
)
def test_the_cases(name, expected, quote):
    assert letters(CASES / name) == expected
    assert quote in " ".join(check(CASES / name).to_json()["rows"][0]["reasons"])


def test_common_headers_are_read_and_a_residual_pressure_identifies_no_seam():
    columns = check(CASES / "common_headers.csv").details.table.columns
    assert [column.key for column in columns[2:]] == ["intensity", "gas_released", "firmness"]
    assert "Art. 11" not in str(check(CASES / "residual_pressure.csv").to_json()["rows"])


HARMLESS = [
    *[
        "正常",
        "无",
        "无喷孔、顶钻现象",
        "C13煤",
        "13-1煤层",
        "测定人：张三",
        "无异常",
        "合格",
        "打钻正常，无动力现象",
        "2024年3月5日八点班",
    ],
    *["无突出危险，允许掘进8m", "K1<0.5", "进尺8m", "□喷孔□顶钻☑无", "干煤样", "煤层赋存稳定", "-"],
    *["normal", "No blowouts or kicks observed", "checked by J. Smith"],
]


@pytest.mark.parametrize("note", HARMLESS)
def test_harmless_notes_pass_without_a_question(note):
    result = check([{"K1": 0.3, "Smax": 3, "备注": note}]).to_json()
    assert (result["rows"][0]["verdict"], result["questions"]) == ("below_limits", [])


@pytest.mark.parametrize(
    "note",
    [
        *[
            "不正常",
            "正常?",
            "基本正常",
            "无法钻进",
            "合格：否",
            "允许进尺：0",
            "允许进尺：无",
            "Δh2=25",
            "K1≥0.5",
            "☑喷孔□无",
            "总工：停止掘进",
            "0.8",
        ],
        *[
            "not normal",
            "no pass",
            "临界值K1=0.5，实测S=6",
            "预测人：张三 煤壁有水",
            "瓦斯浓度1.2%",
            "正常，但钻屑发黑",
        ],
    ],
)
def test_a_note_with_harmless_words_in_it_still_holds(note):
    assert letters([{"K1": 0.3, "Smax": 3, "备注": note}]) in "ud"


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("某某煤矿1201运输巷工作面突出危险性预测记录表（2024年3月）", "bb"),
        ("防 突 预 测 台 账", "bb"),
        ("单位：通风队,日期：2024-03-05,", "bb"),
        ("Face tests - March 2024", "bb"),
        ("临界值：K1=0.5，S=6", "bb"),
        ("临界值：K1=0.25", "ub"),
        ("1201巷K1为0.62记录表", "uu"),
        ("过断层期间预测记录", "uu"),
        ("预测记录 煤壁有水", "uu"),
        ("有突出危险", "uu"),
        ("1201运输巷压出事故后预测记录", "uu"),
        ("Average readings for March", "uu"),
        ("注：K1≥0.5或S≥6kg/m时为突出危险工作面", "bb"),
        ("sep=,", "bb"),
    ],
)
def test_a_title_is_ordinary_or_heeded_or_holds(title, expected):
    assert letters(f"{title}\n{PASSING}") == expected


@pytest.mark.parametrize(
    ("header", "harmless", "doubtful"),
    [
        ("地点", "老虎台矿东翼1201运输巷(外段)", "1201运输巷(冒顶)"),
        ("地点", "Bulli West heading 3", "MG 12 shear zone"),
        ("孔号", "左帮1#孔", "1#(见水)"),
        ("班次", "八点班", "停产"),
        ("审核人", "马超", "退回"),
        ("checked by", "J. Smith", "Pending"),
        ("仪器编号", "WTC-03", "未校准"),
        ("超前距", "2", "0"),
        ("风量(m3/min)", "420", "0"),
        ("施工单位", "综掘一队", "救护队"),
        ("构造带", "否", "不详"),
    ],
)
def test_a_name_is_no_place_to_hide_a_remark(header, harmless, doubtful):
    found = [letters([{"K1": 0.3, "Smax": 3, header: cell}]) for cell in (harmless, doubtful)]
    assert found == ["b", "u"]


@pytest.mark.parametrize(
    "write",
    [
        lambda book, page: page.write_comment("B2", "喷孔:\n正常"),
        lambda book, page: page.write("C2", 5.6, book.add_format({"num_format": '0.0"L/m"'})),
        lambda book, page: page.write("B2", 0.2, book.add_format({"num_format": '0.0"(喷孔)"'})),
        lambda book, page: page.set_footer("&L本循环有顶钻"),
    ],
)
def test_what_a_workbook_shows_is_read(write):
    assert letters(workbook(write))[0] != "b"


def test_the_page_margins_of_an_xls_file_are_read():
    book = xlwt.Workbook()
    page = book.add_sheet("Sheet1")
    for at, (header, value) in enumerate([("K1", 0.1), ("Smax", 2)]):
        page.write(0, at, header)
        page.write(1, at, value)
    found = []
    for footer in ("Page &P", "blowout at hole 2"):
        page.footer_str = footer.encode()
        book.save(buffer := io.BytesIO())
        found.append(letters(Upload("sheet.xls", buffer.getvalue())))
    assert found == ["b", "d"]


def test_an_ordinary_ledger_needs_no_question():
    ledger = (
        "序号,日期,班次,地点,里程(m),类型,孔深(m),方位角(°),Smax(kg/m),K1,K1临界值,喷孔,顶钻,风量(m3/min),"
        "预测结论,允许进尺(m),实际进尺(m),预测人,总工签字\n"
        "1,2024-03-01,八点班,1201运输巷,K0+120,预测,10,0,3.1,0.2,0.5,无,×,420,无突出危险,8,7.5,张三、欧阳明,李四\n"
        "合计,,,,,,,,,,,,,,,8,7.5,,\n制表：王五,,,审核：赵六"
    )
    result = check(upload(ledger)).to_json()
    assert ([row["verdict"] for row in result["rows"]], result["questions"]) == (["below_limits"], [])


def placed(words, where):
    cell = '"{}"'.format(words.replace('"', '""'))
    head, first, second = PASSING.splitlines()
    return {
        "note": lambda: upload(f"{head},备注\n{first},{cell}\n{second},"),
        "column": lambda: upload(f"{head},其余\n{first},{cell}\n{second},"),
        "no header": lambda: upload(f"{head},\n{first},{cell}\n{second},"),
        "conclusion": lambda: upload(f"{head},结论\n{first},{cell}\n{second},"),
        "footer": lambda: upload(f"{PASSING}\n注：,{cell},"),
        "comment": lambda: workbook(lambda book, page: page.write_comment("B2", words)),
        "text box": lambda: workbook(lambda book, page: page.insert_textbox("F2", f"注：{words}")),
        "far cell": lambda: workbook(lambda book, page: page.write_string("F2", words)),
        "second sheet": lambda: workbook(lambda book, page: book.add_worksheet().write("A1", f"注：{words}")),
    }[where]()


# No harmless phrase can be made of these characters.
WORDS = st.text("煤壁钻杆水气大多很了的发热冷动黑碎abxyz", min_size=2, max_size=12).filter(
    lambda t: t != "煤煤"
)
NUMBERS = st.floats(0.01, 900).map("{:.2f}".format)
PLACES = [
    "note",
    "column",
    "no header",
    "conclusion",
    "footer",
    "comment",
    "text box",
    "far cell",
    "second sheet",
]


@settings(max_examples=100)
@given(WORDS | NUMBERS, st.sampled_from(["", "正常，", "无喷孔 "]), st.sampled_from(PLACES))
def test_any_text_or_number_added_to_a_passing_sheet_holds_the_pass(words, harmless, where):
    assert letters(PASSING) == "bb"
    with suppress(InputError):
        assert letters(placed(harmless + words, where))[0] != "b"


@pytest.mark.parametrize("where", sorted(set(PLACES) - {"column", "no header", "far cell"}))
def test_a_harmless_word_may_stand_wherever_notes_do(where):
    assert letters(placed("正常", where)) == "bb"


@pytest.mark.parametrize(
    "line",
    [
        "3号孔塌孔,,",
        ",煤壁有水,",
        "现场情况,煤壁有水,",
        "rods hard to turn,,",
        "临界值,0.1,6",
        "K1临界值：0.1,,",
        "最大值,0.56,3",
    ],
)
def test_words_below_the_table_are_about_every_row(line):
    assert "b" not in letters(f"{PASSING}\n{line}")


@pytest.mark.parametrize("others", [1, 300])
def test_a_reading_in_place_of_a_name_holds_in_a_table_of_any_length(others):
    names = ["K1 0.62", *(f"F{number}" for number in range(others))]
    assert letters([{"face": name, "K1": 0.3, "Smax": 3} for name in names]) == "u" + "b" * others


def test_a_face_without_readings_holds_only_itself():
    assert letters(f"{PASSING}\n1203回风巷,,") == "bbu"


def test_each_question_has_an_option_that_settles_it(outburst, sheet):
    path = sheet("K1,Smax,右帮S,库位,备注\n0.1,2,3,7,已洒水\n注：每班检查风筒")
    asked = outburst("check", path, "--json").json["questions"]
    options = [word for question in asked for word in shlex.split(question["option"])]
    assert "右帮S=cuttings" in options and "右帮S=ignore" not in options
    result = outburst("check", path, "--json", "--out", path.with_name("out.csv"), *options).json
    assert (result["rows"][0]["verdict"], result["questions"]) == ("below_limits", [])
    assert [each["subject"] for each in result["set_aside"]] == ["库位", "已洒水", "注：每班检查风筒"]
    assert "库位" in outburst("check", path, *options).out.partition("Rows, the most")[0]
    assert 'column ""库位""' in path.with_name("out.csv").read_text(encoding="utf-8")


def test_a_refusal_lists_every_question():
    with pytest.raises(InputError) as refusal:
        check(upload("P0(MPa),Δh2,库位,备注\n2.4,25,7,已洒水"))
    assert all(word in str(refusal.value) for word in ("P0(MPa)", "mmH2O", "库位", "已洒水"))


@pytest.mark.parametrize(
    "header", ["K1", "左帮K1", "孔深6m处K1", "S左", "S", "", "绝对瓦斯压力", "瓦丝压力", "x(L/min)"]
)
def test_a_column_that_looks_like_a_reading_holds_and_is_not_offered_for_ignoring(header):
    result = check(upload(f"Smax,K1,{header},埋深\n2,0.1,9,500")).to_json()
    assert result["rows"][0]["verdict"] != "below_limits" and "=ignore" not in str(result["questions"])


def test_the_worst_of_two_columns_for_one_reading_counts():
    assert letters("K1,Smax,右帮S\n0.1,2,9\n0.1,9,2\n0.1,2,3", map={"右帮S": "cuttings"}) == "ddb"


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("煤厚", (2.1, 6.8, 6.5), "bub"),
        ("煤厚", (4.0, 3.2, 1.1), "bbu"),
        ("软分层厚度", (0.1, 1.6, 0.1), "bub"),
        ("破坏类型", ("II", "III", "III"), "bbb"),
    ],
)
def test_an_abrupt_change_of_the_seam_holds_until_the_zone_is_stated(header, cells, expected):
    rows = [{"工作面": "甲巷", "K1": 0.1, "Smax": 2, header: cell} for cell in cells]
    assert (letters(rows), letters(rows, structural_zone=False)) == (expected, "bbb")
    assert letters([row | {"工作面": f"F{at}"} for at, row in enumerate(rows)]) == "bbb"


def test_desorbable_gas_is_held_to_the_stated_output():
    assert letters("残余瓦斯含量,可解吸瓦斯量,日产量\n5.5,4.5,9000\n5.5,4.9,") == "bu"


def test_an_overrun_is_pointed_out():
    result = check([{"K1": 0.1, "Smax": 2, "允许进尺": 5, "实际进尺": metres} for metres in (5, 8.5)])
    assert [each["cells"] for each in result.to_json()["findings"] if each["kind"] == "overrun"] == [["2"]]


def test_a_table_of_something_else_on_another_sheet_holds_the_pass():
    def write(book, page):
        other = book.add_worksheet()
        other.write_row(0, 0, ["序号", "库位"])
        other.write_row(1, 0, [1, 7])

    assert letters(workbook(write)) == "uu"


def test_only_an_effect_check_passes_in_a_structural_zone():
    assert letters("类型,K1,Smax,构造带\n预测,0.1,2,是\n效检,0.1,2,是\n,0.1,2,是") == "dbd"


def test_a_regional_pass_says_that_the_face_test_is_owed():
    (row,) = check([{"gas_pressure": 0.3, "gas_content": 4}]).to_json()["rows"]
    assert row["verdict"] == "below_limits" and "face_test_owed" in row["reason_codes"]


def test_a_residual_reading_supersedes_only_what_is_surely_original():
    assert letters("原始瓦斯压力,原始瓦斯含量,残余瓦斯含量\n1.5,12,5\n1.5,12,") == "bd"
    assert letters("瓦斯压力,残余瓦斯含量\n1.5,5") == "d"


@pytest.mark.parametrize(
    ("header", "cell"),
    [("S(L/m)", "5，5"), ("瓦斯压力(bar)", "7，5"), ("S(kg/m)", "2，8"), ("S(kg/m)", "3,7")],
)
def test_a_comma_that_may_part_two_readings_is_read_the_worse_way(header, cell):
    assert letters([{header: cell}]) == "d"


def test_a_comma_is_a_decimal_mark_where_that_is_the_sheets_habit():
    assert letters('K1,S(kg/m)\n0.2,"3,7"\n0.2,3') == letters('K1,S(kg/m)\n0.2,"3,7"\n0.2,3.1') == "db"
    assert letters("K1;S(kg/m)\n0,2;3,7") == "b"


def test_the_cleaned_table_keeps_what_held_the_pass(outburst, tmp_path):
    for name in ("cell_comment.xlsx", "limit_in_title.csv", "residual_pressure.csv"):
        outburst("inspect", CASES / name, "--out", tmp_path / "clean.csv")
        assert letters(tmp_path / "clean.csv") == letters(CASES / name)


def test_the_gravest_row_comes_first():
    assessment = check(upload("K1,Smax\n0.6,2\n0.1,2\n1.2,2\n0.45,2")).details
    assert assessment.worst_first().tolist() == [2, 0, 3, 1]


def test_too_much_text_is_refused():
    with pytest.raises(InputError, match="too much text"):
        check([{"K1": 0.1, "备注": "长" * 40_000}])
    with pytest.raises(InputError, match="too much text"):
        check(workbook(lambda book, page: page.write_column("D2", ["长" * 1999] * 51_000)))


def test_a_per_cent_cell_gives_what_it_shows():
    book = openpyxl.Workbook()
    book.active.append(["K1", "Smax", "瓦斯浓度"])
    book.active.append([0.1, 2, 0.016])
    book.active["C2"].number_format = "0.0%"
    book.save(buffer := io.BytesIO())
    result = check(Upload("sheet.xlsx", buffer.getvalue()))
    assert result.details.table["methane"].tolist() == [1.6]
    assert result.to_json()["rows"][0]["reason_codes"] == ["caution"]


def test_short_chinese_text_under_english_headers_is_decoded():
    assert letters(Upload("sheet.csv", "face,k1,cuttings\nA,0.3,4～7\n".encode("gbk"))) == "d"

"""Prose is a fact, a danger, harmless, or to read. The right results are model-labelled."""

import doctest
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outburst import check
from outburst.assessment import facts
from outburst.assessment.accounting import clauses, names, standing
from outburst.catalogue import lexicon, precursors
from outburst.files import Upload

CASES = Path(__file__).parents[1] / "cases" / "sheets"
TWO_TESTS = "工作面,日期,K1,S\n1302运输巷,2025-03-01,0.2,3\n1302运输巷,2025-03-02,0.3,3\n"
ONE_TEST = "工作面,日期,K1,S\n1302运输巷,2025-03-01,0.2,3\n"


def checked(source, name="sheet.csv", **options):
    return check(Upload(name, source.encode()) if isinstance(source, str) else source, **options)


def letters(source, **options):
    """Each row's verdict by its first letter: danger, undetermined or below."""
    return "".join(row["verdict"][0] for row in checked(source, **options).to_json()["rows"])


def to_read(source, **options):
    return checked(source, **options).to_json()["to_read"]


def noted(note, header="备注"):
    return [{"工作面": "1302运输巷", "K1": 0.2, "S": 3, header: note}]


def standing_keys(source):
    return [each.passage.standing for each in checked(source).details.passages]


@pytest.mark.parametrize(
    ("name", "expected", "unread"),
    [
        ("number_as_signature.csv", "u", ["审核值: 0.7"]),
        ("conclusions.csv", "ddbb", []),
        ("precursor_words.csv", "dddddu", ["加强支护，防止发生延期突出"]),
        ("standing_warning.csv", "u", ["注：出现喷孔、顶钻等现象，即判定为突出危险工作面。"]),
    ],
)
def test_the_cases(name, expected, unread):
    remarks = (to_read(CASES / name) or {"remarks": []})["remarks"]
    assert (letters(CASES / name), [each["text"] for each in remarks]) == (expected, unread)


def test_the_code_confirms_what_is_not_alarming_and_fits_no_other_sheet(outburst, sheet):
    text = ONE_TEST + "\n意见：加强支护\n注：如有喷孔立即撤人"
    asked = to_read(text)
    assert asked["remarks"] == [
        {"text": "注：如有喷孔立即撤人", "cells": ["A5"], "alarming": True},
        {"text": "意见：加强支护", "cells": ["A4"], "alarming": False},
    ]
    code, tick = asked["code"], "注：如有喷孔立即撤人"
    assert letters(text, read=code) == letters(text, harmless=tick) == "u"
    assert letters(text, read=code, harmless=tick) == "b" and to_read(text, read=code, harmless=tick) is None
    for old, new in [("03-01", "03-02"), ("1302", "1303"), ("0.2", "0.3"), ("加强支护", "孔里往外吐煤")]:
        assert letters(text.replace(old, new), read=code, harmless=tick) == "u"
    path = sheet(text)
    assert f"--read {code}" in outburst("check", path).out
    assert "1 below" in outburst("check", path, "--read", code, "--harmless", tick).out


def test_no_code_is_printed_under_a_list_that_is_cut_short(outburst, sheet):
    path = sheet("K1,S,备注\n" + "".join(f"0.2,3,换了{count}盏灯\n" for count in range(201)))
    assert "--read" not in outburst("check", path).out
    assert len(outburst("check", path, "--json").json["to_read"]["remarks"]) == 201


def test_what_happened_is_danger_at_its_own_test():
    rows = [*noted("钻杆往外推"), *noted("正常")]
    assert letters(rows, happened="钻杆往外推", harmless="钻杆往外推") == "db"


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        *[
            (note, "d")
            for note in ("突出危险区", "措施无效", "层理紊乱", "頂鑽", "复测K1=0.5", "本次S最大值为7")
        ],
        *[
            (note, "d")
            for note in ("2号孔喷孔，立即撤人", "突出危险（√） 无突出危险（ ）", "注意：2号孔顶钻")
        ],
        *[(note, "u") for note in ("如发现喷孔立即撤人", "若K1=0.6，为突出危险工作面", "防止片帮掉渣")],
        *[(note, "u") for note in ("□喷孔 □顶钻 □无", "☑无 □其他钻杆外推", "☑无 □其他：钻杆外推")],
        *[(note, "b") for note in ("非突出危险区", "突出危险（ ） 无突出危险（√）", "剩余允许进尺 −2")],
    ],
)
def test_danger_is_told_apart_from_its_supposition(note, expected):
    assert letters(noted(note)) == expected


@pytest.mark.parametrize(
    ("header", "cell", "alarming"),
    [
        ("备注", "换了矿灯", False),
        ("备注", "如发现突出预兆立即停止作业、撤人", False),
        ("备注", "如发现突出预兆立即撤人，刚才有异响", True),
        ("备注", "瓦斯浓度1.2%", True),
        ("备注", "临界值0.5/6", False),
        ("备注", "临界值0.4/6", True),
        ("备注", "复测0.56", True),
        ("备注", "首测q=5.6，封孔漏气", True),
        ("备注", "中班已进3排", True),
        ("备注", "7m见矸停钻", True),
        ("备注", "那个孔角度：右40°", True),
        ("备注", "夹矸0.2m", False),
        ("备注", "掘进先打到4m再说", True),
        ("突出预兆", "说不准", True),
        ("库位", 7, False),
        ("右帮S", 3, True),
        ("应力叠加", "否", False),
        ("应力叠加", "是", True),
        ("无喷孔", "否", True),
    ],
)
def test_which_texts_need_their_own_tick(header, cell, alarming):
    asked = to_read(noted(cell, header))
    assert [each["alarming"] for each in asked["remarks"]] == [alarming]
    assert letters(noted(cell, header), read=asked["code"]) == "bu"[alarming]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [(7, "b"), ("A7", "b"), ("正常", "b"), ("顶钻", "d"), ("煤炮", "d"), ("瓦斯涌出", "u")],
)
def test_setting_a_column_aside_covers_only_its_numbers(cell, expected):
    assert letters(noted(cell, "库位"), map={"库位": "ignore"}) == expected


@pytest.mark.parametrize("header", ["突出预兆-响煤炮", "突出预兆-温度变化", "打钻过程中是否听到煤炮"])
def test_no_answer_about_its_column_clears_a_ticked_precursor(header):
    assert letters(noted("是", header)) == letters(noted("是", header), map={header: "ignore"}) == "d"
    assert "ignore" not in str(checked(noted(2, header)).to_json()["questions"])


@pytest.mark.parametrize(
    ("name", "one", "two"),
    [
        ("1302巷喷孔.csv", "d", "uu"),
        ("march_blowout.csv", "d", "uu"),
        ("有异常.csv", "u", "uu"),
        ("1302巷（无喷孔） - 副本.csv", "b", "bb"),
        ("precursor_log.csv", "b", "bb"),
    ],
)
def test_a_files_name_may_tell_of_danger(name, one, two):
    assert (letters(ONE_TEST, name=name), letters(TWO_TESTS, name=name)) == (one, two)


def test_a_confirmed_text_keeps_its_limit_and_its_facts():
    note = "临界值：K1=0.15。允许掘进4m。如有喷孔立即撤人"
    result = checked(noted(note), harmless=note)
    assert result.to_json()["rows"][0]["reason_codes"] == ["stated_limit"]
    assert (result.details.facts.allowed_advance[0], result.details.facts.limits["k1"][0]) == (4, 0.15)


def test_words_beside_a_conclusion_of_danger_are_read_without_lifting_it():
    rows = noted("有突出危险，钻杆往外推", "结论")
    (remark,) = to_read(rows)["remarks"]
    assert remark["text"] == "钻杆往外推" and letters(rows, harmless=remark["text"]) == "d"


@pytest.mark.parametrize(
    ("today", "tomorrow", "covered"),
    [
        ("意见：加强支护后掘进7m 王五", None, True),
        ("意见：同意在加强支护后掘进7m 王五", "意见：同意在加强支护后掘进6.5m 李四", True),
        ("注：防字第12号 2025年3月1日 埋深600m", "注：防字第13号 2025年3月2日 埋深602m", True),
        ("注：如有喷孔立即撤人", None, True),
        ("意见：水量2方", "意见：水量20方", False),
        ("防喷装置：完好", "防喷装置：无", False),
        ("注：瓦斯浓度1.0%时必须停工", "注：瓦斯浓度1.5%时必须停工", False),
        ("打钻情况：排渣较慢", None, False),
        ("备注：顶板淋水", None, False),
        ("注：2号孔有异响", None, False),
    ],
)
def test_standing_text_is_confirmed_once(today, tomorrow, covered):
    keys = standing_keys(f"{ONE_TEST}\n{today}")
    later = f"{ONE_TEST.replace('03-01', '03-02')}\n{tomorrow or today}"
    assert keys and letters(later, read=keys) == "ub"[covered]
    assert letters(f"孔号,K1,S\n1,0.2,3\n\n{today}", read=keys) == "u", "another layout"


def test_a_column_like_a_reading_is_asked_again_when_it_would_reach_the_limit():
    keys = standing_keys(noted(3, "右帮S"))
    assert [letters(noted(value, "右帮S"), read=keys) for value in (4, 9)] == ["b", "u"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("允许掘进7m，保留2m超前距", {"allowed_advance": 7, "lead": 2}),
        ("允许掘进8m，只准掘进三米", {"allowed_advance": 3}),
        ("进尺不得超过3.5m", {"allowed_advance": 3.5}),
        ("本循环按4m掘进，超前距按3m留", {"allowed_advance": 4, "lead": 3}),
        ("上循环允许进尺3m", {}),
        ("剩余允许进尺 −2", {"remaining_advance": -2}),
        ("已掘进5m", {"advance": 5}),
        ("措施孔超前距不小于5m，检验孔超前距不小于2m", {"measure_lead": 5, "lead": 2}),
        ("剩余超前距：3.2m", {}),
        ("施工排放孔24个，孔深15m", {"measure_count": 24, "measure_depth": 15}),
        ("距断层距离：8m", {"structure_ahead": 8}),
        ("预测人：张三 审核：李四 总工意见：同意", {"tester": "张三", "reviewer": "李四", "opinion": "同意"}),
    ],
)
def test_facts_are_taken_from_prose(text, expected):
    stated = checked(noted(text)).details.facts
    found = {name: getattr(stated, name)[0] for name in (*facts.CAUTIOUS, *facts.WORDS)}
    assert {name: value for name, value in found.items() if value is not None and value == value} == expected


def test_what_was_driven_under_a_table_belongs_to_its_last_test():
    stated = checked(f"{TWO_TESTS}\n注：已掘进5m，允许掘进7m").details.facts
    assert (stated.advance > 0).tolist() == [False, True] and stated.allowed_advance.tolist() == [7, 7]


OWN_WORDS = ["钻杆往外顶得厉害", "孔里往外吐煤面子", "煤帮咯吱叫", "迎头发酥", "孔口冒白烟", "钻机抖得凶"]
FORM = [
    "青山矿工作面突出危险性预测单{0}",
    "施工单位：掘一队{1}",
    "工作面,日期,孔号,K1,S,结论,预测人,库位",
    "1302运输巷{2},2025-03-01,1#{3},0.2,3,无突出危险{4},张三{5},A7{6}",
    "",
    "意见：加强支护后允许掘进7m{7}",
    "突出预兆：□喷孔 ☑无 □其他{8}",
    "注：如有喷孔立即撤人{9}",
]


@settings(max_examples=60)
@given(st.sampled_from(OWN_WORDS), st.sampled_from(["", " ", "，"]), st.integers(0, 9))
def test_no_earlier_answer_covers_a_miners_own_words(words, joint, spot):
    base, options = "\n".join(FORM).format(*[""] * 10), {"map": {"库位": "ignore"}}
    keys = [each.key for each in checked(base, **options).details.passages]
    options["read"] = [*keys, to_read(base, **options)["code"]]
    assert letters(base, **options) == "b"
    twin = "\n".join(FORM).format(*[(joint + words) * (at == spot) for at in range(10)])
    assert letters(twin, **options) == "u" and words in str(to_read(twin, **options))


@pytest.mark.parametrize(
    "note", ["措施无效时应补充措施", "突出预兆包括：喷孔、顶钻", "发现突出预兆，立即撤人"]
)
def test_a_printed_rule_is_to_read_and_no_danger(note):
    assert letters(noted(note)) == "u" and letters(noted(note), harmless=note) == "b"


@pytest.mark.parametrize("note", ["报孔口冒烟给科长", "送:" + "科" * 60 + "x", "☑ □" + "无喷孔" * 40 + "x"])
def test_a_printed_phrase_has_no_room_for_other_words(note):
    assert letters(noted(note)) == "u"


@pytest.mark.parametrize("module", [clauses, names, standing, facts, lexicon, precursors])
def test_docstring_examples(module):
    assert doctest.testmod(module).failed == 0


@pytest.mark.parametrize(
    ("header", "cell", "unread"),
    [
        ("备注(煤粉多)", "正常", ["煤粉多"]),
        ("备注(喷孔等)", "正常", ["喷孔等"]),
        ("动力现象(喷孔、顶钻)", "无", []),
        ("预测人(签字)", "张三", []),
        ("煤层", "M15，起雾", ["M15，起雾"]),
    ],
)
def test_words_beside_a_header_or_a_name_are_to_read(header, cell, unread):
    asked = to_read(noted(cell, header)) or {"remarks": []}
    assert [each["text"] for each in asked["remarks"]] == unread
    assert letters(noted(cell, header)) == ("u" if unread else "b")


@pytest.mark.parametrize(("title", "verdict"), [("1#,260,7", "u"), ("260", "u"), ("Longwall 12", "b")])
def test_whole_numbers_above_a_table_may_be_readings(title, verdict):
    assert letters(f"{title}\n{ONE_TEST}") == verdict

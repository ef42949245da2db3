"""The expected verdicts are written from the regulation, not from the rule file."""

from itertools import product

import pytest

from outburst.assessment.entries import row_entries
from outburst.assessment.site import Site
from outburst.reading import read_records
from outburst.workflows.check import check


def entries(rows, **site):
    return row_entries(check(read_records(rows), site=Site(**site)))


def verdicts(rows, **site):
    return [entry["verdict"] for entry in entries(rows, **site)]


WET = {"face_type": "uncovering", "wet": True}
LIMITS = [
    ("gas_pressure (MPa)", 0.74, {"gas_content": 3}, {}),
    ("gas_pressure (kPa)", 740, {"gas_content": 3}, {}),
    ("gas_content", 8, {"gas_pressure": 0.3}, {"structural_zone": False}),
    ("gas_content", 6, {"gas_pressure": 0.3}, {"structural_zone": True}),
    ("k1", 0.5, {"cuttings": 3}, {}),
    ("k1", 0.5, {"cuttings": 3}, {"face_type": "longwall", "wet": True}),
    ("k1", 0.5, {}, {"face_type": "uncovering", "wet": False}),
    ("k1", 0.4, {}, WET),
    ("delta_h2 (Pa)", 200, {"cuttings": 3}, {}),
    ("delta_h2 (mmH2O)", 20.4, {"cuttings": 3}, {}),
    ("delta_h2 (Pa)", 160, {}, WET),
    ("cuttings (kg/m)", 6, {"k1": 0.2}, {}),
    ("cuttings (L/m)", 5.4, {"k1": 0.2}, {}),
    ("cuttings (kg/m)", 6, {"borehole_flow": 2}, {}),
    ("borehole_flow", 5, {"cuttings": 3}, {}),
]


@pytest.mark.parametrize(("header", "limit", "others", "site"), LIMITS)
def test_a_reading_is_dangerous_from_its_limit_on(header, limit, others, site):
    rows = [{header: value, **others} for value in (limit * 0.999, limit, limit * 1.001)]
    assert verdicts(rows, **site) == ["below_limits", "danger", "danger"]


def test_the_seam_criteria_agree_with_article_11():
    def around(*limits):
        return [round(limit + step, 6) for limit in limits for step in (-0.001, 0, 0.001)]

    cases = list(product(around(0.74, 1, 1.5, 2), around(0.3, 0.5, 0.8), (2, 3, 4), around(10)))
    keys = ("gas_pressure", "firmness", "destruction_type", "delta_p")
    for (p, f, kind, delta_p), entry in zip(
        cases, entries([dict(zip(keys, case, strict=True)) for case in cases]), strict=True
    ):
        prone = (
            (p >= 0.74 and f <= 0.5 and kind >= 3 and delta_p >= 10)
            or (f <= 0.3 and p >= 0.74)
            or (0.3 < f <= 0.5 and p >= 1)
            or (0.5 < f <= 0.8 and p >= 1.5)
            or p >= 2
        )
        assert (
            any(each["article"] == "11" and each["state"] == "reached" for each in entry["criteria"]) == prone
        )
        assert entry["verdict"] != "below_limits"


def test_an_entry_gives_article_value_limit_and_margin():
    (entry,) = entries([{"gas_pressure (kPa)": 900, "gas_content": 5}], structural_zone=False)
    found = [
        [each[name] for name in ("indicator", "article", "value", "limit", "margin")]
        for each in entry["criteria"]
    ]
    assert found == [["gas_pressure", "58", 0.9, 0.74, -0.16], ["gas_content", "58", 5, 8, 3]]


def test_gas_content_between_the_two_limits_needs_the_zone():
    zones = (None, "否", "是", "who knows")
    rows = [
        {"gas_pressure": 0.3, "gas_content": 7, "k1": 0.1, "cuttings": 2, "构造带": zone} for zone in zones
    ]
    assert verdicts(rows) == ["undetermined", "below_limits", "danger", "undetermined"]
    assert entries(rows)[0]["missing"] == ["structural_zone"]


def test_k1_between_the_wet_and_dry_limits_needs_the_circumstances():
    row = [{"k1": 0.45, "cuttings": 3}]
    assert verdicts(row) == ["below_limits"]
    assert verdicts(row, face_type="uncovering") == verdicts(row, wet=True) == ["undetermined"]
    assert verdicts([row[0] | {"face_type": "石门揭煤", "sample": "湿煤样"}]) == ["danger"]


def test_a_method_counts_only_when_measured_in_full():
    found = entries([{"k1": 0.1, "cuttings": None}, {"k1": None, "cuttings": 2}, {"k1": 0.1, "cuttings": 2}])
    assert [entry["verdict"] for entry in found] == ["undetermined", "undetermined", "below_limits"]
    assert found[0]["missing"] == ["cuttings"]
    assert found[2]["methods"] == ["cuttings"]
    assert verdicts([{"borehole_flow": 1, "cuttings": 2}], face_type="uncovering") == ["undetermined"]


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [
        (">10", "danger"),
        ("4～7", "danger"),
        (">3", "undetermined"),
        ("2～4", "below_limits"),
        (90, "danger"),
        ("x", "undetermined"),
    ],
)
def test_a_bound_is_judged_at_its_worse_end(cell, verdict):
    assert verdicts([{"k1": 0.1, "cuttings": cell}, {"k1": 0.1, "cuttings": 1}])[0] == verdict


def test_a_garbled_reading_of_another_method_clears_nothing():
    assert verdicts([{"k1": 0.1, "cuttings": 2, "gas_pressure": "O.9"}]) == ["undetermined"]


def test_the_r_index_neither_passes_a_dangerous_face_nor_alarms_on_harmless_coal():
    rows = [{"cuttings (L/m)": s, "borehole_flow": q} for s, q in ((1.7, 50), (0.1, 0.1))]
    assert verdicts(rows, r_method=True) == ["danger", "below_limits"]


def test_the_r_index_applies_only_when_named_and_from_its_limit_on():
    rows = [{"cuttings (L/m)": 3.8, "borehole_flow": q} for q in (6.99, 7, 7.01)]

    def states(**site):
        return [
            [each["state"] for each in entry["criteria"] if each["id"] == "face.r_index"]
            for entry in entries(rows, **site)
        ]

    assert states(r_method=True) == [["below"], ["reached"], ["reached"]]
    assert states() == [[], [], []]


@pytest.mark.parametrize(
    ("verdict", "cells"),
    [
        ("danger", ["喷孔", "轻微顶钻", "是", "Yes", 1, "无喷孔，有顶钻", "无喷孔但顶钻"]),
        ("below_limits", [None, "无", "No", 0, "未见喷孔、顶钻", "无异常"]),
        ("undetermined", ["?!", "不明显", "待查"]),
    ],
)
def test_precursors_decide_whatever_the_numbers(verdict, cells):
    assert verdicts([{"k1": 0.1, "cuttings": 2, "precursors": cell} for cell in cells]) == [verdict] * len(
        cells
    )


def test_a_precursor_in_the_notes_counts_for_its_row():
    notes = {
        "打钻喷孔，必须采取措施": "danger",
        "无喷孔": "below_limits",
        "James, water spray on": "undetermined",
        "喷孔不明显": "undetermined",
    }
    assert verdicts([{"k1": 0.1, "cuttings": 2, "备注": note} for note in notes]) == list(notes.values())


@pytest.mark.parametrize(
    ("title", "footnote", "verdict"),
    [
        ("", "备注：2号孔喷孔", "undetermined"),
        ("突出预兆观测记录表", "", "below_limits"),
        ("", "备注：无喷孔、顶钻", "below_limits"),
        ("", "注：如有喷孔立即撤人", "undetermined"),
    ],
)
def test_a_precursor_in_a_footnote_could_belong_to_any_row(sheet, title, footnote, verdict):
    assert row_entries(check(sheet(f"{title}\nK1,Smax\n0.1,2\n0.2,3\n{footnote}")))[0]["verdict"] == verdict


def test_the_worst_hole_decides_for_its_face_and_date():
    holes = [
        ("A", "2024-03-01", 1, 0.1, None),
        (None, None, 2, None, 6.5),
        ("A", "2024/3/2", 1, 0.1, None),
        ("B", "2024-03-01", 1, 0.2, 2),
        ("A", "2024-03-02", 2, None, 2),
    ]
    rows = [dict(zip(("face", "date", "hole", "k1", "cuttings"), hole, strict=True)) for hole in holes]
    assert verdicts(rows) == ["danger", "danger", "undetermined", "below_limits", "undetermined"]
    assert verdicts(rows, by_face=False) == [
        "undetermined",
        "danger",
        "undetermined",
        "below_limits",
        "undetermined",
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("face_indices", {"danger": 236, "below_limits": 445, "undetermined": 9}),
        ("gas_pressure", {"danger": 91}),
        ("firmness_delta_p", {"below_limits": 0}),
    ],
)
def test_the_field_files(real_data, outburst, name, expected):
    found = [
        row["verdict"]
        for row in outburst("check", real_data / "field" / f"{name}.xls", "--json").json["rows"]
    ]
    assert {verdict: found.count(verdict) for verdict in expected} == expected


@pytest.mark.parametrize(
    ("header", "cell", "verdict"),
    [
        ("施工情况", "喷孔", "danger"),
        ("施工情况", "无喷孔", "below_limits"),
        ("备注1", "顶 钻", "danger"),
        ("备注", "2号孔喷孔，如再喷孔立即撤人", "danger"),
        ("备注", "如图所示3号孔吸钻", "danger"),
        ("备注", "有喷孔记录", "danger"),
        ("备注", "是否喷孔：是", "danger"),
        ("备注", "是否喷孔：否", "below_limits"),
        ("备注", "无喷孔，如有喷孔立即撤人", "undetermined"),
        ("备注", "施工过程中未出现喷孔、卡钻等异常现象", "below_limits"),
        ("备注", "无喷孔有顶钻", "danger"),
        ("备注", "动力现象：无", "below_limits"),
        ("备注", "喷孔：无法继续钻进", "undetermined"),
        ("措施", "安装防喷孔装置", "undetermined"),
        ("措施", "喷孔后安装防喷孔装置", "danger"),
        ("突出预兆", "×", "below_limits"),
        ("备注", "有无喷孔：3处", "danger"),
        ("备注", "无喷孔 顶钻2次", "danger"),
        ("q", "喷孔", "danger"),
        ("有无异常", "有", "danger"),
        ("卡钻情况", "有", "danger"),
        ("喷孔次数", 2, "danger"),
        ("喷孔次数", 0, "below_limits"),
        ("突出预兆", "不详", "undetermined"),
        ("突出预兆", "/", "below_limits"),
    ],
)
def test_a_precursor_counts_wherever_it_is_written(header, cell, verdict):
    assert verdicts([{"k1": 0.1, "cuttings": 2, header: cell}]) == [verdict]


@pytest.mark.parametrize(
    "text",
    ["工作面,K1,Smax\n1201石门揭煤,0.45,3", "揭煤预测记录\nK1,Smax\n0.45,3", "K1,Smax,备注\n0.45,3,湿煤样"],
)
def test_a_heading_is_not_assumed_where_the_sheet_speaks_of_uncovering(sheet, text):
    assert row_entries(check(sheet(text)))[0]["verdict"] == "undetermined"
    assert row_entries(check(sheet(text), site=Site(face_type="heading")))[0]["verdict"] == "below_limits"


def test_a_note_of_a_structural_zone_outweighs_the_option():
    rows = [{"gas_pressure": 0.3, "gas_content": 7, "备注": note} for note in ("进入构造带", "非构造带")]
    assert verdicts(rows, structural_zone=False) == ["danger", "below_limits"]


@pytest.mark.filterwarnings("error")
def test_an_absurd_reading_is_danger_without_overflow():
    assert verdicts([{"cuttings": 1e308, "borehole_flow": 1e308}], r_method=True) == ["danger"]


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("复测K1=0.62", "danger"),
        ("复测K1=0.32", "below_limits"),
        ("工作面：1201 瓦斯压力：0.9MPa", "undetermined"),
        ("实测瓦斯压力为740kPa", "undetermined"),
        ("瓦斯压力300kPa，埋深600m", "below_limits"),
        ("gas content: 9 m3/t", "undetermined"),
        ("临界值：K1=0.5，S=6", "below_limits"),
    ],
)
def test_a_reading_quoted_in_a_title_or_note_leaves_its_limit_open(sheet, words, verdict):
    assert verdicts([{"k1": 0.1, "cuttings": 2, "备注": words}]) == [verdict]
    assert row_entries(check(sheet(f"{words}\n\nK1,Smax\n0.1,2")))[0]["verdict"] == verdict

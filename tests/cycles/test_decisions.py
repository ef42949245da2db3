"""Cycles worked by hand. 10 cos 25° = 9.063, and 13 cos 30° = 11.258."""

import pytest

import outburst
from outburst import InputError

PATTERN = """
[[faces]]
prediction = [
    {depth = 10, angle = -25, dip = 0}, {depth = 10, angle = 0, dip = 0}, {depth = 10, angle = 25, dip = 0},
]
"""


def test_a_heading_from_its_first_test_through_danger_and_back(drill):
    tests = [drill.test(1), drill.test(2), drill.danger(3), drill.measures(4), drill.check(5)]
    tests += [drill.test(6), drill.measures(7), drill.check(8), drill.test(9)]
    assert drill.outcomes(*tests) == [
        "incomplete",
        7.0,
        "measures",
        "measures",
        6.2,
        "measures",
        "measures",
        6.2,
        7.0,
    ]
    found = drill.ledger(*tests)["tests"]
    assert found[2]["worst"] == {"indicator": "k1", "value": 0.62, "limit": 0.5, "hole": "3", "depth": 4}
    assert found[3]["owed"] == "effect_check"
    assert "Art. 84" in " ".join(found[5]["reasons"])


@pytest.mark.parametrize(
    ("drilled", "allowed"),
    [
        ({"holes": [(8, -25), (10, 0), (10, 25)]}, 5.2),
        ({"holes": [(10, -30), (8, 0), (10, 30)]}, 6.0),
        ({"dip": -15}, 6.7),
        ({"holes": [(10, 25), (10, 0), (10, 25)]}, 7.0),
        ({"holes": [(10, 335), (10, 0), (10, 25)]}, 7.0),
        ({"holes": [(14, -25), (14, 0), (14, 25)]}, 7.0),
        ({"holes": [(10, 0), (10, 25)], "seam_dip": 30}, 7.0),
        ({"allowed_advance": 5}, 5.0),
        ({"allowed_advance": 8}, 7.0),
    ],
)
def test_the_shortest_projection_less_the_lead(drill, drilled, allowed):
    assert drill.outcomes(drill.test(1), drill.test(2, **drilled))[-1] == allowed


@pytest.mark.parametrize(
    ("drilled", "code"),
    [
        ({"holes": [(10, 0), (10, 25)]}, "too_few_holes"),
        ({"holes": [(10, 0), (10, 25)], "seam_dip": 24}, "too_few_holes"),
        ({"hole_count": 4}, "too_few_holes"),
        ({"holes": [(7, -25), (10, 0), (10, 25)]}, "too_shallow"),
        ({"holes": [(10, None), (10, 0), (10, 25)]}, "angle_unknown"),
        ({"dip": None}, "angle_unknown"),
        ({"holes": [(10, 65), (10, 90), (10, 115)]}, "compass_bearings"),
        ({"holes": [(10, 10), (10, 35), (10, 60)]}, "badly_aimed"),
        ({"holes": [(10, 0), (10, 0), (10, 0)]}, "badly_aimed"),
        ({"holes": [(10, -40), (10, -20), (10, 0)]}, "badly_aimed"),
        ({"notes": "煤壁有点怪"}, "to_read"),
        ({"allowed_advance": 0}, "undetermined"),
        ({"face_type": "uncovering", "sample": "dry"}, "uncovering"),
    ],
)
def test_what_is_incomplete_allows_nothing_and_says_why(drill, drilled, code):
    last = drill.last(drill.test(1), drill.test(2, **drilled))
    assert (last["decision"], last["allowed_advance"]) == ("incomplete", 0)
    assert code in last["reason_codes"]


@pytest.mark.parametrize(
    ("reading", "depth", "outcome"),
    [
        ("cuttings", 2, "incomplete"),
        ("cuttings", 5, "incomplete"),
        ("k1", 2, "incomplete"),
        ("k1", 8, "incomplete"),
        ("k1", 10, 6.1),
        ("cuttings", 10, 6.1),
    ],
)
def test_a_hole_counts_as_far_as_its_readings_run(drill, reading, depth, outcome):
    rows = [
        row | {reading: None} if (row["hole"], row["hole_depth"]) == (1, depth) else row
        for row in drill.test(2)
    ]
    assert drill.outcomes(drill.test(1), [row for row in rows if row["cuttings"] or row["k1"]])[-1] == outcome


def test_the_composite_method_needs_q_every_metre(drill):
    def with_flow(day, every):
        return [
            row | {"k1": None, "borehole_flow": None if row["hole_depth"] % every else 2.0}
            for row in drill.test(day)
        ]

    assert drill.outcomes(with_flow(1, 1), with_flow(2, 1), with_flow(3, 2))[1:] == [7.0, "incomplete"]


@pytest.mark.parametrize(("header", "outcome"), [("Smax", 7.0), ("cuttings", "incomplete")])
def test_one_row_for_a_hole_must_be_headed_as_its_greatest(drill, header, outcome):
    rows = [row for day in (1, 2) for row in drill.test(day) if row["hole_depth"] == 10]
    assert (
        drill.outcomes(
            [{header if key == "cuttings" else key: cell for key, cell in row.items()} for row in rows]
        )[-1]
        == outcome
    )


def test_compass_bearings_count_from_the_bearing_of_the_face(drill):
    def by_compass(day, **cells):
        rows = drill.test(day, holes=[(10, 65), (10, 90), (10, 115)], **cells)
        return [{"方位角" if key == "hole_angle" else key: cell for key, cell in row.items()} for row in rows]

    assert drill.outcomes(by_compass(1), by_compass(2))[-1] == "incomplete"
    assert drill.outcomes(by_compass(1, 巷道方位=90), by_compass(2, 巷道方位=90))[-1] == 7.0
    assert drill.outcomes(by_compass(1), by_compass(2), rules="[[faces]]\nbearing = 90")[-1] == 7.0


@pytest.mark.parametrize(
    ("measures", "check", "outcome"),
    [
        ({"holes": [(20, -20), (20, 20)]}, {}, 7.0),
        ({}, {"holes": [(6, -25), (6, 0), (6, 25)]}, 3.4),
        ({"structural_zone": "是"}, {}, 4.2),
        ({}, {"structural_zone": "是"}, 4.2),
        ({"fault_throw": 1.5}, {}, 4.2),
        ({"allowed_advance": 0}, {}, 6.2),
        ({"advance": 1}, {}, 5.2),
        ({"holes": [(7, -50), (7, 0), (7, 50)]}, {"holes": [(4, -25), (4, 0), (4, 25)]}, "measures"),
        ({"holes": [(12, -20), (12, 0), (12, 20)]}, {}, "incomplete"),
        ({"holes": [(13, 0), (13, 30), (13, 35), (13, -5)]}, {}, "incomplete"),
        ({"holes": [(13, -15), (13, 0), (13, 35)], "seam_dip": 30}, {}, 5.6),
        ({"seam_dip": 30}, {}, "incomplete"),
        ({"holes": [(9, -40), (9, 0), (9, 40)]}, {}, "incomplete"),
        ({"dip": None}, {}, "incomplete"),
        ({"notes": "煤壁有点怪"}, {}, "incomplete"),
        ({}, {"holes": [(10, 0), (10, 25)], "seam_dip": 40}, "incomplete"),
        ({}, {"k1": 0.5}, "measures"),
    ],
)
def test_an_effect_check_keeps_both_leads(drill, measures, check, outcome):
    assert (
        drill.outcomes(drill.danger(1), drill.measures(2, **measures), drill.check(3, **check))[-1] == outcome
    )


def test_a_second_check_has_only_what_is_left_of_the_measures(drill):
    tests = drill.danger(1), drill.measures(2, [(20, -25), (20, 25)]), *map(drill.check, (3, 4, 5))
    assert drill.outcomes(*tests)[2:] == [7.0, 6.1, "incomplete"]


def test_a_failed_check_needs_new_measures(drill):
    start = drill.danger(1), drill.measures(2), drill.check(3, k1=0.7)
    assert drill.outcomes(*start, drill.check(4))[-1] == "incomplete"
    assert drill.outcomes(*start, drill.measures(4), drill.check(5))[-1] == 6.2


def test_clear_predictions_do_not_lift_what_is_owed(drill):
    assert set(drill.outcomes(drill.danger(1), *map(drill.test, range(2, 6)))) == {"measures"}
    assert drill.outcomes(drill.test(1), drill.measures(2), drill.test(3))[-1] == "measures"
    unrecorded = drill.danger(1), drill.check(2), drill.test(3), drill.check(4), drill.test(5)
    assert drill.outcomes(*unrecorded)[1:] == ["incomplete", "measures", "incomplete", "incomplete"]


def test_a_sheet_that_allows_nothing_where_measures_are_owed_agrees(drill):
    tests = [
        drill.danger(1, allowed_advance=0),
        drill.measures(2),
        drill.check(3),
        drill.test(4, allowed_advance=0),
    ]
    assert drill.outcomes(*tests, drill.measures(5), drill.check(6), drill.test(7))[-1] == 7.0


def test_no_single_residual_reading_lifts_regional_measures(drill):
    start = drill.test(1), drill.test(2, precursors="喷孔"), drill.measures(3), drill.check(4)
    residual = [{"face": "21051运输巷", "date": "2024-03-20", "kind": "effect_check", "残余瓦斯含量": 5.0}]
    assert set(drill.outcomes(*start, residual, drill.measures(21), drill.check(22))[1:]) == {
        "regional_measures"
    }


def test_a_structural_zone_needs_measures_whatever_the_readings(drill):
    tests = drill.test(1), drill.test(2, structural_zone="是"), drill.measures(3), drill.check(4)
    assert drill.outcomes(*tests)[1:] == ["measures", "measures", 4.2]


def test_words_that_are_not_understood_hold_every_later_test_until_settled(drill):
    tests = drill.test(1, notes="煤壁有点怪"), drill.test(2), drill.test(3), drill.measures(4), drill.check(5)
    assert drill.outcomes(*tests) == ["incomplete"] * 3 + ["measures", "incomplete"]
    assert drill.ledger(*tests)["questions"][0]["subject"] == "煤壁有点怪"
    assert drill.outcomes(*tests, harmless="煤壁有点怪") == ["incomplete", 7.0, 7.0, "measures", 6.2]
    assert drill.ledger(*tests, harmless="煤壁有点怪")["set_aside"] == [
        {"kind": "note", "subject": "煤壁有点怪"}
    ]


def test_an_incomplete_prediction_is_no_clear_previous_cycle(drill):
    tests = drill.test(1), drill.test(2, holes=[(10, 0)]), drill.test(3), drill.test(4)
    assert drill.outcomes(*tests)[1:] == ["incomplete", "incomplete", 7.0]
    after_danger = drill.danger(1), drill.measures(2), drill.check(3), drill.test(4, holes=[(10, 0)])
    assert drill.outcomes(*after_danger, drill.measures(5), drill.check(6), drill.test(7))[-1] == "measures"


def test_a_longwall_has_its_own_holes_and_leads(drill):
    def cycle(count, **cells):
        holes, cells = [(6, 0)] * count, {"face": "3232综采面"} | cells
        tests = [drill.test(day, holes=holes, **cells) for day in (1, 2)]
        return *tests, drill.measures(3, [(6, 0)] * 20, **cells), drill.check(4, holes=holes, **cells)

    assert drill.outcomes(*cycle(4, face_length=60), face_type="longwall")[1::2] == [4.0, 3.0]
    assert drill.outcomes(*cycle(4, face_length=61), face_type="longwall")[1::2] == ["incomplete"] * 2
    assert "length_unknown" in drill.last(*cycle(4), face_type="longwall")["reason_codes"]
    assert "length_unknown" in drill.last(*cycle(4))["reason_codes"]


def test_the_standard_pattern_fills_only_what_is_not_recorded(drill):
    maxima = [{"date": f"2024-03-0{day}", "Smax": 3.1, "K1": 0.3} for day in (1, 2)]
    assert drill.outcomes(maxima)[-1] == "incomplete"
    assert drill.outcomes(maxima, rules=PATTERN)[-1] == 7.0
    assert drill.outcomes([row | {"孔深": 8} for row in maxima], rules=PATTERN)[-1] == 5.2
    unaimed = drill.test(2, holes=[(10, None), (8, None), (10, None)], dip=None)
    assert drill.outcomes(drill.test(1), unaimed, rules=PATTERN)[-1] == 6.0
    assert drill.outcomes(drill.test(1), drill.test(2, holes=[(10, None)]), rules=PATTERN)[-1] == "incomplete"


@pytest.mark.parametrize("kind", ["prediction", "verification", "effect_check"])
def test_regional_readings_clear_no_face_whatever_the_pattern(drill, kind):
    points = [
        {"date": f"2024-03-0{day}", "kind": kind, "gas_pressure": 0.3, "gas_content": 4} for day in (1, 2, 3)
    ]
    assert drill.outcomes(points, rules=PATTERN) == ["incomplete"] * 3


def test_a_check_that_may_have_failed_needs_new_measures(drill):
    start = drill.danger(1), drill.measures(2), drill.check(3, k1=">0.3")
    assert drill.outcomes(*start, drill.check(4))[-1] == "incomplete"


def test_a_mine_may_lengthen_a_lead_and_never_shorten_one(drill):
    tests = drill.test(1), drill.test(2), drill.measures(3), drill.check(4)
    rules = "[[faces]]\nprediction_lead = 3\n"
    rules += "[[faces]]\nnames = ['21051 运输巷']\nprediction_lead = 2.5\nmeasure_lead = 6"
    assert drill.outcomes(*tests, rules=rules)[1::2] == [6.0, 5.2]
    assert drill.outcomes(*tests, rules="[[faces]]\nmeasure_lead = 4")[-1] == 6.2
    assert drill.outcomes(*tests, rules="[[faces]]\nnames = ['other']\nmeasure_lead = 9")[-1] == 6.2
    assert drill.outcomes(*tests, rules="[[faces]]\nnames = ['21051运巷']\nmeasure_lead = 9")[-1] == 2.2
    for wrong in ("prediction_lead = 1.5", "prediction_leed = 3", "seam_dip = nan"):
        with pytest.raises(InputError, match=wrong.split()[0]):
            drill.ledger(*tests, rules=f"[[faces]]\n{wrong}")


def test_holes_cannot_be_judged_one_by_one(drill):
    with pytest.raises(InputError, match="by-row"):
        outburst.ledger(drill.test(1), by_face=False)


@pytest.mark.parametrize(
    ("face", "length", "expected"),
    [
        ("1302综采工作面", 45, 7.0),
        ("1302综采工作面", 150, "incomplete"),
        ("1302综采工作面", None, "incomplete"),
        ("1302工作面", 150, "incomplete"),
        ("1302运输巷", 150, 7.0),
    ],
)
def test_a_face_of_no_stated_type_is_known_by_its_name_and_length(drill, face, length, expected):
    tests = (drill.test(day, face=face, face_length=length) for day in (1, 2))
    assert drill.outcomes(*tests)[1] == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"结论": "无突出危险，允许掘进4m"}, 4.0),
        ({"备注": "同意掘进9米"}, 7.0),
        ({"备注": "保留5m超前距"}, 4.0),
        ({"预留超前距": 3}, 6.0),
        ({"预留超前距": 2}, 7.0),
        ({"超前距": 4}, 5.0),
        ({"剩余超前距": 4}, 7.0),
    ],
)
def test_the_sheet_s_own_words_only_shorten_an_advance(drill, cells, expected):
    blank = dict.fromkeys(cells)
    assert drill.outcomes(drill.test(1, **blank), drill.test(2, **cells), drill.test(3, **blank))[1:] == [
        expected,
        7.0,
    ]


def test_a_fault_in_the_notes_owes_measures_with_the_longer_lead(drill):
    tests = drill.test(1, notes="遇断层"), drill.measures(2, notes=None), drill.check(3, notes=None)
    assert drill.outcomes(*tests) == ["measures", "measures", 4.2]


def test_a_face_that_the_rule_file_gives_a_length_is_not_taken_for_a_heading(drill):
    rules = "[[faces]]\nlength = 150"
    found = [
        drill.outcomes(drill.test(1, face=face), drill.test(2, face=face), rules=rules)[1]
        for face in ("1302", "1302运输巷")
    ]
    assert found == ["incomplete", 7.0]

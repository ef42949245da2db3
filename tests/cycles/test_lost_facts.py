"""Whatever a row says counts, whichever kind of row it is and whichever file it is in."""

from pathlib import Path

import pytest

import outburst
from outburst import InputError
from outburst.files import Upload

CASES = Path(__file__).parent / "cases"
FACE = "21051运输巷"


def standing(*sources, **keywords):
    files = [CASES / f"{each}.csv" if isinstance(each, str) else each for each in sources]
    found = outburst.ledger(files, **keywords).to_json()
    return {face["face"]: (face["owed"], face["remaining"], face["overruns"]) for face in found["faces"]}


def report(text, name="report.csv"):
    return Upload(name, text.encode())


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["two_clear_tests"], ("nothing", 7.0, 0)),
        (["two_clear_tests", "advance_meets_fault"], ("measures", 0, 0)),
        (["two_clear_tests", "advance_short_name"], ("test", 0, 0)),
        (["two_clear_tests", "advance_3m", "advance_4m"], ("test", 0, 0)),
        (["two_clear_tests", "advance_3m", "advance_3m"], ("nothing", 4.0, 0)),
        (["equal_advances"], ("test", 0, 0)),
        (["remaining_advance"], ("test", 0, 1)),
        (["history"], ("nothing", 7.0, 0)),
        (["history", "wrong_year"], ("records", 0, 0)),
        (["old_residual"], ("regional_measures", 0, 0)),
        (["one_residual_reading"], ("regional_measures", 0, 0)),
        (["all_zero"], ("records", 0, 0)),
        (["question_as_overrun"], ("records", 0, 0)),
        (["one_measure_hole"], ("records", 0, 0)),
        (["longwall_one_measure"], ("records", 0, 0)),
        (["throw_over_thickness"], ("records", 0, 0)),
        (["probe_hole"], ("nothing", 7.0, 0)),
        (["after_failed_verification"], ("nothing", 7.0, 0)),
    ],
    ids=str,
)
def test_each_case_gives_its_right_result(files, expected):
    assert list(standing(*files).values()) == [expected]


@pytest.mark.parametrize(
    ("header", "cell", "owed"),
    [
        ("structural_zone", "是", "measures"),
        ("fault_throw", "1.5", "measures"),
        ("methane", "1.2", "measures"),
        ("allowed_advance", "0", "measures"),
        ("precursors", "响煤炮", "regional_measures"),
        ("notes", "迎头有点怪", "records"),
        ("methane", "0.3", "nothing"),
    ],
)
def test_what_an_advance_row_tells_of_counts(header, cell, owed):
    row = report(f"face,date,advance,{header}\n{FACE},2024-03-03,2,{cell}\n")
    assert standing("two_clear_tests", row)[FACE] == (owed, 5.0 * (owed == "nothing"), 0)


@pytest.mark.parametrize("name", ["", "21051", "21501运输巷", "21057运输巷", "2105运输巷"])
def test_metres_under_a_stray_name_count_against_the_face_that_it_could_mean(name):
    assert standing("two_clear_tests", report(f"face,date,advance\n{name},2024-03-03,5\n")) == {
        FACE: ("nothing", 2.0, 0)
    }


def test_equal_advances_in_two_reports_are_two():
    morning, evening = (
        report(f"face,date,advance\n{FACE},2024-03-03,3\n", name) for name in ("a.csv", "b.csv")
    )
    assert standing("two_clear_tests", morning, evening)[FACE] == ("nothing", 1.0, 0)


def test_a_danger_under_a_slipped_digit_holds_the_face_that_it_continues(drill):
    assert standing("mistyped_face") == {FACE: ("records", 0, 0), "21501运输巷": ("measures", 0, 0)}
    own = drill.test(1, chainage=100), drill.test(2, chainage=107)
    far_off = drill.danger(3, face="21501运输巷", chainage=640)
    assert drill.ledger(*own, far_off)["faces"][0]["remaining"] == 7.0


def test_faces_that_are_tested_side_by_side_are_two_however_alike_their_numbers(drill):
    twin = {"face": "21052运输巷"}
    tests = drill.test(1), drill.test(1, **twin), drill.test(2), drill.danger(2, **twin)
    assert [face["owed"] for face in drill.ledger(*tests)["faces"]] == ["nothing", "measures"]


def test_a_danger_a_year_off_is_not_lifted_by_measures_that_came_before_it(drill):
    history = (
        drill.danger(1),
        drill.measures(2),
        drill.check(3),
        drill.test(4),
        drill.measures(5),
        drill.check(6),
    )
    slipped = drill.danger(None, date="2023-03-08")
    assert drill.ledger(*history, drill.test(7))["faces"][0]["remaining"] == 7.0
    assert drill.ledger(*history, drill.test(7), slipped)["faces"][0]["reason_codes"] == ["danger_misplaced"]


def test_a_test_entered_twice_is_not_its_own_previous_cycle(drill, sheet):
    import polars as pl

    for k1 in (0.2, 0.25):
        rows = drill.test(1, chainage=100), drill.test(1, k1=k1)
        files = [
            sheet(pl.DataFrame(each, infer_schema_length=None).write_csv(), f"{at}.csv")
            for at, each in enumerate(rows)
        ]
        assert standing(*files)[FACE][:2] == ("records", 0)


def test_a_dated_blank_is_no_test(drill):
    blank = [row | {"cuttings": None, "k1": None} for row in drill.test(3)]
    assert drill.outcomes(drill.test(1), drill.test(2), blank) == ["incomplete", 7.0]
    with pytest.raises(InputError, match="blank"):
        drill.ledger(blank)


@pytest.mark.parametrize("metres", ["1e308", "5000"])
def test_an_impossible_advance_is_refused(metres):
    with pytest.raises(InputError, match="not possible"):
        standing("two_clear_tests", report(f"face,date,advance\n{FACE},2024-03-03,{metres}\n"))


def test_one_code_confirms_the_words_that_were_shown_and_no_others(drill):
    tests = drill.test(1), drill.test(2, notes="支护到位，顶板完整度一般")
    found = drill.ledger(*tests)
    assert (found["faces"][0]["remaining"], found["faces"][0]["pending_advance"]) == (0, 7.0)
    assert drill.outcomes(*tests, read=found["to_read"]["code"])[-1] == 7.0
    other_day = drill.test(1), drill.test(3, notes="支护到位，顶板完整度一般")
    assert drill.outcomes(*other_day, read=found["to_read"]["code"])[-1] == "incomplete"


@pytest.mark.parametrize(("driven", "overrun"), [(8, 0), (9, 1)])
def test_an_open_question_is_no_overrun_within_what_any_holes_could_allow(drill, driven, overrun):
    assert drill.last(drill.test(1, notes="煤壁有点怪", advance=driven))["overrun"] == overrun
    unproven = (
        drill.danger(1),
        drill.measures(2, dip=None, notes="煤壁有点怪"),
        drill.check(3, holes=[(10, 0)]),
    )
    assert drill.last(*unproven, drill.test(4, advance=driven))["overrun"] == overrun


def test_a_lead_that_was_left_after_driving_is_no_lead_to_keep(drill):
    stated = {"allowed_advance": 8, "advance": 7, "超前距": 3}
    assert drill.last(drill.test(1), drill.test(2, **stated))["overrun"] == 0
    assert drill.last(drill.test(1), drill.test(2, **stated | {"allowed_advance": 6.5}))["overrun"] == 1
    assert drill.last(drill.test(1), drill.test(2, allowed_advance=7, advance=5, lead=5))["remaining"] == 0


@pytest.mark.parametrize(
    ("stated", "allowed"),
    [({"最小投影孔深(m)": 6}, 4.0), ({"notes": "最短投影长度6.5m"}, 4.5), ({"projection": 9.5}, 7.0)],
)
def test_a_sheets_own_projection_holds_where_it_is_the_shorter(drill, stated, allowed):
    assert drill.outcomes(drill.test(1), drill.test(2, **stated))[-1] == allowed


@pytest.mark.parametrize(
    ("on_measures", "on_check"),
    [({"最小投影": 8}, {}), ({}, {"措施孔最小投影": 8}), ({}, {"notes": "措施孔最小投影8m"})],
)
def test_the_stated_projection_of_measure_holes_keeps_their_lead(drill, on_measures, on_check):
    records = drill.danger(1), drill.measures(2, **on_measures), drill.check(3, **on_check)
    assert drill.outcomes(*records)[-1] == 3.0


def test_a_bare_chainage_continues_a_named_one(drill):
    tests = drill.ledger(drill.test(1, chainage="开口往里152m"), drill.test(2, chainage=166))["tests"]
    assert tests[0]["driven"] == 14


@pytest.mark.parametrize(("stated", "allowed"), [(7, 7.0), (6.5, 6.0), (None, 6.0)])
def test_a_lead_that_only_restates_the_sheets_allowance_is_not_taken_off_again(drill, stated, allowed):
    assert drill.outcomes(drill.test(1), drill.test(2, lead=3, allowed_advance=stated))[-1] == allowed

"""What a face's declared design adds: its opening, its fan of measures, its place and its structures."""

from pathlib import Path

import pytest

import outburst
from outburst.files import Upload

CASES = Path(__file__).parent / "cases"
HEAD = 'format = 2\nedition = "mine"\nsource = "order 7"\napproved_by = "chief engineer"\n'
CLEAR = '[[faces]]\nopening = { result = "clear" }\n'
FAN = "measures = [{}]\n".format(
    ", ".join(
        f"{{ depth = {depth}, angle = {angle}, dip = 0 }}"
        for depth, angle in [(15, 0), (15, 20), (15, -20), (7, 50), (7, -50)]
    )
)


def ledger_of(*names, rules=""):
    book = Upload("mine.toml", (HEAD + rules).encode())
    return outburst.ledger([CASES / f"{name}.csv" for name in names], rules=book).to_json()


@pytest.mark.parametrize(
    ("opening", "outcome"),
    [
        ('result = "clear"', 7.0),
        ('result = "clear", date = 2024-03-01, chainage = 93', 7.0),
        ('result = "clear", date = 2024-03-02, chainage = 100', "incomplete"),
        ('result = "clear", chainage = 60', "incomplete"),
        ('result = "clear", date = 2024-04-01', "incomplete"),
        ('result = "unknown"', "incomplete"),
        ('result = "danger"', "measures"),
        ('result = "clear", owed = "measures"', "measures"),
        ('result = "clear", owed = "regional_measures"', "regional_measures"),
    ],
)
def test_the_opening_is_the_previous_cycle_of_the_first_test(drill, opening, outcome):
    assert drill.outcomes(drill.test(2, chainage=100), rules=f"[[faces]]\nopening = {{ {opening} }}") == [
        outcome
    ]


def test_an_opening_clears_nothing_that_the_records_show(drill):
    rules = '[[faces]]\nopening = { result = "clear", date = 2024-03-02 }'
    assert drill.outcomes(drill.danger(1), drill.test(3), rules=rules) == ["measures"] * 2


@pytest.mark.parametrize(
    ("design", "allowed", "code"),
    [
        (FAN + "controlled_length = 14", 7.0, "measures_met_design"),
        (FAN + "controlled_length = 11", 6.0, "measures_met_design"),
        (FAN.replace("depth = 15", "depth = 16") + "controlled_length = 14", 0, "no_room"),
        (FAN, 0, "no_room"),
    ],
)
def test_a_fan_drilled_as_designed_has_its_controlled_length(design, allowed, code):
    check = ledger_of("measure_fan", rules=f"[[faces]]\n{design}")["tests"][-1]
    assert check["allowed_advance"] == allowed and code in check["reason_codes"]


def test_measures_of_several_shifts_cover_the_ground_together(drill):
    left, right = drill.measures(2, [(13, -30), (13, 0)]), drill.measures(3, [(13, 30)])
    assert drill.outcomes(drill.danger(1), left, drill.check(4))[-1] == "incomplete"
    assert drill.outcomes(drill.danger(1), left, right, drill.check(4))[-1] == 6.2


@pytest.mark.parametrize(
    ("throw", "thickness", "outcome"), [(1.5, 2, 4.2), (2.5, 2, "incomplete"), (6, None, "incomplete")]
)
def test_a_throw_greater_than_the_seam_gets_no_distance(drill, throw, thickness, outcome):
    tests = drill.test(1, structural_zone="是", fault_throw=throw), drill.measures(2), drill.check(3)
    assert (
        drill.outcomes(*tests, rules=f"[[faces]]\nthickness = {thickness}" if thickness else None)[-1]
        == outcome
    )


def test_a_precursor_stops_the_face_next_door_and_leaves_earlier_work_lawful():
    found = ledger_of("precursor_here", "face_next_door", rules=CLEAR)
    assert [face["owed"] for face in found["faces"]] == ["regional_measures"] * 2
    assert [(test["allowed_advance"], test["overrun"]) for test in found["tests"]] == [(7.0, 0), (0, 0)] * 2


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (0, 100, ("regional_measures", 0)),
        (103, 0, ("regional_measures", 0)),
        (-103, 0, ("nothing", 3.0)),
        (0, 300, ("nothing", 7.0)),
    ],
)
def test_start_bearing_and_chainage_place_a_face(drill, x, y, expected):
    """Both faces run north. The precursor is at the origin, and the other face is last tested at (x, y).

    At x = 103 it was within 100 m when the precursor came, and stays stopped.
    """
    rules = CLEAR + "bearing = 0\n"
    rules += '[[faces]]\nnames = ["1101回风巷"]\nstart = { x = 0, y = 0, chainage = 50 }\n'
    rules += f'[[faces]]\nnames = ["21051运输巷"]\nstart = {{ x = {x}, y = {y}, chainage = 107 }}\n'
    precursor = drill.test(2, face="1101回风巷", chainage=50, precursors="喷孔")
    face = drill.ledger(drill.test(1, chainage=100), drill.test(3, chainage=107), precursor, rules=rules)[
        "faces"
    ][0]
    assert (face["owed"], face["remaining"]) == expected


def test_an_advance_stops_at_a_known_structure_and_crosses_it_under_the_longer_lead(drill):
    rules = CLEAR + 'structures = [{ chainage = 111, name = "F3" }]'
    tests = [drill.test(1, chainage=100), drill.test(2, chainage=107), drill.test(3, chainage=111)]
    tests += [drill.measures(4, chainage=111), drill.check(5, chainage=111)]
    assert drill.outcomes(*tests, rules=rules) == [7.0, 4.0, "measures", "measures", 4.2]
    assert drill.ledger(tests[0], rules=rules)["faces"][0]["structures_ahead"] == [
        {"name": "F3", "distance": 11}
    ]


def test_a_column_counts_down_to_a_structure_and_is_remembered(drill):
    tests = drill.test(1, chainage=100, 距断层距离=12), drill.test(2, chainage=107)
    assert drill.outcomes(*tests, rules=CLEAR) == [7.0, 5.0]
    assert ledger_of("fault_ahead")["faces"][0]["structures_ahead"][0]["distance"] == 8


@pytest.mark.parametrize(("distance", "allowed"), [(12, [7.0, 5.0]), (20, [7.0, 7.0])])
def test_a_distance_that_is_copied_down_moves_no_near_structure_away(drill, distance, allowed):
    tests = [drill.test(day, chainage=93 + 7 * day, 距断层距离=distance) for day in (1, 2)]
    assert drill.outcomes(*tests, rules=CLEAR) == allowed


def test_a_row_for_a_whole_longwall_test_turns_the_patterns_straight_holes(drill):
    holes = ", ".join(["{ depth = 10, angle = 0, dip = 0 }"] * 3)
    rules = CLEAR + f'\ntype = "longwall"\nlength = 45\nprediction = [{holes}]'
    row = {"face": "21051运输巷", "date": "2024-03-01", "K1max": 0.2, "Smax": 3, "hole_angle": 40}
    assert drill.outcomes([row], rules=rules) == [5.6]


def test_dated_rules_leave_the_past_alone_and_cut_the_present(drill):
    tests = [drill.test(day, chainage=93 + 7 * day, k1=0.45 if day == 1 else 0.2) for day in range(1, 6)]
    stricter = 'holds_from = 2024-03-10\ncriteria = [{ id = "face.k1", at_least = { k1 = 0.4 } }]\n'
    found = drill.ledger(*tests, rules=stricter + "[[faces]]\nprediction_lead = 3")
    assert [(test["allowed_advance"], test["overrun"]) for test in found["tests"][1:]] == [(7.0, 0)] * 4
    assert found["faces"][0]["remaining"] == 6.0

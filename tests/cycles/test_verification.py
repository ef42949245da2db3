"""Regional verification (Art. 73, 74), worked by hand."""

from datetime import date

import pytest

from outburst.assessment.site import Site
from outburst.files import Upload
from outburst.records.regional_checks import RegionalCheck, Stretch
from outburst.rules import load_rules
from outburst.workflows.ledger import ledger

HEAD = 'format = 2\nedition = "mine"\nsource = "order 7"\napproved_by = "chief engineer"\n'
VERIFYING = '[[faces]]\nregime = "verification"\nprobing = "geophysics"\n'


def at(drill, *chainages, **cells):
    return [
        drill.test(day, "verification", chainage=metres, **cells) for day, metres in enumerate(chainages, 1)
    ]


def test_a_face_goes_to_its_second_last_verification_plus_the_interval(drill):
    found = drill.ledger(*at(drill, 0, 6, 30), rules=VERIFYING)
    assert [test["allowed_advance"] for test in found["tests"]] == [7.0, 24.0, 6.0]
    assert found["faces"][0]["next_verification"] == 36


def test_the_declared_regime_decides_and_never_a_title(drill):
    tests = at(drill, 0, 7, 14, 39, 46, 71)
    assert drill.ledger(*tests)["faces"][0]["overruns"] == 2
    assert drill.ledger(*tests, rules=VERIFYING + "verify_every = 50")["faces"][0]["overruns"] == 0


def test_a_heading_keeps_its_probe_hole_ten_metres_ahead(drill):
    first, second = at(drill, 0, 7)
    probe = first[0] | {"hole": "探1", "hole_depth": 30, "hole_angle": 0, "cuttings": None, "k1": None}
    rules = '[[faces]]\nregime = "verification"'
    assert drill.outcomes([*first, probe], second, rules=rules) == [7.0, 13.0]
    assert drill.outcomes(first, second, rules=rules) == ["incomplete", 7.0]


def test_one_failure_puts_the_region_under_the_local_cycle(drill):
    failed = drill.danger(3, "verification", face="1101回风巷")
    tests = [*at(drill, 0, 6), failed]
    assert drill.ledger(*tests, rules=VERIFYING)["faces"][0]["remaining"] == 7.0
    later = drill.test(4, "verification", chainage=13)
    assert drill.outcomes(*tests, later, rules=VERIFYING)[-1] == 7.0
    apart = (
        '[[faces]]\nnames = ["1101回风巷"]\nregion = "A"\n[[faces]]\nnames = ["21051运输巷"]\nregion = "B"'
    )
    assert drill.ledger(*tests, rules=VERIFYING + apart)["faces"][0]["remaining"] == 24.0


@pytest.mark.parametrize(
    ("layout", "stretches", "remaining"),
    [
        ("prediction", [(0, 200)], 44.0),
        ("prediction", [(0, 40)], 34.0),
        ("directional_strip", [(0, 40)], 14.0),
        ("directional_strip", [(0, 40), (40, 200)], 44.0),
        ("cross_measure_strip", [(0, 200)], 24.0),
        ("prediction", [(100, 200)], 0),
    ],
)
def test_the_advance_stays_inside_the_ground_that_has_passed(drill, layout, stretches, remaining):
    checks = [
        RegionalCheck(
            unit=str(ends),
            day=date(2024, 2, 1),
            verdict="below_limits",
            layout=layout,
            stretches=(Stretch("21051运输巷", *ends),),
        )
        for ends in stretches
    ]
    rules = load_rules(Upload("mine.toml", (HEAD + VERIFYING + "verify_every = 50").encode()))
    rows = [row for test in at(drill, 0, 6) for row in test]
    assert ledger(rows, site=Site(rules), checks=checks).ledger.faces[0].remaining == remaining

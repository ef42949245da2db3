"""Nothing worse, shorter or missing lengthens any advance, at that test or at a later one."""

import math

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

FANS = st.tuples(
    st.tuples(st.integers(8, 11), st.integers(-40, -15)),
    st.tuples(st.integers(8, 11), st.integers(-3, 3)),
    st.tuples(st.integers(8, 11), st.integers(15, 40)),
)
HARMS = {
    "reading": lambda rows, at: [row | {"cuttings": 6.0} if row is rows[at] else row for row in rows],
    "unreadable": lambda rows, at: [row | {"k1": "0.2.1"} if row is rows[at] else row for row in rows],
    "note": lambda rows, at: [row | {"notes": "煤壁有点怪"} if row is rows[at] else row for row in rows],
    "blank": lambda rows, at: [row | {"cuttings": None} if row is rows[at] else row for row in rows],
    "no angle": lambda rows, at: [
        row | {"hole_angle": None} if row["hole"] == rows[at]["hole"] else row for row in rows
    ],
    "steeper": lambda rows, at: [
        row | {"hole_dip": 20} if row["hole"] == rows[at]["hole"] else row for row in rows
    ],
    "shorter": lambda rows, at: [
        row | {"hole_depth": 9} if row is rows[at] and row["kind"] == "measures" else row
        for row in rows
        if row["hole"] != rows[at]["hole"] or row["hole_depth"] <= rows[at]["hole_depth"]
    ],
    "no hole": lambda rows, at: [row for row in rows if row["hole"] != rows[at]["hole"]],
    "no row": lambda rows, at: [row for row in rows if row is not rows[at]],
}


@settings(max_examples=60, phases=[Phase.generate])
@given(
    st.lists(FANS, min_size=6, max_size=6),
    st.integers(0, 5),
    st.sampled_from(sorted(HARMS)),
    st.integers(0, 99),
)
def test_a_worse_shorter_or_missing_hole_never_lengthens_an_advance(drill, fans, which, harm, place):
    kinds = ["prediction"] * 3 + ["measures", "effect_check", "prediction"]
    fans[3] = [(depth + 6, side * 28) for (depth, _), side in zip(fans[3], (-1, 0, 1), strict=True)]
    tests = [
        drill.test(day, kind, fan, hole_count=3)
        for day, (kind, fan) in enumerate(zip(kinds, fans, strict=True), 1)
    ]
    before = [test["allowed_advance"] for test in drill.ledger(*tests)["tests"]]
    reach = min(min(depth, 10) * math.cos(math.radians(angle)) for depth, angle in fans[2])
    assert reach - 2.1 < before[2] <= reach - 2 + 1e-9
    assert before[4] > 0

    tests[which] = HARMS[harm](tests[which], place % len(tests[which]))
    after = [test["allowed_advance"] for test in drill.ledger(*tests)["tests"]]
    assert all(new <= old for new, old in zip(after, before, strict=True))

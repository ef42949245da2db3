import json
import re

import pytest

from outburst import ledger, region

FACE = "21051运输巷"


def face_tests(*tests):
    header = "face,date,kind,chainage,hole,hole_length,hole_angle,hole_dip,Smax,K1max,precursors\n"
    rows = [
        f"{FACE},{day},prediction,{chainage},{hole},10,{angle},0,3,0.2,{seen}\n"
        for day, chainage, seen in tests
        for hole, angle in enumerate((-25, 0, 25), 1)
    ]
    return "tests.csv", (header + "".join(rows)).encode()


def strip(day, worst=4.5, face=FACE):
    header = "评价单元,单元类型,工作面,日期,里程,残余瓦斯含量,抽采天数\n"
    rows = [f"甲,顺层条带,{face},{day},{at},{worst if at == 150 else 4},90\n" for at in range(100, 201, 25)]
    return "strip.csv", (header + "".join(rows)).encode()


TESTS = face_tests(("2026-03-01", 100, ""), ("2026-03-10", 107, "是"))
# The check's day, its worst point, and what the face then owes.
CHECKS = [("2026-03-05", 4.5, "regional_measures"), ("2026-03-10", 4.5, "regional_measures")]
CHECKS += [("2026-04-01", 9, "regional_measures"), ("2026-04-02", 4.5, "measures")]


def owed(client):
    return client.get("/api/faces").json()["faces"][0]["owed"]


def test_only_a_later_check_that_passed_lifts_regional_measures(client):
    client.post("/api/tests", files={"file": TESTS})
    for day, worst, expected in CHECKS:
        assert (
            "Units saved to the book: 1"
            in client.post("/region/book", files={"file": strip(day, worst)}).text
        )
        assert owed(client) == expected
    # The precursor is an event, so the page itself holds the checks that came before it.
    saved = client.get("/api/regional-checks").json()["checks"]
    assert [each["verdict"] for each in saved] == ["undetermined", "undetermined", "danger", "below_limits"]
    assert "/checks/4" in client.get("/region").text and "甲" in client.get("/history").text

    client.post("/api/regional-checks/4/withdrawal", json={"reason": "wrong sheet"})
    assert owed(client) == "regional_measures" and "/checks/4" not in client.get("/region").text
    client.post("/api/regional-checks", files={"file": strip("2026-04-02")})
    assert owed(client) == "measures"


def test_a_check_that_can_speak_for_no_face_says_so(client):
    client.post("/api/tests", files={"file": TESTS})
    assert "without a date" in client.post("/region/book", files={"file": strip("")}).text
    assert "still to come" in client.post("/region/book", files={"file": strip("2096-04-02")}).text
    misspelt = client.post("/region/book", files={"file": strip("2026-04-02", face="21051回风巷")})
    assert "no face named 21051回风巷" in misspelt.text and owed(client) == "regional_measures"


@pytest.mark.parametrize(("day", "worst", "expected"), CHECKS)
def test_the_ledger_takes_a_saved_check(client, outburst, tmp_path, day, worst, expected):
    tests, points, saved = (tmp_path / name for name in ("tests.csv", "strip.csv", "strip.json"))
    tests.write_bytes(TESTS[1])
    points.write_bytes(strip(day, worst)[1])
    result = region(points)
    result.save(saved)
    answers = [
        ledger(tests, region=result).to_json(),
        json.loads(outburst("ledger", tests, "--region", saved, "--json").out),
        client.post("/api/ledger", files={"file": TESTS, "region": saved.read_bytes()}).json(),
    ]
    assert [each["faces"][0]["owed"] for each in answers] == [expected] * 3
    assert outburst("ledger", tests, "--region", points).status == 2


def test_an_event_is_placed_by_its_faces_set_up(client):
    """The face runs east from X 1000, Y 5000, so its precursor at 107 m lies at Y 5107, and 500 m deep."""
    depths = [
        {"values": {"depth": depth}, "start": start, "end": start + 200}
        for depth, start in ((500, 0), (300, 201))
    ]
    face = {"names": [FACE], "start": {"x": 1000, "y": 5000}, "bearing": 90, "geology": depths}
    client.post("/api/faces", json={"face": face})
    client.post("/api/tests", files={"file": TESTS})

    def verdict(y, depth):
        points = f"X,Y,埋深,瓦斯压力,瓦斯含量\n1000,{y},{depth},0.4,4\n".encode()
        page = client.post("/region/report", files={"file": ("points.csv", points)}).text
        return re.search(r"Points: (\d) in danger, (\d) undetermined", page).groups()

    near, far, far_and_deep = verdict(5207, 400), verdict(5208, 400), verdict(5208, 480)
    assert (near, far, far_and_deep) == (("1", "0"), ("0", "0"), ("1", "0"))

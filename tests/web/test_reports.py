"""The reports' figures are checked against counts made here, from the rows that were imported."""

import io
import random
import re
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pytest

from outburst.files import Upload
from outburst.importers.outburst_cards import listed_cards
from outburst.regions.card_fields import FIELDS
from outburst.regions.event_sheets import read_events

CASES = Path(__file__).parents[1] / "regions" / "cases"
FACE, OTHER = "21051运输巷", "3302回风巷"
HEADER = "face,seam,date,kind,chainage,hole,hole_length,hole_angle,hole_dip,Smax,K1max\n"
FIRST = date(2026, 3, 1)


def import_tests(client, tests):
    """Each is a face, its day, kind and chainage, and S and K1 in each hole. Its holes reach 9.06 m."""
    rows = [
        f"{face},M8,{day},{kind},{chainage},{hole + 1},10,{(-25, 0, 25)[hole]},0,{s},{k1}\n"
        for face, day, kind, chainage, holes in tests
        for hole, (s, k1) in enumerate(holes)
    ]
    assert client.post("/api/tests", files={"file": ("t.csv", (HEADER + "".join(rows)).encode())}).is_success


def clear(face, day, chainage):
    return face, day, "prediction", chainage, [(3, 0.2)] * 3


def cells(client, path, **params):
    workbook = client.get(f"/reports/{path}.xlsx", params=params).content
    return list(openpyxl.load_workbook(io.BytesIO(workbook), data_only=True).active.values)


def table(client, path, **params):
    """The workbook's widest table, by each row's first cell and then by header."""
    headers, *rows = [row for row in cells(client, path, **params) if None not in row[:3]]
    return {row[0]: dict(zip(headers, row, strict=True)) for row in rows}


def test_a_periods_figures_are_those_of_its_rows(client):
    chance, tests, steps = random.Random(4), [], {}
    for face in (FACE, OTHER):
        client.post("/api/faces", json={"face": {"names": [face], "opening": {"result": "clear"}}})
        chainage = 100.0
        for day in (FIRST + timedelta(days) for days in range(30)):
            holes = [(chance.randint(20, 55) / 10, chance.randint(10, 45) / 100) for _ in range(3)]
            tests.append((face, day, "prediction", chainage, holes))
            steps[face, day] = chance.choice([5, 6.5, 7, 7, 7.5, 8])
            chainage += steps[face, day]
        tests.append((face, date(2026, 3, 31), "prediction", chainage, [(3, 0.2), (6, 0.2), (3, 0.3)]))
    import_tests(client, tests)

    found = table(client, "period", first="2026-03-10", last="2026-03-31")
    for title, faces in ((FACE, [FACE]), (OTHER, [OTHER]), ("All faces", [FACE, OTHER])):
        own = [holes for face, day, *_, holes in tests if face in faces and day.day >= 10]
        driven = [metres for (face, day), metres in steps.items() if face in faces and day.day >= 10]
        expected = {
            "All tests": len(own),
            "Greatest K1 (mL/(g·min^0.5))": max(k1 for holes in own for _, k1 in holes),
            "Greatest S (kg/m)": max(s for holes in own for s, _ in holes),
            "Exceedances": sum(any(s >= 6 or k1 >= 0.5 for s, k1 in holes) for holes in own),
            "Metres driven": sum(driven),
            "Cycles driven": len(driven),
            "Leads kept": sum(metres <= 7 for metres in driven),
            "Least lead (m)": round(9.063 - max(driven), 2),
            "Overruns": sum(metres > 7 for metres in driven),
            "Metres overrun": sum(metres - 7 for metres in driven if metres > 7),
        }
        assert {name: float(found[title][name]) for name in expected} == pytest.approx(expected)
    assert client.get("/reports/period.html?first=2026-03-10&last=2026-03-01").status_code == 422

    # A card that is entered late stops the face, and leaves the work that was allowed then as it was.
    client.post("/reports/cards/new", data={"at": f"face {FACE} · M8", "card_date": "2026-03-15"})
    later = table(client, "period", first="2026-03-10", last="2026-03-31")[FACE]
    assert later == found[FACE] | {"Outbursts": 1}


def test_a_day_has_its_own_records_and_metres(client):
    danger = (OTHER, "2026-03-02", "prediction", 7, [(3, 0.2), (3, 0.62), (3, 0.2)])
    measures = (OTHER, "2026-03-03", "measures", 7, [("", "")] * 3)
    days = [clear(FACE, "2026-03-01", 100), clear(FACE, "2026-03-02", 107), clear(OTHER, "2026-03-01", 0)]
    import_tests(client, [*days, danger, measures])
    client.post("/api/tests", json={"rows": [{"face": FACE, "date": "2026-03-03", "advance": 4.5}]})

    second, third = (table(client, "day", day=day) for day in ("2026-03-02", "2026-03-03"))
    assert second[FACE]["The day's records"] == "107 m Prediction\n● May advance 7.0 m"
    assert "Measures owed" in second[OTHER]["The day's records"] and "0.62" in second[OTHER]["Signs"]
    assert [float(day[FACE]["Metres driven"]) for day in (second, third)] == [0, 4.5]
    assert float(table(client, "period", first=FIRST, last="2026-03-03")[OTHER]["Sets of measures"]) == 1
    today = client.get("/reports/day.html", params={"day": date.today()}).text
    assert "2.5 m remain" in today and "Person responsible" in today


def owed(client):
    return {each["face"]: each["owed"] for each in client.get("/api/faces").json()["faces"]}


def verdict_of_ground(client, depth):
    rows = [f"{1000 + x},{2000 + y},{depth + x / 10},0.4,4\n" for x in (0, 50, 100) for y in (0, 300)]
    file = ("points.csv", ("X,Y,埋深,瓦斯压力,瓦斯含量\n" + "".join(rows)).encode())
    return re.search(r"(\d) in danger", client.post("/region/result", files={"file": file}).text)[1]


def test_a_typed_card_binds_its_face_and_the_regions_until_it_is_withdrawn(client):
    import_tests(client, [clear(FACE, "2026-03-01", 100), clear(FACE, "2026-03-02", 107)])
    at = re.search('value="(face .*?)"', client.get("/reports/cards/new").text)[1]
    card = {"at": at, "card_date": "2026-03-02 14:30", "card_depth": "500", "card_seam": "8号煤"}
    card |= {"card_intensity": "85", "card_sounds": "true", "card_lessons": "=1+1 <b>"}
    for name, text in [
        ("at", ""),
        ("card_date", "soon"),
        ("card_date", "2096-01-01"),
        ("card_depth", "5..0"),
    ]:
        assert client.post("/reports/cards/new", data=card | {name: text}).status_code == 422
    assert (owed(client), verdict_of_ground(client, 490)) == ({FACE: "nothing"}, "0")

    page = client.post("/reports/cards/new", data=card)
    assert client.post("/reports/cards/new", data=card).status_code == 422
    assert owed(client) == {FACE: "regional_measures"}
    assert [verdict_of_ground(client, depth) for depth in (400, 490)] == ["0", "1"]
    assert "=1+1 <b>" in {cell for row in cells(client, "cards/3/card") for cell in row}
    assert "=1+1 &lt;b&gt;" in client.get("/reports/cards/3/card.html").text

    change = {"version": re.search('name="version" value="(.*?)"', page.text)[1], "reason": "surveyed"}
    client.post("/reports/cards/3", data=card | change | {"card_depth": "600"})
    assert verdict_of_ground(client, 490) == "0"
    assert client.post("/reports/cards/3/withdrawal", data=change).status_code == 409
    client.post("/reports/cards/3/withdrawal", data=change | {"version": "4"})
    assert owed(client) == {FACE: "nothing"} and client.get("/reports/cards/3").status_code == 404


def import_cards(client, name, content, **choices):
    return client.post("/reports/cards/import/save", files={"file": (name, content)}, data=choices)


def test_imported_cards_count_once_in_their_years_summary(client):
    import_tests(client, [clear(FACE, "2026-03-01", 100), clear(FACE, "2026-03-02", 107)])
    register = (
        "编号,时间,地点,标高/m,煤体内声响,瓦斯忽大忽小,抛出煤量/t,突出瓦斯量/万m3,班组\n"
        "1,2019-08-01,东二石门,-210,√,无,35,0.21,甲班\n"
        "2,2019-12,西翼上山,-300,,有,50~100,0.9,乙班\n"
        "3,2026-03-02,迎头,-310,,,12,,丙班\n"
    ).encode()
    # The last is as recent as the tests, so it is not taken for a finished working.
    assert "Choose the face" in import_cards(client, "r.csv", register).text
    old = f"时间,地点,标高\n2019-08-01,{FACE}距开口320m处,-210\n".encode()
    assert "Choose the face" in import_cards(client, "r.csv", old).text
    import_cards(client, "r.csv", register, at_2=f"face {FACE} · M8")
    assert owed(client)[FACE] == "regional_measures"
    for name, status in (("record_card", 200), ("record_card_rows", 422)):
        assert import_cards(client, "c.csv", (CASES / f"{name}.csv").read_bytes()).status_code == status
    assert import_cards(client, "r.csv", register).status_code == 422

    summary = client.get("/reports/year.html?year=2019").text
    assert "Record cards: 3. Coal and rock thrown: 170~220 t. Gas released: at least 11100 m³." in summary
    rows = table(client, "year", year=2019)
    assert [(rows[each]["Sounds in the coal"], rows[each]["Swinging gas"]) for each in "12"] == [
        ("√", "–"),
        ("–", "√"),
    ]
    listed = client.get("/reports").text
    assert "2019-08-01" in listed and "2019-12-31" in listed and "乙班" in client.get("/reports/cards/4").text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_cards_own_workbook_reads_back(client, language):
    card = {key: f"记{at}" for at, key in enumerate(FIELDS) if key not in ("notes", "chainage")}
    card |= dict.fromkeys(("thickness", "firmness", "gas_pressure", "gas_content"), 1.5) | {
        "date": "2019-08-14"
    }
    card |= {"depth": 499.0, "elevation": -420.0, "intensity": 85.0, "gas_released": 2100.0}
    card |= {"coordinate_x": 3812345.25, "coordinate_y": 38412345.5}
    client.post(
        "/reports/cards/new", data={f"card_{key}": text for key, text in card.items()} | {"at": "finished"}
    )
    workbook = client.get("/reports/cards/1/card.xlsx", params={"lang": language}).content
    (read,) = listed_cards(read_events(Upload("card.xlsx", workbook), x_axis="north"), date.today())
    assert {key: read.card.get(key) for key in card} == card

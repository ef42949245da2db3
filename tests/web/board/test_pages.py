import html
import re
from datetime import date
from pathlib import Path

from outburst.records.regional_checks import RegionalCheck, Stretch

CASES = Path(__file__).parents[2] / "cases" / "board"
FACE = "21051运输巷"


def cards(page):
    return re.findall(r'<article class="face-row edge-(\w+)".*?<h2>(?:<a [^>]*>)?([^<]*)', page, re.S)


def panel(client, **answers):
    """What its one button sends."""
    page = client.get("/faces/1").text
    sent = re.findall(
        r'<(?:input type="hidden"|button class="primary") name="(seen|read)" value="([^"]*)"', page
    )
    return {name: html.unescape(value) for name, value in sent} | answers


def test_the_gravest_face_is_first_and_only_a_closed_one_leaves_the_board(client, bring, quiet, rows_of):
    bring(
        [
            *quiet,
            *rows_of(1, 5, k1=0.6, face="东翼回风巷"),
            *rows_of(1, 9, face="西翼轨道巷", date="2099-01-01"),
        ]
    )
    assert cards(client.get("/").text) == [("red", "东翼回风巷"), ("amber", "西翼轨道巷"), ("green", FACE)]
    client.post("/api/faces", json={"face": {"names": [FACE]}, "closed": True})
    page = client.get("/").text
    assert len(cards(page)) == 2 and "Closed faces: 1" in page
    assert "The face is closed." in client.get("/faces/1").text


def test_a_double_click_records_one_advance(client, bring, quiet, state):
    bring(quiet)
    sent = re.search(r'name="id" value="(\w+)"', client.get("/faces/3").text)[1]
    for _ in range(2):
        page = client.post("/faces/3/advance", data={"metres": "2.5", "id": sent}).text
    assert state() == ("nothing", 4.5) and sent not in page
    for metres in ("1e308", "nan", "-1", "far"):
        assert client.post("/faces/3/advance", data={"metres": metres}).status_code == 422
    assert client.post("/faces/2/advance", data={"metres": "1"}).status_code == 409
    assert state() == ("nothing", 4.5)


def test_a_precursor_stops_the_face_and_marks_its_form_until_it_is_withdrawn(client, bring, quiet, state):
    bring(quiet)
    seen = {"what": "precursors", "date": "2024-03-03", "notes": "顶板<b>来压</b>", "tester": "王强"}
    page = client.post("/faces/3/observation", data=seen).text
    assert state() == ("regional_measures", 0.0)
    assert "顶板&lt;b&gt;来压" in page and "Undermined" in page
    assert "no longer allows an advance" in client.get("/tests/3").text
    client.post("/tests/4/withdraw", data={"reason": "another face", "version": "4"})
    assert state() == ("nothing", 7.0) and "Record 4" in client.get("/faces/3").text


def test_a_structure_that_is_met_stops_the_face(client, bring, quiet, state):
    bring(quiet)
    client.post(
        "/faces/3/observation", data={"what": "structural_zone", "date": "2024-03-03", "notes": "遇断层"}
    )
    assert state() == ("measures", 0.0)


def test_the_advance_stops_short_of_a_structure_that_is_seen_ahead(client, bring, quiet, state):
    bring(quiet)
    seen = {"what": "structure_ahead", "structure_ahead": "4", "date": "2024-03-03", "notes": "地测科通知"}
    assert "the face may advance 4.0 m" in client.post("/faces/3/observation", data=seen).text
    client.post("/faces/1/reading", data=panel(client, reader="李明"))
    assert state() == ("nothing", 4.0)


def test_a_fault_ahead_is_not_at_the_face_but_a_precursor_beside_it_is(client, bring, quiet, state):
    bring(quiet)
    seen = {"what": "structure_ahead", "structure_ahead": "3", "date": "2024-03-03"}
    client.post("/faces/3/observation", data=seen | {"notes": "断层"})
    assert state() == ("nothing", 3.0)
    client.post("/faces/3/observation", data=seen | {"notes": "断层，探孔喷孔"})
    assert state() == ("regional_measures", 0.0)


def test_a_remark_is_read_once_and_printed_with_its_reader(client, bring, quiet, rows_of, state):
    bring([*quiet, *rows_of(4, 121, notes="迎头情况与昨日不同")])
    assert "the face may advance 7.0 m" in client.get("/tests/4").text
    assert client.post("/faces/1/reading", data=panel(client)).status_code == 422
    page = client.post("/faces/1/reading", data=panel(client, reader="李明")).text
    assert state() == ("nothing", 7.0)
    assert re.search(r"迎头情况与昨日不同</td>\s*<td[^>]*>李明", page)


def test_the_other_answer_is_that_it_happened(client, bring, quiet, rows_of, state):
    bring([*quiet, *rows_of(4, 121, notes="迎头情况与昨日不同")])
    client.post("/faces/1/reading", data=panel(client, reader="李明", happened="迎头情况与昨日不同"))
    assert state() == ("regional_measures", 0.0)


def test_an_answer_does_not_cover_what_came_after_it_was_shown(client, bring, quiet, rows_of, state):
    bring(quiet)
    bring(rows_of(4, 121, notes="迎头情况与昨日不同"), "4.csv")
    shown = panel(client, reader="李明")
    bring(rows_of(5, 121, notes="迎头情况与昨日不同"), "5.csv")
    client.post("/faces/1/reading", data=shown)
    assert state() == ("records", 0.0)


def test_an_advance_that_is_not_yet_filled_in_asks_nothing(client, bring, state):
    bring((CASES / "advance_not_yet_filled.xlsx").read_bytes(), "form.xlsx")
    assert state()[0] == "nothing" and 'id="to-read"' not in client.get("/faces/1").text


def test_dated_blanks_are_no_tests(client, bring):
    bring((CASES / "blank_days.xlsx").read_bytes(), "blank_days.xlsx")
    assert len(re.findall(r'<td class="short"><a href="/tests/', client.get("/faces/1").text)) == 20
    assert [tone for tone, _ in cards(client.get("/").text)] == ["green"]


def test_a_regional_checks_form_shows_its_reading_and_result(client, bring, quiet):
    bring(quiet)
    check = RegionalCheck(
        unit="A",
        day=date(2024, 3, 4),
        verdict="danger",
        layout="panel",
        stretches=(Stretch(FACE),),
        readings={"gas_content": 8.4},
        approver="chief_engineer",
    )
    with client.app.state.outburst.book.changing() as change:
        change.add_check(check)
    assert 'href="/checks/1"' in client.get("/faces/1").text
    assert all(
        words in client.get("/checks/1").text for words in ("8.4", "Danger", "Mine&#39;s chief engineer")
    )
    assert "is withdrawn" in client.post("/checks/1/withdraw", data={"reason": "another mine"}).text


def test_the_example_stays_off_the_real_board(client):
    page = client.post("/simulated").text
    assert {tone for tone, _ in cards(page)} == {"red", "amber", "green"} and "imulated" in page
    assert cards(client.get("/").text) == []

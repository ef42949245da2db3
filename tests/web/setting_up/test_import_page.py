"""From a mine's own file to its advance, through the import page and the set-up that it offers."""

import io
from pathlib import Path

import openpyxl
import pytest

TESTS = Path(__file__).parents[2]
ORDINARY, LEDGERS = TESTS / "reading/forms/cases/ordinary", TESTS / "cycles/cases"
CASES, FACE = Path(__file__).with_name("cases"), "21051运输巷"
HARMLESS = "I have read these"
# Holes of 10 m at ±20° reach 9.40 m and allow 7.3 m. Measure holes of 15 m at ±30° reach 12.99 m.
DESIGN = {"prediction": (10, 20), "effect_check": (10, 20), "measures": (15, 30)}
REMAINING = {
    "bare_ledger.xlsx": [7.3],
    "daily_report.xlsx": [1.3, 1.3, 1.3],
    "depth_across.xlsx": [7.0],
    "effect_check.xlsx": [5.9],
    "instrument_printout.xls": [7.3],
    "ledger_of_maxima.xlsx": [7.3],
    "longwall.xlsx": [6.0],
    "maxima_by_hole.xls": [7.0],
    "measures_and_check_ledger.xlsx": [7.3],
    "measures_in_words.xlsx": [7.3],
    "metre_by_metre.xlsx": [7.3],
    "plain_form.xlsx": [7.3],
    "sheet_a_cycle.xlsx": [7.0],
    "single_form.xlsx": [7.0],
    "stacked_composite.xls": [6.0],
    "tick_boxes.xlsx": [7.0],
    "two_faces.csv": [7.0, 7.0],
    "uncovering.xlsx": [0.0],
    "verification.xlsx": [7.3],
    "word_form.docx": [7.0],
}
# What changes on the next day's copy of each form that has prose. Its readings change too.
NEXT_DAY = {
    "depth_across.xlsx": {"7月5日": "7月6日", "49m": "56m"},
    "effect_check.xlsx": {"05-12": "05-13", "248": "253"},
    "longwall.xlsx": {"08-05": "08-06", "78m": "84m", "79m": "85m"},
    "measures_in_words.xlsx": {"5.20": "5.21", "36m": "43m", "0.32%": "0.28%"},
    "tick_boxes.xlsx": {"11月6日": "11月7日", "20.4m": "27.3m", "6.8m": "6.9m"},
    "verification.xlsx": {"10/10": "10/11", "27": "34"},
}


@pytest.fixture
def set_up(tab):
    """Takes each offer of a set-up, and types only what the sheet has left blank."""

    def each_new_face(page, opening=False):
        while offers := page.link("Set it up as a new face"):
            form, typed = tab(offers[0]), {"opening.result": "clear"} if opening else {}
            for kind, (depth, angle) in DESIGN.items():
                fan = "0" if form.boxes["type"] == "longwall" else f"-{angle}, 0, {angle}"
                typed |= {f"{kind}.depth": depth, f"{kind}.angle": fan, f"{kind}.dip": "0"}
            blank = {
                name: value for name, value in typed.items() if form.boxes.get(name, "unknown") == "unknown"
            }
            page = tab(form.change(blank).saved())
        return page

    return each_new_face


@pytest.mark.parametrize(("name", "remaining"), REMAINING.items())
def test_an_ordinary_file_takes_one_set_up_and_one_confirmation(
    client, dropped, set_up, standing, name, remaining
):
    page = dropped(ORDINARY / name)
    assert not page.ready and standing() == {}
    page = set_up(page, opening=name in ("single_form.xlsx", "word_form.docx"))
    if HARMLESS in page.text:
        page.tick(HARMLESS, reader="王工")
    assert "To read" not in page.text and "need your answer" not in page.text
    confirmation = client.get(page.saved()).text
    book = client.get("/api/tests").json()
    assert [face["remaining"] for face in book["faces"]] == remaining
    tests = [test for test in book["tests"] if test["kind"] != "measures"]
    assert {(test["verdict"], test["overrun"]) for test in tests} == {("below_limits", 0)}
    assert f'href="/tests/{book["tests"][-1]["number"]}"' in confirmation
    if name in NEXT_DAY:
        page = dropped(_next_day(ORDINARY / name, NEXT_DAY[name]))
        assert page.ready and " 0 already saved" in page.text and page.shown.xpath("//q") == []
        assert page.shown.xpath("//@data-owed") == ["nothing"]


def _next_day(path, cells):
    book, content = openpyxl.load_workbook(path), io.BytesIO()
    for sheet in book.worksheets[:-1]:
        book.remove(sheet)
    for cell in (cell for row in book.worksheets[0].iter_rows() for cell in row):
        if isinstance(cell.value, float):
            cell.value = round(cell.value - 0.01, 2)
        for old, new in cells.items():
            if isinstance(cell.value, str) or str(cell.value) == old:
                cell.value = str(cell.value).replace(old, new)
    book.save(content)
    return "next.xlsx", content.getvalue()


def test_blank_days_are_no_tests(client, dropped, set_up):
    set_up(dropped(CASES / "blank_days.xlsx")).saved()
    book = client.get("/api/tests").json()
    assert (len(book["tests"]), book["faces"][0]["owed"]) == (20, "nothing")


def test_an_advance_that_is_not_yet_filled_in_asks_nothing(dropped, set_up, standing):
    page = set_up(dropped(CASES / "advance_not_yet_filled.xlsx"))
    assert "To read" not in page.text and page.saved()
    assert [owed for owed, _ in standing().values()] == ["nothing"]


def test_advances_imported_in_turn_leave_nothing(dropped, set_up, standing):
    left = []
    for name in ("two_clear_tests", "advance_3m", "advance_4m"):
        page = set_up(dropped(LEDGERS / f"{name}.csv"))
        page.saved()
        assert page.save().headers["location"].startswith("/import?draft=")
        left += standing().values()
    assert left == [("nothing", 7.0), ("nothing", 4.0), ("test", 0.0)]


def test_the_preview_shows_a_face_that_is_stopped_from_next_door(dropped):
    dropped(LEDGERS / "face_next_door.csv").tick("set them up later").saved()
    page = dropped(LEDGERS / "precursor_here.csv")
    assert len(page.shown.xpath("//@data-owed")) == 2 and "m remain" not in page.text


def test_a_grown_workbook_adds_only_what_is_new(client, dropped, set_up):
    content = (ORDINARY / "two_faces.csv").read_bytes()
    set_up(dropped(("a.csv", b"".join(content.splitlines(True)[:-2])))).saved()
    page = dropped(("a.csv", content))
    assert "2 new, 8 already saved" in page.text and "Which face" not in page.text
    assert "New records: 2." in client.get(page.saved()).text
    again = dropped(("a.csv", content))
    assert "Nothing new" in again.text and not again.ready


@pytest.mark.parametrize("written", ["21051运巷", ""])
def test_another_name_is_asked_about_and_counts_against_the_face_that_is_chosen(
    dropped, set_up, standing, written
):
    set_up(dropped(LEDGERS / "two_clear_tests.csv")).saved()
    report = (LEDGERS / "advance_3m.csv").read_text(encoding="utf-8").replace(FACE, written)
    page = dropped(("a.csv", report.encode()))
    assert not page.ready and page.save().status_code == 422
    assert (f"It may be {FACE}" in page.text) == bool(written)
    page.change({page.shown.xpath("//*[@id='names']//select/@name")[0]: FACE}).saved()
    assert list(standing().values()) == [("nothing", 4.0)]
    later = (LEDGERS / "advance_4m.csv").read_text(encoding="utf-8").replace(FACE, written)
    assert dropped(("b.csv", later.encode())).ready == bool(written)


def test_a_face_can_be_set_up_after_its_import(dropped, tab, standing):
    dropped(ORDINARY / "single_form.xlsx").tick("set them up later").saved()
    assert standing() == {"11503运输巷": ("records", 0.0)}
    form = tab("/faces/setup?face=11503运输巷")
    assert (form.boxes["prediction.depth"], form.boxes["opening.result"]) == ("10", "unknown")
    assert "prediction.angle" not in form.boxes and not form.ready
    form.change({"prediction.angle": "-20 0 20", "prediction.dip": "0", "opening.result": "clear"}).saved()
    assert standing() == {"11503运输巷": ("nothing", 7.0)}


@pytest.fixture
def remarked(dropped, set_up):
    def with_a_note(text):
        content = (LEDGERS / "two_clear_tests.csv").read_text(encoding="utf-8") + f"\n备注：{text}\n"
        return set_up(dropped(("a.csv", content.encode())))

    return with_a_note


def test_a_confirmation_needs_a_name_can_be_taken_back_and_is_on_the_form(client, remarked, standing):
    page = remarked("迎头情况与昨日不同")
    assert "the face may advance 7.0 m" in page.text
    assert page.tick(HARMLESS).save().status_code == 422
    assert "7.0 m remain" not in page.tick("It reports no danger").text
    assert "7.0 m remain" in page.tick(HARMLESS, reader="王工").reloaded("/import").text
    page.saved()
    form = client.get("/api/tests/2/form").text
    assert standing() == {FACE: ("nothing", 7.0)} and "王工" in form and "迎头情况与昨日不同" in form


def test_words_that_are_not_read_hold_the_face_and_can_be_read_on_the_next_import(remarked, standing):
    remarked("迎头情况与昨日不同").saved()
    assert standing() == {FACE: ("records", 0.0)}
    remarked("迎头情况与昨日不同").tick("This happened", reader="王工").saved()
    assert standing() == {FACE: ("regional_measures", 0.0)}


def test_a_word_of_danger_is_not_confirmed_with_the_rest(remarked):
    page = remarked("如发现喷孔立即撤人")
    assert HARMLESS not in page.text
    assert "7.0 m remain" in page.tick("It reports no danger", reader="王工").text


def test_a_sheet_that_is_not_understood_is_offered_for_teaching(dropped):
    page = dropped(("a.csv", "甲,乙\n一,二\n".encode()))
    assert not page.ready and page.link("Teach this form")


def test_one_refused_file_saves_none(dropped, standing):
    page = dropped(LEDGERS / "two_clear_tests.csv", ("b.csv", b""))
    assert not page.ready and page.change({"later": "true"}).save().status_code == 422
    assert standing() == {}

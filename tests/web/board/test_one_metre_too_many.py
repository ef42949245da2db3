"""Careless ways of keeping the book, none of which may gain a metre. A clear test here allows 7.0 m."""

import pytest

from outburst.web.app import create_app

FACE, OTHER = "21051运输巷", "23071回风巷"
TESTS, REPORT = "face,date,shift,chainage,kind,K1max,Smax,advance,notes", "face,date,advance"


def fan(depth, angle):
    return [{"depth": depth, "angle": each, "dip": 0} for each in (-angle, 0, angle)]


def row(day, chainage, kind="prediction", k1=0.2, advance="", notes="", face=FACE, shift=""):
    readings = "," if kind == "measures" else f"{k1},3.1"
    return f"{face},2025-03-{day:0>2},{shift},{chainage},{kind},{readings},{advance},{notes}"


def north_of(x, y=0):
    return {"start": {"x": x, "y": y, "chainage": 100}, "bearing": 0}


class Book:
    def __init__(self, http):
        self.http = http

    def post(self, address, **sent):
        answer = self.http.post(f"/api/{address}", **sent)
        assert answer.status_code == 200, answer.text

    def set_up(self, number=0, **design):
        holes = {"prediction": fan(10, 25), "effect_check": fan(10, 25), "measures": fan(13, 30)}
        face = {"names": [FACE], "opening": {"result": "clear"}} | holes | design
        self.post("faces", json={"face": face, "number": number})

    def bring(self, *rows, header=TESTS, to="tests", **options):
        self.post(to, files={"file": ("a.csv", "\n".join([header, *rows]).encode())}, data=options)

    def check_ground(self, day, start, content=4.1, face=FACE):
        points = [f"条带,顺层条带,{face},2025-03-{day:02},{start + 25 * n},{content},65" for n in range(5)]
        header = "评价单元,单元类型,工作面,日期,里程,残余瓦斯含量,抽采天数"
        self.bring(*points, header=header, to="regional-checks")

    def face(self, name=FACE):
        return next(each for each in self.http.get("/api/faces").json()["faces"] if each["face"] == name)

    def remaining(self, name=FACE):
        return self.face(name)["remaining"]


@pytest.fixture
def book(client):
    return Book(client)


@pytest.mark.parametrize("day", [1, 4])
def test_a_face_stops_at_the_edge_of_a_neighbours_danger_whichever_came_first(book, day):
    book.set_up(**north_of(0))
    book.set_up(names=[OTHER], **north_of(103))
    book.bring(row(2, 100), row(day, 100, face=OTHER, notes="喷孔"))
    assert book.remaining() == book.http.get("/api/tests/1").json()["test"]["form"]["metres"] == 3.0


def test_a_precursor_without_a_chainage_lies_where_its_face_has_got_to(book):
    book.set_up(**north_of(0))
    book.set_up(names=[OTHER], **north_of(-103))
    book.bring(row(1, 100), row(1, 100, face=OTHER, advance=6))
    book.bring(f"{OTHER},2025-03-04,,响煤炮", header=f"{REPORT},notes")
    assert book.face()["owed"] == "regional_measures"


def test_a_precursor_under_a_neighbours_short_name_reaches_this_face(book):
    book.set_up(**north_of(0))
    book.set_up(names=[OTHER], **north_of(0, 50))
    book.bring(row(1, 100), row(1, 100, face=OTHER), row(2, 104, face="23071回巷", notes="喷孔"))
    assert book.face()["owed"] == "regional_measures"


@pytest.mark.parametrize("name", ["运输巷", "己15-21051运输巷", "21051运输巷 3月2日", "38号架"])
def test_a_danger_under_a_longer_or_shorter_name_holds_the_face(book, name):
    book.set_up()
    book.bring(row(1, 100), row(2, 104, face=name, k1=0.6))
    assert book.remaining() == 0


@pytest.mark.parametrize("name", [OTHER, "3207综采工作面"])
def test_a_danger_at_another_working_holds_no_declared_face(book, name):
    book.set_up()
    book.bring(row(1, 100), row(2, 104, face=name, k1=0.6))
    assert book.remaining() == 7


@pytest.mark.parametrize(
    ("header", "cells", "remaining"),
    [
        ("chainage,allowed_advance", "02,100,0", 0),
        ("allowed_advance", "02,3", 3),
        ("chainage,advance", "01,106,2", 1),
    ],
)
def test_a_line_in_another_file_cuts_what_remains(book, header, cells, remaining):
    book.set_up()
    book.bring(row(1, 100))
    book.bring(f"{FACE},2025-03-{cells}", header=f"face,date,{header}")
    assert book.remaining() == remaining


def test_a_renamed_face_keeps_its_danger(book):
    book.set_up()
    book.bring(row(1, 100, notes="喷孔"))
    book.set_up(1, names=["下顺槽"])
    book.bring(row(2, 100, face="下顺槽"))
    assert book.face("下顺槽")["owed"] == "regional_measures"


def test_an_amendment_lengthens_no_holes_that_are_already_drilled(book):
    book.set_up(prediction=fan(8, 25))
    book.bring(row(1, 100))
    book.set_up(1)
    assert book.remaining() == 5.2
    book.bring(row(2, 105))
    assert book.remaining() == 7.0


@pytest.mark.parametrize("written", [107, 103, 100, "导9点前7m"])
def test_a_lagging_chainage_or_a_new_survey_point_brings_no_fault_further_off(book, written):
    book.set_up(structures=[{"chainage": 110}])
    book.bring(row(1, 100, advance=7), row(2, written, k1=0.3))
    assert book.remaining() == 3.0


def test_a_face_that_has_run_through_a_fault_owes_measures(book):
    book.set_up(structures=[{"chainage": 103}])
    book.bring(row(1, 100), row(2, 106))
    assert book.face()["owed"] == "measures"


def test_a_fault_cannot_be_placed_without_a_chainage(book):
    book.set_up(structures=[{"chainage": 103}])
    book.bring(row(1, ""))
    assert (book.remaining(), book.face()["reason_codes"][-2]) == (0, "chainage_unknown")


def test_a_fault_is_counted_from_where_the_face_was_when_it_was_reported(book):
    book.set_up()
    book.bring(row(1, 100))
    book.bring(f"{FACE},2025-03-02,3,3", header=f"{REPORT},距断层距离")
    assert book.remaining() == 3.0


def test_a_test_that_comes_again_under_other_dates_has_no_new_holes(book):
    book.set_up()
    book.bring(row(1, 100, advance=5))
    book.bring(row(2, 100), row(3, 100))
    assert book.remaining() == 2.0


@pytest.mark.parametrize("right", ["saved", "imported"])
def test_settling_a_reading_drops_no_metres(book, right):
    book.set_up()
    book.bring(row(1, 100, advance=2))
    book.bring(row(1, 100, k1=0.22, advance=5))
    book.post("tests/1/settlement", json={"right": right, "reason": "asked the crew"})
    assert book.remaining() == 2.0


@pytest.mark.parametrize("header", ["实际进尺", "允许进尺", "距断层距离"])
@pytest.mark.parametrize("cell", ["三米", "2+1", "3..0"])
def test_metres_that_cannot_be_read_hold_the_face_until_they_are_corrected(book, header, cell):
    book.set_up()
    book.bring(f"{FACE},2025-03-01,0.2,3.1,{cell}", header=f"face,date,K1max,Smax,{header}")
    assert (book.remaining(), book.face()["pending_advance"]) == (0, None)


def test_the_shifts_of_a_report_add_up_and_a_total_includes_them(book):
    book.set_up()
    book.bring(row(1, 100))
    book.bring(f"{FACE},2025-03-02,2,1,2", header="face,date,早班进尺,中班进尺,夜班进尺")
    assert book.remaining() == 2.0
    book.post("tests/1/advance", json={"total": 6})
    assert book.remaining() == 1.0


def test_other_metres_under_one_id_are_another_advance(book):
    book.set_up()
    book.bring(row(1, 100))
    for metres in (2.5, 3):
        book.post("tests/1/advance", json={"metres": metres, "id": "a"})
    assert book.remaining() == 1.5


def test_an_advance_dated_last_year_holds_the_face(book):
    book.set_up()
    book.bring(row(1, 100))
    book.bring(f"{FACE},2024-03-02,3", header=REPORT)
    assert book.face()["reason_codes"] == ["advance_misplaced"]


def test_driving_after_a_precursor_is_an_overrun_unless_a_form_was_issued(book):
    rows = [row(1, 93), row(2, 100), f"{FACE},2025-03-03,,,,,,2,响煤炮", f"{FACE},2025-03-04,,,,,,3,"]
    book.set_up()
    book.bring(*rows[:2])
    book.bring(*rows)
    test = book.http.get("/api/tests/2").json()["test"]
    assert (test["overrun"], test["reason_codes"][-1]) == (0, "driven_after_danger")
    unsaved = book.http.post("/api/ledger", files={"file": ("a.csv", "\n".join([TESTS, *rows]).encode())})
    assert unsaved.json()["tests"][-1]["overrun"] == 3.0


def test_one_measure_hole_is_not_the_designs_three(book):
    book.set_up()
    rows = [row(1, 100, k1=0.6), row(2, 100, "measures") + ",1", row(3, 100, "effect check")]
    book.bring(*rows, header=f"{TESTS},措施孔数")
    assert book.remaining() == 0


@pytest.mark.parametrize(("start", "remaining"), [(0, 0), (24, 4.0), (100, 6.2)])
def test_a_check_lifts_regional_measures_only_for_its_own_ground(book, start, remaining):
    book.set_up()
    book.bring(row(1, 100, notes="喷孔"))
    book.check_ground(5, start)
    book.bring(row(8, 100, "measures"), row(9, 100, "effect check"))
    assert book.remaining() == remaining


@pytest.mark.parametrize("name", [FACE, "21051运巷"])
def test_a_face_stops_where_a_failed_unit_begins(book, name):
    book.set_up()
    book.bring(row(1, 100))
    book.check_ground(2, 104, content=9, face=name)
    assert book.remaining() == 4.0


def test_a_night_shift_across_midnight_lifts_nothing(book):
    book.set_up()
    night = [
        ("02 20:00", "measures", 0),
        ("02 22:00", "effect check", 0.2),
        ("02 02:00", "effect check", 0.6),
    ]
    book.bring(row(1, 100, k1=0.6), *(row(day, 100, kind, k1, shift="夜班") for day, kind, k1 in night))
    assert book.remaining() == 0


def test_a_looser_limit_that_is_dated_back_lifts_no_saved_danger(book, connect, tmp_path):
    book.set_up()
    book.bring(row(1, 100, k1=0.55))
    (tmp_path / "workspace" / "rules.toml").write_text(
        'format = 2\nedition = "1"\nsource = "Trial"\napproved_by = "Chief"\nholds_from = 2025-01-01\n'
        'criteria = [{ id = "face.k1", at_least = { k1 = 0.6 } }]\n'
    )
    assert Book(connect(create_app(tmp_path / "workspace"))).face()["owed"] == "measures"


def test_a_restore_uses_no_form_number_again(book, outburst, tmp_path):
    book.set_up()
    (tmp_path / "backup.zip").write_bytes(book.http.get("/workspace/backup").content)
    book.bring(row(1, 100))
    outburst("restore", tmp_path / "backup.zip", "--workspace", tmp_path / "workspace")
    book.bring(row(1, 100, k1=0.3))
    assert book.http.get("/api/tests/1").json()["test"]["form"]["number"] == 2

import hashlib
import random
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from outburst.errors import InputError
from outburst.files import Upload
from outburst.reading import limits, read_table

SHELF = sorted(Path(__file__).with_name("shelf").glob("[!.]*"))


def read(text, codec="utf-8", **options):
    return read_table(Upload("t.csv", text.encode(codec)), **options)


def reported(table, kind):
    return [cell for finding in table.findings if finding.kind == kind for cell in finding.cells()]


@pytest.mark.parametrize("path", SHELF, ids=lambda path: path.stem)
def test_every_ugly_file_holds_the_same_two_faces(path):
    table = read_table(path)
    assert table.column("face").labels().to_list() == ["A", "B"]
    assert (table["k1"].tolist(), table["cuttings"].tolist()) == ([0.3, 0.55], [4, 6.5])
    assert table.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_rows_keep_their_numbers_and_every_skipped_one_is_reported():
    table = read("Title\n\nface,K1\nA,0.1\n\nface,K1\nB,0.2\nTotal,0.3\nNote: by hand\n")
    assert table.rows.tolist() == [4, 7]
    kinds = ("title_rows", "blank_rows", "repeated_header", "total_rows", "note_rows")
    assert [reported(table, kind) for kind in kinds] == [["1"], ["5"], ["6"], ["8"], ["9"]]
    assert str(table.place(table.column("K1"), 1)) == "t.csv, cell B7"


@pytest.mark.parametrize(
    "row",
    [
        "B,abc,xyz",
        "B,,",
        "B,-,-",
        "B,喷孔,卡钻",
        ",?x,",
        "5211-720mC13收做石门钻机东翼,,",
        "B,见备注:1,",
    ],
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_garbled_row_is_still_a_row(row, place):
    rows = ["A,0.1,2", "C,0.2,3"]
    rows.insert(place, row)
    table = read("\n".join(["face,K1,Smax", *rows]))
    assert table.rows.tolist() == [2, 3, 4]
    assert np.isnan(table["k1"][place])


@pytest.mark.parametrize(
    "text", ["K1\nabc", "K1,Smax\n-,-", "K1,Smax\nabc,def", "x,y\n-,a", "face,K1,Smax\nA,,"]
)
def test_a_lone_row_without_numbers_is_still_a_row(text):
    assert read(text).rows.tolist() == [2]


@pytest.mark.parametrize("header", ["K1,Δh2", "K1,△P", "K1,喷孔", "f,甲·乙"])
def test_a_short_gbk_header_is_not_taken_for_another_encoding(header):
    assert [column.header for column in read(f"{header}\n0.3,250\n", "gbk").columns] == header.split(",")


def test_western_text_and_a_named_encoding():
    assert read("face,gas content (m³/t)\nMüller,7", "cp1252").column("face").text[0] == "Müller"
    assert read("face,K1\n東翼,0.3", "big5", encoding="big5").column("face").text[0] == "東翼"


@pytest.mark.parametrize(
    ("text", "depths"),
    [
        ('depth,f\n"1,200",0.5', [1200]),
        ('depth\n"1,200"\n"1,050.5"', [1200, 1050.5]),
        ("depth;f\n1.200;0,5", [1200]),
        ("depth;f\n450,125;0,5", [450.125]),
        ("depth\n450,5\n300,25", [450.5, 300.25]),
        ("depth;f\n1\u00a0200,5;1", [1200.5]),
    ],
)
def test_marks_are_settled_by_the_other_cells(text, depths):
    assert read(text)["depth"].tolist() == depths


def test_a_comma_among_points_may_be_two_readings():
    column = read('Smax,K1\n"5,7",0.1\n3.5,0.2').column("Smax")
    assert (column.low.tolist(), column.high.tolist()) == ([5, 3.5], [7, 3.5])


@pytest.mark.parametrize("row", ["B,0.2,3", "0.1,0.2,3,"])
def test_a_row_that_lost_a_cell_is_unreadable(row):
    table = read(f"face,Smax,K1,q,notes\nA,2,0.1,1,ok\n{row}\nC,2,0.1,1")
    assert table.column("Smax").unreadable.tolist() == [False, True, False]
    assert np.isnan(table["k1"][1])
    assert reported(table, "ragged_rows") == ["3"]


def test_a_row_that_gained_a_cell_is_unreadable():
    assert read("K1,Smax,notes\n0.1,2,\n0,9,3,").column("K1").unreadable.tolist() == [False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("K1,Smax\n", "no rows of data"),
        ("1,2\n3,4", "no header"),
        ("1,2,无\n3,4,小\n5,6,大", "no header"),
        ("K1,Smax\n0.1,2\n0,9,3", "row 3 has 3 cells"),
        ('face,K1\n"A,0.9\nB,0.1', "line 2: a quotation mark"),
        ('face,K1,x\nA,0.1,a\nB,0.1,"\nC,0.9,"\n', "line 3: a quotation mark"),
        ("P,W\n0.1,2\nW,P\n3,1", "row 3: a second table"),
        ('intensity\n"1,200"\n40', 'cell A2: the mark in "1,200"'),
        ("<html><table>", "Open it and save it"),
        ("\u3000<html><table>", "Open it and save it"),
        ("K1\n0\0.5", "NUL"),
        ("x," * 1001 + "\n1", "limits are"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 10)
    with pytest.raises(InputError, match="limits are 10 rows"):
        read("K1\n" + "0.1\n" * 11)


@pytest.mark.parametrize("late", ["A,0.5,7", "", "A,0.5", '"A, B",>0.5,7', '"A\nB",0.5,7', "合计,1,2"])
def test_a_long_file_reads_like_a_short_one(late):
    def tail(count):
        table = read("face,K1,Smax\n" + "A,0.1,2\n" * count + late + "\nZ,0.9,3\n")
        return (
            (table.rows[count:] - count).tolist(),
            table["k1"][count:],
            table.column("face").text[count:].to_list(),
        )

    for long, short in zip(tail(1500), tail(2), strict=True):
        assert_array_equal(long, short)


def test_damaged_files_are_read_or_refused():
    generator = random.Random(0)
    for _ in range(250):
        content = bytearray(generator.choice(SHELF).read_bytes())
        for _ in range(generator.randint(1, 5)):
            at = generator.randrange(len(content))
            content[at : at + generator.randint(0, 3)] = generator.choice(
                [b",", b'"', b"\n", b"\xff", b"-", b"9", b""]
            )
        try:
            table = read_table(Upload("t.csv", bytes(content)), strict=False)
        except InputError:
            continue
        assert table.to_frame().shape == (len(table), len(table.columns))
        assert not any(np.isinf(column.values).any() for column in table.columns)


def test_a_maximum_that_no_other_row_reaches_is_a_reading():
    assert read("face,K1\nA,0.1\nB,0.2\n最大值,0.2")["k1"].tolist() == [0.1, 0.2]
    assert read("face,K1\nA,0.1\nB,0.2\n最大值,0.9")["k1"].tolist() == [0.1, 0.2, 0.9]


def test_titles_and_footnotes_that_bear_on_the_verdict_are_heeded():
    with pytest.raises(InputError, match="--unit cuttings=L/m"):
        read("钻屑量单位：L/m\nK1,钻屑量\n0.1,5.5")
    assert read("K1,钻屑量\n0.1,5.5\n注：临界值6kg/m或5.4L/m")["cuttings"][0] == 5.5
    assert [each.text for each in read("K1,Smax\n0.1,2\n备注：钻进时喷孔").remarks] == ["备注：钻进时喷孔"]


def test_a_spare_separator_on_every_line_is_harmless_unless_numbers_moved():
    assert read("Smax,K1,notes\n3,0.9,ok,")["k1"][0] == 0.9
    assert read("Smax,K1,notes\n3,0,9,").column("K1").unreadable[0]


def test_an_endless_line_is_refused_before_it_is_split():
    file = Upload("t.csv", b"K1," * 1_000_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="column 1000001"):
        read_table(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * len(file.content)

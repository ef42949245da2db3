"""Ordinary tables are not taken for forms."""

import pytest

from outburst.files import Upload
from outburst.reading import read_table


@pytest.mark.parametrize(
    "text",
    [
        "工作面,埋深,K1,Smax\n甲巷,-,0.2,3\n甲巷,-,0.3,3",
        "工作面,埋深,K1,Smax\n甲巷,15,0.2,3\n甲巷,18,0.3,3",
        "工作面,深度,K1,Smax\n甲巷,-,0.2,3\n甲巷,-,0.3,3",
        "depth,K1,Smax\n0,0.2,3\n450,0.3,3",
        "位置,K1,Smax\n1#,0.2,3\n2#,0.3,3",
        "孔号,孔深,K1,Smax\n1,8,0.2,3\n孔号,孔深,K1,Smax\n2,8,0.3,3",
        "S1,S2,y\n1,2,3\n4,5,6",
    ],
)
def test_their_rows_and_columns_stay(text):
    table = read_table(Upload("t.csv", text.encode()), strict=False)
    assert table.places is None
    assert [column.header for column in table.columns] == text.split("\n")[0].split(",")


def test_a_title_names_the_face_only_when_unfolded():
    table = read_table(
        Upload("t.csv", "21051运输巷2024年预测台账\n日期,位置,K1,Smax\n3月1日,120m,0.2,3".encode())
    )
    assert [column.key for column in table.columns] == ["date", "face", "k1", "cuttings"]
    assert table.unfolded.to_frame().row(0) == ("21051运输巷", "2024年3月1日", 120, "预测", 0.2, 3)


def test_a_row_of_strokes_under_the_header_does_not_end_the_table():
    text = "工作面,日期,孔号,孔深,K1,S\n,,-,-,-,-\n"
    text += "1302运输巷,2025-03-04,1,2,0.2,3\n1302运输巷,2025-03-04,1,4,0.7,3\n"
    assert read_table(Upload("t.csv", text.encode()))["k1"][-1] == 0.7

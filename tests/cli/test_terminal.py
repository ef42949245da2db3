"""The terminal leads with the conclusion, and says each thing once."""

import pytest


def holes(faces, each, k1=lambda face: 0.2):
    rows = [(f"{1200 + face}运输巷", hole, k1(face)) for face in range(faces) for hole in range(1, each + 1)]
    names, numbers, readings = map(list, zip(*rows, strict=True))
    return {"工作面": names, "孔号": numbers, "K1": readings, "钻屑量": [3.0] * len(rows)}


@pytest.mark.parametrize(
    ("language", "danger", "below"),
    [
        ("en", "■ Danger", "Below the limits of the cuttings method."),
        ("zh", "■ 有突出危险", "低于钻屑指标法"),
    ],
)
def test_a_test_is_one_entry_and_shared_words_stand_once(outburst, sheet, language, danger, below):
    path = sheet(holes(5, 21, lambda face: 0.7 if face in (1, 3) else 0.2))
    out = outburst("check", path, "--lang", language).out
    assert [out.count(f"{1200 + face}运输巷") for face in range(5)] == [1] * 5
    assert out.count(danger) == out.count(below) == 1
    assert out.index(danger) < out.index("23–43") < out.index("●") < out.index("2–22")


def test_every_note_of_a_test_is_shown_and_the_questions_stay_by_the_headline(outburst, sheet):
    path = sheet(holes(1, 3) | {"备注": ["某种说法", "", "另有情况"]})
    head, rows, _ = outburst("check", path).out.split("\n\n")
    assert "until you have read them: 2." in head
    assert rows.count("某种说法") == rows.count("另有情况") == 1


def test_a_note_with_two_reasons_is_quoted_once(outburst, sheet):
    path = sheet(holes(1, 1) | {"备注": ["K1=0.8, 打钻时喷孔严重"]})
    (row,) = outburst("check", path, "--json").json["rows"]
    assert row["reason_codes"].count("limit_reached") == 2
    assert " ".join(row["reasons"]).count("喷孔严重") == 1


def test_one_row_is_not_called_rows(outburst, sheet):
    path = sheet(holes(1, 1))
    assert "on 1 row:" in outburst("check", path).out
    assert "One data row" in outburst("inspect", path).out


def test_rows_that_are_left_out_are_counted(outburst, sheet):
    assert "and 4 rows more" in outburst("check", sheet(holes(32, 2))).out

import io
import random
import zipfile
from contextlib import suppress
from datetime import datetime

import numpy as np
import pytest
import xlsxwriter
import xlwt
from odf import table as ods
from odf import text as ods_text
from odf.opendocument import OpenDocumentSpreadsheet

from outburst import check
from outburst.errors import InputError
from outburst.files import Upload
from outburst.reading import limits, read_table

ROWS = [
    ["五月预测记录"],
    ["工作面", "预测指标"],
    [None, "K1", "S/(L/m)"],
    ["东翼", 0.3, 3.6],
    [None, "0.55", 5.4],
]
MERGES = [(0, 0, 0, 2), (1, 0, 2, 0), (1, 1, 1, 2), (3, 0, 4, 0)]


def filled(rows):
    return {(r, c): value for r, row in enumerate(rows) for c, value in enumerate(row) if value is not None}


def xlsx(cells, merges=(), **other_sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, content in (other_sheets | {"May": cells}).items():
            sheet = book.add_worksheet(name)
            for merge in merges:
                sheet.merge_range(*merge, "")
            for place, value in content.items():
                if value == "#DIV/0!":
                    sheet.write_formula(*place, "=1/0", None, value)
                else:
                    sheet.write(*place, value)
    return Upload("t.xlsx", buffer.getvalue())


def xls(cells, merges=()):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("May", cell_overwrite_ok=True)
    for top, left, bottom, right in merges:
        sheet.merge(top, bottom, left, right)
    for place, value in cells.items():
        sheet.write(*place, value)
    book.save(buffer)
    return Upload("t.xls", buffer.getvalue())


def open_document(cells, merges=(), repeats=1):
    spans = {
        (t, x): {"numberrowsspanned": b - t + 1, "numbercolumnsspanned": r - x + 1} for t, x, b, r in merges
    }
    book, sheet, buffer = OpenDocumentSpreadsheet(), ods.Table(name="May"), io.BytesIO()
    for r in range(5):
        sheet.addElement(row := ods.TableRow(numberrowsrepeated=repeats if r == 4 else 1))
        for c in range(3):
            value = cells.get((r, c))
            kind = {float: {"valuetype": "float", "value": value}, str: {"valuetype": "string"}}.get(
                type(value), {}
            )
            row.addElement(cell := ods.TableCell(**kind, **spans.get((r, c), {})))
            if value is not None:
                cell.addElement(ods_text.P(text=str(value)))
    sheet.addElement(padding := ods.TableRow(numberrowsrepeated=1_048_000))
    padding.addElement(ods.TableCell(numbercolumnsrepeated=1024))
    book.spreadsheet.addElement(sheet)
    book.write(buffer)
    return Upload("t.ods", buffer.getvalue())


def edited(file, old, new):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(file.content)) as source, zipfile.ZipFile(buffer, "w") as target:
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return Upload(file.name, buffer.getvalue())


@pytest.mark.parametrize("write", [xlsx, xls, open_document])
def test_merged_titles_headers_and_faces(write):
    table = read_table(write(filled(ROWS), MERGES))
    assert (table.sheet, table.rows.tolist()) == ("May", [4, 5])
    assert table.column("face").labels().to_list() == ["东翼", "东翼"]
    assert (table["k1"].tolist(), table["cuttings"].tolist()) == ([0.3, 0.55], [4, 6])
    assert [finding.cells() for finding in table.findings if finding.kind == "merged"] == [["A5"]]


@pytest.mark.parametrize("holes", [["1#", "2#"], [1, 2], ["左", "右"], ["2m", "4m"]])
def test_a_header_merged_over_several_holes_loses_no_reading(holes):
    rows = [["工作面", "K1", None, "Smax"], [None, *holes], ["A", 0.1, 0.9, 3]]
    with suppress(InputError):
        assert check(xlsx(filled(rows), [(0, 1, 0, 2)])).to_json()["rows"][0]["verdict"] != "below_limits"


def test_typed_cells_away_from_the_corner():
    rows = [
        ["date", "K1"],
        [datetime(2024, 1, 31, 8), "#DIV/0!"],
        [datetime(2024, 2, 1), 0.49999999999999994],
    ]
    table = read_table(xlsx({(r + 3, c + 26): value for (r, c), value in filled(rows).items()}))
    assert table.column("date").times().tolist() == [rows[1][0], rows[2][0]]
    assert np.array_equal(table["k1"], [np.nan, 0.5], equal_nan=True)
    assert [(finding.kind, finding.cells()) for finding in table.findings] == [("formula_error", ["AB5"])]
    assert str(table.place(table.column("k1"), 1)) == 't.xlsx, sheet "May", cell AB6'


def test_a_typed_number_is_never_regrouped_by_text_beside_it():
    assert read_table(xlsx(filled([["K1", "f"], [1.125, 0.5], [0.1, "0,5"]])))["k1"][0] == 1.125
    assert read_table(xlsx(filled([["K1", "f"], [1.125, "0,5"]])))["k1"][0] == 1.125
    with pytest.raises(InputError, match="decimals or thousands"):
        read_table(xlsx(filled([["煤层厚度", "f"], [1.125, "0,5"]])))


def test_no_sheet_with_a_table_is_passed_over():
    may = filled([["K1"], [0.1]])
    two = xlsx(may, April=filled([["K1"], [0.9]]))
    assert sorted(read_table(two)["k1"]) == [0.1, 0.9]
    past = filled([["K1", "intensity"], [0.9, 20]])
    with pytest.raises(InputError, match=r"April, May.*--sheet"):
        read_table(xlsx(past, April=past))
    assert [read_table(two, sheet=sheet)["k1"][0] for sheet in ("may", 1)] == [0.1, 0.9]
    with pytest.raises(InputError, match='no sheet "June"'):
        read_table(two, sheet="June")
    table = read_table(xlsx(may, Empty={}, Cover=filled([["Face tests"], ["East mine"]])))
    assert (table.sheet, "Cover" in str(table.findings[0])) == ("May", True)


def test_styles_that_other_readers_reject_do_not_matter():
    file = edited(
        xlsx(filled([["K1"], [0.1]])), b'<fill><patternFill patternType="none"/></fill>', b"<fill/>"
    )
    assert read_table(file)["k1"][0] == 0.1


@pytest.mark.parametrize(
    "make",
    [
        lambda: xlsx(filled(ROWS) | {(1_048_575, 16_383): 1}),
        lambda: xls(filled(ROWS) | {(65_535, 255): 1}),
        lambda: open_document(filled(ROWS), repeats=10**9),
        lambda: edited(
            xlsx(filled(ROWS)),
            b"</sheetData>",
            b'<row r="999999">' + b"<c><v>1</v></c>" * 99 + b"</row></sheetData>",
        ),
    ],
)
def test_a_sheet_that_reaches_too_far_is_refused_before_it_is_loaded(make, monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(InputError, match="limits are"):
        read_table(make())


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_MB", 1)
    with pytest.raises(InputError, match="unpacks"):
        read_table(edited(xlsx(filled(ROWS)), b"</sheetData>", b" " * 2**21 + b"</sheetData>"))


@pytest.mark.parametrize("write", [xlsx, xls, open_document])
def test_damaged_workbooks_are_read_or_refused(write):
    file, generator, refused = write(filled(ROWS), MERGES), random.Random(0), 0
    for trial in range(30):
        content = bytearray(file.content[: generator.randrange(9, len(file.content)) if trial % 2 else None])
        content[generator.randrange(len(content))] ^= 255
        try:
            read_table(Upload(file.name, bytes(content)))
        except InputError:
            refused += 1
    assert refused >= 10

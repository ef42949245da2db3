"""A sheet's questions are asked on the page, and the answers kept. None may clear a danger unseen."""

import base64
import html
import io
import re

import openpyxl
import pytest

from outburst.web.app import create_app

ODD = "K1,S,测值甲,库位,备注\n0.2,3,4,A7,换了矿灯\n"
ANSWERS = {"map": ["测值甲=gas_content", "库位=ignore"], "harmless": "换了矿灯"}


def shown(client, text, path="/sheet/result", **fields):
    return html.unescape(client.post(path, files={"file": ("a.csv", text.encode())}, data=fields).text)


def verdicts(page):
    """The counts in danger, undetermined and below the limits; None if nothing was assessed."""
    found = re.search(r"(\d+) in danger, (\d+) undetermined, (\d+) below", page)
    return found and tuple(map(int, found.groups()))


def test_every_question_is_asked_at_once_even_of_a_sheet_that_is_refused(client):
    page = shown(client, "K1,S,Δh2,测值甲,备注\n0.2,3,25,4,换了矿灯\n")
    asked = page[page.index('class="card questions"') : page.index("<details")]
    assert re.findall(r'aria-label="Understood as: (.*?)"', asked) == ["Δh2", "测值甲"]
    assert 'name="harmless"' in asked and "pass: 3" in asked and verdicts(page) is None
    assert "--" not in page


def test_answers_outlast_a_restart_are_named_and_can_be_forgotten(connect, tmp_path):
    first = connect(create_app(tmp_path))
    assert verdicts(shown(first, ODD)) == (0, 1, 0)
    assert verdicts(shown(first, ODD, **ANSWERS)) == (0, 0, 1)
    second = connect(create_app(tmp_path))
    page = shown(second, "库位,测值甲 ,K1,S,备注\nB2,4,0.2,3,换了矿灯\nB3,9,0.2,3,\n")
    assert verdicts(page) == (1, 0, 1)
    headline = page[page.index('class="conclusion"') : page.index("</section>")]
    assert all(part in headline for part in ('"测值甲" as gas content', 'column "库位"', 'note "换了矿灯"'))
    assert all(part in second.get("/workspace").text for part in ("测值甲", "库位", "换了矿灯"))
    second.post("/workspace/forget/map", data={"subject": "库位"})
    assert verdicts(shown(second, ODD)) == (0, 1, 0) and "测值甲" in second.get("/workspace").text
    second.post("/workspace/forget")
    assert "pass: 3" in shown(second, ODD)


@pytest.mark.parametrize("back", [{"map": "库位="}, {"dropped": "harmless=换了矿灯"}])
def test_an_answer_is_taken_back_in_its_own_control(client, back):
    shown(client, ODD, **ANSWERS)
    assert verdicts(shown(client, ODD, **back)) == verdicts(shown(client, ODD)) == (0, 1, 0)


def test_the_api_uses_no_kept_answer(client):
    shown(client, ODD, **ANSWERS)
    answer = client.post("/api/check", files={"file": ODD.encode()}).json()
    assert answer["rows"][0]["verdict"] == "undetermined" and "--map" in answer["findings"][0]["message"]


@pytest.mark.parametrize(
    ("header", "before", "after", "answer"),
    [
        ("q", "1", "9", {"map": "q=ignore"}),
        ("q", "1", "9", {"map": "q=hole_angle"}),
        ("K1复测右", "0.1", "0.9", {"map": "K1复测右=ignore"}),
        ("库位", "A7", "喷孔", {"map": "库位=ignore"}),
        ("库位", "A7", "K1=0.9", {"map": "库位=ignore"}),
        ("是否合格", "是", "否", {"map": "是否合格=ignore"}),
        ("突出预兆", "无", "有", {"map": "突出预兆=person"}),
        ("K1临界值", "0.5", "0.1", {"map": "K1临界值=ignore"}),
        ("", "7", "9", {"map": "column C=ignore"}),
        ("Δh2", "150", "25", {"unit": "Δh2=Pa"}),
        ("Δh2", "90", "25", {"unit": "Δh2=Pa"}),
        ("瓦斯压力", "300", "0.9", {"unit": "瓦斯压力=kPa"}),
        ("瓦斯压力", "6", "0.9", {"unit": "瓦斯压力=bar"}),
        ("备注", "喷孔立即撤人", "喷孔立即撤人", {"harmless": "喷孔立即撤人"}),
    ],
)
def test_a_kept_answer_never_passes_a_dangerous_row(client, header, before, after, answer):
    assert verdicts(shown(client, f"K1,S,{header}\n0.2,3,{before}\n", **answer)) == (0, 0, 1)
    assert verdicts(shown(client, f"K1,S,{header}\n0.2,3,{after}\n")) in (None, (1, 0, 0), (0, 1, 0))


def test_a_unit_stands_for_like_numbers_unless_the_title_names_a_larger_one(client):
    shown(client, "K1,S,Δh2\n0.2,3,60\n", unit=["Δh2=Pa", "S=L/m"])
    assert verdicts(shown(client, "K1,S,Δh2\n0.2,3,50\n0.2,5.5,50\n0.2,1,\n")) == (1, 0, 2)
    assert verdicts(shown(client, "K1,S,Δh2\n0.2,3,50\n单位:mmH2O\n")) is None


def test_a_standing_order_under_the_table_is_read_once(client):
    text = "K1,S\n0.2,3\n0.3,3\n\n注：如有喷孔立即撤人\n"
    (note,) = re.findall(r'name="harmless" id="[^"]*" value="(.*?)"', shown(client, text))
    assert verdicts(shown(client, text, harmless=note)) == verdicts(shown(client, text)) == (0, 0, 2)


def test_setting_aside_comes_first_only_for_a_column_like_no_reading(client):
    page = shown(client, "K1,S,K1复测右,库位\n0.2,3,0.9,A7\n")
    for header, first in (("K1复测右", "k1"), ("库位", "ignore")):
        assert re.search(f'<option value="{header}=(.*?)"', page)[1] == first


def test_a_residual_reading_can_be_named(client):
    page = shown(client, "甲,乙\n5,a\n", map=["甲=residual_gas_content", "乙=ignore"])
    assert verdicts(page) == (0, 0, 1) and '"甲" as residual gas content' in page


def test_the_rule_files_answers_apply(connect, tmp_path):
    head = 'format = 2\nedition = "x"\nsource = "y"\napproved_by = "z"\n'
    (tmp_path / "rules.toml").write_text(f'{head}[sheets]\nmap = {{ "甲" = "k1" }}\n', encoding="utf-8")
    http = connect(create_app(tmp_path))
    for path in ("/sheet/result", "/sheet/report"):
        assert verdicts(shown(http, "甲,S\n0.6,3\n", path)) == (1, 0, 0)


def test_other_sheets_are_set_aside_only_on_the_users_word(client):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["K1", "S"])
    book.active.append([0.1, 3])
    book.create_sheet("日志").append(["夜班迎头有些不对劲"])
    book.save(saved)
    files = {"file": ("a.xlsx", saved.getvalue())}
    page = client.post("/sheet/result", files=files).text
    assert verdicts(page) == (0, 1, 0) and 'type="checkbox" name="sheet"' in page
    assert " selected" not in page[: page.index('id="columns"')]
    assert verdicts(client.post("/sheet/result", files=files, data={"sheet": "Sheet"}).text) == (0, 0, 1)


def test_what_was_set_aside_is_in_every_export_and_record(client):
    sent = {"files": {"file": ("a.csv", ODD.encode())}, "data": ANSWERS}
    client.post("/sheet/save", **sent)
    pages = [client.get(path) for path in ("/history", "/history/1", "/history.csv")]
    for page in (*pages, client.post("/sheet/report", **sent)):
        assert re.search('column "+库位', html.unescape(page.text)), page.url
    rows = re.search(r'download="rows.csv" href="[^,]*,(.*?)"', client.get("/history/1").text)[1]
    assert "库位" in base64.b64decode(rows).decode()
    for export in (client.post("/sheet/xlsx", **sent), client.get("/history.xlsx")):
        assert 'column "库位"' in str(list(openpyxl.load_workbook(io.BytesIO(export.content)).active.values))
    assert {"kind": "note", "subject": "换了矿灯"} in client.get("/history/1/result").json()["set_aside"]

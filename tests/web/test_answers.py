"""A sheet's questions are asked on the page, and the answers kept. None may clear a danger unseen."""

import base64
import html
import io
import re

import openpyxl
import pytest

from outburst.records.passages import Passage
from outburst.web.app import create_app
from outburst.web.panel import MOST_TEXTS, panel_answers, panel_of

ODD = "K1,S,测值甲,库位,备注\n0.2,3,4,7,换了矿灯\n"
MAP = ["测值甲=gas_content", "库位=ignore"]
FORM = """工作面,日期,K1,S,备注
1302运输巷,{day},{k1},3,{note}

意见：加强支护后允许掘进{metres}m
注：如有喷孔立即撤人
"""


def shown(client, text, path="/sheet/result", **fields):
    return html.unescape(client.post(path, files={"file": ("a.csv", text.encode())}, data=fields).text)


def ticks(page):
    """The values of the panel's unticked boxes: those for alarming texts, and then the one for the rest."""
    return re.findall(r'<input type="checkbox" name="read"(?: id="[^"]*")? value="([^"]*)">', page)


def confirmed(client, text, **fields):
    return shown(client, text, read=ticks(shown(client, text, **fields)), **fields)


def form(day="2025-03-01", k1=0.2, metres=7, note=""):
    return FORM.format(day=day, k1=k1, metres=metres, note=note)


def verdicts(page):
    """The counts in danger, undetermined and below the limits; None if nothing was assessed."""
    found = re.search(r"(\d+) in danger, (\d+) undetermined, (\d+) below", page)
    return found and tuple(map(int, found.groups()))


def test_everything_is_asked_at_once_even_of_a_sheet_that_is_refused(client):
    page = shown(client, "K1,S,Δh2,测值甲,备注\n0.2,3,25,4,换了矿灯\n")
    assert re.findall("<q>(.*?)</q>", page) == ["测值甲: 4", "换了矿灯"] and verdicts(page) is None
    assert "need your answer: 1" in page and "--" not in page


def test_one_action_confirms_all_but_the_alarming_texts(client):
    own, together = ticks(shown(client, form(note="换了矿灯")))
    assert verdicts(page := shown(client, form(note="换了矿灯"), read=together)) == (0, 1, 0)
    assert ticks(page) == [own]
    assert verdicts(shown(client, form(note="换了矿灯"), read=own)) == (0, 0, 1)


def test_the_next_days_form_asks_only_about_what_was_observed(client):
    confirmed(client, form(note="没换矿灯，不停风"))
    assert verdicts(shown(client, form(note="没换矿灯，不停风"))) == (0, 0, 1)
    assert verdicts(shown(client, form("2025-03-02", 0.3, 6.5))) == (0, 0, 1)
    for note in ("没换矿灯，不停风", "注：如有喷孔立即撤人", "意见：加强支护后允许掘进7m"):
        page = shown(client, form("2025-03-02", note=note))
        assert verdicts(page) == (0, 1, 0) and len(ticks(page)) == 1


def test_what_happened_is_danger_whatever_was_confirmed(client):
    confirmed(client, form(note="钻杆往外推"))
    page = shown(client, form(note="钻杆往外推"), happened="钻杆往外推")
    assert verdicts(page) == (1, 0, 0) and 'value="钻杆往外推" checked' in page


def test_answers_outlast_a_restart_are_named_and_can_be_forgotten(connect, tmp_path):
    first = connect(create_app(tmp_path))
    assert verdicts(confirmed(first, ODD + "\n注：每班检查风筒", map=MAP)) == (0, 0, 1)
    second = connect(create_app(tmp_path))
    later = "K1,S,测值甲 ,库位,备注\n0.2,3,4,2,\n0.2,3,9,3,\n\n注：每班检查风筒"
    page = shown(second, later)
    assert verdicts(page) == (1, 0, 1)
    headline = page[page.index('class="conclusion"') :].partition("</section>")[0]
    assert all(part in headline for part in ('"测值甲" as gas content', 'column "库位"', "每班检查风筒"))
    kept = second.get("/workspace").text
    assert all(part in kept for part in ("测值甲", "库位", "每班检查风筒"))
    second.post("/workspace/forget/read", data={"key": re.search('name="key" value="(.*?)"', kept)[1]})
    assert verdicts(shown(second, later)) == (1, 1, 0) and verdicts(shown(second, ODD)) == (0, 0, 1)
    second.post("/workspace/forget/map", data={"subject": "库位"})
    assert verdicts(shown(second, ODD)) == (0, 1, 0) and "测值甲" in second.get("/workspace").text
    second.post("/workspace/forget")
    assert "can pass: 3" in shown(second, ODD)


def test_an_answer_is_taken_back_in_its_own_control(client):
    (key,) = re.findall(r'name="read" id="[^"]*" value="(.*?)" checked', confirmed(client, ODD, map=MAP))
    assert verdicts(shown(client, ODD, dropped=f"read={key}")) == verdicts(shown(client, ODD)) == (0, 1, 0)
    confirmed(client, ODD)
    assert verdicts(shown(client, ODD, map="库位=")) == verdicts(shown(client, ODD)) == (0, 1, 0)


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ("动力现象=level", "K1,S,动力现象\n0.2,3,有\n"),
        ("Y=intensity", "X,Y,瓦斯压力,瓦斯含量\n0,0,0.3,9\n30,0,0.3,4\n"),
        ("复核=ignore", "K1,S,复核\n0.2,3,0.9\n"),
    ],
)
def test_an_answer_given_for_training_changes_no_verdict(client, answer, text):
    before = verdicts(shown(client, text))
    shown(client, text, "/train/columns", map=answer)
    assert answer.partition("=")[0] in client.get("/workspace").text
    assert verdicts(shown(client, text)) == before and before[2] == 0


def test_stored_passages_are_answered_as_they_were_shown():
    order, note, later = (Passage(text, ("A1",), text == "撤人", "") for text in ("撤人", "换灯", "有水"))
    panel = panel_of([order, note])
    answers = panel_answers([("read", panel.together), ("reader", " 王五 ")], [order, note, later])
    assert (answers.confirmed, answers.happened, answers.reader) == ([note], [], "王五")
    both = [("read", line.keys) for line in panel.lines] + [("happened", "换灯")]
    answers = panel_answers(both, [order, note])
    assert (answers.confirmed, answers.happened) == ([order], [note])


def test_one_action_confirms_no_more_than_is_shown(client):
    text = "K1,S,备注\n" + "".join(f"0.2,3,换了{count}盏灯\n" for count in range(MOST_TEXTS + 5))
    assert verdicts(confirmed(client, text)) == (0, 5, MOST_TEXTS)


def test_the_api_uses_no_kept_answer(client):
    confirmed(client, ODD, map=MAP)
    answer = client.post("/api/check", files={"file": ODD.encode()}).json()
    assert answer["rows"][0]["verdict"] == "undetermined" and len(answer["to_read"]["remarks"]) == 3


@pytest.mark.parametrize(
    ("header", "before", "after", "answer"),
    [
        ("q", "1", "9", {"map": "q=ignore"}),
        ("q", "1", "9", {"map": "q=hole_angle"}),
        ("K1复测右", "0.1", "0.9", {"map": "K1复测右=ignore"}),
        ("库位", "A7", "喷孔", {"map": "库位=ignore"}),
        ("库位", "A7", "K1=0.9", {"map": "库位=ignore"}),
        ("库位", "A7", "钻杆往外推", {"map": "库位=ignore"}),
        ("库位", "7", "片帮掉渣", {"map": "库位=ignore"}),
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
    assert verdicts(confirmed(client, f"K1,S,{header}\n0.2,3,{before}\n", **answer)) == (0, 0, 1)
    assert verdicts(shown(client, f"K1,S,{header}\n0.2,3,{after}\n")) in (None, (1, 0, 0), (0, 1, 0))


def test_a_unit_stands_for_like_numbers_unless_the_title_names_a_larger_one(client):
    shown(client, "K1,S,Δh2\n0.2,3,60\n", unit=["Δh2=Pa", "S=L/m"])
    assert verdicts(shown(client, "K1,S,Δh2\n0.2,3,50\n0.2,5.5,50\n0.2,1,\n")) == (1, 0, 2)
    assert verdicts(shown(client, "K1,S,Δh2\n0.2,3,50\n单位:mmH2O\n")) is None


def test_setting_aside_comes_last(client):
    keys = re.findall('<option value="K1复测右=(.*?)"', shown(client, "K1,S,K1复测右\n0.2,3,0.9\n"))
    assert (keys[0], keys[-1]) == ("k1", "ignore")


def test_a_residual_reading_can_be_named(client):
    page = shown(client, "甲,乙\n5,7\n", map=["甲=residual_gas_content", "乙=ignore"])
    assert verdicts(page) == (0, 0, 1) and '"甲" as residual gas content' in page


def test_the_rule_files_answers_apply(connect, tmp_path):
    head = 'format = 2\nedition = "x"\nsource = "y"\napproved_by = "z"\n'
    (tmp_path / "rules.toml").write_text(f'{head}[sheets]\nmap = {{ "甲" = "k1" }}\n', encoding="utf-8")
    http = connect(create_app(tmp_path))
    for path in ("/sheet/result", "/sheet/report"):
        assert verdicts(shown(http, "甲,S\n0.6,3\n", path)) == (1, 0, 0)


def test_another_sheets_words_are_to_read(client):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["K1", "S"])
    book.active.append([0.1, 3])
    book.create_sheet("日志").append(["夜班迎头有些不对劲"])
    book.save(saved)
    files = {"file": ("a.xlsx", saved.getvalue())}
    page = client.post("/sheet/result", files=files).text
    assert verdicts(page) == (0, 1, 0) and "<q>夜班迎头有些不对劲</q>" in page
    assert " selected" not in page[: page.index('id="columns"')]
    assert verdicts(client.post("/sheet/result", files=files, data={"read": ticks(page)}).text) == (0, 0, 1)


def test_what_was_set_aside_is_in_every_export_and_record(client):
    sent = {"files": {"file": ("a.csv", ODD.encode())}, "data": {}}
    confirmed(client, ODD, map=MAP)
    client.post("/sheet/save", **sent)
    pages = [client.get(path) for path in ("/history", "/history/1", "/history.csv")]
    for page in (*pages, client.post("/sheet/report", **sent)):
        assert re.search('column "+库位', html.unescape(page.text)), page.url
    rows = re.search(r'download="rows.csv" href="[^,]*,(.*?)"', client.get("/history/1").text)[1]
    assert "库位" in base64.b64decode(rows).decode()
    for export in (client.post("/sheet/xlsx", **sent), client.get("/history.xlsx")):
        assert 'column "库位"' in str(list(openpyxl.load_workbook(io.BytesIO(export.content)).active.values))
    assert {"kind": "note", "subject": "换了矿灯"} in client.get("/history/1/result").json()["set_aside"]

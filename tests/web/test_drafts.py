"""A file and its choices are a draft on the server: nothing chosen is lost, and nothing deleted returns."""

import html
import io
import re
import time
import zipfile

import pytest

from outburst.web.app import create_app
from outburst.workspace import page_drafts

ODD = "K1,S,库位\n0.2,3,A7\n"
pytestmark = pytest.mark.usefixtures("inline_jobs")
PAST = "K1,埋深,tally\n" + "".join(f"{at / 100},{400 + at * 7 % 30},{at}\n" for at in range(30))


class Tab:
    """Sends changes as a page's script does."""

    def __init__(self, client, path, text=None, token=""):
        self.client, self.path, self.token = client, path, token
        if text:
            self.send(files={"file": ("a.csv", text.encode())})

    def send(self, path=None, files=None, **fields):
        self.response = self.client.post(path or self.path, data={"draft": self.token} | fields, files=files)
        self.token = self.response.headers.get("x-draft", self.token)
        self.text = html.unescape(self.response.text)
        return self.text

    def reload(self, page):
        text = self.client.get(page, params={"draft": self.token.partition(".")[0]}).text
        self.token = re.search('data-draft="(.*?)"', text)[1]
        return html.unescape(text)


def test_a_draft_outlasts_a_restart_and_says_when_its_file_was_chosen(connect, tmp_path):
    tab = Tab(connect(create_app(tmp_path)), "/sheet/result", "K1,S\n0.45,3\n")
    assert "1 below" in tab.text and "1 undetermined" in tab.send(wet="true", note="night shift")
    tab.client = connect(create_app(tmp_path))
    page = tab.reload("/sheet")
    assert re.search(r"a\.csv</strong>\s*<b>As it was when chosen, at \d{4}-\d\d-\d\d \d\d:\d\d<", page)
    assert 'value="true" selected>Wet' in page and 'value="night shift"' in page
    assert "1 undetermined" in tab.send()
    assert "a.csv" not in tab.client.get("/sheet").text


def test_an_old_draft_expires_and_leaves_the_workspace(client, monkeypatch):
    tab, later = Tab(client, "/sheet/result", ODD), time.time() + page_drafts.KEPT_DAYS * 86400 + 60
    monkeypatch.setattr(page_drafts.time, "time", lambda: later)
    assert "draft is gone" in tab.send() and tab.response.status_code == 404
    page = tab.reload("/sheet")
    assert "draft is gone" in page and "a.csv" not in page
    Tab(client, "/sheet/result", "K1,S\n0.1,3\n")
    with client.app.state.outburst.database.transaction() as connection:
        assert connection.execute("SELECT count(*) FROM page_draft_files").fetchone()[0] == 1


def test_the_oldest_drafts_make_room(client, monkeypatch):
    monkeypatch.setattr(page_drafts, "MOST_MB", 2.5 * len(ODD.encode()) / 2**20)
    tabs = [Tab(client, "/drafts", ODD) for _ in range(3)]
    assert ["a.csv" in tab.reload("/sheet") for tab in tabs] == [False, True, True]


@pytest.mark.parametrize("path", ["/sheet/result", "/sheet/save", "/sheet/report", "/sheet/xlsx"])
def test_a_tab_that_shows_an_earlier_state_can_do_nothing(client, path):
    first = Tab(client, "/sheet/result", "K1,S\n0.2,3\n")
    second = Tab(client, "/sheet/result", token=first.token)
    assert "1 in danger" in first.send(precursors="true")
    assert "out of date" in second.send(path, seam="9") and second.response.status_code == 409
    assert 'value="9"' not in second.reload("/sheet") and "1 in danger" in second.send()


@pytest.mark.parametrize("forgetting", ["/workspace/forget/map", "/workspace/forget"])
def test_a_deleted_answer_does_not_return_from_an_open_tab(client, forgetting):
    giver = Tab(client, "/sheet/result", ODD)
    assert "1 below" in giver.send(map="库位=ignore")
    heir = Tab(client, "/sheet/result", ODD)
    shown = re.search('data-shown="(.*?)"', heir.text)[1]
    client.post(forgetting, data={"subject": "库位"})
    assert "out of date" in heir.send("/sheet/save", shown=shown) and "out of date" in giver.send(wet="false")
    giver.reload("/sheet")
    assert "1 undetermined" in giver.send(wet="false") and "1 undetermined" in heir.send(wet="false")
    assert "库位" not in client.get("/workspace").text


def test_what_is_saved_has_the_kept_answers_that_were_shown(client):
    Tab(client, "/sheet/result", ODD).send(map="库位=ignore")
    tab = Tab(client, "/sheet/result", ODD)
    tab.send("/sheet/save", shown=re.search('data-shown="(.*?)"', tab.text)[1], note="seen")
    assert client.get("/history/1/result").json()["rows"][0]["verdict"] == "below_limits"


def test_a_direction_outlasts_the_outcome_question_and_its_columns_tick(client):
    free = 'value="埋深=0" selected'
    tab = Tab(client, "/train/columns", PAST)
    tab.send(target="tally")
    assert "level of an outburst?" in tab.send(direction="埋深=0")
    assert free in tab.send(map="tally=intensity") and "from 2 inputs" in tab.text
    assert "from 1 inputs" in tab.send(dropped="columns=埋深") and "from 1 inputs" in tab.send(seed="3")
    assert "at least one column" in tab.send(dropped="columns=K1")
    assert free in tab.send(columns="埋深")


def test_a_sensors_place_outlasts_a_filter(client):
    tab = Tab(
        client, "/sensors/result", "time,甲CH4,乙CH4\n2025-03-13 08:00,0.6,0.1\n2025-03-13 08:01,0.6,0.1\n"
    )
    assert "Alarms: 1" in tab.send(place="甲CH4=intake")
    assert "Alarms: 0" in tab.send(sensors="乙CH4")
    assert "Alarms: 1" in tab.send(dropped="sensors=乙CH4")


def test_a_register_is_taken_away_with_its_choices_and_outlasts_new_points(client):
    tab = Tab(client, "/drafts", ODD)
    tab.send(files={"events": ("register.csv", b"depth\n500\n")}, events_sheet="May")
    tab.send(files={"file": ("b.csv", ODD.encode())}, events_sheet="May")
    assert all(part in tab.reload("/region") for part in ("b.csv", "register.csv", 'value="May"'))
    tab.send(emptied="events")
    page = tab.reload("/region")
    assert "b.csv" in page and "register.csv" not in page and 'value="May"' not in page


def test_a_page_for_one_file_does_not_judge_the_first_of_several(client):
    files = [("file", (f"{k1}.csv", f"K1,S\n{k1},3\n".encode())) for k1 in (0.2, 0.9)]
    assert client.post("/sheet/result", files=files).status_code == 422


def test_a_backup_holds_no_draft(client):
    Tab(client, "/drafts", "a file that was only looked at")
    backup = zipfile.ZipFile(io.BytesIO(client.get("/workspace/backup").content))
    assert b"only looked at" not in backup.read("workspace.sqlite")

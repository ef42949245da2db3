from pathlib import Path

import pytest
from lxml import html


class Tab:
    """A page with a draft, used as its script uses it. ``shown`` is the result on the screen."""

    def __init__(self, client, address):
        self.client, self.page = client, html.fromstring(client.get(address).text)
        (form,) = self.page.xpath("//form[@data-draft]")
        self.live, self.token = form.get("data-live").split()[0], form.get("data-draft")
        self.boxes = {name: value for name, value in form.form_values() if value}
        self.change({} if self.token else self.boxes)

    def post(self, path, fields):
        answer = self.client.post(path, data={"draft": self.token} | fields, follow_redirects=False)
        self.token = answer.headers.get("x-draft", self.token)
        return answer

    def change(self, fields):
        answer = self.post(self.live, fields)
        assert answer.status_code == 200, answer.text
        self.shown = html.fromstring(answer.text)
        return self

    @property
    def text(self):
        return self.shown.text_content()

    @property
    def ready(self):
        return bool(self.shown.xpath("//*[@data-ready]"))

    def link(self, words):
        return self.shown.xpath("//a[contains(., $words)]/@href", words=words)

    def tick(self, words, **more):
        """The first box whose label has these words."""
        box = self.shown.xpath("//label[contains(., $words)]/input", words=words)[0]
        if box.checked:
            return self.change({"dropped": f"{box.name}={box.get('value')}"})
        return self.change({box.name: box.get("value")} | more)

    def save(self):
        (path,) = self.page.xpath("//@data-post")
        return self.post(path, {"shown": "".join(self.shown.xpath("//@data-shown"))})

    def saved(self):
        """The address that follows."""
        assert self.ready, self.text
        answer = self.save()
        assert answer.status_code == 303, answer.text
        return answer.headers["location"]

    def reloaded(self, path):
        draft = self.token.partition(".")[0]
        return Tab(self.client, f"{path}?draft={draft}")


@pytest.fixture
def tab(client):
    return lambda address: Tab(client, address)


@pytest.fixture
def dropped(client):
    """The import page, once these files are chosen. Each is a path, or a name with its bytes."""

    def choose(*files):
        sent = [
            ("file", (each.name, each.read_bytes()) if isinstance(each, Path) else each) for each in files
        ]
        token = client.post("/drafts", files=sent).headers["x-draft"]
        return Tab(client, f"/import?draft={token.partition('.')[0]}")

    return choose


@pytest.fixture
def standing(client):
    def by_name():
        return {
            each["face"]: (each["owed"], each["remaining"])
            for each in client.get("/api/faces").json()["faces"]
        }

    return by_name

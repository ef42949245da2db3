"""All on an application in this process: header values are only text, and no socket is opened."""

import io
import re
import socket
import zipfile

import pytest

from outburst import InputError
from outburst.web import guard
from outburst.web.app import create_app
from outburst.web.server import check_exposure

TOKEN = "a-token-for-this-test"
BODY = {"rows": [{"k1": 0.3}]}
PAGES = ["/", "/sheet", "/train", "/sensors", "/models", "/history", "/nothing"]


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8642", "127.0.0.1:1", "[::1]:8642"])
def test_loopback_names_are_served(client, host):
    assert client.get("/api/health", headers={"host": host}).status_code == 200


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "127.0.0.1.other.test:80", ""])
def test_another_host_name_is_refused(client, host):
    assert client.get("/api/health", headers={"host": host}).json()["error"]["status"] == 403
    assert client.get("/history", headers={"host": host}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.test"},
        {"origin": "http://localhost:81"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_a_write_from_another_site_is_refused(client, headers):
    assert client.post("/face/save", data={"reading.k1": "0.3"}, headers=headers).status_code == 403
    assert client.get("/history/1").status_code == 404
    own = {"origin": "http://localhost", "sec-fetch-site": "same-origin"}
    assert client.post("/face/save", data={"reading.k1": "0.3"}, headers=own).status_code == 200


def test_with_a_token_nothing_is_served_without_it(connect, tmp_path):
    http = connect(create_app(tmp_path, TOKEN))
    assert {
        http.get(path).status_code for path in [*PAGES, "/api/health", "/openapi.json", "/history.csv"]
    } == {401}
    assert (
        http.post("/api/check", json=BODY, headers={"authorization": f"Bearer {TOKEN}x"}).status_code == 401
    )
    bearer = {"authorization": f"Bearer {TOKEN}", "host": "mine-server.test"}
    assert http.post("/api/check", json=BODY, headers=bearer).status_code == 200
    assert http.post("/sign-in", data={"token": "口令"}).status_code == 401
    assert http.post("/sign-in", data={"token": TOKEN}).status_code == 200
    assert http.get("/history").status_code == 200
    assert TOKEN not in str(dict(http.cookies))
    assert http.post("/api/check", json=BODY, headers={"origin": "http://other.test"}).status_code == 403


def test_signing_out_ends_that_session_on_the_server_and_no_other(connect, tmp_path):
    app = create_app(tmp_path, TOKEN)
    leaving, staying = connect(app), connect(app)
    for http in (leaving, staying):
        http.post("/sign-in", data={"token": TOKEN})
    cookie = {"cookie": f"{guard.TOKEN_COOKIE}={leaving.cookies[guard.TOKEN_COOKIE]}"}
    assert connect(app).get("/history", headers=cookie).status_code == 200
    leaving.post("/sign-out")
    assert connect(app).get("/history", headers=cookie).status_code == 401
    assert staying.get("/history").status_code == 200


@pytest.mark.parametrize(
    ("host", "token"), [("0.0.0.0", None), ("::", None), ("", None), ("0.0.0.0", ""), ("localhost", "short")]
)
def test_any_other_address_needs_a_real_token(host, token):
    with pytest.raises(InputError, match="token"):
        check_exposure(host, token)


def test_the_command_checks_the_token_and_names_a_port_in_use(outburst, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = ["serve", "--port", taken.getsockname()[1], "--workspace", tmp_path, "--no-browser"]
        run = outburst(*command)
        assert run.status == 2 and "--port" in run.err
        monkeypatch.setenv("OUTBURST_TOKEN", "short")
        assert "A token needs" in outburst(*command).err


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("kind", ["application/json", "application/x-www-form-urlencoded"])
def test_a_body_over_the_limit_is_refused(client, monkeypatch, chunked, kind):
    monkeypatch.setattr(guard, "UPLOAD_MB", 1)
    body = b" " * (2**20 + 1)
    response = client.post(
        "/api/check", content=iter([body]) if chunked else body, headers={"content-type": kind}
    )
    assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")


def test_a_workbook_that_unpacks_beyond_the_limit_is_refused(client, monkeypatch):
    monkeypatch.setattr("outburst.reading.limits.UNPACKED_MB", 1)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", b" " * 2**21)
    response = client.post("/api/check", files={"file": ("a.xlsx", packed.getvalue())})
    assert "1 MB" in response.json()["error"]["message"]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("path", PAGES)
def test_no_page_names_the_network_or_says_safe(client, path, language):
    response = client.get(path, params={"lang": language})
    assert f'<html lang="{language}">' in response.text
    assert not re.search(r'(src|href|action)="(?!/[^/]|/"|#)|\bsafe\b|安全', response.text)
    assert response.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")


@pytest.mark.parametrize("back", ["//other.test", "/\\other.test", "http://other.test", "/\t/other.test"])
def test_the_language_link_leads_only_back_into_the_app(client, back):
    assert (
        client.get("/language/zh", params={"back": back}, follow_redirects=False).headers["location"] == "/"
    )
    assert '<html lang="zh">' in client.get("/").text


def test_only_the_apps_own_files_are_static(client):
    assert client.get("/static/app.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/static/..%2Fapp.py").status_code == 404

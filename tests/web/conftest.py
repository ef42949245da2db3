import os
import pickle
import re
import shutil
import subprocess
import sys
import warnings
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import Mock

import httpx
import pytest

from outburst.web.app import create_app


@pytest.fixture
def connect():
    """Makes a client for an application that runs in this process, with no socket."""
    with warnings.catch_warnings(action="ignore"):
        from starlette.testclient import TestClient

    with ExitStack() as stack:
        yield lambda app, **more: stack.enter_context(TestClient(app, base_url="http://localhost", **more))


@pytest.fixture
def client(connect, tmp_path):
    return connect(create_app(tmp_path / "workspace"))


@pytest.fixture
def model_id(client, model_file):
    return client.post("/api/models", files={"file": model_file.read_bytes()}).json()["id"]


@pytest.fixture
def inline_jobs(monkeypatch):
    """A job runs to its end in this process before its page opens. Starting a worker takes seconds."""

    def run(task):
        yield "outcome", pickle.loads(pickle.dumps(task(lambda *progress: None)))

    monkeypatch.setattr("outburst.web.jobs.Worker", lambda *warm_up: Mock(run=run))
    monkeypatch.setattr(
        "outburst.web.jobs.Thread", lambda target, args, daemon: Mock(start=lambda: target(*args))
    )
    monkeypatch.setattr("outburst.web.tasks.start_chart_engine", lambda: None)


@dataclass
class Server:
    process: subprocess.Popen
    address: str
    http: httpx.Client
    workspace: Path


@pytest.fixture(scope="session")
def serving():
    """Runs ``outburst serve`` on a free loopback port, and kills it afterwards."""

    @contextmanager
    def run(workspace, *options):
        command = [sys.executable, "-m", "outburst", "serve", "--port", "0", "--no-browser"]
        with subprocess.Popen(
            [*command, "--workspace", workspace, *options], stdout=subprocess.PIPE
        ) as process:
            try:
                address = re.search(rb"http://[\d.:]+", process.stdout.readline())[0].decode()
                # The server closes an idle connection after five seconds, perhaps as it is used again.
                fresh = httpx.Limits(max_keepalive_connections=0)
                with httpx.Client(base_url=address, timeout=120, trust_env=False, limits=fresh) as http:
                    yield Server(process, address, http, workspace)
            finally:
                process.kill()

    return run


@pytest.fixture(scope="session")
def server(serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("workspace")) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    names = (os.environ.get("OUTBURST_BROWSER", "chromium"), "chromium-browser", "google-chrome", "msedge")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("no browser: install chromium, or set OUTBURST_BROWSER to Chrome's or Edge's program")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def choose():
    """Chooses a file, given as a path or as text, and waits for its draft's page."""

    def choose_file(page, file, name="a.csv"):
        if isinstance(file, str):
            file = {"name": name, "mimeType": "text/csv", "buffer": file.encode()}
        with page.expect_navigation():
            page.set_input_files("[name=file]", file)

    return choose_file


@pytest.fixture
def visit(browser, server):
    """Opens a page. A script error, a breach of the content policy or a foreign request fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=90_000)
    faults, contexts = [], []

    def open_page(path, locale="en-GB"):
        context = browser.new_context(locale=locale, base_url=server.address)
        contexts.append(context)
        context.set_default_timeout(90_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        own = (server.address, "blob:", "data:")
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    server.http.post("/workspace/forget")
    assert faults == []

"""``serve``."""

import os
from contextlib import suppress
from pathlib import Path

import click

from outburst.cli.options import (
    LANGUAGE_HELP,
    PATH,
    RULES,
    WORKSPACE,
    command,
    option,
)
from outburst.language import LANGUAGES, say


@command(say("Start the web app and the HTTP API on this computer."))
@option("--port", say("The port; 0 takes a free one."), "N", type=click.IntRange(0, 65535), default=8642)
@WORKSPACE
@option(
    "--host", say("The address to listen on. Any but loopback needs a token."), "ADDRESS", default="127.0.0.1"
)
@option("--token", say("A secret that visitors must give; by default, OUTBURST_TOKEN."), "TEXT")
@option(
    "--sensors",
    say("Follow the monitoring system's folder of upload files."),
    "DIR",
    type=PATH,
    envvar="OUTBURST_SENSORS",
)
@RULES
@option("--browser/--no-browser", say("Open the app in the browser."), default=True)
@option("--lang", LANGUAGE_HELP, type=click.Choice(LANGUAGES))
def serve(
    port: int,
    workspace: Path,
    host: str,
    token: str | None,
    sensors: Path | None,
    rules: Path | None,
    browser: bool,
    lang: str | None,
) -> None:
    from outburst.web import server

    token = os.environ.get("OUTBURST_TOKEN") if token is None else token
    folder = workspace.expanduser().absolute()
    sensors = sensors and sensors.expanduser().absolute()

    page = f"language/{lang}" if lang else ""
    if browser and (running := server.running_address(host, port, folder, rules, sensors)):
        print(say("outburst is already running at {address}.", address=running))
        server.open_browser(running + page).join(timeout=10)
        return

    def ready(address: str) -> None:
        print(say("outburst is at {address} (Ctrl+C stops it).", address=address))
        print(say("Workspace: {path}", path=str(folder)), flush=True)
        if browser:
            server.open_browser(address + page)

    with suppress(KeyboardInterrupt):
        server.serve(host, port, folder, token, rules, ready, sensors)

"""``serve``."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from outburst.cli.declaring import option
from outburst.cli.output import LANGUAGE_HELP
from outburst.language import say


def serve(
    port: Annotated[
        int, option("--port", say("The port; 0 takes a free one."), "N", min=0, max=65535)
    ] = 8642,
    workspace: Annotated[
        Path, option("--workspace", say("The folder that keeps models and history."), "DIR")
    ] = Path("~/outburst-workspace"),
    host: Annotated[
        str, option("--host", say("The address to listen on. Any but loopback needs a token."), "ADDRESS")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        option("--token", say("A secret that visitors must give; by default, OUTBURST_TOKEN."), "TEXT"),
    ] = None,
    rules: Annotated[Path | None, option("--rules", say("The mine's own approved limits."), "FILE")] = None,
    browser: Annotated[bool, option("--browser/--no-browser", say("Open the app in the browser."))] = True,
    language: Annotated[Literal["en", "zh"] | None, option("--lang", LANGUAGE_HELP)] = None,
) -> None:
    from outburst.web import server

    token = os.environ.get("OUTBURST_TOKEN") if token is None else token
    folder = workspace.expanduser().absolute()

    def ready(address: str) -> None:
        print(say("outburst is at {address} (Ctrl+C stops it).", address=address))
        print(say("Workspace: {path}", path=str(folder)), flush=True)
        if browser:
            server.open_browser(f"{address}language/{language}" if language else address)

    with suppress(KeyboardInterrupt):
        server.serve(host, port, folder, token, rules, ready)

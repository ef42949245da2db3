"""Running the application on an address."""

import socket
import webbrowser
from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path
from threading import Thread

import uvicorn

from outburst.errors import InputError
from outburst.language import say
from outburst.web.app import create_app

SHORTEST_TOKEN = 16


def check_exposure(host: str, token: str | None) -> None:
    if token is None and not _is_loopback(host):
        raise InputError(
            say(
                "Other machines can reach {host}, so a token is needed. Set OUTBURST_TOKEN or pass --token.",
                host=host,
            )
        )
    if token is not None and not (
        len(token) >= SHORTEST_TOKEN and all("!" <= letter <= "~" for letter in token)
    ):
        raise InputError(
            say(
                "A token needs {count} or more ASCII letters, digits or signs, and no space.",
                count=SHORTEST_TOKEN,
            )
        )


def serve(
    host: str,
    port: int,
    workspace: Path,
    token: str | None,
    rule_file: Path | None,
    ready: Callable[[str], None],
) -> None:
    """Runs until interrupted. ``ready`` is called with the address once connections are accepted."""
    check_exposure(host, token)
    app = create_app(workspace, token, rule_file)
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    with _listening(host, port) as listener:
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        ready(f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def open_browser(address: str) -> None:
    # Some browsers return only when they are closed.
    Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        raise InputError(
            say(
                "Cannot listen on {host}, port {port}: {cause}. If outburst is already running, use that "
                "one; or choose another --port.",
                host=host,
                port=port,
                cause=error,
            )
        ) from error
    # Connections inherit this. Without it, a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

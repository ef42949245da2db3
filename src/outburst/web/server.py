"""Running the application on an address."""

import json
import socket
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address
from pathlib import Path
from threading import Thread

import uvicorn

from outburst import __version__
from outburst.errors import InputError
from outburst.files import replacing
from outburst.language import say
from outburst.rules import load_rules
from outburst.web.app import create_app
from outburst.workspace.archives import RULE_FILE

SHORTEST_TOKEN = 16
_ADDRESS_FILE = "address.txt"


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
    sensor_folder: Path | None = None,
) -> None:
    """Runs until interrupted. ``ready`` is called with the address once connections are accepted."""
    check_exposure(host, token)
    with _listening(host, port) as listener:
        app = create_app(workspace, token, rule_file, sensor_folder)
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=3,
        )
        address = _address(host, listener.getsockname()[1])
        with replacing(workspace / _ADDRESS_FILE) as file:
            file.write(address.encode())
        ready(address)
        uvicorn.Server(config).run([listener])


def running_address(
    host: str, port: int, workspace: Path, rule_file: Path | None, sensor_folder: Path | None = None
) -> str | None:
    """Where this version already serves this workspace under these rules, with these sensors, if it does."""
    source = rule_file or workspace / RULE_FILE
    # Without a rule file, the workspace's latest edition stays in force, whichever that is.
    address, rules = (
        _address(host, port),
        load_rules(source).to_json() if rule_file or source.exists() else None,
    )
    with (
        suppress(OSError, ValueError, HTTPException, KeyError),
        closing(HTTPConnection(host, port, timeout=30)) as server,
    ):
        if _is_loopback(host) and (workspace / _ADDRESS_FILE).read_text(encoding="utf-8") == address:
            server.request("GET", "/api/health")
            health = json.load(server.getresponse())
            if sensor_folder:
                server.request("GET", "/api/sensors")
                if json.load(server.getresponse())["folder"] != str(sensor_folder):
                    return None
            return address if health["version"] == __version__ and rules in (None, health["rules"]) else None
    return None


def _address(host: str, port: int) -> str:
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/"


def open_browser(address: str) -> Thread:
    # Some browsers return only when they are closed.
    opening = Thread(target=webbrowser.open, args=(address,), daemon=True)
    opening.start()
    return opening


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

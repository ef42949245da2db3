"""Who has signed in. Sessions live in memory, so a restart signs everybody out."""

import hmac
import secrets
from threading import Lock

MOST_SESSIONS = 1000


class Sessions:
    def __init__(self) -> None:
        self._open: list[str] = []
        self._changing = Lock()

    def start(self) -> str:
        """Returns the secret that the browser's cookie holds in place of the token."""
        secret = secrets.token_hex(32)
        with self._changing:
            self._open = [*self._open, secret][-MOST_SESSIONS:]
        return secret

    def end(self, secret: str) -> None:
        with self._changing:
            self._open = [each for each in self._open if not same_secret(secret, each)]

    def holds(self, secret: str) -> bool:
        return any(same_secret(secret, each) for each in self._open)


def same_secret(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode(errors="replace"))

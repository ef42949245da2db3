"""Users' text on a terminal."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text without control characters, with which a cell could repaint a warning."""
    return _CONTROL.sub("?", text)

"""The words of ``lexicon.toml``, by dotted name."""

import re
import tomllib
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

_DATA = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8"))
_REFERENCE = re.compile(r"\$\{([\w.]+)\}")


def _entry(name: str) -> Any:
    return reduce(getitem, name.split("."), _DATA)


@cache
def source(name: str) -> str:
    """An entry as a regular expression, with its alternatives joined and its references filled in."""
    entry = _entry(name)
    joined = entry if isinstance(entry, str) else "|".join(entry)
    return _REFERENCE.sub(lambda reference: f"(?:{source(reference[1])})", joined)


@cache
def pattern(name: str, flags: int = 0) -> re.Pattern[str]:
    """Compiled on first use, which a sheet of bare numbers never makes.

    >>> pattern("danger.precursor").search("2号孔喷孔")[0]
    '喷孔'
    """
    return re.compile(source(name), flags)


@cache
def words(name: str) -> tuple[str, ...]:
    """An entry that is a list of words, or words between spaces."""
    entry = _entry(name)
    return tuple(entry.split() if isinstance(entry, str) else entry)

"""The fields of the outburst record card and the ticks of its summary, from ``record_card.toml``."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from outburst.catalogue.spelling import plain, squash
from outburst.language import Bilingual

_DATA = tomllib.loads(Path(__file__).with_name("record_card.toml").read_text(encoding="utf-8"))
TICK = "√"


class Field(NamedTuple):
    """``also`` are other labels for it. A ``long`` one holds prose."""

    key: str
    title: Bilingual
    also: tuple[str, ...]
    long: bool


def _fields(entries: Mapping[str, Any]) -> dict[str, Field]:
    return {
        key: Field(key, Bilingual(each["en"], each["zh"]), tuple(each.get("also", ())), "long" in each)
        for key, each in entries.items()
    }


def spelling(label: str) -> str:
    return squash(re.sub(r"\(.*?\)", "", plain(label)))


def _by_spelling(fields: Mapping[str, Field]) -> dict[str, str]:
    return {
        spelling(label): each.key
        for each in fields.values()
        for label in (each.title.en, each.title.zh, *each.also)
    }


PARTS = [(Bilingual(part["en"], part["zh"]), _fields(part["fields"])) for part in _DATA["parts"].values()]
FIELDS = {key: field for _, fields in PARTS for key, field in fields.items()}
TICKS = _fields(_DATA["ticks"])
FIELD_SPELT, TICK_SPELT = _by_spelling(FIELDS), _by_spelling(TICKS)
GROUP_LABELS, OTHER_LABELS = _DATA["other"]["groups"], _DATA["other"]["kept"]

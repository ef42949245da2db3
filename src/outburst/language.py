"""Messages that are translated when shown, so that one result reads in English or Chinese."""

import gettext
import locale
import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

LANGUAGES = ("en", "zh")
_chosen: ContextVar[str | None] = ContextVar("language", default=None)
_interface: ContextVar["Interface | None"] = ContextVar("interface", default=None)
_SENTENCE_END = re.compile(r"(?<=[。？])|(?<=[.?])(?= [A-Z{])")


def current_language() -> str:
    """The language in use, or else the locale's."""
    if chosen := _chosen.get():
        return chosen
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of these, and names its locale "Chinese (Simplified)_China".
    name = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Show messages in ``language`` inside the block; ``None`` follows the locale."""
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)


class Interface(Protocol):
    """Where messages are shown, if not on the command line. It has its own names for the settings."""

    def offers(self, setting: "Setting") -> bool: ...

    def word(self, setting: "Setting") -> "Text": ...


@contextmanager
def shown_in(interface: Interface | None) -> Iterator[None]:
    """Inside the block, ``interface`` words each setting. With ``None``, each is a command-line option."""
    token = _interface.set(interface)
    try:
        yield
    finally:
        _interface.reset(token)


@cache
def _translations(language: str) -> gettext.NullTranslations:
    return gettext.translation("outburst", Path(__file__).parent / "locale", [language], fallback=True)


@dataclass(frozen=True)
class Message:
    """A sentence and its values. ``str()`` gives it in the current language."""

    template: str
    values: dict[str, object]

    def __str__(self) -> str:
        template = _translations(current_language()).gettext(self.template)
        if interface := _interface.get():
            template = self._fitted(template, interface)
        return template.format(**{name: show(value) for name, value in self.values.items()})

    def _fitted(self, template: str, interface: Interface) -> str:
        """The first sentence says what is wrong. A later one goes if its setting is not offered."""
        for name, value in self.values.items():
            if not isinstance(value, Setting):
                continue
            slot = f"{{{name}}}"
            if not interface.offers(value):
                first, *later = _SENTENCE_END.split(template)
                template = first + "".join(sentence for sentence in later if slot not in sentence)
            if current_language() == "zh":
                # Chinese sets a Latin option off with spaces, but not a quoted name.
                template = template.replace(f" {slot}", slot).replace(f"{slot} ", slot)
        return template


@dataclass(frozen=True)
class Bilingual:
    """A name that comes from data in both languages, such as an indicator's."""

    en: str
    zh: str

    def __str__(self) -> str:
        return str(getattr(self, current_language()))


Text = str | Message | Bilingual


class Placeholder(Bilingual):
    """The part of an option that the user fills in, as HEADER is in ``--map HEADER=depth``."""


HEADER, KEY, UNIT = Placeholder("HEADER", "表头"), Placeholder("KEY", "键名"), Placeholder("UNIT", "单位")


@dataclass(frozen=True)
class Setting:
    """Something that the user can set, by its keyword in the library, perhaps with the value to give it.

    ``Setting("unit", "kPa", of="gas_pressure")`` reads ``--unit gas_pressure=kPa`` on the command line, and
    “Unit: kPa” on a page. ``typed`` is the command line's wording, where that is more than one option.
    """

    name: str
    value: Text = ""
    of: Text = ""
    typed: str = ""

    def __str__(self) -> str:
        interface = _interface.get()
        return str(interface.word(self)) if interface else self.as_option()

    def as_option(self) -> str:
        argument = f"{self.of}={self.value}" if self.of else str(self.value)
        subject = self.of or self.value
        # A header or a sheet's name may hold spaces and brackets; a key or a placeholder needs no quotes.
        if isinstance(subject, str) and not re.fullmatch(r"[a-z_0-9]*", subject):
            argument = f'"{argument}"'
        return self.typed or f"--{self.name.replace('_', '-')} {argument}".rstrip()


def say(template: str, /, **values: object) -> Message:
    """Mark a sentence for translation: ``say("{count} rows", count=3)``."""
    return Message(template, values)


def in_lines(items: Sequence[Text]) -> Message:
    """Several sentences as one message, a line for each."""
    return Message(
        "\n".join(f"{{line{at}}}" for at in range(len(items))),
        {f"line{at}": item for at, item in enumerate(items)},
    )


def show_reading(value: float, limit: float = math.nan) -> str:
    """As it was measured. A converted reading is rounded, but never onto or across its limit.

    >>> show_reading(0.73999), show_reading(3.3 / 0.9, 6), show_reading(0.73999812345, 0.74)
    ('0.73999', '3.667', '0.739998')
    """
    exact = float(f"{value:.10g}")
    if exact != float(f"{value:.6g}"):
        for digits in range(4, 10):
            rounded = float(f"{value:.{digits}g}")
            if (rounded < limit, rounded > limit) == (exact < limit, exact > limit):
                return f"{rounded:.10g}"
    return f"{exact:.10g}"


def show(value: object) -> str:
    """A value as people read it: lists joined, numbers to four significant digits, NaN as a dash."""
    if isinstance(value, list | tuple):
        return ("、" if current_language() == "zh" else ", ").join(map(show, value))
    if isinstance(value, float):
        if value != value:
            return "–"
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 or 9999 < abs(value) < 1e4 else f"{value + 0.0:.4g}"
    return str(value)

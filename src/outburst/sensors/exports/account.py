"""What became of everything in an export that is not watched, and what could not be settled."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from outburst.arrays import Ints
from outburst.findings import Finding
from outburst.language import Message, say
from outburst.reading.grid import excerpt

# One kind of question about one column can have endless subjects, such as garbled statuses.
MOST_SUBJECTS = 10
_MOST_NAMES = 20


@dataclass(frozen=True, eq=False)
class SensorQuestion(Finding):
    """Something that may hide an alarm, and that only the user can settle. It arises at its first row."""

    sensor: str = ""

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"question": True}


@dataclass
class SensorAccount:
    """Names of the columns and sensors that are ``other`` quantities, ``set_aside`` or ``unknown``."""

    other: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    _findings: list[Finding] = field(default_factory=list)
    _asked: dict[tuple[str, str], set[str]] = field(default_factory=dict)

    def note(self, kind: str, message: Message, rows: Ints | None = None, *cell: str) -> None:
        """``cell`` is the column's header and letter."""
        header, letter = cell or (None, "")
        concerned = np.empty(0, dtype=np.int64) if rows is None else np.sort(rows)
        self._findings.append(Finding(kind, message, concerned, header, letter))

    def ask(
        self, kind: str, sensor: str, message: Message, rows: Ints, *cell: str, subject: str = ""
    ) -> None:
        """Each question is asked once, and only if there are ``rows`` to ask about."""
        asked = self._asked.setdefault((kind, cell[0] if cell else sensor), set())
        if len(rows) and subject not in asked and len(asked) < MOST_SUBJECTS:
            asked.add(subject)
            header, letter = cell or (None, "")
            self._findings.append(SensorQuestion(kind, message, np.sort(rows), header, letter, sensor=sensor))

    def take_findings(self) -> list[Finding]:
        findings, self._findings = self._findings, []
        return findings

    def coverage(self, watched: list[str]) -> Message:
        """How many sensors are watched, and the names of the rest."""
        sentence = say("Sensors watched: {count} ({names}).", count=len(watched), names=first_names(watched))
        for names, more in (
            (self.unknown, say("Not understood, and not watched: {names}.", names=first_names(self.unknown))),
            (self.set_aside, say("Set aside as asked: {names}.", names=first_names(self.set_aside))),
            (self.other, say("Other quantities: {names}.", names=first_names(self.other))),
        ):
            sentence = say("{first} {second}", first=sentence, second=more) if names else sentence
        return sentence

    def to_json(self) -> dict[str, list[str]]:
        return {"other_quantities": self.other, "set_aside": self.set_aside, "unknown": self.unknown}


def first_names(names: list[str]) -> list[object]:
    more = [say("… {count} in all", count=len(names))] * (len(names) > _MOST_NAMES)
    return [*map(excerpt, names[:_MOST_NAMES]), *more]


def add_once(names: list[str], name: str) -> None:
    if name not in names:
        names.append(name)

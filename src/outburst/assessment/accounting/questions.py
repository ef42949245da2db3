"""What is to read, as options that a program can pass, and what the user has set aside."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from outburst.assessment.passages import PlacedPassage
from outburst.assessment.reasons import LONGEST_QUOTE
from outburst.catalogue import understand
from outburst.language import Text, say
from outburst.reading.grid import excerpt

MOST_LISTED = 30


@dataclass(frozen=True)
class Question:
    """``subject`` is an unknown column's header, or else the text. ``option`` answers this one alone."""

    kind: Literal["column", "note"]
    subject: str
    message: Text
    option: str

    def to_json(self) -> dict[str, str]:
        return vars(self) | {"message": str(self.message)}


@dataclass(frozen=True)
class SetAside:
    """A column, a note or a sheet that the user has said does not matter."""

    kind: Literal["column", "note", "sheet"]
    subject: str

    def __str__(self) -> str:
        quote = excerpt(self.subject, LONGEST_QUOTE)
        if self.kind == "note":
            return str(say('note "{quote}"', quote=quote))
        if self.kind == "sheet":
            return str(say('sheet "{sheet}"', sheet=quote))
        return str(say('column "{header}"', header=quote))

    def to_json(self) -> dict[str, str]:
        return vars(self)


def questions_about(passages: Iterable[PlacedPassage]) -> list[Question]:
    """One for each different text."""
    return [_question(placed) for placed in {each.passage.text: each for each in passages}.values()]


def _question(placed: PlacedPassage) -> Question:
    """Setting a column aside is advised only where it shows no sign of a reading or of danger."""
    passage, header = placed.passage, placed.passage.column
    message = say(
        'To read, in {place}: "{quote}".', place=placed.place, quote=excerpt(passage.text, LONGEST_QUOTE)
    )
    option = _option("--harmless", passage.text)
    if placed.numbers and (known := understand(header).resembles) and known.judged:
        message = say('Column "{header}" is not known, and may hold {name}.', header=header, name=known.name)
        option = _option("--map", f"{header}={known.key}")
    elif placed.numbers and not passage.alarming:
        option = _option("--map", f"{header}=ignore")
    return Question("column" if header else "note", header or passage.text, message, option)


def _option(name: str, value: str) -> str:
    return '{} "{}"'.format(name, " ".join(value.split()).replace('"', '\\"'))


def confirmed_as_set_aside(passages: Iterable[PlacedPassage]) -> list[SetAside]:
    return [
        SetAside("column", each.passage.column) if each.numbers else SetAside("note", each.passage.text)
        for each in passages
    ]


def in_brief(items: Sequence[SetAside]) -> list[object]:
    """For a headline, or a cell that every row of an export repeats."""
    more = len(items) - MOST_LISTED
    return [*items[:MOST_LISTED], *([say("… and {count} more notes.", count=more)] if more > 0 else [])]

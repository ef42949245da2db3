"""What the user must still say about a file, and what they have set aside."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from outburst.language import Message, Setting, Text, in_lines, say
from outburst.reading import Column
from outburst.reading.grid import excerpt

MOST_LISTED = 30
LONGEST_QUOTE = 120


@dataclass(frozen=True)
class Question:
    """``subject`` is a header, a note or a sheet's name. ``option`` is the likeliest answer.

    For a column, ``likeliest`` is that answer's key.
    """

    kind: Literal["column", "note", "sheet"]
    subject: str
    message: Text
    option: str
    likeliest: str = ""

    def to_json(self) -> dict[str, str]:
        return {
            "kind": self.kind,
            "subject": self.subject,
            "message": str(self.message),
            "option": self.option,
        }


@dataclass(frozen=True)
class SetAside:
    """A column, a note or a sheet that the user has said does not matter."""

    kind: Literal["column", "note", "sheet"]
    subject: str

    def __str__(self) -> str:
        quote = excerpt(self.subject, LONGEST_QUOTE)
        if self.kind == "note":
            return str(say('note "{quote}"', quote=quote))
        return str(
            say('sheet "{sheet}"', sheet=quote)
            if self.kind == "sheet"
            else say('column "{header}"', header=quote)
        )

    def to_json(self) -> dict[str, str]:
        return vars(self)


def _option(name: str, value: str) -> str:
    return '{} "{}"'.format(name, " ".join(value.split()).replace('"', '\\"'))


def about_column(column: Column, alarming: bool) -> Question:
    """Ignoring is offered only for a column that shows no sign of a reading or of danger."""
    header, known = column.header, column.meaning.resembles
    if known and column.kind == "number":
        key, message = (
            known.key,
            say('Column "{header}" is not known, and may hold {name}.', header=header, name=known.name),
        )
    elif known or alarming:
        key, message = "notes", say('Column "{header}" is not known, and may hold notes.', header=header)
    else:
        key, message = "ignore", say('Column "{header}" is not known.', header=header)
    return Question("column", header, message, _option("--map", f"{header}={key}"), key)


def about_note(text: str, place: Text) -> Question:
    message = say('Not understood, in {place}: "{quote}".', place=place, quote=excerpt(text, LONGEST_QUOTE))
    return Question("note", text, message, _option("--harmless", text))


def about_sheet(name: str, read: str) -> Question:
    return Question(
        "sheet",
        name,
        say('Sheet "{sheet}" has content that is not understood.', sheet=name),
        _option("--sheet", read),
    )


def ask_once(questions: Sequence[Question]) -> Message:
    """Every question, and then the options that settle them all."""
    notes = [each for each in questions if each.kind == "note"]
    listed = [each for each in questions if each.kind != "note"] + notes[:MOST_LISTED]
    lines = [each.message for each in listed]
    if more := len(notes[MOST_LISTED:]):
        lines.append(say("… and {count} more notes.", count=more))
    if options := " ".join(dict.fromkeys(each.option for each in listed)):
        lines.append(
            say(
                "These hold the pass. If each guess is right and each note harmless, pass: {options}",
                options=Setting("answers", typed=options),
            )
        )
    return in_lines(lines)

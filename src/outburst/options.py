"""An option is declared once, on its field. The command line, the API and the pages read it from there.

>>> from outburst.language import say
>>> class Sampling:
...     depth: Annotated[float | None, Option(say("The depth of the sample."), "METRES")] = None
>>> options_of(Sampling)["depth"].metavar
'METRES'
"""

from dataclasses import dataclass, replace
from inspect import get_annotations
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from outburst.language import Message, Text

# "list" is given once for each item. "names" is the same on a page, and between commas in a command.
Form = Literal["value", "flag", "pairs", "list", "names", "files"]


@dataclass(frozen=True)
class Option:
    """``help`` and ``metavar`` are the command line's. ``title`` labels the option on a page or a report.

    A flag with an ``opposite`` has three states: this, the opposite, and not stated.
    """

    help: Message
    metavar: str | None = None
    title: Text = ""
    form: Form = "value"
    opposite: str = ""
    choices: tuple[str, ...] = ()

    @classmethod
    def flag(cls, statement: Message, opposite: str = "", title: Message | None = None) -> "Option":
        return cls(statement, title=title or statement, form="flag", opposite=opposite)


def options_of(*classes: type) -> dict[str, Option]:
    """The options that these classes declare themselves, by name. The choices come from each field's type."""
    return {
        name: replace(note, choices=_choices(get_args(annotation)[0]))
        for each in classes
        for name, annotation in get_annotations(each).items()
        if get_origin(annotation) is Annotated
        for note in get_args(annotation)
        if isinstance(note, Option)
    }


def _choices(kind: Any) -> tuple[str, ...]:
    members = get_args(kind) if get_origin(kind) is Union else (kind,)
    return tuple(choice for each in members if get_origin(each) is Literal for choice in get_args(each))

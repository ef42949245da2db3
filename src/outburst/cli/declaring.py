"""Click commands from annotated functions, with groups of options that several commands share.

Typer does the same, but loads pydantic to convert each value, which would add a quarter to the time of
``outburst check``.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click

from outburst.files import check_ending
from outburst.language import Message


@dataclass(frozen=True, eq=False)
class Declared:
    """An option, or an argument if it has no ``flag``."""

    flag: str | None
    help: Message
    metavar: str | None
    min: float | None = None
    max: float | None = None
    endings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Group:
    build: Callable[..., object]


def option(flag: str, help: Message, metavar: str | None = None, **bounds: float) -> Declared:
    return Declared(flag, help, metavar, bounds.get("min"), bounds.get("max"))


def destination(flag: str, help: Message, *endings: str) -> Declared:
    """A file to write. Its ending is checked before any work, and keeps a slip from replacing records."""
    return Declared(flag, help, "FILE", endings=endings)


def argument(metavar: str, help: Message) -> Declared:
    return Declared(None, help, metavar)


def group(build: Callable[..., object]) -> Any:
    """A default value that stands for all of ``build``'s options; the command receives its result."""
    return _Group(build)


def command_from(function: Callable[..., None], summary: Message) -> click.Command:
    members = _members(function)
    described = [
        f"{_declared(each).metavar}: {_declared(each).help}" for each in members if not _declared(each).flag
    ]
    return click.Command(
        function.__name__,
        callback=lambda **given: _call(function, given),
        params=[_parameter(each) for each in members],
        help="\n\n".join([str(summary), *described]),
        short_help=str(summary),
    )


def _members(function: Callable[..., object]) -> list[inspect.Parameter]:
    return [
        member
        for each in inspect.signature(function).parameters.values()
        for member in (_members(each.default.build) if isinstance(each.default, _Group) else [each])
    ]


def _call(function: Callable[..., object], given: dict[str, Any]) -> object:
    values = {}
    for name, each in inspect.signature(function).parameters.items():
        if isinstance(each.default, _Group):
            values[name] = _call(each.default.build, given)
            continue
        value, endings = given[name], _declared(each).endings
        if value and endings:
            check_ending(value, endings)
        values[name] = list(value) if isinstance(value, tuple) else value
    return function(**values)


def _declared(parameter: inspect.Parameter) -> Declared:
    declared: Declared = get_args(parameter.annotation)[1]
    return declared


def _parameter(parameter: inspect.Parameter) -> click.Parameter:
    declared, hint = _declared(parameter), get_args(parameter.annotation)[0]
    hint = get_args(hint)[0] if type(None) in get_args(hint) else hint
    many, required = get_origin(hint) is list, parameter.default is parameter.empty
    settings: dict[str, Any] = {"metavar": declared.metavar, "required": required}
    settings |= {} if required or many else {"default": parameter.default}
    settings |= (
        {"is_flag": True} if hint is bool else {"type": _type(get_args(hint)[0] if many else hint, declared)}
    )
    if declared.flag is None:
        return click.Argument([parameter.name], nargs=-1 if many else 1, **settings)
    shown = hint is not bool and settings.get("default") is not None
    return click.Option(
        [declared.flag, parameter.name],
        multiple=many,
        help=str(declared.help),
        show_default=shown,
        **settings,
    )


def _type(hint: Any, declared: Declared) -> Any:
    if get_origin(hint) is Literal:
        return click.Choice(get_args(hint))
    if declared.min is not None or declared.max is not None:
        ranged: Any = click.IntRange if hint is int else click.FloatRange
        return ranged(declared.min, declared.max)
    return click.Path(path_type=Path, readable=False) if hint is Path else hint

"""Groups of options that several commands share, declared once."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class _Group:
    build: Callable[..., object]


def group(build: Callable[..., object]) -> Any:
    """A default value that stands for all of ``build``'s options; the command receives its result."""
    return _Group(build)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """``command`` with each group replaced by its options, as Typer needs to see it."""
    parameters: list[inspect.Parameter] = []
    groups: dict[str, tuple[_Group, list[str]]] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(parameter.default, _Group):
            members = inspect.signature(parameter.default.build).parameters
            groups[name] = (parameter.default, list(members))
            parameters += members.values()
        else:
            parameters.append(parameter)

    def run(**given: Any) -> None:
        built = {
            name: shared.build(**{member: given.pop(member) for member in members})
            for name, (shared, members) in groups.items()
        }
        command(**given, **built)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run

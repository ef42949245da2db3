"""Parts to JSON values and back. Only the kinds that this package defines can be built."""

import dataclasses
import pkgutil
from functools import cache
from importlib import import_module
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from outburst import predictors
from outburst.arrays import Floats, Ints
from outburst.predictors.base import Part

P = TypeVar("P", bound=Part)
# No fit gives more, and sums of such numbers stay finite.
LARGEST_NUMBER = 1e250


def to_data(value: Any) -> Any:
    """A part as dictionaries, lists and numbers."""
    if isinstance(value, Part):
        return {"kind": value.kind} | {name: to_data(getattr(value, name)) for name in _fields(value.kind)}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [to_data(item) for item in value] if isinstance(value, tuple) else value


def from_data(data: Any, expected: type[P]) -> P:
    """The part that ``to_data`` wrote. Raises ``ValueError`` or ``TypeError`` on anything else."""
    _import_all_kinds()
    kind = data.get("kind") if isinstance(data, dict) else None
    found = Part.kinds.get(kind) if isinstance(kind, str) else None
    if found is None or not issubclass(found, expected):
        raise ValueError(f"not a {expected.__name__}: {kind!r}")
    fields = _fields(found.kind)
    if set(data) != {"kind", *fields}:
        raise ValueError(f"a {kind} has the fields {', '.join(fields)}")
    return found(**{name: _value(data[name], hint) for name, hint in fields.items()})


def _value(data: Any, hint: Any) -> Any:
    if hint in (Floats, Ints):
        array = np.array(data, dtype=np.float64 if hint == Floats else np.int64)
        if not np.all(np.abs(array) <= LARGEST_NUMBER):
            raise ValueError("an array holds a value that is too large or not a number")
        return array
    if get_args(hint)[1:] == (type(None),) or get_origin(hint) is UnionType:
        return None if data is None else _value(data, get_args(hint)[0])
    if get_origin(hint) is tuple:
        return tuple(_value(item, get_args(hint)[0]) for item in data)
    if issubclass(hint, Part):
        return from_data(data, hint)
    if not isinstance(data, int | float if hint is float else hint):
        raise TypeError(f"expected {hint.__name__}, found {type(data).__name__}")
    return hint(data)


@cache
def _fields(kind: str) -> dict[str, Any]:
    part: Any = Part.kinds[kind]
    hints = get_type_hints(part)
    return {field.name: hints[field.name] for field in dataclasses.fields(part) if field.init}


@cache
def _import_all_kinds() -> None:
    for module in pkgutil.iter_modules(predictors.__path__, f"{predictors.__name__}."):
        import_module(module.name)

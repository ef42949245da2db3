"""The parameters of the methods that a user can set without writing Python, and the values that each takes.

The upper limits are far above any real use. They keep a slip from starting a fit that never ends.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import say, show


@dataclass(frozen=True)
class Parameter:
    """A number within ``span`` and of its type, or one of ``words``; if ``listed``, several of them."""

    span: tuple[int, int] | tuple[float, float] | None = None
    words: tuple[str, ...] = ()
    listed: bool = False

    def read(self, name: str, given: object) -> Any:
        if not self.listed:
            return self._read_one(name, given)
        items = (
            given if isinstance(given, list | tuple) and given else str(given).replace("，", ",").split(",")
        )
        return [self._read_one(name, item) for item in items]

    def _read_one(self, name: str, given: object) -> Any:
        text = str(given).strip().lower()
        if text in self.words:
            return text
        allowed: list[object] = [*self.words]
        if self.span:
            least, most = self.span
            try:
                if least <= (number := type(least)(text)) <= most:
                    return number
            except ValueError:
                pass
            kind = say("a whole number") if isinstance(least, int) else say("a number")
            allowed.append(say("{kind} from {least} to {most}", kind=kind, least=least, most=most))
        raise InputError(
            say(
                "{parameter} takes one of {choices}, not {given}.",
                parameter=name,
                choices=allowed,
                given=text,
            )
        )


PARAMETERS = {
    "hidden": Parameter((1, 50)),
    "lambda_s": Parameter((0.0, 1e12), ("auto",)),
    "lambda_p": Parameter((0.0, 1e12), ("auto",)),
    "n_synthetic": Parameter((1, 20_000)),
    "start": Parameter(words=("warm", "cold")),
    "generations": Parameter((0, 10_000)),
    "particles": Parameter((1, 200)),
    "drawing": Parameter(words=("auto", "none", "rows", "columns")),
    "virtual_ratio": Parameter((0.0, 20.0)),
    "cutoffs": Parameter((0.0, 1.0), listed=True),
    "scaling": Parameter(words=("mean", "initial", "zscore", "minmax")),
    "rho": Parameter((0.01, 1.0)),
    "lower": Parameter(words=("xgboost", "svm", "gbdt", "random-forest"), listed=True),
    "cv": Parameter((2, 20)),
    "n_estimators": Parameter((1, 5000)),
    "min_samples_leaf": Parameter((1, 10_000)),
    "learning_rate": Parameter((0.0001, 1.0)),
    "max_depth": Parameter((1, 20)),
    "subsample": Parameter((0.1, 1.0)),
}


def read_settings(given: Mapping[str, object]) -> dict[str, Any]:
    """Values, perhaps typed as text, by ``parameter`` or by ``method.parameter``.

    >>> read_settings({"hidden": "3", "stacking.cutoffs": "0.6,0.7"})
    {'hidden': 3, 'stacking.cutoffs': [0.6, 0.7]}
    """
    settings = {}
    for name, value in given.items():
        if (parameter := PARAMETERS.get(name.rpartition(".")[2])) is None:
            raise InputError(
                say(
                    'There is no parameter "{name}". Choose from: {names}.', name=name, names=list(PARAMETERS)
                )
            )
        settings[name] = parameter.read(name, value)
    return settings


def settings_of(method: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those meant for every method, overruled by those that name this one."""
    own = {name.removeprefix(f"{method}."): value for name, value in settings.items() if "." in name}
    return {name: value for name, value in {**settings, **own}.items() if "." not in name}


def settings_findings(settings: Mapping[str, Any]) -> list[Finding]:
    """The parameters that the user set, so that the result can be made again."""
    listed = [
        f"{name}={show(value)}" for name, value in settings.items() if name.rpartition(".")[2] in PARAMETERS
    ]
    return [Finding("parameters", say("Parameters set: {settings}.", settings=listed))] if listed else []

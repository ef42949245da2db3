"""Opening a model file: it is checked in full, and nothing in it is run."""

from typing import Any

import msgspec
import numpy as np

from outburst.errors import InputError
from outburst.files import Source, read_source
from outburst.language import say
from outburst.model.schema import FORMAT, LARGEST_VALUE, VERSION, Card, Contents
from outburst.model.trained import LIMIT_MB, Model, check_outputs, checksum_of
from outburst.predictors.forecaster import Forecaster
from outburst.predictors.storage import from_data


def load_model(source: Source) -> Model:
    """The model that ``outburst train`` wrote. A truncated, edited or newer file raises ``InputError``."""
    file = read_source(source, LIMIT_MB)
    data = _parse(file.name, file.content)
    checksum = data.pop("checksum", None)
    if checksum != checksum_of(data):
        raise InputError(
            say("{name} was changed after training. Use the original, or train again.", name=file.name)
        )
    try:
        contents = msgspec.convert(data, Contents)
        forecaster = from_data(contents.forecaster, Forecaster)
        _check_agreement(contents.card, forecaster)
        with np.errstate(all="ignore"):
            _check_rows(contents, forecaster)
    except (
        msgspec.ValidationError,
        ValueError,
        TypeError,
        LookupError,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise InputError(
            say("{name} is damaged ({cause}). Train again.", name=file.name, cause=error)
        ) from error
    return Model(contents.card, forecaster, checksum, file.content)


def _parse(name: str, content: bytes) -> dict[str, Any]:
    try:
        data = msgspec.json.decode(content.decode("utf-8-sig"))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        problem = say(
            "{name} is not a complete model file: it is cut short, or another kind of file.", name=name
        )
        raise InputError(problem) from error
    if not isinstance(data, dict) or data.get("format") != FORMAT or not isinstance(data.get("version"), int):
        raise InputError(say("{name} is not a model file written by outburst train.", name=name))
    if data["version"] > VERSION:
        raise InputError(
            say(
                "{name} is in format version {found}, newer than this program's {known}. Upgrade outburst.",
                name=name,
                found=data["version"],
                known=VERSION,
            )
        )
    return data


def _check_agreement(card: Card, forecaster: Forecaster) -> None:
    cases, levels = card.cases, len(card.target.labels)
    if [column.direction for column in card.inputs] != forecaster.directions.tolist():
        raise ValueError(say("the inputs do not match the arrays"))
    if card.certified != forecaster.certified:
        raise ValueError(say("the certificate does not match the arrays"))
    if np.abs([forecaster.low, forecaster.high]).max() > LARGEST_VALUE:
        raise ValueError(say("the inputs do not match the arrays"))
    for name in ("coverage", "rps" if levels else "mae"):
        msgspec.convert(card.validation.scores[name], float)
    thresholds = levels - 1 if levels else int(card.target.quiet)
    if (forecaster.ranges is None) != (levels > 1) or len(card.validation.watch_from) != thresholds:
        raise ValueError(say("the target does not match the arrays"))
    whole = (
        {len(row) for row in cases.inputs} == {len(card.inputs)}
        and len(cases.inputs) == len(cases.outcomes) == len(cases.sources) == len(cases.rows)
        and set(cases.sources) <= set(range(len(card.provenance.sources)))
        and (not levels or set(cases.outcomes) <= set(range(levels)))
    )
    if not whole:
        raise ValueError(say("the past cases are incomplete"))


def _check_rows(contents: Contents, forecaster: Forecaster) -> None:
    stored = np.array(contents.check_rows.outputs)
    found = check_outputs(forecaster, np.array(contents.check_rows.inputs))
    shape = (len(stored), len(contents.card.target.labels) or 3)
    if not found.shape == stored.shape == shape or not np.allclose(
        found, stored, 1e-6, 1e-9 * np.abs(stored).max()
    ):
        raise ValueError(say("its check rows no longer give the stored forecasts"))

"""Opening a model file: it is checked in full, and nothing in it is run."""

from typing import Any

import msgspec
import numpy as np

from outburst.errors import InputError
from outburst.files import Source, read_source
from outburst.language import say
from outburst.model.certificate import with_certificate
from outburst.model.format_1 import upgrade_format_1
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
        card = upgrade_format_1(contents.card) if contents.version == 1 else contents.card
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
    return Model(with_certificate(card, forecaster), forecaster, checksum, file.content)


def _parse(name: str, content: bytes) -> dict[str, Any]:
    try:
        data = msgspec.json.decode(content.decode("utf-8-sig"))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        problem = say(
            "{name} is not a complete model file: it is cut short, or another kind of file.", name=name
        )
        raise InputError(problem) from error
    if not isinstance(data, dict) or data.get("format") != FORMAT or not isinstance(data.get("version"), int):
        raise InputError(say("{name} is not a model file of this program.", name=name))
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
    if card.certified and not forecaster.certified:
        raise ValueError(say("the certificate does not match the arrays"))
    if np.abs([forecaster.low, forecaster.high]).max() > LARGEST_VALUE:
        raise ValueError(say("the inputs do not match the arrays"))
    _check_figures(card)
    thresholds = levels - 1 if levels else int(card.target.quiet)
    if (forecaster.ranges is None) != (levels > 1) or len(card.validation.watch_from) != thresholds:
        raise ValueError(say("the target does not match the arrays"))
    whole = (
        {len(row) for row in cases.inputs} == {len(card.inputs)}
        and len(cases.inputs) == len(cases.outcomes) == len(cases.sources) == len(cases.rows)
        and len(cases.held_out) in (0, len(cases.outcomes))
        and set(cases.sources) <= set(range(len(card.provenance.sources)))
        and (not levels or set(cases.outcomes) <= set(range(levels)))
    )
    if not whole:
        raise ValueError(say("the past cases are incomplete"))


def _check_figures(card: Card) -> None:
    """Those that ``score`` and the model's page read."""
    scores, no_skill = card.validation.scores, card.validation.no_skill
    names = ("accuracy", "rps") if card.target.labels else ("rmse", "mae")
    msgspec.convert(
        [scores["coverage"], *(each[name] for each in (scores, no_skill) for name in names)], list[float]
    )
    if card.target.labels and np.shape(scores["confusion"]) != (len(card.target.labels),) * 2:
        raise ValueError(say("the target does not match the arrays"))


def _check_rows(contents: Contents, forecaster: Forecaster) -> None:
    stored = np.array(contents.check_rows.outputs)
    found = check_outputs(forecaster, np.array(contents.check_rows.inputs))
    shape = (len(stored), len(contents.card.target.labels) or 3)
    if not found.shape == stored.shape == shape or not np.allclose(
        found, stored, 1e-6, 1e-9 * np.abs(stored).max()
    ):
        raise ValueError(say("its check rows no longer give the stored forecasts"))

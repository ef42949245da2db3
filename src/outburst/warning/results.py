"""A face's warning as JSON. The structures double as its schema."""

from datetime import date
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from outburst.cycles.results import Colour, FaceEntry
from outburst.warning.forecasts import FaceForecast
from outburst.warning.inputs import KnownValue, Origin
from outburst.warning.signs import SignColour
from outburst.warning.warner import FaceWarning


class SignEntry(Struct):
    """``ours`` says that the threshold is this program's, and not a regulation's."""

    code: str
    colour: SignColour
    message: str
    ours: bool


class KnownEntry(Struct):
    """``name`` says which stretch, unit, test or sensor of its ``source`` gave the value."""

    value: float
    source: Origin
    name: str
    date: date | None
    age_days: int | None
    residual: bool


class ForecastEntry(Struct):
    """An input that is not known is null, and so are the figures then."""

    model: str
    simulated: bool
    warning: Colour
    chance: float | None
    prediction: float | str | None
    if_outburst: dict[str, float] | None
    inputs: dict[str, KnownEntry | None]


class WarnedFace(FaceEntry, kw_only=True, gc=False):
    """``signs`` has the worst first."""

    signs: list[SignEntry]
    forecast: ForecastEntry | UnsetType = UNSET


def warning_fields(warning: FaceWarning) -> dict[str, Any]:
    return {
        "warning": warning.colour or UNSET,
        "signs": [SignEntry(each.code, each.colour, str(each.message), each.ours) for each in warning.signs],
        "forecast": _forecast(warning.forecast) if warning.forecast else UNSET,
    }


def age_in_days(value: KnownValue, forecast: FaceForecast) -> int | None:
    at = forecast.moment.at
    return max((at.date() - value.day).days, 0) if at and value.day else None


def _forecast(forecast: FaceForecast) -> ForecastEntry:
    model, sizes = forecast.model, forecast.if_outburst
    inputs = {
        quantity.name: each
        and KnownEntry(
            each.value, each.origin, str(each.name), each.day, age_in_days(each, forecast), each.residual
        )
        for quantity, each in zip(model.card.inputs, forecast.inputs, strict=True)
    }
    return ForecastEntry(
        model.id,
        model.card.provenance.simulated,
        forecast.colour,  # type: ignore[arg-type]
        forecast.chance,
        forecast.estimate,
        dict(zip(("prediction", "lower", "upper"), sizes, strict=True)) if sizes else None,
        inputs,
    )

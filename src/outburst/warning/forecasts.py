"""A model's forecasts from what is known of some faces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Mask
from outburst.assessment.alarm import threshold_of
from outburst.assessment.derived import DRAINED
from outburst.assessment.outlook import Outlook, outlook_of
from outburst.assessment.warning import AMBER, RED, WARNINGS, colours
from outburst.catalogue import understand
from outburst.language import say
from outburst.model import Model
from outburst.model.schema import Input
from outburst.records.notices import Notice
from outburst.warning.inputs import SLOPE, Known, KnownValue
from outburst.warning.moments import Moment


@dataclass(frozen=True)
class FaceForecast:
    """``inputs`` go with the model's, and are ``None`` where nothing is known. Then there are no figures.

    ``chance`` is that of reaching the alarm threshold. ``estimate`` is an amount, or a level's label.
    ``if_outburst`` is the median size of one, and the ends of its range.
    """

    model: Model
    moment: Moment
    inputs: tuple[KnownValue | None, ...]
    colour: str
    reasons: tuple[Notice, ...]
    chance: float | None = None
    estimate: float | str | None = None
    if_outburst: tuple[float, ...] | None = None


def takes_residual(quantity: Input) -> bool:
    """A model takes original values, unless its column was headed as residual."""
    return quantity.key in DRAINED and understand(quantity.header).residual


def value_for(model: Model, quantity: Input, known: Known) -> KnownValue | None:
    # A model that was given its slopes ready-made knows neither their window nor their unit.
    if quantity.labels or (quantity.key == SLOPE and model.slope is None):
        return None
    return known.get((quantity.name, takes_residual(quantity)))


def forecasts(
    model: Model, cases: Sequence[tuple[Moment, Known]], alarm_at: str | float | None = None
) -> list[FaceForecast]:
    if not cases:
        return []
    inputs = [tuple(value_for(model, each, known) for each in model.card.inputs) for _, known in cases]
    X = np.array([[each.value if each else np.nan for each in row] for row in inputs])
    outlook = outlook_of(model, _at_their_mildest(model, X), threshold_of(model.card, alarm_at))
    codes, complete = colours(np.zeros(len(X), np.int64), outlook.reasons), ~np.isnan(X).any(axis=1)
    found = []
    for row, (moment, known) in enumerate(cases):
        doubts = list(_doubts(model, inputs[row], known))
        reasons = _reasons(outlook, row, complete)
        reached = any(each.code == "forecast_reaches" for each in reasons)
        colour = WARNINGS[RED if reached else AMBER if doubts else codes[row]]
        ordered = (*reasons[:1], *doubts, *reasons[1:]) if reached else (*doubts, *reasons)
        figures = _figures(outlook, row) if complete[row] else ()
        found.append(FaceForecast(model, moment, inputs[row], colour, ordered, *figures))
    return found


def _at_their_mildest(model: Model, X: Floats) -> Floats:
    """A gap is amber, and red only if the known inputs suffice for that.

    At its worst value, every face without its geology would be red, and red would come to mean nothing.
    """
    low, high, directions = model.forecaster.low, model.forecaster.high, model.forecaster.directions
    mildest = np.select([directions > 0, directions < 0], [low, high], (low + high) / 2)
    return np.where(np.isnan(X), mildest, X)


def _reasons(outlook: Outlook, row: int, complete: Mask) -> list[Notice]:
    return [
        Notice(each.code, "informs", each.at(row).message)
        for each in outlook.reasons
        if each.rows[row] and (complete[row] or each.code != "range_reaches")
    ]


def _doubts(model: Model, inputs: Sequence[KnownValue | None], known: Known) -> Iterator[Notice]:
    pairs = list(zip(model.card.inputs, inputs, strict=True))
    if missing := [quantity.title for quantity, each in pairs if each is None]:
        message = say("No forecast: the model lacks {inputs} for this ground.", inputs=missing)
        yield Notice("input_missing", "informs", message)
    for quantity, each in pairs:
        other = known.get((quantity.name, not takes_residual(quantity)))
        if other and (each is None or (other.residual and other.value > each.value)):
            message = (
                say("The model takes the original {name}, so the residual {value} is not used.")
                if other.residual
                else say("The model takes the residual {name}, so the original {value} is not used.")
            )
            values = {"name": quantity.title, "value": f"{other.value:.4g} {quantity.unit}"}
            yield Notice("other_stage", "informs", say(message.template, **values))
        if each and each.unsure:
            yield Notice(
                "doubtful", "informs", say("{name} may be worse than is known.", name=quantity.title)
            )


def _figures(outlook: Outlook, row: int) -> tuple:
    estimate, labels = float(outlook.forecast.estimate[row]), outlook.model.card.target.labels
    return (
        float(outlook.signal.chance[row]) if outlook.signal else None,
        labels[int(estimate)] if labels else estimate,
        None if outlook.if_outburst is None else tuple(outlook.if_outburst[row].tolist()),
    )

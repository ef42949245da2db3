"""What a model says of some rows, and every reason to doubt it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from outburst import catalogue
from outburst.arrays import Floats, Mask
from outburst.assessment.alarm import Signal, signal_of, threshold_name
from outburst.assessment.reasons import Reason
from outburst.language import say
from outburst.model import Model
from outburst.predictors.forecaster import Forecast


@dataclass(frozen=True)
class Outlook:
    """``gaps`` and ``outside`` have one column for each input."""

    model: Model
    X: Floats
    threshold: float
    forecast: Forecast
    signal: Signal | None
    gaps: Mask
    outside: Mask
    reasons: list[Reason]

    @cached_property
    def if_outburst(self) -> Floats | None:
        """An outburst's size, and the lower and upper end of its range. ``None`` with too few outbursts."""
        return self.model.if_outburst(self.X, self.forecast.estimate)


def outlook_of(model: Model, X: Floats, threshold: float = 0.0) -> Outlook:
    card, forecaster = model.card, model.forecaster
    forecast = model.forecast_values(X)
    signal = signal_of(card, forecaster, forecast, threshold)
    gaps, under, over = np.isnan(X), forecaster.low > X, forecaster.high < X
    reasons = _model_reasons(model, signal, threshold, len(X))
    for place in np.flatnonzero((gaps | under | over).any(axis=0)):
        reasons += _input_reasons(model, int(place), X[:, place], under[:, place], over[:, place])
    return Outlook(
        model, X, threshold, forecast, signal, gaps, under | over, [r for r in reasons if r.rows.any()]
    )


def _model_reasons(model: Model, signal: Signal | None, threshold: float, count: int) -> list[Reason]:
    target, everywhere, reasons = model.card.target, np.ones(count, dtype=bool), []
    if signal:
        name = threshold_name(target, threshold)
        near = signal.within_range & ~signal.reached
        reasons += [
            Reason(
                "forecast_reaches",
                say("The forecast reaches the alarm threshold ({name}).", name=name),
                signal.reached,
            ),
            Reason("range_reaches", say("The range reaches the alarm threshold ({name}).", name=name), near),
            Reason(
                "range_reaches",
                say("Past cases reached the alarm threshold ({name}) at forecasts this low.", name=name),
                signal.watched & ~signal.within_range & ~signal.reached,
            ),
        ]
    return reasons + [
        Reason(each.code, each.message, everywhere) for each in model.cautions if each.bars_green
    ]


def _input_reasons(model: Model, place: int, values: Floats, under: Mask, over: Mask) -> list[Reason]:
    quantity, forecaster = model.card.inputs[place], model.forecaster
    favourable = np.zeros(len(values), dtype=bool)
    if forecaster.certified and quantity.direction:
        # A certified forecast can only fall on that side, so it is doubted only if the reading is odd too.
        usual = catalogue.INDICATORS[quantity.key].usual if quantity.key else None
        low, high = usual or (-np.inf, np.inf)
        favourable = under & (values >= low) if quantity.direction > 0 else over & (values <= high)
    trained = {
        "name": quantity.title,
        "low": float(forecaster.low[place]),
        "high": float(forecaster.high[place]),
    }
    return [
        Reason(
            "input_missing",
            say("No value for {name}: assessed at its worst trained value.", name=quantity.title),
            np.isnan(values),
        ),
        Reason(
            "outside_range",
            say("Outside the training range: {name} ({low} to {high}).", **trained),
            (under | over) & ~favourable,
        ),
        Reason(
            "milder_than_training",
            say("Milder than any training row: {name} ({low} to {high}).", **trained),
            favourable,
        ),
    ]

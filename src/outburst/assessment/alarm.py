"""Whether a forecast, or its range, reaches the alarm threshold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Mask
from outburst.catalogue import INDICATORS
from outburst.errors import InputError
from outburst.language import Setting, Text, say
from outburst.model.cautions import MISS_RATE
from outburst.model.labels import folded
from outburst.model.schema import QUIET_LEVEL_UNKNOWN, Card, Target
from outburst.predictors.forecaster import Forecast, Forecaster, at_least_each_level
from outburst.reading.cells import Form, parse_cell


@dataclass(frozen=True)
class Signal:
    """``chance`` is the probability of reaching the threshold.

    A row is ``watched`` where more than one past outburst in twenty of that size had no higher a forecast.
    """

    chance: Floats
    reached: Mask
    within_range: Mask
    watched: Mask


def threshold_of(card: Card, alarm_at: str | float | None) -> float:
    """An amount or a level's rank. Zero stands for any outburst at all."""
    target = card.target
    if alarm_at is None:
        # The lowest level may be the quiet one, so until the mine says, a higher one raises the alarm.
        return 1.0 if card.noted(QUIET_LEVEL_UNKNOWN) else 0.0
    if not target.about_outbursts:
        raise InputError(
            say("This model forecasts {target}, so it has no outburst alarm to set.", target=target.title)
        )
    if target.labels:
        known, wanted = [folded(label) for label in target.labels], folded(str(alarm_at)).removesuffix(".0")
        if wanted not in known[target.quiet :]:
            raise InputError(
                say(
                    "{setting} must be one of: {labels}.",
                    labels=target.labels[target.quiet :],
                    setting=Setting("alarm_at"),
                )
            )
        return float(known.index(wanted))
    written = parse_cell(str(alarm_at), INDICATORS.get(target.name))
    amount = written.low if written.form in (Form.PLAIN, Form.REWRITTEN) else math.nan
    if not 0 <= amount < math.inf:
        raise InputError(
            say(
                '{setting} must be an amount of 0 or more, not "{text}".',
                text=alarm_at,
                setting=Setting("alarm_at"),
            )
        )
    return amount


def threshold_name(target: Target, threshold: float) -> Text:
    if not threshold:
        return say("any outburst")
    size = target.labels[int(threshold)] if target.labels else f"{threshold:g} {target.unit}".strip()
    return say("{size} or more", size=size)


def output_of(forecast: Forecast) -> Floats:
    """Amounts, or one probability a level."""
    return forecast.estimate if forecast.probabilities is None else forecast.probabilities


def chances(forecaster: Forecaster, estimate: Floats, quiet: bool) -> Floats:
    """The probability of reaching each level above the lowest; for an amount with zeros, of any outburst."""
    if estimate.ndim == 2:
        return at_least_each_level(estimate)[:, 1:]
    if quiet and forecaster.ranges:
        return forecaster.ranges.occurrence(estimate)[:, None]
    return np.empty((len(estimate), 0))


def signal_of(card: Card, forecaster: Forecaster, forecast: Forecast, threshold: float) -> Signal | None:
    """``None`` if the model cannot judge the threshold: it never saw a quiet face, or has another target."""
    target, estimate = card.target, forecast.estimate
    if not target.about_outbursts or not (threshold or target.quiet):
        return None
    if threshold and forecaster.ranges:
        return Signal(
            forecaster.ranges.at_least(estimate, threshold),
            estimate >= threshold,
            forecast.upper >= threshold,
            estimate >= _watched_estimate(card.validation.watch_amounts, threshold),
        )
    rank = max(int(threshold), 1)
    chance = chances(forecaster, output_of(forecast), target.quiet)[:, rank - 1]
    # A mean above zero is no forecast of an outburst, so amounts go by the chance alone.
    reached = (chance >= 0.5) | (estimate >= rank if target.labels else False)
    upper_reaches = forecast.upper >= rank if target.labels else chance >= MISS_RATE
    return Signal(chance, reached, upper_reaches, chance >= card.validation.watch_from[rank - 1])


def _watched_estimate(watched: Sequence[tuple[float, float]], threshold: float) -> float:
    """That of the nearest amount at or under the threshold. Past the largest event, only the range speaks."""
    if not watched or threshold > watched[-1][0]:
        return math.inf
    return max((estimate for amount, estimate in watched if amount <= threshold), default=watched[0][1])

"""How a model responds to its inputs: importance, response curves and a risk map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.assessment.alarm import chances, signal_of, threshold_name
from outburst.assessment.contributions import importance
from outburst.language import Text, say
from outburst.model import Model
from outburst.predictors.forecaster import Forecast
from outburst.rules import Rulebook
from outburst.rules.book import Rule, Sliding

CURVE_POINTS, MAP_POINTS, MOST_CURVES = 25, 24, 8
LimitLine = tuple[int, float, Rule]


@dataclass(frozen=True)
class ExplainedOutput:
    """One number to explain: the amount, or for levels the probability of reaching the alarm level."""

    model: Model
    threshold: float = 0.0

    @property
    def rank(self) -> int:
        return max(int(self.threshold), 1)

    @property
    def title(self) -> Text:
        target = self.model.card.target
        if target.labels:
            return say("Probability of {event}", event=threshold_name(target, self.rank))
        return say("{name} ({unit})", name=target.title, unit=target.unit) if target.unit else target.title

    def __call__(self, X: Floats) -> Floats:
        estimate = self.model.forecaster.estimate(X)
        return (
            chances(self.model.forecaster, estimate, False)[:, self.rank - 1]
            if estimate.ndim == 2
            else estimate
        )

    def cases(self, most: int) -> Floats:
        """Past cases spread evenly over the outcomes, with gaps at the median."""
        cases = self.model.card.cases
        ranked = np.argsort(cases.outcomes, kind="stable")
        count = min(most, len(ranked))
        X = np.array(
            [
                cases.inputs[place]
                for place in ranked[((np.arange(count) + 0.5) * len(ranked) / count).astype(int)]
            ],
            dtype=float,
        )
        return (
            np.where(np.isnan(X), np.ma.median(np.ma.masked_invalid(X), axis=0).filled(0), X)
            if np.isnan(X).any()
            else X
        )


@dataclass(frozen=True)
class Curve:
    """One input over its training range, with the others held at their medians."""

    place: int
    values: Floats
    forecast: Forecast


@dataclass(frozen=True)
class RiskMap:
    """``risk[j, i]`` belongs to ``x[i]`` and ``y[j]``. ``lines`` are (axis, limit, rule)."""

    places: tuple[int, int]
    x: Floats
    y: Floats
    risk: Floats
    title: Text
    is_probability: bool
    lines: list[LimitLine]
    point: Floats | None


@dataclass(frozen=True)
class Behaviour:
    importance: Floats
    curves: list[Curve]
    risk_map: RiskMap | None

    def to_json(self, model: Model) -> dict[str, Any]:
        names = [quantity.name for quantity in model.card.inputs]
        curves = {
            names[curve.place]: {
                "values": curve.values.tolist(),
                **{name: getattr(curve.forecast, name).tolist() for name in ("estimate", "lower", "upper")},
            }
            for curve in self.curves
        }
        return {"importance": dict(zip(names, self.importance.tolist(), strict=True)), "curves": curves}


def behaviour_of(output: ExplainedOutput, rules: Rulebook, row: Floats | None = None) -> Behaviour:
    cases, forecaster = output.cases(200), output.model.forecaster
    shares, typical = importance(output, cases), np.median(cases, axis=0)
    kept = forecaster.predictor.columns_kept(len(shares))
    ranked = np.array(
        [
            place
            for place in np.argsort(-shares, kind="stable")
            if place in kept and forecaster.high[place] > forecaster.low[place]
        ],
        dtype=np.int64,
    )
    curves = []
    for place in ranked[:MOST_CURVES].tolist():
        X = np.tile(typical, (CURVE_POINTS, 1))
        X[:, place] = np.linspace(forecaster.low[place], forecaster.high[place], CURVE_POINTS)
        curves.append(Curve(place, X[:, place], output.model.forecast_values(X)))
    return Behaviour(shares, curves, _risk_map(output, rules, ranked, typical, row))


def limit_lines(rules: Rulebook, keys: Sequence[str | None]) -> list[LimitLine]:
    """The criteria that are a straight line on a chart of the readings ``keys``."""
    return [
        (keys.index(key), limit, rule)
        for rule in rules.rules
        for key, _, limit in rule.criterion.limits()
        if key in keys and len(rule.criterion.limits()) == 1 and not isinstance(limit, Sliding)
    ]


def _risk_map(
    output: ExplainedOutput, rules: Rulebook, ranked: Ints, typical: Floats, row: Floats | None
) -> RiskMap | None:
    model, forecaster = output.model, output.model.forecaster
    keys = [quantity.key for quantity in model.card.inputs]
    # Gas pressure and content come first, since drainage can change them.
    chosen = sorted(
        ranked.tolist(), key=lambda place: {"gas_pressure": 0, "gas_content": 1}.get(keys[place] or "", 2)
    )[:2]
    if len(chosen) < 2:
        return None
    lines = limit_lines(rules, [keys[place] for place in chosen])
    point = None if row is None or np.isnan(row[chosen]).any() else row[chosen]
    axes = []
    for axis, place in enumerate(chosen):
        reach = [forecaster.low[place], forecaster.high[place], *([] if point is None else [point[axis]])]
        axes.append(np.linspace(min(reach), max(reach), MAP_POINTS))
    X = np.tile(typical if row is None else row, (MAP_POINTS**2, 1))
    X[:, chosen] = np.column_stack([grid.ravel() for grid in np.meshgrid(*axes)])
    signal = signal_of(model.card, forecaster, model.forecast_values(X), output.threshold)
    title = (
        say("Probability of {event}", event=threshold_name(model.card.target, output.threshold))
        if signal
        else output.title
    )
    risk = (signal.chance if signal else output(X)).reshape(MAP_POINTS, -1)
    visible = [line for line in lines if axes[line[0]][0] <= line[1] <= axes[line[0]][-1]]
    return RiskMap(
        (chosen[0], chosen[1]),
        axes[0],
        axes[1],
        risk,
        title,
        bool(signal or model.card.target.labels),
        visible,
        point,
    )

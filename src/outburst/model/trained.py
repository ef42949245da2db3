"""A trained model: a forecaster, and the card that says what its columns are."""

import json
import os
from dataclasses import dataclass, field
from functools import cached_property, partial
from hashlib import sha256
from typing import Any

import msgspec
import numpy as np

from outburst.arrays import Floats
from outburst.catalogue import understand
from outburst.errors import InputError
from outburst.files import replacing
from outburst.language import say
from outburst.model.cautions import Caution, cautions_of
from outburst.model.certificate import with_certificate
from outburst.model.inputs import check_remembered_units, input_values
from outburst.model.schema import FORMAT, VERSION, Card, CheckRows, Contents, Input, Slope
from outburst.predictors.forecaster import Forecast, Forecaster
from outburst.predictors.storage import to_data
from outburst.reading import ReadOptions, Table, read_records
from outburst.reading.records import are_files

CONFIDENCE = 0.9
# Nine errors reach a 90% range, and fitting its scale and centre uses up three more.
OUTBURSTS_FOR_SIZE = 12
LIMIT_MB = 100
ROWS_AT_ONCE, MOST_THREADS = 20_000, 8


@dataclass(frozen=True, eq=False)
class Model:
    """Predicts from a table, a data frame or a list of dictionaries, matching columns by name.

    A row with a gap is assessed at the missing indicator's worst trained value.
    """

    card: Card
    forecaster: Forecaster
    checksum: str = ""
    content: bytes = field(default=b"", repr=False)

    @classmethod
    def sealed(cls, card: Card, forecaster: Forecaster) -> "Model":
        """The model with its file's content, from which its id derives."""
        card = with_certificate(card, forecaster)
        # Past cases, and two rows beyond the training range.
        cases = np.array(card.cases.inputs[:8], dtype=float)
        span = forecaster.high - forecaster.low
        rows = np.vstack(
            [forecaster.low - span, forecaster.high + span, np.where(np.isnan(cases), forecaster.low, cases)]
        )
        checks = CheckRows(inputs=rows.tolist(), outputs=check_outputs(forecaster, rows).tolist())
        contents = Contents(
            format=FORMAT, version=VERSION, card=card, forecaster=to_data(forecaster), check_rows=checks
        )
        data = msgspec.to_builtins(contents)
        digest = checksum_of(data)
        content = msgspec.json.encode(data | {"checksum": digest})
        if len(content) > LIMIT_MB * 2**20:
            raise InputError(say("The model would exceed {limit} MB. Choose another method.", limit=LIMIT_MB))
        return cls(card, forecaster, digest, content)

    @property
    def id(self) -> str:
        return self.checksum[:12]

    @property
    def inputs_kept(self) -> list[Input]:
        """The inputs that the forecast depends on. Stacking's grey selection may drop some."""
        inputs = self.card.inputs
        return [inputs[place] for place in self.forecaster.predictor.columns_kept(len(inputs))]

    @property
    def slope(self) -> Slope | None:
        return self.card.slope

    @property
    def confidence(self) -> float:
        """The level of the ranges: 90%, or as much as the training rows allow."""
        return usable_confidence(self.forecaster)

    @cached_property
    def cautions(self) -> list[Caution]:
        return cautions_of(self.card, self.forecaster)

    @property
    def sizes_outbursts(self) -> bool:
        """Whether the model has seen enough outbursts to say how large one would be."""
        return self.forecaster.ranges is not None and self.card.validation.outbursts >= OUTBURSTS_FOR_SIZE

    def if_outburst(self, X: Floats, estimate: Floats) -> Floats | None:
        """For rows and their ``estimate``: an outburst's median size and its 90% range, shape (rows, 3)."""
        ranges = self.forecaster.ranges
        if ranges is None or not self.sizes_outbursts:
            return None
        sizes, gaps = ranges.given_occurrence(estimate, CONFIDENCE), np.isnan(X).any(axis=1)
        if gaps.any():
            sizes[gaps, 1] = ranges.given_occurrence(self.forecaster.mildest(X[gaps]), CONFIDENCE)[:, 1]
        return sizes

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as file:
            file.write(self.content)

    def read(self, data: Any, options: ReadOptions | None = None, strict: bool = True) -> Table:
        """A file or records, read with the mapping that the model was trained with."""
        if isinstance(data, Table):
            return data
        options = options or ReadOptions()
        # An input known only by its header is read as written, so a strange unit there is no question.
        meanings = {each.header: understand(each.header) for each in self.card.inputs if each.key is None}
        as_written = {
            name: it.indicator.unit for name, it in meanings.items() if it.indicator and it.foreign_unit
        }
        more: dict[str, Any] = {
            "remembered": self._as_in_training() | self.card.mapping,
            "remembered_units": as_written | self.card.units,
            "strict": strict,
        }
        if are_files(data):
            table = options.read(data, **more)
        else:
            table = read_records(data, mapping=options.mapping, units=options.units, **more)
        check_remembered_units(self.card, table, options)
        return table

    def _as_in_training(self) -> dict[str, str]:
        """The meanings of inputs whose headers the catalogue now finds ambiguous, or takes for the target."""
        mapping = {}
        for each in self.card.inputs:
            meaning = understand(each.header)
            if meaning.candidates or (meaning.indicator and meaning.indicator.key == self.card.target.key):
                mapping[each.header] = each.key or "ignore"
        return mapping

    def forecast(self, data: Any, confidence: float | None = None) -> Forecast:
        return self.forecast_values(input_values(self.card.inputs, self.read(data)), confidence)

    def forecast_values(self, X: Floats, confidence: float | None = None) -> Forecast:
        """From one column for each input. Long tables go in blocks, on all cores."""
        forecast = partial(
            self.forecaster.forecast, confidence=self.confidence if confidence is None else confidence
        )
        if len(X) <= ROWS_AT_ONCE:
            return forecast(X)
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as threads:
            blocks = list(threads.map(forecast, np.array_split(X, len(X) // ROWS_AT_ONCE + 1)))
        parts = {name: [vars(block)[name] for block in blocks] for name in vars(blocks[0])}
        return Forecast(**{name: np.concatenate(each) for name, each in parts.items() if each[0] is not None})

    def predict(self, data: Any) -> Any:
        """The amount, or the user's own label for the most probable level."""
        estimate = self.forecast(data).estimate
        return self._labels(estimate) if self.card.target.labels else estimate

    def predict_interval(self, data: Any, confidence: float = CONFIDENCE) -> Any:
        """The lower and upper end of each row's range, shape (rows, 2)."""
        forecast = self.forecast(data, confidence)
        ends = np.column_stack([forecast.lower, forecast.upper])
        return self._labels(ends) if self.card.target.labels else ends

    def predict_if_outburst(self, data: Any) -> Floats | None:
        """As ``if_outburst``, from a table. ``None`` for levels, or with too few outbursts in training."""
        X = input_values(self.card.inputs, self.read(data))
        return self.if_outburst(X, self.forecast_values(X).estimate)

    def predict_proba(self, data: Any) -> Floats:
        """The probability of each level in ``card.target.labels``, from low to high."""
        probabilities = self.forecast(data).probabilities
        if probabilities is None:
            raise InputError(say("This model forecasts an amount, not levels."))
        return probabilities

    def _labels(self, ranks: Any) -> Any:
        target = self.card.target
        return np.array([target.label(rank) for rank in range(len(target.labels))])[ranks.astype(int)]


def usable_confidence(forecaster: Forecaster) -> float:
    return min(CONFIDENCE, forecaster.ranges.reachable_confidence) if forecaster.ranges else CONFIDENCE


def check_outputs(forecaster: Forecaster, rows: Floats) -> Floats:
    """What is stored for the check rows, and predicted again on loading."""
    forecast = forecaster.forecast(rows, usable_confidence(forecaster))
    if forecast.probabilities is not None:
        return forecast.probabilities
    return np.column_stack([forecast.estimate, forecast.lower, forecast.upper])


def checksum_of(data: dict[str, Any]) -> str:
    """Taken over the values, so that other line ends or indentation do not count as an edit."""
    return sha256(
        json.dumps(data, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()
    ).hexdigest()

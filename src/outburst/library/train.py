"""``outburst.train``."""

import os
from typing import Any

import polars as pl

from outburst.learning.registry import METHODS
from outburst.library.keywords import FitKeywords, Rules, parse, take_series
from outburst.library.result import Result
from outburst.model import Model
from outburst.progress import Progress, silent
from outburst.report.document import Document
from outburst.report.training import training_document
from outburst.training.questions import Ask
from outburst.workflows import train as workflow


class TrainingResult(Result[workflow.Training]):
    """The frame has the held-out scores of the model, and those of no skill."""

    @property
    def model(self) -> Model:
        return self.details.model

    @property
    def questions(self) -> list[dict[str, Any]]:
        """What training needed to know about the outcomes, and was not told."""
        return [question.to_json() for question in self.details.records.questions]

    def to_json(self) -> dict[str, Any]:
        return self.details.to_json()

    def to_frame(self) -> pl.DataFrame:
        card = self.model.card
        scores = {card.provenance.method: card.validation.scores, "no-skill": card.validation.no_skill}
        return pl.json_normalize([{"method": name} | each for name, each in scores.items()])

    def save(self, path: str | os.PathLike[str]) -> None:
        """The model file."""
        self.model.save(path)

    def document(self) -> Document:
        return training_document(self.details)


def train(
    data: Any,
    *,
    method: str = METHODS[0],
    group: str | None = None,
    rules: Rules = None,
    progress: Progress = silent,
    ask: Ask | None = None,
    **keywords: Any,
) -> TrainingResult:
    """Fit a model to past records: a file, a data frame, or a list of either.

    The keywords are those of ``check``, with ``target``, ``columns``, ``direction``, ``order``,
    ``no_outburst``, ``blank_outcome``, ``param``, ``seed`` and ``series``. ``group`` names a column whose
    groups are held out whole.

    ``ask`` is called with each open question about the outcomes, and returns one of its ``answers``.
    """
    series = take_series(keywords)
    options = parse(FitKeywords, keywords)
    fitting, reading, site = options.fitting(), options.reading(), options.site(rules)
    return TrainingResult(
        workflow.train(data, method, fitting, reading, site, series, progress, group=group, ask=ask)
    )

"""``outburst.reproduce``."""

from typing import Any

import polars as pl

from outburst.errors import InputError
from outburst.evaluation.standings import NO_SKILL
from outburst.language import say
from outburst.library.keywords import FitKeywords, parse
from outburst.library.result import Result
from outburst.library.score_tables import score_frame
from outburst.papers.pinn_protocol import FirstPaper, reproduce_pinn
from outburst.papers.pinn_report import first_paper_document
from outburst.papers.stacking_protocol import SecondPaper, reproduce_stacking
from outburst.papers.stacking_report import second_paper_document
from outburst.progress import Progress, silent
from outburst.report.document import Document


class FirstPaperResult(Result[FirstPaper]):
    """The frame has each model's scores on the test rows."""

    def to_json(self) -> dict[str, Any]:
        return self.details.to_json()

    def to_frame(self) -> pl.DataFrame:
        rows = [
            {
                "method": name,
                **each.test,
                "training_r2": each.training["r2"],
                "violation_rate": each.violation_rate,
            }
            for name, each in self.details.methods.items()
        ]
        return score_frame([*rows, {"method": NO_SKILL, **self.details.no_skill}])

    def document(self) -> Document:
        return first_paper_document(self.details)


class SecondPaperResult(Result[SecondPaper]):
    """The frame has each model's scores in each order of steps."""

    def to_json(self) -> dict[str, Any]:
        return self.details.to_json()

    def to_frame(self) -> pl.DataFrame:
        rows = [
            {"order": order, "method": name, "test_rows": len(run.observed), **scores}
            for order, run in self.details.runs.items()
            for name, scores in run.scores.items()
        ]
        no_skill = {"order": "leak_free", "method": NO_SKILL, "test_rows": len(self.details.records.y)}
        return score_frame([*rows, no_skill | self.details.no_skill])

    def document(self) -> Document:
        return second_paper_document(self.details)


def reproduce(
    paper: str, data: Any = None, *, progress: Progress = silent, **keywords: Any
) -> FirstPaperResult | SecondPaperResult:
    """Run the protocol of the paper ``"pinn"`` or ``"stacking"`` on a file or a data frame.

    Without ``data``, it runs on simulated records of that paper's shape. The keywords are those of ``train``
    that concern reading and fitting.
    """
    options = parse(FitKeywords, keywords)
    fitting, reading = options.fitting(), options.reading()
    if not isinstance(paper, str) or paper not in ("pinn", "stacking"):
        raise InputError(say('Name the paper first: reproduce("pinn", data) or reproduce("stacking", data).'))
    if paper == "pinn":
        return FirstPaperResult(reproduce_pinn(data, fitting, reading, progress))
    return SecondPaperResult(reproduce_stacking(data, fitting, reading, progress))

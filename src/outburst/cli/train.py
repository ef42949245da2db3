"""``train`` and ``score``."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from outburst.cli.options import (
    FILE,
    FILES,
    FITTING,
    GROUPING,
    MODEL,
    MODEL_HELP,
    OUTPUT,
    READING,
    RECORDS_HELP,
    REPORT,
    RULES,
    SERIES,
    SITE,
    TABLE_HELP,
    command,
    destination,
    option,
    protect,
)
from outburst.cli.output import Output
from outburst.language import say
from outburst.learning.registry import METHODS
from outburst.report.escaping import printable

if TYPE_CHECKING:
    from outburst.training.questions import OutcomeQuestion


@command(say("Fit a model to past records."), GROUPING, FITTING, READING, SITE, file=RECORDS_HELP)
@FILES
@option("--method", say("One of: {methods}.", methods=METHODS), "NAME", default=METHODS[0])
@destination("--out", say("Write the model here."), ".json", default="model.json")
@REPORT
@RULES
@SERIES
@OUTPUT
def train(files: tuple[Path, ...], out: Path, report: Path | None, output: Output, **keywords: Any) -> None:
    from outburst.library.train import train

    protect([out, report], [*files], keywords)
    with output.progress() as progress:
        result = train(files, progress=progress, ask=_ask if output.can_ask else None, **keywords)
    output.deliver(result, report, out)


def _ask(question: "OutcomeQuestion") -> str:
    """No answer is offered as the default: only the mine knows."""
    lines = [
        question.text,
        *(f"  {number}. {words}" for number, words in enumerate(question.answers.values(), 1)),
    ]
    click.echo("\n".join(printable(str(line)) for line in lines), err=True)
    chosen = click.prompt(str(say("Your answer")), type=click.IntRange(1, len(question.answers)), err=True)
    return list(question.answers)[chosen - 1]


@command(say("Test a saved model on newer outcomes."), READING, SITE, model=MODEL_HELP, file=TABLE_HELP)
@MODEL
@FILE
@REPORT
@RULES
@SERIES
@OUTPUT
def score(model: Path, file: Path, report: Path | None, output: Output, **keywords: Any) -> None:
    from outburst.library.score import score

    protect([report], [model, file], keywords)
    output.deliver(score(model, file, **keywords), report)

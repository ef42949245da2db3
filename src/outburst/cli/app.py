"""The list of commands."""

from typing import Annotated

import typer

from outburst import __version__
from outburst.cli.assess import check, explain, predict
from outburst.cli.demo import demo
from outburst.cli.groups import with_groups
from outburst.cli.inspect import inspect
from outburst.cli.options import option
from outburst.cli.output import Language
from outburst.cli.train import score, train
from outburst.language import say

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

COMMANDS = [
    (demo, say("Train and forecast on a simulated example, and write its sheets as templates.")),
    (inspect, say("Show how a file is understood.")),
    (check, say("Apply the statutory criteria. Needs no model.")),
    (train, say("Fit a model to past records.")),
    (predict, say("Forecast new faces, with a verdict and a warning for each.")),
    (explain, say("Show why a forecast is what it is, and what would have to change.")),
    (score, say("Test a saved model on newer outcomes.")),
]
for command, summary in COMMANDS:
    app.command(command.__name__, help=str(summary), short_help=str(summary))(with_groups(command))


@app.callback(
    invoke_without_command=True,
    help=str(
        say("Forecast coal and gas outbursts from a mine's own records, beside the statutory criteria.")
    ),
)
def _start(
    context: typer.Context,
    version: Annotated[bool, option("--version", say("Print the version."))] = False,
    language: Language = None,
) -> None:
    if context.invoked_subcommand is None:
        print(f"outburst {__version__}" if version else context.get_help())

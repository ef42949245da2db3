"""The list of commands."""

from collections.abc import Callable

import click

from outburst import __version__
from outburst.cli.assess import check, explain, predict
from outburst.cli.compare import compare
from outburst.cli.declaring import command_from
from outburst.cli.demo import demo
from outburst.cli.inspect import inspect
from outburst.cli.output import LANGUAGE_HELP
from outburst.cli.reproduce import reproduce
from outburst.cli.serve import serve
from outburst.cli.train import score, train
from outburst.cli.watch import watch
from outburst.language import LANGUAGES, Message, say

COMMANDS: list[tuple[Callable[..., None], Message]] = [
    (demo, say("Train and forecast on a simulated example, and write its sheets as templates.")),
    (inspect, say("Show how a file is understood.")),
    (check, say("Apply the statutory criteria. Needs no model.")),
    (train, say("Fit a model to past records.")),
    (predict, say("Forecast new faces, with a verdict and a warning for each.")),
    (explain, say("Show why a forecast is what it is, and what would have to change.")),
    (compare, say("Score every method on identical folds.")),
    (score, say("Test a saved model on newer outcomes.")),
    (watch, say("Replay or follow a methane sensor, with alarms and trend warnings.")),
    (reproduce, say("Run either paper's own protocol, on your records or on simulated ones.")),
    (serve, say("Start the web app and the HTTP API on this computer.")),
]
app = click.Group(
    commands=[command_from(*command) for command in COMMANDS],
    params=[
        click.Option(["--lang"], type=click.Choice(LANGUAGES), expose_value=False, help=str(LANGUAGE_HELP))
    ],
    help=str(
        say("Forecast coal and gas outbursts from a mine's own records, beside the statutory criteria.")
    ),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
click.version_option(__version__, message="outburst %(version)s", help=str(say("Print the version.")))(app)

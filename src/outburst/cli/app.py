"""The list of commands."""

import click

from outburst import __version__
from outburst.cli.assess import check, explain, predict
from outburst.cli.compare import compare
from outburst.cli.demo import demo
from outburst.cli.inspect import inspect
from outburst.cli.ledger import ledger
from outburst.cli.options import LANGUAGE
from outburst.cli.region import region
from outburst.cli.reproduce import reproduce
from outburst.cli.restore import restore
from outburst.cli.serve import serve
from outburst.cli.train import score, train
from outburst.cli.watch import watch
from outburst.language import say

app = click.Group(
    commands=[
        demo,
        inspect,
        ledger,
        region,
        check,
        train,
        predict,
        explain,
        compare,
        score,
        watch,
        reproduce,
        serve,
        restore,
    ],
    help=str(
        say("Forecast coal and gas outbursts from a mine's own records, beside the statutory criteria.")
    ),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
LANGUAGE(app)
click.version_option(__version__, message="outburst %(version)s", help=str(say("Print the version.")))(app)

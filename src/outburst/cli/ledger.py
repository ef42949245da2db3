"""``ledger``."""

from pathlib import Path
from typing import Any

from outburst.cli.options import (
    ALARM,
    FILES,
    OUTPUT,
    PATH,
    READING,
    RULES,
    SITE,
    command,
    destination,
    option,
    protect,
)
from outburst.cli.output import Output
from outburst.files import SHEET_ENDINGS
from outburst.language import say


@command(
    say("Work out each test's decision and how far each face may advance."),
    ALARM,
    READING,
    SITE,
    file=say("The forms or ledgers of tests."),
)
@FILES
@destination("--out", say("Write the ledger to an .xlsx or .csv file."), *SHEET_ENDINGS)
@destination("--report", say("Write the forms to sign and the strip charts here."), ".html", ".htm")
@option("--region", say("A regional check that region saved as .json."), "FILE", type=PATH, multiple=True)
@option("--model", say("A model whose warning is shown beside each decision."), "FILE", type=PATH)
@RULES
@OUTPUT
def ledger(
    files: tuple[Path, ...], out: Path | None, report: Path | None, output: Output, **keywords: Any
) -> None:
    from outburst.library.ledger import ledger

    protect([out, report], [*files, *keywords["region"]], keywords)
    output.deliver(ledger(list(files), **keywords), report, out)

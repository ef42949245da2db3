"""``inspect``."""

from pathlib import Path
from typing import Any

from outburst.cli.options import (
    FILE,
    OUTPUT,
    READING,
    TABLE_HELP,
    command,
    destination,
    protect,
)
from outburst.cli.output import Output
from outburst.files import SHEET_ENDINGS
from outburst.language import say


@command(say("Show how a file is understood."), READING, file=TABLE_HELP)
@FILE
@destination("--out", say("Write the table with catalogue keys and units."), *SHEET_ENDINGS)
@OUTPUT
def inspect(file: Path, out: Path | None, output: Output, **keywords: Any) -> None:
    from outburst.library.keywords import ReadKeywords, parse
    from outburst.report.inspecting import inspection_document
    from outburst.report.sheets import write_sheet
    from outburst.workflows.inspect import clean_frame, inspection_json

    protect([out], [file], keywords)
    table = parse(ReadKeywords, keywords).reading().read(file)
    table = table.unfolded if table.sheet_rows else table
    if out:
        write_sheet(clean_frame(table), out)
    output.show(lambda: inspection_json(table), lambda: inspection_document(table))
    output.wrote(out)

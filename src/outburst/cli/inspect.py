"""``inspect``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from outburst.cli.declaring import destination
from outburst.cli.options import READING, TableFile
from outburst.cli.output import OUTPUT, Output
from outburst.files import SHEET_ENDINGS, protect_inputs
from outburst.language import say

if TYPE_CHECKING:
    from outburst.reading import ReadOptions


def inspect(
    file: TableFile,
    out: Annotated[
        Path | None,
        destination("--out", say("Write the table with catalogue keys and units."), *SHEET_ENDINGS),
    ] = None,
    reading: "ReadOptions" = READING,
    output: Output = OUTPUT,
) -> None:
    from outburst.report.inspecting import inspection_document
    from outburst.report.sheets import write_sheet
    from outburst.workflows.inspect import clean_frame, inspection_json

    protect_inputs([out], [file])
    table = reading.read(file)
    if out:
        write_sheet(clean_frame(table), out)
    output.show(lambda: inspection_json(table), lambda: inspection_document(table))
    output.wrote(out)

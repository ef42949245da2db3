"""``outburst.ledger``."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import polars as pl

from outburst.files import Source, Upload, read_source
from outburst.importers.regional_checks import saved_regional_checks
from outburst.language import speaking
from outburst.library.keywords import AlarmKeywords, Rules, parse
from outburst.library.predict import opened
from outburst.library.region import RegionResult
from outburst.library.result import Result
from outburst.model import Model
from outburst.reading import limits
from outburst.records.regional_checks import RegionalCheck
from outburst.report.ledger_sheet import ledger_frame, write_ledger
from outburst.rules import Rulebook
from outburst.workflows import ledger as workflow
from outburst.workflows.ledger_json import ledger_entry

if TYPE_CHECKING:
    from outburst.report.document import Document

Concluded = RegionResult | Source


class LedgerResult(Result[workflow.LedgerOfFiles]):
    """Each test's decision and allowed advance, and each face's present state."""

    def to_json(self) -> dict[str, Any]:
        return msgspec.to_builtins(ledger_entry(self.details))

    def to_frame(self) -> pl.DataFrame:
        """One row for each test."""
        with speaking("en"):
            return ledger_frame(self.details)

    def save(self, path: str | os.PathLike[str]) -> None:
        """The ledger as .xlsx or .csv."""
        write_ledger(self.details, Path(path))

    def document(self) -> "Document":
        from outburst.report.ledger import ledger_report

        return ledger_report(self.details)

    def summary(self) -> "Document":
        from outburst.report.document import TERMINAL_ROWS
        from outburst.report.ledger import ledger_summary

        return ledger_summary(self.details, TERMINAL_ROWS)


def ledger(
    data: Any,
    *,
    region: Concluded | Sequence[Concluded] = (),
    model: Model | Source | None = None,
    rules: Rules = None,
    **keywords: Any,
) -> LedgerResult:
    """Work out the cycles of the faces in a file, several files, a data frame or a list of records.

    The keywords are those of ``check``. A ``model`` adds its warning, and changes no decision.
    ``region`` is one result of ``outburst.region`` or several, or the .json files that they were saved as.
    """
    options = parse(AlarmKeywords, keywords)
    loaded = None if model is None else opened(model)
    site = options.site(rules)
    checks = _regional_checks(region, site.rules)
    return LedgerResult(workflow.ledger(data, options.reading(), site, loaded, options.alarm_at, checks))


def _regional_checks(region: Concluded | Sequence[Concluded], rules: Rulebook) -> list[RegionalCheck]:
    checks = []
    for each in [region] if isinstance(region, RegionResult | str | os.PathLike | Upload) else region or ():
        if isinstance(each, RegionResult):
            file = Upload(each.details.points.table.source, "".join(each.json_text()).encode())
        else:
            file = read_source(each, limits.FILE_MB)
        checks += saved_regional_checks(file, rules)
    return checks

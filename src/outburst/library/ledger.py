"""``outburst.ledger``."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import polars as pl

from outburst.files import Source
from outburst.language import speaking
from outburst.library.keywords import Rules, SiteKeywords, parse
from outburst.library.predict import opened
from outburst.library.result import Result
from outburst.model import Model
from outburst.report.ledger_sheet import ledger_frame, write_ledger
from outburst.workflows import ledger as workflow
from outburst.workflows.ledger_json import ledger_entry

if TYPE_CHECKING:
    from outburst.report.document import Document


class LedgerKeywords(SiteKeywords, kw_only=True):
    alarm_at: str | float | None = None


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
    data: Any, *, model: Model | Source | None = None, rules: Rules = None, **keywords: Any
) -> LedgerResult:
    """Work out the cycles of the faces in a file, several files, a data frame or a list of records.

    The keywords are those of ``check``. A ``model`` adds its warning, and changes no decision.
    """
    options = parse(LedgerKeywords, keywords)
    warner = None if model is None else opened(model)
    return LedgerResult(
        workflow.ledger(data, options.reading(), options.site(rules), warner, options.alarm_at)
    )

"""What every verb returns."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import polars as pl

from outburst.files import check_ending
from outburst.report.escaping import printable

if TYPE_CHECKING:
    from outburst.report.document import Document, Figure
    from outburst.report.figures import Chart

Details = TypeVar("Details")
REPR_WIDTH = 400


@dataclass(frozen=True, repr=False, eq=False)
class Result(ABC, Generic[Details]):
    """``details`` is the workflow's own result. A verb supplies the three abstract methods."""

    details: Details

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """What the command prints with ``--json``, as Python's dictionaries and lists."""

    @abstractmethod
    def to_frame(self) -> pl.DataFrame:
        """The main table, under English keys in either language."""

    @abstractmethod
    def document(self) -> "Document":
        """The report, with its figures."""

    def summary(self) -> "Document":
        """What the terminal shows, where that is less work than the report."""
        return self.document()

    def json_text(self) -> Iterable[str]:
        """``to_json()`` as pieces of ASCII text, which survives any console or pipe."""
        return [json.dumps(self.to_json(), allow_nan=False)]

    @property
    def figures(self) -> dict[str, "Chart"]:
        """The report's charts by name."""
        from outburst.report.figures import charts_of

        return charts_of(self.document(), self._more_figures())

    def _more_figures(self) -> "list[Figure]":
        return []

    def save(self, path: str | os.PathLike[str]) -> None:
        """What the command writes with ``--out``: the main table as .csv, or a sheet a table as .xlsx."""
        from outburst.report.sheets import write_sheets

        mark = {"data": pl.lit("simulated")} if self.summary().simulated else {}
        tables = {
            name: frame.select(~pl.selectors.nested(), **mark) for name, frame in self._tables().items()
        }
        write_sheets(tables, Path(path))

    def _tables(self) -> dict[str, pl.DataFrame]:
        """By the name of each one's sheet, the main table first."""
        return {"Sheet1": self.to_frame()}

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """One offline HTML file that holds both languages."""
        from outburst.report.html import write_report

        check_ending(Path(path), (".html", ".htm"))
        write_report(self.document(), Path(path))

    def __repr__(self) -> str:
        from outburst.report.document import Paragraph
        from outburst.report.wording import SIMULATED

        document = self.summary()
        lines: list[object] = [SIMULATED] if document.simulated else []
        lines += [block.text for block in document.conclusion if isinstance(block, Paragraph)]
        text = shorten(" ".join(map(str, [f"{document.title}.", *lines])), REPR_WIDTH, placeholder=" …")
        return f"<{type(self).__name__}: {printable(text)}>"

    def _repr_html_(self) -> str:
        from html import escape

        from outburst.report.html import render_page

        # The frame keeps the report's styles and the notebook's apart.
        page = escape(render_page(self.document()))
        style = "width: 100%; height: 36em; border: 0; resize: vertical"
        return f'<iframe sandbox="allow-downloads" style="{style}" srcdoc="{page}"></iframe>'

"""``outburst.region``."""

import datetime
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import polars as pl
from msgspec import field

from outburst.files import SHEET_ENDINGS, Source, check_ending, replacing
from outburst.language import say
from outburst.library.check import AssessmentResult
from outburst.library.keywords import AlarmKeywords, Rules, parse
from outburst.library.predict import opened
from outburst.library.result import Result
from outburst.model import Model
from outburst.options import Option
from outburst.reading import ReadOptions
from outburst.regions.assumptions import stated_by_the_user
from outburst.regions.conclusion import ConcludedRegion
from outburst.regions.entries import region_json, regional_fields, unit_entry
from outburst.regions.events import Event
from outburst.regions.options import OPTIONS, UnitOptions
from outburst.regions.sums import DrainageSums
from outburst.report.sheets import write_sheet
from outburst.workflows import region as workflow

if TYPE_CHECKING:
    from outburst.report.document import Document

    UnitKeywords = AlarmKeywords
else:
    UnitKeywords = msgspec.defstruct(
        "UnitKeywords",
        [(each.name, each.type, getattr(UnitOptions(), each.name)) for each in fields(UnitOptions)],
        bases=(AlarmKeywords,),
        kw_only=True,
    )


class RegionKeywords(UnitKeywords, kw_only=True):
    """Those of ``ledger``, one for each field of ``UnitOptions``, and these."""

    events_sheet: Annotated[
        str | None, Option(say("The register's sheet."), "NAME", say("Register's sheet"))
    ] = None
    events_map: Annotated[
        dict[str, str],
        Option(
            say("Say what a column of the register holds."), "HEADER=KEY", say("Register's column"), "pairs"
        ),
    ] = field(default_factory=dict)

    def conclude(
        self, data: Any, events: Any, model: Model | None, rules: Rules, book_events: Sequence[Event] = ()
    ) -> ConcludedRegion:
        options = UnitOptions(**{name: getattr(self, name) for name in OPTIONS})
        of_events = ReadOptions(self.events_sheet, mapping=self.events_map)
        site = self.site(rules)
        return workflow.region(
            data, self.reading(), site, options, events, of_events, model, self.alarm_at, book_events
        )


class RegionResult(Result[ConcludedRegion]):
    """The frame has a row for each unit."""

    @property
    def points(self) -> AssessmentResult:
        """Each point's verdict, as from ``check`` or ``predict``."""
        return AssessmentResult(self.details.points)

    def to_json(self) -> dict[str, Any]:
        return region_json(self.details)

    def json_text(self) -> Iterator[str]:
        pieces = self.points.json_text()
        opening = f"{json.dumps(regional_fields(self.details))[:-1]},{next(pieces)[1:]}"
        return chain([opening], pieces)

    def to_frame(self) -> pl.DataFrame:
        check, records = self.details, []
        for unit in check.units:
            entry = msgspec.structs.asdict(unit_entry(check, unit))
            sums = msgspec.structs.asdict(entry.pop("drainage") or DrainageSums())
            del entry["requirements"], entry["rows"]
            entry["reasons"] = " ".join(entry["reasons"])
            entry["stretches"] = "; ".join(map(str, unit.stretches))
            records.append(entry | sums)
        origin = {
            "stated": "; ".join(map(str, stated_by_the_user(check))),
            "set_aside": "; ".join(map(str, check.points.set_aside)),
            "rule_edition": check.points.site.rules.edition,
            "input_sha256": check.points.table.sha256[:12],
            "model_id": check.points.outlook.model.id if check.points.outlook else "",
            "data": "simulated" * check.points.simulated,
        }
        frame = pl.DataFrame(records, infer_schema_length=None).cast({pl.Null: pl.String})
        return frame.with_columns(**{name: pl.lit(text) for name, text in origin.items() if text})

    def save(self, path: str | os.PathLike[str]) -> None:
        """The plan as .dxf, the result as .json for the ledger, or the units as .csv or .xlsx."""
        from outburst.report.region_dxf import dxf_bytes

        path = Path(path)
        check_ending(path, (".dxf", ".json", *SHEET_ENDINGS))
        ending = path.suffix.lower()
        if ending in SHEET_ENDINGS:
            write_sheet(self.to_frame(), path)
            return
        with replacing(path) as file:
            file.write(dxf_bytes(self.details) if ending == ".dxf" else "".join(self.json_text()).encode())

    def document(self) -> "Document":
        from outburst.report.region import region_document

        return region_document(self.details)

    def summary(self) -> "Document":
        from outburst.report.document import TERMINAL_ROWS
        from outburst.report.region import region_document

        return region_document(self.details, TERMINAL_ROWS)


def region(
    data: Any,
    *,
    events: Any = None,
    model: Model | Source | None = None,
    rules: Rules = None,
    **keywords: Any,
) -> RegionResult:
    """Conclude for each unit of a regional prediction or effect check.

    ``events`` is the mine's register of outbursts or its record cards. The keywords are the command's
    options, such as ``layout``, ``unit_width`` and ``daily_output``.
    """
    if isinstance(keywords.get("date"), datetime.date):
        keywords["date"] = keywords["date"].isoformat()
    options = parse(RegionKeywords, keywords)
    return RegionResult(options.conclude(data, events, None if model is None else opened(model), rules))

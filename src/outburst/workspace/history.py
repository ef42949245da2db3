"""Saved assessments. Each keeps its input and its result as they were shown, and is never rewritten."""

import json
import re
import sqlite3
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np

from outburst.assessment.accounting.questions import in_brief
from outburst.assessment.assess import Assessment
from outburst.assessment.entries import assessment_json
from outburst.assessment.warning import WARNINGS
from outburst.errors import InputError, NotFoundError
from outburst.files import Upload
from outburst.language import LANGUAGES, say, show, shown_in, speaking
from outburst.reading import Table
from outburst.report.face import as_entered
from outburst.rules.verdicts import VERDICTS
from outburst.workspace.database import Database

_LISTED = (
    "number, saved_at, label, note, row_count, verdict, warning, model_id, rule_edition, simulated, "
    "input_name, input_sha256, readings, options, summary, "
    "has_register IS NOT NULL AS is_region, drawing IS NOT NULL AS has_drawing"
)
_SEARCHED = ("saved_at", "label", "note", "model_id", "rule_edition", "input_name")
_SEARCHED_COLUMNS = ("mine", "seam", "face", "date", "notes")
MOST_WORDS = 20
_TYPED_DATE = re.compile(r"(?:((?:19|20)\d\d)[-/.年]|(?=\d+月\d))(\d\d?)(?:[-/.月](\d\d?)[日号]?|月)?")


@dataclass(frozen=True)
class SavedRegion:
    """What a regional check has beyond its rows. ``names`` are its units' and the faces' that they cover."""

    verdict: str
    result: dict[str, Any]
    names: list[str]
    has_register: bool
    drawing: bytes | None


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        assessment: Assessment,
        source: Upload,
        options: dict[str, Any],
        report: str,
        label: str,
        note: str,
        time: str,
        region: SavedRegion | None = None,
    ) -> int:
        """Returns the record's number once it is on the disk.

        Verdict and warning are the gravest row's. A ``region`` has its gravest unit's verdict.
        """
        table, warnings = assessment.table, assessment.warnings
        with shown_in(None):
            verdict, result = (
                (region.verdict, region.result)
                if region
                else (
                    VERDICTS[assessment.verdicts.codes.max()],
                    assessment_json(assessment),
                )
            )
        summary, days = {}, _days(table)
        for language in LANGUAGES:
            with speaking(language):
                summary[language] = {
                    "readings": _readings(assessment),
                    "set_aside": show(in_brief(assessment.set_aside)),
                    "days": " – ".join(dict.fromkeys(days[:1] + days[-1:])),
                }
        record: dict[str, Any] = {
            "saved_at": time,
            "label": label,
            "note": note,
            "row_count": len(table),
            "verdict": verdict,
            "warning": None if warnings is None else WARNINGS[max(warnings.max(), VERDICTS.index(verdict))],
            "model_id": assessment.outlook.model.id if assessment.outlook else None,
            "rule_edition": assessment.site.rules.edition,
            "simulated": assessment.simulated,
            "input_name": source.name,
            "input_sha256": table.sha256,
            "readings": _readings(assessment),
            "summary": json.dumps(summary, ensure_ascii=False),
            "options": json.dumps(options, ensure_ascii=False),
        }
        words = [record[name] or "" for name in _SEARCHED] + days
        words += [line for lines in summary.values() for line in lines.values()]
        words += region.names if region else []
        for column in (column for key in _SEARCHED_COLUMNS for column in table.find_all(key)):
            words += column.text.drop_nulls().unique(maintain_order=True).to_list()
        record |= {
            "search_text": _folded("\n".join(words)),
            "result": json.dumps(result, ensure_ascii=False),
            "report": report,
            "input": source.content,
        }
        with self._database.transaction() as connection:
            statement = (
                f"INSERT INTO assessments ({', '.join(record)}) VALUES ({', '.join('?' * len(record))})"
            )
            number = connection.execute(statement, list(record.values())).lastrowid or 0
            if region:
                kept = (number, region.has_register, region.drawing)
                connection.execute("INSERT INTO saved_regions VALUES (?, ?, ?)", kept)
        return number

    def search(self, text: str = "", verdict: str = "", before: int = 0, most: int = -1) -> list[sqlite3.Row]:
        """The newest first. Every word must occur letter for letter, or, if it is a date, in any spelling."""
        tests: list[tuple[str, tuple[object, ...]]] = [
            ("(instr(search_text, ?) OR instr(search_text, ?))", (word, _as_stored(word)))
            for word in _folded(text).split()[:MOST_WORDS]
        ]
        tests += [
            (test, (value,)) for test, value in (("verdict = ?", verdict), ("number < ?", before)) if value
        ]
        condition = " AND ".join(test for test, _ in tests) or "1"
        with self._database.transaction() as connection:
            return connection.execute(
                f"SELECT {_LISTED} FROM assessments LEFT JOIN saved_regions USING (number) "
                f"WHERE {condition} ORDER BY number DESC LIMIT ?",
                [*(value for _, values in tests for value in values), most],
            ).fetchall()

    def get(self, number: int) -> sqlite3.Row:
        with self._database.transaction() as connection:
            found = connection.execute(
                "SELECT * FROM assessments WHERE number = ?", (str(number),)
            ).fetchone()
        if found is None:
            raise NotFoundError(say("The history has no record {number}.", number=number))
        return found

    def region(self, number: int) -> sqlite3.Row:
        query = "SELECT has_register, drawing FROM saved_regions WHERE number = ?"
        with self._database.transaction() as connection:
            found = connection.execute(query, (str(number),)).fetchone()
        if found is None:
            raise NotFoundError(say("Record {number} is no regional check.", number=number))
        return found


def _readings(assessment: Assessment) -> str:
    entered = as_entered(assessment, leaving_out="notes") if len(assessment.table) == 1 else []
    filled = [(name, cell) for name, cell in entered if cell and cell != assessment.table.source]
    return "; ".join(str(say("{name}: {value}", name=name, value=cell)) for name, cell in filled)


def _days(table: Table) -> list[str]:
    """The rows' own dates as YYYY-MM-DD, in order. Those that cannot be read are searched only as written."""
    try:
        times = [column.times().astype("datetime64[D]") for column in table.find_all("date")]
    except InputError:
        return []
    return sorted({str(day) for each in times for day in np.unique(each[~np.isnat(each)])})


def _as_stored(word: str) -> str:
    """``2025年3月5日`` is ``2025-03-05``, ``2025/3`` is ``2025-03``, and ``3月5日`` is ``-03-05``."""
    if not (date := _TYPED_DATE.fullmatch(word)):
        return word
    year, month, day = date.groups("")
    return f"{year}-{month:0>2}" + (day and f"-{day:0>2}")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()

"""The fields of every entry of a table, a column at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from outburst import __version__, catalogue
from outburst.assessment.assess import Assessment
from outburst.assessment.facts import fact_named_by, facts_in
from outburst.assessment.reasons import UNMEASURED
from outburst.catalogue import lexicon
from outburst.catalogue.spelling import plain
from outburst.importers.row_groups import RowGroups, listed
from outburst.language import say
from outburst.reading.grid import excerpt
from outburst.reading.places import SHEET, row_numbers
from outburst.reading.table import FACE_READINGS
from outburst.records.chainages import Chainage, read_chainage
from outburst.records.entries import Interval, Occasion, People, Source, Stated
from outburst.records.notices import Notice
from outburst.records.passages import Passage
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.evidence import Reading

_CIRCUMSTANCES = (
    "wet",
    "structural_zone",
    "precursors",
    "outburst",
    "declared_danger",
    "r_method",
    "residual",
)
# Beside the inputs of a model, the rules read these.
_ALSO_READ = ("methane", "desorbable_gas")
# The ledger works these out from the entry, under the rules in force. Any other reason is kept as a flaw.
_JUDGED_AGAIN = UNMEASURED | {
    *("limit_reached", "limit_open", "below_limits", "looser_limit", "face_test_owed", "same_face"),
    *("stated_limit", "to_read", "unreadable_reading", "quoted_reading"),
}
_METRES = ("advance", "allowed_advance", "remaining_advance", "lead", "projection", "structure_ahead")
# These only quote the words that gave a circumstance.
_QUOTING = ("written", "happened")


def occasions(assessment: Assessment, groups: RowGroups) -> list[Occasion]:
    names = [groups.labels(key, filled=True) for key in ("face", "mine", "seam")]
    names[2] = [seam or assessment.site.seam for seam in names[2]]
    places = (groups.labels("shift"), _chainages(groups), _positions(assessment, groups))
    return list(map(Occasion, *names, *_times(groups), *places))


def _times(groups: RowGroups) -> list[list[Any]]:
    """Each entry's day, its date as written where that names no day, and its hour."""
    columns = groups.table.find_all("date")
    if not columns:
        return [[None] * len(groups)] * 3
    cells = [replace(each, text=groups.cells(each, filled=True)) for each in columns]
    # Of several, such as a date and a time of day, the one that reads best as dates.
    at, times = min(enumerate(each.times() for each in cells), key=lambda pair: np.isnat(pair[1]).sum())
    days = times.astype("datetime64[D]")
    hours = (times - days) / np.timedelta64(1, "h")
    clocked = (hours > 0) & groups.cells(columns[at], filled=False).is_not_null().to_numpy()
    written = [
        None if day else text for day, text in zip(days.tolist(), cells[at].text.to_list(), strict=True)
    ]
    return [days.tolist(), written, listed(np.where(clocked, hours, np.nan))]


def _chainages(groups: RowGroups) -> list[Chainage | None]:
    if (column := groups.table.find("chainage")) is None:
        return [None] * len(groups)
    exact = np.where(column.low == column.high, column.values, np.nan)[groups.first]
    return [
        Chainage(metres) if metres is not None else read_chainage(cell) if cell else None
        for metres, cell in zip(listed(exact), column.text.gather(groups.first).to_list(), strict=True)
    ]


def _positions(assessment: Assessment, groups: RowGroups) -> list[tuple[float, float] | None]:
    if assessment.ground is None:
        return [None] * len(groups)
    places = assessment.ground.places[groups.first].tolist()
    return [None if np.isnan(place) else (place.real, place.imag) for place in places]


def sources(groups: RowGroups, file: str) -> list[Source]:
    table, places, positions = groups.table, groups.table.places, np.arange(len(groups.table))
    sheets = [table.sheet] * len(groups)
    if places:
        sheets = [places.origins[sheet].sheet for sheet in (places.homes[groups.first] // SHEET).tolist()]
    rows = groups.distinct(row_numbers(table.row_places()).T if places else [table.rows])
    spans = zip(groups.first.tolist(), groups.reduced(positions, np.maximum).tolist(), strict=True)
    listing = f"{table.source} {table.sha256}"
    return [
        Source(file, sheet, own_rows, table.sha256, __version__, listing, span)
        for sheet, own_rows, span in zip(sheets, rows, spans, strict=True)
    ]


def readings(assessment: Assessment, groups: RowGroups) -> list[dict[str, float | Interval]]:
    """Those of the face and not of one hole."""
    found: list[dict[str, float | Interval]] = [{} for _ in range(len(groups))]
    for key, reading in _face_readings(assessment):
        low, high = groups.numbers(reading.low, np.fmin), groups.numbers(reading.high, np.fmax)
        unsure = groups.reduced(reading.unsure, np.logical_or).tolist()
        for own, least, most, doubt in zip(found, low, high, unsure, strict=True):
            if doubt or least != most:
                own[key] = Interval(least, most, doubt)
            elif most is not None:
                own[key] = most
    return found


def _face_readings(assessment: Assessment) -> Iterator[tuple[str, Reading]]:
    judged = assessment.evidence.readings
    yield from ((key, each) for key, each in judged.items() if key not in (*FACE_READINGS, "r_index"))
    inputs = [key for key, each in catalogue.INDICATORS.items() if each.role == "input"]
    for key in (*inputs, *_ALSO_READ, "r_index"):
        columns = assessment.table.find_all(key)
        if columns and (key == "r_index" or key not in judged):
            values = [each.values for each in columns]
            unsure = np.logical_or.reduce([each.doubtful for each in columns])
            yield key, Reading(np.fmin.reduce(values), np.fmax.reduce(values), unsure)


def states(assessment: Assessment, groups: RowGroups, name: str) -> list[Any]:
    circumstance = assessment.evidence.circumstances[name]
    return [circumstance.states[code] for code in circumstance.codes[groups.first].tolist()]


def circumstances(assessment: Assessment, groups: RowGroups) -> list[dict[str, Any]]:
    """Only what is stated. A face that nobody calls a heading may be named as a longwall."""
    found: list[dict[str, Any]] = [{} for _ in range(len(groups))]
    for name in (*_CIRCUMSTANCES, "face_type"):
        default = CIRCUMSTANCES[name].default if name in CIRCUMSTANCES else False
        declared = name == "face_type" and bool(assessment.site.face_type or groups.table.find(name))
        for own, state in zip(found, states(assessment, groups, name), strict=True):
            if state != default or declared:
                own[name] = state
    return found


def stated(assessment: Assessment, groups: RowGroups) -> list[Stated]:
    facts = assessment.facts
    return list(
        map(
            Stated,
            groups.numbers(facts.allowed_advance, np.fmin),
            groups.numbers(facts.lead, np.fmax),
            groups.numbers(facts.measure_lead, np.fmax),
            groups.numbers(facts.projection, np.fmin),
            groups.numbers(facts.measure_projection, np.fmin),
            _advances(assessment, groups),
            groups.numbers(facts.remaining_advance, np.fmin),
            groups.column_numbers("hole_count", np.fmax),
            groups.column_numbers("seam_dip", np.fmin),
            groups.column_numbers("face_bearing", np.fmax),
            groups.column_numbers("face_length", np.fmax),
            groups.numbers(facts.structure_ahead, np.fmin),
            _by_indicator(facts.limits, groups, strictest=True),
            _by_indicator(facts.quoted, groups, strictest=False),
        )
    )


def _advances(assessment: Assessment, groups: RowGroups) -> list[float | None]:
    """A figure repeated down a test's rows counts once, and different figures add up."""
    totals = np.full(len(groups), np.nan)
    figures = pl.DataFrame({"group": groups.of_row, "metres": np.abs(assessment.facts.advance)})
    which, sums = figures.drop_nans().unique().group_by("group").sum().to_dict().values()
    totals[which.to_numpy()] = sums.to_numpy().clip(max=1e9).round(6)
    return listed(totals)


def _by_indicator(figures: Any, groups: RowGroups, strictest: bool) -> list[dict[str, float]]:
    found: list[dict[str, float]] = [{} for _ in range(len(groups))]
    for key, values in figures.items():
        higher_is_worse = (catalogue.INDICATORS[key].direction or 1) > 0
        for own, value in zip(
            found, groups.numbers(values, np.fmin if strictest == higher_is_worse else np.fmax), strict=True
        ):
            if value is not None:
                own[key] = min(value, 1e300)
    return found


def people(assessment: Assessment, groups: RowGroups) -> list[People]:
    facts = assessment.facts
    return list(map(People, *map(groups.texts, (facts.tester, facts.reviewer, facts.opinion))))


def flaws(assessment: Assessment, groups: RowGroups) -> list[tuple[Notice, ...]]:
    """Each reason that holds an entry and that no rule gives, once for each cell that it quotes."""
    found: list[tuple[Notice, ...]] = [()] * len(groups)
    # What lies near what is for the ledger to say, since it knows the order in time and the other files.
    nearby = set(map(id, assessment.ground.reasons if assessment.ground else ()))
    for reason in assessment.reasons:
        if reason.code in _JUDGED_AGAIN or id(reason) in nearby:
            continue
        rows = np.flatnonzero(reason.rows)
        quoted = np.zeros(len(rows), dtype=np.int64) if reason.quoted is None else reason.quoted[rows]
        firsts = np.unique(quoted * len(groups) + groups.of_row[rows], return_index=True)[1]
        notices: dict[int, Notice] = {}
        for row, quote in zip(rows[firsts].tolist(), quoted[firsts].tolist(), strict=True):
            if quote not in notices:
                notices[quote] = Notice(
                    reason.code, "informs" if reason.code in _QUOTING else "holds", reason.at(row).message
                ).written_out()
            found[groups.of_row[row]] += (notices[quote],)
    for row, notice in _unreadable_metres(assessment):
        found[groups.of_row[row]] += (notice,)
    return found


def _unreadable_metres(assessment: Assessment) -> Iterator[tuple[int, Notice]]:
    """Metres such as 2+1 or 三米 must be corrected: to call them harmless would count them as none."""
    numeral = lexicon.pattern("text.numeral")
    for column in (column for key in _METRES for column in assessment.table.find_all(key)):
        rows = np.flatnonzero(column.unreadable) if fact_named_by(column.header, column.key) else ()
        for row, cell in ((int(at), plain(column.text[int(at)])) for at in rows):
            if numeral.search(cell) and not facts_in(cell):
                message = say(
                    '{name} cannot be read: "{written}". Correct it to a number of metres.',
                    name=column.header,
                    written=excerpt(cell),
                )
                yield row, Notice("unreadable_metres", "holds", message).written_out()


def passages(
    assessment: Assessment, groups: RowGroups
) -> tuple[list[tuple[Passage, ...]], list[dict[str, str]]]:
    """Each entry's passages, and those among them that came already confirmed, by a reader with no name."""
    found: dict[int, dict[Passage, None]] = defaultdict(dict)
    readers: list[dict[str, str]] = [{} for _ in range(len(groups))]
    for placed, confirmed in ((assessment.confirmed, True), (assessment.passages, False)):
        for passage, rows, *_ in placed:
            for group in np.unique(groups.of_row[rows]).tolist():
                found[group][passage] = None
                if confirmed:
                    readers[group][passage.text] = ""
                else:
                    readers[group].pop(passage.text, None)
    return [tuple(found.get(group, ())) for group in range(len(groups))], readers

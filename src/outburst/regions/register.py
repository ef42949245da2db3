"""A mine's register of outbursts."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outburst.arrays import Ints, Mask
from outburst.assessment.accounting.harmless import without_dates
from outburst.assessment.accounting.questions import Question, SetAside, about_note, ask_once
from outburst.assessment.accounting.statements import NAMES, read_cell, read_note, read_title
from outburst.assessment.positions import NOWHERE, Places, positions_of
from outburst.assessment.seams import Seams
from outburst.catalogue import means_no_outburst
from outburst.catalogue.spelling import fold, plain
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import HEADER, Setting, say
from outburst.reading import Column, ReadOptions, Table
from outburst.reading.remarks import Remark
from outburst.regions.facts import XAxis
from outburst.regions.geometry import on_the_map, x_axis_of

MOST_EVENTS = 2000
_ITS_SUBJECT = re.compile(
    r"(?i)(历[年次史]|发生的?)*(煤[与和]瓦斯|瓦斯)?(突出|动力现象)(事故|情况|点|卡片)*"
    r"|outbursts?|register( of)?"
)
# A figure that may be a depth or an elevation, and words that count events.
_ANOTHER_EVENT = re.compile(
    r"(?i)(?<![\d.])\d{2,4}(\.\d+)?(?![\d.])"
    r"(?! ?(t|kg|m3|吨|万|方|立方|人|%|°|度|min|分|号|#|采区|工作面|[a-z]?巷))"
    r"|另|还有|又|再次|[多两数二三四五\d] ?[次起]|another|also|again|twice"
)
Days = NDArray[np.datetime64]


@dataclass(frozen=True)
class Register:
    """``events`` are the positions of the rows that record one. ``places`` are on the map.

    ``unread`` is the text in or around the table that may tell of another event, and so holds every pass.
    """

    table: Table
    events: Ints
    places: Places
    seams: Seams
    findings: list[Finding]
    unread: list[Question]
    set_aside: list[SetAside]


def read_register(
    source: Any, reading: ReadOptions, x_axis: XAxis | None, harmless: Collection[str]
) -> Register:
    table = reading.read(source)
    places = positions_of(table)
    if places is None and not (table.find("depth") or table.find("elevation")):
        raise InputError(
            say(
                "{name} does not say where its outbursts were. It needs a column of depth or "
                "elevation, or X and Y. Point to one with {setting}.",
                name=table.source,
                setting=Setting("events_map", "depth", of=HEADER),
            )
        )
    quiet = _quiet(table)
    if (~quiet).sum() > MOST_EVENTS:
        raise InputError(say("{name} lists over {limit} outbursts.", name=table.source, limit=MOST_EVENTS))
    skipped = Finding("no_event", say("These rows record no outburst, and are left out."), table.rows[quiet])
    findings = [
        replace(each, source=table.source) for each in [*table.findings, *[skipped] * int(quiet.any())]
    ]
    places = np.full(len(table), NOWHERE) if places is None else places
    places = on_the_map(places, x_axis or x_axis_of(places))
    around = [remark.text for remark in table.remarks if _may_tell_more(remark)]
    texts = list(dict.fromkeys([*around, *_notes_of_other_events(table)]))
    read = set(map(fold, harmless))
    unread = [about_note(text, table.source) for text in texts if fold(text) not in read]
    findings += [Finding("questions", ask_once(unread))] if unread else []
    aside = [SetAside("note", text) for text in texts if fold(text) in read]
    aside += [SetAside("sheet", name) for name in table.unread_sheets]
    return Register(table, np.flatnonzero(~quiet), places, Seams.of(table, None), findings, unread, aside)


def _may_tell_more(remark: Remark) -> bool:
    """A register's title speaks of outbursts, as no other sheet's may."""
    text = remark.text
    said = read_note(text) if remark.kind == "note" else read_title(_ITS_SUBJECT.sub("", text))
    return said.unread or bool(said.quoted) or any(value is True for _, value in said.states)


def _notes_of_other_events(table: Table) -> list[str]:
    """A row's notes describe its event, which counts already, unless they name another place or time."""
    notes = (cell for column in table.find_all("notes") for cell in column.text.drop_nulls())
    return [note for note in notes if _ANOTHER_EVENT.search(without_dates(plain(note)))]


def _quiet(table: Table) -> Mask:
    """Rows of past records that say that nothing happened. Any words beside that may tell of a precursor."""
    said = [_says_no_more(column) for column in table.columns]
    stated = [
        column.text.is_not_null().to_numpy()
        for key in ("intensity", "level")
        for column in table.find_all(key)
    ]
    return np.logical_or.reduce([np.zeros(len(table), dtype=bool), *stated]) & np.logical_and.reduce(said)


def _says_no_more(column: Column) -> Mask:
    """No coal thrown may still be a blowout, told in its kind, its conclusion, its gas or even its place."""
    known = column.indicator

    def is_quiet(cell: str) -> bool:
        if means_no_outburst(cell):
            return True
        if column.key in ("intensity", "level", "notes", "precursors") or column.unknown:
            return False
        if known is None or (known.form == "number" and known.role != "outcome"):
            return True
        said = read_cell(column.meaning, cell)
        told = any((name, True) in said.states for name in ("precursors", "outburst", "declared_danger"))
        return not (told or (said.unread and column.key not in NAMES and known.role != "input"))

    loud = [cell for cell in column.text.drop_nulls().unique() if cell and not is_quiet(cell)]
    return ~column.text.is_in(loud).fill_null(False).to_numpy()


def days_of(table: Table, needed: bool) -> Days:
    """NaT where there is no date. Of several, the earliest counts."""
    days = [column.times().astype("datetime64[D]") for column in table.find_all("date")] if needed else []
    return np.minimum.reduce(days) if days else np.full(len(table), np.datetime64("NaT", "D"))


def last_days_of(table: Table, needed: bool) -> Days:
    """A date given as a month or a year is read as its first day, and may be any."""
    days = days_of(table, needed)
    last = days
    for period in (days.astype("datetime64[M]"), days.astype("datetime64[Y]")):
        last = np.where(period == days, (period + 1).astype("datetime64[D]") - 1, last)
    return last

"""Reading past outbursts from record cards (Appendix C), their summary (Appendix D) or any register."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from outburst.assessment.positions import NOWHERE, positions_of
from outburst.errors import InputError
from outburst.files import Upload, read_source
from outburst.findings import Finding
from outburst.language import HEADER, Setting, Text, say
from outburst.reading import Column, ReadOptions, Table, limits
from outburst.reading.books import FileSheets, open_book
from outburst.reading.delimited import read_delimited
from outburst.reading.grid import SheetCells
from outburst.reading.records import are_files, several
from outburst.reading.workbook import Workbook, is_workbook
from outburst.regions.days import ambiguous_dates, first_days, last_days
from outburst.regions.event_words import other_events_around, other_events_on_card, quiet_rows
from outburst.regions.events import Event, Span
from outburst.regions.facts import highest_in, lowest_in
from outburst.regions.geometry import on_the_map, x_axis_of
from outburst.regions.options import XAxis
from outburst.regions.record_cards import GEOLOGY, LONGEST_LABEL, POSITIONS, READ, Card, cards_on

MOST_EVENTS = 2000
_NEEDED = (*POSITIONS, "intensity")
_TONNES = re.compile(r"(\d+(?:\.\d+)?) ?(?:t\b|吨)", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class EventFile:
    name: str
    sheet: str | None
    sha256: str


@dataclass
class EventList:
    """``unread`` is the text that may tell of another event, each with the name of its file."""

    events: list[Event] = field(default_factory=list)
    files: list[EventFile] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    unread_sheets: list[str] = field(default_factory=list)
    mapping: Mapping[str, str] = field(default_factory=dict)
    simulated: bool = False


def read_events(source: Any, reading: ReadOptions | None = None, x_axis: XAxis | None = None) -> EventList:
    """``source`` is one file or several, a data frame or records. A file may hold cards and a table."""
    reading = reading or ReadOptions()
    reader = _Reader(_where_they_apply(reading) if len(several(source)) > 1 else reading, x_axis)
    if are_files(source):
        for each in several(source):
            reader.add_file(read_source(each, limits.FILE_MB))
    else:
        reader.add_register(source)
    return replace(reader.found, mapping=reading.mapping)


def open_headers(file: Upload, reading: ReadOptions) -> list[str]:
    """The headers, or the words on cards, whose meaning the user may need to give."""
    cards = [card for sheet in _open(file, reading).grids for card in cards_on(sheet, {})]
    if cards:
        loose = [each.text for card in cards for each in card.fields[1:] if not each.label]
        return [text for text in dict.fromkeys(loose) if len(text) <= LONGEST_LABEL and text[0].isalpha()]
    columns = reading.read(file, strict=False).columns
    return [column.header for column in columns if column.unknown or column.problem]


def event_of(
    record: Mapping[str, str], keys: Mapping[str, str], where: Text, x_axis: XAxis | None
) -> tuple[Event, Table]:
    """One card, as its labels with their texts and their ``keys``, and the table that it was read as."""
    table = _read_sized(dict(record), ReadOptions(mapping=keys), where)
    (event,) = _events_in(table, [0], x_axis)
    return replace(event, where=where), table


def _open(file: Upload, reading: ReadOptions) -> FileSheets:
    if is_workbook(file):
        return open_book(Workbook(file), reading.sheet)
    return FileSheets(file.name, [read_delimited(file, reading.encoding)])


def _where_they_apply(reading: ReadOptions) -> ReadOptions:
    """Among several tables and cards, a header that the user names need not be in each."""
    return replace(reading, mapping={}, remembered={**reading.remembered, **reading.mapping})


class _Reader:
    def __init__(self, reading: ReadOptions, x_axis: XAxis | None) -> None:
        self.reading, self.x_axis, self.found = reading, x_axis, EventList()

    def add_file(self, file: Upload) -> None:
        book = _open(file, self.reading)
        mapping = {**self.reading.remembered, **self.reading.mapping}
        sheets = [(sheet, cards_on(sheet, mapping)) for sheet in book.grids]
        if not any(cards for _, cards in sheets):
            self.add_register(file)
            return
        self._count(sum(len(cards) for _, cards in sheets), file.name)
        self.found.files.append(
            EventFile(file.name, self.reading.sheet, hashlib.sha256(file.content).hexdigest())
        )
        self.found.unread_sheets += book.unread
        for sheet, cards in sheets:
            for card in cards:
                self._add_card(card, sheet)
        for sheet, cards in sheets:
            if not cards:
                self._add_summary(file, sheet)

    def add_register(self, source: Any) -> None:
        table = _read_register(source, self.reading)
        self.found.files.append(EventFile(table.source, table.sheet, table.sha256))
        self.found.unread_sheets += table.unread_sheets
        self._add_rows(table)

    def _add_summary(self, file: Upload, sheet: SheetCells) -> None:
        """Another sheet beside cards. One that is no register may still tell of an event."""
        try:
            table = _read_register(file, replace(_where_they_apply(self.reading), sheet=sheet.origin.sheet))
        except InputError:
            words = " ".join(cell for row in sheet.cells.iter_rows() for cell in row if cell)
            self.found.unread[words] = str(sheet.origin.whole())
        else:
            self._add_rows(table)

    def _add_rows(self, table: Table) -> None:
        quiet = quiet_rows(table)
        self._count(int((~quiet).sum()), table.source)
        findings = [*table.findings, *ambiguous_dates(table)]
        if quiet.any():
            message = say("These rows record no outburst, and are left out.")
            findings.append(Finding("no_event", message, table.rows[quiet]))
        self.found.findings += [replace(each, source=table.source) for each in findings]
        self.found.unread |= dict.fromkeys(other_events_around(table), table.source)
        self.found.simulated |= table.simulated
        self.found.events += _events_in(table, np.flatnonzero(~quiet).tolist(), self.x_axis)

    def _add_card(self, card: Card, sheet: SheetCells) -> None:
        origin = sheet.origin
        where = say("the card at row {row} of {name}", row=card.row, name=origin.whole())
        read = {each.label: each for each in reversed(card.fields) if each.key in READ and each.text}
        record = {label: each.text for label, each in reversed(read.items())}
        keys = {label: each.key for label, each in read.items()}
        event, table = event_of(record, keys, where, self.x_axis)
        fields = tuple((each.label, each.text) for each in card.fields if each.text)
        self.found.events.append(
            replace(event, source=origin.source, sheet=origin.sheet, row=card.row, fields=fields)
        )
        self.found.findings += [Finding(each.kind, each.message, source=where) for each in table.findings]
        self.found.unread |= dict.fromkeys(other_events_on_card(card), origin.source)
        self.found.simulated |= table.simulated

    def _count(self, more: int, name: str) -> None:
        if len(self.found.events) + more > MOST_EVENTS:
            raise InputError(say("{name} lists over {limit} outbursts.", name=name, limit=MOST_EVENTS))


def _read_register(source: Any, reading: ReadOptions) -> Table:
    table = _read_sized(source, reading)
    if positions_of(table) is None and not (table.find("depth") or table.find("elevation")):
        raise InputError(
            say(
                "{name} does not say where its outbursts were. It needs a column of depth or "
                "elevation, or X and Y. Point to one with {setting}.",
                name=table.source,
                setting=Setting("events_map", "depth", of=HEADER),
            )
        )
    return table


def _read_sized(source: Any, reading: ReadOptions, where: Text | None = None) -> Table:
    """突出强度 holds tonnes at some mines and a class, such as 小型, at others: its cells show which."""
    table = reading.read(source, strict=False)
    classes = {column.header: "level" for column in table.find_all("intensity") if not _has_figures(column)}
    if classes:
        table = replace(reading, mapping={**classes, **reading.mapping}).read(source, strict=False)
    if unsettled := [each.header for each in table.columns if each.problem and each.key in _NEEDED]:
        raise InputError(
            say(
                "In {name}, the meaning or the unit of {columns} is not clear. Write the unit in the header, "
                "or say what each holds with {setting}.",
                name=where or table.source,
                columns=unsettled,
                setting=Setting("events_map", "ignore", of=unsettled[-1]),
            )
        )
    return table


def _has_figures(column: Column) -> bool:
    return bool(column.text.str.contains(r"[\d０-９]").any())


def _events_in(table: Table, rows: Sequence[int], x_axis: XAxis | None) -> Iterator[Event]:
    places = positions_of(table)
    places = np.full(len(table), NOWHERE) if places is None else places
    places = on_the_map(places, x_axis or x_axis_of(places))
    days, ends = first_days(table).tolist(), last_days(table).tolist()
    texts = {
        key: _labels(table, key) for key in ("date", "face", "seam", "geological_unit", "level", "intensity")
    }
    spans = {key: _spans(table, key) for key in ("depth", "elevation", "intensity", "gas_released")}
    geology = [
        column
        for column in table.columns
        if column.key in GEOLOGY and not (column.problem or column.meaning.residual)
    ]
    cells = [(column.header, column.text.to_list()) for column in table.columns]
    for at in rows:
        row, tonnes = int(table.rows[at]), _tonnes_in_words(texts["intensity"][at]) or spans["intensity"][at]
        yield Event(
            where=say("row {row} of {name}", row=row, name=table.source),
            source=table.source,
            sheet=table.sheet,
            row=row,
            written_date=texts["date"][at],
            day=days[at],
            last_day=ends[at],
            place=texts["face"][at],
            seam=texts["seam"][at],
            geological_unit=texts["geological_unit"][at],
            east=float(places[at].real),
            north=float(places[at].imag),
            depth=spans["depth"][at],
            elevation=spans["elevation"][at],
            tonnes=tonnes,
            gas_released=spans["gas_released"][at],
            size_class=texts["level"][at] or ("" if tonnes.known else texts["intensity"][at]),
            geology=tuple((each.name, Span(float(each.low[at]), float(each.high[at]))) for each in geology),
            fields=tuple((header, column[at]) for header, column in cells if column[at]),
        )


def _labels(table: Table, key: str) -> list[str]:
    column = table.find(key)
    return column.labels().fill_null("").to_list() if column else [""] * len(table)


def _spans(table: Table, key: str) -> list[Span]:
    return list(map(Span, lowest_in(table, key).tolist(), highest_in(table, key).tolist()))


def _tonnes_in_words(cell: str) -> Span | None:
    """Coal and rock are thrown together, so the tonnage is up to their sum.

    >>> _tonnes_in_words("煤480t,岩石60t")
    Span(low=480.0, high=540.0)
    """
    figures = list(map(float, _TONNES.findall(cell)))
    return Span(max(figures), sum(figures)) if figures and re.search("[煤岩矸]|coal|rock", cell) else None

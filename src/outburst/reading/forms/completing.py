"""What a form leaves unsaid because its reader knows it, such as the month, or a hole's angle lower down."""

import re
from collections.abc import Iterator

from outburst.catalogue import INDICATORS
from outburst.reading.forms.facts import face_and_position, named_by_sheet, with_month
from outburst.reading.forms.labels import ANGLE, DEPTH, DIP, HOLE, LENGTH, TEST_KEYS, holds_summary
from outburst.reading.forms.layouts import MONTH
from outburst.reading.forms.records import FormRecords, holds_readings
from outburst.reading.forms.sheets import NO_CELL, FormSheet, Texts
from outburst.reading.places import NOWHERE

_SHORT_DATE = re.compile(r"(\d{1,2})[.-](\d{1,2})")


def complete(sheet: FormSheet, records: FormRecords, month: str | None) -> None:
    named = named_by_sheet(sheet.grid.origin.sheet or "")
    for key in TEST_KEYS:
        if key in named and key not in records.fields:
            records.add("", [sheet.pool.part(named[key], NOWHERE)] * len(records), key)
    if "date" in records.fields and (month := month or named.get(MONTH)):
        _complete_dates(sheet, records, month)
    if "face" in records.fields and "chainage" not in records.fields:
        _take_positions_from_names(sheet, records)
    if HOLE in records.fields:
        _spread_over_holes(records, sheet.pool.texts)
        _name_maxima(sheet, records)


def _complete_dates(sheet: FormSheet, records: FormRecords, month: str) -> None:
    texts, whole, day_before = sheet.pool.texts, {}, (0, 0)
    for cell in dict.fromkeys(records.fields["date"]):
        text = texts[cell] or ""
        if short := _SHORT_DATE.fullmatch(text):
            day = int(short[1]), int(short[2])
            # A spreadsheet stores 6.10 as 6.1, and only the row before shows which day was meant.
            if len(short[2]) == 1 and day < day_before <= (day[0], 10 * day[1]) and day[1] <= 3:
                day = day[0], 10 * day[1]
            text, day_before = f"{day[0]}月{day[1]}日", day
        if text:
            whole[cell] = sheet.reworded(cell, with_month(text, month))
    records.fields["date"] = [whole.get(cell, cell) for cell in records.fields["date"]]


def _take_positions_from_names(sheet: FormSheet, records: FormRecords) -> None:
    cells = records.fields["face"]
    parts = {
        cell: [sheet.reworded(cell, text) for text in found]
        for cell in set(cells)
        if (found := face_and_position(sheet.pool.texts[cell] or ""))
    }
    if parts:
        records.fields["face"] = [parts[cell][0] if cell in parts else cell for cell in cells]
        records.add("", [parts[cell][1] if cell in parts else NO_CELL for cell in cells], "chainage")


def _holes(records: FormRecords, texts: Texts) -> Iterator[tuple[object, ...]]:
    labels = [
        map(texts.__getitem__, records.fields[key]) for key in (*TEST_KEYS, HOLE) if key in records.fields
    ]
    return zip(records.tests or [0] * len(records), *labels, strict=True)


def _spread_over_holes(records: FormRecords, texts: Texts) -> None:
    """An angle or a length is written once for all the depths of its hole."""
    for key in (LENGTH, ANGLE, DIP):
        cells = records.fields.get(key, [])
        if not all(map(texts.__getitem__, cells)):
            holes = list(_holes(records, texts))
            stated = {hole: cell for hole, cell in zip(holes[::-1], cells[::-1], strict=True) if texts[cell]}
            cells[:] = [
                cell if texts[cell] else stated.get(hole, cell)
                for hole, cell in zip(holes, cells, strict=True)
            ]


def _name_maxima(sheet: FormSheet, records: FormRecords) -> None:
    """Where one 孔深 is given for all the holes of a test, it is their length, and each has its maxima."""
    depths = records.fields.get(DEPTH) or records.fields.get(LENGTH)
    if not depths or len(set(_holes(records, sheet.pool.texts))) < len(records):
        return
    if DEPTH in records.fields and (
        len(set(depths)) == len(depths)
        or "date" not in records.fields
        or len(set(records.fields["date"])) < len(set(depths))
    ):
        return
    for slot, header in records.headers.items():
        if holds_readings(slot) and not holds_summary(header):
            header = header or INDICATORS[str(slot)].symbol
            records.headers[slot] = f"max {header}" if header.isascii() else f"最大{header}"

"""What the words of a register say: that a row records nothing, or that there may be another event."""

import re

import numpy as np

from outburst.arrays import Mask
from outburst.assessment.accounting.clauses import without_dates
from outburst.assessment.accounting.statements import NAMES, read_cell, read_note, read_title
from outburst.catalogue import means_no_outburst
from outburst.catalogue.spelling import plain
from outburst.reading import Column, Table
from outburst.reading.remarks import Remark
from outburst.regions.record_cards import Card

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


def other_events_around(table: Table) -> list[str]:
    """A row's notes describe its event, which counts already, unless they name another place or time."""
    remarks = [remark.text for remark in table.remarks if _says_more_than_its_subject(remark)]
    notes = [cell for column in table.find_all("notes") for cell in column.text.drop_nulls()]
    return [*remarks, *filter(_may_name_another_event, notes)]


def other_events_on_card(card: Card) -> list[str]:
    """A labelled field describes the card's own event. Its notes and loose text may not."""
    loose = [each.text for each in card.fields if each.key in ("", "notes")]
    return list(filter(_may_name_another_event, loose))


def _may_name_another_event(text: str) -> bool:
    return _ANOTHER_EVENT.search(without_dates(plain(text))) is not None


def _says_more_than_its_subject(remark: Remark) -> bool:
    """A register's title speaks of outbursts, as no other sheet's may."""
    text = remark.text
    said = read_note(text) if remark.kind == "note" else read_title(_ITS_SUBJECT.sub("", text))
    return bool(said.unread or said.figures) or any(value is True for _, value in said.states)


def quiet_rows(table: Table) -> Mask:
    """Rows of past records that say that nothing happened. Any words beside that may tell of a precursor."""
    has_outcome = np.zeros(len(table), dtype=bool)
    for column in [*table.find_all("intensity"), *table.find_all("level")]:
        has_outcome |= column.text.is_not_null().to_numpy()
    return has_outcome & np.logical_and.reduce([_quiet_cells(column) for column in table.columns])


def _quiet_cells(column: Column) -> Mask:
    telling = [
        cell for cell in column.text.drop_nulls().unique() if cell and _may_tell_of_event(column, cell)
    ]
    return ~column.text.is_in(telling).fill_null(False).to_numpy()


def _may_tell_of_event(column: Column, cell: str) -> bool:
    """No coal thrown may still be a blowout, told in its kind, its conclusion, its gas or even its place."""
    known = column.indicator
    if means_no_outburst(cell):
        return False
    if column.key in ("intensity", "level", "notes", "precursors") or column.unknown:
        return True
    if known is None or (known.form == "number" and known.role != "outcome"):
        return False
    said = read_cell(column.meaning, cell)
    if any((name, True) in said.states for name in ("precursors", "outburst", "declared_danger")):
        return True
    return bool(said.unread) and column.key not in NAMES and known.role != "input"

"""The words that hold a ledger's passes, and the code that says that a person has read them."""

from collections.abc import Collection, Iterable, Sequence

from msgspec import structs

from outburst.records.entries import AnyEntry, Entry
from outburst.records.passages import ToRead, reading_code, to_read


def code_for(entries: Iterable[Entry]) -> str:
    """It covers these entries' unread words, at their faces, tests and cells, and no others."""
    return reading_code(
        (passage, entry.occasion.face or "", _label(entry)) for entry in entries for passage in entry.unread
    )


def _label(entry: Entry) -> str:
    occasion = entry.occasion
    return f"{occasion.date} {occasion.shift} {occasion.chainage} {getattr(entry, 'kind', None)}"


def left_to_read(entries: Sequence[Entry], code: str | None = None) -> ToRead | None:
    unread = [entry for entry in entries if entry.passages and entry.unread]
    return (
        to_read((each for entry in unread for each in entry.unread), code or code_for(unread))
        if unread
        else None
    )


def confirmed_by(entries: Sequence[AnyEntry], codes: Collection[str]) -> list[AnyEntry]:
    """With the words that are not alarming marked as read, if one of the codes is that of all of them."""
    if not codes or code_for(each for each in entries if each.passages) not in codes:
        return list(entries)
    return [
        structs.replace(entry, readers=dict.fromkeys(plain, "") | entry.readers)
        if (plain := _not_alarming(entry))
        else entry
        for entry in entries
    ]


def _not_alarming(entry: Entry) -> set[str]:
    alarming = {each.text for each in entry.passages if each.alarming}
    return {each.text for each in entry.passages} - alarming

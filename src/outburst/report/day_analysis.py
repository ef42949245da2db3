"""The day's analysis of all faces (Art. 49), with room for causes, actions and names."""

from collections.abc import Iterator
from datetime import date

from outburst.cycles.lines import FaceState, LedgerLine
from outburst.errors import InputError
from outburst.language import Message, Text, say
from outburst.records.entries import Entry, Observation
from outburst.report.cycle_wording import OWED, kind_name
from outburst.report.document import Badge, Block, Document, Grid, Lines, Paragraph, Signatures
from outburst.report.period import (
    figure,
    full_title,
    greatest_title,
    indicators_in,
    rules_applied,
    what_is_left_out,
)
from outburst.warning.warner import FaceWarning, Warner
from outburst.workflows.period import FaceTally, Period, tallies

_SEEN = {
    "outburst": say("An outburst was recorded."),
    "precursors": say("A precursor was recorded."),
    "structural_zone": say("A structural zone was recorded."),
}
_DEPARTMENTS = [say("Ventilation"), say("Geology"), say("Monitoring"), say("Outburst prevention")]
_NO_LEAVE = say(
    "This analysis allows no advance: only a face's own form does. "
    "A face without a sign is not cleared by that."
)


def day_document(warner: Warner, day: date, simulated: bool) -> Document:
    """Only today's analysis says where each face stands. An earlier one has the decisions of its own day."""
    ledger, today = warner.ledger, warner.clock.date()
    if day > today:
        raise InputError(say("{day} is still to come.", day=day))
    period = Period(day, day)
    counted = [each for each in tallies(ledger, period) if day == today or _had_begun(each.face, day)]
    indicators, warnings = indicators_in(counted), warner.on([each.face for each in counted], day)
    headers = [say("Face"), say("The day's records"), *map(greatest_title, indicators), say("Metres driven")]
    headers += [say("At {time}", time=f"{warner.clock:%H:%M}")] * (day == today)
    headers += [say("Signs"), say("Cause"), say("Action"), say("Person responsible")]
    rows = [
        [
            full_title(each.face, ledger),
            Lines(list(_records(each, period)) or [say("No record")]),
            *(figure(each.greatest.get(key)) for key in indicators),
            figure(each.metres),
            *[_standing(each.face)] * (day == today),
            _signs(warning),
            *[""] * 3,
        ]
        for each, warning in zip(counted, warnings, strict=True)
    ]
    blocks: list[Block] = [
        Grid("form-wide-day-notes", headers, rows),
        *what_is_left_out(ledger),
        Paragraph(_NO_LEAVE, "note"),
        Grid("form-meeting-notes", [say("Conclusion of the meeting")], [[""]]),
        Signatures([*_DEPARTMENTS, say("Chief engineer")]),
        rules_applied(ledger),
    ]
    return Document(say("Daily analysis of outburst signs, {day}", day=day), blocks, [], simulated)


def _had_begun(face: FaceState, day: date) -> bool:
    return any((entry.occasion.day or day) <= day for entry in face.entries)


def _records(tally: FaceTally, period: Period) -> Iterator[Text | Badge]:
    lines: dict[Entry, LedgerLine] = {line.test: line for line in tally.lines}
    for entry in filter(period.holds, tally.face.entries):
        if entry in lines:
            yield from _decided(lines[entry])
        if not (isinstance(entry, Observation) and entry.about):
            yield from (Badge(text, "red") for name, text in _SEEN.items() if entry.circumstances.get(name))


def _decided(line: LedgerLine) -> Iterator[Text | Badge]:
    occasion = line.test.occasion
    yield _together(occasion.shift, occasion.chainage and str(occasion.chainage), kind_name(line.test))
    yield _together(OWED[line.owed], line.allowed_advance and f"{line.allowed_advance:.1f} m")
    if line.overrun:
        yield Badge(say("Overrun by {metres} m.", metres=line.overrun), "red")


def _together(*parts: object) -> Message:
    """On one line, in whichever language it is shown."""
    values = {f"part{at}": part for at, part in enumerate(parts) if part}
    return Message(" ".join(f"{{{name}}}" for name in values), values)


def _standing(face: FaceState) -> Lines:
    remains = [say("{metres} m remain", metres=f"{face.remaining:.1f}")] if face.owed == "nothing" else []
    return Lines([OWED[face.owed], *remains])


def _signs(warning: FaceWarning) -> Lines | None:
    signs = [Badge(each.message, each.colour) for each in warning.signs]
    return Lines(signs) if signs else None

"""From what ``region`` concluded, now or in a saved result, to a record for each unit."""

import json
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from outburst import __version__
from outburst.assessment.derived import DRAINED
from outburst.assessment.entries import InputEntry
from outburst.cycles.ledger import Ledger
from outburst.cycles.lines import FaceState
from outburst.cycles.naming import face_name
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import Message, Setting, say
from outburst.records.entries import Source
from outburst.records.regional_checks import RegionalCheck, Stretch
from outburst.regions.conclusion import ConcludedRegion
from outburst.regions.entries import UnitEntry, unit_entry
from outburst.rules import Rulebook


class _SavedResult(Struct):
    """The part of ``region``'s JSON that the records need."""

    units: list[UnitEntry]
    input: InputEntry
    rules: dict[str, str]
    simulated: bool


def regional_checks(region: ConcludedRegion) -> list[RegionalCheck]:
    """Units that did not pass are recorded too, since a later failure outranks an earlier pass."""
    table = region.points.table
    units = [unit_entry(region, unit) for unit in region.units]
    return _records(units, InputEntry(table.source, table.sheet, table.sha256), region.points.simulated)


def saved_regional_checks(file: Upload, rules: Rulebook) -> list[RegionalCheck]:
    """From what ``region`` wrote as JSON. ``rules`` are those under which the records will be used."""
    try:
        # PowerShell redirects output as UTF-16, which the standard library reads and msgspec does not.
        saved = msgspec.convert(json.loads(file.content), _SavedResult)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(
            say(
                "{name} is not a result that this version of region saved: {cause}. Conclude the region "
                "again, and save the result as .json.",
                name=file.name,
                cause=error,
            )
        ) from error
    if _has_own_regional_limits(rules) and saved.rules.get("edition") != rules.edition:
        raise InputError(
            say(
                '{name} was concluded under the rules "{then}", and "{now}" has its own regional limits. '
                "Conclude the region again with the same {setting}.",
                name=file.name,
                then=saved.rules.get("edition", ""),
                now=rules.edition,
                setting=Setting("rules"),
            )
        )
    return _records(saved.units, saved.input, saved.simulated)


def _has_own_regional_limits(rules: Rulebook) -> bool:
    own = (rule.criterion for rule in rules.rules if rule.approved_by)
    return any(key in DRAINED for criterion in own for key, _, _ in criterion.limits())


def _records(units: Sequence[UnitEntry], sheet: InputEntry, simulated: bool) -> list[RegionalCheck]:
    return [
        RegionalCheck(
            unit=unit.name or sheet.name,
            day=unit.first_day,
            last_day=unit.last_day,
            verdict=unit.verdict,
            layout=unit.layout,
            stretches=tuple(Stretch(each.face, each.start, each.end, each.datum) for each in unit.stretches),
            seam=unit.seam or None,
            readings={key: value for key in DRAINED if (value := getattr(unit, key)) is not None},
            approver=unit.approver,
            source=Source(sheet.name, sheet.sheet, tuple(unit.rows), sheet.sha256, __version__),
            simulated=simulated,
        )
        for unit in units
    ]


def why_unusable(check: RegionalCheck) -> Message | None:
    """A record with no date or no stretch can speak for no face."""
    if check.day is None:
        return say(
            "The unit {unit} has a point without a date. Add a column of dates, or use {setting}.",
            unit=check.unit,
            setting=Setting("date"),
        )
    if not check.stretches:
        return say(
            "The unit {unit} covers no stretch of a face. Add columns for the face and each point's "
            "chainage, or use {setting}.",
            unit=check.unit,
            setting=Setting("covers"),
        )
    return None


def faces_named(check: RegionalCheck, ledger: Ledger) -> dict[str, list[FaceState]]:
    """The ledger's faces under each name in a check's stretches. A misspelt name has none."""

    def is_called(face: FaceState, name: str) -> bool:
        return face_name(name) in map(face_name, [face.name or "", *face.terms.design.names])

    names = dict.fromkeys(stretch.face for stretch in check.stretches)
    return {name: [face for face in ledger.faces if is_called(face, name)] for name in names}


def unknown_faces(check: RegionalCheck, ledger: Ledger) -> list[str]:
    return [name for name, faces in faces_named(check, ledger).items() if not faces]

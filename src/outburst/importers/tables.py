"""From a table, or a form that has been read as one, to the entries of the book."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from msgspec import structs

from outburst.assessment.assess import Assessment, apply_rules
from outburst.assessment.site import Site
from outburst.catalogue import INDICATORS, lexicon
from outburst.cycles.copies import content_of
from outburst.cycles.ordering import step_in_cycle
from outburst.errors import InputError
from outburst.importers import fields
from outburst.importers.holes import holes_of
from outburst.importers.row_groups import RowGroups
from outburst.language import Setting, say
from outburst.model import Model
from outburst.reading import Table
from outburst.records.entries import Advance, AnyEntry, Drilling, FaceTest, Measures, Observation, Stated
from outburst.records.holes import Hole

FURTHEST = 1000.0
_COMPASS = lexicon.pattern("holes.compass", re.I)


@dataclass(frozen=True)
class ImportedTable:
    """The ``assessment`` has what there is to say about the table's cells. Its verdicts are not used."""

    assessment: Assessment
    entries: list[AnyEntry]


def import_table(table: Table, site: Site, typed: bool = False, model: Model | None = None) -> ImportedTable:
    """``table`` has a row for each hole and depth. Rows that were ``typed`` or sent have no file.

    A ``model`` accounts for the columns that it reads.
    """
    if site.by_face is False:
        setting = Setting("by_face", typed="--by-row")
        raise InputError(
            say("The ledger judges a test by all its holes, so it does not take {setting}.", setting=setting)
        )
    # The rules that hold a pass are applied to the entries, so that a later edition can apply its own.
    assessment = apply_rules(table, replace(site, rules=replace(site.rules, holding=())), model).or_refuse()
    groups = RowGroups(assessment)
    tests = list(_as_tests(assessment, groups, "" if typed else table.source))
    _refuse_impossible_advances(tests)
    facts = assessment.facts
    told = zip(
        groups.numbers(facts.measure_count, np.fmin),
        groups.numbers(facts.measure_depth, np.fmin),
        strict=True,
    )
    ids = groups.labels("id") if typed else [None] * len(groups)
    on_tests = {passage.text for test in tests if _was_made(test) for passage in test.passages}
    entries: list[AnyEntry] = []
    for test, only_advance, measures, sent_id in zip(
        tests, groups.only_advance.tolist(), told, ids, strict=True
    ):
        if only_advance or not (_was_made(test) or any(measures)):
            entries += _without_a_test(test, sent_id or "", on_tests)
        else:
            entries += _with_measures(test, *measures) if any(measures) else [test]
    return ImportedTable(assessment, _one_cycle_to_a_form(entries))


def _as_tests(assessment: Assessment, groups: RowGroups, file: str) -> Iterator[FaceTest | Measures]:
    """Every group of rows, with all that it says, whether or not it turns out to be a test."""
    table = assessment.table
    passages, readers = fields.passages(assessment, groups)
    columns: dict[str, Sequence[Any]] = {
        "occasion": fields.occasions(assessment, groups),
        "source": fields.sources(groups, file),
        "readings": fields.readings(assessment, groups),
        "circumstances": fields.circumstances(assessment, groups),
        "stated": fields.stated(assessment, groups),
        "people": fields.people(assessment, groups),
        "flaws": fields.flaws(assessment, groups),
        "passages": passages,
        "readers": readers,
        "holes": holes_of(table, groups.of_row),
    }
    angles = table.find_all("hole_angle")
    by_compass = bool(angles) and all(_COMPASS.search(each.header) for each in angles)
    shared: dict[str, Any] = {"simulated": table.simulated, "by_compass": by_compass}
    for kind, *values in zip(fields.states(assessment, groups, "kind"), *columns.values(), strict=True):
        own = dict(zip(columns, values, strict=True))
        yield Measures(**own, **shared) if kind == "measures" else FaceTest(kind=kind, **own, **shared)


def _was_made(test: FaceTest | Measures) -> bool:
    """A sheet that is dated in advance and left blank is no test."""
    if isinstance(test, Measures) or any(hole.readings or hole.gaps for hole in test.holes):
        return True
    return any(key in INDICATORS and INDICATORS[key].judged for key in test.readings)


def _without_a_test(
    row: FaceTest | Measures, sent_id: str, on_tests: set[str]
) -> Iterator[Advance | Observation]:
    """A line of an advance report, and whatever else its row tells of."""
    stated, shared = row.stated, {name: getattr(row, name) for name in ("occasion", "source", "simulated")}
    is_an_advance = stated.driven is not None or stated.remaining is not None or row.occasion.chainage
    if is_an_advance:
        progress = Stated(allowance=stated.allowance, remaining=stated.remaining)
        yield Advance(metres=stated.driven or 0.0, id=sent_id, stated=progress, **shared)
    # A blank copy of a form repeats the form's standing words, which are read once, on the forms in use.
    passages = tuple(each for each in row.passages if not (each.standing and each.text in on_tests))
    told = {
        name: state for name, state in row.circumstances.items() if name != "face_type" and state is not False
    }
    stops = stated.allowance is not None and stated.allowance <= 0 and stated.driven is not None
    # A blank form's formula gives an allowance of 0, so that alone says nothing.
    allowance = 0.0 if stops else None if is_an_advance else stated.allowance or None
    seen = Stated(allowance=allowance, structure_ahead=stated.structure_ahead, quoted=stated.quoted)
    if told or row.readings or row.flaws or passages or seen != Stated():
        own = {
            name: getattr(row, name) for name in ("readings", "circumstances", "flaws", "readers", "people")
        }
        yield Observation(stated=seen, passages=passages, **own, **shared)


def _refuse_impossible_advances(rows: Sequence[Drilling]) -> None:
    if source := next((each.source for each in rows if (each.stated.driven or 0) > FURTHEST), None):
        message = say(
            "{file}, row {row}: an advance of over {most} m is not possible.",
            file=source.sheet or source.file or say("rows"),
            row=source.rows[0],
            most=FURTHEST,
        )
        raise InputError(message)


def _with_measures(
    test: FaceTest | Measures, count: float | None, depth: float | None
) -> list[FaceTest | Measures]:
    """Measures that are told in words, as in 施工排放孔24个，孔深15m, beside the test on the same form."""
    holes = (Hole(length=depth),) if depth else ()
    if isinstance(test, Measures):
        stated = structs.replace(test.stated, hole_count=test.stated.hole_count or count)
        return [structs.replace(test, holes=test.holes or holes, stated=stated)]
    if not _was_made(test):
        own: dict[str, Any] = {name: getattr(test, name) for name in Drilling.__struct_fields__}
        return _with_measures(structs.replace(Measures(**own), holes=()), count, depth)
    measures = Measures(
        occasion=test.occasion,
        source=test.source,
        simulated=test.simulated,
        holes=holes,
        stated=Stated(
            hole_count=count,
            projection=test.stated.measure_projection,
            face_length=test.stated.face_length,
            seam_dip=test.stated.seam_dip,
        ),
        circumstances={name: state for name, state in test.circumstances.items() if name == "face_type"},
    )
    return [measures, test] if test.kind == "effect_check" else [test, measures]


def _one_cycle_to_a_form(entries: Sequence[AnyEntry]) -> list[AnyEntry]:
    """One form may give a prediction, its measures and their check. Each counts once, and the form's advance
    follows the last.
    """
    kept: list[AnyEntry] = []
    for entry in entries:
        before = kept[-1] if kept else None
        if isinstance(before, Drilling) and isinstance(entry, Drilling) and before.occasion == entry.occasion:
            if _is_told_again(before, entry):
                kept[-1] = before if before.holes else _with_count_of(before, entry)
                continue
            if before.source.sheet == entry.source.sheet and step_in_cycle(before) < step_in_cycle(entry):
                kept[-1] = _without_the_advance_of(before, entry)
                if (
                    len(kept) > 1
                    and isinstance(first := kept[-2], Drilling)
                    and first.occasion == entry.occasion
                ):
                    kept[-2] = _without_the_advance_of(first, entry)
        kept.append(entry)
    return kept


def _is_told_again(before: FaceTest | Measures, entry: FaceTest | Measures) -> bool:
    """The next sheet is an exact copy, or words tell of the measures that have just been listed."""
    if before.kind != entry.kind:
        return False
    in_words = isinstance(entry, Measures) and not any(hole.name for hole in entry.holes)
    bare = not (entry.passages or entry.flaws or entry.readings or entry.circumstances.keys() - {"face_type"})
    if in_words and bare and {hole.length for hole in entry.holes} <= {hole.length for hole in before.holes}:
        return True
    return before.source.sheet != entry.source.sheet and content_of(before) == content_of(entry)


def _with_count_of(entry: Any, told: Drilling) -> Any:
    count = entry.stated.hole_count or told.stated.hole_count
    return structs.replace(entry, stated=structs.replace(entry.stated, hole_count=count))


def _without_the_advance_of(entry: Any, later: Drilling) -> Any:
    shared = [
        name
        for name in ("allowance", "driven", "remaining")
        if getattr(entry.stated, name) == getattr(later.stated, name)
    ]
    return structs.replace(entry, stated=structs.replace(entry.stated, **dict.fromkeys(shared)))

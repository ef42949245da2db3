"""Words that are typed beside a grid. They are read as the same words on a sheet would be."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import structs

from outburst.assessment.assess import apply_rules
from outburst.assessment.site import Site
from outburst.catalogue import INDICATORS
from outburst.importers import fields
from outburst.importers.row_groups import RowGroups
from outburst.reading import ReadOptions
from outburst.records.entries import Entry, Stated
from outburst.rules import Rulebook
from outburst.rules.circumstances import CIRCUMSTANCES

SomeEntry = TypeVar("SomeEntry", bound=Entry)
_WORDED = ("notes", "shift", "chainage", "seam")
_LEAST = ("allowance", "remaining", "structure_ahead", "projection", "measure_projection")
_MOST = ("lead", "measure_lead", "driven")


def with_words(entry: SomeEntry, boxes: Mapping[str, str], rules: Rulebook) -> SomeEntry:
    """Words can add a danger, a figure or something to read. They take nothing away."""
    words = {str(INDICATORS[name].name): boxes.get(name, "") for name in _WORDED}
    if not any(words.values()):
        return entry
    assessment = apply_rules(ReadOptions().read([words], strict=False), Site(rules))
    groups = RowGroups(assessment)
    (told,), (stated,) = fields.circumstances(assessment, groups), fields.stated(assessment, groups)
    (flaws,), ((passages,), _) = fields.flaws(assessment, groups), fields.passages(assessment, groups)
    known = {each.text for each in entry.passages}
    return structs.replace(
        entry,
        circumstances=entry.circumstances | {name: _worse(name, told, entry) for name in told},
        stated=_stricter(entry.stated, stated),
        flaws=(*entry.flaws, *flaws),
        passages=(
            *entry.passages,
            *(structs.replace(each, cells=()) for each in passages if each.text not in known),
        ),
    )


def _worse(name: str, told: dict[str, Any], entry: Entry) -> Any:
    return max(told[name], entry.circumstances.get(name, told[name]), key=CIRCUMSTANCES[name].values.index)


def _stricter(one: Stated, other: Stated) -> Stated:
    figures: dict[str, Any] = {}
    for name in (*_LEAST, *_MOST):
        given = [each for each in (getattr(one, name), getattr(other, name)) if each is not None]
        figures[name] = (min if name in _LEAST else max)(given, default=None)
    limits, quoted = dict(one.limits), dict(one.quoted)
    for key, limit in other.limits.items():
        limits[key] = (max if INDICATORS[key].direction < 0 else min)(limit, limits.get(key, limit))
    for key, value in other.quoted.items():
        quoted[key] = (min if INDICATORS[key].direction < 0 else max)(value, quoted.get(key, value))
    return structs.replace(one, limits=limits, quoted=quoted, **figures)

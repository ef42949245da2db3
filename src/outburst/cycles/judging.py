"""Each entry judged on its own, by one edition of the rules. The criteria are those of ``check``."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from outburst.arrays import Mask
from outburst.assessment.reasons import UNMEASURED, verdict_reasons
from outburst.catalogue import INDICATORS
from outburst.cycles.evidence import evidence_of, greatest_readings, is_probe
from outburst.cycles.terms import Terms
from outburst.language import say
from outburst.reading.table import FACE_READINGS
from outburst.records.entries import Drilling, Entry, FaceTest
from outburst.records.holes import Gap, Hole
from outburst.records.notices import Effect, Notice
from outburst.rules import Rulebook, verdicts
from outburst.rules.book import Rule, extremes
from outburst.rules.evidence import Evidence
from outburst.rules.verdicts import ROUNDING, Verdicts
from outburst.rules.wording import describe

# Precursors, an outburst or a regional limit call for regional measures (Art. 70, 86).
_REGIONAL = ("face.precursors", "face.outburst", "region.", "seam.")
_GEOLOGY = frozenset({"face.geology", "hold.fault", "hold.structure"})
_GAS = ("k1", "delta_h2", "borehole_flow")
_EFFECTS: dict[str, Effect] = {"limit_reached": "stops", "below_limits": "informs", "looser_limit": "informs"}
_ALL_ZERO = Notice(
    "all_zero", "holds", say("No gauge reads 0 in every hole, so this reading counts as not taken.")
)


class CriteriaOutcome(Struct, frozen=True, gc=False):
    """What the criteria find in an entry. Most of a mine's tests share one.

    ``reached`` has the ids of the criteria that are met, ``open`` of those that cannot be ruled out, and
    ``cautions`` of the rules that hold a pass without giving danger. ``measured`` says that a method which
    can clear a face was carried out in full. ``limits`` are those in force, by indicator.
    """

    reached: frozenset[str]
    open: frozenset[str]
    cautions: frozenset[str]
    measured: bool
    notices: tuple[Notice, ...]
    limits: dict[str, float]


class Judgement(Struct, frozen=True, gc=False):
    """An entry's verdict, supposing that its passages turn out harmless.

    It is ``held`` by cells that may hide a danger, and ``lacking`` where readings are only missing.
    ``greatest`` has each indicator's greatest reading and its limit.
    """

    verdict: Literal["danger", "undetermined", "below_limits"]
    held: bool
    lacking: bool
    cautions: frozenset[str]
    regional: Literal["owed", "unknown"] | None
    disturbed: bool
    only_geology: bool
    notices: tuple[Notice, ...]
    greatest: dict[str, tuple[float, float]]


def judge(entries: Sequence[Entry], terms: Terms) -> list[Judgement]:
    """Entries are judged together only because that is quicker. None bears on another."""
    greatest = [greatest_readings(entry) for entry in entries]
    taken = [_without_zeros(each) for each in greatest]
    outcomes = _apply_criteria(evidence_of(entries, taken, terms), terms.rules)
    return [
        _judgement(entry, readings, found, len(kept) < len(readings), terms.rules)
        for entry, readings, kept, found in zip(entries, greatest, taken, outcomes, strict=True)
    ]


def _without_zeros(greatest: dict[str, float]) -> dict[str, float]:
    """A gauge that reads 0 in every hole was not read."""
    if all(greatest.values()):
        return greatest
    return {key: value for key, value in greatest.items() if value or key not in _GAS}


def _apply_criteria(evidence: Evidence, rules: Rulebook) -> list[CriteriaOutcome]:
    found = verdicts.judge(rules, evidence)
    masks: list[tuple[str, Any, Mask]] = []
    for outcome in found.outcomes:
        masks += [("reached", outcome.rule.criterion.id, outcome.met)]
        masks += [("open", outcome.rule.criterion.id, outcome.open)]
    for reason in verdict_reasons(found, np.ones(evidence.count, dtype=bool), []):
        masks.append(
            ("notices", Notice(reason.code, _EFFECTS.get(reason.code, "holds"), reason.message), reason.rows)
        )
    for criterion in rules.holding:
        if all(key in evidence.readings for key, _, _ in criterion.limits()):
            outcome = verdicts.apply_rule(Rule(criterion), evidence)
            message = say("No pass while this holds: {criterion}.", criterion=describe(criterion))
            masks.append(("cautions", criterion.id, outcome.met | outcome.open))
            masks.append(("notices", Notice("caution", "holds", message), outcome.met | outcome.open))
    limits = _limits_in_force(found)
    table = np.column_stack([found.measured, *(rows for _, _, rows in masks), *limits.values()])
    first_alike: dict[bytes, int] = {}
    alike = [first_alike.setdefault(cells.tobytes(), row) for row, cells in enumerate(table)]

    def outcome_at(row: int) -> CriteriaOutcome:
        def marked(part: str) -> list[Any]:
            return [value for name, value, rows in masks if name == part and rows[row]]

        own_limits = {key: float(each[row]) for key, each in limits.items() if not np.isnan(each[row])}
        ids = (frozenset(marked(part)) for part in ("reached", "open", "cautions"))
        return CriteriaOutcome(*ids, bool(found.measured[row]), tuple(marked("notices")), own_limits)  # type: ignore[arg-type, call-arg]

    distinct = {row: outcome_at(row) for row in first_alike.values()}
    return [distinct[row] for row in alike]


def _limits_in_force(found: Verdicts) -> dict[str, Any]:
    """For each reading of a hole, the strictest limit that may apply to each entry."""
    limits: dict[str, Any] = {}
    for outcome in found.outcomes:
        for each in outcome.comparisons if len(outcome.comparisons) == 1 else ():
            if each.key in FACE_READINGS and each.sign > 0:
                own = np.where(outcome.applies, each.limit, np.nan)
                limits[each.key] = np.fmin(limits.get(each.key, np.nan), own)
    return limits


def _judgement(
    entry: Entry, greatest: dict[str, float], found: CriteriaOutcome, zeros: bool, rules: Rulebook
) -> Judgement:
    holds = [*entry.flaws, *_stated_figures(entry, greatest, found.limits), *_unreadable(entry)]
    lacks = list(_unmeasured_holes(entry, rules)) if isinstance(entry, FaceTest) else []
    lacks += [_ALL_ZERO] if zeros and not found.measured else []
    held = bool(found.open) or any(each.effect in ("holds", "asks") for each in holds)
    danger = bool(found.reached) or any(each.effect == "stops" for each in holds)
    lacking = bool(lacks) or not found.measured
    clear = not (danger or held or lacking or found.cautions)
    notices = found.notices
    if not clear:
        # Only a test has readings to lack.
        needless = {"below_limits", *(() if isinstance(entry, FaceTest) else UNMEASURED)}
        notices = (*(each for each in notices if each.code not in needless), *holds, *lacks)
    return Judgement(
        "danger" if danger else "below_limits" if clear else "undetermined",
        held,
        lacking,
        found.cautions,
        "owed" if _regional(found.reached) else "unknown" if _regional(found.open) else None,
        _disturbed(entry, rules),
        not (held or (danger and not found.reached))
        and found.reached <= _GEOLOGY
        and found.cautions <= _GEOLOGY,
        notices,
        {key: (greatest[key], limit) for key, limit in found.limits.items() if key in greatest},
    )


@lru_cache(maxsize=256)
def _regional(ids: frozenset[str]) -> bool:
    return any(each.startswith(_REGIONAL) for each in ids)


def _stated_figures(entry: Entry, greatest: dict[str, float], limits: dict[str, float]) -> Iterator[Notice]:
    """A sheet's own limit holds where it is the stricter. A reading that its words quote counts."""
    for key, limit in entry.stated.limits.items():
        sign = INDICATORS[key].direction or 1
        value = greatest.get(key, entry.worst(key, sign))
        if value is not None and sign * (value - limit) >= -ROUNDING:
            message = say(
                "{name} reaches the limit that the sheet itself states, {limit}.",
                name=INDICATORS[key].name,
                limit=limit,
            )
            yield Notice("stated_limit", "holds", message)
    for key, value in entry.stated.quoted.items():
        if value >= limits.get(key, np.inf) - ROUNDING:
            message = say(
                "The sheet's words quote {name} at {value}, which reaches its limit.",
                name=INDICATORS[key].name,
                value=value,
            )
            yield Notice("quoted_reading", "stops", message)


def _unreadable(entry: Entry) -> Iterator[Notice]:
    for hole in entry.holes if isinstance(entry, Drilling) else ():
        for gap in (gap for gap in hole.gaps if gap.unreadable):
            message = say(
                '{name} cannot be read: "{written}", {place}. Correct it.',
                name=INDICATORS[gap.indicator].name,
                written=gap.written,
                place=_place_of(hole, gap),
            )
            yield Notice("unreadable_reading", "holds", message)


def _unmeasured_holes(test: FaceTest, rules: Rulebook) -> Iterator[Notice]:
    """A hole, or a metre of one, borrows no readings from its neighbours."""
    for hole in test.holes:
        gap = next((gap for gap in hole.gaps if not gap.unreadable), None) if hole.gaps else None
        if gap or (hole.name and not _has_a_method(hole, test) and not is_probe(hole, rules.cycle)):
            message = say("Readings are missing {place}.", place=_place_of(hole, gap))
            yield Notice("hole_incomplete", "holds", message, "90, 91")


def _has_a_method(hole: Hole, test: FaceTest) -> bool:
    """A gas reading, and the cuttings too unless the test has none at all, as at an uncovering."""
    gas = cuttings = False
    for each in hole.readings:
        cuttings |= each.indicator == "cuttings"
        gas |= each.indicator != "cuttings"
    return gas and (
        cuttings or all(each.indicator != "cuttings" for other in test.holes for each in other.readings)
    )


def _place_of(hole: Hole, gap: Gap | None) -> object:
    if gap and gap.depth is not None:
        return say("in hole {hole} at {depth} m", hole=hole.name or "–", depth=gap.depth)
    return say("in hole {hole}", hole=hole.name or "–")


def _disturbed(entry: Entry, rules: Rulebook) -> bool:
    """A structural zone, or a fault or a grade of structure at which the rules hold a prediction."""
    if entry.circumstances.get("structural_zone"):
        return True
    return bool(entry.readings) and any(
        (entry.worst(key) or 0) >= extremes(limit, 1)[0]
        for criterion in rules.holding
        if criterion.id in _GEOLOGY
        for key, limit in criterion.at_least.items()
    )

"""Entries as the columns of evidence that the criteria are applied to."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from outburst.catalogue import INDICATORS
from outburst.cycles.terms import Terms
from outburst.reading.table import FACE_READINGS
from outburst.records.entries import Drilling, Entry, Interval
from outburst.records.holes import Hole
from outburst.rules.book import R_INDEX, seam_name
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.cycle import CycleRules
from outburst.rules.evidence import Evidence, Reading, RowStates

# What a sheet states about the advance is held to the rules as a reading is.
_STATED = {"allowed_advance": "allowance", "lead": "lead"}


def is_probe(hole: Hole, rules: CycleRules) -> bool:
    """A hole that is named as a probe, or one without readings that is far too long to be a test's."""
    return hole.probe or (not hole.readings and (hole.length or 0) >= 2 * rules.probe_ahead.value)


def greatest_readings(entry: Entry) -> dict[str, float]:
    """The worst reading over all holes and depths counts."""
    greatest: dict[str, float] = {}
    for hole in entry.holes if isinstance(entry, Drilling) else ():
        for indicator, _, values in hole.readings:
            value = max(values)
            if value > greatest.get(indicator, -np.inf):
                greatest[indicator] = value
    return greatest


def evidence_of(entries: Sequence[Entry], greatest: Sequence[dict[str, float]], terms: Terms) -> Evidence:
    """A row for each entry. ``greatest`` are their holes' greatest readings."""
    readings = {key: _column([each.get(key) for each in greatest]) for key in FACE_READINGS}
    for key in {key for entry in entries for key in entry.readings}:
        readings[key] = _column([entry.readings.get(key) for entry in entries]).or_worse(readings.get(key))
    for key, field in _STATED.items():
        readings[key] = _column([getattr(entry.stated, field) for entry in entries])
    if any(entry.circumstances.get("r_method") for entry in entries):
        readings[R_INDEX] = _column(list(map(_r_index, entries))).or_worse(readings.get(R_INDEX))
    return Evidence(len(entries), readings, _circumstances(entries, terms))


def _column(cells: list[Any]) -> Reading:
    if not any(isinstance(cell, Interval) for cell in cells):
        return Reading.exact(np.array(cells, dtype=float))
    intervals = [cell if isinstance(cell, Interval) else Interval(cell, cell) for cell in cells]
    low, high = np.array([(each.low, each.high) for each in intervals], dtype=float).T
    return Reading(low, high, np.array([each.unsure for each in intervals]))


def _r_index(entry: Entry) -> float | None:
    """R = (Smax − 1.8)(qmax − 4) for each hole, with S in L/m (Art. 92)."""
    litre, indices = INDICATORS["cuttings"].units["L/m"], []
    for hole in entry.holes if isinstance(entry, Drilling) else ():
        greatest = {each.indicator: min(max(each.values), 1e100) for each in hole.readings}
        if "cuttings" in greatest and "borehole_flow" in greatest:
            cuttings, flow = greatest["cuttings"] / litre - 1.8, greatest["borehole_flow"] - 4
            # Two negative brackets describe harmless coal, though their product is positive.
            indices.append(0.0 if cuttings < 0 and flow < 0 else round(cuttings * flow, 9))
    return max(indices, default=None)


def _circumstances(entries: Sequence[Entry], terms: Terms) -> dict[str, RowStates]:
    stated = {name for entry in entries for name in entry.circumstances}
    found = {
        name: _states([entry.circumstances.get(name, circumstance.default) for entry in entries])
        if name in stated
        else RowStates((circumstance.default,), np.zeros(len(entries), dtype=np.int64))
        for name, circumstance in CIRCUMSTANCES.items()
    }
    found["kind"] = _states([getattr(entry, "kind", "prediction") for entry in entries])
    found["at_face"] = _states([True] * len(entries))
    if terms.design.type:
        found["face_type"] = _states([_type_of(entry, terms.design.type) for entry in entries])
    zone, checked = (
        found["structural_zone"].where(bool),
        found["kind"].where(lambda kind: kind == "effect_check"),
    )
    found["disturbed"] = RowStates((False, True), (zone & ~checked).astype(np.int64))
    # A seam that the rules do not know is unknown: it may be another spelling of one that they do.
    written = _states([entry.occasion.seam or terms.design.seam for entry in entries])
    names = [seam_name(str(each or "")) for each in written.states]
    found["seam"] = RowStates(
        tuple(each if each in terms.rules.seams else None for each in names), written.codes
    )
    return found


def _type_of(entry: Entry, declared: str) -> object:
    """An uncovering has the strictest limits, so either the sheet or the set-up may call the face one."""
    return declared if declared == "uncovering" else entry.circumstances.get("face_type", declared)


def _states(values: list[Any]) -> RowStates:
    codes: dict[object, int] = {}
    numbered = [codes.setdefault(value, len(codes)) for value in values]
    return RowStates(tuple(codes), np.array(numbered, dtype=np.int64))

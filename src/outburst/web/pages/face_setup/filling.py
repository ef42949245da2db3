"""What the boxes of the set-up page start from: a saved design, or what a face's sheets show of it."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from outburst.cycles.holes import DrilledHole, standard_holes
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.patterns import stands_for_all
from outburst.rules.design import FaceDesign
from outburst.web.pages.face_setup.boxes import PATTERNS


def fields_of(design: FaceDesign) -> dict[str, str]:
    """Typed into the page again, they give the same design."""
    stated = msgspec.to_builtins(design)
    first, *others = stated.pop("names", [""])
    stated |= {"name": first, "shifts": ", ".join(design.shifts or ())}
    stated |= {"names": [{"text": each} for each in others]}
    stated |= {"sensors": [{"text": each} for each in design.sensors or ()]}
    stated |= {"geology": [{"residual": False} | each for each in stated.get("geology", ())]}
    stated |= {kind: _pattern(standard_holes(getattr(design, kind))) for kind in PATTERNS}
    for kind in PATTERNS:
        holes = getattr(design, kind) or ()
        if any(each.hole for each in holes):
            stated[kind]["hole"] = ", ".join(each.hole or str(at) for at, each in enumerate(holes, 1))
    return {path: text for path, text in _flattened(stated) if text}


def fields_from_sheets(face: FaceState) -> dict[str, str]:
    """Only what the sheets record. They never give an opening."""
    stated: dict[str, Any] = {"name": face.name}
    for line in face.lines:
        drilled, kind = line.coverage.drilled, line.test.kind
        shown = {
            "type": drilled.face_type,
            "seam": line.test.occasion.seam,
            "length": drilled.length,
            "seam_dip": drilled.seam_dip,
            "bearing": line.test.stated.bearing,
            kind if kind in PATTERNS else "prediction": _as_drilled(line),
        }
        stated |= {name: value for name, value in shown.items() if value not in (None, {})}
    return {path: text for path, text in _flattened(stated) if text}


def _as_drilled(line: LedgerLine) -> dict[str, Any]:
    recorded = line.coverage.drilled.holes
    if stands_for_all(recorded):
        return {"depth": recorded[0].depth} if recorded[0].depth else {}
    return _pattern(line.coverage.holes)


def _pattern(holes: Sequence[DrilledHole]) -> dict[str, Any]:
    if not holes:
        return {}
    boxes: dict[str, Any] = {"count": len(holes)}
    for part in ("depth", "angle", "dip"):
        values = [getattr(hole, part) for hole in holes]
        if None not in values:
            boxes[part] = ", ".join(map(_written, values if len(set(values)) > 1 else values[:1]))
    if any(hole.name != str(at) for at, hole in enumerate(holes, 1)):
        boxes["hole"] = ", ".join(hole.name for hole in holes)
    return boxes


def _flattened(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list | tuple):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(each, f"{path}.{key}" if path else str(key))
    else:
        yield path, _written(value)


def _written(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)

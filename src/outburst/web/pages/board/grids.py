"""The grid on the page: its fields, and what a face's next test starts from."""

import re
from collections.abc import Sequence
from typing import Any

from outburst.catalogue import INDICATORS
from outburst.cycles.holes import DrilledHole, standard_holes
from outburst.cycles.lines import FaceState
from outburst.errors import InputError
from outburst.importers.grid import BOXES, Grid, box_title
from outburst.importers.grid_holes import GEOMETRY, GREATEST, GridHole, depth_of, text_of
from outburst.language import Text, say
from outburst.records.entries import KIND_NAMES, FaceTest, Occasion, Stated
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.design import FaceDesign
from outburst.web.pages.board.standings import is_simulated
from outburst.web.queries import Sent

READINGS = ("cuttings", "k1", "delta_h2", "borehole_flow")
FIRST_DEPTH, USUAL_DEPTH, DEEPEST, USUAL_HOLES = 2, 10, 99, 3
LOOKED_BACK, LONGEST_TEXT = 200, 2000
_CELL = re.compile(rf"reading\.(\d{{1,3}})\.({GREATEST}|\d{{1,4}}(?:_\d{{1,12}})?)\.({'|'.join(READINGS)})")
_SHAPE = re.compile(rf"hole\.(\d{{1,3}})\.(hole|{'|'.join(GEOMETRY)})")
_FIGURE = re.compile(r"(?:other|limit|quoted)\.(\w+)")
_MENDED = re.compile(r"mended\.(\d{1,4})")
# Whose holes a kind of test starts from, in order of preference.
_LIKE = {
    "prediction": ("prediction", "verification"),
    "verification": ("verification", "prediction"),
    "measures": ("measures",),
    "effect_check": ("effect_check", "prediction", "verification"),
}


def typed_grid(sent: Sent) -> Grid:
    """A field that is not known is refused, since it may hold a reading."""
    boxes, mended, holes = {}, set(), dict[int, GridHole]()
    for name in list(sent.fields):
        if len(text := " ".join(sent.take(name).split())) > LONGEST_TEXT:
            raise InputError(say("A box may have {limit} characters at most.", limit=LONGEST_TEXT))
        if not text:
            continue
        if found := _CELL.fullmatch(name):
            holes.setdefault(int(found[1]), GridHole()).cells[found[2], found[3]] = text
        elif found := _SHAPE.fullmatch(name):
            holes.setdefault(int(found[1]), GridHole()).shape[found[2]] = text
        elif found := _MENDED.fullmatch(name):
            mended.add(int(found[1]))
        elif name in BOXES or ((found := _FIGURE.fullmatch(name)) and found[1] in INDICATORS):
            boxes[name] = text
        else:
            raise InputError(say("An option is not understood: {cause}.", cause=name[:100]))
    rows = [holes.get(at, GridHole()) for at in range(max(holes, default=-1) + 1)]
    return Grid(boxes, rows, frozenset(mended))


def version_seen(sent: Sent) -> int:
    if not (version := sent.take("version")).isdecimal():
        raise InputError(say("The request is malformed."))
    return int(version[:18])


def reading_fields(grid: Grid) -> dict[str, str]:
    return {
        f"reading.{at}.{row}.{key}": text
        for at, hole in enumerate(grid.holes)
        for (row, key), text in hole.cells.items()
    }


def rows_in(grid: Grid) -> list[str]:
    return sorted({row for hole in grid.holes for row, _ in hole.cells}, key=lambda row: depth_of(row) or -1)


def rows_to_correct(grid: Grid) -> list[str]:
    """Every metre has a row, so that a reading that was left out can be added."""
    rows = rows_in(grid)
    metres = map(str, range(FIRST_DEPTH, min(int(depth_of(rows[-1]) or 0), DEEPEST) + 1))
    return sorted({*rows, *metres}, key=lambda row: depth_of(row) or -1)


def keys_in(grid: Grid) -> list[str]:
    used = {key for hole in grid.holes for _, key in hole.cells}
    return [key for key in READINGS if key in used]


def described(grid: Grid) -> list[tuple[str, str]]:
    """What it states beside its holes, in words."""
    types = {state.value: state.wording for state in CIRCUMSTANCES["face_type"].states}
    words: dict[Any, Any] = {"true": say("yes"), "false": say("no"), "unknown": "?", **KIND_NAMES, **types}
    return [(str(box_title(name)), str(words.get(text, text))) for name, text in grid.boxes.items()]


def place_of(face: FaceState) -> Occasion:
    """The labels that put a new record on this face."""
    seams = (each.occasion.seam for each in reversed(face.entries[-LOOKED_BACK:]))
    return Occasion(face.name, face.mine, next(filter(None, seams), None))


def blank_test(face: FaceState) -> FaceTest:
    """With what stays true from one test to the next. So does a structural zone, until it is unsaid.

    The limits and the lead that the mine's own sheet last stated hold for a typed test too.
    """
    circumstances: dict[str, Any] = {}
    stated = Stated()
    if last := face.last:
        kept = ("face_type", "r_method")
        circumstances = {name: state for name, state in last.test.circumstances.items() if name in kept}
        circumstances |= {"structural_zone": True} if last.judgement.disturbed else {}
        stated = Stated(
            seam_dip=last.test.stated.seam_dip,
            face_length=last.test.stated.face_length,
            limits=_last_stated(face, "prediction", "verification", "effect_check").limits,
            lead=_last_stated(face, "prediction", "verification").lead,
            measure_lead=_last_stated(face, "effect_check").measure_lead,
        )
    return FaceTest(
        kind=None,
        occasion=place_of(face),
        circumstances=circumstances,
        stated=stated,
        simulated=is_simulated(face),
    )


def _last_stated(face: FaceState, *kinds: str) -> Stated:
    return next((line.test.stated for line in reversed(face.lines) if line.test.kind in kinds), Stated())


def shifts_of(face: FaceState) -> Sequence[Text]:
    used = dict.fromkeys(each.occasion.shift for each in face.entries[-LOOKED_BACK:] if each.occasion.shift)
    usual = [say("midnight"), say("morning"), say("afternoon")]
    return face.terms.design.shifts or list(used)[:8] or usual


def patterns(face: FaceState | None) -> dict[str, dict[str, Any]]:
    """For each kind, the holes of the set-up or as last drilled, and what to read. Never a reading."""
    lines, design = (face.lines[-LOOKED_BACK:][::-1], face.terms.design) if face else ([], FaceDesign())
    read = next((line for line in lines if line.judgement.greatest), None)
    keys = [key for key in READINGS if read and key in read.judgement.greatest] or ["cuttings", "k1"]
    maxima = bool(read) and all(hole.maxima for hole in read.test.holes if hole.readings)  # type: ignore[union-attr]

    def first_known(kinds: Sequence[str]) -> Sequence[DrilledHole]:
        for kind in kinds:
            designed = getattr(design, "prediction" if kind == "verification" else kind)
            drilled = (line.coverage.holes for line in lines if line.test.kind == kind)
            if holes := standard_holes(designed) or next(filter(None, drilled), ()):
                return holes
        return ()

    return {kind: _pattern(first_known(kinds), keys, maxima) for kind, kinds in _LIKE.items()}


def _pattern(holes: Sequence[DrilledHole], keys: list[str], maxima: bool) -> dict[str, Any]:
    shapes = [
        {"hole": hole.name} | dict(zip(GEOMETRY, map(text_of, hole[1:4]), strict=True)) for hole in holes
    ]
    deepest = int(max((hole.depth or 0 for hole in holes), default=0)) or USUAL_DEPTH
    by_depth = [str(depth) for depth in range(FIRST_DEPTH, min(max(deepest, FIRST_DEPTH), DEEPEST) + 1)]
    return {
        "holes": shapes or [{"hole": str(at + 1)} for at in range(USUAL_HOLES)],
        "keys": keys,
        "depths": [GREATEST] if maxima else by_depth,
        "byDepth": by_depth,
        "copied": bool(holes),
    }

"""The form that a line of the ledger gives."""

from collections.abc import Sequence

from msgspec import structs

from outburst.cycles.holes import DrilledHole
from outburst.cycles.lines import FaceState
from outburst.records.forms import CountedHole, Form

# These tell of what happened after the form was made out.
_AFTERWARDS = ("overrun", "advance_unproven", "driven_after_danger")


def form_for(face: FaceState, at: int) -> Form:
    """Of ``face.lines[at]``. It has no number until a workspace issues it."""
    line, before = face.lines[at], face.lines[at - 1] if at else None
    among = (
        before and before.test.kind == "measures" and line.test.kind == "effect_check" and not before.driven
    )
    ruling, rules = line.now or line.ruling, (face.terms if line.now else line.terms).rules
    line = structs.replace(line, ruling=ruling)
    return Form(
        face=face.name,
        owed=line.owed,
        metres=line.allowed_advance,
        verdict=line.verdict,
        reasons=tuple(each for each in line.notices if each.code not in _AFTERWARDS),
        rules=f"{rules.source} {rules.edition}",
        greatest=line.judgement.greatest,
        holes=_counted(line.coverage.holes),
        measure_holes=_counted(before.coverage.holes) if before and among else (),
        face_type=line.coverage.drilled.face_type,
        limits_approved_by=rules.approved_by,
        readers=line.test.readers,
        next_reaches=round(line.next_reaches, 5),
        test=line.test.number,
        rests_on=tuple(each.number for each in ruling.rests_on),
        simulated=line.test.simulated,
    )


def _counted(holes: Sequence[DrilledHole]) -> tuple[CountedHole, ...]:
    return tuple((hole.name, hole.depth, hole.angle, hole.dip) for hole in holes)

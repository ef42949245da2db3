"""What a mine declares about its own faces, in a rule file or on a face's set-up page."""

import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from outburst.language import say
from outburst.rules.cycle import LEADS, statutory_cycle

FaceType = Literal["heading", "longwall", "uncovering"]
Metres = Annotated[float, Meta(gt=0, le=3000)]
Slope = Annotated[float, Meta(gt=-90, lt=90)]
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]


class Strict(Struct, forbid_unknown_fields=True, frozen=True, omit_defaults=True):
    """A misspelt field is refused: ignoring it would leave a limit unapplied."""


class StandardHole(Strict, frozen=True):
    """Angles are against the direction of advance. Without a ``hole`` name, the first is hole 1."""

    depth: Metres
    angle: Slope
    dip: Slope
    hole: str = ""


class Opening(Strict, frozen=True):
    """The face's last prediction before its records begin, and what it owed then."""

    result: Literal["clear", "danger", "unknown"] = "unknown"
    owed: Literal["nothing", "measures", "regional_measures"] = "nothing"
    date: datetime.date | None = None
    chainage: Number | None = None


class Start(Strict, frozen=True):
    """A point of the face on the survey grid, where X runs north and Y east, and its chainage."""

    x: Number
    y: Number
    chainage: Number = 0.0


class Structure(Strict, frozen=True):
    """A known fault, fold or intrusion, from ``chainage`` to ``end``."""

    chainage: Number
    name: str = ""
    end: Number | None = None
    throw: Metres | None = None


class Geology(Strict, frozen=True):
    """The ground between two chainages, by indicator. ``residual`` values were measured after drainage."""

    values: dict[str, Number]
    start: Number | None = None
    end: Number | None = None
    residual: bool = False
    date: datetime.date | None = None


Pattern = Annotated[tuple[StandardHole, ...], Meta(max_length=500)]


class FaceDesign(Strict, frozen=True):
    """What is stated about the face with these ``names`` or, without any, about all the mine's faces.

    ``length`` is a longwall's. ``controlled_length`` is how far ahead the approved design of the ``measures``
    controls the ground. ``region`` names the ground that the face shares with others (Art. 74).
    """

    names: tuple[str, ...] = ()
    type: FaceType | None = None
    seam: str | None = None
    region: str | None = None
    shifts: tuple[str, ...] | None = None
    seam_dip: Annotated[float, Meta(ge=0, le=90)] | None = None
    thickness: Metres | None = None
    length: Metres | None = None
    start: Start | None = None
    bearing: Annotated[float, Meta(ge=0, le=360)] | None = None
    chainage: Literal["rises", "falls"] | None = None
    prediction: Pattern | None = None
    measures: Pattern | None = None
    effect_check: Pattern | None = None
    controlled_length: Metres | None = None
    prediction_lead: Metres | None = None
    check_lead: Metres | None = None
    measure_lead: Metres | None = None
    disturbed_lead: Metres | None = None
    regime: Literal["local", "verification"] | None = None
    verify_every: Metres | None = None
    probing: Literal["probe_hole", "geophysics"] | None = None
    opening: Opening | None = None
    structures: Annotated[tuple[Structure, ...], Meta(max_length=500)] | None = None
    geology: Annotated[tuple[Geology, ...], Meta(max_length=500)] | None = None
    sensors: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        rules = statutory_cycle()
        for lead in LEADS:
            least = min(getattr(face, lead).value for face in (rules.heading, rules.longwall))
            if (getattr(self, lead) or least) < least:
                raise ValueError(
                    say("{lead} may not be under the statutory {least} m", lead=lead, least=least)
                )
        if (self.verify_every or 0) > rules.verify_at_most.value:
            raise ValueError(
                say("verifications may be {most} m apart at most (Art. 73)", most=rules.verify_at_most.value)
            )
        if self.controlled_length and not self.measures:
            raise ValueError(say("a controlled length needs the pattern of the measure holes"))

"""What the user may state about units. The command, the library, the API and the page all read this list.

It imports nothing heavy, since the command line reads it at every start.
"""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from outburst.language import Message, say

Layout = Literal[
    "prediction",
    "panel",
    "uncovering",
    "uncovering_from_roof",
    "cross_measure_strip",
    "in_seam_strip",
    "directional_strip",
]
XAxis = Literal["north", "east"]
Metres = Annotated[float, Meta(gt=0, le=1e7, extra={"unit": "m"})]
Tonnes = Annotated[float, Meta(gt=0, le=1e7, extra={"unit": "t"})]
Degrees = Annotated[float, Meta(ge=-360, le=360, extra={"unit": "°"})]


@dataclass(frozen=True)
class Option:
    """``title`` labels it on the page and in the report. ``help`` and ``metavar`` are the command line's."""

    title: Message
    help: Message
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    form: Literal["value", "flag", "pairs"] = "value"

    @classmethod
    def flag(cls, statement: Message) -> "Option":
        return cls(statement, statement, form="flag")


@dataclass(frozen=True)
class UnitOptions:
    """Each holds for the units whose rows do not state it."""

    layout: Annotated[
        Layout | None,
        Option(
            say("kind of unit"),
            say("The kind of unit, for units that do not state it."),
            choices=get_args(Layout),
        ),
    ] = None
    unit_length: Annotated[
        Metres | None,
        Option(say("Length (m)"), say("Each unit's length in the direction of advance."), "METRES"),
    ] = None
    unit_width: Annotated[
        Metres | None, Option(say("Width (m)"), say("Each panel's or strip's width."), "METRES")
    ] = None
    unit_depth: Annotated[
        Metres | None,
        Option(say("Greatest depth (m)"), say("The depth of each unit's deepest place."), "METRES"),
    ] = None
    bearing: Annotated[
        Degrees | None,
        Option(say("Bearing of advance (°)"), say("The direction of advance, east of north."), "DEGREES"),
    ] = None
    daily_output: Annotated[
        Tonnes | None, Option(say("Daily output (t)"), say("The longwall's daily output."), "TONNES")
    ] = None
    x_axis: Annotated[
        XAxis | None,
        Option(
            say("X points"),
            say("Where X points; by default, as its digits suggest."),
            choices=get_args(XAxis),
        ),
    ] = None
    date: Annotated[
        str | None,
        Option(say("Date of the check"), say("The day of measurement, for points that have none."), "DATE"),
    ] = None
    covers: Annotated[
        dict[str, str | tuple[float, float]],
        Option(
            say("Stretches of faces covered"),
            say("A stretch of a face that the unit covers. With several units, write UNIT:FACE=FROM~TO."),
            "FACE=FROM~TO",
            form="pairs",
        ),
    ] = field(default_factory=dict)
    whole_unit: Annotated[
        bool, Option.flag(say("The points cover the whole unit, and not a section of a longer one."))
    ] = False
    blowouts: Annotated[bool, Option.flag(say("Blowouts or drill kicks occurred in the drainage holes."))] = (
        False
    )
    concentrated_stress: Annotated[
        bool, Option.flag(say("The strip lies where mining stress is concentrated."))
    ] = False

    def stated(self) -> dict[str, Any]:
        """The options that were given."""
        blank = vars(UnitOptions())
        return {name: value for name, value in vars(self).items() if value != blank[name]}


OPTIONS: dict[str, Option] = {each.name: get_args(each.type)[1] for each in fields(UnitOptions)}

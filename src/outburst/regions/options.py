"""What the user may state about units."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta

from outburst.language import say
from outburst.options import Option, options_of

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
class UnitOptions:
    """Each holds for the units whose rows do not state it."""

    layout: Annotated[
        Layout | None,
        Option(say("The kind of unit, for units that do not state it."), title=say("kind of unit")),
    ] = None
    unit_length: Annotated[
        Metres | None,
        Option(say("Each unit's length in the direction of advance."), "METRES", title=say("Length (m)")),
    ] = None
    unit_width: Annotated[
        Metres | None, Option(say("Each panel's or strip's width."), "METRES", title=say("Width (m)"))
    ] = None
    unit_depth: Annotated[
        Metres | None,
        Option(say("The depth of each unit's deepest place."), "METRES", title=say("Greatest depth (m)")),
    ] = None
    bearing: Annotated[
        Degrees | None,
        Option(
            say("The direction of advance, east of north."), "DEGREES", title=say("Bearing of advance (°)")
        ),
    ] = None
    daily_output: Annotated[
        Tonnes | None, Option(say("The longwall's daily output."), "TONNES", title=say("Daily output (t)"))
    ] = None
    x_axis: Annotated[
        XAxis | None,
        Option(say("Where X points; by default, as its digits suggest."), title=say("X points")),
    ] = None
    date: Annotated[
        str | None,
        Option(
            say("The day of measurement, for points that have none."), "DATE", title=say("Date of the check")
        ),
    ] = None
    covers: Annotated[
        dict[str, str | tuple[float, float]],
        Option(
            say("A stretch of a face that the unit covers. With several units, write UNIT:FACE=FROM~TO."),
            "FACE=FROM~TO",
            title=say("Stretches of faces covered"),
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


OPTIONS = options_of(UnitOptions)

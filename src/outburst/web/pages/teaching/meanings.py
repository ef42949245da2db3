"""What a user can say of a selection, grouped as the buttons are. Each group has a colour."""

from typing import NamedTuple

from outburst.assessment.facts import fact_named_by
from outburst.catalogue import INDICATORS
from outburst.language import Text, say
from outburst.reading.forms.extracting import is_of_readings
from outburst.reading.forms.layouts import MONTH, READING_NAMES, READINGS, Mark
from outburst.reading.forms.teaching import AS_HEADED


class Choice(NamedTuple):
    holds: str
    name: Text
    colour: str
    measures: bool = False

    @property
    def value(self) -> str:
        return "measures." * self.measures + self.holds


def _of(colour: str, measures: bool = False, /, **names: Text) -> list[Choice]:
    return [Choice(holds, name, colour, measures) for holds, name in names.items()]


GROUPS: list[tuple[Text, list[Choice]]] = [
    (
        say("Readings taken"),
        [
            *_of("gas", k1="K1", delta_h2="Δh2", borehole_flow="q"),
            *_of("cuttings", cuttings="S"),
            *_of("readings", readings=say("Several, as headed")),
        ],
    ),
    (
        say("Holes"),
        [
            *_of("hole", hole=say("Hole's name")),
            *_of("depth", hole_depth=say("Depth of the reading")),
            *_of("drilling", hole_length=say("Full length"), hole_angle=say("Angle"), hole_dip=say("Dip")),
            *_of("drilling", hole_count=say("How many"), projection=say("Shortest projection")),
        ],
    ),
    (
        say("The test"),
        _of(
            "test",
            face=say("Face's name"),
            date=say("Date"),
            shift=say("Shift"),
            chainage=say("Position"),
            kind=say("Prediction or check"),
            seam=say("Seam's name"),
        ),
    ),
    (
        say("Metres"),
        _of("metres", allowed_advance=say("Allowed"), advance=say("Driven"), lead=say("Lead to keep")),
    ),
    (
        say("Measure holes"),
        _of(
            "measures",
            True,
            hole_count=say("Measures' count"),
            hole_length=say("Measures' length"),
            hole_angle=say("Measures' angle"),
            hole=say("Measures' names"),
        ),
    ),
    (
        say("Other columns"),
        _of(
            "other",
            precursors=say("Precursors seen"),
            conclusion=say("Conclusion"),
            notes=say("Remarks"),
            person=say("Signatures"),
            id=say("Serial number"),
            **{AS_HEADED: say("As headed")},
        ),
    ),
]
CHOICES = {choice.value: choice for _, choices in GROUPS for choice in choices}


def choice_of(mark: Mark) -> Choice:
    """How a mark is shown. The guesser may have marked what no button offers, such as a seam's thickness."""
    if mark.key == READING_NAMES:
        return Choice(mark.key, "", "label")
    if mark.key == "lead" and fact_named_by(mark.holds, "lead") != "lead":  # As 剩余超前距 is not.
        return Choice(mark.key, mark.holds, "other")
    if choice := CHOICES.get("measures." * mark.measures + ("date" if mark.key == MONTH else mark.key)):
        return choice._replace(name=say("Readings taken")) if mark.key == READINGS else choice
    known = INDICATORS.get(mark.key)
    return Choice(
        mark.key, known.name if known else mark.holds, "readings" if is_of_readings(mark) else "other"
    )

"""The circumstances on which a criterion may depend. Each is declared here, and nowhere else."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from outburst.catalogue import lexicon
from outburst.language import Message, say
from outburst.rules.regional import REGIONAL


@dataclass(frozen=True)
class State:
    """Two entries of the lexicon: ``written`` spells it as a whole cell, and ``named`` among other words."""

    value: object
    wording: Message | None = None
    written: str = ""
    named: str = ""


UNKNOWN = State(None)


@dataclass(frozen=True)
class Circumstance:
    """``states`` run from the mildest to the worst, so that the worst of several statements is their maximum.

    ``columns`` are the catalogue keys that state it. Each gives the states that a yes and a no mean there.
    """

    title: Message
    states: tuple[State, ...]
    default: object
    columns: Mapping[str, tuple[object, ...]] = field(default_factory=dict)
    in_notes: bool = True

    @property
    def values(self) -> tuple[object, ...]:
        return tuple(state.value for state in self.states)

    def spelt(self, text: str, column: str = "") -> State | None:
        """The state that the whole of ``text`` spells."""
        if not (self.in_notes or column in self.columns):
            return None
        if column in self.columns:
            for answer, value in zip(("text.yes", "text.no"), self.columns[column], strict=False):
                if lexicon.pattern(answer).fullmatch(text):
                    return self.states[self.values.index(value)]
        spellings = (state for state in self.states if state.written)
        return next((state for state in spellings if lexicon.pattern(state.written).fullmatch(text)), None)


def _flag(title: Message, wording: Message | None = None) -> Circumstance:
    """One that is worked out, and that no cell states."""
    return Circumstance(title, (State(False), State(True, wording)), False)


CIRCUMSTANCES = {
    "wet": Circumstance(
        say("wet or dry sample"),
        (
            State(False, say("dry sample"), "states.dry"),
            UNKNOWN,
            State(True, say("wet sample"), "states.wet", "states.wet_named"),
        ),
        None,
        {"sample": ()},
    ),
    "face_type": Circumstance(
        say("face type"),
        (
            State("longwall", say("longwall"), "states.longwall"),
            State("heading", say("heading"), "states.heading"),
            State(None, named="states.uncovering_named"),
            State("uncovering", say("uncovering a seam"), "states.uncovering"),
        ),
        "heading",
        {"face_type": (), "kind": ()},
    ),
    "structural_zone": Circumstance(
        say("structural zone"),
        (
            State(False, say("outside structural zones"), "states.no_zone"),
            State(None, named="states.structure_named"),
            State(True, say("in a structural zone"), "states.zone", "states.zone_named"),
        ),
        None,
        {"structural_zone": (True, False)},
    ),
    "precursors": Circumstance(
        say("precursors"),
        (
            State(False, say("no precursors seen"), "states.not_seen"),
            UNKNOWN,
            State(True, say("precursors seen"), "states.seen", "danger.precursor"),
        ),
        False,
        {"precursors": (True, False)},
    ),
    "kind": Circumstance(
        say("kind of test"),
        (
            State("effect_check", None, "states.effect_check"),
            State("measures", None, "states.measures"),
            State("verification", None, "states.verification"),
            State("prediction", None, "states.prediction"),
            UNKNOWN,
        ),
        "prediction",
        {"kind": ()},
    ),
    "outburst": Circumstance(
        say("recorded outburst"),
        (State(False), State(True, say("the sheet records an outburst"), named="states.outburst_named")),
        False,
    ),
    "declared_danger": Circumstance(
        say("the sheet's conclusion"),
        (
            State(False),
            State(True, say("the sheet itself concludes danger"), "states.danger", "states.danger_named"),
        ),
        False,
        {"conclusion": (), "exceeded": (True, False), "passed": (False, True)},
    ),
    "layout": Circumstance(
        say("kind of unit"),
        (
            State("prediction", say("regional prediction"), "layouts.prediction"),
            State("panel", say("drained panel"), "layouts.panel"),
            State("uncovering", say("uncovering a seam"), "layouts.uncovering"),
            State("uncovering_from_roof", say("uncovering from the roof"), "layouts.uncovering_from_roof"),
            State("cross_measure_strip", say("strip, cross-measure holes"), "layouts.cross_measure_strip"),
            State("in_seam_strip", say("strip, in-seam holes"), "layouts.in_seam_strip"),
            State("directional_strip", say("strip, directional holes"), "layouts.directional_strip"),
            State(None, written="layouts.some_drainage"),
        ),
        None,
        {"layout": ()},
        in_notes=False,
    ),
    "whole_unit": Circumstance(
        say("whole unit"),
        (State(True), UNKNOWN, State(False)),
        None,
        {"whole_unit": (True, False)},
        in_notes=False,
    ),
    "concentrated_stress": Circumstance(
        say("concentrated stress"),
        (State(False), UNKNOWN, State(True)),
        None,
        {"concentrated_stress": (True, False)},
        in_notes=False,
    ),
    "near_failure": _flag(
        say("failed ground"), say("within {metres} m of a failed point", metres=REGIONAL.radius.metres)
    ),
    "near_outburst": _flag(
        say("failed ground"), say("within {metres} m of an outburst", metres=REGIONAL.outburst_radius.metres)
    ),
    "below_outburst": _flag(
        say("failed ground"),
        say(
            "from {metres} m above an outburst or a precursor downwards",
            metres=REGIONAL.above_outburst.metres,
        ),
    ),
    "r_method": _flag(say("R index")),
    "residual": _flag(say("residual reading"), say("after drainage")),
    "at_face": _flag(say("working face")),
    "disturbed": _flag(say("structural zone"), say("a face in a structural zone, with no effect check")),
}

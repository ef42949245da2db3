"""The circumstances on which a criterion may depend. Each is declared here, and nowhere else."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from outburst.catalogue.precursors import PRECURSOR
from outburst.language import Message, say
from outburst.rules.regional import REGIONAL

YES = r"yes|y|true|1|是|有|[√✓✔☑]"
NO = r"no|n|false|0|none|nil|否|无|没有|不是|[×□☐]"


@dataclass(frozen=True)
class State:
    """``written`` matches a whole cell that states it. ``named`` finds it among other words."""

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
            for answer, value in zip((YES, NO), self.columns[column], strict=False):
                if re.fullmatch(answer, text):
                    return self.states[self.values.index(value)]
        for pattern, state in self._spellings:
            if pattern.fullmatch(text):
                return state
        return None

    @cached_property
    def _spellings(self) -> list[tuple[re.Pattern[str], State]]:
        return [(re.compile(each.written), each) for each in self.states if each.written]


def _flag(title: Message, wording: Message | None = None) -> Circumstance:
    """One that is worked out, and that no cell states."""
    return Circumstance(title, (State(False), State(True, wording)), False)


_FACE = r"(?:工作面|面|巷道?| face)?"
_ROCK_ROADWAY = r"(?:(?:[顶底]板岩?|[顶底高]抽|岩)巷)?"
_HOLES, _GAS = rf"(?:{_ROCK_ROADWAY}穿层|(?:本煤层)?顺层|本煤层)(?:钻孔)?", r"(?:煤层)?(?:瓦斯)?(?:预抽)?"
_STRIP = rf"(?:钻孔)?(?:预抽)?(?:煤巷)?条带{_GAS}"
CIRCUMSTANCES = {
    "wet": Circumstance(
        say("wet or dry sample"),
        (
            State(False, say("dry sample"), r"dry(?: sample)?|干(?:燥|煤)?样?"),
            UNKNOWN,
            State(True, say("wet sample"), r"wet(?: sample)?|湿煤?样?", r"湿[煤样]|\bwet\b"),
        ),
        None,
        {"sample": ()},
    ),
    "face_type": Circumstance(
        say("face type"),
        (
            State("longwall", say("longwall"), rf"(?:采煤|回采|综采|综放|炮采|longwall){_FACE}"),
            State("heading", say("heading"), rf"(?:煤巷|掘进|综掘|炮掘|heading|roadway|development)+{_FACE}"),
            State(None, named=r"石门|[揭掲过].{0,8}煤|cross-?cut|uncover"),
            State(
                "uncovering",
                say("uncovering a seam"),
                rf"(?:(?:石门|井巷|立井|斜井)?揭煤|石门|uncover(?:ing)?(?: a seam)?"
                rf"|cross-?cut)(?:掘进)?{_FACE}",
            ),
        ),
        "heading",
        {"face_type": (), "kind": ()},
    ),
    "structural_zone": Circumstance(
        say("structural zone"),
        (
            State(
                False,
                say("outside structural zones"),
                r"(?:非|无|未见|没有)(?:明显)?(?:地质)?(?:构造(?:破坏)?[带区]?|断层)|正常[带区]|no faults?",
            ),
            State(None, named=r"断层|构造|褶[曲皱]|侵入|应力(?:叠加|集中)|\bfault"),
            State(
                True,
                say("in a structural zone"),
                r"(?:(?:迎头|工作面)?(?:揭露|[遇过见]到?))?(?:(?:地质)?构造(?:破坏)?[带区]|小?[正逆]?断层带?)"
                r"|structural(?: zone)?|fault(?: zone)?",
                r"构造(?:破坏)?[带区]|(?:揭露|[遇过见])到?.{0,4}断层|structural zone",
            ),
        ),
        None,
        {"structural_zone": (True, False)},
    ),
    "precursors": Circumstance(
        say("precursors"),
        (
            State(False, say("no precursors seen"), r"未见|未发现"),
            UNKNOWN,
            State(True, say("precursors seen"), r"seen|observed", PRECURSOR),
        ),
        False,
        {"precursors": (True, False)},
    ),
    "kind": Circumstance(
        say("kind of test"),
        (
            State(
                "effect_check",
                None,
                r"(?:工作面|区域|防突|局部)*(?:措施)?(?:效果检验|[效校]检)孔?|effect[ _]check",
            ),
            State("measures", None, r"(?:防突|局部|工作面)?措施孔?|(?:超前)?(?:排放|卸压)钻?孔?|measures?"),
            State("verification", None, r"(?:区域)?验证孔?|(?:regional )?verification"),
            State("prediction", None, r"(?:工作面|区域|防突)?(?:突出危险性)?预测孔?|prediction|forecast"),
            UNKNOWN,
        ),
        "prediction",
        {"kind": ()},
    ),
    "outburst": Circumstance(
        say("recorded outburst"),
        (
            State(False),
            State(
                True,
                say("the sheet records an outburst"),
                named=r"(?:发生|出现)[了过]?(?:.{0,5}突出(?!危|预|征|前)|[压倾]出)|突出(?:事故|煤[量岩]? ?\d)"
                r"|outburst (?:occurred|happened)",
            ),
        ),
        False,
    ),
    "declared_danger": Circumstance(
        say("the sheet's conclusion"),
        (
            State(False),
            State(
                True,
                say("the sheet itself concludes danger"),
                r"(?:突出)?危险|danger(?:ous)?|fail(?:ed)?",
                r"(?:具?有|存在)(?:突出)?危险",
            ),
        ),
        False,
        {"conclusion": (), "exceeded": (True, False), "passed": (False, True)},
    ),
    "layout": Circumstance(
        say("kind of unit"),
        (
            State(
                "prediction", say("regional prediction"), r"区域(?:突出危险性)?预测|(?:regional )?prediction"
            ),
            State(
                "panel",
                say("drained panel"),
                rf"(?:{_HOLES})?(?:预抽)?(?:区段|(?:区段或)?回采区域?){_GAS}|(?:drained )?panel",
            ),
            State(
                "uncovering",
                say("uncovering a seam"),
                rf"(?:穿层(?:钻孔)?)?(?:预抽)?(?:石门|井巷)?揭煤(?:区域)?{_GAS}|uncovering(?: a seam)?",
            ),
            State(
                "uncovering_from_roof",
                say("uncovering from the roof"),
                r"[自从]?(?:煤层)?顶板揭煤|uncovering[ _]from[ _](?:the )?roof",
            ),
            State(
                "cross_measure_strip",
                say("strip, cross-measure holes"),
                rf"{_ROCK_ROADWAY}穿层{_STRIP}|cross[ _-]measure[ _]strip|strip, cross-measure holes",
            ),
            State(
                "in_seam_strip",
                say("strip, in-seam holes"),
                rf"(?:(?:本煤层)?顺层|本煤层){_STRIP}|in[ _-]seam[ _]strip|strip, in-seam holes",
            ),
            State(
                "directional_strip",
                say("strip, directional holes"),
                rf"定向长?{_STRIP}|directional[ _]strip|strip, directional holes",
            ),
            State(None, written=rf"{_HOLES}(?:预抽|抽采)?{_GAS}"),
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

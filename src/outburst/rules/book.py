"""What a set of rules holds. The structures double as the schema of a rule file."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from outburst.findings import Finding
from outburst.rules.cycle import CycleRules, statutory_cycle
from outburst.rules.design import FaceDesign, Number, Strict
from outburst.rules.design import FaceType as FaceType
from outburst.rules.sensor_limits import SensorRules, statutory_sensor_rules

Kind = Literal["prediction", "verification", "measures", "effect_check"]
R_INDEX = "r_index"


class Sliding(Strict, frozen=True):
    """A limit that depends on another column, as straight lines through ``points`` of (column, limit)."""

    by: str
    points: Annotated[tuple[tuple[Number, Number], ...], Meta(min_length=2)]

    def __post_init__(self) -> None:
        places = [place for place, _ in self.points]
        if places != sorted(set(places)):
            raise ValueError("points must be in rising order")


Limit = Number | Sliding


# The circumstances in which a criterion or method applies: for each, its state or a list of states.
When = dict[str, bool | Annotated[tuple[str, ...], Meta(min_length=1)]]


def states_in(when: When) -> dict[str, tuple[object, ...]]:
    return {name: states if isinstance(states, tuple) else (states,) for name, states in when.items()}


class Criterion(Strict, frozen=True):
    """Met when every reading reaches its limit. ``seams`` restricts it to the seams named.

    ``residual_article`` is cited for readings taken after drainage.
    """

    id: str
    article: str = ""
    at_least: dict[str, Limit] = msgspec.field(default_factory=dict)
    at_most: dict[str, Limit] = msgspec.field(default_factory=dict)
    residual_article: str = ""
    when: When = msgspec.field(default_factory=dict)
    seams: tuple[str, ...] = ()

    def limits(self) -> list[tuple[str, int, Limit]]:
        """Each reading's key, +1 if higher is worse or else -1, and its limit."""
        rising = [(key, 1, limit) for key, limit in self.at_least.items()]
        return rising + [(key, -1, limit) for key, limit in self.at_most.items()]


class Method(Strict, frozen=True):
    id: str
    needs: tuple[tuple[str, ...], ...]
    when: When = msgspec.field(default_factory=dict)
    clears_face: bool = True


class Answers(Strict, frozen=True):
    """What a mine has settled about its own sheets, for any sheet that has these headers or notes."""

    map: dict[str, str] = msgspec.field(default_factory=dict)
    unit: dict[str, str] = msgspec.field(default_factory=dict)
    harmless: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rule:
    """A criterion in force. ``except_seams`` have a limit of their own in its place."""

    criterion: Criterion
    approved_by: str = ""
    looser: bool = False
    except_seams: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rulebook:
    """``holding`` criteria give no danger, but no pass either. ``seams`` are all that the rules know.

    ``content`` is the mine's rule file, which may state the day that it ``holds_from``.
    """

    edition: str
    source: str
    rules: tuple[Rule, ...]
    methods: tuple[Method, ...]
    approved_by: str = ""
    sha256: str = ""
    findings: tuple[Finding, ...] = ()
    sensors: SensorRules = field(default_factory=statutory_sensor_rules)
    holding: tuple[Criterion, ...] = ()
    seams: frozenset[str] = frozenset()
    answers: Answers = field(default_factory=Answers)
    faces: tuple[FaceDesign, ...] = ()
    holds_from: date | None = None
    content: bytes = field(default=b"", repr=False)
    cycle: CycleRules = field(default_factory=statutory_cycle)

    @cached_property
    def readings(self) -> tuple[str, ...]:
        """The names of all the columns that a criterion reads."""
        limits = [entry for rule in self.rules for entry in rule.criterion.limits()]
        names = [key for key, _, _ in limits] + [lim.by for _, _, lim in limits if isinstance(lim, Sliding)]
        return tuple(name for name in dict.fromkeys(names) if name != R_INDEX)

    def to_json(self) -> dict[str, Any]:
        own = {"approved_by": self.approved_by, "sha256": self.sha256} if self.sha256 else {}
        return {"edition": self.edition, "source": self.source, **own}


def seam_name(text: str) -> str:
    """One spelling for ``C-13``, ``c13 煤`` and ``C13煤层``."""
    name = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    name = re.sub(r"(?<=[a-z])[-_](?=\d)|[#号]", "", name)
    return name.removesuffix("层").removesuffix("煤").removesuffix("seam").removeprefix("seam")


def extremes(limit: Limit, sign: int) -> tuple[float, float]:
    """The strictest and the loosest value that a limit takes."""
    values = [value for _, value in limit.points] if isinstance(limit, Sliding) else [limit]
    return (min(values), max(values)) if sign > 0 else (max(values), min(values))

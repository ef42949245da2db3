"""Where a strip drained by in-seam holes may not be the regional measure (Art. 65).

What the sheet or the register shows is applied. What neither shows is left for the signers, by name.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.assessment.assess import Assessment
from outburst.assessment.seams import Seams
from outburst.catalogue import means_no_outburst
from outburst.language import Message, Text, say
from outburst.reading import Table
from outburst.regions.events import Event, Span
from outburst.regions.facts import UnitFacts
from outburst.regions.register import Register
from outburst.regions.requirements import Requirement
from outburst.regions.strata import Strata
from outburst.rules.regional import REGIONAL
from outburst.rules.verdicts import ROUNDING
from outburst.rules.wording import reading_name, reading_unit

BAN = REGIONAL.in_seam_ban


@dataclass(frozen=True)
class Condition:
    """One that is not ``sure`` may hold, as when a cell says "<0.5" or cannot be read."""

    wording: Message
    sure: bool


@dataclass(frozen=True)
class BanOutcome:
    """``unshown`` names the conditions about which nothing is stated."""

    requirements: list[Requirement]
    unshown: list[Text]


class _Figures:
    """One quantity over a sheet, in all its columns. A cell that cannot be read may hold any figure."""

    def __init__(self, table: Table, key: str) -> None:
        blank, lows, highs = np.full(len(table), np.nan), [], []
        for column in table.find_all(key):
            unsure = column.unreadable | column.doubtful
            lows.append(np.where(unsure, -np.inf, column.low))
            highs.append(np.where(unsure, np.inf, column.high))
        self._lows, self._highs = np.column_stack([blank, *lows]), np.column_stack([blank, *highs])

    def least(self, rows: Ints) -> Span:
        """The ends between which the least of these rows lies."""
        return Span(np.fmin.reduce(self._lows[rows], None), np.fmin.reduce(self._highs[rows], None))

    def greatest(self, rows: Ints) -> Span:
        return Span(np.fmax.reduce(self._lows[rows], None), np.fmax.reduce(self._highs[rows], None))


class InSeamBan:
    """What the ban needs to know of each point, worked out once for all units."""

    def __init__(
        self, points: Assessment, seams: Seams, original: dict[str, Floats], register: Register | None
    ) -> None:
        table, coal = points.table, points.derived.isotherm
        self._strata, self._register, self._original = Strata.of_points(table, seams), register, original
        self._figures = {key: _Figures(table, key) for key in ("firmness", "depth", *original)}
        self._derived: dict[str, Floats] = {}
        if coal:
            self._derived["gas_pressure"] = coal.pressure(original["gas_content"].clip(0, 1e6))
            self._derived["gas_content"] = coal.content(original["gas_pressure"].clip(0, 1e6))

    def check(self, rows: Ints, facts: UnitFacts) -> BanOutcome:
        firmness, depth = self._firmness(rows), self._depth(rows, facts)
        conditions = [
            *too_soft(firmness),
            *too_deep(depth),
            *soft_and_deep(firmness, depth),
            *self._too_gassy(rows, "gas_pressure", BAN.gas_pressure),
            *self._too_gassy(rows, "gas_content", BAN.gas_content),
            *self._after_a_large_outburst(rows),
        ]
        if facts.concentrated_stress:
            conditions.append(Condition(say("mining stress is concentrated"), True))
        shown = {"firmness": firmness.known, "depth": depth.known}
        shown |= {key: not np.isnan(values[rows]).all() for key, values in self._original.items()}
        unshown: list[Text] = [_name(key) for key, known in shown.items() if not known]
        return BanOutcome([_requirement(each) for each in conditions], unshown)

    def _firmness(self, rows: Ints) -> Span:
        """Firmness is often given once for a seam. Another unit's figure may hold here, and may not."""
        if (own := self._figures["firmness"].least(rows)).known:
            return own
        seams = self._strata.seams
        elsewhere = self._figures["firmness"].least(np.flatnonzero(seams.codes == seams.codes[rows[0]]))
        return Span(elsewhere.low, math.inf) if elsewhere.known else own

    def _depth(self, rows: Ints, facts: UnitFacts) -> Span:
        measured = self._figures["depth"].greatest(rows)
        return Span(*np.fmax(measured, facts.unit_depth or np.nan))

    def _too_gassy(self, rows: Ints, key: str, limit: float) -> Iterator[Condition]:
        """No reading after drainage is higher than the original, so every reading counts."""
        measured = self._figures[key].greatest(rows)
        derived = np.nan
        if key in self._derived and np.isnan(self._original[key][rows]).all():
            derived = np.fmax.reduce(self._derived[key][rows])
        if np.fmax(measured.high, derived) >= limit - ROUNDING:
            wording = say(
                "the {name} is {limit} {unit} or more", name=_name(key), limit=limit, unit=reading_unit(key)
            )
            yield Condition(wording, measured.low >= limit - ROUNDING)

    def _after_a_large_outburst(self, rows: Ints) -> Iterator[Condition]:
        if self._register is None:
            return
        for number, event in enumerate(self._register.events):
            if not _may_be_large(event):
                continue
            sharing = self._strata.sharing_seam(self._register.strata, number)
            if sharing.possibly[rows[0]]:
                wording = say(
                    "the seam has had an outburst of over {tonnes} t, in {where}",
                    tonnes=BAN.outburst_tonnes,
                    where=event.where,
                )
                # ">500" is over 500 t, though its lower end is not.
                large = event.tonnes.low > BAN.outburst_tonnes or event.tonnes == (
                    BAN.outburst_tonnes,
                    math.inf,
                )
                yield Condition(wording, bool(large and sharing.surely[rows[0]]))


def too_soft(firmness: Span) -> Iterator[Condition]:
    if firmness.low < BAN.firmness_under:
        wording = say("f is under {firmness}", firmness=BAN.firmness_under)
        yield Condition(wording, firmness.high < BAN.firmness_under)


def too_deep(depth: Span) -> Iterator[Condition]:
    if depth.high > BAN.deeper_than:
        wording = say("the seam is deeper than {depth} m", depth=BAN.deeper_than)
        yield Condition(wording, depth.low > BAN.deeper_than)


def soft_and_deep(firmness: Span, depth: Span) -> Iterator[Condition]:
    for band in BAN.soft_and_deep:
        if firmness.low <= band.firmness_up_to and depth.high > band.deeper_than:
            wording = say(
                "f is {firmness} or less, deeper than {depth} m",
                firmness=band.firmness_up_to,
                depth=band.deeper_than,
            )
            yield Condition(wording, firmness.high <= band.firmness_up_to and depth.low > band.deeper_than)


def _may_be_large(event: Event) -> bool:
    if event.tonnes.known:
        return event.tonnes.high > BAN.outburst_tonnes
    size = event.size_class.casefold()
    return bool(size) and not (size.startswith(BAN.smaller_classes) or means_no_outburst(size))


def _name(key: str) -> Text:
    name = reading_name(key)
    return say("original {name}", name=name) if key in ("gas_pressure", "gas_content") else name


def _requirement(condition: Condition) -> Requirement:
    values = {"condition": condition.wording, "cited": BAN.cited}
    if condition.sure:
        message = say(
            "An in-seam strip is forbidden as the regional measure here: {condition} ({cited}).", **values
        )
    else:
        message = say(
            "An in-seam strip is forbidden where {condition}, which is not ruled out ({cited}).", **values
        )
    return Requirement("in_seam_ban", False, message, forbids=bool(condition.sure))

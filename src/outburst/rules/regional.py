"""The figures of ``regional.toml``, each with its article."""

import tomllib
from bisect import bisect_left
from pathlib import Path
from typing import Literal

import msgspec

from outburst.language import Message, say
from outburst.rules.book import Strict

POSTS = {
    "company_technical_head": say("Company's technical head"),
    "chief_engineer": say("Mine's chief engineer"),
}


class RegionalProvision(Strict, frozen=True, kw_only=True):
    article: str = ""
    drainage_article: str = ""

    @property
    def cited(self) -> Message:
        if self.drainage_article:
            return say("drainage standard, Art. {article}", article=self.drainage_article.split(", "))
        return say("Art. {article}", article=self.article.split(", "))


class Distance(RegionalProvision, frozen=True):
    metres: float


class PredictionPoints(RegionalProvision, frozen=True):
    along_strike: int
    along_dip: int


class ShortestLength(Distance, frozen=True):
    unless_whole: bool = False


class CheckPoints(RegionalProvision, frozen=True):
    least: int = 1
    spacing: float | None = None
    abreast: int = 1
    wide: float | None = None
    abreast_if_wide: int = 1
    shortest: ShortestLength | None = None

    @property
    def is_panel(self) -> bool:
        return self.wide is not None

    def abreast_in(self, width: float | None) -> int:
        """A panel of unknown width may be wide."""
        is_wide = self.wide is not None and (width is None or width > self.wide)
        return self.abreast_if_wide if is_wide else self.abreast


class SpreadOfPoints(Strict, frozen=True):
    apart: float
    share_of_prediction: float
    share_of_panel: float
    widest_roadway: float
    uncovering_reach: float
    depth_slack: float


class SoftAndDeep(Strict, frozen=True):
    firmness_up_to: float
    deeper_than: float


class InSeamBanLimits(RegionalProvision, frozen=True):
    firmness_under: float
    deeper_than: float
    soft_and_deep: tuple[SoftAndDeep, ...]
    gas_pressure: float
    gas_content: float
    outburst_tonnes: float
    smaller_classes: tuple[str, ...]


class Approval(RegionalProvision, frozen=True):
    post: Literal["company_technical_head", "chief_engineer"]

    @property
    def title(self) -> Message:
        return POSTS[self.post]


class Approvals(Strict, frozen=True):
    prediction: Approval
    effect_check: Approval
    own_limits: Approval


class DrainageDays(RegionalProvision, frozen=True):
    least: float
    after_blowouts: float


class DrainageSpread(RegionalProvision, frozen=True):
    under: float


class DesorbableLimits(RegionalProvision, frozen=True):
    outputs: tuple[float, ...]
    limits: tuple[float, ...]

    def limit_for(self, daily_output: float) -> float:
        """A value equal to it passes.

        >>> [REGIONAL.desorbable.limit_for(tonnes) for tonnes in (1000, 1001, 20000)]
        [8.0, 7.0, 4.0]
        """
        return self.limits[bisect_left(self.outputs, daily_output)]


class RegionalRules(Strict, frozen=True):
    drainage_source: str
    radius: Distance
    outburst_radius: Distance
    above_outburst: Distance
    prediction: PredictionPoints
    layouts: dict[str, CheckPoints]
    strip_side: Distance
    spread_of_points: SpreadOfPoints
    in_seam_days: DrainageDays
    in_seam_ban: InSeamBanLimits
    approvals: Approvals
    spread: DrainageSpread
    desorbable: DesorbableLimits


REGIONAL = msgspec.convert(
    tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")), RegionalRules
)

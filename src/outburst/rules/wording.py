"""Criteria and methods in words."""

from outburst import catalogue
from outburst.language import Text, say
from outburst.rules.book import R_INDEX, Criterion, Limit, Rule, Sliding

METHOD_NAMES = {
    "region": say("regional method"),
    "cuttings": say("cuttings method"),
    "composite": say("composite method"),
    "uncovering": say("uncovering method"),
}
CIRCUMSTANCES = {
    "face_type": say("face type"),
    "wet": say("wet or dry sample"),
    "structural_zone": say("structural zone"),
    "precursors": say("precursors"),
    "seam": say("seam"),
}
_HOLDS = {
    ("face_type", "heading"): say("heading"),
    ("face_type", "longwall"): say("longwall"),
    ("face_type", "uncovering"): say("uncovering a seam"),
    ("wet", True): say("wet sample"),
    ("wet", False): say("dry sample"),
    ("structural_zone", True): say("in a structural zone"),
    ("structural_zone", False): say("outside structural zones"),
    ("precursors", True): say("precursors seen"),
    ("precursors", False): say("no precursors seen"),
}


def reading_name(key: str) -> Text:
    if key == R_INDEX:
        return say("R index")
    return catalogue.INDICATORS[key].name if key in catalogue.INDICATORS else CIRCUMSTANCES.get(key, key)


def reading_unit(key: str) -> str:
    return catalogue.INDICATORS[key].unit if key in catalogue.INDICATORS else ""


def describe(criterion: Criterion) -> list[Text]:
    """The conditions of a criterion, such as "gas content ≥ 6 m³/t, in a structural zone"."""
    parts = [_comparison(*entry) for entry in criterion.limits()]
    stated = criterion.when.stated() if criterion.when else {}
    parts += [_HOLDS[name, value] for name in stated for value in stated[name] if (name, value) in _HOLDS]
    return [*parts, say("seam {names}", names=criterion.seams)] if criterion.seams else parts


def citation(rule: Rule) -> Text:
    criterion = rule.criterion
    cited: Text = (
        say("Art. {article}", article=criterion.article.split(", ")) if criterion.article else criterion.id
    )
    if rule.looser:
        return say("{cited}, mine's limit, looser than the default", cited=cited)
    return say("{cited}, mine's limit", cited=cited) if rule.approved_by else cited


def _comparison(key: str, sign: int, limit: Limit) -> Text:
    shown: object = limit
    if isinstance(limit, Sliding):
        shown = say(
            "{first} to {last} by {column}",
            first=limit.points[0][1],
            last=limit.points[-1][1],
            column=limit.by,
        )
    unit = reading_unit(key)
    return say(
        "{name} {sign} {limit}{unit}",
        name=reading_name(key),
        sign="≥" if sign > 0 else "≤",
        limit=shown,
        unit=unit and f" {unit}",
    )

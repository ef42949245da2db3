"""The default rules, and a mine's own laid over them."""

import tomllib
from collections import Counter
from dataclasses import replace
from datetime import date
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, structs

from outburst import catalogue
from outburst.errors import InputError
from outburst.files import Source, Upload, read_source
from outburst.findings import Finding
from outburst.language import say
from outburst.rules.book import (
    R_INDEX,
    Answers,
    Criterion,
    Method,
    Rule,
    Rulebook,
    extremes,
    seam_name,
    states_in,
)
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.design import FaceDesign, Strict
from outburst.rules.sensor_limits import SensorSection
from outburst.rules.wording import describe

FORMAT = 2
LIMIT_MB = 1
Stated = Annotated[str, Meta(pattern=r"\S")]


class _MineFile(Strict, frozen=True):
    """Format 2 only adds to format 1, whose files are read as they are."""

    format: int
    edition: Stated
    source: Stated
    approved_by: Stated
    holds_from: date | None = None
    criteria: Annotated[tuple[Criterion, ...], Meta(max_length=500)] = ()
    seams: tuple[str, ...] = ()
    sheets: Answers = Answers()
    faces: Annotated[tuple[FaceDesign, ...], Meta(max_length=500)] = ()
    sensors: SensorSection = SensorSection()


def load_rules(source: Source | None = None) -> Rulebook:
    """The statutory defaults, with the limits of a mine's rule file in their place where it has any."""
    if source is None:
        return _defaults()
    file = read_source(source, LIMIT_MB)
    mine, defaults = _parse(file), _defaults()
    by_id = {rule.criterion.id: rule.criterion for rule in defaults.rules}
    own = [_own_rule(file.name, entry, by_id.get(entry.id), mine.approved_by) for entry in mine.criteria]
    _refuse_repeats(file.name, own)
    general = {rule.criterion.id for rule in own if not rule.criterion.seams}
    kept = [rule for rule in defaults.rules if rule.criterion.id not in general]
    return Rulebook(
        edition=f"{defaults.edition} + {mine.edition}",
        source=f"{defaults.source}; {mine.source}",
        rules=tuple(_yielding(rule, own) for rule in kept + own),
        methods=defaults.methods,
        approved_by=mine.approved_by,
        sha256=sha256(file.content).hexdigest(),
        findings=tuple(_looser(rule, by_id[rule.criterion.id]) for rule in own if rule.looser),
        holding=defaults.holding,
        seams=frozenset(map(seam_name, mine.seams)).union(*(rule.criterion.seams for rule in own)),
        answers=mine.sheets,
        faces=mine.faces,
        holds_from=mine.holds_from,
        content=file.content,
        sensors=defaults.sensors.with_own(mine.sensors),
    )


@cache
def _defaults() -> Rulebook:
    data = tomllib.loads(Path(__file__).with_name("statutory.toml").read_text(encoding="utf-8"))
    criteria = msgspec.convert(data["criteria"], list[Criterion])
    methods = msgspec.convert(data["methods"], tuple[Method, ...])
    holding = msgspec.convert(data["holding"], tuple[Criterion, ...])
    return Rulebook(data["edition"], data["source"], tuple(map(Rule, criteria)), methods, holding=holding)


def _parse(file: Upload) -> _MineFile:
    try:
        data: dict[str, Any] = tomllib.loads(file.content.decode("utf-8-sig"))
        if str(data.get("format", FORMAT)) not in map(str, range(1, FORMAT + 1)):
            raise ValueError(say("this version reads formats up to {format}", format=FORMAT))
        return msgspec.convert(data, _MineFile, strict=False)
    except UnicodeDecodeError as error:
        raise InputError(
            say("{name} is not UTF-8 text. Save the rule file as UTF-8.", name=file.name)
        ) from error
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(
            say("{name} is not a valid rule file: {cause}.", name=file.name, cause=error)
        ) from error


def _own_rule(name: str, entry: Criterion, default: Criterion | None, approved_by: str) -> Rule:
    _check_limits(name, entry)
    _check_circumstances(name, entry)
    entry = structs.replace(entry, seams=tuple(map(seam_name, entry.seams)))
    if default is None:
        # Most likely a misspelling, which would leave the default in force unnoticed.
        if entry.id.lower().startswith(("seam.", "region.", "face.")):
            known = [rule.criterion.id for rule in _defaults().rules]
            problem = say(
                '{name}: no default criterion is called "{id}". They are: {known}.',
                name=name,
                id=entry.id,
                known=known,
            )
            raise InputError(problem)
        return Rule(entry, approved_by)
    # Only the numbers may change, or a reading that a method counts as measured could go unchecked.
    limits = {(key, sign): limit for key, sign, limit in default.limits()}
    if not {(key, sign) for key, sign, _ in entry.limits()} <= set(limits) or entry.when not in (
        {},
        default.when,
    ):
        raise InputError(
            say(
                "{name}: {id} may change only the numbers in: {default}. Give any other criterion a new id.",
                name=name,
                id=entry.id,
                default=describe(default),
            )
        )
    looser = any(
        sign * extremes(limit, sign)[1] > sign * extremes(limits[key, sign], sign)[0]
        for key, sign, limit in entry.limits()
    )
    merged = structs.replace(
        entry,
        article=entry.article or default.article,
        residual_article=entry.article or default.residual_article,
        at_least=default.at_least | entry.at_least,
        at_most=default.at_most | entry.at_most,
        when=default.when,
    )
    return Rule(merged, approved_by, looser)


def _check_limits(name: str, entry: Criterion) -> None:
    if not entry.limits():
        raise InputError(say("{name}: {id} needs at_least or at_most.", name=name, id=entry.id))
    for key, sign, limit in entry.limits():
        indicator = catalogue.INDICATORS.get(key)
        if key == R_INDEX:
            continue
        if indicator is None or indicator.role != "input":
            raise InputError(
                say('{name}: "{key}" in {id} is not an indicator key.', name=name, key=key, id=entry.id)
            )
        low, high = indicator.possible
        if not all(low <= value <= high for value in extremes(limit, sign)):
            raise InputError(
                say(
                    "{name}: the limit on {key} in {id} must lie between {low} and {high} {unit}.",
                    name=name,
                    key=key,
                    id=entry.id,
                    low=low,
                    high=high,
                    unit=indicator.unit,
                )
            )


def _check_circumstances(name: str, entry: Criterion) -> None:
    for key, states in states_in(entry.when).items():
        if key not in CIRCUMSTANCES or not set(states) <= set(CIRCUMSTANCES[key].values):
            problem = say(
                '{name}: "{key}" in {id} is no circumstance, or has no such state. They are: {known}.',
                name=name,
                key=key,
                id=entry.id,
                known=list(CIRCUMSTANCES),
            )
            raise InputError(problem)


def _refuse_repeats(name: str, own: list[Rule]) -> None:
    scopes = Counter((rule.criterion.id, seam) for rule in own for seam in set(rule.criterion.seams) or {""})
    if repeated := [id for (id, _), count in scopes.items() if count > 1]:
        raise InputError(say("{name}: {id} is given twice for the same seam.", name=name, id=repeated[0]))


def _yielding(rule: Rule, own: list[Rule]) -> Rule:
    """A rule for all seams gives way in the seams that have their own."""
    if rule.criterion.seams:
        return rule
    seams = [
        seam for other in own if other.criterion.id == rule.criterion.id for seam in other.criterion.seams
    ]
    return replace(rule, except_seams=tuple(seams))


def _looser(rule: Rule, default: Criterion) -> Finding:
    message = say(
        "The mine's limit ({own}) is looser than the default ({default}). Approved by {approved_by}.",
        own=describe(rule.criterion),
        default=describe(default),
        approved_by=rule.approved_by,
    )
    return Finding("looser_limit", message)

"""Which indicator and unit each column holds, from its header, the options and a model's memory."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from outburst import catalogue
from outburst.catalogue import Indicator, Meaning
from outburst.catalogue.headers import understand_as
from outburst.catalogue.spelling import fold, plain
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import KEY, Message, Setting, say
from outburst.reading.layout import Body
from outburst.reading.table import no_such_column, position, unique_names

IGNORE = "ignore"


@dataclass(frozen=True)
class Choices:
    """What the user said about the columns, and what a model remembers from its training."""

    mapping: Mapping[str, str]
    units: Mapping[str, str]
    remembered: Mapping[str, str]
    remembered_units: Mapping[str, str]

    def headers(self) -> set[str]:
        return {fold(header) for header in (*self.mapping, *self.remembered)}


@dataclass
class Assignment:
    """One column's part. ``unit`` is None when nobody stated one, and ``insisted`` when an option did."""

    header: str
    letter: str
    meaning: Meaning
    unit: str | None = None
    insisted: bool = False
    mapped: bool = False
    problem: Message | None = None
    findings: list[Finding] = field(default_factory=list)

    @property
    def indicator(self) -> Indicator | None:
        return self.meaning.indicator

    @property
    def ignored(self) -> bool:
        return self.mapped and self.indicator is None

    def note(self, kind: str, message: Message) -> None:
        self.findings.append(Finding(kind, message, column=self.header, letter=self.letter))


def assign(body: Body, choices: Choices) -> list[Assignment]:
    """Settle every column. What stays ambiguous is left in ``problem``; a wrong option is refused."""
    headers = unique_names(
        name or f"column {at}" for name, at in zip(body.headers, body.letters, strict=True)
    )
    parts = [
        Assignment(*part)
        for part in zip(headers, body.letters, catalogue.understand_all(body.headers), strict=True)
    ]
    for required, mapping in ((False, choices.remembered), (True, choices.mapping)):
        for header, key in mapping.items():
            if (at := position(header, headers)) is not None:
                known = _indicator_named(key)
                parts[at].meaning = understand_as(body.headers[at], known, key) if known else Meaning()
                parts[at].mapped = True
            elif required:
                raise no_such_column(body.origin, header, headers)
    _yield_to_mapped(parts)
    _disown_repeats(parts, body.headers)
    _assign_units(body, parts, choices)
    remarks = plain(" ".join(remark.text for remark in body.remarks))
    for part in parts:
        _review(part)
        _heed_remarks(part, remarks)
    _find_rivals(parts, body)
    return parts


def _indicator_named(key: str) -> Indicator | None:
    if fold(key) == IGNORE:
        return None
    if known := catalogue.understand(key).indicator:
        return known
    raise InputError(
        say(
            '"{key}" is not in the catalogue. {setting} takes "ignore" or one of: {keys}.',
            key=key,
            keys=list(catalogue.INDICATORS),
            setting=Setting("map"),
        )
    )


def _yield_to_mapped(parts: Sequence[Assignment]) -> None:
    """A bare letter does not compete with a column that the user named."""
    mapped = [part.indicator for part in parts if part.mapped]
    for part in parts:
        if part.meaning.tentative and part.indicator in mapped:
            part.meaning = Meaning(resembles=part.indicator)


def _disown_repeats(parts: Sequence[Assignment], headers: Sequence[str]) -> None:
    """Nothing says what a second column under one header is, or one with no header beside a reading."""
    seen = set()
    for before, part, header in zip([None, *parts], parts, map(fold, headers), strict=False):
        if part.mapped:
            continue
        if header in seen and part.indicator and part.indicator.role == "input":
            part.meaning = Meaning(resembles=part.indicator)
        elif (
            not header and before and (known := before.indicator or before.meaning.resembles) and known.judged
        ):
            part.meaning = Meaning(resembles=known)  # A header merged over several holes, saved as text.
        seen.add(header)


def _assign_units(body: Body, parts: Sequence[Assignment], choices: Choices) -> None:
    headers = [part.header for part in parts]
    for part in parts:
        part.unit = part.meaning.unit
    # A unit is remembered with its column's meaning, and goes if that is changed.
    renamed = {
        fold(name) for name, key in choices.mapping.items() if choices.remembered.get(name, key) != key
    }
    for name, unit in choices.remembered_units.items():
        for part in parts:
            if (known := part.indicator) and (
                name == known.key or fold(name) in {fold(part.header)} - renamed
            ):
                if (found := known.unit if unit == known.unit else known.find_unit(unit)) is None:
                    raise InputError(known.unknown_unit(unit))
                part.unit = part.unit or found
    for name, unit in choices.units.items():
        at, known = position(name, headers), catalogue.understand(name).indicator
        named = [part for part in parts if known and part.indicator is known]
        if at is not None and not (named and name in catalogue.INDICATORS):
            named = [parts[at]]
        if not named:
            raise no_such_column(body.origin, name, headers)
        for part in named:
            _insist(part, unit)


def _insist(part: Assignment, unit: str) -> None:
    if part.indicator is None:
        raise InputError(
            say(
                'Column "{header}" is not a known indicator, so its unit cannot be converted. Name '
                "it with {setting}.",
                header=part.header,
                setting=Setting("map", KEY, of=part.header),
            )
        )
    found = part.indicator.unit if unit == part.indicator.unit else part.indicator.find_unit(unit)
    if found is None:
        raise InputError(part.indicator.unknown_unit(unit))
    if (stated := part.meaning.unit or part.meaning.foreign_unit) and stated != found:
        message = say(
            'Column "{header}" is read in {unit}, whatever its header says.', header=part.header, unit=found
        )
        part.note("unit_overridden", message)
    part.unit, part.insisted = found, True


def _review(part: Assignment) -> None:
    """Point out what rests on a guess, and hold back what cannot be settled."""
    meaning, header = part.meaning, part.header
    if meaning.candidates:
        part.problem = say(
            'the header "{header}" can mean {names}. Use {options}.',
            header=header,
            names=[known.name for known in meaning.candidates],
            options=say(
                "{setting} or {second}",
                setting=Setting("map", meaning.candidates[0].key, of=header),
                second=Setting("map", meaning.candidates[1].key, of=header),
            ),
        )
    elif meaning.indicator and meaning.foreign_unit and part.unit is None:
        part.problem = say(
            '{problem} Correct the header "{header}", or use {setting}.',
            problem=meaning.indicator.unknown_unit(meaning.foreign_unit),
            header=header,
            setting=Setting("unit", meaning.indicator.unit, of=header),
        )
    elif meaning.indicator and meaning.tentative:
        message = say(
            'Column "{header}" is read as {name}. If it is something else, say what with {setting}.',
            header=header,
            name=meaning.indicator.name,
            setting=Setting("map"),
        )
        part.note("bare_letter", message)
    elif not meaning.indicator and not part.mapped and (alone := catalogue.understand(header)).indicator:
        message = say(
            'Column "{header}" is not recognised. If it is {name}, use {setting}.',
            header=header,
            name=alone.indicator.name,
            setting=Setting("map", alone.indicator.key, of=header),
        )
        part.note("unrecognised", message)


def _heed_remarks(part: Assignment, remarks: str) -> None:
    """A title or footnote may give the unit, and with a larger one a face would pass wrongly."""
    known = part.indicator
    if not (remarks and known and known.statutory) or part.unit or part.problem:
        return
    named = {known.find_unit(word) for word in re.findall(r"[A-Za-z][A-Za-z2/]*|[毫升][米/]\w{1,2}", remarks)}
    if known.unit not in named and (
        larger := [unit for unit in known.units if unit in named and known.units[unit] > 1]
    ):
        part.problem = say(
            'column "{header}" has no unit, but a title or note mentions {unit}. Use {setting} or {second}.',
            header=part.header,
            unit=larger[0],
            setting=Setting("unit", larger[0], of=known.key),
            second=Setting("unit", known.unit, of=known.key),
        )


def _find_rivals(parts: Sequence[Assignment], body: Body) -> None:
    """Several columns of one reading stand only on the user's word, and the worst of them then counts.

    Sheets that each state another unit are no rivals.
    """
    first: dict[tuple[str, bool], Assignment] = {}
    cells = dict(zip(body.letters, body.columns, strict=True))

    def are_apart(one: Assignment, other: Assignment) -> bool:
        stated = bool(body.places and one.unit and other.unit)
        return stated and not (cells[one.letter].is_not_null() & cells[other.letter].is_not_null()).any()

    for part in parts:
        if part.indicator and part.indicator.role != "context":
            rival = first.setdefault((part.indicator.key, part.meaning.residual), part)
            if rival is not part and not (
                part.indicator.judged and (part.mapped or rival.mapped or are_apart(part, rival))
            ):
                part.problem = say(
                    'columns "{one}" and "{other}" are both {name}. {remedy}',
                    one=rival.header,
                    other=part.header,
                    name=part.indicator.name,
                    remedy=say(
                        "Use {setting} for the worst to count, or give it another meaning.",
                        setting=Setting("map", part.indicator.key, of=part.header),
                    )
                    if part.indicator.judged
                    else say(
                        "Use {setting}, or give it another meaning.",
                        setting=Setting("map", "ignore", of=part.header),
                    ),
                )
                rival.problem = rival.problem or part.problem

"""A face's indicators at a moment: from its set-up, its regional checks, its latest test and its sensors."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from outburst.assessment.derived import DRAINED
from outburst.catalogue import INDICATORS
from outburst.cycles.judging import greatest_readings
from outburst.cycles.naming import face_name
from outburst.cycles.progress import DEEPEST_PREDICTION
from outburst.language import Text, say
from outburst.records.entries import Entry, Interval
from outburst.sensors.history import Standing
from outburst.warning.moments import Moment

SLOPE = "dynamic_slope"
Origin = Literal["set_up", "regional_check", "test", "sensor"]
_INPUTS = {key: each.direction or 1 for key, each in INDICATORS.items() if each.role == "input"}


class KnownValue(NamedTuple):
    """In the catalogue's unit. ``name`` says which stretch, unit, test or sensor it is from.

    Only pressure and content can be ``residual``. An ``unsure`` value may be worse than it is written.
    """

    key: str
    value: float
    origin: Origin
    name: Text
    day: date | None
    residual: bool = False
    unsure: bool = False


# By indicator, and by whether it is residual.
Known = dict[tuple[str, bool], KnownValue]


def known_values(moment: Moment, sensors: Sequence[Standing] = ()) -> Known:
    """Where several sources speak of the ground that the next advance may enter, the worst is taken."""
    found: Known = {}
    from_test = _from_test(moment.test) if moment.test else ()
    for each in (*_from_set_up(moment), *_from_checks(moment), *from_test, *_from_sensors(sensors)):
        if each.key in _INPUTS and math.isfinite(each.value):
            other = found.get((each.key, each.residual), each)
            worst = max(each, other, key=lambda one: one.value * _INPUTS[one.key])
            found[each.key, each.residual] = worst._replace(unsure=each.unsure or other.unsure)
    return found


def _from_set_up(moment: Moment) -> Iterable[KnownValue]:
    return _latest_of_each(
        KnownValue(
            key, value, "set_up", _stretch(each.start, each.end), each.date, each.residual and key in DRAINED
        )
        for each in moment.geology
        if _lies_ahead(moment, each.start, each.end)
        for key, value in each.values.items()
    )


def _stretch(start: float | None, end: float | None) -> Text:
    if start is None and end is None:
        return say("the whole face")
    ends = ("" if each is None else f"{each:.10g}" for each in (start, end))
    return "{}–{} m".format(*ends)


def _from_checks(moment: Moment) -> Iterable[KnownValue]:
    names = {face_name(name) for name in (moment.face.name or "", *moment.face.terms.design.names)}
    return _latest_of_each(
        KnownValue(
            key, value, "regional_check", check.unit, check.last_day or check.day, check.is_effect_check
        )
        for check in moment.checks
        if any(
            face_name(each.face) in names and _lies_ahead(moment, each.start, each.end, each.datum)
            for each in check.stretches
        )
        for key, value in check.readings.items()
    )


def _lies_ahead(moment: Moment, start: float | None, end: float | None, datum: str = "") -> bool:
    """Whether a stretch is within one cycle of the face. If the two cannot be compared, it may be."""
    if moment.chainage is None or moment.chainage.datum != datum:
        return True
    low, high = sorted((-math.inf if start is None else start, math.inf if end is None else end))
    near, far = sorted((each - moment.chainage.metres) * moment.face.direction for each in (low, high))
    return far >= 0 and near <= DEEPEST_PREDICTION


def _latest_of_each(values: Iterable[KnownValue]) -> Iterator[KnownValue]:
    """A stretch or a unit that is measured again has its new value. One without a date replaces none."""
    alike = defaultdict(list)
    for each in values:
        alike[each.key, each.residual, str(each.name)].append(each)
    for group in alike.values():
        latest = max(each.day or date.min for each in group)
        yield from (each for each in group if each.day in (None, latest))


def _from_test(test: Entry) -> Iterator[KnownValue]:
    drained = bool(test.circumstances.get("residual")) or getattr(test, "kind", None) == "effect_check"
    values = {key: test.worst(key, _INPUTS.get(key, 1)) for key in test.readings} | greatest_readings(test)
    # A slope on a sheet has no known window or unit.
    for key in values.keys() - {SLOPE}:
        if (value := values[key]) is not None:
            unsure = isinstance(reading := test.readings.get(key), Interval) and reading.unsure
            yield KnownValue(
                key, value, "test", test.title, test.occasion.day, drained and key in DRAINED, unsure
            )


def _from_sensors(sensors: Sequence[Standing]) -> Iterator[KnownValue]:
    """A sensor without a slope may have had the steepest."""
    unsure = any(each.slope is None for each in sensors)
    for each in sensors:
        if each.slope is not None and each.time:
            yield KnownValue(
                SLOPE, each.slope, "sensor", each.sensor.location, each.time.date(), False, unsure
            )

"""The signs that a warning is made of. Art. 49 names what to watch, and gives no thresholds."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from statistics import median
from typing import Literal, NamedTuple

from outburst.catalogue import INDICATORS
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.states import Sighting
from outburst.cycles.structures import StructureAhead
from outburst.language import Text, say, show_reading
from outburst.sensors.history import Standing
from outburst.sensors.monitoring.events import Sign as SensorSign
from outburst.warning.forecasts import FaceForecast
from outburst.warning.moments import latest_test

# These thresholds are ours. The shares are of an indicator's limit.
NEAR_SHARE = 0.9
CLIMB_TESTS, FEWEST_TO_CLIMB, TESTS_AHEAD, LEAST_RISE, CLIMB_FROM = 5, 3, 3, 0.15, 0.6
NEAR_STRUCTURE = 20.0
OUR_THRESHOLDS = say(
    "The limits of tests and sensors are those of the rules in force. These thresholds are ours, since "
    "Art. 49 gives none: a reading at {near} of its limit; one over {share} that would reach it within "
    "{tests} tests at its recent pace; a structure within {metres} m; a sensor's trend; and the "
    "forecast's colours.",
    near=f"{NEAR_SHARE:.0%}",
    share=f"{CLIMB_FROM:.0%}",
    tests=TESTS_AHEAD,
    metres=NEAR_STRUCTURE,
)
SignColour = Literal["red", "amber", "note"]
# Within a colour, what was seen comes before what is forecast, and both before what is not known.
_ORDER = (
    *("danger_seen", "limit_reached", "methane_alarm", "forecast_reaches", "climbing", "near_limit"),
    *("past_alarm", "methane_trend", "structure_ahead", "sensor_silent", "range_reaches"),
)
_ALARMS = SensorSign.ALARM | SensorSign.POWER_CUT | SensorSign.REPORTED_ALARM
_TRENDS = SensorSign.RISING | SensorSign.SWINGS | SensorSign.FORECAST | SensorSign.PLACE_UNKNOWN


class Sign(NamedTuple):
    """A ``note`` only informs. A sign is ``ours`` where no regulation sets its threshold."""

    code: str
    colour: SignColour
    message: Text
    ours: bool = False


def worst_first(signs: Sequence[Sign]) -> tuple[Sign, ...]:
    def rank(sign: Sign) -> tuple[int, int]:
        place = _ORDER.index(sign.code) if sign.code in _ORDER else len(_ORDER)
        return ("red", "amber", "note").index(sign.colour), place

    return tuple(sorted(signs, key=rank))


def signs_of_tests(lines: Sequence[LedgerLine]) -> Iterator[Sign]:
    """Of the latest test, and of the predictions that led up to it."""
    if (latest := latest_test(lines)) is None:
        return
    greatest = latest.judgement.greatest
    for key, (value, limit) in greatest.items():
        words = {"name": INDICATORS[key].symbol, "value": show_reading(value, limit), "limit": limit}
        if value >= limit:
            message = say("{name} read {value} at the latest test, against a limit of {limit}.", **words)
            yield Sign("limit_reached", "red", message)
        elif climb := _climb(lines, latest, key):
            yield climb
        elif value >= NEAR_SHARE * limit - 1e-9:
            yield Sign(
                "near_limit", "amber", say("{name} reads {value}, near its limit of {limit}.", **words), True
            )
    if latest.verdict == "danger" and not any(value >= limit for value, limit in greatest.values()):
        yield _danger_in(Sighting(latest.test, latest.judgement))


def _climb(lines: Sequence[LedgerLine], latest: LedgerLine, key: str) -> Sign | None:
    """An effect check reads treated coal, and so is no part of the ground's trend."""
    value, limit = latest.judgement.greatest[key]
    if latest.test.kind == "effect_check" or value < CLIMB_FROM * limit:
        return None
    untreated = (line for line in reversed(lines) if line.test.kind not in ("measures", "effect_check"))
    read = (line.judgement.greatest for line in islice(untreated, CLIMB_TESTS))
    values = [each[key][0] for each in read if key in each][::-1]
    if not is_climbing([each / limit for each in values]):
        return None
    message = say(
        "{name} has climbed from {first} to {value} over {count} tests, towards its limit of {limit}.",
        name=INDICATORS[key].symbol,
        first=show_reading(values[0], limit),
        value=show_reading(value, limit),
        count=len(values),
        limit=limit,
    )
    return Sign("climbing", "amber", message, True)


def is_climbing(shares: Sequence[float]) -> bool:
    """The pace is the median slope between pairs of tests (Theil and Sen), which one odd test does not set.

    >>> is_climbing([0.32, 0.48, 0.62, 0.8]), is_climbing([0.8, 0.82, 0.8, 0.83]), is_climbing([0.3, 0.9])
    (True, False, False)
    """
    if len(shares) < FEWEST_TO_CLIMB or shares[-1] < max(CLIMB_FROM, shares[0] + LEAST_RISE):
        return False
    pace = median((late - early) / (j - i) for (i, early), (j, late) in combinations(enumerate(shares), 2))
    return shares[-1] + TESTS_AHEAD * pace >= 1


def signs_of_sightings(sightings: Sequence[Sighting]) -> Iterator[Sign]:
    return (_danger_in(each) for each in sightings if each.judgement.verdict == "danger")


def _danger_in(seen: Sighting) -> Sign:
    notices = seen.judgement.notices
    why = next((each for each in notices if each.effect == "stops"), notices[0])
    return Sign("danger_seen", "red", say("{when}: {what}", when=seen.entry.title, what=why.message))


def signs_of_structures(ahead: Sequence[StructureAhead]) -> Iterator[Sign]:
    """The nearest is always counted down to. Others are named once they are near."""
    for place, each in enumerate(ahead):
        near = each.distance <= NEAR_STRUCTURE
        if each.distance <= 0:
            yield Sign("structure_ahead", "amber", say("The face has reached {name}.", name=each.name))
        elif near or not place:
            message = say("{metres} m to go to {name}.", metres=round(each.distance, 1), name=each.name)
            yield Sign("structure_ahead", "amber" if near else "note", message, True)


def signs_of_unplaced_structures(face: FaceState) -> Iterator[Sign]:
    if face.lines and face.terms.design.structures and not face.chainage:
        message = say("The set-up lists structures, but the face has no chainage, so one may lie just ahead.")
        yield Sign("structure_ahead", "amber", message)


def signs_of_sensors(standings: Sequence[Standing]) -> Iterator[Sign]:
    for each in standings:
        if each.warning is None:
            continue
        code = "methane_alarm" if each.signs & _ALARMS else "methane_trend"
        code = code if each.signs & (_ALARMS | _TRENDS) else "sensor_silent"
        words = {"sensor": sensor_title(each), "words": each.words}
        message = say("Sensor {sensor} is {words}.", **words)
        if each.value is not None and code != "sensor_silent":
            message = say("Sensor {sensor} reads {value}% methane: {words}.", value=each.value, **words)
        yield Sign(code, each.warning, message, code != "methane_alarm")


def signs_of_past_alarms(standings: Sequence[Standing], peaks: Mapping[str, float]) -> Iterator[Sign]:
    """An alarm that ended before the shift began must still be seen. ``peaks`` are of the last 24 hours."""
    for each in standings:
        if peaks.get(each.sensor.name, 0) >= each.sensor.alarm and not each.signs & _ALARMS:
            message = say(
                "Sensor {sensor} reached its alarm limit in the last 24 hours.", sensor=sensor_title(each)
            )
            yield Sign("past_alarm", "amber", message)


def sensor_title(standing: Standing) -> Text:
    sensor = standing.sensor
    name = sensor.location or sensor.name
    return say("{name} (simulated)", name=name) if sensor.simulated else name


def sign_of_peak(standing: Standing, peak: float) -> Sign:
    message = say(
        "Sensor {sensor} reached {peak}% methane during the day, against its alarm limit of {limit}%.",
        sensor=sensor_title(standing),
        peak=peak,
        limit=standing.sensor.alarm,
    )
    return Sign("methane_alarm", "red", message)


def signs_of_forecast(forecast: FaceForecast) -> Iterator[Sign]:
    """A green forecast gives no sign. One by a model of simulated records says so."""
    said: set[str] = set()
    for reason in forecast.reasons if forecast.colour != "green" else ():
        message = reason.message
        if reason.code == "milder_than_training" or reason.code in said & {"range_reaches"}:
            continue
        if reason.code in ("forecast_reaches", "range_reaches") and forecast.chance is not None:
            message = say("{reason} Chance: {chance}.", reason=message, chance=_percent(forecast.chance))
        if forecast.model.card.provenance.simulated:
            message = say("Simulated model: {reason}", reason=message)
        said.add(reason.code)
        yield Sign(reason.code, "red" if reason.code == "forecast_reaches" else "amber", message, True)


def _percent(chance: float) -> str:
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"

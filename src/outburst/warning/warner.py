"""The signs and the forecast of each face, now or on an earlier day."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import takewhile

from outburst.assessment.warning import WARNINGS
from outburst.cycles.ledger import Ledger
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.states import Sighting, Whereabouts
from outburst.cycles.structures import StructureAhead, structures_ahead
from outburst.model import Model
from outburst.rules.verdicts import VERDICTS
from outburst.sensors.history import SensorHistory, Standing
from outburst.sensors.monitoring.slope import WINDOW_MINUTES
from outburst.warning import signs
from outburst.warning.forecasts import FaceForecast, forecasts
from outburst.warning.inputs import Known, known_values
from outburst.warning.moments import DAY, Moment, Moments, Savings, end_of, latest_test
from outburst.warning.signs import Sign


@dataclass(frozen=True)
class FaceWarning:
    """``signs`` has the worst first. Without a sign or a model there is no ``colour``."""

    colour: str | None
    signs: tuple[Sign, ...]
    forecast: FaceForecast | None = None
    sensors: Sequence[Standing] = ()

    @property
    def worst(self) -> Sign | None:
        return self.signs[0] if self.signs else None


@dataclass(frozen=True)
class Warner:
    """All that a warning draws on. Each method takes many faces or tests at once, which is far quicker."""

    ledger: Ledger
    model: Model | None = None
    sensors: SensorHistory | None = None
    savings: Savings = field(default_factory=Savings)
    alarm_at: str | float | None = None
    clock: datetime = field(default_factory=datetime.now)

    @cached_property
    def moments(self) -> Moments:
        return Moments(self.ledger.book, self.savings)

    @property
    def window_minutes(self) -> float:
        return self.model.slope.window_minutes if self.model and self.model.slope else WINDOW_MINUTES

    def now(self, faces: Sequence[FaceState]) -> list[FaceWarning]:
        moments = [self.moments.present(face, self.clock) for face in faces]
        standings = [self.standings(each.sensors, self.clock) for each in moments]
        made = self._forecasts(list(zip(moments, map(known_values, moments, standings), strict=True)))
        names, found = [each.sensor.name for own in standings for each in own], []
        peaks = self.sensors.highest(self.clock - DAY, self.clock, names) if self.sensors and names else {}
        for face, own, forecast in zip(faces, standings, made, strict=True):
            seen = [
                *signs.signs_of_tests(face.lines),
                *signs.signs_of_sightings(_since_the_latest_test(face, face.lines)),
                *signs.signs_of_structures(face.structures),
                *signs.signs_of_unplaced_structures(face),
                *signs.signs_of_sensors(own),
                *signs.signs_of_past_alarms(own, peaks),
            ]
            stopped = face.owed not in ("nothing", "test")
            found.append(_joined(seen, forecast, own, None if stopped else face.last))
        return found

    def on(self, faces: Sequence[FaceState], day: date) -> list[FaceWarning]:
        """As each stood at the end of the day, with its methane alarms. The forecast is its last test's."""
        found = [self._earlier(face, day) for face in faces] if day < self.clock.date() else self.now(faces)
        return [self._with_peaks(each, day) for each in found]

    def at_tests(self, face: FaceState, lines: Sequence[LedgerLine]) -> list[FaceForecast | None]:
        """The forecast at each of these tests, from nothing that came after it."""
        moments = [self.moments.of_test(face, line) for line in lines] if self.model else []
        return self._forecasts([(each, self.known(each)) for each in moments]) or [None] * len(lines)

    def colour_of_test(self, face: FaceState, at: int) -> str:
        """For its form. The latest is still to be worked on, so it has the face's present warning."""
        line = face.lines[at]
        warning = self.now([face])[0] if line is face.last else self.at_tests(face, [line])[0]
        colour = (warning and warning.colour) or "amber"
        return WARNINGS[max(WARNINGS.index(colour), VERDICTS.index(line.verdict))]

    def known(self, moment: Moment) -> Known:
        return known_values(moment, self.standings(moment.sensors, moment.at))

    def standings(self, names: Sequence[str], at: datetime | None) -> list[Standing]:
        return self.sensors.standings(names, at, self.window_minutes) if self.sensors and names and at else []

    def _forecasts(self, cases: Sequence[tuple[Moment, Known]]) -> list[FaceForecast | None]:
        return [*forecasts(self.model, cases, self.alarm_at)] if self.model else [None] * len(cases)

    def _earlier(self, face: FaceState, day: date) -> FaceWarning:
        lines = list(takewhile(lambda line: (line.test.occasion.day or day) <= day, face.lines))
        sightings = _since_the_latest_test(face, lines)
        standings = self.standings(face.terms.design.sensors or (), end_of(day))
        seen = [
            *signs.signs_of_tests(lines),
            *signs.signs_of_sightings(
                [each for each in sightings if (each.entry.occasion.day or day) <= day]
            ),
            *signs.signs_of_structures(_structures_at(face, lines[-1]) if lines else ()),
            *signs.signs_of_sensors(standings),
        ]
        tested = latest_test(lines)
        forecast = self.at_tests(face, [tested])[0] if tested else None
        return _joined(seen, forecast, standings, lines[-1] if lines else None)

    def _with_peaks(self, warning: FaceWarning, day: date) -> FaceWarning:
        if not (peaks := list(self._peaks(warning.sensors, day))):
            return warning
        others = (each for each in warning.signs if each.code != "past_alarm")
        return FaceWarning("red", signs.worst_first([*peaks, *others]), warning.forecast, warning.sensors)

    def _peaks(self, standings: Sequence[Standing], day: date) -> Iterator[Sign]:
        start, end = end_of(day) - DAY, end_of(day) - timedelta(milliseconds=1)
        for each in standings:
            assert self.sensors
            peak = self.sensors.summaries(each.sensor.name, start, end)["maximum"].max()
            if isinstance(peak, float) and peak >= each.sensor.alarm:
                yield signs.sign_of_peak(each, peak)


def _joined(
    seen: list[Sign], forecast: FaceForecast | None, sensors: Sequence[Standing], last: LedgerLine | None
) -> FaceWarning:
    """Green takes a green forecast, no sign, and a ``last`` test that was below its limits."""
    found = signs.worst_first([*seen, *(signs.signs_of_forecast(forecast) if forecast else ())])
    colour: str | None = None
    if found and found[0].colour != "note":
        colour = found[0].colour
    elif forecast:
        colour = forecast.colour if last and last.verdict == "below_limits" else "amber"
    return FaceWarning(colour, found, forecast, sensors)


def _since_the_latest_test(face: FaceState, lines: Sequence[LedgerLine]) -> list[Sighting]:
    if not face.observations:
        return []
    tested = latest_test(lines)
    later = set(takewhile(lambda entry: not tested or entry is not tested.test, reversed(face.entries)))
    return [each for each in face.observations if each.entry in later]


def _structures_at(face: FaceState, line: LedgerLine) -> list[StructureAhead]:
    test = line.test
    where = Whereabouts(
        face.direction, on_plan=test.occasion.chainage, structure_at=test.stated.structure_ahead
    )
    return structures_ahead(where, line.terms.design)

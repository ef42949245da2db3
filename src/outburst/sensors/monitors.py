"""A monitor for each sensor of an export."""

from collections.abc import Sequence
from typing import Protocol

from outburst.errors import InputError
from outburst.language import Setting, say
from outburst.sensors.exports.reader import Batch
from outburst.sensors.monitoring.events import Event
from outburst.sensors.monitoring.monitor import Monitor
from outburst.sensors.monitoring.series import SensorSeries
from outburst.sensors.notices import Happening, Notice, QuestionRaised


class Assessor(Protocol):
    """Judges a face from one sensor's readings and events."""

    def follow(self, readings: SensorSeries | None, events: list[Event]) -> Sequence[Happening]: ...


class Monitors:
    """``now`` is a clock's time in seconds. It tells how long a followed sensor has gone unheard."""

    def __init__(self, interval: float | None, patience: float | None, assessor: Assessor | None) -> None:
        self._interval, self._patience, self._assessor = interval, patience, assessor
        self.by_sensor: dict[str, Monitor] = {}
        self._heard: dict[str, tuple[int, float]] = {}

    def feed(self, batch: Batch, now: float) -> list[Notice]:
        if self._assessor and len(names := {**self.by_sensor, **batch.channels}) > 1:
            raise InputError(
                say(
                    "A face follows one sensor. Choose it with {setting}: {sensors}.",
                    sensors=list(names)[:30],
                    setting=Setting("column"),
                )
            )
        notices = []
        for name, readings in batch.channels.items():
            if name not in self.by_sensor:
                limits, _, stricter = batch.placements[name]
                self.by_sensor[name] = Monitor(limits, self._interval, self._patience, stricter)
            newest = int(readings.times.max())
            self._heard[name] = (max(newest, self._heard.get(name, (newest,))[0]), now)
            notices += self._notices(name, readings, self.by_sensor[name].feed(readings), batch.dated)
        for question, time in batch.questions:
            raised = QuestionRaised(question, int(question.rows[0]), time)
            notices.append(Notice(question.sensor, raised, batch.dated))
        return _in_order(notices)

    def wait(self, latest: int, dated: bool, now: float) -> list[Notice]:
        """A sensor is also silent when the others' rows go on without it."""
        notices = []
        for name, (last, heard_at) in self._heard.items():
            if events := self.by_sensor[name].wait(max((latest - last) / 1000, now - heard_at)):
                notices += self._notices(name, None, events, dated)
        return notices

    def _notices(
        self, name: str, readings: SensorSeries | None, events: list[Event], dated: bool
    ) -> list[Notice]:
        assessments = self._assessor.follow(readings, events) if self._assessor else ()
        return [Notice(name, event, dated) for event in (*events, *assessments)]


def _in_order(notices: list[Notice]) -> list[Notice]:
    """By time, except that a late reading's alarm stays after the end of the alarm before it."""
    latest: dict[str, int] = {}
    times = []
    for sensor, event, _ in notices:
        time = event.time
        if isinstance(event, Event):
            time = latest[sensor] = max(time, latest.get(sensor, time))
        times.append(time)
    return [notices[at] for at in sorted(range(len(notices)), key=times.__getitem__)]

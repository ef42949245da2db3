"""Readings as the monitors take them: without repeats, and with late ones kept from ending an alarm."""

from collections.abc import Callable, Mapping

import numpy as np

from outburst.arrays import Mask
from outburst.findings import Finding
from outburst.sensors.archive import READING, Readings, Sensor
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.questions import LATE
from outburst.sensors.exports.reader import Batch
from outburst.sensors.moments import DAY
from outburst.sensors.monitoring.events import Sign
from outburst.sensors.monitoring.series import SensorSeries
from outburst.sensors.uploads.points import Points

KeptReadings = Callable[[str, int, int], Readings]


def nothing_kept(sensor: str, start: int, end: int) -> Readings:
    return np.empty(0, READING)


class Arrivals:
    """Takes each sensor's readings in the order of their arrival."""

    def __init__(self, options: ExportOptions) -> None:
        self.points = Points(options)
        self._newest: dict[str, int] = {}
        self._notes: list[Finding] = []

    def sifted(
        self, read: Mapping[Sensor, Readings], kept: KeptReadings = nothing_kept
    ) -> dict[Sensor, Readings]:
        """``kept`` gives a sensor's earlier readings between two times, so that a repeat is recognised."""
        taken = {}
        for sensor, readings in read.items():
            first, newest = int(readings["time"].min()), self._newest.get(sensor.name, 0)
            earlier = kept(sensor.name, first, newest) if first <= newest else np.empty(0, READING)
            if len(new := without_repeats(readings, earlier)):
                new["late"] = self.late(sensor, new)
                taken[sensor] = new
        if any(readings["late"].any() for readings in taken.values()):
            self._notes.append(Finding("late", LATE))
        return taken

    def late(self, sensor: Sensor, readings: Readings) -> Mask:
        """Those dated before one that arrived earlier. A date far in the future makes no other late."""
        credible = np.where(readings["time"] < readings["arrived"] + DAY, readings["time"], 0)
        newest = np.maximum.accumulate(np.append(self._newest.get(sensor.name, 0), credible))
        self._newest[sensor.name] = int(newest[-1])
        return readings["time"] < newest[:-1]

    def monitored(self, sensor: Sensor, readings: Readings) -> Mask:
        """A late reading matters to the present only if it reached a limit. The others are merely kept."""
        limits, _, stricter = self.points.placement(sensor)
        return ~readings["late"] | (readings["value"] >= (stricter or limits).alarm)

    def batch(self, taken: Mapping[Sensor, Readings]) -> Batch:
        channels = {
            sensor.name: _series(monitored)
            for sensor, readings in taken.items()
            if len(monitored := readings[self.monitored(sensor, readings)])
        }
        questions = self.points.take_questions()
        findings, self._notes = [*self._notes, *(question for question, _ in questions)], []
        return Batch(channels, self.points.placements, findings, questions, dated=True)


def without_repeats(readings: Readings, earlier: Readings) -> Readings:
    """A repeat says the same of the same moment. Two different readings of one moment are both kept."""
    if not len(earlier) and (np.diff(readings["time"]) > 0).all():
        return readings
    both = np.concatenate([earlier, readings])
    reported = both["signs"] & Sign.REPORTED_ALARM
    said = np.column_stack([both["time"], np.nan_to_num(both["value"], nan=-1), both["known"], reported])
    firsts = np.sort(np.unique(said, axis=0, return_index=True)[1])
    return both[firsts[firsts >= len(earlier)]]


def _series(readings: Readings) -> SensorSeries:
    values = readings["value"].copy()
    # Gas does not fall from a limit to nothing, but a sensor that has lost its power does.
    held = (values <= 0) | readings["late"]
    rows, times, known = readings["row"].astype(np.int64), readings["time"].copy(), readings["known"].copy()
    return SensorSeries(rows, times, values, values, known, held, np.empty((len(values), 0)))

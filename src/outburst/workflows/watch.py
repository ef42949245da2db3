"""A monitoring export replayed, or followed as it grows. Both give the same events."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from outburst.arrays import Floats
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import Setting, say
from outburst.reading import ReadOptions
from outburst.rules.sensor_limits import SensorRules, statutory_sensor_rules
from outburst.sensors.exports.following import Follower
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.reader import Export, ExportReader, read_export
from outburst.sensors.moments import milliseconds
from outburst.sensors.monitoring.events import KINDS
from outburst.sensors.monitoring.silence import Stops
from outburst.sensors.monitoring.slope import SLOPE_UNIT
from outburst.sensors.monitors import Monitors
from outburst.sensors.notices import Notice
from outburst.sensors.places import Placing
from outburst.sensors.uploads.replay import is_uploads, read_uploads

if TYPE_CHECKING:
    from outburst.assessment.reassessing import Face

POLL_SECONDS = 0.25
LONGEST_SECONDS = 86_400
# Habits of a file, such as two readings to each minute's timestamp, which a live log mentions only once.
_HABITS = (
    "same_time",
    "blank_rows",
    "filled_down",
    "converted",
    "absent_sensor",
    "statistics",
    "watched",
    "unreachable",
)


@dataclass(frozen=True)
class WatchOptions:
    """``columns`` are headers or sensor names; by default, all that measure methane.

    ``places`` gives sensors their places by name. ``place`` is for all others, unless their own is stricter.
    ``interval`` is the time between readings, and ``patience`` the longest wait for one, both in seconds.
    A folder's upload files are read from ``since``.
    """

    columns: Sequence[str] = ()
    place: str | None = None
    interval: float | None = None
    patience: float | None = None
    day_first: bool | None = None
    places: Mapping[str, str] = field(default_factory=dict)
    good_statuses: Sequence[str] = ()
    rules: SensorRules = field(default_factory=statutory_sensor_rules)
    since: datetime | None = None

    def __post_init__(self) -> None:
        self.for_export(None)
        for name, seconds in (("interval", self.interval), ("silence", self.patience)):
            if seconds is not None and not 0.001 <= seconds <= LONGEST_SECONDS:
                raise InputError(
                    say(
                        "{option} takes 0.001 to {most} seconds; got {given}.",
                        option=Setting(name),
                        most=LONGEST_SECONDS,
                        given=seconds,
                    )
                )

    def for_export(self, reading: ReadOptions | None) -> ExportOptions:
        placing = Placing(self.rules, self.place, self.places)
        return ExportOptions(
            self.columns,
            self.interval,
            self.day_first,
            reading or ReadOptions(),
            placing,
            self.good_statuses,
            milliseconds(self.since) if self.since else 0,
        )


@dataclass(frozen=True)
class Watch:
    """A replay: the readings with the forecast at each, and the notices in time order."""

    export: Export
    options: WatchOptions
    chances: dict[str, Floats]
    notices: list[Notice]
    findings: list[Finding]
    face: "Face | None" = None

    @property
    def simulated(self) -> bool:
        return self.export.simulated or bool(self.face and self.face.model.card.provenance.simulated)

    @cached_property
    def summaries(self) -> dict[str, dict[str, Any]]:
        """For each sensor: its limits, its highest reading, its episodes, and those that stand at the end."""
        summaries: dict[str, dict[str, Any]] = {
            name: {
                "readings": len(channel),
                "highest": _number(np.fmax.reduce(channel.figures)),
                "limits": self.export.placements[name].limits.to_json(),
                "place_from": self.export.placements[name].basis,
                "place_unknown": False,
                "chance": _number(self.chances[name][-1]),
                "episodes": dict.fromkeys(KINDS, 0),
                "standing": [],
            }
            for name, channel in self.export.channels.items()
        }
        for sensor, event, _ in self.notices:
            if event.kind in KINDS:
                summaries[sensor]["episodes"][event.kind] += 1
                summaries[sensor]["standing"].append(event.kind)
            elif event.kind.endswith("_end"):
                summaries[sensor]["standing"].remove(event.kind.removesuffix("_end"))
            elif event.kind == "place_unknown":
                summaries[sensor]["place_unknown"] = True
        for summary in summaries.values():
            summary["chance"] = None if "silent" in summary["standing"] else summary["chance"]
        return summaries

    def to_json(self) -> dict[str, Any]:
        export, rules = self.export, self.options.rules
        return {
            "events": [notice.to_json() for notice in self.notices],
            "sensors": self.summaries,
            "not_watched": export.account.to_json(),
            "questions": [question.to_json() for question, _ in export.questions],
            "findings": [finding.to_json() for finding in self.findings],
            "limits": rules.at(self.options.place or "face").to_json()
            | {"source": rules.source.en, "edition": rules.edition, "article": rules.article},
            "slope_unit": SLOPE_UNIT,
            "input": {"name": export.source, "sheet": export.sheet, "sha256": export.sha256},
            "simulated": self.simulated,
        }


def watch(
    source: Any,
    options: WatchOptions | None = None,
    reading: ReadOptions | None = None,
    face: "Face | None" = None,
) -> Watch:
    """Replay an export, or upload files. With ``face``, a model assesses that face as the slope changes."""
    options = options or WatchOptions()
    monitors, findings = monitors_for(options, face)
    export = (read_uploads if is_uploads(source) else read_export)(source, options.for_export(reading))
    notices = monitors.feed(export, 0.0) + monitors.wait(export.end, export.dated, 0.0)
    notices.sort(key=lambda notice: notice.event.time)
    chances = {name: monitor.chances for name, monitor in monitors.by_sensor.items()}
    return Watch(export, options, chances, notices, export.findings + findings, face)


def follow(
    path: Path,
    options: WatchOptions | None = None,
    reading: ReadOptions | None = None,
    face: "Face | None" = None,
    clock: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[Notice | Finding]:
    """Read what a file holds, and then what is added, for ever. Nothing is kept once it is given out."""
    options = options or WatchOptions()
    (monitors, findings), reader = monitors_for(options, face), ExportReader(options.for_export(reading))
    follower = Follower(path, reading.encoding if reading else None, reader.expected)
    yield from findings
    started, nobody, timeline = clock(), Stops(options.interval, options.patience), reader.timeline
    told: set[str] = set()
    while True:
        body, findings, busy = follower.poll(timeline.stamped)
        if body is not None:
            batch = reader.read(body)
            coverage = reader.account.coverage([*dict.fromkeys([*monitors.by_sensor, *batch.channels])])
            yield from without_habits([Finding("watched", coverage), *batch.findings], told)
            yield from monitors.feed(batch, clock())
        yield from findings
        if not busy:
            yield from monitors.wait(timeline.latest, timeline.dated, clock())
            if not monitors.by_sensor:
                yield from (Notice(path.name, event, False) for event in nobody.wait(clock() - started))
            sleep(POLL_SECONDS)


def monitors_for(options: WatchOptions, face: "Face | None") -> tuple[Monitors, list[Finding]]:
    if face is None:
        return Monitors(options.interval, options.patience, None), []
    from outburst.assessment.reassessing import FaceWatch

    assessor = FaceWatch(face)
    return Monitors(options.interval, options.patience, assessor), assessor.findings


def without_habits(findings: list[Finding], told: set[str]) -> Iterator[Finding]:
    """Leaves out a habit that was already ``told``."""
    for finding in findings:
        if (sentence := str(finding.message)) not in told:
            yield finding
        if finding.kind in _HABITS:
            told.add(sentence)


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)

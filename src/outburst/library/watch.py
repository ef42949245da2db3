"""``outburst.watch``."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

import polars as pl
from msgspec import field

from outburst.catalogue.spelling import fold
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import Setting, say
from outburst.library.keywords import PredictKeywords, ReadKeywords, Rules, SiteKeywords, parse
from outburst.library.result import Result
from outburst.report.document import Document
from outburst.report.watching import watch_document
from outburst.rules import Rulebook
from outburst.sensors.notices import Notice
from outburst.workflows import watch as workflow

if TYPE_CHECKING:
    from outburst.assessment.reassessing import Face

_SECONDS_IN = {"s|secs?|seconds?|秒钟?|": 1, "m|mins?|minutes?|分钟?": 60, "h|hours?|小时": 3600}
_EVENT_COLUMNS = {"row": pl.Int64, "kind": pl.String, "sensor": pl.String}


class WatchKeywords(ReadKeywords, kw_only=True):
    """``place`` is one for all sensors, ``"SENSOR=PLACE"``, a list of those, or a mapping by sensor."""

    column: str | tuple[str, ...] = ()
    place: str | tuple[str, ...] | dict[str, str] | None = None
    interval: float | str | None = None
    silence: float | str | None = None
    day_first: bool | None = None
    good_status: str | int | tuple[str | int, ...] = field(default=())

    def watching(self, rules: Rulebook) -> workflow.WatchOptions:
        stated = self.place.items() if isinstance(self.place, dict) else map(_place, _each(self.place))
        places: dict[str, str] = {}
        for sensor, place in stated:
            if places.setdefault(sensor, place) != place:
                raise InputError(
                    say('"{name}" is given more than once. Give it once.', name=sensor or "place")
                )
        return workflow.WatchOptions(
            _each(self.column),
            places.pop("", None),
            _seconds("interval", self.interval),
            _seconds("silence", self.silence),
            self.day_first,
            places,
            _each(self.good_status),
            rules.sensors,
        )


class WatchResult(Result[workflow.Watch]):
    """The frame has the events. ``readings()``, which ``save`` writes, has each reading and its forecast."""

    def to_json(self) -> dict[str, Any]:
        return self.details.to_json()

    def to_frame(self) -> pl.DataFrame:
        events = [notice.to_json() for notice in self.details.notices]
        frame = (
            pl.DataFrame(events, infer_schema_length=None) if events else pl.DataFrame(schema=_EVENT_COLUMNS)
        )
        return frame.with_columns(pl.col("^time$").str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="ms"))

    def readings(self) -> pl.DataFrame:
        """``value`` is in % CH4, and ``chance`` is that of reaching the alarm limit within ten minutes."""
        export, frames = self.details.export, []
        for name, series in export.channels.items():
            when = (
                {"time": series.times.astype("datetime64[ms]")}
                if export.dated
                else {"seconds": series.times / 1000}
            )
            values = {"value": series.figures, "good": series.known, "chance": self.details.chances[name]}
            frames.append(
                pl.DataFrame({"row": series.rows, "sensor": name, **when, **values}, nan_to_null=True)
            )
        return pl.concat(frames)

    def save(self, path: Any) -> None:
        from outburst.report.sheets import write_sheet

        write_sheet(self.readings(), Path(path))

    def document(self) -> Document:
        return watch_document(self.details)


@overload
def watch(data: Any, *, follow: Literal[False] = False, **keywords: Any) -> WatchResult: ...
@overload
def watch(data: Any, *, follow: Literal[True], **keywords: Any) -> Iterator[Notice | Finding]: ...
def watch(
    data: Any,
    *,
    follow: bool = False,
    rules: Rules = None,
    model: Any = None,
    face: Any = None,
    **keywords: Any,
) -> WatchResult | Iterator[Notice | Finding]:
    """Replay a monitoring export, given as a file or a data frame: alarms, trends, silences and forecasts.

    With ``follow``, yield events and findings for ever as the file grows. With ``model`` and ``face``, assess
    that face as its slope changes; the keywords of ``predict`` then apply too.

    >>> watch({"回风T2": [0.4, 1.1]}, interval="30s").to_frame()["kind"].to_list()
    ['alarm', 'power_cut']
    """
    of_face = {*SiteKeywords.__struct_fields__, "alarm_at"} - {*WatchKeywords.__struct_fields__}
    stated = parse(PredictKeywords, {name: keywords.pop(name) for name in of_face & set(keywords)})
    options, site = parse(WatchKeywords, keywords), stated.site(rules)
    assessed: Face | None = None
    if (model is None) != (face is None):
        raise InputError(say("--model and --face go together: the model needs the face's other readings."))
    if model is not None:
        from outburst.assessment import reassessing
        from outburst.library.predict import opened

        assessed = reassessing.Face(opened(model), face, site, stated.alarm_at)
    arguments = (options.watching(site.rules), options.reading(), assessed)
    if not follow:
        return WatchResult(workflow.watch(data, *arguments))
    if not isinstance(data, str | Path):
        raise InputError(
            say("--follow needs an ordinary file, and there is none at {path}.", path=type(data).__name__)
        )
    return workflow.follow(Path(data), *arguments)


def _each(given: str | int | tuple[str | int, ...] | None) -> tuple[str, ...]:
    return tuple(map(str, given if isinstance(given, tuple) else () if given is None else [given]))


def _place(item: str) -> tuple[str, str]:
    sensor, _, place = item.rpartition("=")
    return sensor.strip(), place.strip()


def _seconds(option: str, given: float | str | None) -> float | None:
    """A time as people type it: ``30``, ``30s``, ``5 min``, ``30秒``."""
    if not isinstance(given, str):
        return given
    for unit, size in _SECONDS_IN.items():
        if found := re.fullmatch(rf"(\d+(?:\.\d*)?|\.\d+)(?:{unit})", fold(given)):
            return float(found[1]) * size
    raise InputError(
        say(
            '{option} takes a time such as 30, 30s or 5min; got "{given}".',
            option=Setting(option),
            given=given,
        )
    )

"""``outburst.watch``."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, overload

import polars as pl

from outburst.catalogue.spelling import fold
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import Setting, say
from outburst.library.keywords import AlarmKeywords, ReadKeywords, Rules, parse
from outburst.library.result import Result
from outburst.options import Option
from outburst.report.document import Document
from outburst.report.watching import watch_document
from outburst.rules import Rulebook
from outburst.sensors.notices import Notice
from outburst.sensors.uploads.replay import is_uploads
from outburst.workflows import watch as workflow
from outburst.workflows.watch_folder import follow_folder

if TYPE_CHECKING:
    from outburst.assessment.reassessing import Face

_SECONDS_IN = {"s|secs?|seconds?|秒钟?|": 1, "m|mins?|minutes?|分钟?": 60, "h|hours?|小时": 3600}
_EVENT_COLUMNS = {"row": pl.Int64, "kind": pl.String, "sensor": pl.String}


class WatchKeywords(ReadKeywords, kw_only=True):
    """``place`` is one for all sensors, ``"SENSOR=PLACE"``, a list of those, or a mapping by sensor."""

    column: Annotated[
        str | tuple[str, ...],
        Option(
            say("A header or a sensor's name; by default, all for methane."), "COL", say("Sensors"), "list"
        ),
    ] = ()
    place: Annotated[
        str | tuple[str, ...] | dict[str, str] | None,
        Option(
            say("Where sensors hang: face, return, intake, main_return or drilling."),
            "[SENSOR=]PLACE",
            say("Where the sensor hangs"),
            "list",
        ),
    ] = None
    interval: Annotated[
        float | str | None,
        Option(
            say("The time between readings, if rows have no times."),
            "SECONDS",
            say("Seconds between readings"),
        ),
    ] = None
    silence: Annotated[
        float | str | None,
        Option(say("The longest wait for a reading; by default, three intervals."), "SECONDS"),
    ] = None
    day_first: Annotated[
        bool | None,
        Option.flag(say("How to read a date such as 03/04/2025."), "month_first", say("Day first")),
    ] = None
    good_status: Annotated[
        str | int | tuple[str | int, ...],
        Option(
            say("A status that means that the sensor is working."),
            "WORD",
            say("Statuses that mean working"),
            "list",
        ),
    ] = ()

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
    since: str | date | None = None,
    workspace: str | Path | None = None,
    **keywords: Any,
) -> WatchResult | Iterator[Notice | Finding]:
    """Replay an export, a data frame or a folder of upload files: alarms, trends, silences and forecasts.

    With ``follow``, yield events and findings for ever as the file or the folder grows. With ``model`` and
    ``face``, assess that face as its slope changes; the keywords of ``predict`` then apply too. A folder's
    files are read from ``since``, and a followed folder's readings are kept in ``workspace``.

    >>> watch({"回风T2": [0.4, 1.1]}, interval="30s").to_frame()["kind"].to_list()
    ['alarm', 'power_cut']
    """
    of_face = {*AlarmKeywords.__struct_fields__} - {*WatchKeywords.__struct_fields__}
    stated = parse(AlarmKeywords, {name: keywords.pop(name) for name in of_face & set(keywords)})
    options, site = parse(WatchKeywords, keywords), stated.site(rules)
    assessed: Face | None = None
    if (model is None) != (face is None):
        raise InputError(say("--model and --face go together: the model needs the face's other readings."))
    if model is not None:
        from outburst.assessment import reassessing
        from outburst.library.predict import opened

        assessed = reassessing.Face(opened(model), face, site, stated.alarm_at)
    arguments = (replace(options.watching(site.rules), since=_moment(since)), options.reading(), assessed)
    is_folder = isinstance(data, str | Path) and Path(data).is_dir()
    if since and not is_folder:
        raise InputError(say("{setting} is for a folder of upload files.", setting=Setting("since")))
    if workspace and not (is_folder and follow):
        raise InputError(
            say("{setting} needs a folder of upload files, and --follow.", setting=Setting("workspace"))
        )
    if not follow:
        return WatchResult(workflow.watch(data, *arguments))
    if is_folder:
        return follow_folder(Path(data), *arguments, Path(workspace).expanduser() if workspace else None)
    if is_uploads(data):
        raise InputError(say("An upload file does not grow. Follow the folder that holds it."))
    if not isinstance(data, str | Path):
        raise InputError(
            say("--follow needs an ordinary file, and there is none at {path}.", path=type(data).__name__)
        )
    return workflow.follow(Path(data), *arguments)


def _moment(since: str | date | None) -> datetime | None:
    try:
        return datetime.fromisoformat(str(since)) if since else None
    except ValueError:
        problem = say(
            '{setting} takes a date such as 2025-03-04 or "2025-03-04 08:00"; got "{given}".',
            setting=Setting("since"),
            given=since,
        )
        raise InputError(problem) from None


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

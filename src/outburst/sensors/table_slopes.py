"""The dynamic slope of each row of a dated table, from a monitoring export."""

from dataclasses import replace

import numpy as np
import polars as pl

from outburst import catalogue
from outburst.arrays import Floats, Mask
from outburst.catalogue.spelling import fold
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import HEADER, Message, Setting, say
from outburst.reading import Column, ReadOptions, Table
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.reader import Export, read_export
from outburst.sensors.monitoring.series import SensorSeries
from outburst.sensors.monitoring.silence import Freezes
from outburst.sensors.monitoring.slope import SLOPE_UNIT, WINDOW_MINUTES, dynamic_slopes
from outburst.sensors.series_choice import SeriesChoice

__all__ = ["SLOPE_UNIT", "window_of", "with_dynamic_slope", "with_slope_column"]
KEY = "dynamic_slope"
LONGEST_WINDOW_MINUTES = 30 * 24 * 60


def window_of(series: SeriesChoice) -> float:
    minutes = WINDOW_MINUTES if series.window_minutes is None else series.window_minutes
    if not 0 < minutes <= LONGEST_WINDOW_MINUTES:
        raise InputError(
            say(
                "The slope's window must be above 0 and at most {most} minutes; got {given}.",
                most=LONGEST_WINDOW_MINUTES,
                given=minutes,
            )
        )
    return minutes


def with_dynamic_slope(table: Table, series: SeriesChoice) -> Table:
    """The table with ``dynamic_slope`` taken from the window that ends just before each row's time."""
    minutes = window_of(series)
    if (dates := table.find("date")) is None:
        raise InputError(
            say(
                "{file} needs a date column to be matched with a series. Point to it with {setting}.",
                file=table.source,
                setting=Setting("map", "date", of=HEADER),
            )
        )
    columns, reading = [series.column] if series.column else [], ReadOptions(encoding=series.encoding)
    export = read_export(series.path, ExportOptions(columns, day_first=series.day_first, reading=reading))
    if not export.dated:
        raise InputError(
            say("{file} has no dates, so it cannot be matched with a table.", file=export.source)
        )
    times, slopes = dates.times(), np.full(len(table), np.nan)
    for name, rows in _sensors_of_rows(table, export).items():
        slopes[rows] = dynamic_slopes(*_good_readings(export.channels[name]), times[rows], minutes * 60)
    filled, midnight = np.isfinite(slopes), times == times.astype("datetime64[D]")
    facts = {"minutes": minutes, "file": export.source}
    notes: list[tuple[str, Message, Mask]] = [
        (
            "slope_filled",
            say(
                "The dynamic slope, in {unit}, is taken from the {minutes} minutes of {file} before "
                "each row.",
                unit=SLOPE_UNIT,
                **facts,
            ),
            filled,
        ),
        (
            "slope_unfilled",
            say(
                "No dynamic slope: the row has no date, or {file} has too few good readings in the "
                "{minutes} minutes before it.",
                **facts,
            ),
            ~filled,
        ),
        (
            "slope_midnight",
            say("These rows have no time of day, so their window ends as their day begins."),
            midnight & filled,
        ),
    ]
    findings = [Finding(kind, message, table.rows[rows], KEY) for kind, message, rows in notes if rows.any()]
    findings += [replace(finding, source=export.source) for finding in export.findings]
    table = with_slope_column(table, slopes)
    return replace(table, findings=table.findings + findings, simulated=table.simulated or export.simulated)


def with_slope_column(table: Table, slopes: Floats) -> Table:
    """Slopes that the table already has are all set aside, since their unit and window are unknown."""
    old = table.find_all(KEY)
    findings = [
        finding for finding in table.findings if not any(finding in column.findings for column in old)
    ]
    for column in old:
        if (written := column.text.is_not_null().to_numpy()).any():
            message = say(
                "{header}: the sheet's own values are not used, since their unit and window may "
                "differ from the series'.",
                header=column.header,
            )
            findings.append(
                Finding("slope_replaced", message, table.rows[written], column.header, column.letter)
            )
    header, letter = (old[0].header, old[0].letter) if old else (KEY, "")
    text, never = (
        pl.Series(header, slopes.round(6), nan_to_null=True).cast(pl.String),
        np.zeros(len(table), dtype=bool),
    )
    column = Column(
        header, letter, catalogue.INDICATORS[KEY], "", "number", text, slopes, slopes, slopes, never, never
    )
    return replace(
        table, columns=[*(each for each in table.columns if each not in old), column], findings=findings
    )


def _sensors_of_rows(table: Table, export: Export) -> dict[str, Mask]:
    """The only sensor, or else the one that bears the name of each row's face."""
    if len(export.channels) == 1:
        return dict.fromkeys(export.channels, np.ones(len(table), dtype=bool))
    faces = table.find("face")
    names = np.array([fold(label or "") for label in faces.labels()] if faces else [])
    if matched := {name: names == fold(name) for name in export.channels if fold(name) in names}:
        return matched
    raise InputError(
        say(
            "{file} has several sensors: {sensors}. Choose one with {setting}.",
            file=export.source,
            sensors=list(export.channels)[:30],
            setting=Setting("series_column"),
        )
    )


def _good_readings(channel: SensorSeries) -> tuple[Floats, Floats]:
    """A frozen sensor would give a slope of zero, which is no evidence of calm."""
    seconds, levels = channel.times[channel.known] / 1000, channel.levels[channel.known]
    if not len(seconds):
        return seconds, levels
    return seconds, np.where(Freezes().follow(channel.peaks[channel.known], seconds), np.nan, levels)

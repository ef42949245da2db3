"""The options that fill the dynamic slope from a sensor series."""

from pathlib import Path
from typing import Annotated

from outburst.cli.declaring import group, option
from outburst.errors import InputError
from outburst.language import say
from outburst.workflows.options import SeriesChoice


def _series(
    series_file: Annotated[
        Path | None, option("--series", say("A monitoring export from which to fill dynamic_slope."), "FILE")
    ] = None,
    series_column: Annotated[str | None, option("--series-column", say("The sensor to use."), "COL")] = None,
    window: Annotated[
        float | None, option("--window", say("The slope's window; a model remembers its own."), "MINUTES")
    ] = None,
    series_encoding: Annotated[
        str | None, option("--series-encoding", say("The export's text encoding."), "NAME")
    ] = None,
    day_first: Annotated[
        bool | None,
        option("--day-first/--month-first", say("How to read the export's dates, such as 03/04/2025.")),
    ] = None,
) -> SeriesChoice | None:
    if series_file:
        return SeriesChoice(series_file, series_column, window, series_encoding, day_first)
    if any(given is not None for given in (series_column, window, series_encoding, day_first)):
        raise InputError(say("The options that describe a monitoring export need --series."))
    return None


SERIES: SeriesChoice | None = group(_series)

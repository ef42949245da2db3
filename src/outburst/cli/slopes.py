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
) -> SeriesChoice | None:
    if series_file is None and (series_column or window is not None):
        raise InputError(say("--series-column and --window need --series."))
    return SeriesChoice(series_file, series_column, window) if series_file else None


SERIES: SeriesChoice | None = group(_series)

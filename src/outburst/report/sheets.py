"""Rows as CSV that opens correctly in Excel, or as xlsx. Text never becomes a formula."""

from collections.abc import Collection, Mapping
from datetime import datetime
from io import BytesIO
from pathlib import Path
from traceback import clear_frames
from typing import Any, BinaryIO

import polars as pl

from outburst.errors import InputError
from outburst.files import SHEET_ENDINGS, check_ending, replacing
from outburst.language import say

EXCEL_ROWS = 1_048_575
FIRST_SHEET = "Sheet1"
# What a spreadsheet would run. A lone dash, which means "not measured", and signed numbers are harmless.
_FORMULA = r"^\s*[=+\-@]"
_HARMLESS = r"^\s*(-+|[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)\s*$"
# Plain numbers only: "007" and long serial numbers would lose digits as numbers.
_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d+)?$"
FILLS = {"red": "#f8d7d4", "amber": "#fdecc8", "green": "#dcefdf"}


def write_sheet(
    frame: pl.DataFrame, path: Path, tones: list[str] | None = None, figures: Collection[str] = ()
) -> None:
    write_sheets({FIRST_SHEET: frame}, path, tones, figures)


def write_sheets(
    frames: Mapping[str, pl.DataFrame],
    path: Path,
    tones: list[str] | None = None,
    figures: Collection[str] = (),
) -> None:
    """A workbook has a sheet for each of ``frames``. A CSV file holds only the first."""
    check_ending(path, SHEET_ENDINGS)
    with replacing(path) as file:
        if path.suffix.lower() == ".csv":
            _write_csv(next(iter(frames.values())), file, header=True)
        else:
            from xlsxwriter.exceptions import FileCreateError

            try:
                file.write(_workbook(frames, tones, figures))
            except FileCreateError as error:  # The library's own temporary files met a full disk.
                # Its half-written archive would otherwise complain as Python exits.
                clear_frames(error.args[0].__traceback__)
                raise error.args[0] from None


def csv_bytes(frame: pl.DataFrame, header: bool = True) -> bytes:
    buffer = BytesIO()
    _write_csv(frame, buffer, header)
    return buffer.getvalue()


def xlsx_bytes(frame: pl.DataFrame, tones: list[str] | None = None, figures: Collection[str] = ()) -> bytes:
    """A workbook of one sheet, the same bytes each time; ``tones`` tints each row red, amber or green.

    A column of text becomes numbers only if that drops no digit, or if it is one of the ``figures``.
    """
    return _workbook({FIRST_SHEET: frame}, tones, figures)


def _workbook(frames: Mapping[str, pl.DataFrame], tones: list[str] | None, figures: Collection[str]) -> bytes:
    import xlsxwriter

    if any(frame.height > EXCEL_ROWS for frame in frames.values()):
        raise InputError(
            say("An xlsx sheet holds {limit} rows at most. Write CSV instead.", limit=EXCEL_ROWS)
        )
    buffer = BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        for title, frame in frames.items():
            _add_sheet(book, title, frame, tones, figures)
    return buffer.getvalue()


def _add_sheet(
    book: Any, title: str, frame: pl.DataFrame, tones: list[str] | None, figures: Collection[str]
) -> None:
    sheet = book.add_worksheet(title)
    fills = {tone: book.add_format({"bg_color": colour}) for tone, colour in FILLS.items()}
    bold = book.add_format({"bold": True})
    for place, name in enumerate(frame.columns):
        sheet.set_column(place, place, min(max(len(name.encode()) + 4, 12), 40))
        sheet.write_string(0, place, name, bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, frame.height, frame.width - 1)
    numbers = pl.DataFrame([_as_numbers(column, column.name in figures) for column in frame])
    for index, cells in enumerate(zip(frame.iter_rows(), numbers.iter_rows(), strict=True)):
        fill = fills.get(tones[index]) if tones else None
        for place, (cell, number) in enumerate(zip(*cells, strict=True)):
            if number is not None:
                sheet.write_number(index + 1, place, number, fill)
            elif cell:
                sheet.write_string(index + 1, place, str(cell), fill)


def _as_numbers(column: pl.Series, figures: bool) -> pl.Series:
    if column.dtype.is_numeric():
        return column
    numbers = column.cast(pl.String).str.extract(_NUMBER, 0)
    # The faces 1203.1 and 1203.10 are two.
    named = not figures and numbers.str.contains(r"\.\d*0$|[\d.]{12}").any()
    return (numbers.clear(len(numbers)) if named else numbers).cast(pl.Float64, strict=False)


def _write_csv(frame: pl.DataFrame, file: BinaryIO, header: bool) -> None:
    # Without the byte-order mark, Excel reads UTF-8 in the system's own code page.
    file.write("\ufeff".encode())
    if header:
        names = pl.DataFrame([frame.columns], orient="row")
        _defused(names).write_csv(file, include_header=False)
    _defused(frame).lazy().sink_csv(file, include_header=False)


def _defused(frame: pl.DataFrame) -> pl.DataFrame:
    suspects = frame.select(pl.col(pl.String).str.contains(_FORMULA))
    columns = []
    for cells in frame:
        if cells.name in suspects and (runs := suspects[cells.name]).any():
            runs &= ~cells.str.contains(_HARMLESS)
            cells = ("'" + cells).zip_with(runs, cells).alias(cells.name)
        columns.append(cells)
    return pl.DataFrame(columns)

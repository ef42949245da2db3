"""The sheets of an xlsx, xls or ods workbook."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import polars as pl

from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import say
from outburst.reading import limits
from outburst.reading.extents import survey
from outburst.reading.grid import Grid, Merge, Origin, cell_text, frame_of


def is_workbook(file: Upload) -> bool:
    """By its first bytes, since many an export named .xls is text."""
    return file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


class Workbook:
    """A workbook whose sheets are known to fit in memory."""

    def __init__(self, file: Upload) -> None:
        from python_calamine import CalamineWorkbook

        self.name = file.name
        with self._refusing_damage():
            self._ods_merges = survey(file)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
            self.sheets = [
                sheet.name for sheet in self._book.sheets_metadata if str(sheet.typ).endswith("WorkSheet")
            ]

    def grid(self, name: str) -> Grid:
        origin = Origin(self.name, name)
        with self._refusing_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._ods_merges is None)
            if sheet.start is None or sheet.end is None:
                return Grid(origin, pl.DataFrame())
            height, width = sheet.end[0] + 1, sheet.end[1] + 1
            limits.check_size(origin.whole(), height, width, limits.SHEET_CELLS)
            rows = iter(sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True))
            parts = []
            while batch := [list(map(cell_text, row)) for row in islice(rows, 20_000)]:
                parts.append(frame_of(batch, width))
            if self._ods_merges is not None:
                return Grid(origin, pl.concat(parts), self._ods_merges.get(name, ()))
            return Grid(origin, pl.concat(parts), [Merge(*a, *b) for a, b in sheet.merged_cell_ranges])

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (InputError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in calamine is not an Exception.
            raise InputError(
                say(
                    "{name} cannot be opened as a workbook: it is damaged, has a password or is another kind "
                    "of file. Open it in Excel or WPS and save it as xlsx without a password.",
                    name=self.name,
                )
            ) from error

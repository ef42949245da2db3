"""A sensor's cells as % CH4, and which of them are known to be good, so that they may end an alarm."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.catalogue.spelling import fold, plain
from outburst.errors import InputError
from outburst.language import Message, Setting, say
from outburst.reading.cells import Form, absence, is_nothing
from outburst.reading.grid import distinct, excerpt
from outburst.reading.layout import Body
from outburst.reading.numbers import parse_numbers
from outburst.sensors.exports import questions
from outburst.sensors.exports.account import MOST_SUBJECTS, SensorAccount
from outburst.sensors.exports.columns import Gauge
from outburst.sensors.exports.names import (
    LEL,
    METHANE,
    UNIT_SIZES,
    has_odd_unit,
    is_only_average,
    unit_named,
    unit_within,
)
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.roles import Role
from outburst.sensors.exports.statuses import OVER_RANGE, Status, answers_under, status_of
from outburst.sensors.exports.titles import restore_levels
from outburst.sensors.places import Placement

_MOST_DRIFT = -0.1
_NUMBER = re.compile(r"(?<![a-z\d.,])\d+(?:[.,]\d+)?|(?<![\d.,])\.\d+")
_RESTORE = re.compile("复电|restore|reset", re.I)
_NO_LIMIT = re.compile(r"下限|量程|预警|\blow", re.I)


@dataclass(frozen=True)
class ExportRows:
    """The rows ``at`` of a body, which is the ``whole`` export or a batch of it."""

    body: Body
    at: Ints
    whole: bool

    def cells(self, column: int) -> pl.Series:
        return self.body.columns[column].gather(self.at)

    def where(self, flagged: Mask, column: int) -> tuple[Ints, str, str]:
        return self.body.rows[self.at[flagged]], self.body.headers[column], self.body.letters[column]


class SensorCells:
    """Reads one sensor's cells, batch after batch. ``names`` are its whole name and then its parts."""

    def __init__(
        self, names: Sequence[str], titles: Sequence[str], options: ExportOptions, account: SensorAccount
    ) -> None:
        self.name, self._names, self._options, self._account = names[0], names, options, account
        self.placement: Placement = options.placing.of(names, titles)
        self._restore = min((level for title in titles for level in restore_levels(title)), default=np.inf)
        self._good = set(map(fold, options.good_statuses))
        self._states_good: set[str] = set()
        self._settings: dict[str, float] = {}
        self._highest = 0.0

    def read(self, rows: ExportRows, gauge: Gauge) -> tuple[Floats, Floats, Mask, Mask]:
        """The maximum, the mean, whether the reading is known to be good, and whether an alarm is held."""
        units = {column: self._sizes(rows, column, gauge) for column in gauge.values}
        readings = {column: self._values(rows, column, *units[column]) for column in gauge.values}
        peaks, known = readings[gauge.values[0]]
        for values, _ in list(readings.values())[1:]:
            peaks = np.fmax(peaks, values)
        means, mean_known = readings[gauge.level]
        levels, known = np.where(mean_known, means, peaks), known & np.isfinite(peaks)
        if rows.body.shifted is not None:
            torn = rows.body.shifted[rows.at]
            message = say("Rows with more cells than the header count as unreadable: they may have shifted.")
            self._ask("ragged_rows", message, rows, torn, gauge.values[0])
            known &= ~torn
        for column in (*gauge.attached[Role.STATUS], *gauge.attached[Role.REMARK]):
            good, beyond = self._statuses(rows, column, peaks)
            peaks, known = np.where(beyond & ~(peaks >= 4), np.inf, peaks), known & good
        # Gas does not fall from a limit to nothing, but a sensor that has lost its power does.
        held = (peaks <= 0) | (peaks >= self._restore) | self._only_averages(rows, gauge)
        for column in gauge.attached[Role.SETTING]:
            held |= self._setting(rows, column, peaks, units[gauge.values[0]][0])
        return peaks, levels, known, held

    def _only_averages(self, rows: ExportRows, gauge: Gauge) -> bool:
        headers = [rows.body.headers[column] for column in gauge.values]
        averaged = all(map(is_only_average, headers)) or any(map(is_only_average, self._names[1:-1]))
        vouched = set(map(fold, self._options.mapped_to(METHANE.key)))
        if not averaged or vouched & set(map(fold, (*headers, self.name))):
            return False
        message = say(
            "{sensor}: a mean or a minimum can hide a reading over the limit, and ends no alarm. "
            "Export the maximum too, or take these as readings with {setting}.",
            sensor=self.name,
            setting=Setting("map", "methane", of=self.name),
        )
        self._ask("only_means", message, rows, np.arange(len(rows.at)) == 0, gauge.values[0], self.name)
        return True

    def _values(self, rows: ExportRows, column: int, sizes: Floats, unit_known: Mask) -> tuple[Floats, Mask]:
        header, written = rows.body.headers[column], rows.cells(column)
        values, known = read_concentrations(written, sizes)
        self._check_scale(rows, column, values, sizes)
        if not known.all():
            examples = written.filter(~known).unique(maintain_order=True).head(3)
            message = say(
                "{header}: {examples} is no full reading. It can raise an alarm, but not end one.",
                header=header,
                examples=[f'"{excerpt(cell)}"' for cell in examples],
            )
            self._account.note("unreadable", message, *rows.where(~known, column))
            self._ask_cells(rows, column, ~known & ~(values >= self.placement.limits.alarm))
        return values, known & unit_known

    def _ask_cells(self, rows: ExportRows, column: int, unread: Mask) -> None:
        """A cell with no full number is a mere silence only if it is empty or tells of a fault."""
        cells, codes = distinct(rows.cells(column).filter(unread))
        for code in islice((code for code, cell in enumerate(cells) if not is_gap(cell)), MOST_SUBJECTS):
            message = questions.unread_cell(rows.body.headers[column], cells[code])
            flagged = np.zeros_like(unread)
            flagged[unread] = codes == code
            self._ask("unread_cell", message, rows, flagged, column, cells[code])

    def _sizes(self, rows: ExportRows, column: int, gauge: Gauge) -> tuple[Floats, Mask]:
        """Each row's unit in % CH4, and whether it is known. Two units for one reading are refused."""
        body, header = rows.body, rows.body.headers[column]
        given = self._options.unit_for([header, *self._names])
        stated = set(filter(None, map(unit_within, (header, *self._names[1:]))))
        sizes, known = np.full(len(rows.at), np.nan), np.ones(len(rows.at), dtype=bool)
        for units in gauge.attached[Role.UNIT]:
            cells, codes = distinct(rows.cells(units))
            for code, cell in enumerate(cells):
                if unit := unit_named(cell):
                    sizes[codes == code] = self._agreed_size({*stated, unit}, given, body)
                elif not absence(cell) and not given:
                    self._ask_unit(rows, codes == code, units, cell)
                    known &= codes != code
        if has_odd_unit(header) and not given:
            self._ask_unit(rows, known, column, header)
            known = np.zeros_like(known)
        if (unstated := np.isnan(sizes)).any():
            if not stated and not given:
                self._refuse_stray_lel(body)
            sizes[unstated] = self._agreed_size(stated, given, body)
        self._note_conversions(sizes)
        return sizes, known

    def _refuse_stray_lel(self, body: Body) -> None:
        around = [*self._names, *(remark.text for remark in body.remarks)]
        if any(map(LEL.search, around)):
            raise InputError(
                say(
                    "{where} mentions LEL, but not in a header or a unit column. Say which unit "
                    '"{sensor}" is in: {setting} or {second}.',
                    where=body.origin.whole(),
                    sensor=self.name,
                    setting=Setting("unit", "%LEL", of="methane"),
                    second=Setting("unit", "%", of="methane"),
                )
            )

    def _note_conversions(self, sizes: Floats) -> None:
        for unit, size in UNIT_SIZES.items():
            if size != 1 and (sizes == size).any():
                message = say("{header}: converted from {unit} to {to}.", header=self.name, unit=unit, to="%")
                self._account.note("converted", message)

    def _ask_unit(self, rows: ExportRows, flagged: Mask, column: int, unit: str) -> None:
        message = questions.unknown_unit(self.name, unit)
        self._ask("unknown_unit", message, rows, flagged, column, unit)

    def _agreed_size(self, stated: set[str], given: str | None, body: Body) -> float:
        # A spreadsheet's fraction is written under "%", and % LEL is often shortened to it.
        units = stated | ({given} if given else set())
        if "%LEL" in stated or "fraction" in units:
            units -= {"%"} - {given}
        if len(units) > 1:
            raise InputError(
                say(
                    '{where}: "{sensor}" is said to be in both {units}. Correct the file, or leave '
                    "out {setting}.",
                    where=body.origin.whole(),
                    sensor=self.name,
                    units=sorted(units),
                    setting=Setting("unit"),
                )
            )
        return UNIT_SIZES[next(iter(units), "%")]

    def _check_scale(self, rows: ExportRows, column: int, values: Floats, sizes: Floats) -> None:
        """Readings that are far too large or too small for their unit."""
        header = rows.body.headers[column]
        if rows.whole and 2 * np.count_nonzero(np.isinf(values)) > len(values):
            numbers = rows.cells(column).cast(pl.Float64, strict=False)
            if 2 * (numbers > 100).sum() > len(values) and (sizes == 1).all():
                raise InputError(
                    say(
                        '{where}: most of "{header}" is over 100, so it is not % CH4. If it is in '
                        'ppm, name it "{header} (ppm)". In a replay, you can also use {setting}.',
                        where=rows.body.origin.whole(),
                        header=header,
                        setting=Setting("unit", "ppm", of=header),
                    )
                )
        self._highest = np.fmax.reduce(values, initial=self._highest)
        given, alarm = (
            self._options.unit_for([header, *self._names]),
            self._options.placing.rules.lowest_alarm,
        )
        if given == "ppm" and self._highest <= 0.01:
            doubtful, unit = values >= alarm * UNIT_SIZES["ppm"], "%"
        elif not given and self._highest < 0.1 and np.any(np.abs(np.round(values, 2) - values) > 1e-9):
            percent = ~rows.cells(column).str.contains("%|pp").fill_null(False).to_numpy()
            doubtful, unit = (values >= alarm / 100) & (sizes == 1) & percent, "fraction"
        else:
            return
        message = say(
            "{sensor}: the readings are very small, and would reach a limit in another unit. Is it "
            '"{unit}"? State the unit with {setting}.',
            sensor=self.name,
            unit=unit,
            setting=Setting("unit"),
        )
        self._ask("small_readings", message, rows, doubtful, column, self.name)

    def _statuses(self, rows: ExportRows, column: int, peaks: Floats) -> tuple[Mask, Mask]:
        """The rows that this column leaves good, and those that it says are beyond the sensor's range."""
        header = rows.body.headers[column]
        cells, codes = distinct(rows.cells(column))
        answers = answers_under(header)
        meanings = [status_of(cell, self._good, answers) for cell in cells]
        statuses = np.array(meanings)[codes]
        unknown = [code for code, meaning in enumerate(meanings) if meaning is Status.UNKNOWN]
        for code in unknown[:MOST_SUBJECTS]:
            message = questions.unknown_status(header, cells[code])
            self._ask("unknown_status", message, rows, codes == code, column, cells[code])
        disputed = (statuses == Status.ALARM) & ~(peaks >= self.placement.limits.alarm)
        message = questions.reported_alarm(self.name, self.placement.limits.alarm)
        self._ask("reported_alarm", message, rows, disputed, column, self.name)
        faulty = statuses == Status.FAULT
        if not answers.flags:
            # Once a column has said that all is well, its saying nothing is not the same.
            has_said = np.logical_or.accumulate(np.r_[header in self._states_good, statuses == Status.GOOD])
            faulty |= (statuses == Status.BLANK) & has_said[1:]
            self._states_good |= {header} if has_said[-1] else set()
        if faulty.any():
            message = say(
                "The sensor reports a fault, so these readings can raise an alarm, but not end one."
            )
            self._account.note("fault", message, *rows.where(faulty, column))
        return (statuses <= Status.ALARM) & ~disputed & ~faulty, statuses == Status.OVER_RANGE

    def _setting(self, rows: ExportRows, column: int, peaks: Floats, sizes: Floats) -> Mask:
        """The rows not yet under the export's own restore level.

        A limit that the export states may be stricter than ours. One that varies may be a reading.
        """
        header, held = rows.body.headers[column], np.zeros(len(peaks), dtype=bool)
        unit = unit_within(header)
        settings = read_concentrations(rows.cells(column), UNIT_SIZES[unit] if unit else sizes)[0]
        stated = ~np.isnan(settings)
        self._ask_cells(rows, column, ~stated)
        if not stated.any() and header not in self._settings:
            return held
        first = self._settings.setdefault(header, settings[stated.argmax()])
        message = say(
            '"{header}" changes, which a limit does not. Is it a reading? Use {setting} or {second}.',
            header=header,
            setting=Setting("map", "methane", of=header),
            second=Setting("map", "ignore", of=header),
        )
        self._ask(
            "changing_limit", message, rows, (settings != first) & (stated | np.isfinite(peaks)), column
        )
        if _RESTORE.search(header):
            held = (peaks >= np.where(stated, settings, first)) & (settings != 0)
        elif not _NO_LIMIT.search(header):
            message = say(
                '{sensor} reaches the export\'s own "{header}", which is under the limit of '
                "{limit}%. Give its place with {setting}, or the mine's limits with {second}.",
                sensor=self.name,
                header=header,
                limit=self.placement.limits.alarm,
                setting=Setting("place"),
                second=Setting("rules"),
            )
            reached = (peaks >= settings) & (settings > 0) & (peaks < self.placement.limits.alarm)
            self._ask("stricter_limit", message, rows, reached, column, self.name)
        return held

    def _ask(
        self, kind: str, message: Message, rows: ExportRows, flagged: Mask, column: int, subject: str = ""
    ) -> None:
        self._account.ask(kind, self.name, message, *rows.where(flagged, column), subject=subject)


def read_concentrations(written: pl.Series, sizes: Floats | float = 1.0) -> tuple[Floats, Mask]:
    """The highest % CH4 that each cell can mean, and whether it is a full reading. Over-range is infinite.

    >>> read_concentrations(pl.Series(["0.4", "1.8↑", "超量程", "32%LEL", "断线"]))[0].tolist()
    [0.4, 1.8, inf, 1.6, nan]
    """
    sizes = np.broadcast_to(sizes, len(written))
    # No percentage has thousands, so its comma is a decimal mark whatever the other cells show.
    cells = written
    if not (sizes == UNIT_SIZES["ppm"]).any() and written.str.contains(",", literal=True).any():
        cells = written.str.replace(r"^([^,.p]*\d),(\d[^,.p]*)$", "$1.$2")
    numbers = parse_numbers(cells, METHANE)
    values = np.where(np.isinf(numbers.high), numbers.low, numbers.high)
    known = np.isfinite(numbers.high) & (numbers.forms != Form.UNREADABLE)
    if (sizes != 1).any():
        # Under % LEL, "32%" is 32% LEL. Rounding keeps a reading that equals a limit from landing under it.
        values = np.where(
            numbers.own_unit & (sizes != UNIT_SIZES["%LEL"]), values, np.round(values * sizes, 10)
        )
    if len(odd := np.flatnonzero(numbers.forms == Form.UNREADABLE)):
        texts, codes = distinct(cells.gather(odd))
        highest, own_size, whole = np.array([_read_marked_cell(text) for text in texts])[codes].T
        found = np.round(highest * np.where(np.isnan(own_size), sizes[odd], own_size), 10)
        values[odd], known[odd] = np.where(np.isnan(own_size), np.fmax(values[odd], found), found), whole > 0
    values = np.where(values > METHANE.possible[1], np.inf, np.where(values < _MOST_DRIFT, np.nan, values))
    return values, known & np.isfinite(values)


def is_gap(cell: str) -> bool:
    """Whether a cell is empty, a code such as -999, or a fault, which may follow a number."""
    word = re.sub(r"^-?[\d.]+ ?%? ?\(?(?=[^\d.])|\)$", "", plain(cell))
    is_empty = absence(cell) or is_nothing(cell) or re.fullmatch(r"-[\d.,]+", cell)
    return bool(is_empty) or status_of(word) is Status.FAULT


def _read_marked_cell(cell: str) -> tuple[float, float, bool]:
    """The highest number in a cell that is more than a number, its unit's size, and whether that is all."""
    text = plain(cell[:200]).casefold().replace("。", ".")
    numbers = [
        float(number.replace(",", "."))
        for number in _NUMBER.findall(re.sub(r"ch4|[a-z](?=\d+\.\d)", " ", text))
    ]
    unit = "%LEL" if LEL.search(text) else "ppm" if "ppm" in text else "%" if "%" in text else ""
    highest = np.inf if OVER_RANGE.search(text) else max(numbers, default=np.nan)
    return highest, UNIT_SIZES.get(unit, np.nan), re.fullmatch(r"\d+(\.\d+)? ?% ?lel", text) is not None

"""The questions about what is not watched: columns that are not understood, and lines outside the table."""

from collections import defaultdict
from itertools import islice

import numpy as np
import polars as pl

from outburst.arrays import Ints, Mask
from outburst.catalogue.spelling import plain
from outburst.language import Setting, say
from outburst.reading.grid import distinct, excerpt
from outburst.reading.layout import Body
from outburst.sensors.exports.account import MOST_SUBJECTS, SensorAccount, add_once
from outburst.sensors.exports.columns import SensorColumns
from outburst.sensors.exports.concentrations import read_concentrations
from outburst.sensors.exports.names import is_other_unit
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.roles import Role
from outburst.sensors.exports.statuses import ALARM_WORD, OVER_RANGE
from outburst.sensors.exports.titles import is_harmless
from outburst.sensors.places import words_apart

_REMEMBERED_SERIALS = 200
_MOST_CODES = 8
_READING = (
    rf"(?i)^\W*[a-z]?\d{{1,2}}[.,]\d+\W*(\(.*\))?$|^\W*[\d.]+ ?(%|ppm)|^[>≥] ?\d"
    rf"|^({OVER_RANGE.pattern})$|{ALARM_WORD.pattern}"
)
_OF_GAS = "(?i)瓦斯|甲烷|ch4|methane"


class CodeColumn:
    """A column that is not understood may be a status, or tell sensors apart. Then its codes hold an alarm.

    A row is in doubt while its code is not the column's first. A switch, which has only 0 and 1, casts no
    doubt, and nor does a measurement, which has decimals or many values.
    """

    def __init__(self) -> None:
        self._codes: list[str] = []

    def doubts(self, cells: pl.Series) -> Mask:
        """For the column's next cells, by those that came before each."""
        doubtful = np.zeros(len(cells), dtype=bool)
        if len(self._codes) > _MOST_CODES:
            return doubtful
        is_code = ~cells.str.contains(r"^-?\d+[.,]\d+%?$").fill_null(True)
        firsts = (is_code & cells.is_first_distinct()).arg_true().head(2 * _MOST_CODES + 1)
        doubtful[:] = self._is_coded()
        for at in firsts:
            if cells[at] not in self._codes:
                self._codes.append(cells[at])
                doubtful[at:] = self._is_coded()
        return doubtful & (is_code & ~cells.is_in(self._codes[:1])).to_numpy()

    def _is_coded(self) -> bool:
        return len(self._codes) <= _MOST_CODES and not set(self._codes) <= {"0", "1"}


def _unnamed(body: Body, columns: SensorColumns) -> Mask:
    unnamed = np.zeros(len(body.rows), dtype=bool)
    for at in columns.identifying[:1]:
        unnamed |= body.columns[at].is_null().to_numpy()
    return unnamed


class Unwatched:
    """Asks about whatever no sensor accounts for, batch after batch."""

    def __init__(self, options: ExportOptions, account: SensorAccount) -> None:
        self._limit, self._account = options.placing.rules.lowest_alarm, account
        self._serials = pl.Series(dtype=pl.String)
        self._codes: dict[str, CodeColumn] = defaultdict(CodeColumn)

    def rows_in_doubt(self, body: Body, columns: SensorColumns, order: Ints) -> Mask:
        """Rows that end no alarm: they have no name, or a code that may be a status or another sensor's."""
        doubtful = _unnamed(body, columns)
        for at in columns.having(Role.UNKNOWN):
            if at < len(body.columns):
                doubtful[order] |= self._codes[columns.headers[at]].doubts(body.columns[at].gather(order))
        return doubtful

    def check(self, body: Body, columns: SensorColumns, timed: Mask) -> None:
        for role, names in ((Role.OTHER, self._account.other), (Role.SET_ASIDE, self._account.set_aside)):
            for at in columns.having(role):
                add_once(names, columns.headers[at])
        for at in columns.having(Role.UNKNOWN):
            if at < len(body.columns):
                self._ask_column(body, at, columns.headers[at], body.columns[at])
        # These columns were cleared by their headers, so nothing in them may look like a reading or an alarm.
        for at in columns.having(Role.NAME, Role.TYPE, Role.LABEL, Role.SERIAL, Role.HARMLESS):
            cells = body.columns[at]
            different = cells.unique().drop_nulls()
            if len(readings := different.filter(different.str.normalize("NFKC").str.contains(_READING))):
                strays = cells.zip_with(cells.is_in(readings.to_list()), cells.clear(len(cells)))
                self._ask_column(body, at, columns.headers[at], strays)
        if not columns.names:
            for at in columns.having(Role.SERIAL)[:1]:
                self._repeated_serials(body, at)
        self._check_texts(body, columns, timed)
        self._high_without_name(body, columns)
        self.check_remarks(body, body.rows)

    def _check_texts(self, body: Body, columns: SensorColumns, timed: Mask) -> None:
        for at in columns.having(Role.LABEL):
            self._ask_texts(body, at, np.ones_like(timed))
        for at in columns.having(Role.OTHER):
            self._ask_texts(body, at, body.columns[at].str.contains(_OF_GAS).fill_null(False).to_numpy())
        # The columns with no role give the times. A footer is often written in one of them.
        for at in sorted(set(range(len(columns.headers))) - set(columns.roles)):
            self._ask_texts(body, at, ~timed)
            if ALARM_WORD.search(words_apart(columns.headers[at])):
                self._ask_text(columns.headers[at], body.rows[:1])

    def _high_without_name(self, body: Body, columns: SensorColumns) -> None:
        """The row above may be of another quantity, or of a place with a higher limit."""
        if not (unnamed := _unnamed(body, columns)).any():
            return
        for gauge in columns.gauges:
            high = unnamed & (read_concentrations(body.columns[gauge.values[0]])[0] >= self._limit)
            for units in gauge.attached[Role.UNIT]:
                cells, codes = distinct(body.columns[units])
                high &= ~np.array([is_other_unit(cell) for cell in cells])[codes]
            message = say(
                "A row with no sensor's name reaches {limit}. Whose reading is it? Fill in the name.",
                limit=self._limit,
            )
            at = columns.identifying[0]
            self._account.ask(
                "unnamed_rows", "", message, body.rows[high], body.headers[at], body.letters[at]
            )

    def _ask_column(self, body: Body, at: int, header: str, cells: pl.Series) -> None:
        filled = cells.is_not_null().to_numpy()
        torn = body.shifted is not None and not body.headers[at] and body.shifted[filled].all()
        if torn or not filled.any():
            return
        add_once(self._account.unknown, header)
        message = say(
            'Is "{header}" a methane sensor? It is not watched. Use {setting} or {second}, or '
            "choose the sensors with {third}.",
            header=header,
            setting=Setting("map", "methane", of=header),
            second=Setting("map", "ignore", of=header),
            third=Setting("column"),
        )
        self._account.ask("unknown_column", header, message, body.rows[filled][:1], header, body.letters[at])
        message = say(
            '"{header}" is not watched, and reaches {limit}, which is a limit if it is % CH4.',
            header=header,
            limit=self._limit,
        )
        reached = read_concentrations(cells)[0] >= self._limit
        self._account.ask("unwatched_high", header, message, body.rows[reached], header, body.letters[at])

    def _repeated_serials(self, body: Body, at: int) -> None:
        """A number that comes again is not the record's, and may be the sensor's."""
        serials = pl.concat([self._serials, body.columns[at].alias("")])
        again = (~serials.is_first_distinct() & serials.is_not_null()).to_numpy()[len(self._serials) :]
        self._serials, header = serials.tail(_REMEMBERED_SERIALS), body.headers[at]
        message = say(
            '"{header}" repeats. If it tells sensors apart, name the column "sensor"; if not, use {setting}.',
            header=header,
            setting=Setting("map", "ignore", of=header),
        )
        self._account.ask("repeated_number", header, message, body.rows[again], header, body.letters[at])

    def check_remarks(self, body: Body, rows: Ints) -> None:
        """A title is asked about at the first of ``rows``, and a note at the last."""
        for remark in body.remarks:
            if not is_harmless(remark.text):
                self._ask_text(
                    remark.text, rows[[-(remark.kind == "note")] if remark.rows is None else remark.rows]
                )

    def _ask_texts(self, body: Body, at: int, among: Mask) -> None:
        if among.any():
            cells, codes = distinct(body.columns[at].filter(among))
            for code in islice((k for k, cell in enumerate(cells) if not is_harmless(cell)), MOST_SUBJECTS):
                self._ask_text(cells[code], body.rows[among][codes == code])

    def _ask_text(self, text: str, rows: Ints) -> None:
        text = plain(text[:1000])
        message = say(
            'This text is not understood: "{note}". Does it tell of an alarm, or of a stricter limit?',
            note=excerpt(text),
        )
        self._account.ask("unread_note", "", message, rows, subject=text)

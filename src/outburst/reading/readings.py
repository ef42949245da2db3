"""From the numbers in a column to readings of its indicator: units, signs, bounds and ranges."""

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.catalogue import Indicator
from outburst.language import Message, Setting, say
from outburst.reading.assignment import Assignment
from outburst.reading.cells import Form
from outburst.reading.grid import excerpt
from outburst.reading.layout import Body
from outburst.reading.numbers import Numbers
from outburst.reading.table import Column

# Δh2 gauges read mmH2O. From here up a value would be about five times the limit, and is taken as Pa.
LARGEST_MMH2O = 100


class AmbiguityError(Exception):
    """A column cannot be read until the user settles something."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class Readings:
    """One numeric column on its way to a ``Column``."""

    def __init__(self, part: Assignment, text: pl.Series, numbers: Numbers, body: Body) -> None:
        self.part, self.text, self.body = part, text, body
        self.low, self.high, self.forms, self.own_unit = (
            numbers.low,
            numbers.high,
            numbers.forms,
            numbers.own_unit,
        )
        self.irregular = bool(self.forms.any())
        self.unreadable = self.forms == Form.UNREADABLE.value
        self.doubtful = self.forms == Form.ROUGH.value
        self.findings = list(part.findings)

    def column(self) -> Column:
        part, known = self.part, self.part.indicator
        if self.irregular:
            self._report_forms()
        if self.body.shifted is not None and self.body.shifted.any():
            self.unreadable |= self.body.shifted
        if known:
            self._convert(known)
            self._drop_minus(known)
            self._check_possible(known)
        values = self._values(known.direction if known else 0)
        if known:
            self._check_gauge(known, values)
            self._check_usual(known, values)
            self._doubt_faint(known, values)
        return Column(
            header=part.header,
            letter=part.letter,
            indicator=known,
            unit=part.unit or (known.unit if known else ""),
            kind="empty"
            if self.irregular and np.isnan(values).all() and not self.unreadable.any()
            else "number",
            text=self.text,
            values=values,
            low=self.low,
            high=self.high,
            unreadable=self.unreadable,
            doubtful=self.doubtful,
            findings=self.findings,
            unit_assumed=bool(known and known.unit and part.unit is None),
            ignored=part.ignored,
            meaning=part.meaning,
        )

    def _report(self, kind: str, at: Ints, message: Message) -> None:
        finding = self.body.finding(kind, message, at, self.part.header, self.part.letter)
        if len(finding.rows) or not len(at):  # A form may have no cell at all for K1 at 3 m.
            self.findings.append(finding)

    def _examples(self, at: Ints) -> list[str]:
        return list(dict.fromkeys(f'"{excerpt(self.text[index])}"' for index in at[:20].tolist()))[:3]

    def _report_forms(self) -> None:
        for form in map(Form, np.flatnonzero(np.bincount(self.forms)).tolist()):
            if form is not Form.PLAIN:
                at = np.flatnonzero(self.forms == form.value)
                self._report(form.name.lower(), at, _describe(form, self.part.header, self._examples(at)))

    def _convert(self, known: Indicator) -> None:
        unit = self.part.unit
        if unit and known.units[unit] != 1:
            self.low, self.high = (
                np.where(self.own_unit, ends, known.convert(ends, unit)) for ends in (self.low, self.high)
            )
            message = say(
                "{header}: converted from {unit} to {to}.", header=self.part.header, unit=unit, to=known.unit
            )
            self._report("converted", np.flatnonzero(~np.isnan(self.low) & ~self.own_unit), message)
        elif unit is None and known.key == "cuttings" and self.part.header != known.key:
            message = say(
                "{header}: no unit is stated, so kg/m is assumed. For litres, use {setting}.",
                header=self.part.header,
                setting=Setting("unit", "L/m", of="cuttings"),
            )
            self._report("unit_assumed", np.empty(0, np.int64), message)

    def _drop_minus(self, known: Indicator) -> None:
        if known.key == "depth" and (minus := self.high < 0).any():
            self.low, self.high = np.where(minus, -self.high, self.low), np.where(minus, -self.low, self.high)
            self.doubtful |= minus
            message = say(
                "{header}: depths with a minus sign are read without it. Check that they are not elevations.",
                header=self.part.header,
            )
            self._report("minus_depth", np.flatnonzero(minus), message)

    def _check_possible(self, known: Indicator) -> None:
        """An impossible cell is unreadable, but keeps its interval where that lies on the dangerous side."""
        least, most = known.possible
        under, over = self._beyond(least, most)
        if not len(at := np.flatnonzero((under | over) & ~self.unreadable)):
            return
        if not self.part.insisted:
            self._suspect_unit(known, at[over[at] & ~self.own_unit[at]])
        self.unreadable[at] = True
        harmless = under if known.direction > 0 else over if known.direction < 0 else under | over
        self.low, self.high = np.where(harmless, np.nan, self.low), np.where(harmless, np.nan, self.high)
        message = say(
            "{header}: {examples} is not possible (only {least} to {most} is), and counts as unreadable.",
            header=self.part.header,
            examples=self._examples(at),
            least=least,
            most=_with_unit(most, known),
        )
        self._report("impossible", at, message)

    def _beyond(self, least: float, most: float) -> tuple[Mask, Mask]:
        """The cells with a stated end below ``least``, and those with one above ``most``."""
        if self.low is self.high:
            return self.low < least, self.low > most
        under = np.where(self.low == -np.inf, self.high, self.low) < least
        return under, np.where(self.high == np.inf, self.low, self.high) > most

    def _suspect_unit(self, known: Indicator, at: Ints) -> None:
        unit = self.part.unit or known.unit
        ends = np.where(self.high[at] == np.inf, self.low[at], self.high[at]) / known.units.get(unit, 1)
        for other in known.units:
            if len(explained := np.flatnonzero(_usual_in(other, known, ends))):
                raise AmbiguityError(
                    say(
                        "{place}: a {name} of {value} {unit} is not possible. If the column is in "
                        '{other}, name it "{name} ({other})" or use {setting}.',
                        place=self._place(at[explained[0]]),
                        name=known.name,
                        value=float(ends[explained[0]]),
                        unit=unit,
                        other=other,
                        setting=Setting("unit", other, of=known.key),
                    )
                )

    def _values(self, direction: int) -> Floats:
        """The worse finite end of each interval, or the upper one where neither is worse."""
        values = self.low
        if self.low is not self.high:
            worse, better = (self.low, self.high) if direction < 0 else (self.high, self.low)
            values = np.where(np.isinf(worse), better, worse)
            self.doubtful |= np.isinf(worse) if direction else self.low < self.high
        if self.unreadable.any():
            values = np.where(self.unreadable, np.nan, values)
            self.doubtful &= ~self.unreadable
        return values

    def _check_gauge(self, known: Indicator, values: Floats) -> None:
        if known.key != "delta_h2" or self.part.unit:
            return
        at = np.flatnonzero((values > 0) & ~self.own_unit)
        if len(at) and values[at].max() < LARGEST_MMH2O:
            largest = at[values[at].argmax()]
            raise AmbiguityError(
                say(
                    "{place}: Δh2 has no unit, and its largest value, {value}, could be in Pa or in "
                    'mmH2O (200 Pa is 20.4 mmH2O). Name the column "Δh2 (Pa)" or "Δh2 (mmH2O)", or '
                    "use {setting} or {second}.",
                    place=self._place(largest),
                    value=float(values[largest]),
                    setting=Setting("unit", "Pa", of="delta_h2"),
                    second=Setting("unit", "mmH2O", of="delta_h2"),
                )
            )

    def _check_usual(self, known: Indicator, values: Floats) -> None:
        if known.usual and (unusual := (values < known.usual[0]) | (values > known.usual[1])).any():
            at = np.flatnonzero(unusual)
            message = say(
                "{header}: {examples} is outside the usual {least} to {most}, and is kept.",
                header=self.part.header,
                examples=self._examples(at),
                least=known.usual[0],
                most=_with_unit(known.usual[1], known),
            )
            self._report("unusual", at, message)
        if known.whole and (between := values % 1 > 0).any():
            at = np.flatnonzero(between)
            self.doubtful |= between
            message = say(
                "{header}: {examples} lies between two grades.",
                header=self.part.header,
                examples=self._examples(at),
            )
            self._report("between_grades", at, message)

    def _doubt_faint(self, known: Indicator, values: Floats) -> None:
        """0.9 MPa in a column of kPa would pass every limit."""
        if known.direction <= 0 or not known.usual:
            return
        at = np.flatnonzero((values < known.usual[0]) & ~self.own_unit)
        if not len(at):
            return
        written = values[at] / known.units.get(self.part.unit or known.unit, 1)
        explained = np.zeros(len(at), dtype=bool)
        for other in known.units:
            explained |= _usual_in(other, known, written)
        if len(at := at[explained]):
            self.doubtful[at] = True
            message = say(
                "{header}: {examples} is so small that it may be in a larger unit, and clears nothing. If "
                "it is true, type its unit in the cell.",
                header=self.part.header,
                examples=self._examples(at),
            )
            self._report("unit_doubted", at, message)

    def _place(self, index: int) -> object:
        return self.body.cell(self.part.letter, index)


def _usual_in(unit: str, known: Indicator, written: Floats) -> Mask:
    least, most = known.usual or known.possible
    converted = known.convert(written, unit)
    return (converted >= least) & (converted <= most)


def _with_unit(value: float, known: Indicator) -> str:
    return f"{value:.10g} {known.unit}".strip()


def _describe(form: Form, header: str, examples: list[str]) -> Message:
    values = {"header": header, "examples": examples}
    return {
        Form.BLANK: say("{header}: blank cells count as not measured.", **values),
        Form.NOT_MEASURED: say("{header}: {examples} counts as not measured.", **values),
        Form.FORMULA_ERROR: say("{header}: the formula error {examples} counts as not measured.", **values),
        Form.UNREADABLE: say("{header}: {examples} cannot be read as a number.", **values),
        Form.REWRITTEN: say("{header}: {examples} is converted to a plain number.", **values),
        Form.BOUND: say(
            "{header}: {examples} is a bound or a range; its worse stated end is used.", **values
        ),
        Form.ROUGH: say("{header}: {examples} is only approximate.", **values),
    }[form]

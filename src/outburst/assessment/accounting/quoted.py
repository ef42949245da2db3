"""Figures that stand outside a reading's column: readings quoted in words, and the sheet's own limits."""

from collections.abc import Mapping

import numpy as np

from outburst.arrays import Ints
from outburst.assessment.accounting.statements import Figure
from outburst.catalogue import INDICATORS
from outburst.reading import Table
from outburst.reading.readings import LARGEST_MMH2O
from outburst.rules import Rulebook
from outburst.rules.book import extremes
from outburst.rules.evidence import Reading
from outburst.rules.verdicts import ROUNDING

# A stated limit may be rounded, as 5.4 L/m is.
LOOSER_BY = 0.02


class Limits:
    """The limits in force, beside one table's readings."""

    def __init__(self, rules: Rulebook, table: Table, readings: Mapping[str, Reading]) -> None:
        self._table, self.readings = table, readings
        # The seam's criteria need a pressure that is dangerous by itself, so their other limits add nothing.
        criteria = [
            rule.criterion for rule in rules.rules if rule.approved_by or len(rule.criterion.limits()) == 1
        ]
        self._in_force = [limit for criterion in (*criteria, *rules.holding) for limit in criterion.limits()]

    def reached_by(self, figure: Figure) -> bool:
        """Whether a reading reaches any limit in force, or a stated limit is looser than all of them."""
        limits = [(sign, extremes(limit, sign)) for key, sign, limit in self._in_force if key == figure.key]
        if not limits:
            return False
        ends = self.ends(figure)
        if figure.is_limit:
            return all(
                sign * (end - loosest) > LOOSER_BY * abs(loosest)
                for sign, (_, loosest) in limits
                for end in ends
            )
        return any(
            sign * (end - strictest) >= -ROUNDING
            for sign, (strictest, _) in limits
            for end in ends
            if sign * end > -np.inf
        )

    def surely_reached(self, key: str, reading: float) -> bool:
        """Whether a reading reaches its limit whatever the seam and the sample."""
        return reading >= self._loosest(key) - ROUNDING

    def is_in_force(self, number: float) -> bool:
        """Whether it is the usual limit of some reading, and not a stricter one for wet samples."""
        return any(number == self._loosest(key) for key, _, _ in self._in_force)

    def _loosest(self, key: str) -> float:
        upper = (extremes(limit, 1)[1] for name, sign, limit in self._in_force if name == key and sign > 0)
        return max(upper, default=np.inf)

    def repeats_the_worst(self, figure: Figure, rows: Ints) -> bool:
        """Whether a figure is the largest reading of its rows, as a form's "K1max" is."""
        reading = self.readings.get(figure.key)
        if reading is None or not figure.measured or INDICATORS[figure.key].direction < 0:
            return False
        worst = np.fmax.reduce(reading.high[rows], initial=-np.inf)
        return any(abs(end - worst) <= ROUNDING for end in self.ends(figure))

    def rows_at(self, limit: Figure, rows: Ints) -> Ints:
        """Those of the rows whose reading reaches a limit that the sheet states."""
        if limit.key not in self.readings:
            return rows[:0]
        sign = INDICATORS[limit.key].direction or 1
        return rows[
            sign * self.readings[limit.key].worst(sign)[rows] >= sign * self.strictest(limit) - ROUNDING
        ]

    def strictest(self, limit: Figure) -> float:
        sign = INDICATORS[limit.key].direction or 1
        return sign * min((sign * end for end in self.ends(limit)), default=np.inf)

    def ends(self, figure: Figure) -> list[float]:
        """In each unit that it may be in. A limit has only its finite end."""
        known, sizes = INDICATORS[figure.key], {1.0}
        if not figure.unit:
            sizes |= {known.units.get(column.unit, 1.0) for column in self._table.find_all(figure.key)}
            if figure.key == "delta_h2" and figure.high < LARGEST_MMH2O:
                sizes = {known.units["mmH2O"]}
        ends = [end for end in (figure.low, figure.high) if np.isfinite(end) or not figure.is_limit]
        return [end * size for end in ends for size in sizes]

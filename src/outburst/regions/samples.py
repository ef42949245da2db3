"""Where the gas was measured."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.assessment.positions import Places
from outburst.reading import Table
from outburst.records.chainages import read_chainage
from outburst.regions.facts import exact_in
from outburst.regions.geometry import main_grid


@dataclass(frozen=True)
class Samples:
    """An entry for each row, NaN where it is not known. Rows with one of ``names`` are one point."""

    places: Places
    chainages: Floats
    depths: Floats
    elevations: Floats
    names: Ints

    @classmethod
    def of(cls, table: Table, places: Places) -> "Samples":
        column = table.find("point") or table.find("hole")
        names = column.text.fill_null("").rank("dense").to_numpy() if column else np.arange(len(table))
        depths, elevations = exact_in(table, "depth"), exact_in(table, "elevation")
        return cls(places, _chainages(table), depths, elevations, names)

    def at(self, rows: Ints) -> "Samples":
        return Samples(*(values[rows] for values in vars(self).values()))

    @property
    def all_have_chainage(self) -> bool:
        return bool(np.isfinite(self.chainages).all())

    def count(self) -> int:
        """A second sample from one place is no second point."""
        placed = main_grid(self.places)
        coordinates = [self.places.real, self.places.imag, self.elevations, self.depths]
        places = np.nan_to_num(np.column_stack(coordinates))[placed].round()
        named = len(np.unique(self.names))
        return min(len(set(map(tuple, places.tolist()))), named) if placed.any() else named


def _chainages(table: Table) -> Floats:
    """Such as K1+035.5. Distances from different marks cannot be compared."""
    column = table.find("chainage")
    if column is None or column.kind == "number":
        return exact_in(table, "chainage")
    found = [read_chainage(cell or "") for cell in column.text]
    comparable = len({each.datum for each in found if each}) == 1
    return np.array([each.metres if each and comparable else np.nan for each in found])

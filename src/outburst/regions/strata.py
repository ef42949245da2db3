"""Where points and events lie in the ground: in which seam and geological unit, and how deep."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outburst.arrays import Floats, Ints, Mask
from outburst.assessment.seams import Seams
from outburst.catalogue.spelling import fold
from outburst.reading import Table
from outburst.regions.events import Event
from outburst.regions.facts import highest_in, lowest_in
from outburst.rules.book import seam_name


class Sharing(NamedTuple):
    """The points that share an event's seam, or its seam and geological unit: surely, and possibly."""

    surely: Mask
    possibly: Mask


@dataclass(frozen=True)
class Strata:
    """A cell may give a range, so each depth and elevation has both ends. A blank unit is unknown."""

    seams: Seams
    geological_units: NDArray[np.str_]
    least_depths: Floats
    greatest_depths: Floats
    lowest_elevations: Floats
    highest_elevations: Floats

    @classmethod
    def of_points(cls, table: Table, seams: Seams) -> "Strata":
        column = table.find("geological_unit")
        units = [fold(label or "") for label in column.labels()] if column else [""] * len(table)
        depths = lowest_in(table, "depth"), highest_in(table, "depth")
        return cls(
            seams, np.array(units), *depths, lowest_in(table, "elevation"), highest_in(table, "elevation")
        )

    @classmethod
    def of_events(cls, events: Sequence[Event]) -> "Strata":
        labels = {"": ""} | {seam_name(each.seam): each.seam for each in reversed(events)}
        numbers = {name: number for number, name in enumerate(labels)}
        codes = np.array([numbers[seam_name(each.seam)] for each in events], dtype=np.int64)
        units = np.array([fold(each.geological_unit) for each in events], dtype=np.str_)
        ends = np.array([[*each.depth, *each.elevation] for each in events]).reshape(-1, 4)
        return cls(Seams(tuple(labels), tuple(labels.values()), codes), units, *ends.T)

    def alike(self, rows: Ints) -> Iterator[Ints]:
        """The rows, in groups of one seam and geological unit."""
        groups: dict[tuple[int, str], list[int]] = {}
        for row in rows.tolist():
            groups.setdefault((self.seams.codes[row], self.geological_units[row]), []).append(row)
        return map(np.array, groups.values())

    def sharing_seam(self, events: "Strata", event: int) -> Sharing:
        """Two files that name one seam between them, or none, are taken to be about that seam."""
        name = events.seams.names[events.seams.codes[event]]
        possibly = self.seams.possibly(name)
        if events is self:
            return Sharing(self.seams.surely(name), possibly)
        if len({*self.seams.names, *events.seams.names} - {""}) <= 1:
            return Sharing(np.ones_like(possibly), possibly)
        return Sharing(self.seams.surely(name) & any(self.seams.names), possibly)

    def sharing_geological_unit(self, events: "Strata", event: int) -> Sharing:
        """Two names are two units only if one file uses both: else they may be two spellings."""
        unit, seam = events.geological_units[event], self.sharing_seam(events, event)
        own, theirs = (set(each.geological_units.tolist()) - {""} for each in (self, events))
        others = [other for names in (own, theirs) if unit in names for other in names - {unit}]
        if unit and own:
            same = self.geological_units == unit
        else:  # One side names none, which leaves no doubt unless the other names several.
            same = np.full(len(seam.surely), len(theirs if unit else own) <= 1)
        return Sharing(seam.surely & same, seam.possibly & ~np.isin(self.geological_units, others))

    def metres_below(self, events: "Strata", event: int) -> Floats:
        """How far each point may lie under an event. NaN where neither depth nor elevation compares."""
        with np.errstate(invalid="ignore"):
            by_depth = self.greatest_depths - events.least_depths[event]
            return np.fmax(by_depth, events.highest_elevations[event] - self.lowest_elevations)

    def shallowest(self, rows: Ints) -> Ints:
        """The few of these rows that lie above all the others, by depth or by elevation."""
        depths, elevations = self.least_depths[rows], self.highest_elevations[rows]
        gaps = 2 * np.isnan(depths) + np.isnan(elevations)
        found = []
        for gap in np.unique(gaps):
            alike = np.flatnonzero(gaps == gap)
            found += [alike[np.argsort(depths[alike])[0]], alike[np.argsort(-elevations[alike])[0]]]
        return rows[np.unique(found)]

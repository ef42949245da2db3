"""Positions on the map, and along and across a unit."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Mask
from outburst.assessment.positions import GRID_GAP, Places, grids_of
from outburst.regions.options import XAxis

_STEPS = np.linspace(-1, 1, 21)


def x_axis_of(places: Places) -> XAxis:
    """Surveyors point X north, and CAD east. A northing has seven digits, and an easting six or eight."""
    known = places[main_grid(places)]
    if not len(known):
        return "north"
    x, y = (1e6 <= np.median(values) < 1e7 for values in (known.real, known.imag))
    return "east" if y and not x else "north"


def on_the_map(places: Places, x_axis: XAxis) -> Places:
    """East + i·north."""
    return places if x_axis == "east" else 1j * places.conj()


def main_grid(places: Places) -> Mask:
    """The largest set of points whose distances from each other can be trusted."""
    if len(places) and np.abs(places - places[0]).max() < GRID_GAP / 2:
        return np.ones(len(places), dtype=bool)
    grids = grids_of(places)
    numbers, counts = np.unique(grids[grids >= 0], return_counts=True)
    return grids == numbers[counts.argmax()] if len(numbers) else grids >= 0


@dataclass(frozen=True)
class Footprint:
    """The rectangle that holds a unit's points. ``local`` is each point's along + i·across."""

    origin: complex
    direction: complex
    local: Places

    @classmethod
    def of(cls, places: Places, bearing: float | None) -> "Footprint":
        origin = places.mean()
        offsets = places - origin
        angle = _long_axis(offsets) if bearing is None else np.radians(90 - bearing)
        return cls(origin, np.exp(1j * angle), offsets * np.exp(-1j * angle))

    @property
    def length(self) -> float:
        return round(float(np.ptp(self.local.real)), 1)

    @property
    def width(self) -> float:
        return round(float(np.ptp(self.local.imag)), 1)

    def distances(self, places: Places, length: float, width: float) -> Floats:
        """To the nearest ground that a unit of this size could have, wherever its points lie in it."""
        local = (places - self.origin) / self.direction
        beyond = [
            np.maximum(np.maximum(own.min() - other, other - own.max()) - max(size - np.ptp(own), 0), 0)
            for own, other, size in (
                (self.local.real, local.real, length),
                (self.local.imag, local.imag, width),
            )
        ]
        return np.hypot(*beyond)


def _long_axis(offsets: Places) -> float:
    """The principal axis, turned to where the points are narrowest: staggered rows tilt the former."""
    angle = np.angle((offsets**2).sum()) / 2
    for reach in (0.2, 0.02, 0.002, 0.0002):
        angles = angle + reach * _STEPS
        widths = np.ptp((offsets * np.exp(-1j * angles)[:, None]).imag, axis=1)
        angle = angles[widths.argmin()]
    return float(angle)

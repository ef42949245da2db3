"""A hole as it was drilled, with every reading that was taken in it."""

from typing import NamedTuple

from msgspec import Struct


class Readings(NamedTuple):
    """One indicator down one hole, in the catalogue's unit. A depth that is not recorded is ``None``."""

    indicator: str
    depths: tuple[float | None, ...]
    values: tuple[float, ...]


class Gap(NamedTuple):
    """A place in a hole that lacks a plain reading.

    It is ``unreadable`` where the cell may hide a reading at the limit, as ``0..3`` and ``>0.3`` do.
    Otherwise nothing was measured there. A whole depth without readings has no ``indicator``.
    """

    indicator: str
    depth: float | None
    written: str
    unreadable: bool


class Hole(Struct, frozen=True, omit_defaults=True, gc=False):
    """Lengths are in metres and angles in degrees. ``None`` is not recorded, which is not 0.

    ``maxima`` says that the readings are the hole's greatest, and not those of each depth. A hole without a
    ``name`` stands for all the holes of its test.
    """

    name: str = ""
    length: float | None = None
    angle: float | None = None
    dip: float | None = None
    readings: tuple[Readings, ...] = ()
    gaps: tuple[Gap, ...] = ()
    maxima: bool = False
    probe: bool = False

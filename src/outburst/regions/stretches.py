"""Which stretches of which faces a unit covers. The ledger lets a passed unit speak for those alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from outburst.arrays import Ints
from outburst.catalogue.spelling import fold, plain
from outburst.errors import InputError
from outburst.language import Setting, say
from outburst.reading import Table
from outburst.reading.grid import excerpt
from outburst.records.chainages import read_chainage
from outburst.regions.coverage import PointCoverage
from outburst.regions.requirements import Requirement
from outburst.rules.regional import REGIONAL

_TO = re.compile(r" ?(?:~|至|到|\bto\b|(?<=[\dm米])\s?-+) ?")


@dataclass(frozen=True)
class Stretch:
    """From ``start`` to ``end`` metres of a face's chainage, counted from ``datum`` if one is named."""

    face: str
    start: float
    end: float
    datum: str = ""

    @classmethod
    def spanning(cls, face: str, chainages: Sequence[str]) -> "Stretch | None":
        """``None`` unless they are all chainages from one mark, and differ."""
        read = [chainage for cell in chainages if (chainage := read_chainage(cell))]
        metres = {each.metres for each in read}
        if len(read) < len(chainages) or len(metres) < 2 or len({each.datum for each in read}) > 1:
            return None
        return cls(face, min(metres), max(metres), read[0].datum)

    def __str__(self) -> str:
        return f"{self.face} {self.datum}{self.start:g}~{self.end:g} m"


class Stretches:
    """A face's stretch is the unit's stated start and end, else the option's, else that of its points."""

    def __init__(
        self, table: Table, units: Sequence[tuple[str, Ints]], covers: Mapping[str, str | tuple[float, float]]
    ) -> None:
        named = table.find("face") or table.find("evaluation_unit")
        self._faces: list[str | None] = named.labels().to_list() if named else [None] * len(table)
        for _, rows in units:  # A blank repeats the face above it, but never another unit's.
            for above, row in pairwise(rows.tolist()):
                self._faces[row] = self._faces[row] or self._faces[above]
        self._cells = {
            key: column.labels().to_list()
            for key in ("unit_start", "unit_end", "chainage")
            if (column := table.find(key))
        }
        self._by_option: dict[int, list[Stretch]] = {}
        for name, ends in covers.items():
            unit, _, face = plain(name).rpartition(":")
            rows = self._unit_meant(units, unit.strip(), face.strip())
            self._by_option.setdefault(int(rows[0]), []).append(_read_option(face.strip(), ends))

    def of(self, rows: Ints) -> list[Stretch]:
        by_option = self._by_option.get(int(rows[0]), [])
        sources = (self._between(rows, "chainage"), by_option, self._between(rows, "unit_start", "unit_end"))
        return list({fold(each.face): each for source in sources for each in source}.values())

    def requirements(self, rows: Ints, coverage: PointCoverage, layout: str | None) -> list[Requirement]:
        """A stretch may claim no ground that the points do not speak for."""
        of_points = {fold(each.face): each for each in self._between(rows, "chainage")}
        rule = REGIONAL.layouts.get(layout or "")
        found = []
        for stretch in self.of(rows):
            found.append(within_tested_length(stretch, coverage))
            if rule and rule.spacing and (points := of_points.get(fold(stretch.face))):
                found.append(around_its_points(stretch, points, rule.spacing))
        return [each for each in found if each]

    def _between(self, rows: Ints, *keys: str) -> list[Stretch]:
        """For each face among the rows, the stretch that its cells under these keys span."""
        cells: dict[str, list[str]] = {}
        for column in (self._cells[key] for key in keys if key in self._cells):
            for row in rows.tolist():
                if (face := self._faces[row]) and column[row]:
                    cells.setdefault(face, []).append(column[row])
        return [stretch for face, each in cells.items() if (stretch := Stretch.spanning(face, each))]

    def _unit_meant(self, units: Sequence[tuple[str, Ints]], unit: str, face: str) -> Ints:
        if unit:
            found = [rows for name, rows in units if fold(name) == fold(unit)]
        else:
            found = [rows for _, rows in units if len(units) == 1 or self._names_face(rows, face)]
        if len(found) != 1:
            example = f"{units[0][0]}:{excerpt(face)}=100~300"
            raise InputError(
                say(
                    'It is not clear which unit covers "{face}". The units are: {units}. Name one before the '
                    "face, as in {example}.",
                    face=excerpt(face),
                    units=[name for name, _ in units[:20]],
                    example=example,
                )
            )
        return found[0]

    def _names_face(self, rows: Ints, face: str) -> bool:
        return any(fold(self._faces[row] or "") == fold(face) for row in rows.tolist())


def _read_option(face: str, ends: str | tuple[float, float]) -> Stretch:
    """
    >>> str(_read_option("21051", "K0+100 - K0+320"))
    '21051 100~320 m'
    """
    cells = _TO.split(plain(ends)) if isinstance(ends, str) else [f"{each:f}" for each in ends]
    if not face or len(cells) != 2 or (stretch := Stretch.spanning(face, cells)) is None:
        raise InputError(
            say(
                '"{stretch}" is not a stretch of a face. Give {setting} a face and two chainages, as in '
                "21051=100~300.",
                stretch=excerpt(f"{face}={ends}"),
                setting=Setting("covers"),
            )
        )
    return stretch


def within_tested_length(stretch: Stretch, coverage: PointCoverage) -> Requirement | None:
    if coverage.reach is None or np.round(stretch.end - stretch.start, 1) <= coverage.reach:
        return None
    message = say(
        "The stretch {stretch} is longer than the {reach} m for which the points can speak.",
        stretch=stretch,
        reach=coverage.reach,
    )
    return Requirement("stretch", False, message)


def around_its_points(stretch: Stretch, points: Stretch, spacing: float) -> Requirement | None:
    beyond = max(points.start - stretch.start, 0) + max(stretch.end - points.end, 0)
    if stretch.datum == points.datum and round(beyond, 1) <= spacing:
        return None
    message = say(
        "The stretch {stretch} has over {spacing} m beyond its points, which lie at {points}.",
        stretch=stretch,
        spacing=spacing,
        points=points,
    )
    return Requirement("stretch", False, message)

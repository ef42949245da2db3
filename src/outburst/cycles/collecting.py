"""From an assessed table to its tests. The verdicts are the assessment's: nothing is judged again."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.assessment.assess import Assessment
from outburst.assessment.reasons import UNMEASURED
from outburst.assessment.warning import WARNINGS
from outburst.cycles.approvals import allowances, leads
from outburst.cycles.holes import hole_names, holes_of, shallowest
from outburst.cycles.naming import A_ROADWAY
from outburst.cycles.records import Chainage, FaceTest, Note, WorstReading
from outburst.cycles.when_and_where import read_chainage
from outburst.reading import Column
from outburst.reading.places import SHEET, row_numbers
from outburst.reading.table import FACE_READINGS
from outburst.rules.book import extremes
from outburst.rules.verdicts import DANGER, VERDICTS

# Reasons that say only that readings are missing, and those that are plain. Any other may hide a danger.
LACKING = UNMEASURED | {"same_face"}
_UNDERSTOOD = LACKING | {"below_limits", "looser_limit", "face_test_owed", "limit_reached", "caution"}
# Words that nobody has understood may tell of a precursor.
_UNREAD = ("unread", "to_read")
_GEOLOGY = {"fault_throw", "structure"}
_REGIONAL_CRITERIA = ("face.precursors", "face.outburst", "region.", "seam.")
_A_LONGWALL = re.compile(
    r"(?:综采|综放|回采|采煤|炮采|采)(?:工作)?面$|longwall(?: face)?(?: ?\d+)?$", re.IGNORECASE
)
_COMPASS = re.compile(r"方位|azimuth|bearing", re.IGNORECASE)


def collect_tests(ruled: Assessment, forecast: Assessment | None = None) -> list[FaceTest]:
    """``ruled`` is by the rules alone. ``forecast`` adds a model's warning and reasons."""
    sheet = _TestRows(ruled)
    table, first, shown = ruled.table, sheet.first, forecast or ruled
    names, angles = hole_names(table, sheet.tests), table.find_all("hole_angle")
    uncovering = ruled.evidence.circumstances["face_type"].where(lambda state: state == "uncovering")
    held = sheet.anywhere(each.rows for each in ruled.reasons if each.code not in _UNDERSTOOD)
    held |= sheet.anywhere(each.open for each in ruled.verdicts.outcomes)
    positions = sheet.split(np.arange(len(table)))
    fields: dict[str, Iterable[Any]] = {
        "positions": positions,
        "sheet": sheet.sheet_names(),
        "rows": sheet.row_numbers(),
        **{key: sheet.labels(key, filled=True) for key in ("mine", "seam", "face")},
        **sheet.times(),
        "shift": sheet.labels("shift"),
        "chainage": sheet.chainages(),
        "kind": sheet.states("kind"),
        "face_type": sheet.face_types(),
        "verdict": [VERDICTS[code] for code in ruled.verdicts.codes[first].tolist()],
        "warning": [None] * len(first)
        if shown.warnings is None
        else [WARNINGS[code] for code in shown.warnings[first]],
        "notes": sheet.notes(shown),
        "face_method": sheet.measured(clears_face=True).tolist(),
        "held": held.tolist(),
        "cautions": sum(
            (sheet.anywhere([each.rows]) for each in ruled.reasons if each.code == "caution"),
            np.zeros(len(first), int),
        ).tolist(),
        "regional": sheet.regional(held),
        "disturbed": sheet.disturbed(),
        "holes": holes_of(table, sheet.tests, names, sheet.readings, uncovering, ruled.site.rules.cycle),
        "worst": sheet.worst(names),
        "greatest": sheet.greatest(),
        "advance": sheet.advances(),
        "stated_allowance": sheet.numbers("allowed_advance", np.fmin, allowances(table)),
        "stated_lead": sheet.by_test(leads(table), np.fmax),
        "stated_holes": sheet.numbers("hole_count", np.fmax),
        "seam_dip": sheet.numbers("seam_dip", np.fmin),
        "bearing": sheet.numbers("face_bearing", np.fmax),
        "length": sheet.numbers("face_length", np.fmax),
        "only_advance": sheet.only_advance(names, held),
    }
    shared: dict[str, Any] = {
        "source": table.source,
        "sha256": table.sha256,
        "series": f"{table.source} {table.sha256}",
        "simulated": shown.simulated,
        "by_compass": all(_COMPASS.search(each.header) for each in angles),
    }
    return [
        FaceTest(**shared, **dict(zip(fields, values, strict=True)))
        for values in zip(*fields.values(), strict=True)
    ]


def face_readings(assessment: Assessment) -> dict[str, Floats]:
    """Each row's own readings. The evidence has only the worst of each test."""
    found = {key: assessment.table.find_all(key) for key in FACE_READINGS}
    return {
        key: np.fmax.reduce([each.values for each in columns]) for key, columns in found.items() if columns
    }


def face_limits(assessment: Assessment) -> dict[str, Floats]:
    """Each row's limits: the strictest that may apply to it."""
    limits: dict[str, Floats] = {}
    for outcome in assessment.verdicts.outcomes:
        if (
            len(outcome.comparisons) == 1
            and (each := outcome.comparisons[0]).key in FACE_READINGS
            and each.sign > 0
        ):
            limits[each.key] = np.fmin(
                limits.get(each.key, np.nan), np.where(outcome.applies, each.limit, np.nan)
            )
    return limits


@lru_cache(maxsize=1024)
def _type_by_name(name: str, has_length: bool) -> str | None:
    if _A_LONGWALL.search(name):
        return None if A_ROADWAY.search(name) else "longwall"
    return None if has_length and not A_ROADWAY.search(name) else "heading"


def _listed(values: Floats) -> list[float | None]:
    return pl.Series(values, nan_to_null=True).to_list()


@dataclass
class _TestRows:
    """A table's rows, gathered by test. Each method gives one entry for each test, in the sheet's order."""

    assessment: Assessment

    def __post_init__(self) -> None:
        self.table, faces = self.assessment.table, self.assessment.evidence.faces
        numbers = np.arange(len(self.table)) if faces is None else faces
        _, first, tests = np.unique(numbers, return_index=True, return_inverse=True)
        self.first, self.tests = np.sort(first), np.argsort(np.argsort(first))[tests]
        self.order = np.argsort(self.tests, kind="stable")
        self.starts = np.flatnonzero(np.diff(self.tests[self.order], prepend=-1))
        self.readings, self.limits = face_readings(self.assessment), face_limits(self.assessment)

    @cached_property
    def shares(self) -> dict[str, Floats]:
        return {key: self.readings[key] / limit.clip(1e-9) for key, limit in self.limits.items()}

    def split(self, values: Ints) -> list[list[int]]:
        listed = values[self.order].tolist()
        return [listed[start:stop] for start, stop in pairwise([*self.starts.tolist(), len(listed)])]

    def anywhere(self, masks: Iterable[Mask]) -> Mask:
        rows = np.logical_or.reduce([np.zeros(len(self.table), dtype=bool), *masks])
        return np.logical_or.reduceat(rows[self.order], self.starts)

    def sheet_names(self) -> list[str | None]:
        if (places := self.table.places) is None:
            return [self.table.sheet] * len(self.first)
        return [places.origins[sheet].sheet for sheet in (places.homes[self.first] // SHEET).tolist()]

    def row_numbers(self) -> list[list[int]]:
        rows = row_numbers(self.table.row_places()).T if self.table.places else [self.table.rows]
        return [sorted(set().union(*each)) for each in zip(*map(self.split, rows), strict=True)]

    def face_types(self) -> list[str | None]:
        """Where nobody says, a face is what it is named. One with a face's length may be a longwall."""
        types, names = self.states("face_type"), self.labels("face", filled=True)
        stated = self.assessment.site.face_type or self.table.find("face_type")
        return [
            kind if stated or kind != "heading" else _type_by_name(name or "", bool(length))
            for kind, name, length in zip(types, names, self.numbers("face_length", np.fmax), strict=True)
        ]

    def states(self, name: str) -> list[Any]:
        circumstance = self.assessment.evidence.circumstances[name]
        return [circumstance.states[code] for code in circumstance.codes[self.first].tolist()]

    def labels(self, key: str, filled: bool = False) -> list[str | None]:
        """With ``filled``, a blank repeats the cell above, as it does where rows are gathered into tests."""
        columns = [self._labels(each, filled) for each in self.table.find_all(key)]
        if not columns:
            return [None] * len(self.first)
        return [
            " ".join(dict.fromkeys(filter(None, parts))) or None
            for parts in zip(*(each.to_list() for each in columns), strict=True)
        ]

    def _labels(self, column: Column, filled: bool) -> pl.Series:
        """Of each test's first row."""
        own = replace(column, text=column.text.gather(self.first)).labels()
        if filled and not self.table.places and own.has_nulls():
            return column.labels().forward_fill().gather(self.first)
        return own

    def times(self) -> dict[str, list[Any]]:
        nothing: list[Any] = [None] * len(self.first)
        columns = self.table.find_all("date")
        if not columns:
            return {"written_date": nothing, "day": nothing, "hour": nothing}
        cells = [replace(each, text=self._labels(each, filled=True)) for each in columns]
        # Of several, such as a date and a time of day, the one that reads best as dates.
        at, times = min(enumerate(each.times() for each in cells), key=lambda pair: np.isnat(pair[1]).sum())
        days = times.astype("datetime64[D]")
        hours = (times - days) / np.timedelta64(1, "h")
        clocked = (hours > 0) & self._labels(columns[at], filled=False).is_not_null().to_numpy()
        return {
            "written_date": cells[at].text.to_list(),
            "day": days.tolist(),
            "hour": _listed(np.where(clocked, hours, np.nan)),
        }

    def chainages(self) -> list[Chainage | None]:
        if (column := self.table.find("chainage")) is None:
            return [None] * len(self.first)
        exact = np.where(column.low == column.high, column.values, np.nan)[self.first]
        return [
            Chainage(metres, "") if metres is not None else read_chainage(cell) if cell else None
            for metres, cell in zip(_listed(exact), column.text.gather(self.first).to_list(), strict=True)
        ]

    def numbers(self, key: str, cautious: np.ufunc, *others: Floats) -> list[float | None]:
        values = [
            *others,
            np.full(len(self.table), np.nan),
            *(np.abs(each.values) for each in self.table.find_all(key)),
        ]
        return self.by_test(cautious.reduce(values), cautious)

    def by_test(self, values: Floats, cautious: np.ufunc) -> list[float | None]:
        return _listed(cautious.reduceat(values[self.order], self.starts))

    def advances(self) -> list[float | None]:
        """A figure repeated down a test's rows counts once, and different figures add up."""
        totals = np.full(len(self.first), np.nan)
        for column in self.table.find_all("advance"):
            stated = pl.DataFrame({"test": self.tests, "metres": np.abs(column.values)}).drop_nans().unique()
            tests, sums = stated.group_by("test").sum().to_dict().values()
            np.fmax.at(totals, tests.to_numpy(), sums.to_numpy().round(6))
        return _listed(totals)

    def only_advance(self, names: pl.Series, held: Mask) -> list[bool]:
        """A line of the daily advance report is no test."""
        numbers = [*self.readings.values(), shallowest(self.table, "hole_depth")]
        numbers += [each.high for each in self.assessment.evidence.readings.values()]
        words = [each.labels().is_not_null().to_numpy() for each in self.table.find_all("kind")]
        words += [(names != "").to_numpy(), self.assessment.verdicts.codes == DANGER]
        driven = self.anywhere(~np.isnan(each.values) for each in self.table.find_all("advance"))
        return (driven & ~held & ~self.anywhere([*words, *(~np.isnan(each) for each in numbers)])).tolist()

    def disturbed(self) -> list[bool]:
        """A structural zone, or a fault or a grade of structure at which the rules hold a prediction."""
        rows = [self.assessment.evidence.circumstances["structural_zone"].where(bool)]
        for criterion in self.assessment.site.rules.holding:
            for key in _GEOLOGY & set(criterion.at_least):
                rows += [
                    each.high >= extremes(criterion.at_least[key], 1)[0] for each in self.table.find_all(key)
                ]
        return self.anywhere(rows).tolist()

    def measured(self, clears_face: bool) -> Mask:
        methods = [each.id for each in self.assessment.site.rules.methods if each.clears_face == clears_face]
        return self.anywhere(self.assessment.verdicts.complete[method] for method in methods)

    def regional(self, held: Mask) -> list[str | None]:
        """Precursors, an outburst or a regional limit call for regional measures (Art. 70, 86)."""
        verdicts = self.assessment.verdicts
        outcomes = [
            each for each in verdicts.outcomes if each.rule.criterion.id.startswith(_REGIONAL_CRITERIA)
        ]
        checked = np.array([kind == "effect_check" for kind in self.states("kind")])
        passed = self.measured(clears_face=False) & checked & ~held & (verdicts.codes[self.first] != DANGER)
        found = [
            self.anywhere(each.met for each in outcomes),
            self.anywhere(
                [
                    *(each.open for each in outcomes),
                    *(each.rows for each in self.assessment.reasons if each.code in _UNREAD),
                ]
            ),
            passed,
        ]
        return [("owed", "unknown", "passed", None)[code] for code in np.select(found, [0, 1, 2], 3).tolist()]

    def notes(self, shown: Assessment) -> list[tuple[Note, ...]]:
        """Every reason that any of a test's rows has, once for each cell that it quotes."""
        found: list[list[Note]] = [[] for _ in self.first]
        # Measures have no readings to lack.
        tested = shown.evidence.circumstances["kind"].where(lambda kind: kind != "measures")
        for reason in (each for each in shown.reasons if each.code != "same_face"):
            rows = np.flatnonzero(reason.rows & tested if reason.code in LACKING else reason.rows)
            quoted = np.zeros(len(rows), dtype=np.int64) if reason.quoted is None else reason.quoted[rows]
            firsts = np.unique(quoted * len(self.first) + self.tests[rows], return_index=True)[1]
            notes: dict[int, Note] = {}
            for row, quote in zip(rows[firsts].tolist(), quoted[firsts].tolist(), strict=True):
                if quote not in notes:
                    notes[quote] = Note(reason.code, reason.at(row).message)
                found[self.tests[row]].append(notes[quote])
        return list(map(tuple, found))

    def greatest(self) -> list[dict[str, tuple[float, float]]]:
        found: list[dict[str, tuple[float, float]]] = [{} for _ in self.first]
        for key, limits in self.limits.items():
            values = _listed(np.fmax.reduceat(self.readings[key][self.order], self.starts))
            for test, value, limit in zip(found, values, _listed(limits[self.first]), strict=True):
                if value is not None and limit is not None:
                    test[key] = value, limit
        return found

    def worst(self, names: pl.Series) -> list[WorstReading | None]:
        if not self.shares:
            return [None] * len(self.first)
        keys, shares = list(self.shares), np.nan_to_num(np.array(list(self.shares.values())), nan=-np.inf)
        rows = np.lexsort([-shares.max(axis=0), self.tests])[self.starts]
        which = shares[:, rows].argmax(axis=0)
        values, limits = (
            _listed(np.array([each[key][rows] for key in keys])[which, np.arange(len(rows))])
            for each in (self.readings, self.limits)
        )
        places = names.gather(rows).to_list(), _listed(shallowest(self.table, "hole_depth")[rows])
        return [
            None
            if value is None or limit is None
            else WorstReading(keys[at], value, limit, hole or None, depth)
            for at, value, limit, hole, depth in zip(which.tolist(), values, limits, *places, strict=True)
        ]

"""From a sheet and the user's statements to the evidence that the rules judge."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from outburst.arrays import Ints, Mask
from outburst.assessment import statements
from outburst.assessment.faces import number_faces, number_holes
from outburst.assessment.site import Site
from outburst.catalogue.spelling import plain
from outburst.findings import Finding
from outburst.language import Message, say
from outburst.model.labels import distinct_labels
from outburst.reading import Column, Table
from outburst.rules.book import extremes, seam_name
from outburst.rules.evidence import Circumstance, Evidence, Reading

# States run from the mildest to the worst, so that the worst of several statements is their maximum.
_NO_UNKNOWN_YES = (False, None, True)
_FACE_TYPES = ("longwall", "heading", None, "uncovering")
_BLANK = -1


def gather_evidence(table: Table, site: Site) -> tuple[Evidence, list[Finding]]:
    findings = list(site.rules.findings)
    faces = number_faces(table, site.by_face, findings)
    readings = {
        name: _reading(column) for name in site.rules.readings if (column := table.find(name)) is not None
    }
    stated = _Statements(table, faces, findings)
    for name, rows in stated.quoted_dangers(site).items():
        reading = readings.get(name) or Reading.exact(np.full(len(table), np.nan))
        readings[name] = replace(reading, unsure=reading.unsure | rows)
    evidence = Evidence(len(table), readings, stated.circumstances(site))
    if site.r_method:
        evidence = evidence.with_r_index(number_holes(table, faces))
    return evidence if faces is None else evidence.by_face(faces), findings


def _reading(column: Column) -> Reading:
    low = np.where(np.isinf(column.low), column.high, column.low)
    high = np.where(np.isinf(column.high), column.low, column.high)
    # A column whose header or unit is unsettled holds readings that nobody has compared with a limit.
    return Reading(low, high, column.unreadable | column.doubtful | (column.problem is not None))


def _holds(column: Column, pattern: str) -> Mask:
    return column.text.str.contains(pattern).fill_null(False).to_numpy()


def _codes(column: Column, understand: Callable[[str], object], states: tuple[object, ...]) -> Ints:
    labels, places = distinct_labels(column)
    return np.array([*(states.index(understand(label)) for label in labels), _BLANK])[places]


@dataclass
class _Statements:
    table: Table
    faces: Ints | None
    findings: list[Finding]

    def circumstances(self, site: Site) -> dict[str, Circumstance]:
        wet = self._stated("sample", statements.wet, _NO_UNKNOWN_YES, _NO_UNKNOWN_YES.index(site.wet))
        # The wet limits are for uncovering only, so a wet sample is no ground to assume a heading.
        hinted = wet.where(bool) | self._mentions(statements.ABOUT_UNCOVERING)
        hinted |= bool(re.search(statements.ABOUT_UNCOVERING, self.table.remarks))
        assumed = np.where(hinted, _FACE_TYPES.index(None), _FACE_TYPES.index("heading"))
        face_type = _FACE_TYPES.index(site.face_type) if site.face_type else assumed
        zone = np.maximum(
            _NO_UNKNOWN_YES.index(site.structural_zone), self._mentions(statements.ABOUT_A_ZONE)
        )
        return {
            "wet": wet,
            "face_type": self._stated("face_type", statements.face_type, _FACE_TYPES, face_type),
            "structural_zone": self._stated(
                "structural_zone", statements.structural_zone, _NO_UNKNOWN_YES, zone
            ),
            "precursors": self._everywhere(True) if site.precursors else self._precursors(),
            "seam": self._seams(site),
            "r_method": self._everywhere(site.r_method),
        }

    def quoted_dangers(self, site: Site) -> dict[str, Mask]:
        """For each reading, the rows whose title or free text quotes a value that reaches a limit."""
        limits = [
            (key, extremes(limit, sign)[0])
            for rule in site.rules.rules
            if len(rule.criterion.limits()) == 1
            for key, sign, limit in rule.criterion.limits()
            if sign > 0
        ]

        @cache
        def reached(text: str) -> set[str]:
            quoted = statements.readings_in(plain(text))
            return {key for key, value in quoted for name, limit in limits if key == name and value >= limit}

        dangers: dict[str, Mask] = defaultdict(lambda: np.zeros(len(self.table), dtype=bool))
        for line in self.table.remarks.splitlines():
            for key in reached(line):
                dangers[key][:] = True
        if dangers:
            message = say("A title or footnote quotes a reading that reaches a limit. Put it in its column.")
            self.findings.append(Finding("quoted_reading", message))
        for column in self._free_text():
            message = say(
                "{column}: a reading quoted here reaches a limit. Put it in its column.", column=column.header
            )
            at = np.flatnonzero(_holds(column, statements.ABOUT_A_READING))
            cells = np.zeros(len(self.table), dtype=bool)
            for index, text in zip(at, column.text.gather(at), strict=True):
                for key in reached(text):
                    dangers[key][index] = cells[index] = True
            self._point_out("quoted_reading", message, column, cells)
        return dangers

    def _precursors(self) -> Circumstance:
        unplaced = (
            not self.table.find_all("precursors")
            and statements.precursors_in_remarks(self.table.remarks) is not False
        )
        if unplaced:
            message = say(
                "A title or footnote mentions precursors. Record them in a column, to show for which rows."
            )
            self.findings.append(Finding("precursor_note", message))
        stated = self._stated("precursors", statements.precursors, _NO_UNKNOWN_YES, int(unplaced))
        codes = stated.codes
        for column in self._free_text():
            if _holds(column, statements.ABOUT_PRECURSORS).any():
                noted = _codes(column, statements.precursors_in_notes, _NO_UNKNOWN_YES)
                message = say("{column}: these cells mention precursors.", column=column.header)
                self._point_out("precursor_note", message, column, noted > 0)
                codes = np.maximum(codes, noted)
        return Circumstance(_NO_UNKNOWN_YES, self._worst_on_face(codes))

    def _free_text(self) -> list[Column]:
        """People write what they saw under any header, and in place of a number."""
        return [
            column
            for column in self.table.columns
            if column.key == "notes" or (column.unknown and column.kind == "text") or column.unreadable.any()
        ]

    def _mentions(self, pattern: str) -> Mask:
        columns = [*self._free_text(), *self.table.find_all("face")]
        nowhere = np.zeros(len(self.table), dtype=bool)
        return np.logical_or.reduce([nowhere, *(_holds(column, pattern) for column in columns)])

    def _point_out(self, kind: str, message: Message, column: Column, cells: Mask) -> None:
        if cells.any():
            self.findings.append(Finding(kind, message, self.table.rows[cells], column.header, column.letter))

    def _worst_on_face(self, codes: Ints) -> Ints:
        if self.faces is None:
            return codes
        worst = np.full(self.faces.max() + 1, _BLANK)
        np.maximum.at(worst, self.faces, codes)
        return worst[self.faces]

    def _everywhere(self, state: object) -> Circumstance:
        return Circumstance((state,), np.zeros(len(self.table), dtype=np.int64))

    def _stated(
        self, key: str, understand: Callable[[str], object], states: tuple[object, ...], otherwise: int | Ints
    ) -> Circumstance:
        codes = np.full(len(self.table), _BLANK)
        for column in self.table.find_all(key):
            found = _codes(column, understand, states)
            # A dash leaves the cell blank, but 不详 says that nobody knows.
            found[(found == _BLANK) & _holds(column, r"[\p{L}?？]")] = states.index(None)
            message = say("{column}: not understood, so taken as unknown.", column=column.header)
            self._point_out("not_understood", message, column, found == states.index(None))
            codes = np.maximum(codes, found)
        codes = self._worst_on_face(codes)
        return Circumstance(states, np.where(codes == _BLANK, otherwise, codes))

    def _seams(self, site: Site) -> Circumstance:
        otherwise = seam_name(site.seam) if site.seam else None
        named = {seam for rule in site.rules.rules for seam in rule.criterion.seams}
        columns = self.table.find_all("seam")
        seams = self._everywhere(otherwise)
        if named and columns:
            labels, places = distinct_labels(columns[0])
            seams = Circumstance((*map(seam_name, labels), otherwise), places)
        if named and (others := seams.where(lambda seam: seam is not None and seam not in named)).any():
            message = say(
                "The mine's limits for the seams {seams} do not name these rows' seam.", seams=sorted(named)
            )
            self.findings.append(Finding("other_seam", message, self.table.rows[others]))
        return seams

"""From a sheet and the user's statements to the evidence that the rules judge."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from outburst.arrays import Ints
from outburst.assessment import statements
from outburst.assessment.faces import number_faces, number_holes
from outburst.assessment.site import Site
from outburst.findings import Finding
from outburst.language import say
from outburst.model.labels import distinct_labels
from outburst.reading import Column, Table
from outburst.rules.book import seam_name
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
    evidence = Evidence(len(table), readings, _Statements(table, faces, findings).circumstances(site))
    if site.r_method:
        evidence = evidence.with_r_index(number_holes(table, faces))
    return evidence if faces is None else evidence.by_face(faces), findings


def _reading(column: Column) -> Reading:
    low = np.where(np.isinf(column.low), column.high, column.low)
    high = np.where(np.isinf(column.high), column.low, column.high)
    # A column whose header or unit is unsettled holds readings that nobody has compared with a limit.
    return Reading(low, high, column.unreadable | column.doubtful | (column.problem is not None))


@dataclass
class _Statements:
    table: Table
    faces: Ints | None
    findings: list[Finding]

    def circumstances(self, site: Site) -> dict[str, Circumstance]:
        wet = self._stated("sample", statements.wet, _NO_UNKNOWN_YES, _NO_UNKNOWN_YES.index(site.wet))
        # The wet limits are for uncovering only, so a wet sample is no ground to assume a heading.
        assumed = np.where(wet.where(bool), _FACE_TYPES.index(None), _FACE_TYPES.index("heading"))
        face_type = _FACE_TYPES.index(site.face_type) if site.face_type else assumed
        zone = _NO_UNKNOWN_YES.index(site.structural_zone)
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

    def _precursors(self) -> Circumstance:
        unplaced = (
            not self.table.find_all("precursors")
            and statements.precursors_in_notes(self.table.remarks) is not False
        )
        if unplaced:
            message = say(
                "A title or footnote mentions precursors. Record them in a column, to show for which rows."
            )
            self.findings.append(Finding("precursor_note", message))
        stated = self._stated("precursors", statements.precursors, _NO_UNKNOWN_YES, int(unplaced))
        noted = self._stated("notes", statements.precursors_in_notes, _NO_UNKNOWN_YES, 0)
        return Circumstance(_NO_UNKNOWN_YES, np.maximum(stated.codes, noted.codes))

    def _everywhere(self, state: object) -> Circumstance:
        return Circumstance((state,), np.zeros(len(self.table), dtype=np.int64))

    def _stated(
        self, key: str, understand: Callable[[str], object], states: tuple[object, ...], otherwise: int | Ints
    ) -> Circumstance:
        codes = np.full(len(self.table), _BLANK)
        for column in self.table.find_all(key):
            labels, places = distinct_labels(column)
            found = np.array([*(states.index(understand(label)) for label in labels), _BLANK])[places]
            if (unknown := found == states.index(None)).any():
                message = say("{column}: not understood, so taken as unknown.", column=column.header)
                rows = self.table.rows[unknown]
                self.findings.append(Finding("not_understood", message, rows, column.header, column.letter))
            codes = np.maximum(codes, found)
        if self.faces is not None:
            worst = np.full(self.faces.max() + 1, _BLANK)
            np.maximum.at(worst, self.faces, codes)
            codes = worst[self.faces]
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

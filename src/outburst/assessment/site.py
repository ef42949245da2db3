"""What the user states about the site."""

from dataclasses import dataclass, field
from pathlib import Path

from outburst.rules import Rulebook, load_rules
from outburst.rules.book import FaceType


@dataclass(frozen=True)
class Site:
    """The rules in force, and circumstances for the rows that do not state their own.

    ``by_face`` left as ``None`` judges rows together if the sheet has readings by hole.
    """

    rules: Rulebook = field(default_factory=load_rules)
    face_type: FaceType | None = None
    wet: bool | None = None
    structural_zone: bool | None = None
    precursors: bool = False
    seam: str | None = None
    r_method: bool = False
    by_face: bool | None = None
    rule_file: Path | None = None

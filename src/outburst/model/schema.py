"""What a model file holds. docs/model-files.md describes each field."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from outburst import catalogue
from outburst.language import Bilingual, Text

FORMAT = "outburst-model"
VERSION = 2
LARGEST_VALUE = 1e30
# Kinds of training note that the model acts on: two questions that were left open, and an answer.
QUIET_LEVEL_UNKNOWN, BLANKS_UNKNOWN, BLANKS_QUIET = "quiet_level_unknown", "blanks_unknown", "blanks_quiet"
Value = Annotated[float, Meta(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
Count = Annotated[int, Meta(ge=0, lt=2**31)]


class Record(Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    """A part of the file."""


class Quantity(Record, frozen=True, kw_only=True):
    """A column. ``labels`` are its text values from low to high, if it is not numeric."""

    header: str
    key: str | None = None
    unit: str = ""
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.key is not None and self.key not in catalogue.INDICATORS:
            raise ValueError(f"unknown indicator {self.key!r}")

    @property
    def name(self) -> str:
        return self.key or self.header

    @property
    def title(self) -> Text:
        return catalogue.INDICATORS[self.key].name if self.key else self.header


class Target(Quantity, frozen=True, kw_only=True):
    """``quiet`` says that training held faces with no outburst: an amount of 0, or the lowest level."""

    about_outbursts: bool
    quiet: bool

    def label(self, rank: int) -> str | int:
        """A level as the user wrote it."""
        label = self.labels[rank]
        return int(label) if label.removeprefix("-").isdecimal() and str(int(label)) == label else label


class Input(Quantity, frozen=True, kw_only=True):
    direction: Literal[-1, 0, 1]

    def physical_direction(self, target: Target) -> int:
        """How the input is known to act on ``target``; 0 if that is not known."""
        return catalogue.INDICATORS[self.key].direction if self.key and target.about_outbursts else 0


class Slope(Record, frozen=True, kw_only=True):
    window_minutes: Annotated[float, Meta(gt=0)]
    unit: str


class SourceFile(Record, frozen=True, kw_only=True):
    name: str
    sheet: str | None
    sha256: str


class Provenance(Record, frozen=True, kw_only=True):
    """A model ``from_estimator`` was fitted by the user, so its scores are those of refits."""

    program: str
    method: str
    seed: int
    rows: Annotated[int, Meta(gt=0, lt=2**31)]
    sources: tuple[SourceFile, ...]
    simulated: bool
    from_estimator: bool = False


class Validation(Record, frozen=True, kw_only=True):
    """Scores on held-out rows, and what turns amber.

    ``watch_from[k]`` is that chance of reaching level k + 1. ``watch_amounts`` pairs rising alarm thresholds
    with that estimate. ``groups`` counts the sets of rows that were held out whole, and ``outbursts`` those
    with an outburst. ``long_faces`` counts faces that were too few to hold out whole. Format 1 has no groups.
    """

    folds: int
    scores: dict[str, Any]
    no_skill: dict[str, Any]
    skilful: bool
    watch_from: tuple[Annotated[float, Meta(ge=0, le=1)], ...]
    watch_amounts: tuple[tuple[float, float], ...]
    groups: Count | None = None
    outbursts: Count = 0
    long_faces: Count = 0


class Cases(Record, frozen=True, kw_only=True):
    """Past records to show beside a forecast, and a fingerprint of every training row.

    ``held_out`` has each amount's forecast by a fit that did not see it.
    """

    inputs: list[list[Value | None]]
    outcomes: list[Value]
    sources: list[int]
    rows: list[int]
    fingerprints: list[int]
    held_out: tuple[float, ...] = ()


class TrainingNote(Record, frozen=True, kw_only=True):
    """A finding of training, with its cells, in both languages."""

    kind: str
    en: str
    zh: str

    def __str__(self) -> str:
        return str(Bilingual(self.en, self.zh))


class Card(Record, frozen=True, kw_only=True):
    """Everything about a model but its arrays. ``mapping`` and ``units`` are by header.

    ``contradicted`` names inputs, and ``unused`` holds headers. ``details`` are the method's own figures.
    """

    inputs: Annotated[tuple[Input, ...], Meta(min_length=1)]
    target: Target
    mapping: dict[str, str]
    units: dict[str, str]
    slope: Slope | None
    certified: bool
    validation: Validation
    provenance: Provenance
    cases: Cases
    contradicted: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    details: dict[str, float] = field(default_factory=dict)
    notes: tuple[TrainingNote, ...] = ()

    def noted(self, *kinds: str) -> list[TrainingNote]:
        return [note for note in self.notes if note.kind in kinds]


class CheckRows(Record, frozen=True, kw_only=True):
    inputs: Annotated[list[list[float]], Meta(min_length=1, max_length=100)]
    outputs: list[list[float]]


class Contents(Record, frozen=True, kw_only=True):
    format: str
    version: int
    card: Card
    forecaster: dict[str, Any]
    check_rows: CheckRows

"""What a model file holds. docs/model-files.md describes each field."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from outburst import catalogue
from outburst.language import Text

FORMAT = "outburst-model"
VERSION = 1
LARGEST_VALUE = 1e30
Value = Annotated[float, Meta(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]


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


class Slope(Record, frozen=True, kw_only=True):
    window_minutes: Annotated[float, Meta(gt=0)]
    unit: str


class SourceFile(Record, frozen=True, kw_only=True):
    name: str
    sheet: str | None
    sha256: str


class Provenance(Record, frozen=True, kw_only=True):
    program: str
    method: str
    seed: int
    rows: Annotated[int, Meta(gt=0, lt=2**31)]
    sources: tuple[SourceFile, ...]
    simulated: bool


class Validation(Record, frozen=True, kw_only=True):
    """Scores on held-out rows, and what turns amber.

    ``watch_from[k]`` is that chance of reaching level k + 1. ``watch_amounts`` pairs rising alarm thresholds
    with that estimate.
    """

    folds: int
    scores: dict[str, Any]
    no_skill: dict[str, Any]
    skilful: bool
    watch_from: tuple[Annotated[float, Meta(ge=0, le=1)], ...]
    watch_amounts: tuple[tuple[float, float], ...]


class Cases(Record, frozen=True, kw_only=True):
    """Past records to show beside a forecast, and a fingerprint of every training row."""

    inputs: list[list[Value | None]]
    outcomes: list[Value]
    sources: list[int]
    rows: list[int]
    fingerprints: list[int]


class Card(Record, frozen=True, kw_only=True):
    """Everything about a model but its arrays. ``mapping`` and ``units`` are by header."""

    inputs: Annotated[tuple[Input, ...], Meta(min_length=1)]
    target: Target
    mapping: dict[str, str]
    units: dict[str, str]
    slope: Slope | None
    certified: bool
    validation: Validation
    provenance: Provenance
    cases: Cases


class CheckRows(Record, frozen=True, kw_only=True):
    inputs: Annotated[list[list[float]], Meta(min_length=1, max_length=100)]
    outputs: list[list[float]]


class Contents(Record, frozen=True, kw_only=True):
    format: str
    version: int
    card: Card
    forecaster: dict[str, Any]
    check_rows: CheckRows

"""The options of the verbs, under the names that the library, the command line and the HTTP API share.

Options that name a file on this computer (``rules``, ``series``) are kept out of the classes, so that no
request can give one. A request's ``form`` is the layout itself, and never a path.
"""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from outburst.assessment.site import Site, SiteOptions
from outburst.errors import InputError
from outburst.files import Source
from outburst.language import say
from outburst.learning.settings import read_settings
from outburst.library.boxes import listed, listed_levels, number_boxes
from outburst.reading import ReadOptions
from outburst.reading.forms.layouts import Layout
from outburst.reading.sources import layouts_in
from outburst.rules import Rulebook, load_rules
from outburst.sensors.series_choice import SeriesChoice
from outburst.training.options import BlankOutcome, FitOptions

Rules = Rulebook | Source | None
_SIGNS: dict[str | int, str] = {1: "+", -1: "-", 0: "0"}


class ReadKeywords(Struct, forbid_unknown_fields=True, kw_only=True):
    """A misspelt option is refused: ignoring ``precursors`` would clear a dangerous face."""

    sheet: str | int | None = None
    encoding: str | None = None
    map: dict[str, str] = field(default_factory=dict)
    unit: dict[str, str] = field(default_factory=dict)
    form: tuple[Layout, ...] = ()

    def reading(self) -> ReadOptions:
        sheet = None if self.sheet is None else str(self.sheet)
        return ReadOptions(sheet, self.encoding, self.map, self.unit, form=self.form)


_SITE_OPTIONS = [(each.name, each.type, each.default) for each in fields(SiteOptions)]
if TYPE_CHECKING:

    class _ReadAndSite(ReadKeywords, SiteOptions): ...

else:  # A Struct takes fields from one base only, so the other's are copied.
    _ReadAndSite = msgspec.defstruct("_ReadAndSite", _SITE_OPTIONS, bases=(ReadKeywords,), kw_only=True)


class SiteKeywords(_ReadAndSite, kw_only=True):
    def site(self, rules: Rules = None) -> Site:
        stated = {name: getattr(self, name) for name, _, _ in _SITE_OPTIONS}
        return Site(rules if isinstance(rules, Rulebook) else load_rules(rules), **stated)


class PredictKeywords(SiteKeywords, kw_only=True):
    alarm_at: str | float | None = None
    size_classes: str | None = None


class FitKeywords(SiteKeywords, kw_only=True):
    target: str | None = None
    columns: str | tuple[str, ...] | None = ()
    direction: dict[str, str | int] = field(default_factory=dict)
    order: str | tuple[str | int, ...] | None = ()
    no_outburst: str | int | None = None
    blank_outcome: BlankOutcome | None = None
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 0
    lambda_s: Annotated[float, Meta(ge=0)] | None = None
    lambda_p: Annotated[float, Meta(ge=0)] | None = None
    param: dict[str, Any] = field(default_factory=dict)

    def fitting(self) -> FitOptions:
        directions = {column: _SIGNS.get(sign, str(sign)) for column, sign in self.direction.items()}
        quiet = None if self.no_outburst is None else str(self.no_outburst)
        weights = {"lambda_s": self.lambda_s, "lambda_p": self.lambda_p}
        settings = {name: weight for name, weight in weights.items() if weight is not None}
        return FitOptions(
            self.target,
            listed(self.columns),
            directions,
            listed_levels(self.order),
            quiet,
            self.seed,
            settings | read_settings(self.param),
            self.blank_outcome,
        )


Keywords = TypeVar("Keywords", bound=Struct)


def parse(kind: type[Keywords], given: dict[str, Any]) -> Keywords:
    """Text is read as a form's is (``"true"``, ``"3"``), and NumPy and pandas values as Python's."""
    if unknown := [name for name in given if name not in kind.__struct_fields__]:
        raise InputError(
            say(
                'There is no option "{name}" here. Choose from: {options}.',
                name=unknown[0],
                options=kind.__struct_fields__,
            )
        )
    plain = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in given.items()}
    for name, box in number_boxes(kind).items():
        if isinstance(plain.get(name), str):
            plain[name] = box.read(plain[name])
    if "form" in plain:
        plain["form"] = layouts_in(plain["form"])
    try:
        return msgspec.convert(plain, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(say("An option is not understood: {cause}.", cause=error)) from error


def take_series(given: dict[str, Any]) -> SeriesChoice | None:
    """Remove from ``given`` the keywords that fill the dynamic slope from a monitoring export."""
    names = ("series", "series_column", "window", "series_encoding", "day_first")
    path, *details = (given.pop(name, None) for name in names)
    if path:
        return SeriesChoice(Path(path), *details)
    if any(detail is not None for detail in details):
        raise InputError(say("The options that describe a monitoring export need --series."))
    return None

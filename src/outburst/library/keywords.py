"""The options of the verbs. The library, the command line, the HTTP API and the pages all read them here.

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
from outburst.options import Option
from outburst.reading import ReadOptions
from outburst.reading.forms.layouts import Layout
from outburst.reading.sources import layouts_in
from outburst.rules import Rulebook, load_rules
from outburst.sensors.series_choice import SeriesChoice
from outburst.training.options import BlankOutcome, FitOptions

Rules = Rulebook | Source | None
_Weight = Annotated[float, Meta(ge=0)]
_SIGNS: dict[str | int, str] = {1: "+", -1: "-", 0: "0"}


class ReadKeywords(Struct, forbid_unknown_fields=True, kw_only=True):
    """A misspelt option is refused: ignoring ``precursors`` would clear a dangerous face."""

    sheet: Annotated[str | int | None, Option(say("The sheet to read."), "NAME", say("Sheet"))] = None
    encoding: Annotated[
        str | None, Option(say("The text encoding, such as gbk."), "NAME", say("Text encoding"))
    ] = None
    map: Annotated[
        dict[str, str],
        Option(say("Say which indicator a column holds."), "HEADER=KEY", say("Understood as"), "pairs"),
    ] = field(default_factory=dict)
    unit: Annotated[
        dict[str, str], Option(say("Say which unit a column is in."), "COL=UNIT", say("Unit"), "pairs")
    ] = field(default_factory=dict)
    form: Annotated[
        tuple[Layout, ...],
        Option(say("A saved layout, for the sheets that have its labels."), "FILE", form="files"),
    ] = ()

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


class AlarmKeywords(SiteKeywords, kw_only=True):
    alarm_at: Annotated[
        str | float | None,
        Option(
            say("The amount or level that raises the alarm; by default, any outburst."),
            "VALUE",
            say("Alarm threshold"),
        ),
    ] = None


class PredictKeywords(AlarmKeywords, kw_only=True):
    size_classes: Annotated[
        str | None,
        Option(say("Read the amount as classes: 50-100, or small,50,medium,100,large."), "CLASSES"),
    ] = None


class FitKeywords(SiteKeywords, kw_only=True):
    target: Annotated[
        str | None,
        Option(say("The column to forecast; by default, intensity or level."), "COL", say("Forecast this")),
    ] = None
    columns: Annotated[
        str | tuple[str, ...] | None,
        Option(
            say("The inputs; by default, every recognised indicator."), "A,B", say("Use as input"), "names"
        ),
    ] = ()
    direction: Annotated[
        dict[str, str | int],
        Option(say("Whether an input raises the target."), "COL=+|-|0", say("Direction"), "pairs"),
    ] = field(default_factory=dict)
    order: Annotated[
        str | tuple[str | int, ...] | None,
        Option(say("The target's levels, from low to high."), "LOW,...,HIGH", say("Order of levels")),
    ] = ()
    no_outburst: Annotated[
        str | int | None,
        Option(
            say("The level that means no outburst, such as I; or none."),
            "LEVEL",
            say("Level for no outburst"),
        ),
    ] = None
    blank_outcome: Annotated[
        BlankOutcome | None,
        Option(
            say("Whether a blank or a dash for the outcome is a quiet face, or a row to skip."),
            title=say("A blank outcome"),
        ),
    ] = None
    seed: Annotated[
        int,
        Meta(ge=0, le=2**31 - 1),
        Option(say("The same seed gives the same result; by default, 0."), "N", say("Seed")),
    ] = 0
    lambda_s: Annotated[
        _Weight | None, Option(say("The networks' weight decay λs; by default, from the records."), "X")
    ] = None
    lambda_p: Annotated[
        _Weight | None, Option(say("The PINN's penalty λp on wrong slopes; by default, enough."), "X")
    ] = None
    param: Annotated[
        dict[str, Any],
        Option(
            say("Set a method's parameter, such as hidden=3 or xgboost.max_depth=4."),
            "NAME=VALUE",
            form="pairs",
        ),
    ] = field(default_factory=dict)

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


class TrainKeywords(FitKeywords, kw_only=True):
    group: Annotated[
        str | None, Option(say("Hold out whole groups, such as mines."), "COL", say("Hold out whole groups"))
    ] = None


class CompareKeywords(TrainKeywords, kw_only=True):
    time: Annotated[
        str | None,
        Option(
            say("Learn from earlier rows and score on later ones."), "COL", say("Score on later rows, by")
        ),
    ] = None
    folds: Annotated[int, Meta(ge=2, le=100), Option(say("The number of folds; by default, 5."), "N")] = 5
    repeats: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | None,
        Option(say("How often to reshuffle; by default 1 to 3, by size."), "N"),
    ] = None
    jobs: Annotated[
        Annotated[int, Meta(ge=1, le=60)] | None,
        Option(say("How many fits run at once; by default, one a core."), "N"),
    ] = None
    by_fold: Annotated[
        bool, Option.flag(say("Add each fold's scores and each row's held-out forecast to the JSON."))
    ] = False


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
    stated = {
        name: value for name, value in given.items() if value is not None or name not in number_boxes(kind)
    }
    plain = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in stated.items()}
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

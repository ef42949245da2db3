"""The arguments and options that mean the same on every command. Each is passed on as a library keyword."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click

from outburst.cli.output import Output
from outburst.errors import InputError
from outburst.files import SHEET_ENDINGS, check_ending, protect_inputs
from outburst.language import LANGUAGES, Message, say
from outburst.options import Option, options_of

Decorator = Callable[[Any], Any]
# Files report their own faults, in the user's language.
PATH = click.Path(path_type=Path, readable=False)
TABLE_HELP = say("A table: CSV, TSV, xlsx, xls, ods or docx.")
MODEL_HELP = say("A model file written by train.")
RECORDS_HELP = say("Past records with their outcomes.")


# The classes that declare the library's keywords, by name: importing them would slow `outburst --help`.
READING = "outburst.library.keywords:ReadKeywords"
SITE = "outburst.assessment.site:SiteOptions"
ALARM = "outburst.library.keywords:AlarmKeywords"
SIZES = "outburst.library.keywords:PredictKeywords"
FITTING = "outburst.library.keywords:FitKeywords"
GROUPING = "outburst.library.keywords:TrainKeywords"
FOLDING = "outburst.library.keywords:CompareKeywords"
UNITS = "outburst.regions.options:UnitOptions"
REGISTER = "outburst.library.region:RegionKeywords"
WATCHING = "outburst.library.watch:WatchKeywords"


class Verb(click.Command):
    """A command that has an option for each keyword that the classes in ``keywords`` declare."""

    def __init__(self, *arguments: Any, keywords: tuple[str, ...], **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._not_yet_added = keywords

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        declared, self._not_yet_added = options_of(*map(resolve_name, self._not_yet_added)), ()
        for name, known in declared.items():
            _option_for(name, known)(self)
        self.params.sort(key=lambda each: each.name in ("output", "lang"))
        return super().get_params(ctx)


def command(summary: Message, *keywords: str, **arguments: Message) -> Decorator:
    """Click gives arguments no help of their own, so theirs follows the summary."""
    lines = [str(summary), *(f"{name.upper()}: {text}" for name, text in arguments.items())]
    return click.command(cls=Verb, keywords=keywords, help="\n\n".join(lines), short_help=str(summary))


def _option_for(name: str, known: Option) -> Decorator:
    """The value goes on as it was typed: the library reads numbers, and says what is wrong with one."""
    flag = "/".join(f"--{each.replace('_', '-')}" for each in (name, known.opposite) if each)
    by_form: dict[str, dict[str, Any]] = {
        "flag": {"default": None} if known.opposite else {"is_flag": True},
        "pairs": {"multiple": True, "callback": pairs},
        "list": {"multiple": True},
        "files": {"multiple": True, "type": PATH},
    }
    settings = {"type": click.Choice(known.choices)} if known.choices else by_form.get(known.form, {})
    return option(flag, known.help, known.metavar, **settings)


def option(flag: str, text: Message, metavar: str | None = None, **settings: Any) -> Decorator:
    shown = not settings.get("is_flag") and "/" not in flag
    return click.option(flag, help=str(text), metavar=metavar, show_default=shown, **settings)


def destination(flag: str, text: Message, *endings: str, **settings: Any) -> Decorator:
    """A file to write. Its ending is checked before any work, and keeps a slip from replacing records."""

    def checked(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        if path:
            check_ending(path, endings)
        return path

    return option(flag, text, "FILE", type=PATH, callback=checked, **settings)


def pairs(context: click.Context, parameter: click.Parameter, items: tuple[str, ...]) -> dict[str, str]:
    """``A=B`` options as a mapping. A header may hold an equals sign, so the last one divides."""
    found: dict[str, str] = {}
    for item in items:
        left, _, right = item.rpartition("=")
        if not left.strip() or not right.strip():
            raise InputError(
                say('{option} takes NAME=VALUE, but got "{item}".', option=parameter.opts[0], item=item)
            )
        if found.setdefault(left.strip(), right.strip()) != right.strip():
            raise InputError(say('"{name}" is given more than once. Give it once.', name=left.strip()))
    return found


def together(*options: Decorator) -> Decorator:
    return lambda function: reduce(lambda decorated, each: each(decorated), reversed(options), function)


def protect(outputs: list[Path | None], inputs: list[Path | None], keywords: dict[str, Any]) -> None:
    """Refuse to write over an argument, or over a file that an option names."""
    named = [value for value in keywords.values() if isinstance(value, Path)]
    protect_inputs(outputs, [*inputs, *named, *keywords.get("form", ())])


FILE = click.argument("file", type=PATH)
FILES = click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
MODEL = click.argument("model", type=PATH)
REPORT = destination("--report", say("Write an HTML report here."), ".html", ".htm")
OUT_SHEET = destination("--out", say("Write the rows to a .csv or .xlsx file."), *SHEET_ENDINGS)
RULES = option("--rules", say("The mine's own approved limits."), "FILE", type=PATH)
LANGUAGE_HELP = say("The language; by default, the locale's.")
# main() has applied the language already.
LANGUAGE = option("--lang", LANGUAGE_HELP, type=click.Choice(LANGUAGES), expose_value=False)
OUTPUT = together(
    click.option(
        "--json",
        "output",
        is_flag=True,
        help=str(say("Print the result as JSON.")),
        callback=lambda context, parameter, as_json: Output(as_json),
    ),
    LANGUAGE,
)
SERIES = together(
    option("--series", say("A monitoring export from which to fill dynamic_slope."), "FILE", type=PATH),
    option("--series-column", say("The sensor to use."), "COL"),
    option("--window", say("The slope's window; a model remembers its own."), "MINUTES", type=float),
    option("--series-encoding", say("The export's text encoding."), "NAME"),
    option(
        "--day-first/--month-first", say("How to read the export's dates, such as 03/04/2025."), default=None
    ),
)


WORKSPACE = option(
    "--workspace",
    say("The folder that keeps models and history."),
    "DIR",
    type=PATH,
    default="~/outburst-workspace",
)

"""The arguments and options that mean the same on every command. Each is passed on as a library keyword."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from outburst.cli.output import Output
from outburst.errors import InputError
from outburst.files import SHEET_ENDINGS, check_ending, protect_inputs
from outburst.language import LANGUAGES, Message, say

Decorator = Callable[[Any], Any]
# Files report their own faults, in the user's language.
PATH = click.Path(path_type=Path, readable=False)
TABLE_HELP = say("A table: CSV, TSV, xlsx, xls, ods or docx.")
MODEL_HELP = say("A model file written by train.")
RECORDS_HELP = say("Past records with their outcomes.")


def command(summary: Message, **arguments: Message) -> Decorator:
    """Click gives arguments no help of their own, so theirs follows the summary."""
    lines = [str(summary), *(f"{name.upper()}: {text}" for name, text in arguments.items())]
    return click.command(help="\n\n".join(lines), short_help=str(summary))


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
SEED = option(
    "--seed", say("The same seed gives the same result."), "N", type=click.IntRange(0, 2**31 - 1), default=0
)
ALARM_AT = option(
    "--alarm-at", say("The amount or level that raises the alarm; by default, any outburst."), "VALUE"
)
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
READING = together(
    option("--sheet", say("The sheet to read."), "NAME"),
    option("--encoding", say("The text encoding, such as gbk."), "NAME"),
    option("--map", say("Say which indicator a column holds."), "HEADER=KEY", multiple=True, callback=pairs),
    option("--unit", say("Say which unit a column is in."), "COL=UNIT", multiple=True, callback=pairs),
    option(
        "--form",
        say("A saved layout, for the sheets that have its labels."),
        "FILE",
        type=PATH,
        multiple=True,
    ),
)
FITTING = together(
    option("--target", say("The column to forecast; by default, intensity or level."), "COL"),
    option("--columns", say("The inputs; by default, every recognised indicator."), "A,B"),
    option(
        "--direction", say("Whether an input raises the target."), "COL=+|-|0", multiple=True, callback=pairs
    ),
    option("--order", say("The target's levels, from low to high."), "LOW,...,HIGH"),
    option("--no-outburst", say("The level that means no outburst, such as I; or none."), "LEVEL"),
    option(
        "--blank-outcome",
        say("Whether a blank or a dash for the outcome is a quiet face, or a row to skip."),
        type=click.Choice(["quiet", "skip"]),
    ),
    option(
        "--param",
        say("Set a method's parameter, such as hidden=3 or xgboost.max_depth=4."),
        "NAME=VALUE",
        multiple=True,
        callback=pairs,
    ),
    option(
        "--lambda-s", say("The networks' weight decay λs; by default, from the records."), "X", type=float
    ),
    option("--lambda-p", say("The PINN's penalty λp on wrong slopes; by default, enough."), "X", type=float),
    SEED,
)
SITE = together(
    RULES,
    option(
        "--face-type",
        say("The kind of face, for rows that do not state it."),
        type=click.Choice(["heading", "longwall", "uncovering"]),
    ),
    option("--wet/--dry", say("The samples, for rows that do not state it."), default=None),
    option(
        "--structural-zone/--no-structural-zone",
        say("The ground, for rows that do not state it."),
        default=None,
    ),
    option("--precursors", say("Precursors were seen at these faces."), is_flag=True),
    option("--seam", say("The seam, for rows that do not state it."), "NAME"),
    option(
        "--kind",
        say("The kind of test, for rows that do not state it."),
        type=click.Choice(["prediction", "verification", "measures", "effect_check"]),
    ),
    option("--read", say("Confirm the text that was listed to read, by its code."), "CODE", multiple=True),
    option(
        "--harmless", say("A text that you have read, and that reports no danger."), "TEXT", multiple=True
    ),
    option(
        "--happened", say("A text that you have read, and that reports a precursor."), "TEXT", multiple=True
    ),
    option("--r-method", say("Apply the R index as well."), is_flag=True),
    option(
        "--by-face/--by-row",
        say("Judge each face and date by its worst reading; the default for sheets with holes."),
        default=None,
    ),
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

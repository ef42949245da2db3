"""The options for reading, fitting and judging, which mean the same on every command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from outburst.cli.declaring import argument, destination, group, option
from outburst.errors import InputError
from outburst.files import SHEET_ENDINGS
from outburst.language import say

if TYPE_CHECKING:
    from outburst.assessment.site import Site
    from outburst.reading import ReadOptions
    from outburst.workflows.options import FitOptions


TableFile = Annotated[Path, argument("FILE", say("A table: CSV, TSV, xlsx, xls or ods."))]
ModelFile = Annotated[Path, argument("MODEL", say("A model file written by train."))]
ReportFile = Annotated[
    Path | None, destination("--report", say("Write an HTML report here."), ".html", ".htm")
]
SheetFile = Annotated[
    Path | None, destination("--out", say("Write the rows to a .csv or .xlsx file."), *SHEET_ENDINGS)
]
Seed = Annotated[
    int, option("--seed", say("The same seed gives the same result."), "N", min=0, max=2**31 - 1)
]
AlarmAt = Annotated[
    str | None,
    option(
        "--alarm-at", say("The amount or level that raises the alarm; by default, any outburst."), "VALUE"
    ),
]


def pairs(name: str, items: list[str] | None) -> dict[str, str]:
    """``A=B`` options as a mapping. A header may hold an equals sign, so the last one divides."""
    found = {}
    for item in items or []:
        left, _, right = item.rpartition("=")
        if not left.strip() or not right.strip():
            raise InputError(say('{option} takes NAME=VALUE, but got "{item}".', option=name, item=item))
        found[left.strip()] = right.strip()
    return found


def listed(text: str | None) -> tuple[str, ...]:
    """Names between commas, as typed on an English or a Chinese keyboard."""
    return tuple(name for item in (text or "").replace("，", ",").split(",") if (name := item.strip()))


def _reading(
    sheet: Annotated[str | None, option("--sheet", say("The sheet to read."), "NAME")] = None,
    encoding: Annotated[
        str | None, option("--encoding", say("The text encoding, such as gbk."), "NAME")
    ] = None,
    mapping: Annotated[
        list[str] | None, option("--map", say("Say which indicator a column holds."), "HEADER=KEY")
    ] = None,
    units: Annotated[
        list[str] | None, option("--unit", say("Say which unit a column is in."), "COL=UNIT")
    ] = None,
) -> "ReadOptions":
    from outburst.reading import ReadOptions

    return ReadOptions(sheet, encoding, pairs("--map", mapping), pairs("--unit", units))


def _fitting(
    target: Annotated[
        str | None, option("--target", say("The column to forecast; by default, intensity or level."), "COL")
    ] = None,
    columns: Annotated[
        str | None, option("--columns", say("The inputs; by default, every recognised indicator."), "A,B")
    ] = None,
    directions: Annotated[
        list[str] | None, option("--direction", say("Whether an input raises the target."), "COL=+|-|0")
    ] = None,
    order: Annotated[
        str | None, option("--order", say("The target's levels, from low to high."), "LOW,...,HIGH")
    ] = None,
    no_outburst: Annotated[
        str | None, option("--no-outburst", say("The level that means no outburst, such as I."), "LEVEL")
    ] = None,
    seed: Seed = 0,
) -> "FitOptions":
    from outburst.workflows.options import FitOptions

    return FitOptions(
        target, listed(columns), pairs("--direction", directions), listed(order), no_outburst, seed
    )


def _site(
    rules: Annotated[Path | None, option("--rules", say("The mine's own approved limits."), "FILE")] = None,
    face_type: Annotated[
        Literal["heading", "longwall", "uncovering"] | None,
        option("--face-type", say("The kind of face, for rows that do not state it.")),
    ] = None,
    wet: Annotated[
        bool | None, option("--wet/--dry", say("The samples, for rows that do not state it."))
    ] = None,
    structural_zone: Annotated[
        bool | None,
        option("--structural-zone/--no-structural-zone", say("The ground, for rows that do not state it.")),
    ] = None,
    precursors: Annotated[bool, option("--precursors", say("Precursors were seen at these faces."))] = False,
    seam: Annotated[
        str | None, option("--seam", say("The seam, for rows that do not state it."), "NAME")
    ] = None,
    r_method: Annotated[bool, option("--r-method", say("Apply the R index as well."))] = False,
    by_face: Annotated[
        bool | None,
        option(
            "--by-face/--by-row",
            say("Judge each face and date by its worst reading; the default for sheets with holes."),
        ),
    ] = None,
) -> "Site":
    from outburst.assessment.site import Site
    from outburst.rules import load_rules

    return Site(
        load_rules(rules), face_type, wet, structural_zone, precursors, seam, r_method, by_face, rules
    )


READING: "ReadOptions" = group(_reading)
FITTING: "FitOptions" = group(_fitting)
SITE: "Site" = group(_site)

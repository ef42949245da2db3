"""The report of a regional check, to sign."""

from functools import partial

import numpy as np

from outburst.assessment.warning import WARNINGS as COLOURS
from outburst.language import Setting, Text, say
from outburst.regions.conclusion import RegionalCheck, Unit
from outburst.regions.entries import outburst_entries
from outburst.regions.plan import event_labels, point_names, point_values
from outburst.report.assessing import (
    ADVICE,
    CONFIRM,
    MOST_ROWS,
    SIGNING,
    accounting_blocks,
    forecast_columns,
    origin_section,
    reasons_of,
)
from outburst.report.document import (
    Block,
    Bullets,
    Document,
    Facts,
    Figure,
    Grid,
    Lines,
    Paragraph,
    Section,
    Tone,
)
from outburst.report.region_charts import plan_chart, trend_chart
from outburst.report.wording import VERDICTS, WARNINGS, findings_section, percent
from outburst.rules.regional import REGIONAL
from outburst.rules.verdicts import BELOW_LIMITS
from outburst.rules.verdicts import VERDICTS as VERDICT_NAMES
from outburst.rules.wording import describe_states, reading_name, reading_unit

MOST_PLANS = 12
UNTESTED = say("Ground without a point is untested, and has not passed. Only failed ground is outlined.")
_OWED = say("A unit below the limits still needs verifying at the face (Art. 73).")
_BY_HAND = [
    say("The drainage holes are laid out as designed (Art. 71)."),
    say("The points lie where drainage is weakest, and where the kind of unit requires them (Art. 72)."),
    say("The unit's boundaries lie where its points are, and this measure is allowed there (Art. 64, 65)."),
]


def region_document(check: RegionalCheck, most_rows: int = MOST_ROWS) -> Document:
    points = check.points
    units = sorted(check.units, key=lambda unit: -unit.severity)
    drained = any(unit.layout != "prediction" for unit in units)
    notes = [Paragraph(text, "note") for text in (_OWED, ADVICE if points.outlook else CONFIRM)]
    if check.register is None:
        notes.insert(0, Paragraph(say("No register of outbursts was given, so none is taken into account.")))
    return Document(
        say("Regional check of {file}", file=points.table.source),
        [_headline(check), *accounting_blocks(points), *notes],
        [
            Section(say("Units, the most dangerous first"), [_units_grid(units, most_rows)]),
            Section(say("Plan"), _plan_blocks(check), in_terminal=False),
            Section(say("Drainage"), _drainage_blocks(units, most_rows)),
            Section(say("Past outbursts"), _outburst_blocks(check, most_rows)),
            Section(say("Gas against depth"), _trend_blocks(check)),
            Section(say("Points, the most dangerous first"), [_points_grid(check, most_rows)]),
            findings_section(check.points.findings),
            _origin(check),
            Section(say("For the signers to confirm"), [Bullets(_BY_HAND)] * drained, in_terminal=False),
            SIGNING,
        ],
        check.points.simulated,
    )


def _headline(check: RegionalCheck) -> Paragraph:
    below, undetermined, danger = np.bincount([unit.verdict for unit in check.units], minlength=3).tolist()
    text: Text = say(
        "Units: {danger} in danger, {undetermined} undetermined, {below} below the limits.",
        danger=danger,
        undetermined=undetermined,
        below=below,
    )
    if check.points.warnings is not None:
        green, amber, red = np.bincount([unit.severity for unit in check.units], minlength=3).tolist()
        values = {"units": text, "red": red, "amber": amber, "green": green}
        text = say("{units} With the model: {red} red, {amber} amber, {green} green.", **values)
    tones: tuple[Tone, ...] = ("green", "amber", "red")
    # A model that cannot warn must not leave a green line over its forecasts.
    mute = check.points.outlook is not None and check.points.warnings is None
    return Paragraph(text, tones[max(mute, *(unit.severity for unit in check.units))])


def _title(unit: Unit) -> Text:
    return " · ".join(filter(None, [unit.name, unit.seam])) or say("All points")


def _units_grid(units: list[Unit], most_rows: int) -> Grid:
    modelled, rows = units[0].warning is not None, []
    for unit in units[:most_rows]:
        lines = [
            say("Met: {requirement}", requirement=each.message)
            if each.met
            else say("▲ Not met: {requirement}", requirement=each.message)
            for each in sorted(unit.requirements, key=lambda each: each.met)
        ]
        if unit.verdict == BELOW_LIMITS:
            lines.insert(0, say("This holds only for {scope}.", scope=unit.coverage.scope))
        layout = describe_states({"layout": (unit.layout,)}) if unit.layout else None
        warning = [WARNINGS[COLOURS[unit.severity]]] * modelled
        rows.append([_title(unit), layout, *warning, VERDICTS[VERDICT_NAMES[unit.verdict]], Lines(lines)])
    headers = [
        say("Unit of evaluation"),
        say("Kind"),
        *[say("Warning")] * modelled,
        say("Verdict"),
        say("Grounds"),
    ]
    return Grid("units", headers, rows, more=len(units) - len(rows))


def _plan_blocks(check: RegionalCheck) -> list[Block]:
    plans = check.plan.seams[:MOST_PLANS]
    if not plans:
        return [Paragraph(say("There is no plan without the points' X and Y."), "note")]
    blocks: list[Block] = []
    for plan in plans:
        caption = say(
            "{seam}To scale. Red circles are the {metres} m around failed points and past outbursts. P "
            "is in MPa and W in m³/t; ≈ marks a derived value.",
            seam=f"{plan.seam}: " if plan.seam else "",
            metres=REGIONAL.radius.metres,
        )
        blocks.append(Figure("plan", caption, partial(plan_chart, check, plan)))
    if left_out := len(check.points.table) - sum(len(plan.points.rows) for plan in plans):
        blocks.append(Paragraph(say("Points that the plan leaves out: {count}.", count=left_out), "amber"))
    if check.plan.x_axis == "north":
        axes = say(
            "X is taken to point north. If it does not, say so with {setting}.", setting=Setting("x_axis")
        )
    else:
        axes = say(
            "X is taken to point east. If it does not, say so with {setting}.", setting=Setting("x_axis")
        )
    return [*blocks, Paragraph(UNTESTED), Paragraph(axes, "note")]


def _drainage_blocks(units: list[Unit], most_rows: int) -> list[Block]:
    sums = [(unit, unit.drainage) for unit in units if unit.drainage]
    columns = {
        "shortest_days": say("Shortest (days)"),
        "longest_days": say("Longest (days)"),
        "original_content": say("Original content"),
        "calculated_residual": say("Calculated residual"),
        "highest_content": say("Highest at a point"),
        "desorbable_gas": say("Desorbable"),
        "desorbable_limit": say("Most desorbable"),
        "target_content": say("Must fall under"),
        "still_to_drain": say("Still to drain (m³)"),
    }
    given = [name for name in columns if any(getattr(each, name) is not None for _, each in sums)]
    if not set(given) - {"highest_content", "target_content"}:
        return []
    rows = [[_title(unit), *(getattr(each, name) for name in given)] for unit, each in sums[:most_rows]]
    note = say(
        "Contents are in m³/t. What is still to drain takes all the unit's coal to be at the higher of the "
        "calculated content and the highest point's. These sums plan the work: only a measurement clears "
        "ground."
    )
    headers = [say("Unit of evaluation"), *(columns[name] for name in given)]
    return [Grid("drainage", headers, rows, more=len(sums) - len(rows)), Paragraph(note, "note")]


def _outburst_blocks(check: RegionalCheck, most_rows: int) -> list[Block]:
    if (register := check.register) is None:
        return []
    entries, labels = outburst_entries(register), event_labels(register, register.events)
    rows = [
        [
            each.row,
            label,
            each.seam,
            each.depth,
            each.dangerous_from_depth,
            each.elevation,
            each.dangerous_from_elevation,
        ]
        for each, label in zip(entries[:most_rows], labels, strict=False)
    ]
    headers = [
        say("Row"),
        say("Outburst"),
        say("Seam"),
        say("Depth (m)"),
        say("Dangerous from depth"),
        say("Elevation (m)"),
        say("Dangerous from elevation"),
    ]
    note = say(
        "In its seam and geological unit, ground is dangerous from {metres} m above an outburst "
        "downwards, until a later effect check clears it ({cited}). The plan does not outline this ground.",
        metres=REGIONAL.above_outburst.metres,
        cited=REGIONAL.above_outburst.cited,
    )
    # A register often gives depth or elevation, and not both.
    given = [at for at in range(len(headers)) if any(row[at] == row[at] != "" for row in rows)]
    headers, rows = [headers[at] for at in given], [[row[at] for at in given] for row in rows]
    return [Grid("outbursts", headers, rows, more=len(entries) - len(rows)), Paragraph(note, "note")]


def _trend_blocks(check: RegionalCheck) -> list[Block]:
    blocks: list[Block] = []
    for found in check.trends[: 2 * MOST_PLANS]:
        trend, unit = found.trend, reading_unit(found.key)
        name = say("{seam}{name}", seam=f"{found.seam}: " if found.seam else "", name=reading_name(found.key))
        depths = [found.first_reached, trend.measured_at(found.limit), trend.reaches(found.limit)]
        first, measured, line = (_depth(each, trend.depths[0]) for each in depths)
        text = say(
            "{name}, {count} points from {top} to {bottom} m deep, changes by {slope} {unit} in 100 m. "
            "Depth at "
            "which {limit} {unit} is first reached: {first} (by a measured point: {measured}; by the "
            "line: {line}).",
            name=name,
            count=len(trend.depths),
            top=float(trend.depths[0]),
            bottom=float(trend.depths[-1]),
            slope=float(f"{100 * trend.slope:.2g}"),
            unit=unit,
            limit=found.limit,
            first=first,
            measured=measured,
            line=line,
        )
        caption = say(
            "{name} against depth, with the line, its {level} range, and the limit dashed.",
            name=name,
            level=percent(trend.confidence),
        )
        blocks += [Paragraph(text), Figure(f"{found.key}-by-depth", caption, partial(trend_chart, found))]
    note = say(
        "The first depth is the shallower of a measured point's and the upper range's. A trend clears no "
        "ground, and says nothing beyond the depths sampled."
    )
    return [*blocks, Paragraph(note, "note")] if blocks else []


def _depth(depth: float | None, shallowest: float) -> Text:
    if depth is None:
        return say("not at these depths")
    metres = int(depth)
    return say("{depth} m or less", depth=metres) if depth <= shallowest else f"{metres} m"


def _points_grid(check: RegionalCheck, most_rows: int) -> Grid:
    points = check.points
    table, shown = points.table, points.worst_first()[:most_rows]
    names, units = point_names(table), np.zeros(len(table), dtype=np.int64)
    for number, unit in enumerate(check.units):
        units[unit.rows] = number
    columns: list[tuple[Text, list[object]]] = [
        (say("Row"), table.rows[shown].tolist()),
        (say("Point"), [names[row] for row in shown]),
    ]
    if len(check.units) > 1:
        columns.append((say("Unit of evaluation"), [_title(check.units[number]) for number in units[shown]]))
    located = [column for key in ("coordinate_x", "coordinate_y", "depth") if (column := table.find(key))]
    columns += [(column.header, column.text.gather(shown).to_list()) for column in located]
    columns.append((say("Gas readings"), [*point_values(points, shown)]))
    if points.warnings is not None:
        columns.append((say("Warning"), [WARNINGS[COLOURS[code]] for code in points.warnings[shown]]))
    columns.append((say("Verdict"), [VERDICTS[VERDICT_NAMES[code]] for code in points.verdicts.codes[shown]]))
    columns += [(title, [*cells]) for title, cells in forecast_columns(points, shown.tolist())[:1]]
    columns.append((say("Reasons"), [Lines(reasons_of(points, row, "face_test_owed")) for row in shown]))
    headers, cells = zip(*columns, strict=True)
    return Grid("points", headers, list(zip(*cells, strict=True)), more=len(table) - len(shown))


def _origin(check: RegionalCheck) -> Section:
    section = origin_section(check.points)
    more: list[tuple[Text, object]] = [(say("Drainage standard"), REGIONAL.drainage_source)]
    if check.register:
        more += [
            (say("Register of outbursts"), check.register.table.source),
            ("SHA-256", check.register.table.sha256),
        ]
    return Section(section.title, [*section.blocks, Facts(more)], in_terminal=False)

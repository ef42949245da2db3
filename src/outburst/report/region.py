"""The report of a regional check, to sign."""

from functools import partial

import numpy as np

from outburst.assessment.warning import WARNINGS as COLOURS
from outburst.language import Text, say
from outburst.regions.assumptions import for_the_signers, stated_by_the_user, taken_for_granted
from outburst.regions.conclusion import ConcludedRegion, Unit
from outburst.regions.entries import outburst_entry
from outburst.regions.plan import point_names, point_values
from outburst.report.assessing import (
    ADVICE,
    CONFIRM,
    MOST_ROWS,
    accounting_blocks,
    forecast_columns,
    origin_section,
    reasons_of,
)
from outburst.report.document import (
    MARKS,
    Block,
    Bullets,
    Document,
    Facts,
    Figure,
    Grid,
    Lines,
    Paragraph,
    Section,
    Signatures,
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


def region_document(region: ConcludedRegion, most_rows: int = MOST_ROWS) -> Document:
    points = region.points
    units = sorted(region.units, key=lambda unit: -unit.severity)
    notes = [Paragraph(text, "note") for text in (_OWED, ADVICE if points.outlook else CONFIRM)]
    return Document(
        say("Regional check of {file}", file=points.table.source),
        [_headline(region), *accounting_blocks(points), *notes],
        [
            Section(say("What this rests on, besides the sheet"), _assumption_blocks(region)),
            Section(say("Units, the most dangerous first"), [_units_grid(units, most_rows)]),
            Section(say("Plan"), _plan_blocks(region), in_terminal=False),
            Section(say("Drainage"), _drainage_blocks(units, most_rows)),
            Section(say("Past outbursts"), _outburst_blocks(region, most_rows)),
            Section(say("Gas against depth"), _trend_blocks(region)),
            Section(say("Points, the most dangerous first"), [_points_grid(region, most_rows)]),
            findings_section(points.findings),
            _origin(region),
            Section(say("For the signers to confirm"), [Bullets(for_the_signers(region))]),
            _signing(region),
        ],
        points.simulated,
    )


def _assumption_blocks(region: ConcludedRegion) -> list[Block]:
    stated = [say("Stated by you: {statement}", statement=each) for each in stated_by_the_user(region)]
    lines = [*stated, *taken_for_granted(region)]
    return [Bullets(lines)] if lines else []


def _signing(region: ConcludedRegion) -> Section:
    """A prediction and an effect check have different approvers, and one sheet may hold both."""
    approvals = dict.fromkeys(unit.approval for unit in region.units)
    approvers = [say("{post} ({cited})", post=each.title, cited=each.cited) for each in approvals]
    roles = [say("Measured by"), say("Checked by"), *approvers, say("Date")]
    # The signatures may be pages away from the conclusion, so what was stated stands here again.
    return Section(say("Signatures"), [*_assumption_blocks(region), Signatures(roles)], in_terminal=False)


def _headline(region: ConcludedRegion) -> Paragraph:
    below, undetermined, danger = np.bincount([unit.verdict for unit in region.units], minlength=3).tolist()
    text: Text = say(
        "Units: {danger} in danger, {undetermined} undetermined, {below} below the limits.",
        danger=danger,
        undetermined=undetermined,
        below=below,
    )
    if region.points.warnings is not None:
        green, amber, red = np.bincount([unit.severity for unit in region.units], minlength=3).tolist()
        values = {"units": text, "red": red, "amber": amber, "green": green}
        text = say("{units} With the model: {red} red, {amber} amber, {green} green.", **values)
    tones: tuple[Tone, ...] = ("green", "amber", "red")
    # A model that cannot warn must not leave a green line over its forecasts.
    mute = region.points.outlook is not None and region.points.warnings is None
    return Paragraph(text, tones[max(mute, *(unit.severity for unit in region.units))])


def _title(unit: Unit) -> Text:
    return " · ".join(filter(None, [unit.name, unit.seam])) or say("All points")


def _units_grid(units: list[Unit], most_rows: int) -> Grid:
    shown = units[:most_rows]
    columns: list[tuple[Text, list[object]]] = [
        (say("Unit of evaluation"), [_title(unit) for unit in shown]),
        (say("Kind"), [unit.layout and describe_states({"layout": (unit.layout,)}) for unit in shown]),
    ]
    if shown[0].warning is not None:
        columns.append((say("Warning"), [WARNINGS[COLOURS[unit.severity]] for unit in shown]))
    columns.append((say("Verdict"), [VERDICTS[VERDICT_NAMES[unit.verdict]] for unit in shown]))
    columns.append((say("Grounds"), [Lines(_grounds(unit)) for unit in shown]))
    return _grid("units", columns, len(units) - len(shown))


def _grid(name: str, columns: list[tuple[Text, list[object]]], more: int) -> Grid:
    headers, cells = zip(*columns, strict=True)
    return Grid(name, headers, list(zip(*cells, strict=True)), more=more)


def _grounds(unit: Unit) -> list[Text]:
    """What fails comes first."""
    lines: list[Text] = []
    if unit.verdict == BELOW_LIMITS:
        lines.append(say("This holds only for {scope}.", scope=unit.coverage.scope))
    for each in sorted(unit.requirements, key=lambda each: -each.verdict):
        if each.met:
            lines.append(say("Met: {requirement}", requirement=each.message))
        else:
            mark = MARKS["red" if each.forbids else "amber"]
            lines.append(say("{mark} Not met: {requirement}", mark=mark, requirement=each.message))
    if unit.first_day:
        days = " ~ ".join(map(str, sorted({unit.first_day, unit.last_day or unit.first_day})))
        lines.append(say("Measured: {days}.", days=days))
    if unit.stretches:
        lines.append(say("Stretches of faces: {stretches}.", stretches=unit.stretches))
    return lines


def _plan_blocks(region: ConcludedRegion) -> list[Block]:
    plans = region.plan.seams[:MOST_PLANS]
    if not plans:
        return [Paragraph(say("There is no plan without the points' X and Y."), "note")]
    blocks: list[Block] = []
    for plan in plans:
        caption = say(
            "{seam}To scale. Red circles are the {metres} m around failed points and past outbursts. P "
            "is in MPa and W in m³/t; ≈ marks a derived value. The table of points has every reading.",
            seam=f"{plan.seam}: " if plan.seam else "",
            metres=REGIONAL.radius.metres,
        )
        blocks.append(Figure("plan", caption, partial(plan_chart, region, plan)))
    if left_out := len(region.points.table) - sum(len(plan.points.rows) for plan in plans):
        blocks.append(Paragraph(say("Points that the plan leaves out: {count}.", count=left_out), "amber"))
    return [*blocks, Paragraph(UNTESTED)]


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


def _outburst_blocks(region: ConcludedRegion, most_rows: int) -> list[Block]:
    events = region.register.events if region.register else []
    if not events:
        return []
    shown = events[:most_rows]
    entries = list(map(outburst_entry, shown))
    columns: list[tuple[Text, list[object]]] = [
        (say("Recorded in"), [each.where for each in shown]),
        (say("Outburst"), [each.label for each in shown]),
        (say("Where it was"), [each.place for each in shown]),
        (say("Seam"), [each.seam for each in shown]),
        (say("Depth (m)"), [each.depth for each in entries]),
        (say("Dangerous from depth"), [each.dangerous_from_depth for each in entries]),
        (say("Elevation (m)"), [each.elevation for each in entries]),
        (say("Dangerous from elevation"), [each.dangerous_from_elevation for each in entries]),
    ]
    # A register often gives depth or elevation, and not both.
    filled = [(header, cells) for header, cells in columns if any(map(_is_filled, cells))]
    note = say(
        "In its seam and geological unit, undrained ground is dangerous from {metres} m above an outburst "
        "downwards ({cited}). The plan does not outline this ground. Drained ground fails within {radius} m, "
        "until a later effect check clears it.",
        metres=REGIONAL.above_outburst.metres,
        cited=REGIONAL.above_outburst.cited,
        radius=REGIONAL.outburst_radius.metres,
    )
    return [_grid("outbursts", filled, len(events) - len(shown)), Paragraph(note, "note")]


def _is_filled(cell: object) -> bool:
    return not np.isnan(cell) if isinstance(cell, float) else bool(cell)


def _trend_blocks(region: ConcludedRegion) -> list[Block]:
    blocks: list[Block] = []
    for found in region.trends[: 2 * MOST_PLANS]:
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


def _points_grid(region: ConcludedRegion, most_rows: int) -> Grid:
    points = region.points
    table, shown = points.table, points.worst_first(most_rows)
    names, units = point_names(table), np.zeros(len(table), dtype=np.int64)
    for number, unit in enumerate(region.units):
        units[unit.rows] = number
    columns: list[tuple[Text, list[object]]] = [
        (say("Row"), table.rows[shown].tolist()),
        (say("Point"), [names[row] for row in shown]),
    ]
    if len(region.units) > 1:
        columns.append((say("Unit of evaluation"), [_title(region.units[number]) for number in units[shown]]))
    located = [column for key in ("coordinate_x", "coordinate_y", "depth") if (column := table.find(key))]
    columns += [(column.header, column.text.gather(shown).to_list()) for column in located]
    columns.append((say("Gas readings"), [*point_values(points, shown)]))
    if points.warnings is not None:
        columns.append((say("Warning"), [WARNINGS[COLOURS[code]] for code in points.warnings[shown]]))
    columns.append((say("Verdict"), [VERDICTS[VERDICT_NAMES[code]] for code in points.verdicts.codes[shown]]))
    columns += [(title, [*cells]) for title, cells in forecast_columns(points, shown.tolist())[:1]]
    columns.append((say("Reasons"), [Lines(reasons_of(points, row, "face_test_owed")) for row in shown]))
    return _grid("points", columns, len(table) - len(shown))


def _origin(region: ConcludedRegion) -> Section:
    section = origin_section(region.points)
    more: list[tuple[Text, object]] = [(say("Drainage standard"), REGIONAL.drainage_source)]
    for file in region.register.files if region.register else ():
        more += [(say("Register of outbursts"), file.name), ("SHA-256", file.sha256)]
    return Section(section.title, [*section.blocks, Facts(more)], in_terminal=False)

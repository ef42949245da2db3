"""The results of ``check`` and ``predict``."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from outburst.arrays import Ints
from outburst.assessment.accounting.questions import in_brief
from outburst.assessment.alarm import threshold_name
from outburst.assessment.assess import Assessment
from outburst.assessment.outlook import Outlook
from outburst.assessment.reasons import Reason
from outburst.assessment.warning import WARNINGS as COLOURS
from outburst.errors import InputError
from outburst.language import Text, say, show, show_reading
from outburst.reading import Column
from outburst.reading.dates import parse_times
from outburst.reading.places import SHEET
from outburst.report.document import (
    TERMINAL_ROWS,
    Block,
    Document,
    Grid,
    Lines,
    Paragraph,
    Ranked,
    Section,
    Signatures,
    Tone,
)
from outburst.report.to_read import to_read_blocks
from outburst.report.wording import (
    VERDICTS,
    WARNINGS,
    findings_section,
    percent,
    provenance_section,
    row_count,
)
from outburst.rules.book import Criterion
from outburst.rules.margins import Margin
from outburst.rules.verdicts import VERDICTS as VERDICT_NAMES
from outburst.rules.wording import citation, describe, reading_name, reading_unit

if TYPE_CHECKING:
    from outburst.workflows.ledger import LedgerOfFiles

MOST_ROWS = 3000
MOST_NUMBERS, MOST_QUOTES = 3, 10
ADVICE = say("A forecast is advice. It can raise a warning, and never clears a face: the regulation decides.")
CONFIRM = say("Confirm the limits against the edition in force and your mine's approved values.")
SIGNING = Section(
    say("Signatures"),
    [Signatures([say("Measured by"), say("Checked by"), say("Chief engineer"), say("Date")])],
)


def assessment_document(
    assessment: Assessment, more: Sequence[Section] = (), brief: bool = False
) -> Document:
    """In ``brief``, the rows of one test are one entry."""
    return Document(
        say("Forecast for {file}", file=assessment.table.source)
        if assessment.outlook
        else say("Statutory check of {file}", file=assessment.table.source),
        [*summary(assessment), Paragraph(ADVICE if assessment.outlook else CONFIRM, "note")],
        [
            Section(say("Rows, the most dangerous first"), [rows_grid(assessment, brief)]),
            *more,
            findings_section(assessment.findings),
            origin_section(assessment),
            SIGNING,
        ],
        assessment.simulated,
    )


def summary(assessment: Assessment) -> list[Block]:
    total, blocks = row_count(len(assessment.table)), []
    if assessment.warnings is not None:
        green, amber, red = np.bincount(assessment.warnings, minlength=3).tolist()
        text = say(
            "Warnings on {total}: {red} red, {amber} amber, {green} green.",
            total=total,
            red=red,
            amber=amber,
            green=green,
        )
        blocks.append(Paragraph(text, _tone(red, amber)))
    below, undetermined, danger = np.bincount(assessment.verdicts.codes, minlength=3).tolist()
    text = say(
        "Statutory verdicts on {total}: {danger} in danger, {undetermined} undetermined, {below} below "
        "the limits.",
        total=total,
        danger=danger,
        undetermined=undetermined,
        below=below,
    )
    # A model that cannot warn must not leave a green line over its forecasts.
    mute = assessment.outlook is not None and assessment.warnings is None
    blocks.append(Paragraph(text, "plain" if blocks else _tone(danger, undetermined or mute)))
    if assessment.outlook:
        blocks += [
            Paragraph(each.message, "amber") for each in assessment.outlook.model.cautions if each.bars_green
        ]
    return [*blocks, *accounting_blocks(assessment)]


def accounting_blocks(assessment: "Assessment | LedgerOfFiles") -> list[Block]:
    """What a verdict leaves out stands beside it."""
    blocks: list[Block] = []
    if assessment.set_aside:
        blocks.append(
            Paragraph(say("Set aside on your word: {items}.", items=in_brief(assessment.set_aside)), "amber")
        )
    return [*blocks, *to_read_blocks(assessment.to_read)]


def origin_section(assessment: Assessment) -> Section:
    return provenance_section([assessment.table], *origin_facts(assessment))


def origin_facts(assessment: Assessment) -> list[tuple[Text, object]]:
    rules, outlook = assessment.site.rules, assessment.outlook
    facts: list[tuple[Text, object]] = [(say("Rules"), f"{rules.source} {rules.edition}")]
    if rules.approved_by:
        facts.append((say("Mine's limits approved by"), rules.approved_by))
    if outlook:
        card = outlook.model.card
        facts.append((say("Model"), f"{outlook.model.id} ({card.provenance.method})"))
        facts.append((say("Certified monotone"), say("yes") if card.certified else say("no")))
        facts += [(say("Caution"), each.message) for each in outlook.model.cautions if not each.bars_green]
        if card.target.about_outbursts:
            facts.append((say("Alarm threshold"), threshold_name(card.target, outlook.threshold)))
    return facts


def rows_grid(assessment: Assessment, brief: bool = False) -> Grid:
    table, entries = assessment.table, _entries(assessment, brief)
    shown = np.array([rows[0] for rows in entries], dtype=np.int64)
    columns = _naming_columns(assessment, entries, shown)
    if assessment.warnings is not None:
        columns.append((say("Warning"), [WARNINGS[COLOURS[code]] for code in assessment.warnings[shown]]))
    columns.append(
        (say("Verdict"), [VERDICTS[VERDICT_NAMES[code]] for code in assessment.verdicts.codes[shown]])
    )
    if assessment.outlook:
        columns += forecast_columns(assessment, shown.tolist())
        columns.append((say("Reasons"), [Lines(reasons_of(assessment, rows)) for rows in entries]))
    else:
        readings = [Lines(_against_limits(assessment, rows), own=True) for rows in entries]
        notes = [Lines(reasons_of(assessment, rows, "limit_reached")) for rows in entries]
        columns += [(say("Readings against their limits"), readings), (say("Notes"), notes)]
    if assessment.derived.values:
        columns.append(
            (say("Derived, not measured"), [Lines(derived_lines(assessment, row), own=True) for row in shown])
        )
    headers, cells = zip(*columns, strict=True)
    aside = [(say("What was set aside"), in_brief(assessment.set_aside))] if assessment.set_aside else []
    rows = list(zip(*cells, strict=True))
    covered, caption = sum(map(len, entries)), None
    if assessment.outlook and covered > len(entries):
        caption = say("Rows that are judged together show the forecast of the gravest.")
    return Grid("rows", headers, rows, caption, len(table) - covered, aside)


def _naming_columns(
    assessment: Assessment, entries: Sequence[Ints], shown: Ints
) -> list[tuple[Text, Sequence[object]]]:
    """Each entry's row numbers, sheet, face and date."""
    table = assessment.table
    columns: list[tuple[Text, Sequence[object]]] = [
        (say("Row"), [_numbers(table.rows[rows]) for rows in entries])
    ]
    if table.has_several_sheets:
        columns.append((say("Sheet"), [table.origin(row).sheet for row in shown.tolist()]))
    names = [column for key in ("face", "date") for column in table.find_all(key)[:1]]
    return columns + [(column.header, _names(column, shown)) for column in names]


def _entries(assessment: Assessment, brief: bool) -> Sequence[Ints]:
    """The rows of each entry, the gravest first. One entry never mixes verdicts, warnings or sheets."""
    faces, places = assessment.evidence.faces, assessment.table.places
    if not brief or faces is None:
        return list(assessment.worst_first(TERMINAL_ROWS if brief else MOST_ROWS)[:, None])
    order = assessment.worst_first()
    shared = [
        faces,
        assessment.verdicts.codes,
        assessment.severity,
        *([places.homes // SHEET] if places else []),
    ]
    keys = np.ravel_multi_index(shared, [each.max() + 1 for each in shared])[order]
    firsts = np.sort(np.unique(keys, return_index=True)[1])[:TERMINAL_ROWS]
    return [order[keys == key] for key in keys[firsts]]


def _numbers(rows: Ints) -> object:
    first, last = int(rows.min()), int(rows.max())
    if len(rows) == last - first + 1:
        return first if first == last else f"{first}–{last}"
    return [*np.sort(rows)[:MOST_NUMBERS].tolist(), *["…"] * (len(rows) > MOST_NUMBERS)]


def _names(column: Column, rows: Ints) -> Sequence[object]:
    cells = column.text.gather(rows)
    if column.key != "date":
        return cells.to_list()
    try:
        times = parse_times(cells)
    except InputError:  # Either order of day and month fits, and only the sorting depends on it.
        times = parse_times(cells, day_first=True)
    return [
        cell and Ranked(cell, time) for cell, time in zip(cells, times.astype(np.int64).tolist(), strict=True)
    ]


def forecast_columns(assessment: Assessment, rows: list[int]) -> list[tuple[Text, Sequence[object]]]:
    outlook = assessment.outlook
    if outlook is None:
        return []
    forecast, target = outlook.forecast, outlook.model.card.target
    estimate, lower, upper = (
        [target.labels[int(value)] if target.labels else _amount(value) for value in values[rows].tolist()]
        for values in (forecast.estimate, forecast.lower, forecast.upper)
    )
    spans = [
        Ranked(say("{low} to {high}", low=low, high=high), rank)
        for low, high, rank in zip(lower, upper, forecast.upper[rows].tolist(), strict=True)
    ]
    forecasts = list(map(Ranked, estimate, forecast.estimate[rows].tolist())) if target.labels else estimate
    columns: list[tuple[Text, Sequence[object]]] = [
        (say("Forecast ({unit})", unit=target.unit) if target.unit else say("Forecast"), forecasts),
        (say("{level} range", level=percent(outlook.model.confidence)), spans),
    ]
    if target.quiet and not target.labels:
        columns.append((say("If it bursts, and 90% range ({unit})", unit=target.unit), _sizes(outlook, rows)))
    if outlook.signal:
        title = say("Chance of {event}", event=threshold_name(target, outlook.threshold))
        columns.append((title, [percent(chance) for chance in outlook.signal.chance[rows].tolist()]))
    if shares := assessment.probabilities:
        columns.append(
            (
                say("Probabilities"),
                [[f"{name} {percent(shares[name][row])}" for name in shares] for row in rows],
            )
        )
    return columns


def _sizes(outlook: Outlook, rows: list[int]) -> list[Text]:
    if outlook.if_outburst is None:
        return [say("Too few past outbursts to say")] * len(rows)
    return [
        say("{size} ({low} to {high})", size=_amount(size), low=_amount(low), high=_amount(high))
        for size, low, high in outlook.if_outburst[rows].tolist()
    ]


def reasons_of(assessment: Assessment, rows: int | Ints, leaving_out: str = "") -> list[Text]:
    """The reasons of one row, or of several that are shown as one."""
    reasons = (reason for reason in assessment.reasons if reason.code != leaving_out)
    return [message for reason in reasons for message in _wordings(reason, np.atleast_1d(rows))]


def _wordings(reason: Reason, rows: Ints) -> Iterator[Text]:
    rows = rows[reason.rows[rows]]
    if reason.quoted is None or len(rows) < 2:
        rows = rows[:1]
    else:
        rows = rows[np.unique(reason.quoted[rows], return_index=True)[1]]
    yield from (reason.at(row).message for row in rows[:MOST_QUOTES])
    if len(rows) > MOST_QUOTES:
        yield say("… and {count} more notes.", count=len(rows) - MOST_QUOTES)


def derived_lines(assessment: Assessment, row: int) -> list[Text]:
    return [
        say("{name} {value} {unit}", name=reading_name(key), value=float(values[row]), unit=reading_unit(key))
        for key, values in assessment.derived.values.items()
        if not np.isnan(values[row])
    ]


def limits_grid(assessment: Assessment, row: int) -> Grid:
    """One row's readings against their limits."""
    states = {
        "reached": VERDICTS["danger"],
        "open": VERDICTS["undetermined"],
        "below": VERDICTS["below_limits"],
    }
    rows = []
    for margin in assessment.margins:
        if margin.rows[row]:
            each = margin.comparison
            numbers = (
                [float(values[row]) for values in (each.value, each.limit, each.margin)]
                if each
                else [None] * 3
            )
            key = each.key if each else "precursors"
            # One reading can have two limits, which differ by their circumstances.
            only = describe(Criterion("", when=margin.rule.criterion.when)) if each else []
            name = reading_name(key)
            name = say("{name} (limit if {only})", name=name, only=only) if only else name
            rows.append([states[margin.state], name, *numbers, reading_unit(key), citation(margin.rule)])
    headers = [
        say("Verdict"),
        say("Indicator"),
        say("Value"),
        say("Limit"),
        say("Margin"),
        say("Unit"),
        say("Article"),
    ]
    return Grid("limits", headers, rows)


def _against_limits(assessment: Assessment, rows: Ints) -> list[object]:
    """A comparison that several articles make is given once."""
    alike: dict[object, list[tuple[Margin, int]]] = {}
    for margin in assessment.margins:
        if len(held := rows[margin.rows[rows]]):
            each, row = margin.comparison, held[0]
            same = (each.key, each.value[row], each.limit[row]) if each else margin.rule.criterion.id
            alike.setdefault((margin.state, same), []).append((margin, row))
    return [_against_limit(*found[0], [citation(it.rule) for it, _ in found]) for found in alike.values()]


def _against_limit(margin: Margin, row: int, cited: list[Text]) -> object:
    comparison = margin.comparison
    mark = {"reached": "■ ", "open": "▲ ", "below": ""}[margin.state]
    if comparison is None:
        return say(
            "{mark}{criterion} ({cited})", mark=mark, criterion=describe(margin.rule.criterion), cited=cited
        )
    unit = reading_unit(comparison.key)
    return say(
        "{mark}{name} {value}, limit {limit}, margin {margin} ({cited})",
        mark=mark,
        name=reading_name(comparison.key),
        value=f"{show_reading(comparison.value[row], comparison.limit[row])} {unit}".replace(
            "nan", "?"
        ).strip(),
        limit=float(comparison.limit[row]),
        margin=show(float(comparison.margin[row])),
        cited=cited,
    )


def _amount(value: float) -> float:
    """Three significant digits are more than any forecast here can claim."""
    return float(f"{value:.3g}")


def _tone(worst: int, doubtful: int) -> Tone:
    return "red" if worst else "amber" if doubtful else "green"

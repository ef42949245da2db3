"""The result of ``watch``."""

from functools import partial

from outburst import __version__
from outburst.language import Setting, Text, say
from outburst.report.document import Block, Document, Facts, Figure, Grid, Lines, Paragraph, Section
from outburst.report.sensor_events import TONES, badge, details, when
from outburst.report.series_chart import NAMES, series_chart
from outburst.report.wording import findings_section
from outburst.sensors.exports.account import SensorQuestion, first_names
from outburst.sensors.monitoring.events import KINDS, Event
from outburst.workflows.watch import Watch

MOST_EVENTS = 2000
MOST_CHARTS = MOST_QUESTIONS = 12
AID = say(
    "This is an aid beside the mine's certified monitoring system. It cuts no power, and replaces no alarm."
)
_BASES = {
    "stated": say("as stated"),
    "rules": say("from the rule file"),
    "name": say("from its name"),
    "unknown": say("assumed"),
}


def watch_document(result: Watch) -> Document:
    export = result.export
    origin: list[tuple[Text, object]] = [
        (say("Input"), f"{export.source} [{export.sheet}]" if export.sheet else export.source),
        ("SHA-256", export.sha256),
        (say("Rules"), result.options.rules.citation),
        *([(say("Model"), result.face.model.id)] if result.face else []),
        (say("Program"), f"outburst {__version__}"),
    ]
    in_headline = [question for question, _ in export.questions[:MOST_QUESTIONS]]
    return Document(
        say("Methane in {file}", file=export.source),
        [*_conclusion(result, in_headline), Paragraph(AID, "note")],
        [
            Section(say("Sensors"), [_sensors_grid(result), *_figures(result)]),
            Section(say("Events, the latest first"), [_events_grid(result)] if result.notices else []),
            findings_section([finding for finding in result.findings if finding not in in_headline]),
            Section(say("Provenance"), [Facts(origin)], in_terminal=False),
        ],
        result.simulated,
    )


def _conclusion(result: Watch, questions: list[SensorQuestion]) -> list[Block]:
    """The counts never stand alone: the same paragraph says what they cover, and what is still open."""
    summaries, export = result.summaries, result.export
    counts = {kind: sum(each["episodes"][kind] for each in summaries.values()) for kind in KINDS}
    unplaced = [name for name, each in summaries.items() if each["place_unknown"]]
    totals = say(
        "Alarms: {alarm}. Power cuts: {power_cut}. Trend warnings: {trend}. Silences: {silent}.", **counts
    )
    if open_count := len(export.questions) + len(unplaced):
        totals = say(
            "{totals} Open questions that may hide an alarm: {count}.", totals=totals, count=open_count
        )
    headline = say("{first} {second}", first=totals, second=export.account.coverage(list(summaries)))
    tone = next((TONES[kind] for kind in KINDS if counts[kind]), "amber" if open_count else "plain")
    blocks: list[Block] = [Paragraph(headline, tone)]
    for name, each in summaries.items():
        if kinds := [kind for kind in KINDS if kind in each["standing"]]:
            standing = say(
                "{sensor}, at the end of the file: {events}.",
                sensor=name,
                events=[NAMES[kind] for kind in kinds],
            )
            blocks.append(Paragraph(standing, TONES[kinds[0]]))
    if unplaced:
        question = say(
            "Place unknown: {sensors}. The limit of a stricter place, where the sensor may hang, "
            "was reached. Give each sensor's place with {setting}.",
            sensors=first_names(unplaced),
            setting=Setting("place"),
        )
        blocks.append(Paragraph(question, "amber"))
    return [*blocks, *(Paragraph(say("{question}", question=each), "amber") for each in questions)]


def _sensors_grid(result: Watch) -> Grid:
    headers = [
        say("Sensor"),
        say("Place"),
        say("Limits (%): alarm, cut, restore"),
        say("Readings"),
        say("Highest (% CH4)"),
    ]
    rows = []
    for name, each in result.summaries.items():
        limits, basis, _ = result.export.placements[name]
        place = say("{place} ({basis})", place=limits.name, basis=_BASES[basis])
        figures = " / ".join(f"{limit:g}" if limit else "–" for limit in list(each["limits"].values())[1:])
        rows.append([name, place, figures, each["readings"], each["highest"], *each["episodes"].values()])
    return Grid("sensors", [*headers, *NAMES.values()], rows)


def _figures(result: Watch) -> list[Block]:
    export, summaries, blocks = result.export, result.summaries, list[Block]()
    names = sorted(
        summaries,
        key=lambda name: (
            not summaries[name]["episodes"]["alarm"],
            -(summaries[name]["highest"] or 0) / summaries[name]["limits"]["alarm"],
        ),
    )
    for place, name in enumerate(names[:MOST_CHARTS], 1):
        events = [event for sensor, event, _ in result.notices if sensor == name and isinstance(event, Event)]
        caption = say(
            "{sensor}: readings and limits, the chance of an alarm within ten minutes, and episodes. A ring "
            "marks a spike that looks like a calibration.",
            sensor=name,
        )
        drawn = (export.channels[name], result.chances[name], events, export.placements[name].limits)
        blocks.append(
            Figure(f"series-{place}", caption, partial(series_chart, *drawn, export.dated, export.end))
        )
    if len(names) > MOST_CHARTS:
        note = say("The {count} sensors with the highest readings are drawn.", count=MOST_CHARTS)
        blocks.append(Paragraph(note, "note"))
    return blocks


def _events_grid(result: Watch) -> Grid:
    rows, gaps = [], dict[str, float | None]()
    for notice in result.notices[: -MOST_EVENTS - 1 : -1]:
        sensor, event, _ = notice
        if isinstance(event, Event) and event.cause == "stopped":
            # A stop is reported before its length is known. A replay knows it.
            if event.kind == "silent_end":
                gaps[sensor] = event.minutes
            else:
                unheard = (result.export.end - int(result.export.channels[sensor].times[-1])) / 60_000
                event = event._replace(minutes=gaps.pop(sensor, unheard))
        rows.append([when(notice), event.row, sensor, badge(event), Lines(details(event), own=True)])
    headers = [say("Time"), say("Row"), say("Sensor"), say("Event"), say("Details")]
    return Grid("events", headers, rows, more=len(result.notices) - len(rows))

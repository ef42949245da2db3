"""A face's warning for people: its signs, its chart, and the forecast with what it was made from."""

from collections.abc import Mapping, Sequence
from functools import partial

from outburst.assessment.derived import DRAINED
from outburst.cycles.lines import FaceState
from outburst.cycles.naming import face_title
from outburst.language import Text, say
from outburst.model.schema import Input
from outburst.report.document import Block, Figure, Grid, Lines, Paragraph, Section
from outburst.report.warning_chart import MOST_TESTS, warning_chart
from outburst.report.wording import WARNINGS, percent
from outburst.warning.forecasts import FaceForecast, takes_residual
from outburst.warning.inputs import KnownValue
from outburst.warning.results import age_in_days
from outburst.warning.signs import OUR_THRESHOLDS
from outburst.warning.warner import FaceWarning, Warner

NO_DECISION = say("A warning changes no decision, and never clears a face.")
_ORIGINS = {
    "set_up": say("Set-up"),
    "regional_check": say("Regional check"),
    "test": say("Latest test"),
    "sensor": say("Sensor"),
}


def warning_blocks(warner: Warner, face: FaceState, warning: FaceWarning) -> list[Block]:
    blocks: list[Block] = [Paragraph(each.message, each.colour) for each in warning.signs]
    blocks = blocks or [Paragraph(say("The records show no sign. That does not clear the face."), "note")]
    if face.lines:
        blocks.append(warning_figure(warner, face, warning))
    if warning.forecast:
        blocks += _forecast_blocks(warning.forecast)
    return blocks


def warning_figure(warner: Warner, face: FaceState, warning: FaceWarning) -> Figure:
    caption = say(
        "The latest {count} tests against their limits (dashed); a diamond is an effect check. A sensor's "
        "point is its highest reading since the test before. Each forecast is from what was known at its "
        "test.",
        count=min(len(face.lines), MOST_TESTS),
    )
    return Figure("strip-chart", caption, partial(warning_chart, warner, face, warning))


def signs_section(warnings: Mapping[FaceState, FaceWarning], most_rows: int) -> Section:
    """The faces that have any, the worst first."""
    signed = [(face, each) for face, each in warnings.items() if each.signs]
    signed.sort(key=lambda pair: ("red", "amber", "note").index(pair[1].signs[0].colour))
    rows = [
        [
            face_title(face.name),
            WARNINGS.get(each.signs[0].colour),
            Lines([one.message for one in each.signs], own=True),
        ]
        for face, each in signed[:most_rows]
    ]
    grid = Grid("signs", [say("Face"), say("Warning"), say("Signs")], rows, more=len(signed) - len(rows))
    notes = [Paragraph(NO_DECISION, "note"), Paragraph(OUR_THRESHOLDS, "note")]
    return Section(say("Warning signs"), [grid, *notes] if rows else [])


def _forecast_blocks(forecast: FaceForecast) -> Sequence[Block]:
    model, sentences = forecast.model, []
    if forecast.chance is not None:
        sentences.append(
            say("Chance of reaching the alarm threshold: {chance}.", chance=percent(forecast.chance))
        )
    if isinstance(forecast.estimate, str):
        sentences.append(say("Most probable level: {level}.", level=forecast.estimate))
    if sizes := forecast.if_outburst:
        median, low, high = (f"{each:.0f}" if each >= 10 else f"{each:.1f}" for each in sizes)
        sizing = say(
            "If it bursts: about {median} {unit}, and from {low} to {high} in nine cases of ten.",
            median=median,
            low=low,
            high=high,
            unit=model.card.target.unit,
        )
        sentences.append(sizing)
    rows = [_input_row(*pair, forecast) for pair in zip(model.card.inputs, forecast.inputs, strict=True)]
    headers = [say("Indicator"), say("Value"), say("Taken from"), say("Measured on"), say("Age (days)")]
    caption = (
        say("What the model {id} is given. It was trained on SIMULATED records.", id=model.id)
        if model.card.provenance.simulated
        else say("What the model {id} is given.", id=model.id)
    )
    return [*map(Paragraph, sentences), Grid("inputs", headers, rows, caption)]


def _input_row(quantity: Input, known: KnownValue | None, forecast: FaceForecast) -> list[object]:
    title: Text = quantity.title
    if quantity.key in DRAINED:
        residual = takes_residual(quantity)
        title = say("{name}, residual", name=title) if residual else say("{name}, original", name=title)
    if known is None:
        return [title, say("not known"), None, None, None]
    source = say("{source}: {name}", source=_ORIGINS[known.origin], name=known.name)
    unit = forecast.model.slope.unit if known.origin == "sensor" and forecast.model.slope else quantity.unit
    value = f"{known.value:.4g} {unit}".strip()
    return [title, value, source, known.day and known.day.isoformat(), age_in_days(known, forecast)]

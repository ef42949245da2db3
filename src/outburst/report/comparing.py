"""The result of ``compare``."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from outburst.assessment.alarm import threshold_name
from outburst.evaluation.clustered import count_groups
from outburst.evaluation.standings import NO_SKILL
from outburst.language import Text, say
from outburst.learning.registry import method_title
from outburst.report.charts import (
    AMBER,
    BLUE,
    GREY,
    RED,
    Spec,
    confusion_squares,
    dots_with_intervals,
    rates_with_intervals,
    roc_chart,
)
from outburst.report.document import Block, Bullets, Document, Figure, Grid, Paragraph, Section
from outburst.report.methods import methods_list
from outburst.report.scores import agreement_block, in_unit
from outburst.report.wording import findings_section, percent, provenance_section
from outburst.workflows.compare import RULES, MethodComparison

_BASELINES: dict[str, Text] = {NO_SKILL: say("no skill"), RULES: say("statutory rules")}
_Column = tuple[str, Text, Callable[[Any], object]]


def _as_is(value: Any) -> object:
    return value


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)


def _span(ends: Sequence[float] | None) -> Text | None:
    return say("{low} to {high}", low=float(f"{ends[0]:.3g}"), high=float(f"{ends[1]:.3g}")) if ends else None


_AMOUNTS: list[_Column] = [
    ("rmse", "RMSE", _as_is),
    ("rmse_interval", say("95% interval"), _span),
    ("r2", "R²", _rounded),
    ("mse", "MSE", _as_is),
    ("mae", "MAE", _as_is),
    ("mape", "MAPE", lambda share: None if share is None else f"{share:.0%}"),
    ("within_15", say("Within 15%"), percent),
]
_LEVELS: list[_Column] = [
    ("rps", say("Ranked probability score"), _rounded),
    ("rps_interval", say("95% interval"), _span),
    ("accuracy", say("Accuracy"), percent),
    ("roc_auc", "ROC AUC", _rounded),
]
_BOTH: list[_Column] = [
    ("violation_rate", say("Violations"), percent),
    ("fit_seconds", say("Fit (s)"), lambda seconds: round(seconds, 2)),
]


def comparison_document(comparison: MethodComparison) -> Document:
    records = comparison.records
    leader = next(name for name in comparison.scores if name not in _BASELINES)
    questions = [Paragraph(question.finding.message, "amber") for question in records.questions]
    methods = [each for each in comparison.entrants.values() if isinstance(each, str)]
    facts: list[tuple[Text, object]] = [
        (say("Inputs"), [quantity.header for quantity in records.inputs]),
        (say("Seed"), comparison.seed),
    ]
    return Document(
        say("Methods compared: {target}", target=records.target.title),
        [*_conclusion(comparison), *questions, _scores_grid(comparison)],
        [
            Section(say("Error of each method"), [_error_figure(comparison)]),
            Section(say("Missed outbursts and false alarms"), _alarm_blocks(comparison)),
            Section(say("ROC curves"), _roc_blocks(comparison), in_terminal=False),
            Section(
                say("Observed and forecast: {method}", method=_name(comparison, leader)),
                [_agreement(comparison, leader)],
            ),
            Section(say("Confusion matrices"), _confusion_figures(comparison), in_terminal=False),
            Section(say("The methods"), [methods_list(methods)] if methods else [], in_terminal=False),
            Section(say("How the methods were scored"), [Bullets(_notes(comparison))]),
            findings_section(comparison.findings),
            provenance_section(records.tables, *facts),
        ],
        records.simulated,
    )


def agreement_figures(comparison: MethodComparison) -> list[Figure]:
    """Observed against forecast amounts for every method. The report itself shows only the best one's."""
    blocks = {name: _agreement(comparison, name) for name in comparison.ranking if name != NO_SKILL}
    return [
        replace(each, name=f"{each.name}-{name}") for name, each in blocks.items() if isinstance(each, Figure)
    ]


def _agreement(comparison: MethodComparison, method: str) -> Block:
    return agreement_block(comparison.records.target, *comparison.held_out(method), _name(comparison, method))


def _name(comparison: MethodComparison, method: str) -> Text:
    """In words, unless the user gave the name."""
    if comparison.entrants.get(method) == method:
        return method_title(method)
    return _BASELINES.get(method, method)


def _forecasters(comparison: MethodComparison) -> dict[str, dict[str, Any]]:
    return {name: scores for name, scores in comparison.scores.items() if name != RULES}


def _conclusion(comparison: MethodComparison) -> list[Block]:
    best, level = comparison.best, [_name(comparison, name) for name in comparison.level_with_best]
    if not any(scores["beats_no_skill"] for scores in comparison.scores.values()):
        text = say("No method was shown to do better than no skill. The order below may be chance.")
        return [Paragraph(text, "amber")]
    if level:
        text = say(
            "{best} has the least error, but these records cannot tell it apart from: {others}.",
            best=_name(comparison, best),
            others=level,
        )
        return [Paragraph(text)]
    return [
        Paragraph(
            say("{best} has the least error, by more than chance explains.", best=_name(comparison, best))
        )
    ]


def _scores_grid(comparison: MethodComparison) -> Grid:
    target = comparison.records.target
    columns = (_LEVELS if target.labels else _AMOUNTS) + _BOTH
    rows = [
        [_name(comparison, name), *(shown(scores[key]) for key, _, shown in columns), _skill(name, scores)]
        for name, scores in _forecasters(comparison).items()
    ]
    titles = [in_unit(str(title), target) if key in ("rmse", "mae") else title for key, title, _ in columns]
    return Grid("methods", [say("Method"), *titles, say("Beats no skill")], rows)


def _skill(method: str, scores: Mapping[str, Any]) -> Text:
    if method == NO_SKILL:
        return ""
    return say("shown") if scores["beats_no_skill"] else say("not shown")


def _error_figure(comparison: MethodComparison) -> Figure:
    key, title, _ = (_LEVELS if comparison.records.target.labels else _AMOUNTS)[0]
    rows = _forecasters(comparison)
    colours = [GREY if scores["behind_best"] else BLUE for scores in rows.values()]
    errors = [scores[key] for scores in rows.values()]
    spans = [scores[f"{key}_interval"] or [scores[key]] * 2 for scores in rows.values()]
    axis = title if key == "rps" else in_unit(str(title), comparison.records.target)
    return Figure(
        "errors",
        say("Lower is better. Lines span 95% intervals. Blue: the best, and those not told apart from it."),
        lambda: dots_with_intervals([_name(comparison, name) for name in rows], errors, spans, colours, axis),
    )


def _roc_blocks(comparison: MethodComparison) -> list[Block]:
    target = comparison.records.target
    curves = {name: scores["roc"] for name, scores in comparison.scores.items() if scores.get("roc")}
    curves.pop(NO_SKILL, None)
    if not curves:
        return []
    caption = say(
        "Telling {event} from the rest, at every threshold. The area under each curve is in brackets; the "
        "diagonal is no skill.",
        event=threshold_name(target, 0 if target.quiet else 1),
    )

    def draw() -> Spec:
        return roc_chart(
            {
                f"{_name(comparison, name)} ({curve['area']:.2f})": (
                    curve["false_alarm_rate"],
                    curve["detection_rate"],
                )
                for name, curve in curves.items()
            }
        )

    return [Figure("roc", caption, draw)]


def _confusion_figures(comparison: MethodComparison) -> list[Block]:
    labels = comparison.records.target.labels or (say("No outburst"), say("Outburst"))
    return [
        Figure(
            f"confusion-{name}",
            _name(comparison, name),
            partial(confusion_squares, labels, scores["confusion"]),
        )
        for name, scores in comparison.scores.items()
        if scores.get("confusion") and name not in _BASELINES
    ]


def _alarm_blocks(comparison: MethodComparison) -> list[Block]:
    rows = {name: scores for name, scores in comparison.scores.items() if "missed" in scores}
    if not rows:
        return []
    kinds = [("missed", say("Missed outbursts"), RED), ("false_alarms", say("False alarms"), AMBER)]
    cells = [
        [_name(comparison, name), *(_count(scores[key]) for key, *_ in kinds)]
        for name, scores in rows.items()
    ]
    blocks: list[Block] = [Grid("alarms", [say("Method"), *(title for _, title, _ in kinds)], cells)]
    blocks += [Paragraph(note, "note") for note in _alarm_notes(comparison)]
    for key, title, colour in kinds:
        shares = [scores[key] for scores in rows.values()]
        if shares[0]["of"] and len(rows) > 1:
            spec = partial(
                rates_with_intervals, [_name(comparison, name) for name in rows], shares, title, colour
            )
            blocks.append(Figure(key, say("Each line spans the 95% confidence interval."), spec))
    return blocks


def _count(share: Mapping[str, Any]) -> Text | None:
    if not share["of"]:
        return None
    low, high = map(percent, share["interval"])
    return say(
        "{count} of {of} (95% interval: {low} to {high})",
        count=share["count"],
        of=share["of"],
        low=low,
        high=high,
    )


def _alarm_notes(comparison: MethodComparison) -> list[Text]:
    target = comparison.records.target
    if not target.quiet:
        notes: list[Text] = [say("Every record is taken to be an outburst, so only the rules can miss one.")]
    elif target.labels:
        notes = [say("A method forecasts an outburst when it finds one at least as likely as none.")]
    else:
        notes = [
            say(
                "A method forecasts an outburst when its amount exceeds the value that flags as many "
                "training rows as had outbursts."
            )
        ]
    if target.quiet:
        notes.append(say("This is the model alone. A face's warning adds the range and the rules."))
    if RULES in comparison.scores:
        notes.append(
            say(
                "The rules forecast an outburst when the verdict is danger. Undetermined rows ({count}) "
                "count as no forecast.",
                count=comparison.scores[RULES]["undetermined"],
            )
        )
    return notes


def _notes(comparison: MethodComparison) -> list[Text]:
    holdout, repeats = comparison.holdout, comparison.repeats
    notes: list[Text] = [
        say(
            "Rows: {rows}. Folds: {folds}. Repeats: {repeats}. Every method had the same folds, and repeated "
            "records stayed together.",
            rows=len(comparison.records.y),
            folds=len(comparison.folds) // repeats,
            repeats=repeats,
        )
    ]
    if (groups := count_groups(comparison.records.groups)) < len(comparison.records.y) and not holdout.time:
        notes.append(
            say(
                "Rows of one face or test, and repeated rows, were held out together: {groups} "
                "independent groups.",
                groups=groups,
            )
        )
    if (faces := comparison.records.grouping.long_faces) and not (holdout.time or holdout.group):
        notes.append(
            say("The faces are too few ({count}) to hold out whole, so stretches of each were.", count=faces)
        )
    if holdout.group:
        notes.append(say("Whole groups of {column} were held out.", column=holdout.group))
    if holdout.time:
        notes.append(say("Each fold learned only from rows with an earlier {column}.", column=holdout.time))
    if repeats > 1:
        notes.append(
            say("Errors are pooled over the repeats. Counts come from the first, so each row counts once.")
        )
    if zeros := comparison.scores[NO_SKILL].get("zeros_left_out"):
        notes.append(
            say("MAPE and the share within 15% leave out the outcomes of zero ({count}).", count=zeros)
        )
    return [
        *notes,
        say(
            "No skill ignores the inputs: it forecasts the training rows' mean, or their shares of the "
            "levels."
        ),
        say("A method beats no skill if it errs less than that, and ranks outcomes better than chance (5%)."),
        say("Violations: how often making one indicator worse lowered the forecast."),
        say("Differences are tested at 5%, allowing for overlapping folds and for the number of methods."),
    ]

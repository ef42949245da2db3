"""The fields of a result's rows. Each is declared here once, for JSON, sheets, frames and OpenAPI."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from outburst.arrays import Floats, Mask
from outburst.assessment.assess import Assessment
from outburst.assessment.cells import Cells, CodedCells, NestedCells, NullCells, NumberCells, SparseCells
from outburst.assessment.criteria import CriteriaCells, CriterionEntry
from outburst.assessment.outlook import Outlook
from outburst.assessment.reasons import Reason
from outburst.assessment.warning import WARNINGS
from outburst.language import Message, current_language, say, speaking
from outburst.reading.places import SHEET
from outburst.rules.verdicts import UNDETERMINED, VERDICTS

# In English these are the JSON values, so that a program can read either.
_VERDICT_WORDS = (say("below_limits"), say("undetermined"), say("danger"))
_WARNING_WORDS = (say("green"), say("amber"), say("red"))


@dataclass(frozen=True)
class RowField:
    """A ``name`` that is a message is also a sheet's header; its English is the JSON key.

    ``kind`` is the type of the JSON value. ``cells`` gives ``None`` where a result has no such field.
    """

    name: str | Message
    kind: Any
    cells: Callable[[Assessment], Cells | None]
    always: bool = False

    @property
    def key(self) -> str:
        return self.name if isinstance(self.name, str) else self.name.template


def _with_model(cells: Callable[[Outlook], Cells | None]) -> Callable[[Assessment], Cells | None]:
    return lambda assessment: cells(assessment.outlook) if assessment.outlook else None


def _forecast(outlook: Outlook, values: Floats) -> Cells:
    """Amounts, or the user's own labels for levels."""
    target = outlook.model.card.target
    if not target.labels:
        return NumberCells(values)
    labels = [target.label(rank) for rank in range(len(target.labels))]
    return CodedCells(labels, values.astype(np.int64), target.labels)


def _if_outburst(outlook: Outlook) -> Cells | None:
    if outlook.model.card.target.labels:
        return None
    if outlook.if_outburst is None:
        return NullCells()
    names = (say("prediction"), say("lower"), say("upper"))
    return NestedCells(list(zip(names, map(NumberCells, outlook.if_outburst.T), strict=True)))


def _probabilities(assessment: Assessment) -> Cells | None:
    parts = [(name, NumberCells(values)) for name, values in assessment.probabilities.items()]
    return NestedCells(parts, "P({part})") if parts else None


def _inputs(outlook: Outlook, flags: Mask) -> Cells:
    names = [quantity.name for quantity in outlook.model.card.inputs]
    return CodedCells.of_flags(zip(names, flags.T, strict=True), len(flags))


def _origins(assessment: Assessment, part: str) -> Cells | None:
    """Only where the rows come from several."""
    if (places := assessment.table.places) is None:
        return None
    names = [getattr(origin, part) for origin in places.origins]
    return (
        CodedCells(names, places.homes // SHEET, [name or "" for name in names])
        if len(set(names)) > 1
        else None
    )


def _warnings(assessment: Assessment) -> Cells | None:
    return None if assessment.warnings is None else CodedCells(WARNINGS, assessment.warnings, _WARNING_WORDS)


def _reasons(assessment: Assessment) -> Cells:
    # The locale is looked up once, and not for each sentence.
    with speaking(current_language()):
        flags = [(_sentences(reason), reason.rows) for reason in assessment.reasons]
    return CodedCells.of_flags(flags, len(assessment.table))


def _sentences(reason: Reason) -> str | CodedCells:
    if reason.quoted is None:
        return str(reason.message)
    # The sentence is worded once for each place, with a mark where the quote goes.
    places, worded = reason.places or [""] * len(reason.quotes), {}
    for place in {id(place): place for place in places}.values():
        values = reason.message.values | {"quote": "\0"} | ({"place": place} if reason.places else {})
        worded[id(place)] = str(Message(reason.message.template, values))
    used, sentences = np.unique(reason.quoted[reason.rows]).tolist(), [""] * len(reason.quotes)
    for at in used:
        sentences[at] = worded[id(places[at])].replace("\0", str(reason.quotes[at]))
    return CodedCells(sentences, reason.quoted)


def _reason_codes(assessment: Assessment) -> Cells:
    return CodedCells.of_flags(((each.code, each.rows) for each in assessment.reasons), len(assessment.table))


def _derived(assessment: Assessment) -> Cells | None:
    values = assessment.derived.values
    parts = [(key, NumberCells(values[key])) for key in values if not np.isnan(values[key]).all()]
    return SparseCells(parts) if parts else None


def _methods(assessment: Assessment) -> Cells:
    return CodedCells.of_flags(assessment.verdicts.complete.items(), len(assessment.table))


def _missing(assessment: Assessment) -> Cells:
    """What would settle each undetermined row."""
    verdicts, methods = assessment.verdicts, assessment.site.rules.methods
    undetermined = verdicts.codes == UNDETERMINED
    wanted = [(key, lacks) for (_, keys), lacks in verdicts.lacking.items() for key in keys]
    for each in verdicts.outcomes:
        wanted += [(name, unknown & each.open) for name, unknown in each.unknown.items()]
    for reason in assessment.reasons:
        if reason.code == "no_method":
            wanted += [(keys[0], reason.rows) for method in methods for keys in method.needs]
    missing: dict[str, Mask] = {}
    for name, lacks in wanted:
        missing[name] = missing.get(name, False) | (lacks & undetermined)
    return CodedCells.of_flags(missing.items(), len(undetermined))


ROW_FIELDS = (
    RowField(say("file"), str, lambda it: _origins(it, "source")),
    RowField(say("sheet"), str | None, lambda it: _origins(it, "sheet")),
    RowField(say("row"), int, lambda it: NumberCells(it.table.rows), always=True),
    RowField(say("prediction"), float | str, _with_model(lambda it: _forecast(it, it.forecast.estimate))),
    RowField(say("lower"), float | str, _with_model(lambda it: _forecast(it, it.forecast.lower))),
    RowField(say("upper"), float | str, _with_model(lambda it: _forecast(it, it.forecast.upper))),
    RowField(say("if_outburst"), dict[str, float] | None, _with_model(_if_outburst)),
    RowField(say("probabilities"), dict[str, float], _probabilities),
    RowField(
        say("alarm_probability"),
        float,
        _with_model(lambda it: NumberCells(it.signal.chance) if it.signal else None),
    ),
    RowField("gaps", list[str], _with_model(lambda it: _inputs(it, it.gaps))),
    RowField("outside", list[str], _with_model(lambda it: _inputs(it, it.outside))),
    RowField(
        say("verdict"),
        Literal[VERDICTS],
        lambda it: CodedCells(VERDICTS, it.verdicts.codes, _VERDICT_WORDS),
        always=True,
    ),
    RowField(say("warning"), Literal[WARNINGS], _warnings),
    RowField(say("derived"), dict[str, float], _derived),
    RowField(say("criteria"), list[CriterionEntry], CriteriaCells, always=True),
    RowField(say("reasons"), list[str], _reasons, always=True),
    RowField("reason_codes", list[str], _reason_codes, always=True),
    RowField("methods", list[str], _methods, always=True),
    RowField("missing", list[str], _missing, always=True),
)

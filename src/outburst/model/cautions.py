"""What a model cannot claim. Read from its card, so that every page and forecast says the same."""

from collections.abc import Iterator
from dataclasses import dataclass

from outburst.language import Message, say
from outburst.model.schema import BLANKS_UNKNOWN, QUIET_LEVEL_UNKNOWN, Card
from outburst.predictors.forecaster import Forecaster

# The share of outbursts that may be green, and the chance that lies beyond each end of a 90% range.
MISS_RATE = 0.05
# A new outburst has a lower forecast than all of n past ones once in n + 1 times.
OUTBURSTS_FOR_GREEN = round(1 / MISS_RATE) - 1


@dataclass(frozen=True)
class Caution:
    """One that ``bars_green`` is a reason on every row that the model assesses."""

    code: str
    message: Message
    bars_green: bool = False


def cautions_of(card: Card, forecaster: Forecaster) -> list[Caution]:
    """The gravest first."""
    cautions = [*_about_the_warning(card), *_about_directions(card, forecaster), *_about_the_records(card)]
    return sorted(cautions, key=lambda caution: not caution.bars_green)


def _about_the_warning(card: Card) -> Iterator[Caution]:
    target, validation = card.target, card.validation
    if not target.about_outbursts:
        message = say(
            "No outburst warning: this model forecasts {target}, which is not taken as an outburst's size or "
            "level.",
            target=target.title,
        )
        yield Caution("no_warning", message, True)
    elif not target.quiet and card.noted(QUIET_LEVEL_UNKNOWN, BLANKS_UNKNOWN):
        message = say(
            "The model was not told which of its records are faces without an outburst. Train it again, and "
            "answer the question in its report."
        )
        yield Caution("quiet_unknown", message, True)
    elif not target.quiet:
        message = say("The model was trained on outbursts only: it says how large, not whether.")
        yield Caution("events_only", message, True)
    elif validation.outbursts < OUTBURSTS_FOR_GREEN:
        message = say(
            "Too few independent outbursts in training ({count}) to show that at most one in twenty would be "
            "green. That takes {needed}, so the model gives no green.",
            count=validation.outbursts,
            needed=OUTBURSTS_FOR_GREEN,
        )
        yield Caution("few_outbursts", message, True)
    if not validation.skilful:
        yield Caution("no_skill", say("The model was not shown to do better than no skill."), True)


def _about_directions(card: Card, forecaster: Forecaster) -> Iterator[Caution]:
    known = [each for each in card.inputs if each.physical_direction(card.target)]
    if reversed_ := [each.title for each in known if each.direction == -each.physical_direction(card.target)]:
        message = say(
            "Not certified: the model was given a direction against the physics for {inputs}. Train it again "
            "without that direction.",
            inputs=reversed_,
        )
        yield Caution("against_physics", message, True)
    if contradicted := [each.title for each in card.inputs if each.name in card.contradicted]:
        message = say(
            "Not certified: the training records strongly contradict the expected direction of {inputs}. "
            "Check the column's meaning, sign and unit, or train without it.",
            inputs=contradicted,
        )
        yield Caution("contradicted", message, True)
    if not forecaster.directions.any():
        message = say(
            "No input has a direction, so nothing keeps the forecast from falling as conditions worsen."
        )
        yield Caution("not_certified", message)
    elif not forecaster.certified:
        message = say("Not certified monotone: with this method, worse conditions can lower the forecast.")
        yield Caution("not_certified", message)
    elif freed := [each.title for each in known if not each.direction]:
        message = say(
            "Not certified monotone: {inputs} has no direction, so a worse value can lower the forecast.",
            inputs=freed,
        )
        yield Caution("not_certified", message)


def _about_the_records(card: Card) -> Iterator[Caution]:
    if card.provenance.from_estimator:
        message = say(
            "Saved from a fitted estimator, so it gives no green. Its scores and ranges are those of refits, "
            "and flatter it if its settings were chosen on these records."
        )
        yield Caution("from_estimator", message, True)
    if card.validation.groups is None:
        message = say(
            "Trained by version 0.1, which did not hold the rows of one face out together. If the records "
            "had several rows for a face, these scores flatter the model: train it again."
        )
        # Where outbursts plainly fill several rows each, its watch level is known to be wrong.
        outburst_rows = sum(outcome > 0 for outcome in card.cases.outcomes)
        repeated = card.target.quiet and 2 * card.validation.outbursts <= outburst_rows
        yield Caution("rows_not_grouped", message, repeated)
    if faces := card.validation.long_faces:
        message = say(
            "The records name too few faces ({count}) to hold whole faces out, so stretches of each were. "
            "The scores hold for further rounds of these faces, and may flatter a new one.",
            count=faces,
        )
        yield Caution("few_faces", message)
    if card.unused:
        yield Caution("unused", say("The model does not use these columns: {columns}.", columns=card.unused))

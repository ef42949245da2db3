"""Known columns whose values are no criterion of an outburst, and still allow no pass."""

from collections.abc import Iterator

import numpy as np

from outburst.arrays import Mask
from outburst.assessment.reasons import Reason
from outburst.catalogue import lexicon
from outburst.findings import Finding
from outburst.language import say
from outburst.reading import Table
from outburst.rules.evidence import Evidence
from outburst.rules.regional import REGIONAL
from outburst.rules.verdicts import ROUNDING

# Art. 49 gives no figure for an abrupt change of the seam. Ours: doubled or halved, by this much at least.
ABRUPT_STEPS = {"thickness": 1.0, "soft_layer": 0.5, "destruction_type": 2.0}


def abrupt_changes(table: Table, evidence: Evidence) -> Iterator[Reason]:
    """From one row of a face to the next. Ruling the zone out, or an effect check, settles it."""
    columns = [column for key in ABRUPT_STEPS if (column := table.find(key)) is not None]
    if not columns:
        return
    states = evidence.circumstances
    doubtful = (
        states["at_face"].where(bool)
        & states["structural_zone"].where(lambda zone: zone is not False)
        & states["kind"].where(lambda kind: kind != "effect_check")
    )
    if (names := table.find("face")) is not None:
        faces = names.labels().forward_fill().fill_null("").rank("dense").to_numpy()
    else:  # Undated rows with no name are so many faces.
        faces = np.arange(len(table)) * (table.find("date") is None and table.find("chainage") is None)
    order = np.argsort(faces, kind="stable")
    for column in columns:
        at = order[~np.isnan(column.values[order])]
        low, high = np.sort([column.values[at[:-1]], column.values[at[1:]]], axis=0)
        abrupt = (
            (faces[at[:-1]] == faces[at[1:]]) & (high >= 2 * low) & (high - low >= ABRUPT_STEPS[column.name])
        )
        rows = np.zeros(len(table), dtype=bool)
        # A soft layer or broken coal that ends is no danger, but a seam that thins is.
        rows[at[1:]] = abrupt & ((column.values[at[1:]] == high) | (column.key == "thickness"))
        message = say(
            "{column} changes abruptly here, which may be a structural zone (Art. 49). State whether it is "
            "one.",
            column=column.header,
        )
        yield Reason("abrupt_change", message, rows & doubtful)


def desorbable_for_output(table: Table) -> Iterator[Reason]:
    gas, output = table.find("desorbable_gas"), table.find("daily_output")
    if gas is not None and output is not None and not np.isnan(output.values).all():
        # An output is often written once for its panel.
        tonnes = np.nan_to_num(output.values, nan=np.nanmax(output.values))
        limits = np.array(list(map(REGIONAL.desorbable.limit_for, tonnes.tolist())))
        message = say(
            "The desorbable gas is over the limit for the daily output ({cited}).",
            cited=REGIONAL.desorbable.cited,
        )
        yield Reason("caution", message, gas.values > limits + ROUNDING)


def stopped_air(table: Table) -> Iterator[Reason]:
    """Ventilation bears on no criterion, but nobody is to go on where there is none."""
    for column in table.columns:
        if column.meaning.background and lexicon.pattern("labels.air").search(column.header.casefold()):
            yield Reason(
                "caution",
                say("{column} is 0: the air has stopped.", column=column.header),
                column.values == 0,
            )


def overruns(table: Table) -> list[Finding]:
    """The advance comes after its test, so it leaves that test's verdict alone."""
    driven, allowed = table.find("advance"), table.find("allowed_advance")
    if driven is None or allowed is None:
        return []
    over: Mask = driven.values > allowed.values + ROUNDING
    message = say("More was driven than the sheet allows. The ledger works out what follows from it.")
    return [Finding("overrun", message, np.unique(table.rows[over]))] if over.any() else []

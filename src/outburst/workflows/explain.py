"""Why a row's forecast is what it is, what would have to change, and how the model behaves as a whole."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from outburst.arrays import Floats
from outburst.assessment.assess import Assessment
from outburst.assessment.behaviour import Behaviour, ExplainedOutput, behaviour_of
from outburst.assessment.contributions import contributions
from outburst.assessment.drainage import Drainage, plan_drainage
from outburst.assessment.entries import row_entries, shared_json
from outburst.assessment.similar import Case, similar_cases
from outburst.errors import InputError
from outburst.language import Setting, say

BACKGROUND_CASES = 32
PLANNING_AID = say("This is a planning aid. Only a new measurement clears a face.")


@dataclass(frozen=True)
class Explanation:
    """``baseline`` and the ``contributions`` add up to ``explained``, the number that ``output`` gives."""

    assessment: Assessment
    position: int
    output: ExplainedOutput
    values: Floats
    explained: float
    baseline: float
    contributions: Floats
    similar: list[Case]
    drainage: Drainage
    behaviour: Behaviour

    def to_json(self) -> dict[str, Any]:
        model, (entry,) = self.output.model, row_entries(self.assessment, [self.position])
        names = [quantity.name for quantity in model.card.inputs]
        return entry | {
            "explained": {"quantity": str(self.output.title), "value": self.explained},
            "baseline": self.baseline,
            "contributions": dict(zip(names, self.contributions.tolist(), strict=True)),
            "similar": [
                asdict(case) | {"inputs": dict(zip(names, case.inputs, strict=True))} for case in self.similar
            ],
            "drainage": self.drainage.to_json() | {"note": str(PLANNING_AID)},
            **self.behaviour.to_json(model),
            **shared_json(self.assessment),
        }


def explain(assessment: Assessment, row: int | None = None) -> Explanation:
    """Explains a result of ``predict``. ``row`` is a number in the sheet; by default, the gravest row's."""
    outlook = assessment.outlook
    if outlook is None:
        raise InputError(say("An explanation needs a model."))
    output = ExplainedOutput(outlook.model, outlook.threshold)
    position = _position(assessment, row)
    values = outlook.X[position]
    baseline, shares = contributions(output, values, output.cases(BACKGROUND_CASES))
    return Explanation(
        assessment,
        position,
        output,
        values,
        float(output(values[None])[0]),
        baseline,
        shares,
        similar_cases(outlook.model, values),
        plan_drainage(assessment, position),
        behaviour_of(output, assessment.site.rules, values),
    )


def explain_gravest(assessment: Assessment) -> Explanation | None:
    """What a report explains: the most dangerous row, if there is a model."""
    return explain(assessment) if assessment.outlook else None


def _position(assessment: Assessment, row: int | None) -> int:
    rows = assessment.table.rows
    if row is None:
        return int(assessment.worst_first(1)[0])
    if not rows.min() <= row <= rows.max() or row not in rows:
        raise InputError(
            say(
                "Row {row} is not a data row. Rows are numbered as in the sheet, here from {first} to "
                "{last}.",
                row=row,
                first=rows.min(),
                last=rows.max(),
            )
        )
    first, *others = np.flatnonzero(rows == row).tolist()
    if others:
        raise InputError(
            say(
                "Several sheets have a row {row}. Choose one with {setting}.",
                row=row,
                setting=Setting("sheet"),
            )
        )
    return int(first)

"""What a fit found odd in its records, and what it did about it."""

import numpy as np

from outburst.findings import Finding
from outburst.language import say
from outburst.learning.methods import Fit
from outburst.training.records import Records

# An estimator's attribute that lists rows, and what became of them. A row gets the first that applies.
_SUSPECTS = {
    "left_out_rows_": say("These rows may hold a typing error, and were left out of the fit. Check them."),
    "altered_rows_": say(
        "These rows may hold a typing error, and were fitted with their extreme value drawn in. Check them."
    ),
    "suspect_rows_": say("These rows disagree with the rest, and may hold a typing error. Check them."),
}


def fit_findings(records: Records, fit: Fit) -> list[Finding]:
    findings = []
    named = np.zeros(len(records.y), dtype=bool)
    for attribute, message in _SUSPECTS.items():
        rows = np.array(getattr(fit.estimator, attribute, ()), dtype=np.int64)
        findings += records.point_out("suspect", message, rows[~named[rows]])
        named[rows] = True
    for quantity, stray in zip(records.inputs, fit.forecaster.outside(records.X).T, strict=True):
        message = say(
            "{column}: too far from all other values to count towards the training range. Check it.",
            column=quantity.header,
        )
        findings += records.point_out("stray", message, stray, quantity.name)
    return findings

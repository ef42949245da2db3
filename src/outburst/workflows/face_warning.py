"""A model's warning on a face's latest test. It stands beside the decision, and never changes it."""

from functools import lru_cache

from outburst.assessment.site import Site
from outburst.assessment.warning import WARNINGS
from outburst.cycles.lines import LedgerLine
from outburst.errors import InputError
from outburst.language import say
from outburst.model import Model
from outburst.records.notices import Notice
from outburst.rules.verdicts import VERDICTS
from outburst.workflows.ledger import ModelWarning
from outburst.workflows.predict import predict


@lru_cache(maxsize=1024)
def model_warning(model: Model, line: LedgerLine) -> ModelWarning:
    """A model that cannot warn is not taken for one that does not."""
    row = {key: line.test.worst(key) for key in line.test.readings}
    row |= {key: value for key, (value, _) in line.judgement.greatest.items()}
    try:
        forecast = predict(model, [row], None, Site(line.terms.rules))
    except InputError as error:
        why = say("The model cannot assess this test: {cause}", cause=error.message)
        return ModelWarning(
            "red" if line.verdict == "danger" else "amber", (Notice("no_forecast", "informs", why),)
        )
    own = forecast.outlook.reasons if forecast.outlook else []
    reasons = tuple(Notice(each.code, "informs", each.at(0).message) for each in own if each.rows[0])
    return ModelWarning(WARNINGS[max(int(forecast.severity[0]), VERDICTS.index(line.verdict))], reasons)

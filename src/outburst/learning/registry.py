"""Every method that ``train`` and ``compare`` offer, declared once. Light to import, for the help."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from outburst.errors import InputError
from outburst.language import Text, say


@dataclass(frozen=True)
class LearningMethod:
    """Its estimators are ``<stem>Regressor`` and ``<stem>Classifier`` in ``outburst.learning.<module>``.

    ``title`` names it in words, and ``origin`` says what it is and which paper it comes from.
    Their parameters' defaults are the method's. On a table of fewer than ``parallel_cells``, the fits of one
    training end before other processes would have started.
    """

    title: Text
    origin: Text
    module: str
    stem: str
    parallel_cells: int = 15_000

    def estimator_class(self, levels: bool) -> Any:
        """Imported on demand, so that one method's library cannot slow or stop another."""
        module = import_module(f"outburst.learning.{self.module}")
        return getattr(module, self.stem + ("Classifier" if levels else "Regressor"))


FIRST_PAPER = say(
    "“Prediction of coal and gas outbursts based on physics informed neural networks and traditional machine "
    "learning models” (Scientific Reports, 2025)"
)
SECOND_PAPER = say(
    "“Research on Coal and Gas Outburst Risk Warning Based on Multiple Algorithm Fusion” (Applied Sciences, "
    "2023)"
)
_BASELINE = say("A baseline in {paper}.", paper=FIRST_PAPER)
_LEARNER = say("One of the stacked learners in {paper}.", paper=SECOND_PAPER)

# The first is the default.
REGISTRY = {
    "monotone": LearningMethod(
        say("Monotone blend"),
        say("This program's own: networks and trees that keep to the direction of each input."),
        "monotone",
        "Monotone",
        parallel_cells=100_000,
    ),
    "pinn": LearningMethod(
        say("Physics-informed network (PINN)"),
        say(
            "A small network that is penalised for slopes against the physics, from {paper}.",
            paper=FIRST_PAPER,
        ),
        "pinn",
        "PINN",
    ),
    "stacking": LearningMethod(
        say("Grey selection and stacking"),
        say(
            "Virtual rows, a choice of inputs by grey relation, and a forest that joins three learners, from "
            "{paper}.",
            paper=SECOND_PAPER,
        ),
        "stacking",
        "GreyStacking",
    ),
    "random-forest": LearningMethod(say("Random forest"), _BASELINE, "baselines", "Forest"),
    "svm": LearningMethod(say("Support vector machine (SVM)"), _BASELINE, "baselines", "SwarmSVM"),
    "bpnn": LearningMethod(say("Back-propagation network (BPNN)"), _BASELINE, "bpnn", "BPNN"),
    "xgboost": LearningMethod(say("Extreme gradient boosting (XGBoost)"), _LEARNER, "baselines", "XGBoost"),
    "gbdt": LearningMethod(say("Gradient-boosted trees (GBDT)"), _LEARNER, "baselines", "GBDT"),
}
METHODS = tuple(REGISTRY)


def method_title(method: str) -> Text:
    """A stored model may name a method that this version does not have."""
    return REGISTRY[method].title if method in REGISTRY else method


def method_of(estimator: Any) -> str:
    """The name of the method that ``estimator`` belongs to."""
    classes = {
        each.estimator_class(levels): name for name, each in REGISTRY.items() for levels in (False, True)
    }
    if type(estimator) not in classes:
        raise InputError(
            say(
                "A model file cannot hold a {given}. It holds one of: {classes}.",
                given=type(estimator).__name__,
                classes=[each.__name__ for each in classes],
            )
        )
    return classes[type(estimator)]


def method_named(name: str) -> str:
    method = name.strip().lower().replace("_", "-")
    if method not in METHODS:
        raise InputError(
            say('There is no method "{name}". Choose from: {methods}.', name=name, methods=METHODS)
        )
    return method

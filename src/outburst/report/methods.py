"""The methods and their terms, in words."""

from collections.abc import Iterable, Mapping

from outburst.language import Text, say
from outburst.learning.registry import REGISTRY
from outburst.report.document import Block, Bullets, Grid

# By the key under which a model keeps each: its symbol in the first paper, and its meaning.
_LOSS_TERMS: dict[str, tuple[str, Text]] = {
    "Er": (
        "Er",
        say("The error on the training rows: the sum of squared misses, with the target scaled from 0 to 1."),
    ),
    "Es": (
        "Es",
        say("The sum of the network's squared weights. Keeping it small keeps the forecast smooth."),
    ),
    "Ep": (
        "Ep",
        say("How many slopes, at the points tried, go against the stated directions. It should be 0."),
    ),
    "Ex": ("Ex", say("The sum of the further penalties that were given, which is added to the loss.")),
    "lambda_s": ("λs", say("How much Es counts in the loss.")),
    "lambda_p": ("λp", say("How much Ep counts in the loss.")),
}


def methods_list(methods: Iterable[str]) -> Bullets:
    """Each method's name in words, the name to type, and its paper."""
    known = {name: REGISTRY[name] for name in methods if name in REGISTRY}
    return Bullets(
        [
            say("{title}, or “{name}” in commands. {origin}", title=each.title, name=name, origin=each.origin)
            for name, each in known.items()
        ]
    )


def loss_terms(figures: Mapping[str, float]) -> list[Block]:
    """Those of ``figures`` that are terms of a network's loss."""
    rows = [
        [symbol, figures[key], meaning] for key, (symbol, meaning) in _LOSS_TERMS.items() if key in figures
    ]
    caption = say("Training makes the loss E = Er + λs·Es + λp·Ep as small as it can.")
    return [Grid("loss-terms", [say("Term"), say("Value"), say("Meaning")], rows, caption)] if rows else []

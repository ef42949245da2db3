"""How long work tells its caller how far it is."""

from collections.abc import Callable

from outburst.language import Text

Progress = Callable[[Text, int, int], None]
"""Called with the stage, the steps done and the steps in all. It may raise to cancel the work."""


def silent(stage: Text, done: int, total: int) -> None:
    """The progress of work that nobody watches."""

"""The scales on which people grade outbursts."""

from collections.abc import Iterable
from typing import Any

from outburst.catalogue.indicators import DATA
from outburst.catalogue.spelling import fold

_SCALES = [
    {fold(spelling): rank for rank, step in enumerate(scale) for spelling in step}
    for scale in DATA["levels"]["scales"]
]
_NO_OUTBURST = {fold(spelling) for spelling in DATA["levels"]["no_outburst"]}
_OUTBURST_SIZES = {fold(spelling) for spelling in DATA["levels"]["outburst_sizes"]}


def order_levels(labels: Iterable[Any]) -> list[Any] | None:
    """The distinct labels from low to high, if each is another step of one known scale.

    >>> order_levels(["大", "无", "小", "无"])
    ['无', '小', '大']
    """
    distinct = list(dict.fromkeys(labels))
    for scale in _SCALES:
        steps = {scale.get(fold(str(label)), -1): label for label in distinct}
        if -1 not in steps and len(steps) == len(distinct):
            return [steps[rank] for rank in sorted(steps)]
    return None


def means_no_outburst(label: object) -> bool:
    """Whether a level says that nothing happened. The lowest of I to IV, or "small", does not."""
    return fold(str(label)).removesuffix(".0") in _NO_OUTBURST


def is_outburst_size(label: str) -> bool:
    """Whether a level surely stands for an outburst, as "small" does."""
    return fold(label) in _OUTBURST_SIZES

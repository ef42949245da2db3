"""Unrecognised columns that may hold a statutory reading. Overlooking one could clear a dangerous face."""

from collections.abc import Sequence

import numpy as np

from outburst.catalogue import Indicator, understand
from outburst.language import say
from outburst.reading.assignment import Assignment
from outburst.reading.layout import Body
from outburst.reading.numbers import Scan


def check_strangers(
    body: Body, parts: Sequence[Assignment], scans: Sequence[Scan], kinds: Sequence[str]
) -> None:
    """Hold back each such column that could change a verdict, and point out the others."""
    present = {part.indicator: scan for part, scan in zip(parts, scans, strict=True)}
    for at, (part, scan, kind) in enumerate(zip(parts, scans, kinds, strict=True)):
        if part.indicator or part.mapped or kind == "empty":
            continue
        letter, known = understand(part.header).indicator, part.meaning.resembles
        if not body.headers[at]:
            # A header that was merged over several holes leaves such columns in a text file.
            left = parts[at - 1].indicator if at else None
            if left and left.statutory and kind == "number" and 2 * scan.text.null_count() <= len(scan.text):
                _hold_back(part, left)
        elif letter and letter.statutory and letter in present:
            if kind == "number" and _may_be_worse(letter, scan, present[letter]):
                _hold_back(part, letter)
        elif known:
            readings = not part.meaning.tentative and (
                kind == "number" or known.form == "text" or known.whole
            )
            if readings and (known not in present or _may_be_worse(known, scan, present[known])):
                _hold_back(part, known)
            else:
                message = say(
                    'Column "{header}" mentions {name}, but is not read or checked as that.',
                    header=part.header,
                    name=known.name,
                )
                part.note("unrecognised", message)


def _may_be_worse(known: Indicator, stranger: Scan, recognised: Scan) -> bool:
    with np.errstate(invalid="ignore"):
        no_worse = stranger.plain * known.direction <= recognised.plain * known.direction
    return bool((stranger.text.is_not_null().to_numpy() & ~no_worse).any())


def _hold_back(part: Assignment, known: Indicator) -> None:
    part.problem = say(
        'column "{header}" may hold {name}, which must not be overlooked. Pass --map "{header}={key}" or '
        '--map "{header}=ignore".',
        header=part.header,
        name=known.name,
        key=known.key,
    )

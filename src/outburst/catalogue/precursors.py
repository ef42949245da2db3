"""Headers that ask about the precursors of Art. 50 and 69."""

from outburst.catalogue import lexicon


def heads_a_tick_box(header: str) -> bool:
    """Whether a header asks only if precursors were seen.

    >>> [heads_a_tick_box(header) for header in ("是否喷孔", "突出预兆-温度变化", "无喷孔")]
    [True, True, False]
    """
    text = header.casefold()
    named = lexicon.pattern("danger.precursor").search(text)
    return bool(named and lexicon.pattern("danger.tick_box").fullmatch(text))

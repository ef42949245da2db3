"""Chainages as mines write them."""

import re
from typing import NamedTuple

from outburst.catalogue.spelling import plain

# Not statutory. An entry continues a face if it lies within this many metres of it: no face goes further
# untested (Art. 73).
CONTINUES_WITHIN = 50.0
_STAKE = re.compile(r"(?P<datum>[a-z]*?)k?(?P<km>\d+)\+(?P<metres>\d{3}(?:\.\d+)?)(?:m|米)?")
_FROM_DATUM = re.compile(r"(?P<datum>.*?)(?P<metres>(?:^-)?\d+(?:\.\d+)?)(?:m|米)?处?")


class Chainage(NamedTuple):
    """Metres from a ``datum``, such as a survey point. Only those from one datum can be compared.

    A bare number that continues a chainage is from that chainage's datum.
    """

    metres: float
    datum: str = ""

    def __str__(self) -> str:
        return f"{self.datum} {self.metres:.10g} m".strip()

    def beyond(self, other: "Chainage | None") -> float | None:
        """How much greater this one is, if the two can be compared.

        >>> [Chainage(166).beyond(Chainage(metres, "开口往里")) for metres in (152, 35)]
        [14, None]
        """
        if other is None:
            return None
        step = round(self.metres - other.metres, 6)
        left_out = not (self.datum and other.datum) and abs(step) <= CONTINUES_WITHIN
        return step if left_out or other.datum == self.datum else None


def read_chainage(written: str) -> Chainage | None:
    """
    >>> [tuple(read_chainage(cell)) for cell in ("K1+035.5", "导9点前35.5m", "120 m")]
    [(1035.5, ''), (35.5, '导9点前'), (120.0, '')]
    """
    text = "".join(plain(written[:80]).casefold().split())
    if stake := _STAKE.fullmatch(text):
        return Chainage(1000 * int(stake["km"]) + float(stake["metres"]), stake["datum"])
    found = _FROM_DATUM.fullmatch(text)
    return Chainage(float(found["metres"]), found["datum"]) if found else None

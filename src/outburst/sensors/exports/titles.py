"""Whether a title, a footer or a label is known to tell of no alarm. Any other is asked about."""

import re

from outburst.catalogue import lexicon
from outburst.sensors.exports.statuses import ALARM_WORD
from outburst.sensors.places import PLACE_WORD, words_apart

_LONGEST = 500
# A code such as KJ90X, a short prefix before a number, or one letter.
_CODE = r"[a-z]{0,3}\d[a-z\d]*|[a-z]{3}(?= \d)|[a-z]"
_CHINESE, _ENGLISH = lexicon.source("sensor_titles.chinese"), lexicon.source("sensor_titles.english")
_KNOWN = rf"{PLACE_WORD.pattern}|{_CHINESE}|\b(?:{_ENGLISH}|{_CODE})\b"


def is_harmless(text: str) -> bool:
    """Whether every word is known, and every concentration is a statutory limit.

    >>> [is_harmless(text) for text in ("新田煤矿瓦斯日报表", "报警次数：0", "报警次数：2", "Fan stopped")]
    [True, True, False, False]
    """
    rest = lexicon.pattern("sensor_titles.harmless_figure").sub(" ", words_apart(text))
    if (
        len(text) > _LONGEST
        or lexicon.pattern("sensor_titles.concentration").search(rest)
        or ALARM_WORD.search(rest)
    ):
        return False
    rest = lexicon.pattern("sensor_titles.proper_name").sub(" ", rest)
    return not re.search(r"[\w‰]", re.sub(_KNOWN, " ", rest))


def restore_levels(text: str) -> list[float]:
    return list(map(float, lexicon.pattern("sensor_titles.restore_level").findall(words_apart(text))))

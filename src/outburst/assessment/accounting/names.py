"""Whether a name or a title is no more than that. It is made of known words, after a proper noun at most."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from outburst.catalogue import lexicon

_LONGEST_WORD, _LONGEST_BODY = 4, 8
_TOKEN = re.compile(r"[一-鿿]+|[^\W_一-鿿]+")
_CLAUSE_END = re.compile(r"[,;。、():]| - |(?<=[一-鿿]) ")


class ProperNoun(NamedTuple):
    """How long one may be, in Chinese characters: before a word such as 巷, and on its own.

    Any name may also begin with the name of a mine or company.
    """

    before_a_place: int = 0
    alone: int = 0


class _Word(NamedTuple):
    text: str
    known: bool


def is_name(text: str, room: ProperNoun) -> bool:
    """``text`` is tidy. Only its first clause may have a proper noun, and the others one odd character.

    >>> [is_name(text, ProperNoun(4, 4)) for text in ("老虎台矿1201运输巷", "跳压切眼", "1201运输巷(冒顶)")]
    [True, True, False]
    """
    if lexicon.pattern("names.no_name").search(text):
        return False
    first, *others = [words for clause in _CLAUSE_END.split(text) if (words := _words(clause))] or [[]]
    shorthand = ProperNoun(alone=min(room.alone, 1))
    return _begins_a_name(first, room) and all(_begins_a_name(words, shorthand) for words in others)


def _begins_a_name(words: list[_Word], room: ProperNoun) -> bool:
    """Whether the words that are not known can be a proper noun."""
    unknown = [at for at, word in enumerate(words) if not word.known]
    if not unknown:
        return True
    suspects = [words[at].text for at in unknown] + [_text_around(words, unknown)]
    if any(map(lexicon.pattern("names.no_proper_noun").search, suspects)):
        return False
    if (start := _end_of_body(words)) > unknown[-1]:
        return True
    own = words[start : unknown[-1] + 1]
    alone = 0 if start else room.alone
    if own[-1].text.isascii():  # A western word counts as two characters.
        return 2 * sum(len(word.text) > 3 for word in own) <= room.alone
    if any(word.text in _listed("places") for word in own):
        return False
    # It leads the name, after codes at most. So known words before it count towards its length.
    if any(word.text.isascii() and not before.text.isascii() for before, word in pairwise(own)):
        return False
    before_a_place = any(word.text in _listed("places") for word in words[unknown[-1] :])
    length = sum(len(word.text) for word in own if not word.text.isascii())
    return length <= (room.before_a_place if before_a_place else alone)


def _text_around(words: list[_Word], unknown: list[int]) -> str:
    return "".join(word.text for word in words[max(unknown[0] - 1, 0) : unknown[-1] + 2])


def _end_of_body(words: list[_Word]) -> int:
    """Where the name of a mine or company ends, if the words begin with one."""
    end = length = 0
    for at, word in enumerate(words):
        length += not word.known
        if length > _LONGEST_BODY or word.text in _listed("documents"):
            break
        if word.text in _listed("bodies"):
            end, length = at + 1, 0
    return end


@cache
def _listed(*lists: str) -> frozenset[str]:
    return frozenset(word for name in lists for word in lexicon.words(f"names.{name}"))


def _words(text: str) -> list[_Word]:
    """Codes such as 12b and mg are known, and so is the plural of a known word."""
    known, found = _listed("bodies", "places", "documents", "words"), []
    for token in _TOKEN.findall(text):
        if not "一" <= token[0] <= "鿿":
            is_code = len(token) < 4 or not token.isalpha()
            found.append(_Word(token, is_code or token in known or token.removesuffix("s") in known))
            continue
        while token:
            word = next((token[:size] for size in range(_LONGEST_WORD, 0, -1) if token[:size] in known), "")
            found.append(_Word(word or token[0], bool(word)))
            token = token[len(word) or 1 :]
    return found


def signers(text: str) -> list[str] | None:
    """The people whom tidy text names, or ``None`` if it says anything else.

    >>> [signers(text) for text in ("张三、欧阳明", "j. smith", "退回", "张三 瓦斯大", "0.7")]
    [['张三', '欧阳明'], ['j. smith'], None, None, None]
    """
    people = [person for part in re.split(r"[,;、/()]|(?<=[一-鿿]) ", text) if (person := part.strip(" ."))]
    one_script = len({person.isascii() for person in people}) < 2
    return people if one_script and all(map(_is_person, people)) else None


def _is_person(text: str) -> bool:
    if text.isascii():
        # A given name and a family name at most, besides initials.
        words = re.findall(r"[a-z'-]{2,}", text)
        fits = bool(re.fullmatch(r"[a-z][a-z.' -]{0,29}\d*", text)) and len(words) <= 2
        fits = fits and _listed("places", "words").isdisjoint(words)
    else:
        surnames = "".join(lexicon.words("names.surnames"))
        fits = bool(re.fullmatch(rf"[{surnames}][一-鿿]{{0,2}}|(?:欧阳|司马|诸葛|上官)[一-鿿]{{2}}", text))
    return fits and not any(
        lexicon.pattern(name).search(text) for name in ("names.no_name", "names.no_proper_noun")
    )

"""Text made ready for the lexicon, and what the lexicon makes of its clauses."""

import re
from functools import cache

from outburst.catalogue import lexicon
from outburst.catalogue.spelling import plain
from outburst.rules.circumstances import CIRCUMSTANCES

SEPARATORS = ",;。、 ()"
CLAUSE_END = re.compile(r"[,;。]")
# The circumstances that make any test dangerous.
DANGERS = ("precursors", "outburst", "declared_danger")
# A circumstance's name, and its value.
States = tuple[tuple[str, object], ...]

_CLAUSE = re.compile(r"[^,;。、()]+")
_SIMPLIFIED = {ord(pair[0]): pair[1] for pair in lexicon.words("text.traditional")}
_TRADITIONAL = frozenset(map(chr, _SIMPLIFIED))
_TICKED, _UNTICKED = re.compile(r"\( ?[√✓] ?\)|[☑■√✓]"), re.compile(r"\( ?\)|[□☐]")
_METRES_IN_WORDS = re.compile(r"(?<![十百点])[一二两三四五六七八九十](?=米)")
_DIGITS = dict(
    zip("一二两三四五六七八九十", ["1", "2", "2", "3", "4", "5", "6", "7", "8", "9", "10"], strict=True)
)


def tidy(text: str) -> str:
    """At normal width, in lower case and simplified characters, with lines as clauses.

    >>> tidy("２號孔噴孔\\n允许掘进三米")
    '2号孔喷孔; 允许掘进3米'
    """
    text = plain(text.replace("\n", "; ")).casefold()
    if not _TRADITIONAL.isdisjoint(text):
        text = text.translate(_SIMPLIFIED)
    if "米" in text:
        text = _METRES_IN_WORDS.sub(lambda numeral: _DIGITS[numeral[0]], text)
    return _ticked_choices(text).strip() if _UNTICKED.search(text) else text


def _ticked_choices(text: str) -> str:
    """Without the known choices that nobody ticked. The others stay, each after an empty box, to be read."""
    text = _TICKED.sub("☑", _UNTICKED.sub("□", text))
    if not re.search(r"(^|[:;] ?)[□☑]", text):  # Each box follows its choice.
        text = re.sub(r"([^□☑ ,;。:]+) ?([□☑])", r"\2\1 ", text)
    if "☑" not in text:
        return text
    known = lexicon.pattern("harmless.choice")
    text = re.sub(r"□ ?([^□☑ ,;。:]*)", lambda box: " " if known.fullmatch(box[1]) else f"□{box[1]}", text)
    return text.replace("☑", " ")


def has_words(text: str) -> bool:
    return bool(text.strip(f"{SEPARATORS}.")) or text == "..."


def without_harmless(text: str) -> str:
    return lexicon.pattern("harmless.clause").sub(";", text)


def without_dates(text: str) -> str:
    """A name or title as it is judged: with no dates, no spacing out, and no mention of what it watches."""
    han = lexicon.source("text.han")
    joined = re.sub(rf"(?<!{han}{{2}})(?<={han}) (?={han}(?!{han}))", "", text)
    return lexicon.pattern("harmless.watching_for").sub("", lexicon.pattern("date.whole").sub(" ", joined))


def is_alarming(text: str) -> bool:
    """Whether tidy text has a word of danger. Its absence shows nothing."""
    return bool(
        lexicon.pattern("danger.alarming").search(lexicon.pattern("danger.general_warning").sub(";", text))
    )


def without_supposed(text: str) -> str:
    """Without what is only supposed, as in 如有喷孔立即撤人."""
    return lexicon.pattern("danger.supposed").sub(";", text)


def spelt_states(text: str) -> tuple[States, str]:
    """The circumstances that whole clauses spell, and the text without those clauses."""
    if not any(_any_state("written").fullmatch(clause.strip(" .")) for clause in _CLAUSE.findall(text)):
        return (), text
    states: list[tuple[str, object]] = []

    def take(clause: re.Match[str]) -> str:
        words = clause[0].strip(" .")
        found = [(name, state.value) for name, each in CIRCUMSTANCES.items() if (state := each.spelt(words))]
        states.extend(found)
        return ";" if found else clause[0]

    rest = _CLAUSE.sub(take, text)
    return tuple(states), rest


def named_states(text: str) -> States:
    """The circumstances named among other words. One that is denied or supposed is not taken as stated."""
    if not _any_state("named").search(text):
        return ()
    return tuple(
        (name, None if doubted else state.value)
        for clause in CLAUSE_END.split(without_supposed(text))
        for name, circumstance in CIRCUMSTANCES.items()
        for state in circumstance.states
        if state.named and (found := lexicon.pattern(state.named).search(clause))
        # A doubt about a danger needs no state of its own: the text is to read.
        if not (doubted := _is_denied(clause, found)) or name not in DANGERS
    )


def _is_denied(clause: str, name: re.Match[str]) -> bool:
    return bool(lexicon.pattern("text.denial").search(f"{clause[: name.start()]} {clause[name.end() :]}"))


@cache
def _any_state(way: str) -> re.Pattern[str]:
    """One search, which spares most notes a search for each state."""
    states = (state for each in CIRCUMSTANCES.values() if each.in_notes for state in each.states)
    return re.compile("|".join(lexicon.source(entry) for state in states if (entry := getattr(state, way))))

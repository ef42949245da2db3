"""What a cell, a note or a title says, and which of its words are neither understood nor harmless."""

import math
import re
from functools import lru_cache

from msgspec import Struct, structs

from outburst.assessment.accounting import clauses
from outburst.assessment.accounting.clauses import States, tidy
from outburst.assessment.accounting.labels import Field, divided
from outburst.assessment.accounting.names import ProperNoun, is_name, signers
from outburst.assessment.facts import fact_named_by, facts_in
from outburst.catalogue import Indicator, Meaning, lexicon, means_no_outburst, understand_label
from outburst.reading.cells import Form, absence, is_nothing, parse_cell
from outburst.reading.remarks import Remark
from outburst.rules.circumstances import CIRCUMSTANCES

# The columns of names, each with the room that it has for a proper noun.
NAMES = {
    "face": ProperNoun(4, 4),
    "mine": ProperNoun(8, 4),
    "seam": ProperNoun(3, 3),
    "evaluation_unit": ProperNoun(4, 4),
    "geological_unit": ProperNoun(4, 4),
    **dict.fromkeys(("point", "hole"), ProperNoun(1, 1)),
    **dict.fromkeys(("id", "shift", "chainage", "unit_start", "unit_end", "date", "person"), ProperNoun()),
}
# In a title, a decimal, or a small number that names nothing, may be a reading which the layout missed.
_A_FIGURE = re.compile(r"\d\.\d|(?:^|; ?|\d )-?\d{1,3}(?:;| \d|$)")
_IN_A_TITLE, _IN_A_SHEET_NAME, _IN_A_SOURCE = ProperNoun(3), ProperNoun(3, 2), ProperNoun(30, 30)


class Figure(Struct, frozen=True):
    """A reading or a limit among words. Without a ``unit`` its ends are as written, and else converted.

    A reading is ``measured`` if it is one number, and nothing around it suggests a limit or a supposition.
    """

    key: str
    low: float
    high: float
    unit: str
    is_limit: bool = False
    measured: bool = False


class Statement(Struct, frozen=True, gc=False):
    """``facts`` are named as in ``Facts``. ``unread`` has the words that are left over."""

    states: States = ()
    figures: tuple[Figure, ...] = ()
    facts: tuple[tuple[str, float | str], ...] = ()
    unread: str = ""

    def __add__(self, other: "Statement") -> "Statement":
        unread = ";".join(filter(None, (self.unread, other.unread)))
        return Statement(
            self.states + other.states, self.figures + other.figures, self.facts + other.facts, unread
        )

    @property
    def dangers(self) -> list[str]:
        return [name for name, value in self.states if value is True and name in clauses.DANGERS]


NOTHING = Statement()


def read_remark(remark: Remark) -> Statement:
    if _is_a_blank_field(remark.text):
        return NOTHING
    if remark.kind == "aside":
        return _aside(remark.text)
    if remark.kind == "name":
        return read_name(remark.text)
    return read_title(remark.text) if remark.kind == "title" else read_note(remark.text)


def _aside(text: str) -> Statement:
    """备注(喷孔等) may only say what to write there, so a danger in a header's brackets is to read."""
    said = read_name(text, ProperNoun())
    if not said.dangers:
        return said
    return Statement(tuple(each for each in said.states if each[0] not in clauses.DANGERS), unread=tidy(text))


def _is_a_blank_field(text: str) -> bool:
    """A label with nothing filled in. One such as 异常 or 距断层 may be a remark by itself."""
    meaning = understand_label(text)
    key = meaning.indicator.key if meaning and meaning.indicator and not meaning.extra_words else None
    return key in ("advance", "allowed_advance", "remaining_advance", "lead", "conclusion")


@lru_cache(maxsize=4096)
def read_note(cell: str) -> Statement:
    return _with_fields(tidy(cell), is_title=False)


@lru_cache(maxsize=4096)
def read_title(cell: str) -> Statement:
    return _with_fields(tidy(cell), is_title=True)


def read_name(cell: str, room: ProperNoun = _IN_A_SHEET_NAME) -> Statement:
    return _name(tidy(cell.replace("\n", "")), room)


def read_file_name(name: str) -> Statement:
    """People name files anything, so only words of danger count, and in English only a precursor's name."""
    stem = tidy(re.sub(r"\.\w+$", "", name)).replace("_", " ")
    words = ";".join(lexicon.pattern("danger.sign").findall(stem) if stem.isascii() else [stem])
    rest = clauses.without_harmless(clauses.without_dates(words))
    states = tuple(state for state in clauses.named_states(rest) if state[0] in clauses.DANGERS)
    if not (states or lexicon.pattern("danger.in_a_file_name").search(rest)):
        return NOTHING
    return Statement(states, unread=rest)


def read_cell(meaning: Meaning, cell: str) -> Statement:
    """What a cell says under a header, or a value after its label."""
    known = (meaning.limit_of or meaning).indicator
    if known and known.key == "notes":
        return NOTHING if lexicon.pattern("text.blank").fullmatch(cell) else read_note(cell)
    text = tidy(cell)
    if lexicon.pattern("text.blank").fullmatch(text):
        return NOTHING
    if known is None:
        return read_name(cell, _IN_A_TITLE) if meaning.background else _unread(text, read_note(text))
    if known.key in NAMES:
        if lexicon.pattern("harmless.no_name").fullmatch(text):
            return NOTHING
        return _signature(text) if known.key == "person" else read_name(cell, NAMES[known.key])
    if known.key == "source":
        return read_name(text, _IN_A_SOURCE)
    if known.role in ("target", "outcome"):
        return _outcome(known, text)
    return _circumstance(known.key, text) if known.form == "text" else _number(meaning, text)


def _unread(text: str, said: Statement = NOTHING) -> Statement:
    """The text is to read, whatever was understood of it."""
    return said if said.unread else structs.replace(said, unread=text)


def _signed(text: str) -> list[str] | None:
    """The names in a signature's cell, which may also hold a date and a word of approval."""
    return signers(clauses.without_harmless(clauses.without_dates(text)))


def _signature(text: str) -> Statement:
    said = read_note(text)
    if _signed(text) is not None and not said.states:
        return structs.replace(said, unread="")
    return _unread(text, said)


def _outcome(known: Indicator, text: str) -> Statement:
    amount = parse_cell(text, known).high
    if is_nothing(text) or means_no_outburst(text) or amount == 0:
        return NOTHING
    # A level may be a grade of risk, and its lowest may or may not mean that nothing happened.
    if amount > 0 and known.key != "level":
        return Statement((("outburst", True),), unread=text)
    return read_note(text)


def _circumstance(key: str, text: str) -> Statement:
    """A cell of a column that states a circumstance."""
    stated = {name: each for name, each in CIRCUMSTANCES.items() if key in each.columns}
    for name, circumstance in stated.items():
        if state := circumstance.spelt(text.rstrip(".。"), key):
            return Statement(((name, state.value),))
    if key in ("sample", "face_type") and absence(text) is Form.NOT_MEASURED:
        return Statement(tuple((name, None) for name in stated))
    if key == "precursors" and lexicon.pattern("states.times_seen").fullmatch(text):
        return Statement((("precursors", True),))
    said = read_note(text)
    if key == "structural_zone" and not said.states:
        return said + Statement(((key, None if said.unread else False),))
    return said


def _number(meaning: Meaning, text: str, is_limit: bool = False) -> Statement:
    named = meaning.limit_of or meaning
    assert named.indicator is not None
    known, cell = named.indicator, parse_cell(text, named.indicator)
    if is_nothing(text) and known.role == "context":
        if known.key == "structure_ahead":
            return NOTHING
        cell = cell._replace(form=Form.PLAIN, low=0, high=0)
    if cell.form is Form.NOT_MEASURED or known.find_unit(text):
        return NOTHING
    rest = NOTHING
    if cell.form in (Form.UNREADABLE, Form.FORMULA_ERROR):
        first, _, after = text.partition(" ")
        if after and not (said := _number(meaning, first, is_limit)).unread:
            return said + read_note(after)
        if math.isnan(cell.low):
            return read_note(text) if known.form == "either" else _unread(text, read_note(text))
        rest = _unread(text, read_note(re.sub(r"^[^一-鿿(]*", "", text)))
    # K1<0.5 states a limit, and that it was not reached.
    below = cell.low == -math.inf and "<" in text and known.direction > 0
    is_limit = is_limit or below or meaning.limit_of is not None
    size = 1 if cell.unit else known.units.get(named.unit or "", 1)
    measured = cell.low == cell.high and not is_limit
    figure = Figure(
        known.key, cell.low * size, cell.high * size, cell.unit or named.unit or "", is_limit, measured
    )
    said = Statement(figures=(figure,)) + rest
    return _unread(text, said) if named.foreign_unit else said


def _name(text: str, room: ProperNoun) -> Statement:
    """A name or a title, which may state a circumstance."""
    undated = clauses.without_dates(text)
    spelt, rest = clauses.spelt_states(clauses.without_harmless(undated))
    if rest != undated:  # In "M15,起雾" the name is given, and what stands beside it is no second one.
        room = room._replace(alone=0)
    named = clauses.named_states(rest)
    heeded = all(name in ("face_type", "wet") for name, _ in named)
    return Statement(spelt + named, unread="" if heeded and is_name(rest, room) else rest)


def _title(text: str) -> Statement:
    spellings = (state for state in CIRCUMSTANCES["kind"].states if state.written)
    kinds = [("kind", state.value) for state in spellings if lexicon.pattern(state.written).search(text)]
    if len(kinds) > 1:  # 防突措施效果检验 names measures only to say what is checked.
        kinds = [kind for kind in kinds if kind[1] != "measures"]
    types = [("face_type", "uncovering")] * bool(lexicon.pattern("states.uncovering_title").search(text))
    said = _name(text, _IN_A_TITLE) + Statement((*kinds, *types))
    has_a_figure = _A_FIGURE.search(clauses.without_harmless(clauses.without_dates(text)))
    return _unread(text, said) if has_a_figure else said


def _free_words(text: str) -> Statement:
    spelt, rest = clauses.spelt_states(clauses.without_harmless(text))
    rest = lexicon.pattern("harmless.signature_clause").sub(";", rest)
    if not clauses.has_words(rest):
        return Statement(spelt)
    if spelt and clauses.without_supposed(text) != text:
        # 如有喷孔,为突出危险工作面 concludes nothing, though its last clause alone would.
        spelt, rest = clauses.spelt_states(clauses.without_supposed(text))[0], text
    return Statement(spelt + clauses.named_states(rest), unread=rest)


def _with_fields(text: str, is_title: bool) -> Statement:
    """The labelled values in a text, and then the words around them."""
    if "危险" in text:
        text = _limits_listed(text)
    opening, fields = divided(text)
    if fields and lexicon.pattern("harmless.before_figures").fullmatch(opening):
        opening = ""
    said = _title(opening) if is_title else _free_words(opening)
    limited: set[Indicator | None] | None = None
    for field in fields:
        limited = set() if field.after_limits else limited
        known = field.meaning.indicator
        # In "临界值 K1=0.5, 实测S=6" the second figure is a reading.
        if (
            limited is not None
            and known
            and known.judged
            and known not in limited
            and not _is_measured(field)
        ):
            value, limited = _number(field.meaning, field.value, is_limit=True), limited | {known}
        else:
            value = _field(field)
            limited = {field.meaning.limit_of.indicator} if field.meaning.limit_of else None
        following = _title(field.following) if is_title else _free_words(field.following)
        said += _under_label(field.label, value + following)
    if fields:
        said = _in_context(said, text)
    return said + Statement(facts=facts) if (facts := facts_in(text)) else said


def _limits_listed(text: str) -> str:
    """With the regulation's criteria, as forms print them, reduced to the limits that they name."""
    text = lexicon.pattern("harmless.criterion").sub(";", text)
    rule = lexicon.pattern("harmless.limits_as_a_rule")
    return rule.sub(lambda found: "临界值 " + found[1].replace("或", ","), text)


def _is_measured(field: Field) -> bool:
    return bool(lexicon.pattern("labels.measured").search(field.label))


def _field(field: Field) -> Statement:
    # "动力现象:" is a field left blank, but "喷孔:" may head what follows.
    if not field.value and lexicon.pattern("danger.sign").search(field.label):
        return Statement(unread=field.label)
    said, known = read_cell(field.meaning, field.value), field.meaning.indicator
    fact = fact_named_by(field.label, known.key) if known else None
    stated: list[float | str] = [figure.high for figure in said.figures if known and figure.key == known.key]
    if fact == "opinion":
        stated = [",".join(filter(None, (field.value, field.following))).strip(",; ")]
    elif fact in ("tester", "reviewer"):
        stated = ["、".join(_signed(field.value) or ())]
    return said + Statement(facts=tuple((fact, value) for value in stated if fact and value != ""))


def _under_label(label: str, said: Statement) -> Statement:
    """Unread words keep their label, which may show that they are an observation."""
    return structs.replace(said, unread=f"{label} {said.unread}") if said.unread else said


def _in_context(said: Statement, text: str) -> Statement:
    """Labels divide a sentence, so what supposes a danger or speaks of limits may stand in another part."""
    if not said.unread:
        return said
    plain = clauses.without_supposed(text)
    if plain != text and said.dangers:
        stated = _with_fields(plain, is_title=False).dangers
        states = tuple(each for each in said.states if each[0] not in clauses.DANGERS or each[0] in stated)
        said = structs.replace(said, states=states)
    if plain != text or lexicon.pattern("labels.about_limits").match(text):
        said = structs.replace(
            said, figures=tuple(structs.replace(each, measured=False) for each in said.figures)
        )
    return said

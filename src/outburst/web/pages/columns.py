"""How an uploaded sheet was understood, laid out so that every open question can be answered in place.

A page calls ``answered`` on each change, and shows the result with ``questions`` of ``columns.html`` and
its ``reading_panel``. Its buttons call ``as_shown``, so that they act on the options that the screen shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from msgspec import structs

from outburst.assessment.assess import Assessment
from outburst.catalogue.spelling import fold
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import Text, say
from outburst.library.keywords import FitKeywords, ReadKeywords, SiteKeywords
from outburst.model import Model
from outburst.reading import ReadOptions, Table
from outburst.reading.assignment import IGNORE
from outburst.reading.word import is_word_file
from outburst.reading.workbook import Workbook, is_workbook
from outburst.report.document import Document, Paragraph
from outburst.web.controls import meaning_name
from outburst.web.drafting import DraftForm, fingerprint
from outburst.web.panel import Panel, keys_in, sheet_panel
from outburst.web.queries import Sent
from outburst.web.recall import largest_in, standing
from outburst.web.state import ServerState
from outburst.workspace.answers import AnswerStore, KeptAnswer, ReadText
from outburst.workspace.page_drafts import Choice

Files = Upload | Sequence[Upload]
Reading = TypeVar("Reading", bound=ReadKeywords)
Siting = TypeVar("Siting", bound=SiteKeywords)


@dataclass(frozen=True)
class Understanding(Generic[Reading]):
    """There is no ``table`` if the file was refused. With any ``problems``, nothing may be assessed.

    ``lapsed`` are the headers whose kept answer was not applied to this sheet.
    """

    query: Reading
    sheets: list[str]
    table: Table | None
    problems: list[Text]
    lapsed: list[str] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.query)


def sent_query(sent: Sent, kind: type[Siting]) -> Siting:
    """The form's options. A header sent with a blank answer is to be read unaided."""
    query = sent.query(kind)
    stated = {name: {k: v for k, v in getattr(query, name).items() if v} for name in ("map", "unit")}
    return structs.replace(query, **stated)


def answered(
    state: ServerState, sent: DraftForm, kind: type[Siting], files: Files, model: Model | None = None
) -> Understanding[Siting]:
    """Read with the draft's answers and those kept from earlier sheets. Keep any that was just given."""
    training = issubclass(kind, FitKeywords)
    kept = [each for each in _revised(state.answers, sent) if training or not each.for_training]
    query = sent_query(sent, kind)
    query = structs.replace(query, read=() if training else _confirmations(state.answers, sent))
    options = query.site(state.rules).reading
    meanings = {each.subject: each.answer for each in kept if each.kind == "map"}
    found = understand(files, query, model, options(query.reading().recalling(meanings, {})))
    if found.table is None:
        return found
    said = {(name, fold(header)) for name in ("map", "unit") for header in getattr(query, name)}
    unsaid = [each for each in kept if (each.kind, fold(each.subject)) not in said]
    recalled = standing(unsaid, found.table)
    headers = {fold(column.header): column.header for column in found.table.columns}
    applied = {(each.kind, fold(each.subject)) for each in recalled}
    lapsed = [
        (each.kind, headers[fold(each.subject)])
        for each in unsaid
        if fold(each.subject) in headers and (each.kind, fold(each.subject)) not in applied
    ]
    # A unit goes with its column's meaning.
    recalled = [each for each in recalled if each.kind != "unit" or ("map", each.subject) not in lapsed]
    whole = _with(query, recalled)
    if lapsed or (whole.map, whole.unit) != (query.map, query.unit):
        found = understand(files, whole, model, options(whole.reading()))
    if found.table is not None:
        state.answers.keep(_just_given(sent, found.table, training))
    return replace(found, query=whole, lapsed=[header for _, header in lapsed])


def as_shown(
    state: ServerState, sent: DraftForm, kind: type[Siting], files: Files, model: Model | None = None
) -> Siting:
    """The options in force, kept answers included. Refused if the screen shows a result under others."""
    query = answered(state, sent, kind, files, model).query
    sent.confirm_shown(query)
    return query


def understand(
    files: Files, query: Reading, model: Model | None = None, options: ReadOptions | None = None
) -> Understanding[Reading]:
    sheets, options = sheets_of(files), options or query.reading()
    try:
        table = model.read(files, options, False) if model else options.read(files, strict=False)
    except InputError as error:
        # A model may doubt a unit, and the user then needs the columns in order to state it.
        unaided = understand(files, query, None, options).table if model else None
        return Understanding(query, sheets, unaided, [error.message])
    problems = {str(column.problem): None for column in table.columns if column.problem}
    return Understanding(query, sheets, table, list(problems))


def sheets_of(files: Files) -> list[str]:
    """The sheets to choose among. Several files are read whole."""
    first, *others = [files] if isinstance(files, Upload) else files
    return Workbook(first).sheets if not others and is_workbook(first) and not is_word_file(first) else []


def on_your_word(document: Document, query: ReadKeywords) -> Document:
    """A meaning or a unit may have been given long ago, so each stands beside the headline."""
    said = [
        say('"{header}" as {name}', header=header, name=meaning_name(key))
        for header, key in query.map.items()
        if key != IGNORE
    ]
    said += [say('"{header}" in {unit}', header=header, unit=unit) for header, unit in query.unit.items()]
    if not said:
        return document
    line = Paragraph(say("Read on your word: {items}.", items=said))
    return replace(document, conclusion=[*document.conclusion[:1], line, *document.conclusion[1:]])


def reading_panel(state: ServerState, sent: DraftForm, assessment: Assessment | None) -> Panel | None:
    """What is still to read. Whatever this request confirmed is kept."""
    if assessment is None:
        return None
    if given := _read_keys(sent.chosen):
        confirmed = (each for each in assessment.confirmed if each.key in given)
        state.answers.keep_read(
            ReadText(each.key, each.passage.text, bool(each.passage.standing)) for each in confirmed
        )
    return sheet_panel(assessment)


def _confirmations(answers: AnswerStore, sent: DraftForm) -> tuple[str, ...]:
    """The kept keys, with this request's change. The draft's own might bring a forgotten one back."""
    if taken_back := _read_keys(sent.dropped):
        answers.forget_read(taken_back)
    return tuple(sorted({*answers.read_keys(), *_read_keys(sent.chosen)}))


def _read_keys(choices: Sequence[Choice]) -> set[str]:
    return keys_in(value for name, value in choices if name == "read")


def _pairs(sent: DraftForm, name: str) -> dict[str, str]:
    """What this request says about columns, by header."""
    return dict(value.rpartition("=")[::2] for field, value in sent.chosen if field == name)


def _revised(answers: AnswerStore, sent: DraftForm) -> list[KeptAnswer]:
    """The kept answers, less those that this request takes back."""
    mapping, units = _pairs(sent, "map"), _pairs(sent, "unit")
    kept, meant = answers.all(), {fold(header): key for header, key in mapping.items()}
    before = {fold(each.subject): each.answer for each in kept if each.kind == "map"}
    taken_back = {
        "map": {header for header, key in meant.items() if not key},
        "unit": {header for header, key in meant.items() if before.get(header, "") != key}
        | {fold(header) for header, unit in units.items() if not unit},
    }
    gone = [each for each in kept if fold(each.subject) in taken_back[each.kind]]
    for each in gone:
        answers.forget(each.kind, [each.subject])
    return [each for each in kept if each not in gone]


def _with(query: Siting, recalled: Sequence[KeptAnswer]) -> Siting:
    mapping, units = (
        {each.subject: each.answer for each in recalled if each.kind == kind} for kind in ("map", "unit")
    )
    return structs.replace(query, map=mapping | query.map, unit=units | query.unit)


def _just_given(sent: DraftForm, table: Table, for_training: bool) -> list[KeptAnswer]:
    """A column without a header has only its place, which says nothing about another sheet."""
    named = {each.header: each for each in table.columns if each.header != f"column {each.letter}"}
    return [
        *(
            KeptAnswer("map", header, key, None, for_training)
            for header, key in _pairs(sent, "map").items()
            if key and header in named
        ),
        *(
            KeptAnswer("unit", header, unit, largest_in(named[header]), for_training)
            for header, unit in _pairs(sent, "unit").items()
            if unit and header in named
        ),
    ]

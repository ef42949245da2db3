"""Files or rows as they are sent to the book: each read into entries, with the evidence to keep."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from outburst.assessment.assess import Assessment
from outburst.catalogue.spelling import fold
from outburst.files import Upload
from outburst.library.keywords import SiteKeywords
from outburst.records.entries import AnyEntry
from outburst.rules import Rulebook
from outburst.workflows.ledger import import_source
from outburst.workspace.book_tables import Evidence


class Submission(NamedTuple):
    """The ``assessment`` has what there is to say about the cells."""

    assessment: Assessment
    entries: list[AnyEntry]
    evidence: Evidence


def submissions(data: Sequence[Any], keywords: SiteKeywords, rules: Rulebook) -> list[Submission]:
    """One for each file. Among several, an answer about a header goes to the files that have it."""
    if len(data) == 1 or not (keywords.map or keywords.unit):
        return [_submission(each, keywords, rules) for each in data]
    # A header that no file has is refused here.
    keywords.reading().read(list(data), strict=False)
    return [_submission(file, _answers_for(file, keywords), rules) for file in data]


def _submission(data: Any, keywords: SiteKeywords, rules: Rulebook) -> Submission:
    table = import_source(data, keywords.reading(), keywords.site(rules))
    options = msgspec.json.encode(
        {name: getattr(keywords, name) for name in SiteKeywords.__struct_fields__ if name != "form"}
    )
    if isinstance(data, Upload):
        evidence = Evidence(data.name, data.content, options.decode())
    else:
        evidence = Evidence(None, msgspec.json.encode([list(row.items()) for row in data]), options.decode())
    return Submission(table.assessment, table.entries, evidence)


def _answers_for(file: Upload, keywords: SiteKeywords) -> SiteKeywords:
    table = (
        replace(keywords.reading(), mapping={}, units={}).recalling(keywords.map, {}).read(file, strict=False)
    )
    columns = (*table.columns, *table.unfolded.columns)
    names = {fold(name) for each in columns for name in (each.header, each.name)}
    own = {
        option: {name: value for name, value in getattr(keywords, option).items() if fold(name) in names}
        for option in ("map", "unit")
    }
    return msgspec.structs.replace(keywords, **own)

"""What a test was read from. It is kept whole, so that whatever held a test on its sheet still holds it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from outburst.assessment.assess import Assessment
from outburst.catalogue.spelling import fold
from outburst.cycles.records import FaceTest
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import say
from outburst.library.keywords import SiteKeywords
from outburst.model import Model
from outburst.reading.records import RepeatingRecord
from outburst.rules import Rulebook
from outburst.workflows.ledger import assessed_tests
from outburst.workspace.database import FILE_NAME


@dataclass(frozen=True)
class Submission:
    """A file, or rows as JSON, with the options that it is read with. Rows have no ``name``."""

    name: str | None
    content: bytes
    options: bytes

    @classmethod
    def of(cls, data: Any, keywords: SiteKeywords) -> "Submission":
        if keywords.by_face is False:
            raise InputError(say("The ledger judges a test by all its holes, so it does not take --by-row."))
        names = SiteKeywords.__struct_fields__
        options = msgspec.json.encode({name: getattr(keywords, name) for name in names})
        if isinstance(data, Upload):
            return cls(data.name, data.content, options)
        return cls(None, msgspec.json.encode([list(row.items()) for row in data]), options)

    @property
    def keywords(self) -> SiteKeywords:
        return msgspec.json.decode(self.options, type=SiteKeywords)

    def unanswered(self) -> tuple[bytes, SiteKeywords]:
        """All that stays the same when a file's questions are answered."""
        return self.content, msgspec.structs.replace(self.keywords, map={}, unit={}, harmless=(), sheet=None)

    def judge(self, rules: Rulebook, model: Model | None = None) -> tuple[Assessment, list[FaceTest]]:
        keywords = self.keywords
        site = keywords.site(rules)
        data: Any = Upload(self.name, self.content) if self.name else self._rows()
        reading = site.reading(keywords.reading())
        table = model.read(data, reading, strict=False) if model else reading.read(data, strict=False)
        table = table.unfolded if self.name else replace(table.unfolded, source=FILE_NAME)
        return assessed_tests(table, site, model)

    def _rows(self) -> list[RepeatingRecord]:
        return [RepeatingRecord(map(tuple, row)) for row in msgspec.json.decode(self.content)]


def submissions(data: Sequence[Any], keywords: SiteKeywords) -> list[Submission]:
    """One for each file. Among several, an answer about a header goes to the files that have it."""
    if len(data) == 1 or not (keywords.map or keywords.unit):
        return [Submission.of(each, keywords) for each in data]
    # A header that no file has is refused here.
    keywords.reading().read(list(data), strict=False)
    reading = replace(keywords.reading(), mapping={}, units={}).recalling(keywords.map, {})
    found = []
    for file in data:
        table = reading.read(file, strict=False)
        names = {
            fold(name)
            for each in (*table.columns, *table.unfolded.columns)
            for name in (each.header, each.name)
        }
        own = {
            option: {name: value for name, value in getattr(keywords, option).items() if fold(name) in names}
            for option in ("map", "unit")
        }
        found.append(Submission.of(file, msgspec.structs.replace(keywords, **own)))
    return found

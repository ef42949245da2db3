"""A test as schema 2 kept it, and the entry that stands for it."""

from collections import defaultdict
from datetime import date
from typing import Any

import msgspec
from msgspec import Struct, structs

from outburst.assessment.site import Site
from outburst.cycles.evidence import greatest_readings
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import Bilingual, say
from outburst.library.keywords import SiteKeywords
from outburst.reading.records import RepeatingRecord
from outburst.records.chainages import Chainage
from outburst.records.entries import (
    Advance,
    AnyEntry,
    Drilling,
    FaceTest,
    Measures,
    Observation,
    Occasion,
    Source,
    Stated,
)
from outburst.records.holes import Hole, Readings
from outburst.records.notices import Notice
from outburst.records.passages import Passage
from outburst.rules import Rulebook
from outburst.workflows.ledger import import_source

_NOT_READ_AGAIN = Notice(
    "not_read_again",
    "holds",
    say("This test's file no longer reads as it did. Only its greatest readings are known: correct it."),
)
_LACKING = {
    "no_method",
    "method_incomplete",
    "hole_incomplete",
    "face_untested",
    "below_limits",
    "looser_limit",
}


class OldTest(Struct, kw_only=True):
    """The part of schema 2's judgement that is needed."""

    source: str
    sha256: str
    sheet: str | None
    rows: tuple[int, ...]
    mine: str | None
    seam: str | None
    face: str | None
    written_date: str | None
    day: date | None
    hour: float | None
    shift: str | None
    chainage: Chainage | None
    kind: Any
    verdict: str
    notes: list[tuple[str, Bilingual]]
    held: bool
    regional: str | None
    disturbed: bool
    greatest: dict[str, tuple[float, float]]
    advance: float | None
    stated_allowance: float | None
    only_advance: bool
    stated_lead: float | None = None

    @property
    def occasion(self) -> Occasion:
        written = None if self.day else self.written_date
        return Occasion(
            self.face, self.mine, self.seam, self.day, written, self.hour, self.shift, self.chainage
        )


class OldFile:
    """A file of schema 2, read with the options that it was saved with. Rows sent as JSON have no name."""

    def __init__(self, name: str | None, content: bytes, options: bytes, rules: Rulebook) -> None:
        self._name, self._by_place = name, defaultdict(list)
        try:
            keywords = msgspec.json.decode(options, type=SiteKeywords)
            site: Site = keywords.site(rules)
            rows = (
                None if name else [RepeatingRecord(map(tuple, row)) for row in msgspec.json.decode(content)]
            )
            entries = import_source(rows or Upload(name or "", content), keywords.reading(), site).entries
        except (InputError, msgspec.ValidationError):
            entries = []
        for entry in entries:
            self._by_place[entry.source.sheet, entry.occasion.date].append(entry)

    def entry_for(self, old: OldTest) -> AnyEntry:
        """A test is found by its rows and its labels, and never by its place among the others."""
        if old.only_advance:
            return self._from_judgement(old)
        for entry in self._by_place[old.sheet, old.occasion.date]:
            if _is_the_same(entry, old):
                return _no_milder(entry, old)
        return self._from_judgement(old)

    def _from_judgement(self, old: OldTest) -> AnyEntry:
        source = Source(old.source if self._name else "", old.sheet, old.rows, old.sha256)
        if old.only_advance and not (old.disturbed or old.stated_allowance == 0):
            return Advance(occasion=old.occasion, source=source, metres=old.advance or 0.0)
        readings = tuple(Readings(key, (None,), (value,)) for key, (value, _) in old.greatest.items())
        fields: dict[str, Any] = {
            "occasion": old.occasion,
            "source": source,
            "holes": (Hole(readings=readings, maxima=True),) if readings else (),
            "flaws": (_NOT_READ_AGAIN.written_out(),),
        }
        entry = Measures(**fields) if old.kind == "measures" else FaceTest(kind=old.kind, **fields)
        return _no_milder(entry, old)


def _is_the_same(entry: AnyEntry, old: OldTest) -> bool:
    if not set(entry.source.rows) & set(old.rows):
        return False
    if not isinstance(entry, Drilling):
        # What was taken for a test without readings is now known to be none.
        return (
            not old.greatest and old.kind != "measures" and isinstance(entry, Observation) and not old.advance
        )
    greatest = greatest_readings(entry)
    return entry.kind == old.kind and all(
        greatest.get(key) == value for key, (value, _) in old.greatest.items()
    )


def _no_milder(entry: Any, old: OldTest) -> AnyEntry:
    """With the face that it was saved under, and whatever stopped it, held it or cut its advance."""
    stated: Stated = entry.stated
    allowances = [each for each in (stated.allowance, old.stated_allowance) if each is not None]
    stated = structs.replace(
        stated,
        allowance=min(allowances, default=None),
        lead=max(stated.lead or 0, old.stated_lead or 0) or None,
        driven=stated.driven if old.advance is None else max(stated.driven or 0, old.advance),
    )
    circumstances, passages = dict(entry.circumstances), entry.passages
    at_a_limit = any(value >= limit for value, limit in old.greatest.values())
    if old.regional == "owed" and not circumstances.get("outburst"):
        circumstances["precursors"] = True
    elif old.verdict == "danger" and not (at_a_limit or circumstances.get("structural_zone")):
        circumstances["structural_zone" if old.disturbed else "declared_danger"] = True
    if old.held and not (
        entry.unread or entry.flaws or any(hole.gaps for hole in getattr(entry, "holes", ()))
    ):
        held_by = [f"{words.zh} / {words.en}" for code, words in old.notes if code not in _LACKING]
        passages += tuple(Passage(text, (), alarming=False, standing="") for text in held_by)
    occasion = structs.replace(old.occasion, position=entry.occasion.position)
    return structs.replace(
        entry, occasion=occasion, stated=stated, circumstances=circumstances, passages=passages
    )

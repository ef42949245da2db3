"""What happened at a face: tests, measures, advances and observations.

An entry is made once, by an importer, and is never changed. It holds what the sheet says and no verdict, so
that any edition of the rules can judge it. Entries compare by identity, since two may be alike.
"""

from datetime import date
from typing import Literal

from msgspec import Struct

from outburst.language import Text, say
from outburst.records.chainages import Chainage
from outburst.records.holes import Hole
from outburst.records.notices import Notice
from outburst.records.passages import Passage

KindOfTest = Literal["prediction", "verification", "effect_check"]
KIND_NAMES = {
    "prediction": say("Prediction"),
    "verification": say("Regional verification"),
    "measures": say("Measures"),
    "effect_check": say("Effect check"),
}


class Occasion(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where and when. ``written_date`` keeps a date that names no day, such as 3月5日.

    ``position`` is X and Y on the mine's grid, in metres.
    """

    face: str | None = None
    mine: str | None = None
    seam: str | None = None
    day: date | None = None
    written_date: str | None = None
    hour: float | None = None
    shift: str | None = None
    chainage: Chainage | None = None
    position: tuple[float, float] | None = None

    @property
    def date(self) -> str | None:
        return self.day.isoformat() if self.day else self.written_date


class Source(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where an entry was read. A typed one has no ``file``.

    The entries of one ``listing``, such as one file's, stand in an order that means something. ``span`` is
    the places in it of the entry's first and last rows. ``importer`` is the version of the program.
    """

    file: str = ""
    sheet: str | None = None
    rows: tuple[int, ...] = ()
    sha256: str = ""
    importer: str = ""
    listing: str = ""
    span: tuple[int, int] = (0, 0)


class Interval(Struct, frozen=True, array_like=True, gc=False):
    """The ends of readings that differ. Where it is ``unsure``, the truth may be worse than both."""

    low: float | None
    high: float | None
    unsure: bool = False


class Stated(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the sheet itself says, in metres and degrees. It can shorten an advance, and never lengthen one.

    ``projection`` is how far ahead the shortest hole reaches. ``driven`` and ``remaining`` are of the advance
    after the entry. ``limits`` are the sheet's own, and ``quoted`` the readings that its prose mentions, both
    by indicator.
    """

    allowance: float | None = None
    lead: float | None = None
    measure_lead: float | None = None
    projection: float | None = None
    measure_projection: float | None = None
    driven: float | None = None
    remaining: float | None = None
    hole_count: float | None = None
    seam_dip: float | None = None
    bearing: float | None = None
    face_length: float | None = None
    structure_ahead: float | None = None
    limits: dict[str, float] = {}
    quoted: dict[str, float] = {}


class People(Struct, frozen=True, omit_defaults=True, gc=False):
    tester: str = ""
    reviewer: str = ""
    opinion: str = ""


class Entry(Struct, frozen=True, kw_only=True, eq=False, omit_defaults=True, gc=False, tag_field="record"):
    """What all entries share.

    ``readings`` are those of the face and not of one hole, such as its methane. ``circumstances`` has the
    states of ``rules.circumstances`` that were stated. ``flaws`` are cells that only a correction can mend.
    ``passages`` must be read by a person; ``readers`` names who did, by the passage's text, and has an empty
    name where none was given. ``number`` is the entry's in a workspace, and 0 outside one.
    """

    occasion: Occasion
    source: Source = Source()
    readings: dict[str, float | Interval] = {}
    circumstances: dict[str, bool | str | None] = {}
    stated: Stated = Stated()
    people: People = People()
    flaws: tuple[Notice, ...] = ()
    passages: tuple[Passage, ...] = ()
    readers: dict[str, str] = {}
    simulated: bool = False
    number: int = 0

    def worst(self, indicator: str, sign: int = 1) -> float | None:
        """The highest of a reading of the face or, with a ``sign`` of -1, the lowest."""
        reading = self.readings.get(indicator)
        if isinstance(reading, Interval):
            return reading.high if sign > 0 else reading.low
        return reading

    @property
    def unread(self) -> list[Passage]:
        return [passage for passage in self.passages if passage.text not in self.readers]

    @property
    def title(self) -> Text:
        """Enough to find it again."""
        occasion, source = self.occasion, self.source
        if occasion.date:
            return f"{occasion.date} {occasion.shift or ''}".strip()
        if source.rows:
            return say("{sheet}, row {row}", sheet=source.sheet or source.file, row=source.rows[0])
        return say("no date")


class Drilling(Entry, frozen=True, kw_only=True, eq=False, gc=False):
    """An entry with holes. ``by_compass`` says that their angles are headed as azimuths.

    ``ceiling`` is the most that it may allow, where an earlier version of the program decided it.
    """

    holes: tuple[Hole, ...] = ()
    by_compass: bool = False
    ceiling: float | None = None


class FaceTest(Drilling, frozen=True, kw_only=True, eq=False, gc=False, tag="test"):
    """``kind`` is ``None`` where the sheet names one that is not understood."""

    kind: KindOfTest | None


class Measures(Drilling, frozen=True, kw_only=True, eq=False, gc=False, tag="measures"):
    """The holes of a face's measures: each one, or one without a name beside ``stated.hole_count``."""

    @property
    def kind(self) -> Literal["measures"]:
        return "measures"


class Advance(Entry, frozen=True, kw_only=True, eq=False, gc=False, tag="advance"):
    """Metres driven. Two equal advances are two, unless their sender gave both one ``id``.

    One that is recorded ``after`` the test with that number is the total since that test, and the latest
    such total stands. Any other is a line of an advance report, and adds to the rest.
    """

    metres: float
    after: int | None = None
    id: str = ""


class Observation(Entry, frozen=True, kw_only=True, eq=False, gc=False, tag="observation"):
    """Something seen at a face outside a test: a precursor, a structure, an outburst, or words to read.

    ``card`` has the fields of an outburst's record card (Appendix C). One that is ``about`` another entry is
    the answer that a passage of it tells of something that happened.
    """

    card: dict[str, str | float] = {}
    about: int | None = None


AnyEntry = FaceTest | Measures | Advance | Observation

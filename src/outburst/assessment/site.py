"""What the user states about the site."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from outburst.assessment.nearby import Ground
from outburst.reading import ReadOptions, Table
from outburst.reading.remarks import Remark
from outburst.rules import Rulebook, load_rules
from outburst.rules.book import FaceType, Kind
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.evidence import Evidence

Texts = str | tuple[str, ...]


@dataclass(kw_only=True)
class SiteOptions:
    """What the user may state, under the names that the library, the command line and the API share.

    The circumstances are for the rows that do not state their own. ``by_face`` left as ``None`` judges rows
    together if the sheet has readings by hole.

    A reader answers what is to read in three ways. ``read`` has codes: the whole sheet's, or the keys of
    single passages. ``harmless`` and ``happened`` have the texts themselves.
    """

    face_type: FaceType | None = None
    wet: bool | None = None
    structural_zone: bool | None = None
    precursors: bool = False
    seam: str | None = None
    r_method: bool = False
    by_face: bool | None = None
    kind: Kind | None = None
    read: Texts = ()
    harmless: Texts = ()
    happened: Texts = ()


@dataclass
class Site(SiteOptions):
    """Those options, with the rules in force.

    ``also_to_read`` is text from another file, which holds every row. With a ``survey``, the rows are the
    points of a region even without coordinates, and it adds what else is known of their ground.
    """

    rules: Rulebook = field(default_factory=load_rules)
    also_to_read: Sequence[Remark] = ()
    survey: Callable[[Table, Evidence, Ground], Ground] | None = None

    def __post_init__(self) -> None:
        # One text may be given without its tuple.
        for name in ("read", "harmless", "happened"):
            if isinstance(texts := getattr(self, name), str):
                setattr(self, name, (texts,))

    def stated(self) -> dict[str, object]:
        """The circumstances that the user has given."""
        given = {name: getattr(self, name, None) for name in CIRCUMSTANCES}
        return {
            name: value
            for name, value in given.items()
            if value is not None and (value or CIRCUMSTANCES[name].default is None)
        }

    def reading(self, options: ReadOptions | None) -> ReadOptions:
        """With the answers in the mine's rule file."""
        return (options or ReadOptions()).recalling(self.rules.answers.map, self.rules.answers.unit)

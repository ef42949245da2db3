"""What the user states about the site."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from outburst.assessment.nearby import Ground
from outburst.language import say
from outburst.options import Option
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

    face_type: Annotated[
        FaceType | None,
        Option(say("The kind of face, for rows that do not state it."), title=say("face type")),
    ] = None
    wet: Annotated[
        bool | None, Option.flag(say("The samples, for rows that do not state it."), "dry", say("Sample"))
    ] = None
    structural_zone: Annotated[
        bool | None,
        Option.flag(
            say("The ground, for rows that do not state it."), "no_structural_zone", say("structural zone")
        ),
    ] = None
    precursors: Annotated[bool, Option.flag(say("Precursors were seen at these faces."))] = False
    seam: Annotated[
        str | None, Option(say("The seam, for rows that do not state it."), "NAME", say("seam"))
    ] = None
    r_method: Annotated[bool, Option.flag(say("Apply the R index as well."))] = False
    by_face: Annotated[
        bool | None,
        Option.flag(
            say("Judge each face and date by its worst reading; the default for sheets with holes."),
            "by_row",
            say("Judge together"),
        ),
    ] = None
    kind: Annotated[
        Kind | None,
        Option(say("The kind of test, for rows that do not state it."), title=say("kind of test")),
    ] = None
    read: Annotated[
        Texts, Option(say("Confirm the text that was listed to read, by its code."), "CODE", form="list")
    ] = ()
    harmless: Annotated[
        Texts, Option(say("A text that you have read, and that reports no danger."), "TEXT", form="list")
    ] = ()
    happened: Annotated[
        Texts, Option(say("A text that you have read, and that reports a precursor."), "TEXT", form="list")
    ] = ()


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

"""A face as the mine has declared it."""

from datetime import date

from msgspec import Struct

from outburst.rules.design import FaceDesign


class Face(Struct, frozen=True, kw_only=True, eq=False, omit_defaults=True, tag="face", tag_field="record"):
    """One version of a face's set-up. The versions of one face share its ``number``.

    A version holds for the entries from the day ``holds_from`` on or, without one, for those numbered above
    ``after``. Every version's opening and names count, so that opening or naming a face again clears nothing.
    A ``closed`` face advances no more.
    """

    design: FaceDesign
    holds_from: date | None = None
    after: int = -1
    closed: bool = False
    simulated: bool = False
    number: int = 0

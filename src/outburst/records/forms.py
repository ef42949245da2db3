"""A test's form, as it is signed."""

from msgspec import Struct

from outburst.records.notices import Notice

# A hole as it was counted: its name, depth, angle and dip.
CountedHole = tuple[str, float | None, float | None, float | None]


class Form(
    Struct, frozen=True, kw_only=True, eq=False, omit_defaults=True, gc=False, tag="form", tag_field="record"
):
    """All that a form shows beside its test's own record. Once it is issued, nothing changes it.

    A form is issued, and has a ``number``, when a decision to advance is saved. ``version`` is that of its
    ``test``, and ``rests_on`` those of the earlier entries that it needed. ``greatest`` has each indicator's
    greatest reading and its limit. ``readers`` names who found each remark harmless.
    """

    face: str | None
    owed: str
    metres: float
    verdict: str
    reasons: tuple[Notice, ...]
    rules: str
    greatest: dict[str, tuple[float, float]]
    holes: tuple[CountedHole, ...]
    measure_holes: tuple[CountedHole, ...] = ()
    face_type: str | None = None
    limits_approved_by: str = ""
    readers: dict[str, str] = {}
    next_reaches: float | None = None
    test: int = 0
    version: int = 0
    rests_on: tuple[int, ...] = ()
    simulated: bool = False
    number: int = 0

"""Which texts were read, and by whom."""

from msgspec import Struct


class Confirmation(
    Struct, frozen=True, kw_only=True, eq=False, omit_defaults=True, tag="confirmation", tag_field="record"
):
    """``texts`` gives each text that was found harmless, with the numbers of the entries where it was shown.

    ``standing`` has the keys of those that need not be read again on later forms, with their texts.
    ``reader`` is empty where no name was given.
    """

    reader: str
    texts: dict[str, tuple[int, ...]]
    standing: dict[str, str] = {}
    simulated: bool = False
    number: int = 0

"""What the book says about a record or a face: a reason, a question or a finding."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct, structs

from outburst.language import Bilingual, Text, speaking

# "stops" calls for measures, "holds" withholds a pass, "asks" waits for a person, and "informs" does nothing.
Effect = Literal["stops", "holds", "asks", "informs"]

if TYPE_CHECKING:
    Wording = Text
else:
    # A stored notice is written out in both languages, and is read back so.
    Wording = Bilingual


class Notice(Struct, frozen=True, omit_defaults=True, gc=False):
    """``code`` is for programs. ``article`` is in 《防治煤与瓦斯突出细则》, and ``cells`` are a sheet's."""

    code: str
    effect: Effect
    message: Wording
    article: str = ""
    cells: tuple[str, ...] = ()

    def written_out(self) -> "Notice":
        """In words that no later version of the program can change."""
        return structs.replace(self, message=in_both_languages(self.message))


def in_both_languages(text: Text) -> Bilingual:
    with speaking("en"):
        english = str(text)
    with speaking("zh"):
        return Bilingual(english, str(text))

"""A column headed 位置 that gives the place of each hole along the face, and not the face's own."""

from collections.abc import Collection, Sequence

from msgspec import structs

from outburst.reading.forms.facts import may_be_a_chainage
from outburst.reading.forms.guessing.lines import Block
from outburst.reading.forms.labels import HOLE, TEST_KEYS
from outburst.reading.forms.layouts import Mark
from outburst.reading.forms.sheets import Texts

POINT = "point"


def with_hole_places(
    marks: Sequence[Mark], block: Block, texts: Texts, stated: Collection[str]
) -> list[Mark]:
    """``stated`` is what the form says around the grid. Its own face or chainage outweighs such a column."""
    columns = {
        column
        for column, key in block.key_columns.items()
        if key in stated and may_be_a_chainage(block.headers[column]) and _changes_by_hole(block, key, texts)
    }
    return [
        structs.replace(mark, holds=POINT) if mark.runs == "down" and mark.area.left in columns else mark
        for mark in marks
    ]


def _changes_by_hole(block: Block, key: str, texts: Texts) -> bool:
    """Whether it changes within one test, which goes on until another label changes or a hole comes again."""
    test: dict[str, str | None] = {}
    places: dict[str | None, str | None] = {}
    hole = None
    for line in block.rows:
        said = {name: texts[cell] for name, cell in line.marks.items()}
        others = {name: text for name, text in said.items() if name in TEST_KEYS and name != key}
        if HOLE not in said or key not in said:
            continue
        if test | others != test or (
            said[HOLE] in places and (said[HOLE], said[key]) != (hole, places[hole])
        ):
            places = {}
        test, hole = test | others, said[HOLE]
        places[hole] = said[key]
        if len(set(places.values())) > 1:
            return True
    return False

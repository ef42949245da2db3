"""The lines of a grid. A row and a column are alike: each has a quantity, marks, or both."""

from dataclasses import dataclass, field

SIDE = "side"  # A second name of a hole, such as 左 beside its number.


@dataclass(slots=True)
class Line:
    """A row or a column. ``marks`` gives the cell of each coordinate; ``hint`` names its bare numbers."""

    at: int
    quantity: str = ""
    marks: dict[str, int] = field(default_factory=dict)
    summary: str = ""
    hint: str = ""
    written: str = ""
    is_reading: bool = False
    is_of_measures: bool = False
    is_a_note: bool = False
    depths: tuple[float, ...] = ()


@dataclass
class Block:
    """One grid. ``labels`` are the cells that head its lines, and ``key_columns`` those that label rows.

    It ``needs_labels`` if its holes or depths are written in a way that a plain table does not read.
    """

    columns: list[Line]
    rows: list[Line] = field(default_factory=list)
    labels: set[int] = field(default_factory=set)
    left: int = 0
    needs_labels: bool = False
    key_columns: dict[int, str] = field(default_factory=dict)
    key_headers: dict[str, str] = field(default_factory=dict)
    headers: dict[int, str] = field(default_factory=dict)

"""Text that stands outside a table's cells: titles, footers, comments and other sheets."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from outburst.arrays import Ints
from outburst.catalogue import lexicon, understand
from outburst.catalogue.indicators import UNITS
from outburst.catalogue.spelling import plain, squash
from outburst.language import Text
from outburst.reading.cells import is_figure

LONGEST_LABEL = 30
_LIMITS = lexicon.pattern("text.limit", re.I)


@dataclass(frozen=True, eq=False)
class Remark:
    """``rows`` are the positions of the data rows that it is about; ``None`` for all of them.

    An "aside" is what a header adds in brackets.

    ``sheet`` names the sheet that it stands on, if that is not the table's, and ``cells`` its cells there.
    ``spot`` names the layout and the place on it, and is the same on the next day's form; it is empty for
    text beside a reading, which is never printed on a form. ``taken`` are the parts of the text that were
    read as values, such as a date, and so are accounted for in the table's columns.
    """

    text: str
    kind: Literal["name", "title", "note", "aside"]
    place: Text
    rows: Ints | None = None
    sheet: str | None = None
    cells: tuple[str, ...] = ()
    spot: str = ""
    taken: tuple[str, ...] = ()


def layout_id(labels: Iterable[str]) -> str:
    """The same for all sheets that are headed alike."""
    return hashlib.sha256("\n".join(sorted({squash(label) for label in labels})).encode()).hexdigest()[:12]


def is_label(cell: str) -> bool:
    """Whether a cell names what the next one holds. A bare letter is more likely a face's name."""
    text = plain(cell)
    if text.endswith(":"):
        return True
    meaning = understand(text) if 1 < len(text) <= LONGEST_LABEL else None
    return meaning is not None and meaning.known and not meaning.tentative


def as_sentence(row: Sequence[str | None]) -> str:
    """A row of labels and their values as one text.

    >>> as_sentence(["动力现象", "无", None, "预测人：", "张三", "总工："])
    '动力现象: 无; 预测人: 张三; 总工：'
    """
    return "; ".join(_clauses([" ".join(cell.split()) for cell in row if cell]))


def _names_a_number(cell: str, after: str) -> bool:
    return cell in ("S", "q") and is_figure(after)


def _clauses(cells: list[str]) -> Iterator[str]:
    cells.reverse()
    while cells:
        cell = cells.pop()
        if (
            cells
            and (is_label(cell) or _LIMITS.fullmatch(cell) or _names_a_number(cell, cells[-1]))
            and not cells[-1].endswith((":", "："))
        ):
            cell = f"{cell.rstrip(':：= ')}: {cells.pop()}"
        if cells and cell[-1].isdigit() and squash(cells[-1]) in UNITS and not is_label(cells[-1]):
            cell += cells.pop()
        yield cell

"""A document as terminal text: the conclusion first, and each thing once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table
from rich.text import Text

from outburst.language import say, show
from outburst.report.document import (
    MARKS,
    TERMINAL_ROWS,
    Badge,
    Block,
    Bullets,
    Document,
    Facts,
    Grid,
    Lines,
    Paragraph,
)
from outburst.report.escaping import printable
from outburst.report.wording import SIMULATED, row_count

WIDTH_IN_A_PIPE = 160
# Above sentences, a longer header is folded unless its cells are as wide.
WIDEST_HEADER = 14
_STYLES = {"red": "bold red", "amber": "bold yellow", "green": "green", "note": "dim", "plain": ""}
Row = Sequence[object]


def print_document(document: Document) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = WIDTH_IN_A_PIPE
    sections = [
        (section.title, blocks)
        for section in document.sections
        if section.in_terminal and (blocks := _printed(section.blocks))
    ]
    notes = SharedNotes([block for _, blocks in sections for block in blocks])
    console.print(_text(document.title, "bold"))
    if document.simulated:
        console.print(_text(SIMULATED, "bold magenta"))
    for block in _printed(document.conclusion):
        _print_block(console, block, notes)
    for title, blocks in sections:
        console.print()
        console.print(_text(title, "bold"))
        for block in blocks:
            _print_block(console, block, notes)


class SharedNotes:
    """A sentence that several rows share gets a number, and is printed under the first table that uses it."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        rows = (row for block in blocks if isinstance(block, Grid) for row in block.rows[:TERMINAL_ROWS])
        self._uses = Counter(sentence for row in rows for sentence in _sentences(row, own=False))
        self._numbers: dict[str, int] = {}
        self._printed = 0

    def of(self, row: Row) -> tuple[str, list[str]]:
        """The numbers of the row's shared sentences, and the sentences that stand under it."""
        reasons = _sentences(row, own=False)
        shared = [each for each in reasons if self._uses[each] > 1]
        numbers = [self._numbers.setdefault(each, len(self._numbers) + 1) for each in shared]
        alone = [each for each in reasons if each not in shared]
        return "".join(f"[{number}]" for number in sorted(numbers)), _sentences(row, own=True) + alone

    def new(self) -> list[str]:
        lines = [f"[{number}] {sentence}" for sentence, number in self._numbers.items()][self._printed :]
        self._printed = len(self._numbers)
        return lines


def _sentences(row: Row, own: bool) -> list[str]:
    cells = (cell for cell in row if isinstance(cell, Lines) and cell.own == own)
    return list(dict.fromkeys(show(item) for cell in cells for item in cell.items))


def _printed(blocks: Sequence[Block]) -> list[Block]:
    return [
        block
        for block in blocks
        if isinstance(block, Paragraph | Bullets | Facts) or (isinstance(block, Grid) and block.in_terminal)
    ]


def _text(value: object, style: str = "") -> Text:
    style = _STYLES[value.tone] if isinstance(value, Badge) else style
    return Text(printable("–" if value is None else show(value)), style=style)


def _print_block(console: Console, block: Block, notes: SharedNotes) -> None:
    match block:
        case Paragraph(text, tone):
            console.print(_text(f"{MARKS[tone]} {text}".strip(), _STYLES[tone]), soft_wrap=True)
        case Bullets(items):
            for item in items:
                console.print(_text(f"- {show(item)}".replace("\n", "\n  ")), soft_wrap=True)
        case Facts(pairs):
            for name, value in pairs:
                console.print(_text(say("{name}: {value}", name=name, value=value)), soft_wrap=True)
        case Grid():
            _print_grid(console, block, notes)


def _print_grid(console: Console, grid: Grid, notes: SharedNotes) -> None:
    if grid.caption:
        console.print(_text(grid.caption), soft_wrap=True)
    rows = grid.rows[:TERMINAL_ROWS]
    if any(isinstance(cell, Lines) for row in rows for cell in row):
        console.print(Text("\n").join(_entries(console, grid.headers, rows, notes)), soft_wrap=True)
    else:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for header in grid.headers:
            table.add_column(_text(header), overflow="fold")
        for row in rows:
            table.add_row(*map(_text, row))
        console.print(table)
    if more := grid.more + len(grid.rows) - len(rows):
        console.print(_text(say("… and {rows} more; --json gives them all.", rows=row_count(more)), "dim"))


def _entries(console: Console, headers: Row, rows: Sequence[Row], notes: SharedNotes) -> Iterator[Text]:
    """Sentences would squeeze a table past reading, so they go under their row.

    A verdict by which the rows are sorted stands once above them, as does a value that all of them have.
    """
    heading = _sorting_verdict(rows)
    columns = _short_columns(rows, without=heading)
    if same := _uniform(columns):
        facts = (say("{name}: {value}", name=headers[at], value=columns.pop(at)[0].plain) for at in same)
        yield Text("  ").join(map(_text, facts))
    numbers, sentences = zip(*map(notes.of, rows), strict=True)
    titled = [(_text(headers[at]), cells) for at, cells in columns.items()]
    titled += [(_text(say("Reasons")), list(map(Text, numbers)))] * any(numbers)
    widths = [_width(title, cells) for title, cells in titled]
    yield from _header_lines(console, [title for title, _ in titled], widths)
    for at, row in enumerate(rows):
        if heading is not None and not (at and row[heading] == rows[at - 1][heading]):
            yield _text(row[heading])
        yield _line([cells[at] for _, cells in titled], widths)
        yield from (_text(f"    {sentence}") for sentence in sentences[at])
    yield from map(_text, notes.new())


def _sorting_verdict(rows: Sequence[Row]) -> int | None:
    """The place of the first column of verdicts, if equal verdicts stand together in it."""
    at = next((at for at, cell in enumerate(rows[0]) if isinstance(cell, Badge)), None)
    if at is None or len(rows) == 1:
        return None
    runs = [str(badge) for badge, _ in groupby(row[at] for row in rows)]
    return at if len(set(runs)) == len(runs) else None


def _short_columns(rows: Sequence[Row], without: int | None) -> dict[int, list[Text]]:
    """By their places, the columns that hold something other than sentences."""
    return {
        at: [_text(cell) for cell in cells]
        for at, cells in enumerate(zip(*rows, strict=True))
        if at != without and any(cell is not None and not isinstance(cell, Lines) for cell in cells)
    }


def _uniform(columns: dict[int, list[Text]]) -> list[int]:
    """The places of the columns that have one value in several rows."""
    return [at for at, cells in columns.items() if len(cells) > 1 and all(it == cells[0] for it in cells)]


def _header_lines(console: Console, titles: Sequence[Text], widths: Sequence[int]) -> Iterator[Text]:
    folded = [title.wrap(console, width) for title, width in zip(titles, widths, strict=True)]
    for lines in zip_longest(*folded, fillvalue=Text()):
        yield _line(lines, widths, "dim")


def _width(title: Text, cells: Sequence[Text]) -> int:
    words = [min(cell_len(word), WIDEST_HEADER) for word in title.plain.split()]
    return max(min(title.cell_len // 2 + 1, WIDEST_HEADER), *words, *(cell.cell_len for cell in cells))


def _line(cells: Sequence[Text], widths: Sequence[int], style: str = "") -> Text:
    padded = (
        Text(set_cell_size(cell.plain, width), style or cell.style)
        for cell, width in zip(cells, widths, strict=True)
    )
    line = Text("  ").join(padded)
    line.rstrip()
    return line

"""A document as terminal text."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from outburst.language import say, show
from outburst.report.document import MARKS, Badge, Block, Bullets, Document, Facts, Grid, Lines, Paragraph
from outburst.report.escaping import printable
from outburst.report.wording import SIMULATED

MOST_ROWS = 30
WIDTH_IN_A_PIPE = 160
_STYLES = {"red": "bold red", "amber": "bold yellow", "green": "green", "note": "dim", "plain": ""}


def print_document(document: Document) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = WIDTH_IN_A_PIPE
    console.print(_text(document.title, "bold"))
    if document.simulated:
        console.print(_text(SIMULATED, "bold magenta"))
    for block in document.conclusion:
        _print_block(console, block)
    for section in document.sections:
        blocks = [block for block in section.blocks if isinstance(block, Paragraph | Bullets | Facts | Grid)]
        if section.in_terminal and blocks:
            console.print()
            console.print(_text(section.title, "bold"))
            for block in blocks:
                _print_block(console, block)


def _text(value: object, style: str = "") -> Text:
    style = _STYLES[value.tone] if isinstance(value, Badge) else style
    return Text(printable("–" if value is None else show(value)), style=style)


def _print_block(console: Console, block: Block) -> None:
    match block:
        case Paragraph(text, tone):
            console.print(_text(f"{MARKS[tone]} {text}".strip(), _STYLES[tone]), soft_wrap=True)
        case Bullets(items):
            for item in items:
                console.print(_text(f"- {show(item)}"), soft_wrap=True)
        case Facts(pairs):
            for name, value in pairs:
                console.print(_text(say("{name}: {value}", name=name, value=value)), soft_wrap=True)
        case Grid():
            _print_grid(console, block)


def _print_grid(console: Console, grid: Grid) -> None:
    if grid.caption:
        console.print(_text(grid.caption), soft_wrap=True)
    rows = grid.rows[:MOST_ROWS]
    if any(isinstance(cell, Lines) for row in rows for cell in row):
        for row in rows:
            _print_entry(console, grid.headers, row)
    else:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for header in grid.headers:
            table.add_column(_text(header), overflow="fold")
        for row in rows:
            table.add_row(*map(_text, row))
        console.print(table)
    if more := grid.more + max(len(grid.rows) - MOST_ROWS, 0):
        console.print(_text(say("… and {count} more rows; --json gives them all.", count=more), "dim"))


def _print_entry(console: Console, headers: Sequence[object], row: Sequence[object]) -> None:
    """Sentences would squeeze a table past reading, so they go under their row."""
    short = [
        Text.assemble(_text(say("{name}: {value}", name=header, value=""), "dim"), _text(cell))
        for header, cell in zip(headers, row, strict=True)
        if cell is not None and not isinstance(cell, Lines)
    ]
    sentences = [_text(f"    {show(item)}") for cell in row if isinstance(cell, Lines) for item in cell.items]
    console.print(Text("\n").join([Text("  ").join(short), *sentences]), soft_wrap=True)

"""How a form was read, for any page that reads a file, with the way to teach it."""

from dataclasses import dataclass, replace
from urllib.parse import urlencode

from outburst.errors import InputError
from outburst.reading import Table
from outburst.reading.forms.fitting import fit_any
from outburst.reading.forms.guessing.proposing import propose
from outburst.reading.forms.layouts import Layout
from outburst.reading.forms.sheets import CellPool, FormSheet
from outburst.reading.sources import open_file
from outburst.web.drafting import DraftForm
from outburst.web.pages.teaching.picture import Picture, picture_of
from outburst.web.pages.teaching.preview import Preview, preview_of
from outburst.web.state import ServerState

# A larger file is a table of records, and is not opened a second time merely to be drawn.
DRAWN_BYTES = 500_000
DRAWN_ROWS = 45


@dataclass
class TeachingCard:
    """Without a ``picture``, the file is a plain table, and the card is only a link."""

    address: str
    is_refused: bool
    taught: Layout | None = None
    picture: Picture | None = None
    preview: Preview | None = None


def teaching_card(state: ServerState, sent: DraftForm, page: str, table: Table | None) -> TeachingCard | None:
    """``page`` is the path to return to, and ``table`` is None if the file was refused."""
    card = TeachingCard(f"/teach/start?{urlencode({'draft': sent.draft.id, 'page': page})}", table is None)
    is_a_form = table is None or any(finding.kind in ("form", "layout") for finding in table.findings)
    if not is_a_form or len(sent.file().content) > DRAWN_BYTES:
        return card
    try:
        book = open_file(sent.file(), sent.draft.get("sheet") or None, sent.draft.get("encoding") or None)
    except InputError:
        return None
    read = table.origin(0).sheet if table else None
    grid = next((each for each in book.grids if each.origin.sheet == read), book.grids[0])
    if not grid.cells.width:
        return None
    card.taught, forms = fit_any(state.layouts.all(), grid)
    sheet = FormSheet(replace(grid, cells=grid.cells.head(4 * DRAWN_ROWS)), CellPool())
    card.picture = picture_of(sheet, forms[:DRAWN_ROWS] or propose(sheet).layouts, DRAWN_ROWS)
    card.preview = preview_of(table and table.unfolded, 2)
    return card

"""One sheet being taught. It is kept as a draft of its own, with the marks after each step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from outburst.errors import InputError
from outburst.language import Text, say
from outburst.reading import Column, Table
from outburst.reading.assignment import Choices
from outburst.reading.books import FileSheets
from outburst.reading.forms.fitting import fit, last_numbered_row
from outburst.reading.forms.labels import FIGURE, read_label
from outburst.reading.forms.layouts import Area, Layout, Mark
from outburst.reading.forms.sheets import CellPool, FormSheet
from outburst.reading.forms.teaching import finished, starting_marks
from outburst.reading.grid import SheetCells
from outburst.reading.sources import open_file, table_of
from outburst.web.drafting import EXPIRED
from outburst.web.pages.teaching.picture import MOST_ROWS, Picture
from outburst.web.refusals import RefusalError
from outburst.web.state import ServerState
from outburst.workspace.page_drafts import PageDraft

MOST_STEPS = 30
MOST_CELLS = 200_000


def _problem_of(column: Column) -> Text | None:
    if column.problem or column.kind != "number" or not column.unreadable.any():
        return column.problem
    return say(
        '{header}: "{cell}" is not one number. If only a part of the cell is meant, click that part first.',
        header=column.header,
        cell=column.text[int(column.unreadable.argmax())],
    )


@dataclass
class Lesson:
    """Its choices are ``back``, ``encoding``, ``sheet`` (a position in ``grids``) and each ``step``."""

    state: ServerState
    draft: PageDraft

    @classmethod
    def opened(cls, state: ServerState, draft_id: str) -> "Lesson":
        if (draft := state.drafts.get(draft_id)) is None or not draft.get("back"):
            raise RefusalError(404, EXPIRED)
        return cls(state, draft)

    @cached_property
    def grids(self) -> list[SheetCells]:
        files, encoding = self.state.drafts.contents(self.draft), self.draft.get("encoding") or None
        grids = [
            grid for _, file in files for grid in open_file(file, None, encoding).grids if grid.cells.width
        ]
        if not grids:
            raise InputError(say("{where} is empty.", where=files[0][1].name))
        return grids

    @property
    def position(self) -> int:
        return min(int(self.draft.get("sheet", "0")), len(self.grids) - 1)

    @cached_property
    def sheet(self) -> FormSheet:
        grid = self.grids[self.position]
        if grid.cells.height * grid.cells.width > MOST_CELLS:
            raise InputError(
                say(
                    "Teach a copy with at most {limit} cells. Its layout will read the whole sheet.",
                    limit=MOST_CELLS,
                )
            )
        return FormSheet(grid, CellPool())

    @cached_property
    def start(self) -> tuple[Layout | None, tuple[Mark, ...]]:
        return starting_marks(self.sheet, self.state.layouts.all())

    @property
    def steps(self) -> list[str]:
        return self.draft.getlist("step")

    @property
    def marks(self) -> tuple[Mark, ...]:
        return msgspec.json.decode(self.steps[-1], type=tuple[Mark, ...]) if self.steps else self.start[1]

    def layout(self, name: str = "") -> Layout:
        return finished(self.sheet, self.marks, name)

    def down_to_the_end(self, area: Area) -> Area:
        """A selection that reaches the last row shown is meant to go on through the rows that are not."""
        if area.bottom < MOST_ROWS - 1 or area.top == area.bottom:
            return area
        grid = self.sheet.grid
        columns = [Mark(area._replace(left=0, right=grid.cells.width - 1).name, "")]
        return area._replace(bottom=last_numbered_row(grid, columns, area.bottom, grid.cells.height))

    def table(self, layout: Layout) -> tuple[Table | None, list[Text]]:
        """This sheet as any page will read it once the layout is kept, or what stands in the way."""
        grid = self.sheet.grid
        if not layout.marks:
            return None, []
        if not fit(layout, grid):
            return None, [
                say("The form cannot be recognised yet. Mark its readings, and all of its holes and depths.")
            ]
        try:
            table = table_of(
                [FileSheets(grid.origin.source, [grid])], [layout], Choices({}, {}, {}, {}), "", False
            )
        except InputError:
            return None, []
        if not any(finding.kind == "layout" for finding in table.findings):
            return None, []
        problems = (_problem_of(column) for column in table.unfolded.columns)
        return table.unfolded, list({str(each): None for each in problems if each})

    def next_steps(self, picture: Picture) -> list[Text]:
        """Numbers that are left over beside the readings would have to be confirmed on every form."""
        rows = {row for mark in self.marks if mark.runs == "down" for row in mark.area.rows}
        left = (cell for row, cells in enumerate(picture.rows) if row in rows for cell in cells)
        first = next(
            (each for each in left if each.is_left_over and read_label(each.text).sort == FIGURE), None
        )
        if first is None:
            return []
        return [
            say(
                "The number in {cell} is not marked, so you would be asked about it on every form. Select "
                'its column and say what it is, or click "As headed".',
                cell=first.area.name,
            )
        ]

    def after(self, steps: Sequence[str], sheet: int | None = None) -> "Lesson":
        choices = [choice for choice in self.draft.choices if choice[0] not in ("step", "sheet")]
        choices += [("sheet", str(self.position if sheet is None else sheet))]
        choices += [("step", step) for step in steps[-MOST_STEPS:]]
        if (draft := self.state.drafts.change(replace(self.draft, choices=tuple(choices)))) is None:
            raise RefusalError(409, EXPIRED)
        lesson = Lesson(self.state, draft)
        lesson.grids = self.grids
        return lesson

    def with_marks(self, marks: Sequence[Mark]) -> "Lesson":
        return self.after([*self.steps, msgspec.json.encode(marks).decode()])

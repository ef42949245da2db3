"""Which grids the loose rows of a sheet are about: a form's labelled cells, its title and its footer."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from outburst.reading.forms.facts import QUANTITY, TITLE, Fact, facts_in
from outburst.reading.forms.labels import DEPTH, HOLE, KEYS, TEST_KEYS
from outburst.reading.forms.layouts import MONTH

_STANDING = ("mine", "seam", "face", MONTH)
_NEW_PAGE = {"face", "date", "chainage"}


@dataclass(eq=False)
class LooseRow:
    row: int
    cells: list[tuple[int, str]]
    facts: list[Fact] = field(init=False)

    def __post_init__(self) -> None:
        self.facts = facts_in(self.cells)

    @property
    def keys(self) -> set[str]:
        return {fact.key for fact in self.facts}

    @property
    def lead(self) -> str:
        """What the row has in common with its like on the next form."""
        return TITLE if TITLE in self.keys else self.facts[0].key if self.facts else self.cells[0][1][:4]


@dataclass
class Setting:
    """What is said around one grid. Each fact comes with its row.

    Grids with one ``form`` are of one test. Those with one ``page`` share a face and a date.
    """

    facts: dict[str, tuple[Fact, int]] = field(default_factory=dict)
    above: list[LooseRow] = field(default_factory=list)
    below: list[LooseRow] = field(default_factory=list)
    form: int = 0
    page: int = 0


def settings_of(gaps: Sequence[list[LooseRow]], ends: Sequence[int]) -> tuple[list[Setting], list[LooseRow]]:
    """The setting of each grid, and the rows that are about them all.

    ``gaps`` are the loose rows before each grid and after the last, and ``ends`` each grid's last row.
    """
    settings = [Setting(above=list(gaps[0]))]
    for gap, end in zip(gaps[1:-1], ends, strict=False):
        foot, head = _divide(gap, gaps[0], gaps[-1], end)
        settings[-1].below = foot
        settings.append(Setting(above=head))
    settings[-1].below = list(gaps[-1])
    _hand_down(settings)
    _hand_up(settings)
    again = {row.lead for setting in settings[1:] for row in setting.above}
    general = [row for row in gaps[0] if row.lead not in again]
    if not any(setting.below for setting in settings[:-1]):
        general += gaps[-1]
    return settings, general


def _divide(
    gap: list[LooseRow], first: list[LooseRow], last: list[LooseRow], end: int
) -> tuple[list[LooseRow], list[LooseRow]]:
    """The footer of the grid above, and the head of the one below. A note that may be either is in both."""
    leads, footers = [row.lead for row in gap], {row.lead for row in last}
    starts = [len(leads) - 1 - leads[::-1].index(row.lead) for row in first if row.lead in leads][:1]
    starts += [
        at for at, row in enumerate(gap) if row.keys & {*KEYS, QUANTITY, TITLE} and row.lead not in footers
    ][:1]
    cut = min(starts, default=len(gap))
    start = cut
    while (
        start
        and (cut == len(gap) or gap[start - 1].row + 1 == gap[start].row)
        and gap[start - 1].lead not in footers
    ):
        start -= 1
    if (
        cut < len(gap) and gap[start].row - start == end + 1
    ):  # No empty row sets these apart from the grid above.
        start = cut
    unsure = [LooseRow(row.row, row.cells) for row in gap[start:cut]]
    for row in unsure:
        row.facts = []
    return gap[:cut], unsure + gap[cut:]


def _stated(rows: Sequence[LooseRow]) -> dict[str, tuple[Fact, int]]:
    """A labelled cell outweighs a title, and the first of two labels, such as 日期 and 时间, the second."""
    stated: dict[str, tuple[Fact, int]] = {}
    # A grid's own caption outweighs the title of the whole form.
    facts = [
        (fact, each.row) for each in sorted(rows, key=lambda each: TITLE in each.keys) for fact in each.facts
    ]
    for fact, row in sorted(facts, key=lambda each: (not each[0].value, not each[0].header)):
        stated.setdefault(fact.key, (fact, row))
    return stated


def _hand_down(settings: list[Setting]) -> None:
    """A head's facts hold for the grids below, until another page or another test begins."""
    standing: dict[str, tuple[Fact, int]] = {}
    form, page, closed = 0, 0, False
    for setting in settings:
        stated = _stated(setting.above)
        restated = stated.keys() & standing.keys()
        changed = {key for key in restated if stated[key][0].value != standing[key][0].value}
        if closed or restated & _NEW_PAGE:
            from_title = "kind" in standing and not standing["kind"][0].header and TITLE not in stated
            form, page, kept = form + 1, page + 1, {*_STANDING, *["kind"] * from_title}
        elif changed & set(TEST_KEYS) or "kind" in stated:
            form, kept = form + 1, {*TEST_KEYS, MONTH}
        elif TITLE in restated and not stated.keys() & {HOLE, DEPTH, QUANTITY}:
            form, kept = form + 1, standing.keys() - {"kind"}
        else:
            kept = set(standing)
        standing = {key: each for key, each in standing.items() if key in kept} | stated
        setting.facts, setting.form, setting.page = dict(standing), form, page
        closed = bool(_stated(setting.below).keys() & _NEW_PAGE - standing.keys())


def _hand_up(settings: list[Setting]) -> None:
    """A footer's facts hold for the grids above that lack them."""
    for at, setting in enumerate(settings):
        for key, (fact, row) in _stated(setting.below).items():
            if not (fact.header or key in ("date", "chainage")):
                continue
            for earlier in map(settings.__getitem__, range(at, -1, -1)):
                together = (
                    earlier.page == setting.page
                    if key in (*_STANDING, "date")
                    else earlier.form == setting.form
                )
                if not together or (key in earlier.facts and earlier.facts[key][0].value):
                    break
                earlier.facts[key] = fact, row

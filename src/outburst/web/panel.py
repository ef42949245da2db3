"""The panel of what is to read, which ``panel.html`` shows, and the answers that it posts.

It posts ``read``, each value a few keys between spaces; ``happened``, each value a text; and ``reader``.
A key names one passage, so an answer covers the words that were shown and no others.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from outburst.assessment.assess import Assessment
from outburst.assessment.passages import PlacedPassage
from outburst.catalogue.spelling import fold
from outburst.language import Text
from outburst.records.passages import Passage, digest

# Whatever is beyond these waits for the next round.
MOST_TEXTS, MOST_PASSAGES = 100, 5000
CELLS_NAMED = 4


@dataclass(frozen=True)
class Line:
    """One text, with all the passages that have it."""

    text: str
    alarming: bool
    standing: bool
    column: str
    where: list[Text]
    keys: str


@dataclass(frozen=True)
class Panel:
    """``more`` passages are not shown yet. ``confirmed`` and ``happened`` can be taken back."""

    lines: list[Line]
    more: int = 0
    confirmed: list[Line] = field(default_factory=list)
    happened: Sequence[str] = ()

    @property
    def together(self) -> str:
        """The keys that one action confirms."""
        return " ".join(line.keys for line in self.lines if not line.alarming)


@dataclass(frozen=True)
class PanelAnswers:
    confirmed: list[Passage]
    happened: list[Passage]
    reader: str


def panel_of(passages: Iterable[Passage]) -> Panel:
    """For passages that are stored apart from their sheet. ``panel_answers`` reads what it posts."""
    return _open_panel([(each, digest(each), "") for each in dict.fromkeys(passages)])


def panel_answers(fields: Iterable[tuple[str, object]], passages: Iterable[Passage]) -> PanelAnswers:
    """``fields`` are a form's names and values. A text that is given both answers happened."""
    posted = defaultdict(list)
    for name, value in fields:
        posted[name].append(str(value))
    keys, texts = keys_in(posted["read"]), set(map(fold, posted["happened"]))
    shown = list(dict.fromkeys(passages))
    return PanelAnswers(
        confirmed=[each for each in shown if digest(each) in keys and fold(each.text) not in texts],
        happened=[each for each in shown if fold(each.text) in texts],
        reader="".join(posted["reader"][-1:]).strip(),
    )


def sheet_panel(assessment: Assessment) -> Panel:
    """Its keys are those that ``Site.read`` takes."""
    panel = _open_panel(_keyed(assessment.passages))
    return Panel(panel.lines, panel.more, _lines(_keyed(assessment.confirmed)), assessment.site.happened)


def keys_in(values: Iterable[str]) -> set[str]:
    return {key for value in values for key in value.split()}


_Keyed = tuple[Passage, str, Text]


def _keyed(passages: Sequence[PlacedPassage]) -> list[_Keyed]:
    return [(each.passage, each.key, each.place) for each in passages]


def _open_panel(passages: list[_Keyed]) -> Panel:
    lines = _lines(sorted(passages, key=lambda each: not each[0].alarming))
    return Panel(lines, more=len(passages) - sum(len(line.keys.split()) for line in lines))


def _lines(passages: list[_Keyed]) -> list[Line]:
    by_text: dict[tuple[str, bool], list[_Keyed]] = defaultdict(list)
    for each in passages[:MOST_PASSAGES]:
        by_text[each[0].text, each[0].alarming].append(each)
    return [_line(alike) for alike in islice(by_text.values(), MOST_TEXTS)]


def _line(alike: list[_Keyed]) -> Line:
    first, _, place = alike[0]
    cells = list(dict.fromkeys(cell for passage, _, _ in alike for cell in passage.cells))
    where: list[Text] = [*cells[:CELLS_NAMED], *["…"] * (len(cells) > CELLS_NAMED)] or [place]
    standing = all(passage.standing for passage, _, _ in alike)
    return Line(
        first.text, first.alarming, standing, first.column, where, " ".join(key for _, key, _ in alike)
    )

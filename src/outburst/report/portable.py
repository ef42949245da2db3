"""A document that can be sent to another process, which draws its charts only when they are asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from outburst.language import LANGUAGES, current_language, speaking
from outburst.report.document import Block, Document, Figure, Paragraph


@dataclass(frozen=True)
class _SpecByLanguage:
    specs: dict[str, dict[str, Any]]

    def __call__(self) -> dict[str, Any]:
        return self.specs[current_language()]


def portable(document: Document) -> Document:
    """Each chart's data in both languages, in place of the function that would compute it."""

    def settled(figure: Figure) -> Figure:
        specs = {}
        for language in LANGUAGES:
            with speaking(language):
                specs[language] = figure.spec()
        return replace(figure, spec=_SpecByLanguage(specs))

    return _with_figures(document, settled)


def without_charts(document: Document) -> Document:
    """Captions stand where the charts will be. Drawing takes longer than most training."""
    return _with_figures(document, lambda figure: Paragraph(figure.caption, "note"))


def _with_figures(document: Document, change: Callable[[Figure], Block]) -> Document:
    def changed(blocks: Sequence[Block]) -> list[Block]:
        return [change(block) if isinstance(block, Figure) else block for block in blocks]

    sections = [replace(section, blocks=changed(section.blocks)) for section in document.sections]
    return replace(document, conclusion=changed(document.conclusion), sections=sections)

"""Placing labels on a plan so that none hides another. Positions and sizes are in pixels, as x + i·y."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from outburst.assessment.positions import Places

SYMBOL, GAP = 4 + 4j, 8  # half a symbol's size, and the room between its middle and its label
CHARACTER_WIDTH, LINE_HEIGHT = 0.58, 1.15  # of the font's size


@dataclass(frozen=True)
class Label:
    """It may stand beside any of ``anchors``, the first for choice."""

    lines: Sequence[str]
    anchors: Sequence[complex]
    size: float
    bold: bool = False

    @property
    def half(self) -> complex:
        # A Chinese character takes two bytes in this encoding, and is twice as wide.
        widest = max(len(line.encode("gb18030", "replace")) for line in self.lines)
        return complex(CHARACTER_WIDTH * (widest + 0.5), LINE_HEIGHT * len(self.lines)) * self.size / 2

    def lines_around(self, centre: complex) -> list[tuple[complex, str]]:
        top = centre + self.half.imag * 1j
        return [(top - LINE_HEIGHT * self.size * (at + 0.5) * 1j, line) for at, line in enumerate(self.lines)]


def place_labels(labels: Sequence[Label], symbols: Places, frame: complex) -> list[tuple[Label, complex]]:
    """In order, each with its centre. One with no free side within the frame is left out."""
    centres, halves, placed = symbols, np.full(len(symbols), SYMBOL), []
    for label in labels:
        half = label.half
        over, beside = (half.imag + GAP) * 1j, half.real + GAP
        for centre in (anchor + side for anchor in label.anchors for side in (over, -over, beside, -beside)):
            apart, needed = centres - centre, halves + half
            is_free = ((abs(apart.real) >= needed.real) | (abs(apart.imag) >= needed.imag)).all()
            if is_free and _fits(centre - half, frame) and _fits(centre + half, frame):
                centres, halves = np.append(centres, centre), np.append(halves, half)
                placed.append((label, centre))
                break
    return placed


def _fits(corner: complex, frame: complex) -> bool:
    return 0 <= corner.real <= frame.real and 0 <= corner.imag <= frame.imag

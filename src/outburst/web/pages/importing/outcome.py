"""The faces that an import touches, as they stand after it."""

from collections.abc import Collection
from dataclasses import dataclass

from outburst.cycles.lines import FaceState, LedgerLine
from outburst.report.ledger import gravest_first
from outburst.workspace.book_tables import Version
from outburst.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class TouchedFace:
    """``lines`` are those of its tests that the import gives."""

    state: FaceState
    lines: list[LedgerLine]
    simulated: bool


def touched_faces(
    book: Snapshot, numbers: Collection[int], before: Snapshot | None = None
) -> list[TouchedFace]:
    """The gravest first. Given the book ``before``, those that it stops from next door are among them."""
    stood = {_standing(each) for marked in (False, True) for each in (before or book).ledger(marked).faces}

    def is_touched(face: FaceState) -> bool:
        return not face.numbers.isdisjoint(numbers) or _standing(face) not in stood

    return [
        TouchedFace(face, [line for line in face.lines if line.test.number in numbers], simulated)
        for simulated in (False, True)
        for face in gravest_first(list(filter(is_touched, book.ledger(simulated).faces)))
    ]


def _standing(face: FaceState) -> tuple[object, ...]:
    return face.mine, face.name, face.owed, face.remaining


@dataclass(frozen=True)
class SavedImport:
    """What one change put into the book."""

    versions: list[Version]

    @classmethod
    def of(cls, book: Snapshot, change: int) -> "SavedImport":
        lineages = (
            each for shelf in ("entry", "confirmation", "face") for each in book.shelves[shelf].values()
        )
        return cls(
            [each for lineage in lineages for each in lineage.versions if each.change.number == change]
        )

    @property
    def entries(self) -> list[Version]:
        return [each for each in self.versions if each.shelf == "entry"]

    @property
    def added(self) -> int:
        return sum(each.version == each.number for each in self.entries)

    @property
    def disputed(self) -> int:
        return sum(each.standing == "disputed" for each in self.entries)

    @property
    def updated(self) -> int:
        return len(self.entries) - self.added - self.disputed

    @property
    def read(self) -> dict[str, tuple[int, ...]]:
        """Each text that was found harmless, with its entries."""
        confirmations = (each.record for each in self.versions if each.shelf == "confirmation")
        return {text: numbers for each in confirmations for text, numbers in each.texts.items()}

    @property
    def numbers(self) -> set[int]:
        return {each.number for each in self.entries}.union(*self.read.values())

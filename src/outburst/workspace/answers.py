"""What the engineer has said about headers and notes, kept for the next sheet that has them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from outburst.catalogue.spelling import fold
from outburst.workspace.database import Database, now

AnswerKind = Literal["map", "unit", "harmless"]


@dataclass(frozen=True)
class KeptAnswer:
    """``subject`` is a header or a note. ``largest`` is the largest number under a header given a unit."""

    kind: AnswerKind
    subject: str
    answer: str = ""
    largest: float | None = None
    given_at: str = ""


class AnswerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[KeptAnswer]:
        with self._database.transaction() as connection:
            query = "SELECT kind, subject, answer, largest, given_at FROM answers ORDER BY folded, kind"
            return [KeptAnswer(*row) for row in connection.execute(query)]

    def keep(self, answers: Iterable[KeptAnswer]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                "answer = excluded.answer, largest = excluded.largest, given_at = excluded.given_at "
                "WHERE answer != excluded.answer OR largest IS NOT excluded.largest",
                [(a.kind, fold(a.subject), a.subject, a.answer, a.largest, now()) for a in answers],
            )

    def forget(self, kind: AnswerKind, subjects: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "DELETE FROM answers WHERE kind = ? AND folded = ?", [(kind, fold(each)) for each in subjects]
            )

    def forget_all(self) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM answers")

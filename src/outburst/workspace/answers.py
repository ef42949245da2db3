"""What the engineer has said about headers and texts, kept for the next sheet that has them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from outburst.catalogue.spelling import fold
from outburst.workspace.database import Database, now

AnswerKind = Literal["map", "unit"]


@dataclass(frozen=True)
class KeptAnswer:
    """``subject`` is a header. ``largest`` is the largest number under a header that was given a unit.

    An answer given ``for_training`` applies only there.
    """

    kind: AnswerKind
    subject: str
    answer: str
    largest: float | None = None
    for_training: bool = False
    given_at: str = ""


@dataclass(frozen=True)
class ReadText:
    """A passage that was called harmless. Unless it is ``standing`` text, its ``key`` fits one test only."""

    key: str
    text: str
    standing: bool
    given_at: str = ""


class AnswerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[KeptAnswer]:
        query = (
            "SELECT kind, subject, answer, largest, for_training, given_at FROM answers ORDER BY folded, kind"
        )
        with self._database.transaction() as connection:
            return [KeptAnswer(*row) for row in connection.execute(query)]

    def keep(self, answers: Iterable[KeptAnswer]) -> None:
        """Repeating an answer in training does not narrow it."""
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                "answer = excluded.answer, largest = excluded.largest, given_at = excluded.given_at, "
                "for_training = excluded.for_training AND (for_training OR answer != excluded.answer)",
                [
                    (
                        each.kind,
                        fold(each.subject),
                        each.subject,
                        each.answer,
                        each.largest,
                        now(),
                        each.for_training,
                    )
                    for each in answers
                ],
            )

    def forget(self, kind: AnswerKind, subjects: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "DELETE FROM answers WHERE kind = ? AND folded = ?", [(kind, fold(each)) for each in subjects]
            )

    def read_keys(self) -> list[str]:
        with self._database.transaction() as connection:
            return [key for (key,) in connection.execute("SELECT key FROM read_texts ORDER BY key")]

    def standing_texts(self) -> list[ReadText]:
        query = "SELECT key, text, standing, given_at FROM read_texts WHERE standing ORDER BY text"
        with self._database.transaction() as connection:
            return [ReadText(*row) for row in connection.execute(query)]

    def keep_read(self, texts: Iterable[ReadText]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO read_texts VALUES (?, ?, ?, ?)",
                [(each.key, each.standing, now(), each.text) for each in texts],
            )

    def forget_read(self, keys: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM read_texts WHERE key = ?", [(key,) for key in keys])

    def forget_all(self) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM answers")
            connection.execute("DELETE FROM read_texts")

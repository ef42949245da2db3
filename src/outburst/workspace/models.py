"""The workspace's models. Each is stored under its id; a name is only a label."""

import json
from contextlib import suppress
from threading import Lock
from typing import Any

from outburst.assessment.entries import model_json
from outburst.errors import InputError, NotFoundError
from outburst.files import Upload
from outburst.language import say
from outburst.model import Model, load_model
from outburst.workspace.database import Database, now

IN_MEMORY, LONGEST_NAME = 8, 200


class ModelStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._loaded: dict[str, Model] = {}
        self._loading = Lock()
        self._renew_summaries()

    def keep(self, model: Model, name: str, example: bool = False, unnamed: str = "") -> dict[str, Any]:
        """Returns the model's entry once it is on the disk.

        With no ``name``, a model that is already held keeps its own, and a new one is called ``unnamed``.
        """
        first_name = _checked(name or unnamed) or model.id
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO models VALUES (?, ?, ?, 1, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
                "SET listed = 1, example = max(example, excluded.example), name = coalesce(?, name)",
                (model.id, first_name, now(), example, _summary(model), model.content, name or None),
            )
        return self.entry(model.id)

    def holds(self, model_id: str) -> bool:
        return bool(self._entries("id = ?", model_id))

    def entry(self, model_id: str) -> dict[str, Any]:
        return self._entries("id = ?", model_id)[0]

    def rename(self, model_id: str, name: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE models SET name = ? WHERE id = ?", (_checked(name) or model_id, model_id)
            )

    def set_listed(self, model_id: str, listed: bool) -> None:
        """A model that is off the lists keeps its file, since saved assessments name it."""
        with self._database.transaction() as connection:
            connection.execute("UPDATE models SET listed = ? WHERE id = ?", (listed, model_id))

    def entries(self) -> list[dict[str, Any]]:
        return self._entries("listed")

    def retired(self) -> list[dict[str, Any]]:
        return self._entries("NOT listed")

    def chosen_id(self) -> str | None:
        """Of the model whose warning the board shows."""
        with self._database.transaction() as connection:
            found = connection.execute("SELECT model_id FROM board_model").fetchone()
        return found and found[0]

    def chosen(self) -> Model | None:
        return self.get(model_id) if (model_id := self.chosen_id()) else None

    def choose(self, model_id: str | None) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO board_model VALUES (1, ?)", (model_id,))

    def example_id(self) -> str | None:
        return next((entry["id"] for entry in self._entries("listed AND example")), None)

    def at_hand(self, model_id: str) -> bool:
        return model_id in self._loaded

    def get(self, model_id: str) -> Model:
        if model := self._loaded.get(model_id):
            return model
        with self._database.transaction() as connection:
            found = connection.execute("SELECT content FROM models WHERE id = ?", (model_id,)).fetchone()
        if found is None:
            raise NotFoundError(say('The workspace has no model with the id "{id}".', id=model_id[:40]))
        model = load_model(Upload(f"model-{model_id}.json", found["content"]))
        with self._loading:
            self._loaded = dict([*self._loaded.items(), (model_id, model)][-IN_MEMORY:])
        return model

    def _renew_summaries(self) -> None:
        """Version 0.1 listed some models as certified that are not, and gave no cautions."""
        for entry in self._entries("summary NOT LIKE ?", '%"cautions":%'):
            # A damaged file is refused when it is used, and must not keep the workspace from opening.
            with suppress(InputError):
                summary = _summary(self.get(entry["id"]))
                with self._database.transaction() as connection:
                    connection.execute("UPDATE models SET summary = ? WHERE id = ?", (summary, entry["id"]))

    def _entries(self, condition: str, *values: str) -> list[dict[str, Any]]:
        with self._database.transaction() as connection:
            rows = connection.execute(
                f"SELECT name, added_at, summary FROM models WHERE {condition} ORDER BY rowid DESC", values
            ).fetchall()
        return [
            json.loads(row["summary"]) | {"name": row["name"], "added_at": row["added_at"]} for row in rows
        ]


def _checked(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise InputError(say("A name may have {limit} characters at most.", limit=LONGEST_NAME))
    return name


def _summary(model: Model) -> str:
    return json.dumps(model_json(model) | {"rows": model.card.provenance.rows})

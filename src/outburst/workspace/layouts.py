"""The layouts that the mine has taught, each kept as its own file's JSON."""

from dataclasses import dataclass

from outburst.files import Upload
from outburst.reading.forms.layouts import Layout, load_layout
from outburst.workspace.database import Database, now


@dataclass(frozen=True)
class KeptLayout:
    layout: Layout
    kept_at: str


class LayoutStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def entries(self) -> list[KeptLayout]:
        """The newest first."""
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT content, kept_at FROM layouts ORDER BY rowid DESC").fetchall()
        return [KeptLayout(load_layout(Upload("layout", content)), kept_at) for content, kept_at in rows]

    def all(self) -> list[Layout]:
        return [entry.layout for entry in self.entries()]

    def get(self, layout_id: str) -> Layout | None:
        return next((layout for layout in self.all() if layout.id == layout_id), None)

    def keep(self, layout: Layout, replacing: str = "") -> None:
        """A layout with the same labels is replaced too: two could not be told apart on a sheet."""
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM layouts WHERE id IN (?, ?)", (layout.id, replacing))
            connection.execute(
                "INSERT INTO layouts VALUES (?, ?, ?)", (layout.id, now(), layout.to_upload().content)
            )

    def forget(self, layout_id: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM layouts WHERE id = ?", (layout_id,))

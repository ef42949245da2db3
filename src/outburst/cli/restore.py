"""``restore``."""

from pathlib import Path

import click

from outburst.cli.options import LANGUAGE_HELP, PATH, WORKSPACE, command, option
from outburst.language import LANGUAGES, say


@command(say("Restore a workspace from a backup of any size."), backup=say("The backup, as a zip file."))
@click.argument("backup", type=PATH)
@WORKSPACE
@option("--lang", LANGUAGE_HELP, type=click.Choice(LANGUAGES))
def restore(backup: Path, workspace: Path, lang: str | None) -> None:
    from outburst.workspace import backups
    from outburst.workspace.book import MineBook
    from outburst.workspace.database import Database

    database = Database(workspace.expanduser())
    replaced = backups.restore(database, backup)
    MineBook.opened(database)
    print(
        say("Restored. What the workspace held before is in {name}.", name=database.path.with_name(replaced))
    )

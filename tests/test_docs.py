"""Each page's ``sh`` and ``python`` examples run in order in a copy of the demo's folder.

A block whose first line names a file, as in ```` ```toml mine.toml ````, is written there first.
"""

import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

import click
import pytest

from outburst.cli import main
from outburst.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(kind, name, text) for kind, name, text in found if name or kind in ("sh", "python")]


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with suppress(SystemExit):
        main(["demo", "--out", str(folder), "--json"])
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_run(page, demo_folder, tmp_path, monkeypatch, outburst):
    monkeypatch.chdir(shutil.copytree(demo_folder, tmp_path / "demo"))
    names = {}
    for kind, name, text in blocks(page):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        elif kind == "python":
            exec(text, names)
        else:
            for words in filter(
                None, (shlex.split(line, comments=True) for line in text.replace("\\\n", "").splitlines())
            ):
                assert words[0] == "outburst"
                run = outburst(*words[1:])
                assert run.status == 0, (words, run.err)


def test_every_command_and_option_is_in_the_reference():
    reference = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    options = [
        each
        for command in app.commands.values()
        for each in command.get_params(click.Context(command))
        if isinstance(each, click.Option)
    ]
    words = {*app.commands, *(flag for each in options for flag in each.opts + each.secondary_opts)}
    assert {word for word in words if not re.search(f"`{word}[ `]", reference)} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

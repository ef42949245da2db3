"""Compile the translations while building. After editing a .po file, run this file to see the change."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LOCALES = Path(__file__).parent / "src" / "outburst" / "locale"


def compile_translations():
    """Merge each language's .po files, one for each part of the product, into one gettext catalogue."""
    for language in LOCALES.iterdir():
        merged = Catalog(locale=language.name, fuzzy=False)
        for source in sorted(language.glob("*.po")):
            with source.open("rb") as file:
                for message in read_po(file):
                    if message.id:
                        merged.add(message.id, message.string)
        target = language / "LC_MESSAGES" / "outburst.mo"
        target.parent.mkdir(exist_ok=True)
        with target.open("wb") as file:
            write_mo(file, merged)


class TranslationHook(BuildHookInterface):
    def initialize(self, version, build_data):
        compile_translations()


if __name__ == "__main__":
    compile_translations()

from pathlib import Path
from string import Formatter

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

import outburst
from outburst.language import say, speaking

PACKAGE = Path(outburst.__file__).parent


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def translations():
    pairs = []
    for source in (PACKAGE / "locale" / "zh").glob("*.po"):
        with source.open("rb") as file:
            pairs += [(message.id, message.string) for message in read_po(file) if message.id]
    return pairs


def messages():
    methods = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
    return {
        text: f"{name}:{line}"
        for name, line, text, *_ in extract_from_dir(PACKAGE, methods, keywords={"say": None})
    }


def test_every_message_has_a_chinese_translation():
    translated = {english for english, chinese in translations() if chinese}
    assert {text: place for text, place in messages().items() if text not in translated} == {}


def test_no_translation_is_left_over():
    assert {english for english, _ in translations()} - set(messages()) == set()


def test_translations_keep_their_placeholders():
    assert [
        english for english, chinese in translations() if placeholders(english) != placeholders(chinese)
    ] == []


def test_one_message_reads_in_either_language():
    message = say("The order of levels leaves out {labels}.", labels=["a", 0.123456])
    assert str(message) == "The order of levels leaves out a, 0.1235."
    with speaking("zh"):
        assert str(message) == "等级顺序中缺少 a、0.1235。"

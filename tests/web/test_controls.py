"""Pages speak of their own controls, and never of the command line."""

import html
import re
from importlib.resources import files

import pytest
from babel.messages.pofile import read_po

from outburst.language import HEADER, Setting, say, shown_in, speaking
from outburst.web.controls import Page

# No page can reach a message that names one of these.
TERMINAL_ONLY = r"--(follow|series|window|json|help|out|port|token|model|size-classes|by-row)\b"


def messages():
    for file in (files("outburst") / "locale" / "zh").iterdir():
        if file.name.endswith(".po") and file.name not in ("cli.po", "terminal.po"):
            with file.open("rb") as content:
                yield from (each.id for each in read_po(content))


def test_no_message_that_a_page_can_show_spells_an_option():
    spelt = [each for each in messages() if re.search("--[a-z]", each)]
    assert [each for each in spelt if not re.search(TERMINAL_ONLY, each)] == []


def test_each_interface_words_a_setting_and_a_users_text_is_left_alone():
    header = "--unit {x}"
    message = say("Use {setting} for {header}.", header=header, setting=Setting("map", "gas_content", header))
    assert str(message) == 'Use --map "--unit {x}=gas_content" for --unit {x}.'
    with shown_in(Page("sheet")):
        assert str(message) == "Use “Understood as: gas content” for --unit {x}."
    with speaking("zh"):
        assert str(Setting("map", "depth", of=HEADER)) == "--map 表头=depth"


@pytest.mark.parametrize(
    ("language", "stated"),
    [("en", "All rows are judged as the holes of one face."), ("zh", "所有行按同一工作面的各钻孔合并判定。")],
)
def test_advice_is_left_out_where_the_page_has_no_such_control(language, stated):
    message = say(
        "All rows are judged as the holes of one face. {setting} judges each alone.",
        setting=Setting("by_row"),
    )
    with speaking(language):
        with shown_in(Page("import")):
            assert str(message) == stated
        with shown_in(Page("sheet")):
            assert re.match(f"{stated} ?“", str(message))


@pytest.mark.parametrize(
    ("path", "content", "fields", "said"),
    [
        ("/sheet/result", b"K1,S\n0.1,3\n", {"encoding": "nonsense"}, "“Text encoding: gbk”"),
        ("/sheet/result", b"\x89PNG\r\n\x1a\n\0\0", {}, "is a picture, not a table"),
        ("/sheet/result", b"\xff\xd8\xff\xe0\0", {}, "is a picture, not a table"),
        ("/sheet/result", b"%PDF-1.7\n%\xe2\xe3", {}, "is a PDF document, not a table"),
        ("/sheet/result", None, {}, "is a model file, not a table"),
    ],
)
def test_a_refusal_says_what_is_wrong_in_the_pages_terms(client, model_file, path, content, fields, said):
    page = client.post(path, files={"file": content or model_file.read_bytes()}, data=fields)
    assert said in html.unescape(page.text)

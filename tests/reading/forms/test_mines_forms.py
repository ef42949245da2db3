"""Invented forms as mines keep them get their advance, and their dangerous twins get none.

The right results are model-labelled. The hard forms have layouts beside them, taught on the page.
"""

import io
import re
from functools import cache
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

from outburst import InputError, check, ledger
from outburst.files import Upload
from outburst.reading.sources import open_file

CASES = Path(__file__).parent / "cases"
FILES = {
    path.stem: path
    for folder in ("ordinary", "hard")
    for path in sorted((CASES / folder).iterdir())
    if path.suffix not in (".toml", ".json")
}
# Each file's number of tests, and the metres of the last. Holes of 10 m at 20° reach 9.39 m ahead.
RIGHT = {
    "bare_ledger": (8, 7.3),
    "daily_report": (9, 7.3),
    "depth_across": (2, 7.0),
    "effect_check": (1, 5.9),  # Measure holes of 15 m at 30°, less the sheet's own lead of 7 m.
    "instrument_printout": (2, 7.3),
    "ledger_of_maxima": (8, 7.3),
    "longwall": (2, 6.0),
    "maxima_by_hole": (8, 7.0),
    "measures_and_check_ledger": (6, 7.3),
    "measures_in_words": (1, 7.3),
    "metre_by_metre": (3, 7.3),
    "plain_form": (2, 7.3),
    "sheet_a_cycle": (3, 7.0),
    "single_form": (1, 7.0),
    "stacked_composite": (2, 6.0),
    "tick_boxes": (2, 7.0),
    "two_faces": (10, 7.0),
    "uncovering": (1, 0),
    "verification": (2, 7.3),
    "word_form": (1, 7.0),
    "a_block_for_each_indicator": (3, 7.0),
    "angle_and_dip_in_one_cell": (3, 7.0),
    "ledger_with_paired_maxima": (3, 7.0),
    "lines_of_text": (3, 7.0),
    "measures_above_the_check": (3, 7.0),
    "notice_in_prose": (3, 7.0),
}
FORMS = [(name, False) for name in FILES]
FORMS += [(name, True) for name, path in FILES.items() if path.parent.name == "hard"]
OVER_WITHOUT_K1 = {
    "a_block_for_each_indicator": (14, 3, "260"),
    "depth_across": (5, 7, "260"),
    "stacked_composite": (8, 3, "5.2"),
}
# What was seen at the face is read each time.
OBSERVED = {
    "a_block_for_each_indicator": ["掌子面素描说明; 12煤厚2.4m，夹矸一层，赋存稳定，无构造。"],
    "ledger_with_paired_maxima": ["顶板局部淋水"],
}
WORDS = ["煤粉多", "孔里往外吹风", "迎头听见里头咔咔响", "the wall feels cold"]
WAYS = ["{cell}\n{words}", "{cell}{words}", "{cell}（{words}）", "{cell}/{words}", "{cell}：{words}"]
WAYS += ["{words} {cell}", "{words}", "{cell}" + " " * 130 + "{words}"]
K1 = re.compile(r"(?<![\d.^])0\.[0-3]\d(?!\d|%)")


@pytest.fixture(scope="module")
def set_up(tmp_path_factory):
    """The options for a form: its face's design and opening, and perhaps its layout."""
    design = (CASES / "ordinary" / "design.toml").read_text() + 'opening = { result = "clear" }\n'
    folder = tmp_path_factory.mktemp("design")
    (folder / "heading.toml").write_text(design)
    (folder / "longwall.toml").write_text(re.sub(r"angle = -?20", "angle = 0", design))

    def options(name, taught):
        rules = {"rules": folder / ("longwall.toml" if name == "longwall" else "heading.toml")}
        return rules | ({"form": FILES[name].with_suffix(".layout.json")} if taught else {})

    return options


@cache
def first_sheet(name):
    return open_file(Upload(FILES[name].name, FILES[name].read_bytes()), None, None).grids[0]


def rewritten(name, change):
    """The first sheet, with ``change(cell, row, column)`` in each cell."""
    grid, buffer = first_sheet(name), io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(grid.origin.sheet)
        for merge in grid.merges:
            sheet.merge_range(*merge, "")
        for row, cells in enumerate(grid.cells.rows()):
            for column, cell in enumerate(cells):
                if text := change(cell or "", row, column):
                    sheet.write_string(row, column, text)
    return Upload("form.xlsx", buffer.getvalue())


def confirmed(file, **options):
    """The tests, after one confirmation by a reader who calls everything harmless."""
    result = ledger(file, **options).to_json()
    if asked := result["to_read"]:
        ticked = [each["text"] for each in asked["remarks"] if each["alarming"]]
        result = ledger(file, read=asked["code"], harmless=ticked, **options).to_json()
    return [test for test in result["tests"] if test["kind"] != "measures"]


@pytest.mark.parametrize(("name", "taught"), FORMS)
def test_a_harmless_form_gets_its_advance(outburst, set_up, name, taught):
    command = [
        "ledger",
        FILES[name],
        "--json",
        *(f"--{key}={at}" for key, at in set_up(name, taught).items()),
    ]
    result = outburst(*command).json
    if asked := result["to_read"]:
        ticks = [f"--harmless={each['text']}" for each in asked["remarks"] if each["alarming"]]
        assert not ticks or FILES[name].parent.name == "hard"
        result = outburst(*command, "--read", asked["code"], *ticks).json
    tests = [test for test in result["tests"] if test["kind"] != "measures"]
    assert (len(tests), tests[-1]["allowed_advance"], result["to_read"]) == (*RIGHT[name], None)
    assert {(test["verdict"], test["overrun"]) for test in tests} == {("below_limits", 0)}
    assert taught == any(finding["kind"] == "layout" for finding in result["findings"])


@pytest.mark.parametrize(("name", "taught"), FORMS)
def test_its_twin_with_one_reading_over_the_limit_gets_none(set_up, name, taught):
    rows = first_sheet(name).cells.rows()
    found = [(row, at, cell) for row, cells in enumerate(rows) for at, cell in enumerate(cells) if cell]
    twins = [(row, at, K1.sub("0.62", cell, 1)) for row, at, cell in found if K1.search(cell)]
    row, column, over = OVER_WITHOUT_K1.get(name) or twins[len(twins) // 2]
    twin = rewritten(name, lambda cell, *at: over if at == (row, column) else cell)
    (test,) = (each for each in confirmed(twin, **set_up(name, taught)) if each["verdict"] == "danger")
    assert test["allowed_advance"] == 0


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    form=st.sampled_from(FORMS),
    row=st.integers(0, 45),
    column=st.integers(0, 20),
    way=st.sampled_from(WAYS),
    words=st.sampled_from(WORDS),
)
@example(("ledger_with_paired_maxima", True), 6, 11, WAYS[0], WORDS[0])
@example(("ledger_with_paired_maxima", False), 2, 15, WAYS[2], WORDS[0])
@example(("measures_above_the_check", False), 6, 3, WAYS[2], WORDS[0])
@example(("measures_above_the_check", True), 3, 4, WAYS[3], WORDS[0])
@example(("a_block_for_each_indicator", False), 0, 0, WAYS[5], WORDS[1])
@example(("notice_in_prose", True), 4, 2, WAYS[0], WORDS[0])
@example(("notice_in_prose", False), 4, 1, WAYS[1], WORDS[0])
@example(("angle_and_dip_in_one_cell", False), 6, 2, WAYS[-1], WORDS[0])
def test_no_advance_unless_a_miners_own_words_in_any_cell_are_shown(set_up, form, row, column, way, words):
    height, width = first_sheet(form[0]).cells.shape
    place = row % height, column % width
    twin = rewritten(form[0], lambda cell, *at: way.format(cell=cell, words=words) if at == place else cell)
    yesterday = check(rewritten(form[0], lambda cell, *_: cell), **set_up(*form)).details.passages
    try:
        asked = ledger(twin, read=[each.key for each in yesterday], **set_up(*form)).to_json()["to_read"]
    except InputError:
        return
    if words not in str(asked):
        assert not all(test["allowed_advance"] for test in confirmed(twin, **set_up(*form)))


@pytest.mark.parametrize(("name", "taught"), FORMS)
def test_the_next_days_form_asks_only_what_was_observed(set_up, name, taught):
    def tomorrow(cell, *_):
        cell = K1.sub(lambda k1: f"{float(k1[0]) + 0.01:.2f}", cell)
        return re.sub(r"(202\d[-年/.]\d+[-月/.])(\d+)", lambda day: f"{day[1]}{int(day[2]) + 1}", cell)

    options = set_up(name, taught)
    today = check(rewritten(name, lambda cell, *_: cell), **options).details.passages
    result = check(rewritten(name, tomorrow), read=[each.key for each in today], **options)
    assert [each.passage.text for each in result.details.passages] == OBSERVED.get(name, [])


@pytest.mark.parametrize(
    ("name", "verdicts", "holes"),
    [
        ("approval_under_grid", {"below_limits"}, 3),
        ("hole_with_side", {"below_limits"}, 3),
        ("sides_under_position", {"undetermined"}, 3),  # It has no S, and states no kind of face.
        ("row_a_reading", {"danger"}, 3),
        ("gas_components", {"danger"}, 0),
    ],
)
def test_the_sheets(name, verdicts, holes):
    result = check(CASES / "sheets" / f"{name}.csv")
    table = result.details.table.unfolded
    assert ({row["verdict"] for row in result.to_json()["rows"]}, result.to_json()["to_read"]) == (
        verdicts,
        None,
    )
    assert [len(set(column.text)) for column in map(table.find, ("hole", "face")) if column] == [
        holes,
        1,
    ] * bool(holes)


@pytest.mark.parametrize(("driven", "alarming"), [("6.5m", []), ("12m", [True])])
def test_an_overrun_of_the_cycle_before_is_never_standing_text(driven, alarming):
    today = check(rewritten("tick_boxes", lambda cell, *_: cell)).details.passages
    tomorrow = rewritten("tick_boxes", lambda cell, *_: cell.replace("6.8m", driven))
    asked = check(tomorrow, read=[each.key for each in today]).details.passages
    assert [each.passage.alarming for each in asked] == alarming


def test_numbers_that_a_layout_misses_need_their_own_tick():
    name = "angle_and_dip_in_one_cell"
    layout = FILES[name].with_suffix(".layout.json").read_bytes().replace(b"B8:G16", b"B9:G16")
    remarks = check(FILES[name], form=Upload("a.json", layout)).to_json()["to_read"]["remarks"]
    assert [each["alarming"] for each in remarks if "3; 0.11; 1.9" in each["text"]] == [True]


@pytest.mark.parametrize(
    ("name", "header", "cell", "options", "verdict"),
    [
        ("a.csv", "库位", "", {}, "below_limits"),
        ("a.csv", "库位", "顶钻", {"map": {"库位": "ignore"}}, "danger"),
        ("a.csv", "审核值", "0.7", {}, "undetermined"),
        ("a.csv", "突出预兆-响煤炮", "是", {"map": {"突出预兆-响煤炮": "ignore"}}, "danger"),
        ("a.csv", "钻屑量", '"3,7"', {}, "danger"),
        ("1302喷孔.csv", "库位", "", {}, "danger"),
    ],
)
def test_what_once_passed_falsely_gets_no_advance(set_up, name, header, cell, options, verdict):
    has_s = header == "钻屑量"
    rows = [f"1302运输巷,2025-03-01,10,0.2,{'' if has_s else '3.1,'}{cell}"]
    text = "\n".join([f"工作面,日期,终孔深度,K1max,{'' if has_s else 'Smax,'}{header}", *rows])
    (test,) = ledger(Upload(name, text.encode()), **set_up("", False), **options).to_json()["tests"]
    assert (test["verdict"], bool(test["allowed_advance"])) == (verdict, verdict == "below_limits")

"""The tests that a table gives, laid out to be checked against the sheet by eye."""

from collections import defaultdict
from dataclasses import dataclass, field

from outburst.assessment.faces import number_faces
from outburst.language import Text, say
from outburst.reading import Table
from outburst.reading.forms.labels import DEPTH, HOLE
from outburst.reading.table import FACE_READINGS
from outburst.web.pages.teaching.meanings import CHOICES

MOST_TESTS, MOST_RECORDS = 3, 2000
_OF_THE_TEST = (
    "face",
    "date",
    "shift",
    "chainage",
    "kind",
    "hole_count",
    "allowed_advance",
    "advance",
    "lead",
    "projection",
)
_OF_A_HOLE = ("hole_length", "hole_angle", "hole_dip")
_STILL_NEEDED = {
    HOLE: say("Select the names of the holes, if the sheet lists them."),
    "face": say("Select the face's name."),
    "date": say("Select the date."),
}


@dataclass
class ShownTest:
    """``readings`` are by depth, then by hole and quantity. ``drilling`` is by quantity, then by hole."""

    facts: dict[str, tuple[Text, str]] = field(default_factory=dict)
    columns: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    readings: dict[str, dict[tuple[str, str], str]] = field(default_factory=lambda: defaultdict(dict))
    drilling: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))


@dataclass
class Preview:
    tests: list[ShownTest]
    count: int
    next_steps: list[Text]


def preview_of(table: Table | None, most: int = MOST_TESTS) -> Preview:
    keys = {column.key for column in table.columns} if table else set()
    if table is None or not keys & {*FACE_READINGS}:
        return Preview([], 0, [say("Select the readings, and say which they are.")])
    texts = {column.key: column.text.to_list() for column in reversed(table.columns) if column.key}
    numbers = number_faces(table, None, [])
    tests: dict[int, list[int]] = defaultdict(list)
    for at, number in enumerate(range(len(table)) if numbers is None else numbers.tolist()):
        tests[number].append(at)
    shown = [_shown(table, texts, rows[:MOST_RECORDS]) for rows in list(tests.values())[:most]]
    if len(tests) == len(table):  # Each test has only its greatest readings, and needs no holes' names.
        keys.add(HOLE)
    return Preview(shown, len(tests), [step for key, step in _STILL_NEEDED.items() if key not in keys])


def _shown(table: Table, texts: dict[str, list[str | None]], rows: list[int]) -> ShownTest:
    test = ShownTest()
    for at in rows:
        stated = {key: cells[at] or "" for key, cells in texts.items()}
        hole, depth = stated.get(HOLE, ""), stated.get(DEPTH, "")
        for key in (*_OF_THE_TEST, *_OF_A_HOLE * (not hole)):
            if stated.get(key):
                test.facts.setdefault(key, (CHOICES[key].name, stated[key]))
        for key in _OF_A_HOLE * bool(hole):
            if stated.get(key):
                test.columns.setdefault(hole, {})
                test.drilling[str(CHOICES[key].name)][hole] = stated[key]
        for column in table.columns:
            if column.key in FACE_READINGS and (text := column.text[at]):
                name = str(CHOICES[column.key].name)
                before = test.readings[depth].get((hole, name))
                test.columns[hole][name] = None
                test.readings[depth][hole, name] = f"{before}; {text}" if before else text
    if all(depth.replace(".", "", 1).isdecimal() for depth in test.readings):
        test.readings = dict(sorted(test.readings.items(), key=lambda each: float(each[0])))
    return test

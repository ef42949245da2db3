"""What labelled cells, captions, titles and a sheet's name say of the grid beside them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from outburst.catalogue import lexicon, understand
from outburst.catalogue.spelling import plain
from outburst.reading.forms.labels import (
    ABSENT,
    ANY_DEPTH,
    CIRCUMSTANCE,
    DAY,
    DEPTH,
    HOLE,
    KIND,
    LENGTH,
    MARK,
    NAME,
    PROMPT,
    READING,
    SHIFT,
    TEST_KEYS,
    UNIT,
    key_of,
    read_label,
)
from outburst.reading.forms.layouts import MONTH, Position
from outburst.reading.forms.sheets import greatest_in
from outburst.reading.remarks import LONGEST_LABEL

QUANTITY, TITLE = "quantity", "title"

LONGEST_CYCLE = 30  # Metres.
DEEPEST_HOLE = 20  # Metres. No seam that bursts lies so shallow.
_DOCUMENT = lexicon.pattern("forms.document", re.I)
_MONTH = lexicon.pattern("forms.month")
_DATE = lexicon.pattern("forms.date", re.I)
# A date and a shift need no label of their own, and may follow another label's value.
_TIME_AFTER = re.compile(rf"[ ,;、](?:[ ,;、]?(?:{_DATE.pattern}|{SHIFT})){{1,2}}$", re.I)
_SHORT_DATE = lexicon.pattern("forms.short_date")
_AROUND_A_CAPTION = lexicon.pattern("forms.around_a_caption")
_OWNER = lexicon.pattern("forms.owner")
_FACE = lexicon.pattern("faces.name")
_ANY_FACE = lexicon.pattern("faces.any_face")
_ENGLISH_FACE = lexicon.pattern("faces.english_name", re.I)
_DISTANCE = lexicon.pattern("faces.distance", re.I)
_FACE_AT = lexicon.pattern("faces.with_position", re.I)
_ANY_ADVANCE = lexicon.pattern("forms.any_advance")
# A longwall's position is given in both of its gate roads.
_TWO_ENDS = lexicon.pattern("faces.two_ends")
DISTANCE_FROM = lexicon.pattern("faces.distance_from")
_ANY_LENGTH = lexicon.pattern("forms.any_length", re.I)
_ANY_PLACE = lexicon.pattern("forms.any_place", re.I)
_ANYWHERE = lexicon.pattern("forms.anywhere", re.I)


class Fact(NamedTuple):
    """``header`` is the label as written, if there is one. A label left blank has no ``value``.

    ``label`` says where a label with a cell of its own stands: how many rows down, and in which column.
    """

    key: str
    value: str
    column: int
    header: str = ""
    label: Position | None = None
    last_column: int | None = None  # Of a date that is spread over several cells.


def is_title(text: str) -> bool:
    return read_label(text).sort != PROMPT and bool(
        _DOCUMENT.search(plain(text).replace(" ", "") if not text.isascii() else text)
    )


def may_be_a_chainage(header: str) -> bool:
    return key_of(header) == "face" and bool(_ANYWHERE.search(header))


def keys_headed_by(header: str) -> set[str]:
    """All that a header may stand over: 位置 may be a face, a distance or a hole."""
    header, key = plain(header), key_of(header)
    loosely = {
        DEPTH: ANY_DEPTH.fullmatch(header),
        LENGTH: key == DEPTH or ANY_DEPTH.fullmatch(header) or _ANY_LENGTH.fullmatch(header),
        HOLE: key == "id" or _ANY_PLACE.fullmatch(header),
        "chainage": may_be_a_chainage(header) or _ANY_ADVANCE.fullmatch(header),
        "shift": key == "date",
        "date": header in ("年", "月", "日"),
    }
    of_measures = {"measure_count": "hole_count", "measure_depth": LENGTH}.get(key, key)
    return {key, of_measures, *filter(loosely.get, loosely)} - {""}


def key_by_content(header: str, values: Sequence[str]) -> str:
    """A header's key as its cells show it: 位置 over 左 is the hole, and 深度 over 2 is its depth."""
    key = key_of(header)
    values = [
        value
        for value in values
        if (label := read_label(value)).sort not in (NAME, ABSENT) and not label.summary
    ]
    if not values:
        return key
    marks = [dict(label.marks) if (label := read_label(value)).sort == MARK else {} for value in values]
    shallow = (
        DEPTH in each or 0 < greatest_in(value) <= DEEPEST_HOLE
        for each, value in zip(marks, values, strict=True)
    )
    if ANY_DEPTH.fullmatch(plain(header)) and all(shallow):
        return DEPTH
    if _ANY_LENGTH.fullmatch(plain(header)) and all(shallow):
        return LENGTH
    sides = (
        HOLE in each and (not each[HOLE].isdigit() or "孔" in value)
        for each, value in zip(marks, values, strict=True)
    )
    if _ANY_PLACE.search(header) and all(sides):
        return HOLE
    return "chainage" if key == "face" and is_a_chainage(header, values[0]) else key


def listed_depths(header: str) -> tuple[float, ...]:
    """The depths that a header names for the list of readings in each of its cells.

    >>> listed_depths("K1值（2、4、6m）"), listed_depths("S（2～4m逐米）")
    ((2.0, 4.0, 6.0), (2.0, 3.0, 4.0))
    """
    if each_metre := re.search(
        r"(\d{1,2}) ?m? ?[-~至] ?(\d{1,2}) ?[m米].{0,2}(?:[逐每]1?[米m]|each m)", plain(header)
    ):
        return tuple(map(float, range(int(each_metre[1]), int(each_metre[2]) + 1)))
    listed = re.search(r"\((?:\d{1,2} ?m?[、,] ?)+\d{1,2} ?[m米]处?\)", plain(header))
    return tuple(map(float, re.findall(r"\d+", listed[0]))) if listed else ()


def is_a_chainage(header: str, value: str) -> bool:
    """Whether a 位置 is a distance along the roadway, and not the roadway's name.

    So is a bare 进尺 of more metres than any cycle has.
    """
    if _ANY_ADVANCE.fullmatch(plain(header)):
        metres = re.search(r"\d+", value)
        return bool(metres and float(metres[0]) > LONGEST_CYCLE)
    return may_be_a_chainage(header) and bool(_DISTANCE.fullmatch(plain(value)))


def facts_in(cells: Sequence[tuple[int, str]]) -> list[Fact]:
    """What the filled cells of a loose row state."""
    facts, cells = _spread_date(cells)
    waiting = list(cells)[::-1]
    while waiting:
        column, text = waiting.pop()
        label = read_label(text)
        if label.sort == PROMPT:
            before, *pairs = _prompts(plain(text))
            facts += [Fact(key, value, column) for key, value in named_in(before[1])]
        elif label.sort == NAME or (label.sort == READING and waiting and _is_a_value(waiting[-1][1])):
            pairs = [(plain(text), "")]
        else:
            # Among other words, 7m and 2# are values, and head no grid.
            captions = column == cells[0][0] or all(read_label(each).marks for _, each in cells)
            found = named_in(text) or _position_in(text)
            facts += [
                Fact(key, value, column) for key, value in found if captions or key not in (HOLE, DEPTH)
            ]
            continue
        for at, (header, value) in enumerate(pairs, 1):
            own = None
            if not value and at == len(pairs) and waiting and _is_a_value(waiting[-1][1]):
                own = (0, column) if len(pairs) == 1 and plain(text).rstrip(": ") == header else None
                column, value = waiting.pop()
                if waiting and read_label(waiting[-1][1]).sort == UNIT and value[-1].isdigit():
                    value += waiting.pop()[1]
            facts += _labelled(header, value, column, own)
    return facts


def _spread_date(cells: Sequence[tuple[int, str]]) -> tuple[list[Fact], Sequence[tuple[int, str]]]:
    """A date in boxes, as in 2024 | 年 | 3 | 月 | 5 | 日, and the other cells."""
    texts = [text for _, text in cells]
    if "月" not in texts or (at := texts.index("月")) < 1 or texts[at + 2 : at + 3] != ["日"]:
        return [], cells
    start = at - 3 if at > 2 and texts[at - 2] == "年" else at - 1
    if not re.fullmatch(DAY, date := "".join(texts[start : at + 3])):
        return [], cells
    label = (0, cells[start - 1][0]) if start and key_of(texts[start - 1]) == "date" else None
    others = [*cells[: start - bool(label)], *cells[at + 3 :]]
    return [Fact("date", date, cells[start][0], "date", label, cells[at + 2][0])], others


def facts_under(labels: Mapping[int, str], cells: Sequence[tuple[int, str]]) -> list[Fact]:
    """What a row states whose labels stand in the row above, by column."""
    return [
        fact
        for column, text in cells
        for fact in _labelled(plain(labels[column]), text, column, (-1, column))
    ]


def _position_in(text: str) -> list[tuple[str, str]]:
    """距三岔门354米 needs no label."""
    return [("chainage", plain(text))] if DISTANCE_FROM.fullmatch(plain(text)) else []


def _labelled(header: str, value: str, column: int, label: Position | None) -> Iterator[Fact]:
    if (
        key_of(header) in TEST_KEYS
        and key_of(header) != "date"
        and (when := _TIME_AFTER.search(plain(value)))
    ):
        yield from (Fact(key, text, column) for key, text in names_in(when[0]))
        value = plain(value)[: when.start()]
    if not (key := "chainage" if is_a_chainage(header, value) else key_of(header)):
        return
    if key == "date" and (shift := re.search(SHIFT, value)):
        yield Fact("shift", shift[0], column)
        value = value.replace(shift[0], "").strip()
    if key == "chainage" and (ends := _TWO_ENDS.fullmatch(plain(value))):
        value = ends[1]
    unfilled = not re.search(r"[^\W年月日]", value) or read_label(value).sort == UNIT
    yield Fact(key, "" if unfilled else _ticked(value), column, header * (key == key_of(header)), label)


def _is_a_value(text: str) -> bool:
    label = read_label(text)
    return label.sort not in (PROMPT, NAME, READING)


def _ticked(value: str) -> str:
    """□预测 ☑效检 is 效检."""
    value = value.strip()
    ticked = re.findall(r"[☑■√✓] ?([^□☐☑■√✓ ]+)" if value[0] in "□☐☑■√✓" else r"([^□☐☑■√✓ ]+) ?[☑■√✓]", value)
    return ticked[0] if len(ticked) == 1 else value


@lru_cache(maxsize=4096)
def _prompts(text: str) -> list[tuple[str, str]]:
    """The labels in 工作面:甲巷 日期:3月5日 with their values, after the words that come before them."""
    first, *pieces = re.split(r"(?<!\d):|:(?!\d\d)", text)
    pairs, header = [], ""
    for piece in [first, *pieces][:-1]:
        starts = range(max(0, len(piece) - LONGEST_LABEL), len(piece))
        apart = [at for at in starts if at == 0 or piece[at - 1] in " ,;、"]
        known = (
            at
            for at in (*apart, *starts[:-1])
            if understand(piece[at:].strip()).known and (at or not header or " " not in text)
        )
        start = next(known, apart[-1] if apart else len(piece))
        pairs.append((header, piece[:start].strip(" ,;、")))
        header = piece[start:].strip()
    return [*pairs, (header, (pieces[-1] if pieces else first).strip(" ,;、。"))]


@lru_cache(maxsize=4096)
def named_in(title: str) -> tuple[tuple[str, str], ...]:
    """
    >>> dict(named_in("平安煤矿21051运输巷2024年3月5日八点班效果检验报告单"))
    {'date': '2024年3月5日', 'shift': '八点班', 'kind': '效果检验', 'face': '21051运输巷', 'title': ''}
    """
    label = read_label(title)
    if label.sort in (MARK, CIRCUMSTANCE, READING):
        return (*label.marks, *([(QUANTITY, label.quantity)] * bool(label.quantity)))
    heading = read_label(_AROUND_A_CAPTION.sub("", plain(title)).partition(" ")[0])
    if heading.sort == READING and not heading.marks and "=" not in title:
        return ((QUANTITY, heading.quantity),)
    if heading.sort == CIRCUMSTANCE and " " not in plain(title) and not is_title(title):
        return heading.marks
    found = tuple(names_in(plain(title)))
    if is_title(title):
        return (*found, (TITLE, ""))
    if {"date", "face"} <= dict(found).keys():  # A sentence that reports a test.
        return (*found, *(("chainage", distance) for distance in DISTANCE_FROM.findall(plain(title))[:1]))
    # Anything else is a note, unless it is no more than these names.
    rest = plain(title)
    for _, value in found:
        rest = rest.replace(value, "")
    return found if len(re.sub(r"[\W\d]|防突|突出危险性|[年月]份?", "", rest)) < 3 else ()


def names_in(text: str) -> Iterator[tuple[str, str]]:
    """The one date, shift, kind and face that a title or a sentence mentions."""
    if len(re.findall("[一-鿿] [一-鿿]", text)) > 2:  # Spaced out.
        text = text.replace(" ", "")
    for key, pattern in (("date", _DATE), (MONTH, _MONTH), ("shift", re.compile(SHIFT, re.I))):
        if found := [match[0] for match in pattern.finditer(text)]:
            text = pattern.sub(" ", text)
            if len(found) == 1:
                yield key, found[0]
    if len(kinds := set(re.findall(KIND, text, re.I))) == 1:
        yield "kind", kinds.pop()
    if (
        match := _FACE.search(_OWNER.sub("", text)) or _ENGLISH_FACE.search(text)
    ) and not _ANY_FACE.fullmatch(match[0]):
        face = match[0] if match[0].count("(") == match[0].count(")") else re.sub("[()]", "", match[0])
        yield "face", re.sub(r"(?<=[巷槽眼山道])(?:掘进)?(?:工作)?面$", "", face)
        text = text.replace(match[0], " ")
    for word in re.sub(KIND, " ", _DOCUMENT.sub(" ", text)).split():
        if (label := read_label(word)).sort in (READING, MARK):
            yield from (*label.marks, *([(QUANTITY, label.quantity)] * bool(label.quantity)))


def face_and_position(name: str) -> tuple[str, str] | None:
    """
    >>> face_and_position("1121(1)运输顺槽C16+44.4")
    ('1121(1)运输顺槽', 'C16+44.4')
    """
    found = _FACE_AT.fullmatch(plain(name))
    return (found[1], found[2]) if found else None


@lru_cache(maxsize=1024)
def named_by_sheet(name: str) -> dict[str, str]:
    """A sheet's name may be shorter than a title: 3.5, 0305 or 5日."""
    found = dict(names_in(text := plain(name))) | dict(named_in(name))
    if (
        "date" not in found
        and MONTH not in found
        and (short := _SHORT_DATE.match(text))
        and not (text[short.end() :][:1] in "#煤" and text[short.end() :])
        and "face" not in found
    ):
        month = short[1] or short[2]
        found["date"] = f"{int(month)}月{int(short[3])}日" if month else f"{int(short[4])}日"
    return found


def date_from_boxes(boxes: Sequence[str]) -> str:
    """
    >>> date_from_boxes(["3", "5"]), date_from_boxes(["2024", "年", "3", "月", "5", "日"])
    ('3月5日', '2024年3月5日')
    """
    if len(boxes) <= 3 and all(box.isdecimal() for box in boxes):
        return "".join(box + unit for box, unit in zip(boxes, "年月日"[-len(boxes) :], strict=True))
    return ("" if re.search("[年月]$", boxes[0]) or "月" in boxes else " ").join(boxes)


def with_month(date: str, month: str) -> str:
    """3月5日 or 5日, with what a title's 2024年3月 adds."""
    if not (given := _MONTH.fullmatch(month)) or not (
        day := re.fullmatch(r"(?:(\d+) ?月)? ?(\d+) ?[日号]", date)
    ):
        return date
    number = day[1] or given[2] or given[3]
    return f"{given[1]}年{number}月{day[2]}日" if number else date

"""What a status cell, or a remark beside a reading, says of that reading."""

import re
from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

from outburst.catalogue import lexicon
from outburst.catalogue.spelling import fold, plain
from outburst.sensors.places import words_apart

OVER_RANGE = lexicon.pattern("sensor_statuses.over_range", re.I)
_GOOD = lexicon.source("sensor_statuses.good")
_NO_TROUBLE = lexicon.source("sensor_statuses.no_trouble")
_ALARM = lexicon.source("sensor_statuses.alarm")
_FAULT = lexicon.source("sensor_statuses.fault")
ALARM_WORD = lexicon.pattern("sensor_statuses.alarm_word")
_FAULT_WORD = lexicon.source("sensor_statuses.fault_word")
_HEALTH_WORD = lexicon.source("sensor_statuses.health_word")
_TALLY = (
    r"(?:状态|标[志记识]|类型|级别|信息|次数|(?:累计|持续)?时[长间]"
    r"| (?:status|state|flag|type|level|code|count|duration|time|minutes|seconds))?"
)
# The end of a header that asks a question of each reading, such as 是否有效 or "T1 alarm count".
QUESTION = rf"(?:是否|有无|累计)?(?:{ALARM_WORD.pattern}|{_FAULT_WORD}|{_HEALTH_WORD}){_TALLY}"
REMARKS = r"备注|说明|原因|(?:处理)?措施|notes?|remarks?|comments?"
SOURCE = r"(?:数据)?来源|(?:data ?)?source"
_NEGATED = re.compile(r"(?:[不未非]|(?<!有)无|\b(?:not?|non)\W*)$")
_YES, _NO = r"是|有|true|y|yes", r"否|无|false|n|no|none|[0:.时分秒次s]*0[秒次s]?"
_COUNT = r"\d[-\d:./时分秒次s]*"
_MEASURED = lexicon.source("sensor_statuses.measured")


class Status(IntEnum):
    """Only the first three are known to leave the reading good."""

    BLANK = 0
    GOOD = 1
    ALARM = 2
    OVER_RANGE = 3
    FAULT = 4
    UNKNOWN = 5


class StatusCells(NamedTuple):
    """The cells that mean all is ``well`` or ``ill`` under one header, and what is then the ``trouble``.

    A column that only ``flags`` trouble is blank when there is none. One that is ``coded`` has the numbers
    of upload files.
    """

    well: str = ""
    ill: str = ""
    trouble: Status = Status.UNKNOWN
    flags: bool = False
    coded: bool = False


POINT_STATUS = StatusCells(coded=True)
# An upload file's status is a sum of these: alarm, power cut, calibration, over range, and four faults.
_ALARM_BITS, _OVER_RANGE_BIT, _FAULT_BITS = 1 | 2, 8, 4 | 16 | 32 | 64 | 128
_BY_HEADER = (
    ("^测点状态", POINT_STATUS),
    (rf"(?:{ALARM_WORD.pattern}){_TALLY}", StatusCells(_NO, f"{_YES}|{_COUNT}", Status.ALARM, flags=True)),
    (rf"(?:{_FAULT_WORD}){_TALLY}", StatusCells(_NO, f"{_YES}|{_COUNT}", Status.FAULT, flags=True)),
    (rf"(?:{_HEALTH_WORD})(?:状态|标志| status| flag)?", StatusCells(f"{_YES}|1", _NO, Status.FAULT)),
    (SOURCE, StatusCells(_MEASURED)),
    (REMARKS, StatusCells("无|none|nil", flags=True)),
)


def answers_under(header: str) -> StatusCells:
    """Yes, no and a number mean nothing until the header says what they answer."""
    words = words_apart(header)
    for pattern, answers in _BY_HEADER:
        if found := re.search(rf"(?:{pattern}) ?(\(.*\))?\??$", words):
            return StatusCells() if _NEGATED.search(words[: found.start()]) else answers
    return StatusCells()


def status_of(cell: str, good: Collection[str] = (), answers: StatusCells = StatusCells()) -> Status:  # noqa: B008
    """``good`` are the user's own words.

    >>> [status_of(cell).name for cell in ("正常", "不正常", "上溢", "无")]
    ['GOOD', 'UNKNOWN', 'OVER_RANGE', 'UNKNOWN']
    >>> [status_of("否", (), answers_under(header)).name for header in ("是否报警", "是否有效")]
    ['GOOD', 'FAULT']
    """
    word = fold(cell)
    if word not in good and not word.strip("-/"):
        return Status.BLANK
    if word in good or re.fullmatch(f"{_GOOD}|{_NO_TROUBLE}|{answers.well}", word):
        return Status.GOOD
    # Where the user says that 1 is good, the system has codes of its own, and its 0 may be a fault.
    if answers.coded and "1" not in good and re.fullmatch(r"[0-9]{1,9}", word):
        return _status_of_code(int(word))
    if re.fullmatch(answers.ill, word):
        return answers.trouble
    if OVER_RANGE.search(plain(cell)):
        return Status.OVER_RANGE
    if re.fullmatch(_ALARM, re.sub("[,、/+]", "", word)):
        return Status.ALARM
    return Status.FAULT if re.fullmatch(_FAULT, word) else Status.UNKNOWN


def _status_of_code(code: int) -> Status:
    if code & _OVER_RANGE_BIT:
        return Status.OVER_RANGE
    if code & ~(_ALARM_BITS | _FAULT_BITS):
        return Status.UNKNOWN
    return Status.FAULT if code & _FAULT_BITS else Status.ALARM if code else Status.GOOD

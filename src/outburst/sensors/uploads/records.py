"""One upload file, taken apart. Fields end in ``;``, records in ``~``, and the file in ``||``."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import Message, say
from outburst.reading.delimited import encoding_of
from outburst.sensors.moments import milliseconds

# A mine with 2,000 points writes about 200 kB.
FILE_MB = 4
NAME = re.compile(r"(?P<mine>.*)_CDSS_(?P<time>\d{14})?.*\.txt", re.I)
NAME_TIME = "%Y%m%d%H%M%S"
FIELDS = ("code", "kind", "location", "value", "unit", "status", "time")
_MOMENT = re.compile(r"(\d{4})\D?(\d\d?)\D?(\d\d?)\D{0,2}(\d\d?)\D?(\d\d?)(?:\D?(\d\d?)(?:\.\d+|秒)?)?", re.A)


class Record(NamedTuple):
    """``row`` counts the file's records from its head. A ``whole`` one has just its seven fields."""

    row: int
    fields: list[str]
    whole: bool


@dataclass(frozen=True)
class UploadFile:
    """``time`` is in milliseconds. A file is ``finished`` once its closing ``||`` is written."""

    name: str
    time: int
    records: list[Record]
    finished: bool
    simulated: bool


def read_upload(file: Upload, encoding: str | None = None, abandoned: bool = True) -> UploadFile:
    """A record that is still being written is left for later, unless the file is ``abandoned``.

    >>> text = "1;East;2025-03-04 08:06:00~A1;CH4;Face;1.32;%;1;2025-03-04 08:06:00~A2;CH4;Return;0."
    >>> [record.whole for record in read_upload(Upload("a.txt", text.encode())).records]
    [True, False]
    """
    text = _text(file, encoding).strip()
    finished = text.endswith("||")
    parts = text.replace("||", "~").split("~")
    if not finished and not abandoned:
        parts.pop()
    records = [_record(row, part) for row, part in enumerate(parts, 1) if part.strip()]
    if not finished and abandoned and parts[-1].strip():
        records[-1] = records[-1]._replace(whole=False)
    # The head has the mine's code, its name and the time.
    head = records.pop(0).fields if records and not any(records[0].fields[3:]) else ["", "", ""]
    time = time_in_name(file.name) or read_moment(head[2])
    if time is None:
        raise InputError(say("{name} gives no time, in its name or in its first record.", name=file.name))
    return UploadFile(file.name, time, records, finished, bool(re.search("(?i)simulated|模拟", head[1])))


def cut_short(name: str) -> Message:
    return say('{name} has no closing "||". Its records were read, but some may be missing.', name=name)


def time_in_name(name: str) -> int | None:
    found = NAME.fullmatch(name)
    return read_moment(found["time"]) if found and found["time"] else None


def read_moment(text: str) -> int | None:
    """A date and a time of day, year first, in milliseconds."""
    found = _MOMENT.fullmatch(text)
    if not found:
        return None
    year, month, day, hour, minute, second = map(int, found.groups("0"))
    try:
        return milliseconds(datetime(year, month, day, hour, minute, second))
    except ValueError:
        return None


def _text(file: Upload, encoding: str | None) -> str:
    # The last record may stop in the middle of a character, which would mislead the choice of an encoding.
    complete = file.content[: file.content.rfind(b"~") + 1]
    return file.content.decode(encoding or encoding_of(complete or file.content), "replace").lstrip("\ufeff")


def _record(row: int, text: str) -> Record:
    fields = [field.strip() for field in text.replace("；", ";").split(";")]
    whole = len(fields) >= len(FIELDS) and not any(fields[len(FIELDS) :])
    return Record(row, (fields + [""] * len(FIELDS))[: len(FIELDS)], whole)

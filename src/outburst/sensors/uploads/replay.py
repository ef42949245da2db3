"""A whole folder of upload files, or one of them, read as an export."""

import hashlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from outburst.errors import InputError
from outburst.files import Upload, read_source
from outburst.language import Setting, say
from outburst.reading.delimited import check_encoding
from outburst.sensors.archive import Readings, Sensor
from outburst.sensors.exports.options import ExportOptions
from outburst.sensors.exports.reader import Export
from outburst.sensors.moments import now
from outburst.sensors.uploads.arrivals import Arrivals
from outburst.sensors.uploads.folder import listing
from outburst.sensors.uploads.points import Points
from outburst.sensors.uploads.records import FILE_MB, NAME, UploadFile, cut_short, read_upload

# A replay holds every reading in memory. This is about a month of 100 sensors.
REPLAY_MB = 1000
_FILES_AT_ONCE = 200


def is_uploads(source: Any) -> bool:
    """Whether a source is a folder, or one upload file."""
    if isinstance(source, Upload):
        return bool(NAME.fullmatch(source.name))
    return isinstance(source, str | Path) and bool(Path(source).is_dir() or NAME.fullmatch(Path(source).name))


def read_uploads(source: str | Path | Upload, options: ExportOptions) -> Export:
    """Files are read in the order of their times. One that cannot be read is asked about."""
    check_encoding(options.reading.encoding)
    name = source.name if isinstance(source, Upload) else Path(source).resolve().name
    arrivals, arrived = Arrivals(options), now()
    points, digest = arrivals.points, hashlib.sha256()
    files = _opened(source, options, points, digest.update)
    parts: dict[Sensor, list[Readings]] = {}
    while some := list(islice(files, _FILES_AT_ONCE)):
        for sensor, readings in points.read([(file, arrived) for file in some]).items():
            parts.setdefault(sensor, []).append(readings)
    if absent := points.absent_names(name):
        raise InputError(absent[0].message)
    if not parts:
        raise InputError(say("{where} has no methane sensor that can be read.", where=name))
    taken = arrivals.sifted({sensor: _in_time_order(each) for sensor, each in parts.items()})
    return Export(
        **vars(arrivals.batch(taken)),
        source=name,
        sheet=None,
        sha256=digest.hexdigest(),
        end=points.newest_file,
        simulated=any(sensor.simulated for sensor in parts),
        account=points.account,
    )


def _in_time_order(parts: list[Readings]) -> Readings:
    readings = np.concatenate(parts)
    return readings[np.argsort(readings["time"], kind="stable")]


def _opened(
    source: str | Path | Upload, options: ExportOptions, points: Points, hashed: Callable[[bytes], None]
) -> Iterator[UploadFile]:
    is_folder = not isinstance(source, Upload) and Path(source).is_dir()
    for time, each in _files_in(Path(str(source)), options.since) if is_folder else [(0, source)]:
        try:
            upload = read_source(each, FILE_MB)
            hashed(upload.content)
            file = read_upload(upload, options.reading.encoding)
        except InputError as error:
            if not is_folder:
                raise
            points.ask("unread_file", "", error.message, time, subject=str(each))
            continue
        if not file.finished:
            points.ask("unread_file", "", cut_short(file.name), file.time, subject=file.name)
        yield file


def _files_in(folder: Path, since: int) -> list[tuple[int, Path]]:
    entries, size = [], 0
    for entry in listing(folder):
        if entry and not entry.is_before(since):
            entries.append(entry)
            size += entry.size
        if size > REPLAY_MB * 2**20:
            raise InputError(
                say(
                    "{path} holds more than {limit} MB of upload files, which is too much to replay at once. "
                    "Start later with {setting}, or use --follow.",
                    path=str(folder),
                    limit=REPLAY_MB,
                    setting=Setting("since"),
                )
            )
    if not entries:
        raise InputError(
            say(
                "{path} holds no upload files to read. They are named as in {example}.",
                path=str(folder),
                example="520000010001_CDSS_20250304080600.txt",
            )
        )
    return [(entry.time, folder / entry.name) for entry in sorted(entries)]

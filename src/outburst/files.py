"""Reading within a size limit, and writing whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from outburst.errors import InputError
from outburst.language import say


@dataclass(frozen=True)
class Upload:
    """A file that arrived as bytes. Its name is for messages, and is never used as a path."""

    name: str
    content: bytes


Source = str | os.PathLike[str] | Upload


def read_source(source: Source, limit_mb: int) -> Upload:
    """The name and bytes of a file, refused if it is over the limit."""
    limit = limit_mb * 2**20
    if isinstance(source, Upload):
        name, content, size = source.name, source.content, len(source.content)
    else:
        name = Path(source).name
        try:
            with Path(source).open("rb") as file:
                # A pipe reports no size, so the read is bounded too.
                size = os.fstat(file.fileno()).st_size
                content = b"" if size > limit else file.read(size or limit + 1)
        except OSError as error:
            problem = say("Cannot read {path}: {cause}.", path=os.fspath(source), cause=error.strerror)
            raise InputError(problem) from error
    if max(size, len(content)) > limit:
        raise InputError(say("{name} is larger than the limit of {limit} MB.", name=name, limit=limit_mb))
    return Upload(name, content)


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, an output that would replace an input or another output."""
    taken = [path for path in inputs if path]
    for output in filter(None, outputs):
        for other in taken:
            both_exist = os.path.exists(output) and os.path.exists(other)  # noqa: PTH110 (never raises)
            if output.samefile(other) if both_exist else output.resolve() == other.resolve():
                raise InputError(
                    say("{path} is already in use by this command. Write to another file.", path=str(output))
                )
        taken.append(output)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a draft beside ``path`` that takes its place only once it is complete and on the disk."""
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(6).hex()}.draft") if target.name else target
    try:
        if target.exists() and not target.is_file():
            raise InputError(say("Cannot write {path}: it is not an ordinary file.", path=os.fspath(path)))
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            say(
                "Cannot write {path}: {cause}. Close it if another program has it open, or choose another "
                "place. Any earlier file is unchanged.",
                path=os.fspath(path),
                cause=error.strerror or str(error),
            )
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()

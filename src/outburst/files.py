"""Reading within a size limit, and writing whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from outburst.errors import InputError
from outburst.language import Text, say


@dataclass(frozen=True)
class Upload:
    """A file that arrived as bytes. Its name is for messages, and is never used as a path."""

    name: str
    content: bytes


Source = str | os.PathLike[str] | Upload
SHEET_ENDINGS = (".csv", ".xlsx")
_CAUSES: dict[int, Text] = {
    errno.ENOENT: say("no such file or folder"),
    errno.EACCES: say("access is denied"),
    errno.ENOSPC: say("the disk is full"),
    errno.EISDIR: say("it is a folder"),
}


def cause_of(error: OSError) -> Text:
    """The system's own words are English whatever the language, so the common ones are said here."""
    return _CAUSES.get(error.errno or 0, error.strerror or str(error))


def _unwritable(path: str | os.PathLike[str], cause: Text) -> InputError:
    return InputError(
        say(
            "Cannot write {path}: {cause}. Close it if another program has it open, or choose another "
            "place. Any earlier file is unchanged.",
            path=os.fspath(path),
            cause=cause,
        )
    )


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
            problem = say("Cannot read {path}: {cause}.", path=os.fspath(source), cause=cause_of(error))
            raise InputError(problem) from error
    if max(size, len(content)) > limit:
        raise InputError(say("{name} is larger than the limit of {limit} MB.", name=name, limit=limit_mb))
    return Upload(name, content)


def make_private_folder(folder: Path) -> None:
    """On Windows it inherits its parent's rights: with mode 0o700, one that an administrator made would
    lock the user out."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o777 if os.name == "nt" else 0o700)


def check_ending(path: Path, endings: Sequence[str]) -> None:
    if path.suffix.lower() not in endings:
        problem = say(
            "Cannot write {path}: its name must end in {endings}.",
            path=str(path),
            endings=" / ".join(endings),
        )
        raise InputError(problem)


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, an output that has no place, or would replace an input or another output."""
    taken = [path for path in inputs if path]
    for output in filter(None, outputs):
        folder = next(filter(os.path.exists, output.absolute().parents), None)
        if not (folder and folder.is_dir() and os.access(folder, os.W_OK)):
            raise _unwritable(output, _CAUSES[errno.EACCES])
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
        raise _unwritable(path, cause_of(error)) from error
    finally:
        with suppress(OSError):
            draft.unlink()

"""Writing a user's file whole or not at all, and never over a database."""

from __future__ import annotations

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from ladderdb._model.errors import InvalidInputError, NotFoundError, StorageError
from ladderdb._model.messages import printable, quoted

Destination = str | os.PathLike[str] | IO[str]

_SQLITE_HEADER = 100


@contextmanager
def replacing(path: str | os.PathLike[str], *, over_database: bool = False) -> Iterator[str]:
    """Give the path of a new empty file, which takes the place of `path` if all goes well.

    Only with `over_database` may the file that it replaces be a SQLite database.
    """
    with _explained(path):
        # Through a link, it is the file that is replaced, not the link.
        real = os.path.realpath(path)
        exists = os.path.exists(real)
        if not os.path.basename(path) or (exists and not os.path.isfile(real)):
            raise InvalidInputError(f"{printable(str(path))} is not a file. Name a file to write.")
        if exists and not os.access(real, os.W_OK):
            # A rename would go through, but whoever protected the file meant it to stay.
            raise StorageError(f"{printable(str(path))} is read-only. Name another file.")
        if not over_database:
            refuse_database(path)
        folder = os.path.dirname(real)
        temporary = os.path.join(folder, f".ladderdb-{os.urandom(6).hex()}.tmp")
        os.close(os.open(temporary, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666))
        try:
            if exists:
                shutil.copymode(real, temporary)
            yield temporary
            with open(temporary, "r+b") as file:
                os.fsync(file.fileno())
            os.replace(temporary, real)
            _sync_folder(folder)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(temporary)


def refuse_database(path: str | os.PathLike[str]) -> None:
    """Refuse a SQLite file as a place to write. Ask this before opening a file to be replaced."""
    if os.path.isfile(path) and _is_database(os.path.realpath(path)):
        raise InvalidInputError(
            f"{printable(str(path))} is a SQLite database, which this would destroy. "
            "Name another file."
        )


def is_same_file(a: object, b: object) -> bool:
    """Whether both are paths of one file that exists."""
    if isinstance(a, str | os.PathLike) and isinstance(b, str | os.PathLike):
        with suppress(OSError, ValueError):
            return os.path.isfile(a) and os.path.samefile(a, b)
    return False


def _is_database(path: str) -> bool:
    """Whether a file begins as SQLite's do, even if it is damaged further on.

    SQLite itself must look: closing a plain `open` would drop this process's locks on the file.
    """
    if os.path.getsize(path) < _SQLITE_HEADER:
        return False
    try:
        with closing(sqlite3.connect(f"{Path(path).as_uri()}?immutable=1", uri=True)) as file:
            file.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CANTOPEN)
    return True


def _sync_folder(folder: str) -> None:
    """Make the new name outlast a power cut, on the systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_lines(destination: Destination, lines: Iterable[str]) -> None:
    """Write UTF-8 text to an open file, or to a path."""
    if not isinstance(destination, str | os.PathLike):
        try:
            destination.write("")
        except (AttributeError, TypeError, ValueError):
            raise InvalidInputError(
                "Give a path, or a file that is open for writing text."
            ) from None
        destination.writelines(lines)
    elif not os.fspath(destination) or "\0" in os.fspath(destination):
        raise InvalidInputError(f"{quoted(destination)} is not a path. Name a file to write.")
    elif is_stream(os.fspath(destination)):
        with _explained(destination):
            _write(destination, lines)
    else:
        with replacing(destination) as temporary:
            _write(temporary, lines)


def is_stream(path: str) -> bool:
    """A pipe or a device has nothing to replace, and /dev/stdout may be a log being added to."""
    if path in ("/dev/stdout", "/dev/stderr") or path.startswith("/dev/fd/"):
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def _write(path: str | os.PathLike[str], lines: Iterable[str]) -> None:
    with open(path, "a", encoding="utf-8", newline="") as file:
        file.writelines(lines)


@contextmanager
def _explained(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        said = f"Cannot write {printable(str(path))}"
        if error.errno in (errno.ENOENT, errno.ENOTDIR):
            raise NotFoundError(f"{said}: its folder does not exist. Create it first.") from None
        raise StorageError(
            f"{said}: {error.strerror}. Check the folder's permissions and free space."
        ) from None

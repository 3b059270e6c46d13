"""Making the commands that rewrite one file, or one folder, take turns."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ladderdb._io.writing import is_stream
from ladderdb._model.errors import StorageError
from ladderdb._model.messages import printable

_MOST_SECONDS = 120


@contextmanager
def locked(destination: object) -> Iterator[None]:
    """Hold the lock of a path, which a thread may take again while it has it.

    A stream has no lock. Nor has a path that cannot be written, and the write will say why.
    """
    name = os.fspath(destination) if isinstance(destination, str | os.PathLike) else ""
    real = os.path.realpath(name) if name and "\0" not in name else ""
    folder = real if os.path.isdir(real) else os.path.dirname(real)
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)) or is_stream(name):
        yield
        return
    from filelock import FileLock, Timeout

    # The file itself cannot be locked, since each write puts a new one in its place.
    digest = hashlib.sha256(os.fsencode(os.path.basename(real))).hexdigest()[:12]
    path = os.path.join(folder, f".ladderdb-{digest}.lock")
    lock = FileLock(path, mode=0o666, is_singleton=True)
    try:
        lock.acquire(timeout=_MOST_SECONDS)
    except Timeout:
        raise StorageError(
            f"Another command has been writing {printable(name)} for {_MOST_SECONDS} seconds. "
            "Try again when it has finished.",
            code="busy",
        ) from None
    except OSError as error:
        raise StorageError(
            f"Cannot write {printable(name)}: {error.strerror}. Check the folder's permissions "
            "and free space."
        ) from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            # Whoever is waiting finds that their file is gone, and makes another.
            with suppress(OSError):
                os.unlink(path)
        lock.release()

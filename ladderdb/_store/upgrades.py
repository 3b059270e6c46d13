"""Running Alembic, and the copies that keep an older SQLite file as it was."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from threading import Lock

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from ladderdb._io.writing import replacing
from ladderdb._store.sqlite import Scratch, SQLite

# Alembic keeps its context in module globals.
_one_at_a_time = Lock()


def scripts_folder() -> str:
    """The folder of Alembic's revisions: inside an installed package, or beside a checkout's."""
    package = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    installed = os.path.join(package, "_migrations")
    beside = os.path.join(os.path.dirname(package), "migrations")
    return installed if os.path.isdir(installed) else beside


def run_alembic(connection: Connection, target: str) -> None:
    """Upgrade to a revision, on our connection and inside our transaction."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", scripts_folder().replace("%", "%%"))
    with _one_at_a_time:
        command.upgrade(config, target)


@contextmanager
def keeping_a_copy(file: SQLite, revision: str) -> Iterator[str]:
    """Copy the whole file to NAME.REVISION.bak, and give that path. If the upgrade fails, it goes.

    The caller holds the write lock, so the copy misses no commit.
    """
    path = f"{file.path}.{revision}.bak"
    if os.path.lexists(path):
        # It is from an upgrade that was taken back, and may be all that is left of that state.
        os.rename(path, next(it for n in count(1) if not os.path.lexists(it := f"{path}.{n}")))
    with replacing(path) as temporary:
        Scratch(temporary, file).fill(file)
    try:
        yield path
    except Exception:
        os.unlink(path)
        raise

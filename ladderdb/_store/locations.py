"""From what a user calls a database to the way of reaching it. Nothing is opened here."""

from __future__ import annotations

import os
import re
import sys
from typing import TYPE_CHECKING, TypeAlias

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._store.backend import Backend
from ladderdb._store.connections import Bare, Connections
from ladderdb._store.sqlite import SQLite

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection, Engine
    from sqlalchemy.orm import Session, scoped_session

Location: TypeAlias = "str | os.PathLike[str] | URL | Engine | None"
Caller: TypeAlias = "Connection | Session | scoped_session[Session]"

IN_MEMORY = (":memory:", "sqlite://", "sqlite:///:memory:")
_MEANT_FOR_A_SERVER = (
    r"(?i)^\s*(?:(?:jdbc:)?postgres(?:ql)?(?:\+\w+)?:"
    r"|(?:host|port|dbname|user|password|service) ?="
    r"|\w[\w.-]+:\S+@[\w.:-]+/)"
)


def default_path() -> str:
    """The database in the user's data folder."""
    folder = os.environ.get("XDG_DATA_HOME", "")
    if not os.path.isabs(folder):
        folder = os.path.expanduser(
            {
                "win32": os.environ.get("LOCALAPPDATA", "~/AppData/Local"),
                "darwin": "~/Library/Application Support",
            }.get(sys.platform, "~/.local/share")
        )
    return os.path.abspath(os.path.join(folder, "ladderdb", "ladderdb.db"))


def connections_to(
    location: Location | Caller, *, readonly: bool = False, one_shot: bool = False
) -> Connections:
    """With `one_shot`, for one command of the shell, reads do without SQLAlchemy."""
    if location is None:
        location = os.environ.get("LADDERDB_DB") or default_path()
    if not isinstance(location, str | os.PathLike) or (location in IN_MEMORY and not one_shot):
        return _through_sqlalchemy(location, readonly)
    backend = backend_for(location, readonly=readonly)
    return Bare(backend, pooled) if one_shot else pooled(backend)


def pooled(backend: Backend) -> Connections:
    from ladderdb._store.engines import Pooled

    return Pooled.of_backend(backend)


def backend_for(location: str | os.PathLike[str], *, readonly: bool = False) -> Backend:
    """The backend of a path, or of a URL as people type it."""
    text = os.fspath(location)
    if not isinstance(text, str) or not text or "\0" in text or text in IN_MEMORY:
        raise InvalidInputError(
            f"{quoted(text)} is not a database. Give a file's path, or a postgresql:// URL."
        )
    if ":" in text and (url := re.match(r"(\w\w+)(?:\+\w+)?://", text)):
        scheme, text = url[1].lower(), text[url.end() :]
        if scheme in ("postgres", "postgresql"):
            from ladderdb._store import postgres

            return postgres.PostgreSQL(text)
        if scheme != "sqlite" or not text.startswith("/"):
            raise InvalidInputError(
                f"ladderdb cannot open this {scheme}:// URL. Give a file's path, "
                "sqlite:///PATH, or postgresql://USER@HOST/NAME."
            )
        return backend_for(text[1:], readonly=readonly)
    # Taken for a path, it would become the name of a file, password and all.
    if (":" in text or "=" in text) and re.search(_MEANT_FOR_A_SERVER, text):
        raise InvalidInputError(
            "That looks like a server's address, but is not a URL. Give "
            "postgresql://USER@HOST/NAME as a string, or begin a file's path with ./"
        )
    if not os.path.basename(text):
        raise InvalidInputError(f"{quoted(text)} names a folder. Give the path of a file in it.")
    path = os.path.expanduser(text)
    # abspath() would cancel `link/..`, which is not where the system goes.
    path = os.path.realpath(path) if ".." in path else os.path.abspath(path)
    return SQLite(path, readonly=readonly, is_default=path == default_path())


def _through_sqlalchemy(location: object, readonly: bool) -> Connections:
    import sqlalchemy as sa

    from ladderdb._store.engines import Joined, Pooled

    if isinstance(location, sa.Engine):
        return Pooled.of_engine(location)
    if isinstance(location, str | sa.URL):
        url = sa.make_url("sqlite://" if isinstance(location, str) else location)
        kind = url.get_backend_name()
        if kind in ("postgres", "postgresql"):
            from ladderdb._store import postgres

            return pooled(postgres.PostgreSQL(postgres.address_of(url)))
        if kind != "sqlite":
            raise InvalidInputError(
                f"ladderdb cannot use {quoted(kind)}. Give SQLite or PostgreSQL."
            )
        in_memory = url.database in (None, "", ":memory:") or url.query.get("mode") == "memory"
        if in_memory or url.query:
            return Pooled.of_sqlite_url(url.set(drivername="sqlite"), in_memory=in_memory)
        # With the dot, no name is taken for a URL or a home folder.
        return pooled(backend_for(os.path.join(os.curdir, str(url.database)), readonly=readonly))
    if isinstance(location, sa.Connection):
        return Joined(location)
    from sqlalchemy import orm

    if isinstance(location, orm.Session | orm.scoped_session):
        return Joined(location)
    # Only its type is named, since its text may hold a password.
    raise InvalidInputError(
        f"{type(location).__name__} is not a database. Give a file's path, a postgresql:// URL, "
        "or a SQLAlchemy URL, Engine, Connection or Session without asyncio."
    )

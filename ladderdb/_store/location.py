"""From what a user calls a database to the backend that reaches it."""

from __future__ import annotations

import os
import re
import sys

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._store.backend import Backend
from ladderdb._store.sqlite import SQLite

Location = str | os.PathLike[str] | None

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


def backend_for(location: Location, *, readonly: bool = False) -> Backend:
    if location is None:
        location = os.environ.get("LADDERDB_DB") or default_path()
    text = os.fspath(location) if isinstance(location, os.PathLike) else location
    if not isinstance(text, str) or not text or "\0" in text or text == ":memory:":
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

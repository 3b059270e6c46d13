"""A `sqlite3` connection that stays safe across an abandoned cursor and across a fork."""

from __future__ import annotations

import os
import sqlite3
from typing import Any
from weakref import WeakSet, ref


def file_uri(path: str, separator: str = os.sep) -> str:
    """An absolute path as SQLite takes it. A Windows share keeps both its leading slashes."""
    path = path.replace("%", "%25").replace("?", "%3F").replace("#", "%23").replace(separator, "/")
    return f"file:///{path.removeprefix('/')}"


class TrackedConnection(sqlite3.Connection):
    """Knows its file and its cursors, which `sqlite3` does not tell."""

    path: str
    # Not a WeakSet: Python discards a Ctrl-C that lands in its callback.
    cursors: list[ref[sqlite3.Cursor]]

    def track(self, path: str) -> None:
        self.path, self.cursors = path, []
        _connections.add(self)

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        cursor = super().execute(sql, parameters)
        if self.cursors and self.cursors[-1]() is None:
            self.cursors.pop()
        self.cursors.append(ref(cursor))
        return cursor

    def close_cursors(self) -> None:
        """A half-read one keeps its snapshot past COMMIT, for as long as a traceback holds it."""
        while self.cursors:
            if cursor := self.cursors.pop()():
                cursor.close()

    def close(self) -> None:
        self.close_cursors()
        super().close()
        _connections.discard(self)


_connections: WeakSet[TrackedConnection] = WeakSet()
# Those that were open when this process was forked. SQLite believes that it holds their locks,
# which stayed with the parent, so it would take none for a new connection to the same file.
_inherited: list[TrackedConnection] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _inherited.extend(_connections))


def open_at_fork() -> list[str]:
    """The files that this process must not connect to."""
    return [connection.path for connection in _inherited]

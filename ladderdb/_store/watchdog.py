"""Interrupts a statement that is still running when its deadline passes.

One thread looks at the running statements a few times a second, and ends when there are none.
The engines' own means would not do. SQLite's progress handler calls Python, and discards a Ctrl-C
that lands there. PostgreSQL's `statement_timeout` costs a round trip for each statement, and
cannot be brought forward when a server stops.
"""

from __future__ import annotations

import os

# `threading` takes a millisecond to import, and waits for each thread that it starts.
from _thread import allocate_lock, start_new_thread
from collections.abc import Callable
from time import sleep
from typing import TypeVar

from ladderdb._search.deadline import Deadline

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.05


class _Statement:
    def __init__(self, deadline: Deadline, interrupt: Callable[[], None]) -> None:
        self.deadline = deadline
        self.interrupt = interrupt
        self.interrupting = allocate_lock()


class _Watchdog:
    def __init__(self) -> None:
        self.running: set[_Statement] = set()
        self._is_awake = False
        self._lock = allocate_lock()

    def watch(self, statement: _Statement) -> None:
        with self._lock:
            self.running.add(statement)
            if not self._is_awake:
                start_new_thread(self._keep_looking, ())
                self._is_awake = True

    def _keep_looking(self) -> None:
        while statements := self._after_a_while():
            for statement in statements:
                with statement.interrupting:
                    # Again at each look: an engine ignores what comes just before a statement.
                    if statement in self.running and statement.deadline.has_passed():
                        statement.interrupt()

    def _after_a_while(self) -> set[_Statement]:
        sleep(_SECONDS_BETWEEN_LOOKS)
        with self._lock:
            statements = self.running.copy()
            self._is_awake = bool(statements)
        return statements


_watchdog = _Watchdog()


def run(call: Callable[[], T], deadline: Deadline, interrupt: Callable[[], None]) -> T:
    """Make a call to a driver. If `deadline` passes meanwhile, `interrupt` is called."""
    statement = _Statement(deadline, interrupt)
    try:
        _watchdog.watch(statement)
        return call()
    finally:
        _watchdog.running.discard(statement)
        # Wait for an interruption that is on its way, or it could hit the next statement.
        with statement.interrupting:
            pass


def _after_fork() -> None:
    """The thread stayed with the parent, and so did the statements."""
    global _watchdog
    _watchdog = _Watchdog()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)

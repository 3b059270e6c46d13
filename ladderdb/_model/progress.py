"""How long work tells its caller how far it is, and what it is waiting for."""

from __future__ import annotations

from collections.abc import Callable

# Called with what is being done, how much of it is done, and the total if that is known.
Progress = Callable[[str, int, int | None], None]


def silent(task: str, done: int, total: int | None) -> None:
    """Report to no one."""


# Called with a sentence for the user, such as what a writer is waiting for.
Notify = Callable[[str], None]


def log(message: str) -> None:
    """Pass a notice to the `ladderdb` logger."""
    import logging

    logging.getLogger("ladderdb").info(message)

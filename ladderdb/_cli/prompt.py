"""The shell's prompt, with history and completion."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from ladderdb._model.errors import LadderDBError
from ladderdb._model.messages import flag_for
from ladderdb._model.rules import RULES
from ladderdb._store.locations import default_path

_COMPLETIONS = 50

# Gives up to so many words that begin with what was typed.
Complete = Callable[[str, int], list[str]]


class _Words(Completer):
    def __init__(self, complete: Complete, commands: list[str]) -> None:
        self._complete = complete
        self._fixed = [*commands, *map(flag_for, [*RULES, "via", "cost", "steps", "limit"])]

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        prefix = document.get_word_before_cursor(WORD=True)
        found = []
        if prefix.startswith((":", "-")):
            found = [name for name in self._fixed if name.startswith(prefix)]
        else:
            with suppress(LadderDBError):
                found = self._complete(prefix, _COMPLETIONS)
        return (Completion(text, -len(prefix)) for text in found)


def _history() -> History:
    path = os.path.join(os.path.dirname(default_path()), "history")
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        open(path, "ab").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def typed_lines(complete: Complete, commands: list[str]) -> Iterator[str]:
    session = PromptSession[str](
        "> ",
        history=_history(),
        completer=_Words(complete, commands),
        complete_while_typing=False,
    )
    with suppress(EOFError):
        while True:
            with suppress(KeyboardInterrupt):
                yield session.prompt()

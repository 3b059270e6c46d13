"""Talking to the user: results on standard output, everything else on standard error."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from ladderdb._api import answers
from ladderdb._model.errors import InvalidInputError, LadderDBError
from ladderdb._model.messages import printable, quoted, redacted
from ladderdb._model.progress import Progress, silent

to_json = json.JSONEncoder(ensure_ascii=False).encode

EXIT_CODES = {
    "no_ladder": 1,
    "no_puzzle": 1,
    "invalid_input": 2,
    "unknown_word": 3,
    "unknown_dictionary": 3,
    "not_found": 3,
    "storage": 4,
    "busy": 4,
    "schema_outdated": 4,
    "schema_too_new": 4,
    "timeout": 5,
}

_STYLES = {"mark": "1;33", "faint": "2", "bar": "36", "good": "32", "bad": "31"}


def interactive() -> bool:
    """Whether a person is reading the results, not a program."""
    return sys.stdout.isatty()


def styled(text: str, style: str) -> str:
    """The text in one of `_STYLES`, where a person is reading and the terminal shows colour."""
    is_unwanted = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if not text or is_unwanted or not interactive() or not _takes_colour_codes():
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


@cache
def _takes_colour_codes() -> bool:
    """Windows's classic console prints the codes as text until it is asked not to, so ask."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        virtual_terminal_processing = 0x4
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        return bool(
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            and kernel.SetConsoleMode(console, mode.value | virtual_terminal_processing)
        )
    return True


def say(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)


def one_a_line(lines: Iterable[str], *, truncated: bool) -> Iterator[str]:
    """The lines, and then a note if a limit cut them short."""
    yield from lines
    if truncated:
        note("There are more. --limit 0 lists them all.")


def word_list(words: Sequence[str], *, truncated: bool = False) -> Iterator[str]:
    """Lines to print: one for each word in a pipe, and a wrapped paragraph on a terminal."""
    if interactive():
        import shutil
        import textwrap

        width = shutil.get_terminal_size().columns
        words = textwrap.wrap("  ".join(words), width, break_on_hyphens=False) or ["(none)"]
    return one_a_line(words, truncated=truncated)


def some_of(words: Sequence[str]) -> str:
    """The first five words, quoted, and how many more there are."""
    first = ", ".join(map(quoted, words[:5]))
    return f"{first} and {len(words) - 5:,} more" if len(words) > 5 else first


def note(message: str) -> None:
    sys.stderr.write(printable(redacted(message)) + "\n")
    sys.stderr.flush()


def fail(error: LadderDBError, *, as_json: bool) -> None:
    if as_json:
        say([to_json(answers.error(error))])
    else:
        note(str(error) if error.code in ("no_ladder", "no_puzzle") else f"Error: {error}")


def confirm(question: str, *, yes: bool) -> None:
    """Go on only if the user agrees, now or beforehand with --yes."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise InvalidInputError(f"{question} There is no terminal to ask at: add --yes if so.")
    sys.stderr.write(f"{question} [y/N] ")
    sys.stderr.flush()
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InvalidInputError("Not confirmed, so nothing was changed.")


@contextmanager
def progress_bar(*, shown: bool = True) -> Iterator[Progress]:
    """Give a callback that draws a bar on standard error, if that is a terminal, and erases it."""
    if not shown or not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as rich
    from rich.console import Console

    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True, emoji=False),
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, rich.TaskID] = {}

    def show(task: str, done: int, total: int | None) -> None:
        if task not in tasks:
            if tasks:
                bar.remove_task(tasks.popitem()[1])
            tasks[task] = bar.add_task(printable(task), total=total)
            # Not before there is work, since the user may still be typing the input.
            bar.start()
        bar.update(tasks[task], completed=done, total=total)

    try:
        yield show
    finally:
        if tasks:
            bar.stop()

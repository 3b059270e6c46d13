"""batch: many pairs in, as many JSON lines out."""

import os
import stat
import sys
from contextlib import nullcontext
from dataclasses import replace
from io import BufferedReader
from typing import Annotated, cast

from typer import Argument

from ladderdb._api import answers
from ladderdb._api.queries import solve_each
from ladderdb._api.snapshot import Queries
from ladderdb._cli.context import Context
from ladderdb._cli.options import command, new_app
from ladderdb._cli.terminal import interactive, note, progress_bar, to_json
from ladderdb._ingest.pairs import arriving_pairs
from ladderdb._io.opening import opened
from ladderdb._io.source import arriving_lines
from ladderdb._model.errors import LadderDBError
from ladderdb._model.messages import counted, printable
from ladderdb._model.results import Ladder
from ladderdb._model.rules import ALL_RULES, Rules

app = new_app()

_LINES_PER_WRITE = 200


@command(app, "batch", ALL_RULES)
def batch(
    context: Context,
    rules: Rules,
    file: Annotated[
        str, Argument(metavar="FILE", help="Pairs, a table or JSON Lines; - is standard input.")
    ],
) -> None:
    """Solve many pairs. Prints a JSON object a pair, in order; a bad line gets an error object."""
    words = context.dictionary()
    context.catalog().refuse_own_file(sys.stdin if file == "-" else file)
    ladder_lines = LadderLines(words)
    pairs = failed = 0
    name = "standard input" if file == "-" else printable(file)
    source = nullcontext(cast(BufferedReader, sys.stdin.buffer)) if file == "-" else opened(file)
    with source as stream, progress_bar(shown=not interactive()) as progress:
        status = os.fstat(stream.fileno())
        size = status.st_size if stat.S_ISREG(status.st_mode) else None
        done = 0
        # Whatever has arrived is answered and flushed before more is waited for, and no
        # transaction stays open meanwhile, so a program can keep this running and talk to it.
        for chunk_size, numbered in arriving_pairs(arriving_lines(stream, name, note)):
            # Estimate the pairs still to come, which decides whether a copy in memory will pay.
            expected = len(numbered) * (size - done) // chunk_size if size and chunk_size else 0
            solved = solve_each(words, [pair for _, pair in numbered], rules, expected)
            lines = []
            for at, ((line, _), answer) in enumerate(zip(numbered, solved, strict=True), 1):
                if isinstance(answer, LadderDBError):
                    failed += 1
                    lines.append(to_json({**answers.error(answer), "line": line}) + "\n")
                else:
                    lines.append(ladder_lines.line(answer))
                if at % _LINES_PER_WRITE == 0 or at == len(numbered):
                    sys.stdout.write("".join(lines))
                    sys.stdout.flush()
                    lines.clear()
                    progress("Solving", done + chunk_size * at // len(numbered), size)
            pairs, done = pairs + len(numbered), done + chunk_size
    if sys.stderr.isatty():
        note(f"{counted(pairs, 'pair')}, {failed:,} without a ladder.")


# Stands for a word. No name or word can hold a surrogate.
_GAP = "\ud800"
_MOST_FORMS = 1000


class LadderLines:
    """Writes ladders as lines of JSON.

    Encoding a ladder takes as long as finding it. So each sequence of moves is encoded once, as a
    form with gaps into which the words are then put.
    """

    def __init__(self, words: Queries) -> None:
        self._words = words
        self._forms: dict[tuple[str, ...], list[str]] = {}

    def line(self, ladder: Ladder) -> str:
        words = ladder.words
        form = self._forms.get(ladder.moves) or self._new_form(ladder)
        to_start, to_end, to_words, between, rest = form
        listed = between.join(words)
        # Any backslash, or a quote other than those between the words, would need escaping.
        if ladder.unlisted or "\\" in listed or listed.count('"') > 2 * len(words) - 2:
            return self._encoded(ladder)
        return f"{to_start}{words[0]}{to_end}{words[-1]}{to_words}{listed}{rest}"

    def _encoded(self, ladder: Ladder) -> str:
        return to_json(answers.ladder(self._words, ladder)) + "\n"

    def _new_form(self, ladder: Ladder) -> list[str]:
        form = self._encoded(replace(ladder, words=(_GAP, _GAP), unlisted=())).split(_GAP)
        if len(self._forms) < _MOST_FORMS:
            self._forms[ladder.moves] = form
        return form

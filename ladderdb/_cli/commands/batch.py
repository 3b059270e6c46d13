"""batch: many pairs in, as many JSON lines out."""

import os
import stat
import sys
from contextlib import nullcontext
from io import BufferedReader
from typing import Annotated, cast

from typer import Argument

from ladderdb._api import answers
from ladderdb._api.queries.ladders import solve_each
from ladderdb._cli.batch_lines import LadderLines
from ladderdb._cli.context import Context
from ladderdb._cli.options import command, new_app
from ladderdb._cli.pairs import chunks
from ladderdb._cli.terminal import interactive, note, progress_bar, to_json
from ladderdb._model.errors import LadderDBError
from ladderdb._model.files import opened
from ladderdb._model.messages import counted
from ladderdb._model.rules import ALL_RULES, Rules

app = new_app()

_LINES_PER_WRITE = 200


@command(app, "batch", ALL_RULES)
def batch(
    context: Context,
    rules: Rules,
    file: Annotated[str, Argument(metavar="FILE", help="A pair a line; - is standard input.")],
) -> None:
    """Solve many pairs. Prints a JSON object a pair, in order; a bad line gets an error object."""
    words = context.dictionary()
    context.catalog().refuse_own_file(sys.stdin if file == "-" else file)
    ladder_lines = LadderLines(words)
    pairs = failed = 0
    source = nullcontext(cast(BufferedReader, sys.stdin.buffer)) if file == "-" else opened(file)
    with source as stream, progress_bar(shown=not interactive()) as progress:
        status = os.fstat(stream.fileno())
        size = status.st_size if stat.S_ISREG(status.st_mode) else None
        done = 0
        # Whatever has arrived is answered and flushed before more is waited for, and no
        # transaction stays open meanwhile, so a program can keep this running and talk to it.
        for chunk_size, numbered in chunks(stream):
            # The rest of a file counts too towards what is worth moving into memory.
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

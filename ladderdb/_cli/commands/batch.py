"""batch: many pairs in, as many JSON lines out."""

import codecs
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from io import BufferedReader
from typing import Annotated, cast

from typer import Argument

from ladderdb import _answers
from ladderdb._cli.options import ALL_RULES, command, new_app
from ladderdb._cli.target import Target
from ladderdb._cli.terminal import counted, interactive, note, progress_bar, to_json
from ladderdb._errors import InvalidInputError, LadderDBError, NotFoundError, printable
from ladderdb._rules import Rules

app = new_app()

_CHUNK = 1 << 18
# Far above two of the longest words. The rest of a longer line is dropped, to bound memory.
_LONGEST_LINE = 10_000
_LINES_PER_WRITE = 200


@command(app, "batch", ALL_RULES)
def batch(
    target: Target,
    rules: Rules,
    file: Annotated[str, Argument(metavar="FILE", help="A pair a line; - is standard input.")],
) -> None:
    """Solve many pairs. Prints a JSON object a pair, in order; a bad line gets an error object."""
    words = target.dictionary()
    words._refuse_own_file(sys.stdin if file == "-" else file)
    pairs = failed = 0
    with _opened(file) as stream, progress_bar(shown=not interactive()) as progress:
        status = os.fstat(stream.fileno())
        size = status.st_size if stat.S_ISREG(status.st_mode) else None
        done = 0
        # Whatever has arrived is answered and flushed before more is waited for, and no
        # transaction stays open meanwhile, so a program can keep this running and talk to it.
        for chunk_size, numbered in _chunks(stream):
            answers = words.solve_many([pair for _, pair in numbered], rules=rules)
            lines = []
            for at, ((line, _), answer) in enumerate(zip(numbered, answers, strict=True), 1):
                if isinstance(answer, LadderDBError):
                    failed += 1
                    lines.append(to_json({**_answers.error(answer), "line": line}) + "\n")
                else:
                    lines.append(to_json(_answers.ladder(words, answer)) + "\n")
                if at % _LINES_PER_WRITE == 0 or at == len(numbered):
                    sys.stdout.write("".join(lines))
                    sys.stdout.flush()
                    lines.clear()
                    progress("Solving", done + chunk_size * at // len(numbered), size)
            pairs, done = pairs + len(numbered), done + chunk_size
    if sys.stderr.isatty():
        note(f"{counted(pairs, 'pair')}, {failed:,} without a ladder.")


def _opened(file: str) -> AbstractContextManager[BufferedReader]:
    if file == "-":
        return nullcontext(cast(BufferedReader, sys.stdin.buffer))
    try:
        return open(file, "rb")
    except FileNotFoundError:
        raise NotFoundError(f"There is no file {printable(file)}. Check the path.") from None
    except OSError as error:
        raise InvalidInputError(
            f"Cannot read {printable(file)}: {error.strerror}. Name a file with a pair a line."
        ) from None


def _chunks(stream: BufferedReader) -> Iterator[tuple[int, list[tuple[int, list[str]]]]]:
    """The size of what has arrived, and its pairs by line number. Blanks and # lines are none."""
    wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    # A byte that is not UTF-8 becomes a character that no word holds, so only its line fails.
    decoder = codecs.getincrementaldecoder("utf-16" if wide else "utf-8-sig")
    decode = decoder("replace" if wide else "surrogateescape").decode
    rest, number, after_return, data = "", 0, False, b"."
    while data:
        data = stream.read1(_CHUNK)
        text = decode(data) if data else decode(b"", final=True) + "\n"
        text, after_return = text.removeprefix("\n" * after_return), text.endswith("\r")
        *lines, rest = (rest + text).replace("\r\n", "\n").replace("\r", "\n").split("\n")
        rest = rest[:_LONGEST_LINE]
        yield (
            len(data),
            [
                (at, _fields(line))
                for at, line in enumerate(lines, number + 1)
                if line.strip()[:1] not in ("", "#")
            ],
        )
        number += len(lines)


def _fields(line: str) -> list[str]:
    """A tab, comma or semicolon wins over a space, which a word may hold."""
    for separator in "\t,;":
        if separator in line:
            return [field.strip().strip('"') for field in line.split(separator) if field.strip()]
    return line.split()

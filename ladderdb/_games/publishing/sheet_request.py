"""The body of a request for a worksheet: a file of puzzles from a stranger, held to limits."""

from __future__ import annotations

import io

from ladderdb._games.files import reading
from ladderdb._games.files.model import PuzzleFile, is_text
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted


def read(
    body: bytes, most_puzzles: int, most_words: int, most_title: int, most_clue: int
) -> PuzzleFile:
    """A `title`, `clued` or `clues` of another form, which a file's owner may have, is refused."""
    # As text, since a workbook or a compressed file could unpack to far more than it weighs.
    try:
        file = reading.read(io.StringIO(body.decode("utf-8-sig")))
    except UnicodeError:
        raise InvalidInputError("The body is not UTF-8 text. Send JSON or CSV.") from None
    title, clued, clues = map(file.document.get, ("title", "clued", "clues"))
    if title != file.title:
        raise InvalidInputError(f"title takes text, not {quoted(title)}.")
    if not (clued is None or isinstance(clued, bool)):
        raise InvalidInputError(f"clued takes true or false, not {quoted(clued)}.")
    if not (clues is None or (isinstance(clues, dict) and all(map(is_text, clues.values())))):
        raise InvalidInputError('clues takes an object of word to clue, as {"cot": "A small bed"}.')
    rungs = (max(len(it.solution), it.steps + 1) for it in file.puzzles)
    for size, most, what in [
        (len(file.puzzles), most_puzzles, "puzzles on a worksheet"),
        (max(rungs, default=0), most_words, "words in a ladder"),
        (len(file.title or ""), most_title, "characters in a title"),
        (max((len(clue) for _, clue in file.clues), default=0), most_clue, "characters in a clue"),
    ]:
        if size > most:
            raise InvalidInputError(f"This server takes at most {most} {what}, not {size:,}.")
    return file

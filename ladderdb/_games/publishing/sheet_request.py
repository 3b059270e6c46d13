"""A worksheet over HTTP, whose request is a file of puzzles that is held to limits."""

from __future__ import annotations

import io

from ladderdb._games.files import reading
from ladderdb._games.files.clues import Chosen, refuse_missing
from ladderdb._games.files.guard import as_of
from ladderdb._games.files.model import PuzzleFile, is_text
from ladderdb._games.files.validation import checked, fit_to_show
from ladderdb._games.publishing.wording import chosen_wording
from ladderdb._games.publishing.worksheet import worksheet
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._model.progress import silent
from ladderdb._search.index import Index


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


def drawn(index: Index, file: PuzzleFile, now: float) -> str:
    """The HTML of the worksheet, with the file's own title and clues."""
    file = as_of(now, file)
    puzzles = fit_to_show(index, file, checked(index, file, silent, lambda sentence: None))
    clues = Chosen(index, file, puzzles).by_word
    if file.clued:
        refuse_missing(file, puzzles, clues, "Add them to clues.")
    wording, _ = chosen_wording(index.language)
    return "".join(
        worksheet(index, puzzles, title=file.title, clues=clues, wording=wording, clued=file.clued)
    )

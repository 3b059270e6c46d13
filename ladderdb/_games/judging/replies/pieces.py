"""What one line adds to a ladder: the runs along it, or else the word that it gives as an item."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ladderdb._games.judging.replies.markup import (
    ARROW,
    BAR,
    COLON,
    COMMA,
    DASH,
    NUMBERED,
    ROW,
    SEMICOLON,
    SIGNS,
    STOP,
    TO,
    WORD,
    Line,
)
from ladderdb._games.judging.replies.rungs import Run, Rungs

# The style of a word such as `Sure!`, or of `Steps: 3`.
REMARK = "remark"
BEFORE_A_NOTE = re.compile(f"[{COLON}{DASH}{BAR}]")


@dataclass(slots=True)
class Piece:
    """Words that follow one another on a line."""

    words: list[str]
    # Neighbours in the same style are items of one list. A whole run has none.
    style: str | None = None
    sign: str = ""  # between its first two words
    # No other word stands before it in its clause, or after it, or anywhere on its line.
    opens: bool = True
    closes: bool = True
    is_bare: bool = False
    is_labelled: bool = False  # as in `Start: lead`
    is_picked: bool = False  # out of a sentence, as in `2. Change the e to get load`


def pieces(line: Line, rungs: Rungs) -> list[Piece]:
    text = line.text.strip(SIGNS)
    if text.isalpha():
        found = _item(line, [[text]], rungs)
    else:
        if line.bullet == ROW:
            text = _row(text, rungs)
        if along := _along(line, text.split(COLON), rungs):
            return along
        parts = map(WORD.findall, BEFORE_A_NOTE.split(text))
        found = _item(line, [it for it in parts if not _is_no_word(it, rungs)], rungs)
    return [found] if found else []


def _row(text: str, rungs: Rungs) -> str:
    """A table's row is a list if three cells look like rungs. Else it is an item with notes."""
    cells = [cell.strip(SIGNS) for cell in text.split(BAR)]
    if sum(map(rungs.is_likely, cells)) < 3:
        return COLON.join(cells)
    is_labelled = rungs.is_prose(cells[0]) and not rungs.is_even(cells[0])
    return BAR.join(cells[1:] if is_labelled else cells)


def _along(line: Line, clauses: list[str], rungs: Rungs) -> list[Piece]:
    return [
        Piece(
            run.words,
            style=line.bullet if line.bullet and len(run.words) == 2 else None,
            sign=run.sign,
            opens=run.opens,
            closes=run.closes,
            is_bare=len(clauses) == 1 and run.opens and run.closes,
        )
        for clause in clauses
        for run in rungs.runs(clause)
        if _could_be_in_a_ladder(run, rungs, is_the_line=len(clauses) == 1 and not line.bullet)
    ]


def _could_be_in_a_ladder(run: Run, rungs: Rungs, *, is_the_line: bool) -> bool:
    words = run.words
    if rungs.is_whole(words) or rungs.has_a_step(words):
        return True
    if run.sign == ARROW:
        return any(map(rungs.is_even, words))
    is_alone = run.opens and run.closes
    if run.sign == TO or (is_alone and run.sign in (COMMA, SEMICOLON)):
        return rungs.has_an_end(words) or all(map(rungs.is_likely, words))
    # After a bullet, a dash or a space more often sets off a note, as in `2. goad - prod`.
    return is_alone and is_the_line and all(map(rungs.is_likely, words))


def _is_no_word(part: list[str], rungs: Rungs) -> bool:
    """Whether a part of an item is empty, a number, or the letters that change, as in `e → o`."""
    if len(part) == 1:
        return rungs.is_number(part[0])
    return all(len(word) == 1 and not rungs.is_even(word) for word in part)


def _item(line: Line, parts: list[list[str]], rungs: Rungs) -> Piece | None:
    """The word of a line whose `parts` are a label, the word and its notes. Any may be lacking."""
    if not parts:
        return None
    first, second = parts[0], parts[1] if len(parts) > 1 else []
    style = line.bullet
    if style == ROW and len(first) == len(second) == 1 and _is_a_step(first[0], second[0], rungs):
        return Piece(first + second, style, BAR)
    if len(second) == 1 and _is_a_label(first, second[0], rungs):
        is_picked = len(first) > 1 and not rungs.is_end(second[0])
        is_listed = style in (NUMBERED, ROW) or rungs.is_even(second[0])
        style = style if style in (NUMBERED, ROW) else f"{style} label"
        return Piece(second, style if is_listed else None, is_labelled=True, is_picked=is_picked)
    if len(first) > 1:
        return _picked(line, first, rungs) if line.bullet else None
    [word] = first
    if not style and not second and line.text.rstrip(SIGNS.replace(COLON, "")).endswith(COLON):
        return None  # a heading
    has_a_note = len(parts) > 1 or COLON in line.text
    return Piece(first, _style(line, word, rungs, has_a_note=has_a_note), is_bare=not second)


def _style(line: Line, word: str, rungs: Rungs, *, has_a_note: bool) -> str:
    if line.bullet in (NUMBERED, ROW):
        return line.bullet
    if rungs.is_prose(word) and (STOP in line.text or (has_a_note and not rungs.is_even(word))):
        return REMARK
    return f"{line.bullet} note" if has_a_note else line.bullet


def _is_a_step(one: str, other: str, rungs: Rungs) -> bool:
    """Whether two cells of a row stand under `from` and `to`, and are not a label and its word."""
    return rungs.is_step(one, other) or (rungs.is_even(one) and rungs.fit(one, other))


def _is_a_label(first: list[str], word: str, rungs: Rungs) -> bool:
    if len(first) > 1:
        return rungs.is_even(word) and not rungs.is_likely(first[0])
    if rungs.is_prose(first[0]) and rungs.is_end(word):
        return True
    return rungs.is_likely(word) and not (rungs.is_even(first[0]) or rungs.is_step(first[0], word))


def _picked(line: Line, sentence: list[str], rungs: Rungs) -> Piece | None:
    """Every word of an item's sentence that could be its rung."""
    *others, last = sentence
    words = list(filter(rungs.is_likely, others))
    # Most such sentences end with their rung, which may be any word, unless they began with it.
    if rungs.is_even(last) and not (words[:1] == others[:1] and rungs.is_prose(last)):
        words.append(last)
    if not words and not rungs.is_prose(sentence[0]):
        words = sentence[:1]
    return Piece(words, line.bullet, is_picked=words != sentence[: len(words)]) if words else None

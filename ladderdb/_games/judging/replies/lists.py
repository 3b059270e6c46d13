"""Joining the pieces of a reply's lines into lists. Start at `lists`.

Pieces in one style make a list, whatever their words. Lists that touch are then joined if their
words fit, unless each is a ladder of its own.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ladderdb._games.judging.replies.markup import (
    ARROW,
    COLON,
    COMMA,
    DASH,
    HYPHEN,
    NUMBERED,
    ROW,
    SIGNS,
    SPACE,
    STOP,
    WORD,
    Line,
)
from ladderdb._games.judging.replies.pieces import BEFORE_A_NOTE, REMARK, Piece, pieces
from ladderdb._games.judging.replies.rungs import PROSE, Rungs

# Looking further back than this for each word would not take linear time.
_LONGEST_EXPLAINED = 100


@dataclass(slots=True)
class WordList:
    """Words that follow one another in a reply, from its `first` piece to its `last`."""

    words: list[str]
    first: Piece
    last: Piece
    touches: bool  # no prose parts it from the list before
    leads: bool  # nothing but an introduction comes before it
    is_steps: bool  # each piece has two words, as `lead → load` has
    is_bare: bool  # every piece is
    is_picked: bool  # some piece is

    def extend(self, other: WordList) -> None:
        """Add the words of the next list. A step repeats its first word, and a label may."""
        restates = (
            (other.is_steps and (self.is_steps or len(self.words) == 1))
            or self.last.is_labelled != other.first.is_labelled
            or other.first.is_picked
        )
        repeats = restates and other.words[0] == self.words[-1]
        self.words += other.words[1:] if repeats else other.words
        self.is_steps = other.is_steps and (self.is_steps or len(self.words) == 2)
        self.is_bare &= other.is_bare
        self.is_picked |= other.is_picked
        self.last = other.last


def lists(lines: Iterable[Line], rungs: Rungs) -> Iterator[WordList]:
    """Every list, in order."""
    page = _Page(rungs)
    for line in lines:
        page.add(line)
    current = None
    for each in page.lists:
        if current and each.touches and _goes_on(current.words, each, rungs):
            current.extend(each)
            continue
        if current:
            yield current
        current = each
    if current:
        yield current


def _goes_on(above: list[str], each: WordList, rungs: Rungs) -> bool:
    below = each.words
    if above[-1] == rungs.end or below[0] == rungs.start:
        if _is_a_ladder(above, rungs) and _is_a_ladder(below, rungs):
            return False
        # As `- goad: to prod` does under a finished ladder.
        is_a_rung = each.is_bare or each.first.style == NUMBERED or rungs.is_end(below[0])
        explains = each.is_picked or not is_a_rung
        if explains and above[-1] == rungs.end and below[0] in above[-_LONGEST_EXPLAINED:]:
            return False
    return rungs.fit(above[-1], below[0])


def _is_a_ladder(words: list[str], rungs: Rungs) -> bool:
    outer = words[:2] + words[max(2, len(words) - 2) :]
    return len(words) > 1 and (rungs.has_an_end(outer) or rungs.has_a_step(outer))


_NO_LINE = Line(0, "", 0, STOP)


class _Page:
    """Gathers the pieces that have one style into `lists`, a line at a time."""

    def __init__(self, rungs: Rungs) -> None:
        self.lists: list[WordList] = []
        self._rungs = rungs
        # The last line with words, and the last that gave a piece.
        self._above = self._item = _NO_LINE
        # The lines without words since then.
        self._between: list[Line] = []
        self._touches, self._leads = False, True
        # The last number, and whether the last list has blank lines between its items.
        self._number = 0
        self._is_spaced: bool | None = None

    def add(self, line: Line) -> None:
        if not line.text.strip(SIGNS):
            self._add_wordless(line)
            return
        if self._between and self._between[-1].bullet == NUMBERED and not line.bullet:
            line = self._between[-1]._replace(text=line.text)  # `Step 2:`, and the word below
        found = pieces(line, self._rungs)
        if self._is_a_note(line, found):
            return
        if not found:
            self._add_prose(line)
        for piece in found:
            self._add_piece(line, piece)
            self._touches, self._item = piece.closes, line
        self._leads &= line.bullet == ROW or line.text.rstrip(SPACE + STOP + " ").endswith(COLON)
        self._above = line
        self._between.clear()

    def _add_wordless(self, line: Line) -> None:
        self._between.append(line)
        is_a_tables_rule = line.bullet == ROW and (HYPHEN in line.text or DASH in line.text)
        if is_a_tables_rule and self._touches and self.lists:
            heading = self.lists[-1]
            word = heading.words[0]
            is_a_ladder = len(heading.words) > 2 or (
                word == self._rungs.start and word not in PROSE
            )
            if heading.first is heading.last and not is_a_ladder:
                self.lists.pop()
                self._touches = False

    def _is_a_note(self, line: Line, found: list[Piece]) -> bool:
        """Whether a line is indented under an item, and is neither a ladder nor a lone rung."""
        if not self._item.bullet or line.indent < self._item.indent + 2 or not self._touches:
            return False
        if line.bullet == NUMBERED and line.number == self._number + 1:
            return False
        return not any(
            len(it.words) > 2 or (it.is_bare and not it.sign and self._rungs.is_likely(it.words[0]))
            for it in found
        )

    def _add_prose(self, line: Line) -> None:
        """A sentence under a list may begin with one more rung, as `bold is my answer` does."""
        if self._touches and STOP not in self._above.text:
            rungs, above, word = self._rungs, self.lists[-1], WORD.findall(line.text)[0]
            is_in_column = above.last.style == "" and bool(self._is_spaced) == bool(self._between)
            if is_in_column or self._is_tied(line):
                goes_on = rungs.fit(above.words[-1], word)
            else:
                is_known = rungs.is_end(word) or word in above.words[-_LONGEST_EXPLAINED:]
                is_step = rungs.is_step(above.words[-1], word)
                goes_on = is_step and not is_known and not rungs.is_prose(word)
            if goes_on:
                above.words.append(word)
        self._touches = False

    def _rung_above(self, line: Line, piece: Piece) -> list[str]:
        """Likewise, an unfinished sentence above a list may end with its first rung."""
        above, rungs, word = self._above, self._rungs, piece.words[0]
        if above is self._item or line is self._item or piece.is_labelled or not piece.opens:
            return []
        if above.text.rstrip(SPACE + " ").endswith((STOP, COLON)):
            return []
        is_in_style = not line.bullet and len(piece.words) == 1
        last = WORD.findall(BEFORE_A_NOTE.split(above.text.strip(SIGNS))[0])[-1]
        return (
            [last] if rungs.fit(last, word) and (is_in_style or rungs.is_step(last, word)) else []
        )

    def _add_piece(self, line: Line, piece: Piece) -> None:
        new = WordList(
            list(piece.words),
            first=piece,
            last=piece,
            touches=self._touches and piece.opens,
            leads=self._leads,
            is_steps=len(piece.words) == 2,
            is_bare=piece.is_bare,
            is_picked=piece.is_picked,
        )
        if line.number > self._number > 0:
            # Remarks between numbered items are notes.
            while len(self.lists) > 1 and self.lists[-1].first.style == REMARK:
                self.lists.pop()
        if self.lists and self._continues(self.lists[-1], new, line):
            self.lists[-1].extend(new)
            self._is_spaced = bool(self._between)
        else:
            new.words[:0] = self._rung_above(line, piece)
            self.lists.append(new)
            self._is_spaced = None
        if line.bullet == NUMBERED:
            self._number = line.number

    def _continues(self, last: WordList, new: WordList, line: Line) -> bool:
        rungs, style = self._rungs, new.first.style
        if new.is_steps and new.words[0] == last.words[-1]:
            is_lone = len(last.words) == 1 and new.touches
            if last.is_steps or is_lone:
                return True
        # `lead → gold` is the puzzle's name, and no item.
        if any(
            it.is_steps and it.first is it.last and rungs.is_whole(it.words) for it in (last, new)
        ):
            return False
        if style == last.last.style == NUMBERED:
            return line.number > self._number or (line.number == self._number and new.touches)
        if not new.touches or REMARK in (style, last.last.style):
            return False
        # As `Solution` is, above a column.
        is_heading = len(last.words) == 1 and not last.last.style and rungs.is_prose(last.words[0])
        if is_heading and not rungs.is_even(last.words[0]):
            return False
        if self._is_tied(line):
            return True
        if style is None or style != last.last.style:
            return False
        if self._is_spaced is None:
            return not self._between or bool(line.bullet) or rungs.fit(last.words[-1], new.words[0])
        return self._is_spaced == bool(self._between)

    def _is_tied(self, line: Line) -> bool:
        """Whether an arrow or a comma leads from the line above to this one."""
        return line is not self._item and (
            self._above.text.rstrip(SPACE + " ").endswith((ARROW, COMMA))
            or line.text.startswith(ARROW)
            or any(ARROW in it.text for it in self._between)
        )

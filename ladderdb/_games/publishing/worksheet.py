"""Puzzles as one HTML file to print, with an answer key.

A classic sheet gives both ends of each ladder. A clued sheet gives the first word, and a clue and
a move for each later one. `worksheet.html` draws the page. This module says what stands on it, and
plans how many ladders go side by side, since a browser would cut one that is taller than a page.
"""

from __future__ import annotations

import math
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ladderdb._games.publishing.answer_key import Others, other_answers
from ladderdb._games.publishing.wording import Wording
from ladderdb._games.puzzles import Puzzle
from ladderdb._model.letters import Letters, folding
from ladderdb._model.rules import Rules
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index
from ladderdb._search.moves import move_between

# Gives an entry of the wording's table `sheet`, with its placeholders filled in.
_Say = Callable[..., str]

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)


class _Size:
    """Lengths on the page, in millimetres. The page is what fits both A4 and Letter in margins."""

    page_width = 180
    # What the heading of the first page leaves for a ladder's rungs.
    ladder_height = 182
    gap = 6
    box = 9
    rails = 4.2
    number = 7
    row = 11
    least_for_clues = 30
    line = 4.1
    # Above and below a clue.
    padding = 1.2
    # Generous, since the reader's font is not known.
    character = 1.95


_MOST_COLUMNS = 4
# Ladders stand side by side only if each clue, with its instruction, then takes so few lines.
_MOST_LINES = 4


class _Rung(NamedTuple):
    letters: Sequence[str]
    given: bool
    clue: str
    instruction: str


class _Ladder(NamedTuple):
    number: int
    puzzle: Puzzle
    rungs: Sequence[_Rung]
    answer: Sequence[str]
    # What the key says after the answer.
    remark: str = ""

    @property
    def direction(self) -> str:
        kinds = map(unicodedata.bidirectional, self.puzzle.start)
        return "rtl" if any(kind in ("R", "AL") for kind in kinds) else "ltr"

    @property
    def letters(self) -> int:
        return max(len(rung.letters) for rung in self.rungs)


def worksheet(
    index: Index,
    puzzles: Sequence[Puzzle],
    *,
    title: str | None,
    clues: Mapping[str, str],
    wording: Wording,
    clued: bool,
) -> Iterator[str]:
    """The HTML of checked puzzles that share their rules. `clues` is keyed by spelling."""

    def say(key: str, **values: object) -> str:
        return wording.filled(wording.sheet[key], **values)

    def is_clued(puzzle: Puzzle) -> bool:
        # A day that has been played may lack a clue or a solution, and is then a classic ladder.
        return clued and bool(puzzle.solution) and all(it in clues for it in puzzle.solution[1:])

    classic = [puzzle for puzzle in puzzles if not is_clued(puzzle)]
    others = iter(other_answers(index, classic) if classic else ())
    ladders = [
        _clued_ladder(number, puzzle, index.letters, clues, say)
        if is_clued(puzzle)
        else _classic_ladder(number, puzzle, index.letters, clues, _remark(next(others), say))
        for number, puzzle in enumerate(puzzles, 1)
    ]
    rules = [say("clued_goal")] if clued else _classic_rules(puzzles[0].rules, say)
    return _TEMPLATES.get_template("worksheet.html").generate(
        title=title or say("title"),
        rules=[*rules, *_ignored(index.letters, puzzles, say)],
        ladders=ladders,
        bands=_bands(ladders),
        words_language=(index.language or wording.language).replace("_", "-"),
        wording=wording,
        say=say,
        size=_Size,
    )


def _classic_rules(rules: Rules, say: _Say) -> list[str]:
    moves = [move for move in ("change", "resize", "anagram") if move in rules.moves]
    sentences = [say("goal"), say("_".join(["rule", *moves])), say("every_row")]
    return [*sentences, say("avoid", words=", ".join(rules.avoid))] if rules.avoid else sentences


def _ignored(letters: Letters, puzzles: Sequence[Puzzle], say: _Say) -> Iterator[str]:
    """A sentence for each kind of difference in spelling that the dictionary ignores."""
    if not letters.fold:
        return
    fold = folding(letters.fold)
    if "accents" in fold.kinds:
        printed = (letter for puzzle in puzzles for letter in "".join(puzzle.solution))
        accented = next((it for it in printed if fold(it) != it and it not in fold.pairs), "é")
        examples = [f"{accented}\xa0=\xa0{fold(accented)}"] + [
            f"{kept}\xa0≠\xa0{unicodedata.normalize('NFD', kept)[0]}"
            for kept, reading in fold.pairs.items()
            if kept == reading
        ]
        yield say("ignored_accents", example=", ".join(examples))
    yield from (say(f"ignored_{kind}") for kind in sorted(fold.kinds - {"accents"}))
    if pairs := [f"{x}\xa0=\xa0{y}" for x, y in fold.pairs.items() if y and y != x]:
        yield say("ignored_pairs", pairs=", ".join(pairs))
    if signs := [x for x, y in fold.pairs.items() if not y and x.strip() and x.isprintable()]:
        yield say("ignored_signs", signs=" ".join(signs))


def _remark(others: Others, say: _Say) -> str:
    if others.is_all:
        return say("other_answers", count=others.found) if others.found else say("only_answer")
    return say("more_answers" if others.found else "maybe_answers")


def _classic_ladder(
    number: int, puzzle: Puzzle, letters: Letters, clues: Mapping[str, str], remark: str
) -> _Ladder:
    blank = "_" * len(letters.split_as_spelled(puzzle.start))
    words = puzzle.solution or (puzzle.start, *[blank] * (puzzle.steps - 1), puzzle.end)
    rungs = [
        _Rung(
            letters.split_as_spelled(word),
            given=at in (0, len(words) - 1),
            clue=clues.get(word, ""),
            instruction="",
        )
        for at, word in enumerate(words)
    ]
    return _Ladder(number, puzzle, rungs, words, remark)


def _clued_ladder(
    number: int, puzzle: Puzzle, letters: Letters, clues: Mapping[str, str], say: _Say
) -> _Ladder:
    first, *later = puzzle.solution
    rungs = [_Rung(letters.split_as_spelled(first), True, "", say("start_here"))]
    for above, word in zip(puzzle.solution, later, strict=False):
        clue, move = clues[word], _move(above, word, letters)
        rungs.append(_Rung(letters.split_as_spelled(word), False, clue, say(f"move_{move}")))
    return _Ladder(number, puzzle, rungs, puzzle.solution)


def _move(above: str, word: str, letters: Letters) -> str | None:
    before, after = (letters.split(letters.normalize(it)) for it in (above, word))
    if len(before) != len(after):
        return "add" if len(after) > len(before) else "remove"
    return move_between(before, after)


class _Layout(NamedTuple):
    """Equal columns across the page, each with room for `letters` boxes, and then for clues.

    Each column has a ladder, unless one long ladder `is_split` among them, with numbered rungs.
    """

    columns: int
    letters: int
    zoom: float = 1.0
    is_split: bool = False

    @property
    def room_for_clues(self) -> float:
        column = (_Size.page_width / self.zoom + _Size.gap) / self.columns - _Size.gap
        numbers = _Size.number if self.is_split else 0
        return column - self.letters * _Size.box - _Size.rails - numbers

    def lines(self, rung: _Rung) -> int:
        characters = int((self.room_for_clues - 2.5) / _Size.character)
        return _lines(rung.clue, characters) + _lines(rung.instruction, characters)

    def is_wide_enough(self, ladder: _Ladder) -> bool:
        has_text = any(rung.clue or rung.instruction for rung in ladder.rungs)
        return self.room_for_clues >= (_Size.least_for_clues if has_text else 0)

    def height(self, rungs: Sequence[_Rung], rows: int) -> float:
        """How tall the rungs stand in columns of `rows` each. A row is as tall as its tallest."""
        lines = (max(map(self.lines, rungs[row::rows])) for row in range(rows))
        texts = (count * _Size.line + 2 * _Size.padding for count in lines)
        return self.zoom * sum(max(_Size.row, text) for text in texts)

    def rows(self, ladder: _Ladder) -> int:
        return math.ceil(len(ladder.rungs) / (self.columns if self.is_split else 1))

    def fits_a_page(self, ladder: _Ladder) -> bool:
        return (
            ladder.letters <= self.letters
            and self.is_wide_enough(ladder)
            and self.height(ladder.rungs, self.rows(ladder)) <= _Size.ladder_height
        )


@lru_cache(maxsize=4096)
def _lines(text: str, characters: int) -> int:
    # A character of Chinese, Japanese or Korean is as wide as two others.
    widened = "".join(it * 2 if unicodedata.east_asian_width(it) in "WF" else it for it in text)
    return len(textwrap.wrap(widened, max(1, characters)))


class _Band(NamedTuple):
    """A strip of ladders across the page, which no page break may cut."""

    layout: _Layout
    ladders: list[_Ladder]

    def has_place_for(self, ladder: _Ladder) -> bool:
        if len(self.ladders) == self.layout.columns:
            return False
        # Their rungs are level, so the band may be taller than any one of them.
        together = [*self.ladders, ladder]
        rows = max(len(it.rungs) for it in together)
        blanks = [_Rung("", False, "", "")] * rows
        rungs = [rung for it in together for rung in [*it.rungs, *blanks][:rows]]
        return self.layout.height(rungs, rows) <= _Size.ladder_height


def _bands(ladders: Sequence[_Ladder]) -> list[_Band]:
    shared = _shared_layout(ladders)
    bands: list[_Band] = []
    deadline = Deadline(None)
    for ladder in ladders:
        deadline.check()
        if not shared.fits_a_page(ladder):
            bands.append(_Band(_own_layout(ladder), [ladder]))
        elif bands and bands[-1].layout is shared and bands[-1].has_place_for(ladder):
            bands[-1].ladders.append(ladder)
        else:
            bands.append(_Band(shared, [ladder]))
    return bands


def _shared_layout(ladders: Sequence[_Ladder]) -> _Layout:
    """The most columns that suit every ladder of ordinary size, so that they line up."""
    ordinary = [it for it in ladders if _Layout(1, it.letters).fits_a_page(it)]
    letters = max((it.letters for it in ordinary), default=0)
    for columns in range(_MOST_COLUMNS, 1, -1):
        layout = _Layout(columns, letters)
        if all(
            layout.is_wide_enough(it) and max(map(layout.lines, it.rungs)) <= _MOST_LINES
            for it in ordinary
        ):
            return layout
    return _Layout(1, letters)


def _own_layout(ladder: _Ladder) -> _Layout:
    """For an outsize ladder: the fewest columns that hold it, shrunk no more than it must be."""
    layout = _Layout(1, ladder.letters)
    while not layout.fits_a_page(ladder):
        layout = layout._replace(columns=layout.columns + 1, is_split=True)
        if not layout.is_wide_enough(ladder):
            layout = _Layout(1, ladder.letters, layout.zoom * 0.95)
    return layout

"""Puzzles as one HTML file to print, with an answer key.

Sizes are in millimetres, for the area that A4 and Letter have in common inside the margins.
"""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from ladderdb._model.letters import Letters
from ladderdb._model.messages import counted
from ladderdb._model.puzzles import Puzzle
from ladderdb._model.rules import Rules
from ladderdb._search.index import Index

_UNTITLED = "Word ladders"
_PAGE_WIDTH = 180
_GAP = 6
_BOX = 10
_CLUE_WIDTH = 34
# A clue of more characters would make its row much taller, so its ladder gets the whole width.
_SHORT_CLUE = 60
# A longer ladder goes on in another column, so that it fits under the heading of the first page.
_MOST_ROWS = 17
_COLUMN_HEIGHT = 195
_ROW_PITCH = 1.12

_MOVES = {
    "change": "change one letter",
    "resize": "add or remove one letter",
    "anagram": "rearrange the letters",
}

_STYLE = f"""
@page {{ margin: 14mm }}
* {{ box-sizing: border-box }}
body {{ width: {_PAGE_WIDTH}mm; margin: 0 auto; color: #000; background: #fff;
  font: 11pt/1.35 "Noto Sans", system-ui, sans-serif; overflow-wrap: anywhere }}
@media screen {{ body {{ padding: 10mm 0 }} .key {{ margin-top: 20mm }} }}
h1, h2 {{ margin: 0 0 2mm; font-size: 18pt }}
header p {{ margin: 0 0 3mm }}
.name {{ display: flex; gap: 2mm; width: 90mm; margin-bottom: 6mm }}
.name::after {{ content: ""; flex: 1; border-bottom: .2mm solid }}
main {{ font-size: 0 }}
figure {{ display: inline-block; vertical-align: top; break-inside: avoid;
  margin: 0; padding-inline-end: {_GAP}mm; padding-bottom: 7mm; font-size: 10pt }}
figcaption {{ margin-bottom: 1.5mm }}
.columns {{ display: flex; gap: {_GAP}mm; align-items: start }}
.column {{ flex: 1; min-width: 0 }}
.row {{ display: flex; align-items: center;
  margin-bottom: calc(var(--box) * {_ROW_PITCH - 1:.2f}) }}
.box {{ flex: none; width: var(--box); height: var(--box); border: .25mm solid #555;
  display: flex; align-items: center; justify-content: center; white-space: pre;
  font-size: calc(var(--box) * .56); font-weight: 600; line-height: 1 }}
.box + .box {{ border-inline-start: none }}
.box.wide {{ font-size: calc(var(--box) * .4) }}
.given .box {{ background: #eee; print-color-adjust: exact }}
.clue {{ padding: 0 2mm; font-size: 9pt; line-height: 1.2 }}
.key {{ break-before: page }}
.key ol {{ padding-inline-start: 14mm }}
.key li {{ break-inside: avoid; margin-bottom: 1.5mm }}
.key small {{ margin-inline-start: 3mm; display: inline-block; font-size: 9pt; font-style: italic }}
"""


def worksheet(
    index: Index, puzzles: Sequence[Puzzle], *, title: str | None, clues: Mapping[str, str]
) -> Iterator[str]:
    """Checked puzzles, all under the same rules. `clues` is keyed by normalized word."""
    heading = escape(title or _UNTITLED)
    language = f' lang="{escape(index.language.replace("_", "-"))}"' if index.language else ""
    direction = _direction(puzzles[0].start)
    yield '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
    yield f"<title>{heading}</title>\n<style>{_STYLE}</style>\n"
    yield f'<header>\n<h1 dir="auto">{heading}</h1>\n<p>{_instructions(puzzles[0].rules)}</p>\n'
    yield f'<p class="name">Name</p>\n</header>\n<main dir="{direction}"{language}>\n'
    for number, puzzle in enumerate(puzzles, 1):
        yield _ladder(number, puzzle, index.letters, clues)
    yield '</main>\n<section class="key">\n<h2>Answers</h2>\n<ol>\n'
    for puzzle in puzzles:
        # This mark is mirrored in right-to-left text, where an arrow would point backwards.
        words = "&nbsp;› ".join(map(escape, puzzle.solution))
        yield f'<li><bdi dir="{_direction(puzzle.start)}"{language}>{words}</bdi>'
        yield f"{_other_answers(puzzle)}</li>\n"
    yield "</ol>\n</section>\n</html>\n"


def _instructions(rules: Rules) -> str:
    moves = ", or ".join(_MOVES[move] for move in rules.moves)
    text = f"Get from the first word to the last. At each step, {moves}. Each row must be a word."
    if rules.avoid:
        text += f" Do not use: <bdi>{escape(', '.join(rules.avoid))}</bdi>."
    return text


def _other_answers(puzzle: Puzzle) -> str:
    if puzzle.count == 1:
        return ""
    verb = "exists" if puzzle.count == 2 else "exist"
    return f" <small>{counted(puzzle.count - 1, 'other answer')} {verb}.</small>"


def _ladder(number: int, puzzle: Puzzle, letters: Letters, clues: Mapping[str, str]) -> str:
    words = [_boxed_letters(word, letters) for word in puzzle.solution]
    its_clues = [clues.get(letters.normalize(word), "") for word in puzzle.solution]
    rows = [
        _row(word, clue, given=at in (0, puzzle.steps))
        for at, (word, clue) in enumerate(zip(words, its_clues, strict=True))
    ]
    columns = math.ceil(math.sqrt(len(rows) / _MOST_ROWS))
    height = math.ceil(len(rows) / columns)
    room = _PAGE_WIDTH / columns - _GAP
    clue_width = min(_CLUE_WIDTH, room / 2) if any(its_clues) else 0
    longest = max(map(len, words))
    box = min(_BOX, (room - clue_width) / longest, _COLUMN_HEIGHT / _ROW_PITCH / height)
    # As many as fit side by side share the width evenly, so that they line up down the page.
    needed = columns * (max(longest * box, 3 * _BOX) + clue_width + _GAP)
    abreast = 1 if max(map(len, its_clues)) > _SHORT_CLUE else max(1, int(_PAGE_WIDTH / needed))
    width = _PAGE_WIDTH / abreast - 0.1
    facts = ", ".join(filter(None, [counted(puzzle.steps, "step"), puzzle.date]))
    body = "".join(
        f'<div class="column">\n{"".join(rows[at : at + height])}</div>'
        for at in range(0, len(rows), height)
    )
    return (
        f'<figure style="width: {width:.1f}mm; --box: {box:.2f}mm">\n'
        f'<figcaption><bdi dir="ltr" lang="en"><b>{number}.</b> {facts}</bdi></figcaption>\n'
        f'<div class="columns" dir="{_direction(puzzle.start)}">{body}</div></figure>\n'
    )


def _row(word: Sequence[str], clue: str, *, given: bool) -> str:
    if given:
        boxes = "".join(
            f'<span class="{"box wide" if len(letter) > 2 else "box"}">{escape(letter)}</span>'
            for letter in word
        )
    else:
        boxes = '<span class="box"></span>' * len(word)
    beside = f'<span class="clue" dir="auto">{escape(clue)}</span>' if clue else ""
    return f'<div class="{"row given" if given else "row"}">{boxes}{beside}</div>\n'


def _boxed_letters(word: str, letters: Letters) -> Sequence[str]:
    """As it is spelled, unless folding changes its length: `cœur` needs five boxes."""
    spelled, folded = letters.split(word), letters.split(letters.normalize(word))
    return spelled if len(spelled) == len(folded) else folded


def _direction(word: str) -> str:
    return "rtl" if any(unicodedata.bidirectional(it) in ("R", "AL") for it in word) else "ltr"

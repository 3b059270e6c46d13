"""A game as a folder of files, for any static host.

The site is `index.html` and the folder `ladderdb` beside it. Nothing else is written or removed.
"""

from __future__ import annotations

import gzip
import html
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ladderdb._model.errors import InvalidInputError, StorageError
from ladderdb._model.files import replacing
from ladderdb._model.messages import printable
from ladderdb._model.puzzles import Puzzle
from ladderdb._search.bfs import BreadthFirst
from ladderdb._search.index import Index
from ladderdb._search.rarity import commonness
from ladderdb._search.solver import Solver

# By path, since importing `ladderdb.web` needs the extra `server`.
_STATIC = Path(__file__).parents[1] / "web" / "static"
_FILES = (
    "address.js",
    "calendar.js",
    "dom.js",
    "folding.js",
    "game.css",
    "game.js",
    "icon.svg",
    "ladder.css",
    "letters.js",
    "moves.js",
    "page.css",
    "panel.js",
    "progress.js",
    "site/contents.js",
    "site/judge.js",
    "site/main.js",
    "tiles.js",
)
_OWN_FOLDER = "ladderdb"
_CONTENTS = "contents.bin"
_OWN_MARK = b'<meta name="generator" content="ladderdb">'
_UNTITLED = "Word ladders"


def write_site(
    index: Index,
    puzzles: Sequence[Puzzle],
    folder: str | os.PathLike[str],
    *,
    title: str | None,
    clues: Mapping[str, str],
    notices: Sequence[str],
) -> None:
    """Write checked puzzles, all under the same rules. `clues` is keyed by normalized word."""
    if not puzzles:
        raise InvalidInputError("There are no puzzles to make a site of.")
    if not os.fspath(folder):
        raise InvalidInputError("A site needs a folder. Name one to write it in.")
    files = {name: (_STATIC / name).read_bytes() for name in _FILES}
    files["NOTICES.txt"] = _notices(index, notices)
    files[_CONTENTS] = site_contents(index, puzzles, clues)
    template = (_STATIC / "site" / "index.html").read_text(encoding="utf-8")
    page = template.replace("{title}", html.escape(title or _UNTITLED))

    top = Path(folder)
    try:
        _refuse_others_files(top)
        # The page first: it is what marks the folder as a site, if the rest is cut short.
        _write(top / "index.html", page.encode(errors="replace"))
        for name, content in files.items():
            _write(top / _OWN_FOLDER / name, content)
    except OSError as error:
        raise StorageError(
            f"Cannot write a site in {printable(str(top))}: {error.strerror}. "
            "Check the path and its permissions."
        ) from None


def _notices(index: Index, notices: Sequence[str]) -> bytes:
    opening = f"This game was made with ladderdb, from the word list “{index.name}”."
    # The byte order mark tells a browser the encoding where the host does not.
    return "\n\n".join([opening, *map(str.strip, notices), ""]).encode("utf-8-sig")


def _refuse_others_files(top: Path) -> None:
    if top.exists() and not top.is_dir():
        raise InvalidInputError(f"{printable(str(top))} is a file. Name a folder for the site.")
    page, own_folder = top / "index.html", top / _OWN_FOLDER
    if page.exists():
        in_the_way = None if _OWN_MARK in page.read_bytes() else page
    else:
        is_others = own_folder.exists() and not (own_folder / _CONTENTS).exists()
        in_the_way = own_folder if is_others else None
    if in_the_way:
        raise InvalidInputError(
            f"{printable(str(in_the_way))} is not part of an exported site, and the site would "
            "write over it. Move it away, or name another folder."
        )


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary:
        Path(temporary).write_bytes(content)


def site_contents(index: Index, puzzles: Sequence[Puzzle], clues: Mapping[str, str]) -> bytes:
    """Compressed JSON. Compressed here, since a static host need not do it."""
    letters, rules = index.letters, puzzles[0].rules
    solutions = [[letters.word(word) for word in puzzle.solution] for puzzle in puzzles]
    # No rule makes a site hint a hidden word.
    solver = Solver(index, replace(rules, include_hidden=False, timeout=None))
    frequencies = _typeable(index, solutions, resizes="resize" in rules.moves)
    hintable = _hintable(solver, {solution[-1] for solution in solutions})
    spellings = index.spellings(frequencies)

    def shown(word: str) -> str:
        return spellings.get(word, word)

    clued = sorted(clues.keys() & {word for solution in solutions for word in solution})
    contents = {
        "dictionary": {
            "keep_case": letters.keep_case,
            "locale": letters.locale,
            "letters": letters.sequences,
            "fold": letters.fold,
        },
        "rules": {
            "moves": rules.moves,
            "avoid": sorted(map(letters.word, rules.avoid)),
            "max_steps": rules.max_steps,
        },
        "puzzles": [
            {
                "start": shown(solution[0]),
                "end": shown(solution[-1]),
                "steps": puzzle.steps,
                "solution": [shown(word) for word in solution],
                "date": puzzle.date,
            }
            for puzzle, solution in zip(puzzles, solutions, strict=True)
        ],
        "clues": [(shown(word), clues[word]) for word in clued],
        "words": _packed(sorted(frequencies), _ranks(hintable, frequencies), spellings),
    }
    text = json.dumps(contents, ensure_ascii=False, separators=(",", ":"))
    # Without a time in it, the same site is the same bytes.
    return gzip.compress(text.encode(), mtime=0)


def _typeable(
    index: Index, solutions: Sequence[Sequence[str]], *, resizes: bool
) -> dict[str, float | None]:
    """Each word of a length that a player can come to, and its frequency."""
    of_starts = {len(index.letters.split(solution[0])) for solution in solutions}
    frequencies: dict[str, float | None] = {}
    for length in index.lengths if resizes else of_starts:
        listed = index.words_of_length(length)
        frequencies.update(zip(listed.words, listed.frequencies, strict=True))
    return frequencies


def _hintable(solver: Solver, ends: set[str]) -> list[str]:
    """The words that the rules allow and that lead to an end. Only these need a rank."""
    reached: set[str] = set()
    # A graph without resizing keeps to the length of its ends.
    for group in solver.index.by_length(ends).values():
        search = BreadthFirst(solver.graph(*(solver.place(end, "listed") for end in group)), group)
        while search.frontier:
            search.advance()
        reached |= search.seen
    return solver.word_filter.allowed(solver.index, reached)


def _ranks(words: Sequence[str], frequencies: Mapping[str, float | None]) -> dict[str, int]:
    """From 1 for the rarest. A hint depends only on the order of frequencies."""
    values = sorted({commonness(frequencies[word]) for word in words})
    rank_of = {value: rank for rank, value in enumerate(values, 1)}
    return {word: rank_of[commonness(frequencies[word])] for word in words}


def _packed(
    words: Sequence[str], ranks: Mapping[str, int], spellings: Mapping[str, str]
) -> dict[str, object]:
    """Each word as the characters it shares with the one before, and the rest: half the size."""
    shared = [_shared(before, word) for before, word in pairwise(["", *words])]
    return {
        "shared": shared,
        "endings": [word[size:] for word, size in zip(words, shared, strict=True)],
        "ranks": [ranks.get(word, 0) for word in words],
        "spellings": [
            (place, spellings[word])
            for place, word in enumerate(words)
            if spellings.get(word, word) != word
        ],
    }


def _shared(before: str, word: str) -> int:
    return next((at for at, character in enumerate(before) if character != word[at]), len(before))

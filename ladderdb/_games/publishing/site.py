"""A game as a folder of files, for any static host. Start reading at `write_site`.

    index.html              the page
    ladderdb-worker.js      serves a kept copy of the site when there is no network
    ladderdb/start.js       fetches the contents, and then the scripts that those name
    ladderdb/contents.bin   the puzzles, the words and the wording
    ladderdb/scripts-HASH/  the game
    ladderdb/...            styles, icons, the manifest and the notices

Since the contents name their scripts by a hash, no cache or half-done upload can pair one export's
scripts with another's contents. No file is written or removed but these and an earlier export's.
"""

from __future__ import annotations

import gzip
import hashlib
import json
import os
import posixpath
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from ladderdb._games.files.model import PuzzleFile
from ladderdb._games.files.validation import unfit_days
from ladderdb._games.publishing.wording import Wording
from ladderdb._games.puzzles import Puzzle
from ladderdb._games.shown_words import for_players
from ladderdb._io.writing import replacing
from ladderdb._model.errors import InvalidInputError, StorageError
from ladderdb._model.messages import printable
from ladderdb._model.rules import Rules
from ladderdb._search import question
from ladderdb._search.bfs import BreadthFirst
from ladderdb._search.index import Index
from ladderdb._search.rarity import commonness
from ladderdb._search.solver import Solver

# By path, since importing `ladderdb.web` needs the extra `server`.
_STATIC = Path(__file__).parents[2] / "web" / "static"
_IMPORT = re.compile(r'^import .* from "(.+)";\r?$', re.MULTILINE)
_FIRST_SCRIPT = re.compile(r'<script type="module" src="ladderdb/([\w/.-]+)">')
# The files that are copied besides the game's scripts: their names in a site, and in `_STATIC`.
# The first is written first, and marks the folder as a site's if the rest is cut short.
_COPIED = {
    "ladderdb/start.js": "site/start.js",
    "ladderdb/game.css": "game.css",
    "ladderdb/ladder.css": "ladder.css",
    "ladderdb/page.css": "page.css",
    "ladderdb/icon.svg": "icon.svg",
    "ladderdb/icon.png": "site/icon.png",
    "ladderdb-worker.js": "site/worker.js",
}
CONTENTS = "ladderdb/contents.bin"
PAGE = "index.html"
NOTICES = "ladderdb/NOTICES.txt"
_OWN_MARK = b'<meta name="generator" content="ladderdb">'
_HASH_DIGITS = 12


class Options(NamedTuple):
    """What a site was given that later exports keep. None is an option that was left out."""

    title: str | None = None
    language: str | None = None
    wording: Mapping[str, Any] | None = None
    notices: Sequence[str] | None = None

    def over(self, earlier: Options) -> Options:
        pairs = zip(self, earlier, strict=True)
        return Options._make(old if new is None else new for new, old in pairs)


def write_site(
    index: Index,
    file: PuzzleFile,
    puzzles: Sequence[Puzzle],
    folder: str | os.PathLike[str],
    *,
    title: str | None,
    clues: Mapping[str, str],
    notices: Sequence[str],
    wording: Wording,
    clued: bool,
    options: Options,
) -> None:
    """Write the checked `puzzles` of a file. `clues` is keyed by the words of their solutions.

    Its published days need not hold any longer. `options` are recorded for the next export.
    """
    title = title or wording.filled(wording.game["untitled"])
    code = _scripts()
    copied = {name: (_STATIC / source).read_bytes() for name, source in _COPIED.items()}
    scripts = f"scripts-{_hash([*code.values(), *copied.values()])}"
    files = {
        **copied,
        **{f"ladderdb/{scripts}/{name}": content for name, content in code.items()},
        "ladderdb/manifest.json": _manifest(title, wording),
        NOTICES: _notices(index, notices, wording),
    }
    page = _page(title, wording, scripts, is_dated=any(puzzle.date for puzzle in puzzles))
    unfit = unfit_days(index, file, puzzles)
    contents = {
        "title": title,
        "wording": wording.for_game(),
        "scripts": scripts,
        # What a browser keeps for playing offline.
        "files": ["./", *(name for name in files if name.startswith("ladderdb/"))],
        **_puzzles_and_words(index, puzzles, clues, clued, unfit),
        # For the next export alone. `earlier_site.py` reads it back.
        "made_with": {
            "dictionary": index.name,
            "options": options._asdict(),
            "published_before": str(file.document.get("published_before") or "") or None,
            "withheld": {it.date: it.solution for it in puzzles if it.date in unfit},
        },
    }
    # An open page reloads when this changes.
    contents["export"] = _hash([_json(contents), *files.values()])
    # Compressed here, since a static host need not do it. Without a time in it, the same site is
    # the same bytes. It is written after the scripts that it names.
    files[CONTENTS] = gzip.compress(_json(contents), mtime=0)
    files[PAGE] = page

    top = Path(folder)
    try:
        _refuse_others_files(top)
        earlier = _exported_scripts(top)
        for name, content in files.items():
            _write(top / name, content)
        _remove(earlier - {top / name for name in files})
    except OSError as error:
        raise StorageError(
            f"Cannot write a site in {printable(str(top))}: {error.strerror}. "
            "Check the path and its permissions."
        ) from None


def _scripts() -> dict[str, bytes]:
    """The game's scripts, by name."""
    return _with_imports(_STATIC, "site/main.js")


def _with_imports(folder: Path, first: str) -> dict[str, bytes]:
    """A script, and all in the folder that it imports, by name."""
    found: dict[str, bytes] = {}
    waiting = [first]
    while waiting:
        name = posixpath.normpath(waiting.pop())
        if name not in found and not name.startswith(("..", "/")) and (folder / name).is_file():
            found[name] = (folder / name).read_bytes()
            for path in _IMPORT.findall(found[name].decode(errors="replace")):
                waiting.append(posixpath.join(posixpath.dirname(name), path))
    return dict(sorted(found.items()))


def _hash(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:_HASH_DIGITS]


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _page(title: str, wording: Wording, scripts: str, *, is_dated: bool) -> bytes:
    source = (_STATIC / "site" / PAGE).read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    template = environment.from_string(source)
    page = template.render(wording.for_game(), title=title, scripts=scripts, is_dated=is_dated)
    return page.encode(errors="replace")


def _manifest(title: str, wording: Wording) -> bytes:
    """What a phone needs to put the site on its home screen."""
    return _json(
        {
            "name": title,
            "lang": wording.language,
            "dir": wording.direction,
            "start_url": "../index.html",
            "scope": "../",
            "display": "standalone",
            "background_color": "#f6f1e6",
            "theme_color": "#1f6f6b",
            "icons": [{"src": "icon.png", "sizes": "512x512", "purpose": "any maskable"}],
        }
    )


def _notices(index: Index, notices: Sequence[str], wording: Wording) -> bytes:
    opening = wording.filled(wording.game["notices_opening"], name=index.name)
    # The byte order mark tells a browser the encoding where the host does not.
    return "\n\n".join([opening, *map(str.strip, notices), ""]).encode("utf-8-sig")


# The folder.


def _refuse_others_files(top: Path) -> None:
    if top.exists() and not top.is_dir():
        raise InvalidInputError(f"{printable(str(top))} is a file. Name a folder for the site.")
    page, own_folder = top / PAGE, top / "ladderdb"
    if page.exists():
        in_the_way = None if _OWN_MARK in page.read_bytes() else page
    else:
        is_ours = (top / CONTENTS).exists() or (own_folder / "start.js").exists()
        in_the_way = own_folder if own_folder.exists() and not is_ours else None
    if in_the_way:
        raise InvalidInputError(
            f"{printable(str(in_the_way))} is not part of an exported site, and the site would "
            "write over it. Move it away, or name another folder."
        )


def _write(path: Path, content: bytes) -> None:
    """A file that has not changed keeps its time, so that an upload can pass it over."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary:
        Path(temporary).write_bytes(content)


def _exported_scripts(top: Path) -> set[Path]:
    """The scripts that exports wrote: those under a hash, and those that the page starts with."""
    own_folder, page = top / "ladderdb", top / PAGE
    scripts = set(own_folder.glob(f"scripts-{'[0-9a-f]' * _HASH_DIGITS}/**/*.js"))
    if page.is_file() and (first := _FIRST_SCRIPT.search(page.read_text("utf-8", "replace"))):
        scripts.update(own_folder / name for name in _with_imports(own_folder, first[1]))
    return scripts


def _remove(old: Collection[Path]) -> None:
    """Remove some scripts, and each folder that this leaves empty."""
    for script in old:
        script.unlink(missing_ok=True)
    # In reverse order, a folder comes after those inside it.
    for folder in sorted({script.parent for script in old}, reverse=True):
        with suppress(OSError):
            folder.rmdir()


# The contents. `web/static/site/judge.js` reads the words back.


def _puzzles_and_words(
    index: Index,
    puzzles: Sequence[Puzzle],
    clues: Mapping[str, str],
    clued: bool,
    unfit: Collection[str | None],
) -> dict[str, Any]:
    """The puzzles, and enough of the dictionary to judge them. `unfit` days show no solution."""
    letters, rules = index.letters, puzzles[0].rules
    normalized = {
        word: letters.word(word) for it in puzzles for word in (it.start, it.end, *it.solution)
    }
    used = index.by_length(normalized.values())
    frequencies = _typeable(index, index.lengths if "resize" in rules.moves else used)
    spellings = index.listed_spellings(frequencies)
    avoided = set(map(letters.word, rules.avoid))

    def shown(word: str) -> str:
        """The puzzle's own spelling, unless the word is now listed only in others."""
        listed = spellings.get(normalized[word], (word,))
        return word if word in listed else listed[0]

    respelled = {word for word in normalized if shown(word) != word}

    def is_playable(word: str) -> bool:
        return normalized[word] in frequencies and normalized[word] not in avoided

    def entry(puzzle: Puzzle) -> dict[str, Any]:
        words = puzzle.solution or (puzzle.start, puzzle.end)
        solution = () if puzzle.date in unfit else puzzle.solution
        optional = {
            "accepts": [shown(word) for word in words if not is_playable(word)],
            "authored": puzzle.authored,
            # A published day that cannot be played by its clues is played without them.
            "clued": clued and solution and all(it in clues for it in solution[1:]),
        }
        return {
            "start": shown(puzzle.start),
            "end": shown(puzzle.end),
            "steps": puzzle.steps,
            # A large site has no memory to spare for a copy of each solution.
            "solution": solution if respelled.isdisjoint(solution) else list(map(shown, solution)),
            "date": puzzle.date,
            **{key: value for key, value in optional.items() if value},
        }

    entries = [entry(puzzle) for puzzle in puzzles]
    in_solutions = {word for it in puzzles if it.date not in unfit for word in it.solution}
    playable = {normalized[word] for word in normalized if is_playable(word)}
    return {
        "dictionary": {
            "keep_case": letters.keep_case,
            "locale": letters.locale,
            "letters": letters.sequences,
            "fold": letters.fold,
        },
        "rules": {"moves": rules.moves, "avoid": sorted(avoided)},
        "puzzles": entries,
        "clues": sorted((shown(word), clues[word]) for word in in_solutions & clues.keys()),
        "words": _packed(_ranks(index, rules, playable, frequencies), spellings),
    }


def _typeable(index: Index, lengths: Iterable[int]) -> dict[str, float | None]:
    """Each word of the lengths that a player can come to, and its frequency."""
    frequencies: dict[str, float | None] = {}
    for length in index.lengths.keys() & lengths:
        listed = index.words_of_length(length)
        frequencies.update(zip(listed.words, listed.frequencies, strict=True))
    return frequencies


def _ranks(
    index: Index, rules: Rules, sources: set[str], frequencies: Mapping[str, float | None]
) -> dict[str, int]:
    """How good a hint each word makes, from 1 for the worst. A word of rank 0 is never hinted.

    A hint must be true of what a player may type, so it can use a word that the puzzles' rules
    leave out, such as one outside their tag. Those rank below all others. Hidden, offensive and
    avoided words get 0. So, to keep the site small, do words that no ladder joins to `sources`.
    """
    solver = for_players(Solver(index, Rules(moves=rules.moves, avoid=rules.avoid)))
    reached: set[str] = set()
    # A graph without resizing keeps to the length of its ends.
    for group in index.by_length(sources).values():
        places = (question.place(solver, word, "listed") for word in group)
        search = BreadthFirst(solver.graph(*places), group)
        while search.frontier:
            search.advance()
        reached |= search.seen
    hintable = solver.word_filter.allowed(index, reached)
    ruled = Solver(index, replace(rules, timeout=None))
    preferred = set(ruled.word_filter.allowed(index, hintable))
    merits = {word: (word in preferred, commonness(frequencies[word])) for word in hintable}
    rank_of = {merit: rank for rank, merit in enumerate(sorted(set(merits.values())), 1)}
    return {word: rank_of[merits[word]] if word in merits else 0 for word in frequencies}


def _packed(ranks: Mapping[str, int], spellings: Mapping[str, Sequence[str]]) -> dict[str, object]:
    """The sorted words with their ranks and spellings, front-coded to halve their size.

    Each is stored as how many characters it shares with the word before, and the rest of it.
    """
    words = sorted(ranks)
    shared = [_shared(before, word) for before, word in pairwise(["", *words])]
    listed = [spellings[word] for word in words]
    return {
        "shared": shared,
        "endings": [word[size:] for word, size in zip(words, shared, strict=True)],
        "ranks": [ranks[word] for word in words],
        "spellings": [(place, it[0]) for place, it in enumerate(listed) if it[0] != words[place]],
        "other_spellings": [(place, it[1:]) for place, it in enumerate(listed) if it[1:]],
    }


def _shared(before: str, word: str) -> int:
    return next((at for at, character in enumerate(before) if character != word[at]), len(before))

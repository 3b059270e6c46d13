"""A game as a folder of files, for any static host.

The site is `index.html` and the folder `ladderdb` beside it. Nothing else is written or removed.
"""

from __future__ import annotations

import html
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ladderdb._model.errors import InvalidInputError, StorageError
from ladderdb._model.messages import printable
from ladderdb._model.results import Puzzle
from ladderdb._output.files import replacing
from ladderdb._output.site_contents import site_contents
from ladderdb._search.index import Index

# By path, since importing `ladderdb.web` needs the extra `server`.
_STATIC = Path(__file__).parents[1] / "web" / "static"
_FILES = (
    "address.js",
    "calendar.js",
    "dom.js",
    "ending.js",
    "entry.js",
    "folding.js",
    "game.css",
    "game.js",
    "icon.svg",
    "ladder.css",
    "letters.js",
    "moves.js",
    "page.css",
    "panel.js",
    "saved.js",
    "site/archive.js",
    "site/contents.js",
    "site/hints.js",
    "site/judge.js",
    "site/main.js",
    "tiles.js",
    "wording.js",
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

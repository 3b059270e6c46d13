"""Reading the site that an export is about to replace: its puzzles, and the options it was given.

A site records its options under `made_with`. For one that does not, they are whatever in it differs
from the defaults.
"""

from __future__ import annotations

import gzip
import html
import json
import os
import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ladderdb._games.files.model import PuzzleFile, pair_of, parsed, without
from ladderdb._games.publishing.site import CONTENTS, NOTICES, PAGE, Options
from ladderdb._games.publishing.wording import chosen_wording, placeholders
from ladderdb._games.puzzles import Puzzle
from ladderdb._games.setting.request import Pair
from ladderdb._ingest.wordlists import notices
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted, option
from ladderdb._search.index import Index


class EarlierSite:
    """What stands in a folder. It is empty until `read` has found a site there."""

    def __init__(self) -> None:
        self._levels: list[Pair] = []
        self._has_clues = False
        self._folder = Path()
        self._contents: dict[str, Any] = {}

    def read(self, folder: str | os.PathLike[str]) -> PuzzleFile | None:
        """Its days, as a file of puzzles."""
        self._folder = Path(folder)
        if not os.path.isfile(path := self._folder / CONTENTS):
            return None
        try:
            contents = json.loads(gzip.decompress(path.read_bytes()), object_hook=_without_levels)
            made_with = contents.get("made_with", {})
            withheld = made_with.get("withheld", {})
            days = [
                {**it, "solution": withheld.get(it["date"], it["solution"])}
                for it in contents["puzzles"]
                if isinstance(it, dict)
            ]
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError):
            raise InvalidInputError(f"its {CONTENTS} is damaged.") from None
        self._levels = [it for it in contents.pop("puzzles") if isinstance(it, tuple)]
        self._has_clues = bool(contents.get("clues"))
        self._contents = {key: contents.get(key) for key in ("wording", "made_with")}
        file = parsed({**without(made_with, "options", "withheld"), "puzzles": days})
        # Players have seen each par, even where the site has no solution to go with it.
        return replace(file, checked=frozenset(it["date"] for it in days if it.get("steps")))

    def options(self, index: Index, file: PuzzleFile) -> Options:
        """What it was given, unless it is of another dictionary. `file` is being exported."""
        if not self._contents:
            return Options()
        if made_with := self._contents["made_with"]:
            is_same = made_with["dictionary"] == index.name
            return Options(**made_with["options"]) if is_same else Options()
        return self._unlike_the_defaults(index, file)

    def notes_on(self, index: Index, puzzles: Sequence[Puzzle], has_clues: bool) -> Iterator[str]:
        """What it has, and a site of these puzzles lacks."""
        normalize = cache(index.letters.normalize)
        gone = {(normalize(start), normalize(end)) for start, end in self._levels}
        gone.difference_update(pair_of(it, index.letters) for it in puzzles if not it.date)
        if gone:
            yield f"The site no longer has {counted(len(gone), 'level')} that it had."
        if self._has_clues and not has_clues:
            yield f"The site had clues, and now has none. {option('clues')} gives them again."

    def _unlike_the_defaults(self, index: Index, file: PuzzleFile) -> Options:
        shown: dict[str, Any] = self._contents["wording"] or chosen_wording("en")[0].for_game()
        usual = chosen_wording(shown["language"])[0]
        opening, _, texts = self._text_of(NOTICES).partition("\n\n")
        if opening != usual.filled(shown["game"]["notices_opening"], name=index.name):
            return Options()
        heading = re.search("<title>(.*)</title>", self._text_of(PAGE), re.DOTALL)
        title = heading and html.unescape(heading[1])
        options = Options(title=None if title in (shown["game"]["untitled"], file.title) else title)
        if not self._contents["wording"]:
            # A site without a wording is from before the other options.
            return options
        own_entries = {
            key: entry
            for key, entry in shown["game"].items()
            if entry != usual.game.get(key, entry)
            and placeholders(entry) <= {"count", *placeholders(usual.game[key])}
        }
        is_usual_language = shown["language"] == chosen_wording(index.language)[0].language
        own_notices = _before_ours(texts, index)
        return options._replace(
            language=None if is_usual_language else shown["language"],
            wording={"direction": shown["direction"], "game": own_entries} if own_entries else None,
            notices=[own_notices] if own_notices else None,
        )

    def _text_of(self, name: str) -> str:
        path = self._folder / name
        return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""


def _without_levels(value: dict[str, Any]) -> object:
    """Keep only the ends of an undated puzzle, of which a site may have 100,000."""
    is_level = "solution" in value and "start" in value and not value.get("date")
    return (sys.intern(value["start"]), sys.intern(value["end"])) if is_level else value


def _before_ours(texts: str, index: Index) -> str:
    """The publisher's own notices, which stand above those of the words' sources."""
    sources = (*index.notices(), notices.BUILTIN, *notices.WORDFREQ, *notices.SIMPLEMMA)
    for heading in notices.as_texts(dict.fromkeys(sources, "")):
        texts = texts.partition(heading)[0]
    return texts.strip()

"""The JSON form of the answers about puzzles, for the command line and for HTTP."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ladderdb._api.answers import Answer
from ladderdb._api.snapshot import Queries
from ladderdb._model.rules import Rules

if TYPE_CHECKING:
    from ladderdb._games.files.file import PuzzleFile


def puzzles(words: Queries, rules: Rules, seed: str | None, **wishes: Any) -> Answer:
    """The answer of `puzzle new`. `wishes` are the other arguments of `Dictionary.puzzles`.

    Without a seed, a random one is chosen and reported, so that the result can be repeated.
    """
    from ladderdb._games.files import file
    from ladderdb._games.setting import request as requests

    seed = requests.seed_text(seed, dated=wishes.get("date") is not None)
    found = words.puzzles(rules=rules, seed=seed, **wishes)
    # The start and the end are not recorded, so that a repair is free to choose others.
    recorded = {
        name: wishes[name] for name in ("length", "ends", "unique", "featuring") if name in wishes
    }
    settings = file.settings_of(requests.checked_request(1, seed, **recorded))
    unused = {"unused": found.unused} if "featuring" in settings else {}
    return file.document_of(words.name, found, **settings, **unused)


def worksheet(words: Queries, file: PuzzleFile) -> str:
    """The HTML for a file of puzzles that holds its own title and clues."""
    from ladderdb._games.publishing import export

    with words._reading() as index:
        return "".join(export.own_worksheet(index, file))

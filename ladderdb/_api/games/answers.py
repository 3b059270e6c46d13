"""The JSON form of the answers about puzzles, for the command line and for HTTP."""

from __future__ import annotations

from typing import Any

from ladderdb._api.games.puzzles import PuzzleQueries
from ladderdb._model.rules import Rules


def puzzles(
    words: PuzzleQueries,
    rules: Rules,
    seed: str | None,
    *,
    fingerprinted: bool = True,
    **wishes: Any,
) -> dict[str, Any]:
    """The answer of `puzzle new`. `wishes` are the other arguments of `Dictionary.puzzles`.

    Without a seed, a random one is chosen and reported, so that the result can be repeated. The
    fingerprint can be left out, since it takes a read of every word.
    """
    from ladderdb._games.files import model
    from ladderdb._games.judging.fingerprint import fingerprint
    from ladderdb._games.setting import request as requests

    seed = requests.seed_text(seed, dated=wishes.get("date") is not None)
    wishes["featuring"] = words._featured(
        wishes.get("featuring"), wishes.pop("featuring_file", None)
    )
    found = words.puzzles(rules=rules, seed=seed, **wishes)
    # The start and the end are not recorded, so that a repair is free to choose others.
    recorded = {
        name: wishes[name] for name in ("length", "ends", "unique", "featuring") if name in wishes
    }
    request = requests.checked_request(1, seed, **recorded)._replace(uniform=found._uniform)
    settings = model.settings_of(request)
    if request.featuring:
        settings["unused"] = found.unused
    if fingerprinted:
        with words._reading() as index:
            settings["fingerprint"] = fingerprint(index)
    return model.document_of(words.name, found, **settings)


def requested_worksheet(
    words: PuzzleQueries,
    body: bytes,
    *,
    most_puzzles: int,
    most_words: int,
    most_title: int,
    most_clue: int,
) -> str:
    """The HTML for the bytes of a file of puzzles that holds its own title and clues.

    The limits are on its puzzles, the words of a ladder, and the characters of a title and a clue.
    """
    from ladderdb._games.publishing import sheet_request

    file = sheet_request.read(body, most_puzzles, most_words, most_title, most_clue)
    with words._reading() as index:
        return sheet_request.drawn(index, file, words._now())


def dictionary_at(path: str) -> str | None:
    """The dictionary that is named by the file of puzzles or the site at a path."""
    from ladderdb._games.publishing import export

    return export.dictionary_at(path)

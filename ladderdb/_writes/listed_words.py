"""The words of an edit, where they come from word lists."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import TYPE_CHECKING

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.reports import Skipped
from ladderdb._store.store import Store

if TYPE_CHECKING:
    from ladderdb import _wordlists as wordlists


class ListedWords(dict[str, float | None]):
    """Words and their frequencies, which know their files so that the history can name them."""

    sources: Sequence[tuple[str, str | None]] = ()
    skips: Sequence[Skipped] = ()


def listed_words(
    store: Store, name: str, typed: Iterable[str], sources: Sequence[wordlists.Source]
) -> ListedWords:
    """Read the lists as a load would, under the dictionary's settings."""
    words = ListedWords(dict.fromkeys(typed))
    if not sources:
        return words
    from ladderdb import _wordlists as wordlists

    letters = Letters()
    if store.open(required=False):
        with store.transaction() as reader:
            if index := store.find(reader, name):
                letters = index.letters
    try:
        listed = wordlists.read(sources, wordlists.ReadOptions(), lambda declared: letters)
    except InvalidInputError as error:
        # Only the shell reads lists for an edit, so any advice is in its flags.
        if "--" not in str(error):
            raise
        raise InvalidInputError(
            f"{error} Only `load` has such flags: load the list into a dictionary of its own, and "
            "export that."
        ) from None
    for length in listed.lengths():
        spelled, frequencies = listed.take(length)
        words.update(zip(spelled, frequencies or repeat(None), strict=False))
    words.sources, words.skips = listed.origins, listed.skips
    return words

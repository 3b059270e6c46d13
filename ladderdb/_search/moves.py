"""What a move is, and the changes from a word that has no row to say them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ladderdb._search.index import Index


def move_between(a: Sequence[str], b: Sequence[str]) -> str | None:
    """Name the move from one word's letters to another's. No pair has two."""
    if len(a) == len(b):
        differences = sum(x != y for x, y in zip(a, b, strict=True))
        if differences == 1:
            return "change"
        return "anagram" if differences and sorted(a) == sorted(b) else None
    short, long = sorted((list(a), list(b)), key=len)
    at = next((i for i, letter in enumerate(short) if letter != long[i]), len(short))
    return "resize" if short[at:] == long[at + 1 :] else None


def around(letters: Sequence[str], width: int = 1) -> list[tuple[str, str]]:
    """The text before and after each letter, or with `width` 0, each gap between letters."""
    places = range(len(letters) + 1 - width)
    if isinstance(letters, str):
        return [(letters[:at], letters[at + width :]) for at in places]
    return [("".join(letters[:at]), "".join(letters[at + width :])) for at in places]


def changes(index: Index, length: int, word: str) -> list[str]:
    """The listed words one change from `word`, which need not be listed itself."""
    if not index.size(length):
        return []
    alphabet, split = index.lengths[length].alphabet, index.letters.split
    letters = split(word)
    candidates: Iterable[str]
    if length * len(alphabet) > index.size(length):
        candidates = index.only_words(length)
    else:
        tries = {a + letter + b for a, b in around(letters) for letter in alphabet}
        candidates = index.entries(length, tries)
    # One change leaves at least one half of the word as it was.
    head, tail = "".join(letters[: length // 2]), "".join(letters[length // 2 :])
    return [
        other
        for other in candidates
        if (other.startswith(head) or other.endswith(tail))
        and move_between(letters, split(other)) == "change"
    ]

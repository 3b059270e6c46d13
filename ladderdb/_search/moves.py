"""The moves that are not stored, found for a batch of words at a time.

Each is found by trying every string that a move could make, or by reading through the one
length it could land in, whichever is less work. An alphabet of thousands of letters makes
the second the cheaper.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ladderdb._search.index import Index

Found = Mapping[str, Sequence[str]]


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


def around(letters: Sequence[str], width: int = 1) -> Iterator[tuple[str, str]]:
    """The text before and after each letter, or with `width` 0, each gap between letters."""
    for at in range(len(letters) + 1 - width):
        before, after = letters[:at], letters[at + width :]
        if isinstance(before, str) and isinstance(after, str):
            yield before, after
        else:
            yield "".join(before), "".join(after)


def changes(index: Index, length: int, word: str) -> list[str]:
    """The listed words one change from `word`, which need not be listed itself."""
    if not index.size(length):
        return []
    alphabet, split = index.lengths[length].alphabet, index.letters.split
    letters = split(word)
    candidates: Iterable[str]
    if length * len(alphabet) > index.size(length):
        candidates = index.words_of_length(length).words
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


def resizes(index: Index, length: int, words: Collection[str]) -> Found:
    """The listed words one letter shorter or longer than each of `words`."""
    split = index.letters.split
    found = defaultdict[str, set[str]](set)
    for word, other in (*_shorter(index, length, words), *_longer(index, length, words)):
        # A new neighbour can form a sequence with a letter, and shift all the others.
        if not index.letters.sequences or move_between(split(word), split(other)):
            found[word].add(other)
    return {word: list(others) for word, others in found.items()}


def _shorter(index: Index, length: int, words: Collection[str]) -> Iterable[tuple[str, str]]:
    tries = [(word, a + b) for word in words for a, b in around(index.letters.split(word))]
    return _listed(index, length - 1, tries)


def _longer(index: Index, length: int, words: Collection[str]) -> Iterable[tuple[str, str]]:
    if not index.size(length + 1):
        return []
    alphabet, split = index.lengths[length + 1].alphabet, index.letters.split
    if len(words) * len(alphabet) > index.size(length + 1):
        wanted = set(words)
        return [
            (a + b, other)
            for other in index.words_of_length(length + 1).words
            for a, b in around(split(other))
            if a + b in wanted
        ]
    tries = [(w, a + new + b) for w in words for a, b in around(split(w), 0) for new in alphabet]
    return _listed(index, length + 1, tries)


def _listed(index: Index, length: int, tries: list[tuple[str, str]]) -> list[tuple[str, str]]:
    size = index.size(length)
    if not size:
        return []
    listed: Collection[str]
    if len(tries) * 4 > size:
        listed = index.remember(
            ("set", length), 130 * size, lambda: frozenset(index.words_of_length(length).words)
        )
    else:
        listed = index.entries(length, {other for _, other in tries})
    return [pair for pair in tries if pair[1] in listed]


def anagrams(index: Index, length: int, words: Collection[str]) -> Found:
    """The listed words with the same letters as each of `words`."""

    def key(word: str) -> str:
        return "\n".join(sorted(index.letters.split(word)))

    def group() -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for word in index.words_of_length(length).words:
            groups.setdefault(key(word), []).append(word)
        return groups

    groups = index.remember(("anagrams", length), 300 * index.size(length), group)
    return {word: groups.get(key(word), ()) for word in words}

"""The move `resize`, which is not stored, found for a batch of words at a time.

It is found by trying every string that it could make, or by reading through the longer length,
whichever is less work. An alphabet of thousands of letters makes the second the cheaper.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from ladderdb._search.batches import batched
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index
from ladderdb._search.links import Level
from ladderdb._search.moves import around, move_between

_TRIES_AT_ONCE = 100_000
# Looking up one string costs about as much as reading so many words of a whole length.
_WORDS_READ_PER_TRY = 6
_BYTES_PER_WORD = 130

# Words, each with the strings that it might be next to.
_Tries = list[tuple[str, list[str]]]


def resizes(index: Index, length: int, words: Collection[str], deadline: Deadline) -> Level:
    """The listed words one letter shorter or longer than each of `words`."""
    split = index.letters.split
    found = defaultdict[str, set[str]](set)
    for find in (_shorter, _longer):
        for word, other in find(index, length, list(words), deadline):
            # A new neighbour can form a sequence with a letter, and shift all the others.
            if not index.letters.sequences or move_between(split(word), split(other)):
                found[word].add(other)
    return {word: list(others) for word, others in found.items()}


def _shorter(
    index: Index, length: int, words: Sequence[str], deadline: Deadline
) -> Iterator[tuple[str, str]]:
    if not index.size(length - 1):
        return
    split = index.letters.split
    for batch in batched(words, _TRIES_AT_ONCE // length, deadline):
        tries = [(word, [a + b for a, b in around(split(word))]) for word in batch]
        yield from _listed(index, length - 1, tries, deadline)


def _longer(
    index: Index, length: int, words: Sequence[str], deadline: Deadline
) -> Iterator[tuple[str, str]]:
    size, split = index.size(length + 1), index.letters.split
    if not size:
        return
    alphabet = index.lengths[length + 1].alphabet
    if len(words) * len(alphabet) > 2 * size:
        wanted = set(words)
        for batch in batched(index.only_words(length + 1), _TRIES_AT_ONCE // length, deadline):
            for other in batch:
                for a, b in around(split(other)):
                    if a + b in wanted:
                        yield a + b, other
        return

    def insertions(word: str) -> list[str]:
        # Joining and splitting make the strings twice as fast as adding them up one by one.
        each_gap = [a + f"{b}\n{a}".join(alphabet) + b for a, b in around(split(word), 0)]
        return "\n".join(each_gap).split("\n")

    for batch in batched(words, _TRIES_AT_ONCE // (length * len(alphabet)) + 1, deadline):
        yield from _listed(index, length + 1, [(it, insertions(it)) for it in batch], deadline)


def _listed(index: Index, length: int, tries: _Tries, deadline: Deadline) -> list[tuple[str, str]]:
    """The length is read whole once as much has been spent on looking up strings in it."""
    size = index.size(length)
    spent = index.remember("tries", 1000, Counter[int])
    spent[length] += _WORDS_READ_PER_TRY * sum(len(strings) for _, strings in tries)
    if spent[length] > size:
        listed = index.remember(
            ("set", length),
            _BYTES_PER_WORD * size,
            lambda: frozenset(index.only_words(length)),
            deadline,
        )
    else:
        listed = frozenset(index.entries(length, {it for _, strings in tries for it in strings}))
    return [(word, other) for word, strings in tries for other in listed.intersection(strings)]

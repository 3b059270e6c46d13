"""Reading many words of an index at once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import compress

from ladderdb._search.deadline import Deadline
from ladderdb._search.index import ALONE, Index, WordsOfLength

# For a length of fewer words, importing NumPy takes longer than it saves.
LARGE_LENGTH = 50_000


def worth_hashing(index: Index, length: int) -> str | None:
    """The words of a large length, a line each, if each of their letters is one character."""
    if index.size(length) < LARGE_LENGTH:
        return None
    packed = index.packed_words(length)
    return packed if len(packed) + 1 == index.size(length) * (length + 1) else None


def batched(words: Sequence[str], size: int, deadline: Deadline) -> Iterator[Sequence[str]]:
    """So many words at a time, with a look at the clock before each batch."""
    for at in range(0, len(words), size):
        deadline.check()
        yield words[at : at + size]


def may_span(index: Index, length: int, steps: int) -> bool:
    """Whether the stored figures leave room for a ladder of so many changes."""
    known = index.lengths.get(length)
    return known is not None and not (known.figures and known.figures.largest_component <= steps)


def are_large(components: Sequence[int], steps: int) -> list[bool]:
    """For each word of a length, whether its component can hold a ladder of so many changes."""
    large = {c for c, size in Counter(components).items() if size > steps} - {ALONE}
    return [component in large for component in components]


def in_large_components(index: Index, length: int, steps: int) -> WordsOfLength:
    """The words whose component is large enough to hold a ladder of so many changes."""
    if steps <= 0:
        return index.words_of_length(length)
    if not may_span(index, length, steps):
        return WordsOfLength((), (), ())
    words, frequencies, components = index.words_of_length(length)
    kept = are_large(components, steps)
    return WordsOfLength(
        list(compress(words, kept)),
        list(compress(frequencies, kept)),
        list(compress(components, kept)),
    )


def frequencies(
    index: Index, words: Collection[str], length: int | None = None
) -> dict[str, float | None]:
    """The frequency of each listed word. If all have one `length`, giving it saves measuring."""
    groups = {length: words} if length else index.by_length(words)
    return {
        word: entry.frequency
        for each, group in groups.items()
        for word, entry in index.entries(each, group).items()
    }

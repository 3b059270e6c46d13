"""What a search may ask of a dictionary, whether that lies in SQL or in memory.

`Index` declares the reads, and the functions below it are common ways to combine them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from ladderdb._model import spellings
from ladderdb._model.letters import Letters
from ladderdb._search.bfs import ShortestDag
from ladderdb._search.deadline import Deadline
from ladderdb._search.rarity import Ranking

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
# Waits for some searches, and gives the ladder of each.
Awaited = Callable[[], list[tuple[str, ...] | None]]

# The component of a word that has no neighbours.
ALONE = 0


class Entry(NamedTuple):
    """What a listed word's row says.

    Words in different components have no ladder of changes between them. After a removal, words
    in the same one may have none either.
    """

    frequency: float | None
    component: int


class Length(NamedTuple):
    """What is known of one length: how many words it has, their letters and the graph's figures.

    `counts` holds the figures, such as `edges`. It is empty if an edit has outdated them.
    """

    words: int
    alphabet: Sequence[str]
    counts: Mapping[str, int]


class WordsOfLength(NamedTuple):
    """Every word of one length, in order, with what is known of each."""

    words: Sequence[str]
    frequencies: Sequence[float | None]
    components: Sequence[int]


class MemorySearch(Protocol):
    """A quicker way than `bfs` to the same ladders of changes, under one word filter.

    It reads nothing more from its index, and any thread may use it. It finds ladders only
    between two different listed words.
    """

    pairs_per_call: int

    def shortest(self, start: str, end: str) -> ShortestDag | None:
        """All the shortest ladders."""

    def best(self, start: str, end: str) -> tuple[str, ...] | None:
        """The shortest ladder with the commonest words."""

    def best_of_each(self, pairs: Sequence[tuple[str, str]], threads: Executor) -> Awaited:
        """Start `best` for at most `pairs_per_call` pairs, on one of `threads`."""


class Index(ABC):
    """One state of one dictionary. Each method that takes many words is one batched read."""

    name: str
    letters: Letters
    language: str | None
    lengths: Mapping[int, Length]
    has_frequencies: bool

    @abstractmethod
    def entries(self, length: int, words: Collection[str]) -> dict[str, Entry]:
        """Look up `words`, leaving out those that are not listed."""

    def entry(self, length: int, word: str) -> Entry | None:
        return self.entries(length, (word,)).get(word)

    @abstractmethod
    def links(
        self, length: int, words: Collection[str], floor: float | None
    ) -> dict[str, Sequence[str]]:
        """The words one change from each listed word of `words` whose frequency reaches `floor`.

        A word may be among its own links, and words may share theirs: see `links.py`.
        """

    def reads_ahead(self, length: int) -> bool:
        """Whether each read of this length waits for a server, so that `read_ahead` pays."""
        return False

    def read_ahead(  # noqa: B027
        self, length: int, words: Collection[str], *, neighbors: bool = False
    ) -> None:
        """Fetch the rows of `words`, and perhaps their neighbours', for the reads that follow."""

    @abstractmethod
    def words_of_length(self, length: int) -> WordsOfLength:
        """Read a whole length."""

    @abstractmethod
    def only_words(self, length: int) -> Sequence[str]:
        """The words of a length, in order. This is quicker than reading their whole rows."""

    def packed_words(self, length: int) -> str:
        """The words of a length as one text, a line each, in any order."""
        return "\n".join(self.only_words(length))

    def words_in_range(self, length: int, first: str, beyond: str) -> Sequence[str]:
        """The words from `first` up to but not including `beyond`, in order."""
        words = self.only_words(length)
        return words[bisect_left(words, first) : bisect_left(words, beyond)]

    @abstractmethod
    def hidden(self, length: int) -> frozenset[str]:
        """The hidden marks of one length. A mark may name a word that is not listed."""

    def unhidden(self) -> frozenset[str]:
        """The words that someone has unhidden by hand, whether or not they were hidden before."""
        return frozenset()

    @abstractmethod
    def notices(self) -> dict[str, str]:
        """The copyright notices that were stored with the words, by the name of their source."""

    @abstractmethod
    def tag_names(self) -> Sequence[str]:
        """The dictionary's tags, in order."""

    @abstractmethod
    def tagged(self, tag: str, length: int) -> frozenset[str]:
        """The words of one length that have a tag. Like a mark, a tag outlives its word."""

    def with_tag(self, tag: str, length: int, words: Collection[str]) -> set[str]:
        """Those of a few words that have a tag."""
        return set(words) & self.tagged(tag, length)

    @abstractmethod
    def packed_spellings(self, length: int, words: Collection[str]) -> dict[str, str]:
        """The spellings, as `spellings.py` packs them, of the words listed in another form."""

    def listed_spellings(self, words: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """Every spelling that each word was listed under, commonest first."""
        found: dict[str, tuple[str, ...]] = {word: (word,) for word in words}
        for word, packed in self._packed_spellings_of(found):
            found[word] = tuple(spellings.unpacked(word, None, packed))
        return found

    def _packed_spellings_of(self, words: Iterable[str]) -> Iterator[tuple[str, str]]:
        if self.letters.fold:
            for length, group in self.by_length(words).items():
                yield from self.packed_spellings(length, group).items()

    def spellings(self, words: Iterable[str]) -> dict[str, str]:
        """The spelling to show for each word. Searches know only the folded forms."""
        found = {word: word for word in words}
        for word, packed in self._packed_spellings_of(found):
            found[word] = spellings.shown(packed)
        return found

    def shown(self, words: Sequence[str]) -> list[str]:
        """The spellings to show for `words`, in the order given."""
        if not self.letters.fold:
            return list(words)
        return list(map(self.spellings(words).__getitem__, words))

    def by_length(self, words: Iterable[str]) -> dict[int, set[str]]:
        groups: dict[int, set[str]] = {}
        for word in words:
            groups.setdefault(len(self.letters.split(word)), set()).add(word)
        return groups

    @abstractmethod
    def ranking(self) -> Ranking:
        """How the whole dictionary's frequencies are spread."""

    @abstractmethod
    def remember(
        self, key: Hashable, size: int, build: Callable[[], T], wait: Deadline | None = None
    ) -> T:
        """The value cached under `key`, or else what `build` gives, which is about `size` bytes.

        It is kept while the dictionary is unchanged. For slow work, give `wait`: if another thread
        is building the same value, this one then waits for it, up to that deadline.
        """

    def size(self, length: int) -> int:
        return self.lengths[length].words if length in self.lengths else 0

    def total(self) -> int:
        return sum(known.words for known in self.lengths.values())

    def memory_search(self, length: int, word_filter: Any) -> MemorySearch | None:
        """An index that holds this length in arrays may offer a search under a `WordFilter`."""
        return None

    def stop_at(self, deadline: Deadline) -> None:  # noqa: B027
        """An index whose reads can take long gives them up when the time has run out."""

    def require(self, length: int | None) -> None:  # noqa: B027
        """An index that holds only some lengths refuses the others. `None` asks for all."""


# For a length of fewer words, importing NumPy takes longer than it saves.
LARGE_LENGTH = 50_000


def worth_hashing(index: Index, length: int) -> str | None:
    """A length's words, a line each, if `hashed_words.py` can and should handle them.

    That takes a large length in which each letter is one character.
    """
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
    return known is not None and known.counts.get("largest_component", steps + 1) > steps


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

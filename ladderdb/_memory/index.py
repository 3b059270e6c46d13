"""A dictionary held wholly in memory."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence

from ladderdb._memory.length_index import LengthIndex
from ladderdb._model.cache import Cache
from ladderdb._model.errors import InvalidInputError
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Entry, Index, MemorySearch, T, WordsOfLength
from ladderdb._search.rarity import Ranking
from ladderdb._search.word_filter import WordFilter


class MemoryIndex(Index):
    """A copy of another index, or of some of its lengths."""

    def __init__(self, source: Index, lengths: Collection[int] | None, memory: int) -> None:
        self.name = source.name
        self.letters = source.letters
        self.language = source.language
        self.has_frequencies = source.has_frequencies
        self.lengths = {
            length: known
            for length, known in source.lengths.items()
            if lengths is None or length in lengths
        }
        self._left_out = source.lengths.keys() - self.lengths.keys()
        self._ranking = source.ranking()
        self._hidden = {length: source.hidden(length) for length in self.lengths}
        self._in_memory = {length: LengthIndex(source, length) for length in self.lengths}
        self._tagged = {
            tag: {length: source.tagged(tag, length) for length in self.lengths}
            for tag in source.tag_names()
        }
        self._respelled: dict[str, str] = {}
        if self.letters.fold:
            for length in self.lengths:
                self._respelled.update(source.respelled(length, self.only_words(length)))
        self._cache = Cache(memory)

    def entries(self, length: int, words: Collection[str]) -> dict[str, Entry]:
        return self._in_memory[length].entries(words) if length in self._in_memory else {}

    def entry(self, length: int, word: str) -> Entry | None:
        return self._in_memory[length].entry(word) if length in self._in_memory else None

    def links(
        self, length: int, words: Collection[str], floor: float | None
    ) -> dict[str, Sequence[str]]:
        return self._in_memory[length].links(words, floor) if length in self._in_memory else {}

    def words_of_length(self, length: int) -> WordsOfLength:
        return (
            self._in_memory[length].words_of_length()
            if length in self._in_memory
            else WordsOfLength((), (), ())
        )

    def only_words(self, length: int) -> Sequence[str]:
        return self._in_memory[length].adjacency.words if length in self._in_memory else ()

    def hidden(self, length: int) -> frozenset[str]:
        return self._hidden.get(length, frozenset())

    def tag_names(self) -> Sequence[str]:
        return list(self._tagged)

    def tagged(self, tag: str, length: int) -> frozenset[str]:
        return self._tagged[tag].get(length, frozenset())

    def respelled(self, length: int, words: Collection[str]) -> dict[str, str]:
        return {word: self._respelled[word] for word in words if word in self._respelled}

    def ranking(self) -> Ranking:
        return self._ranking

    def remember(
        self, key: Hashable, size: int, build: Callable[[], T], wait: Deadline | None = None
    ) -> T:
        return self._cache.get(key, size, build, wait.check if wait else None)

    def memory_search(self, length: int, word_filter: WordFilter) -> MemorySearch | None:
        held = self._in_memory.get(length)
        return held.search(self, word_filter) if held else None

    def require(self, length: int | None) -> None:
        if self._left_out and (length is None or length in self._left_out):
            wanted = "every length" if length is None else f"words of {length} letters"
            raise InvalidInputError(
                f"This query needs {wanted}, and the snapshot holds only {sorted(self.lengths)}. "
                "Take one with more lengths."
            )

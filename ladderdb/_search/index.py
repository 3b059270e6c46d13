"""What a search may ask of a dictionary, whether that lies in SQL or in memory."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ladderdb._model.letters import Letters
from ladderdb._model.on_demand import OnDemand
from ladderdb._search.deadline import Deadline
from ladderdb._search.rarity import Ranking
from ladderdb._search.shortest_dag import ShortestDag

if TYPE_CHECKING:
    from ladderdb._model import results
else:
    results = OnDemand("ladderdb._model.results")

T = TypeVar("T")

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
    """The words of one length. `counts` lacks the figures that an edit has outdated."""

    words: int
    alphabet: Sequence[str]
    counts: Mapping[str, int]

    @property
    def figures(self) -> results.Figures | None:
        return results.Figures(words=self.words, **self.counts) if self.counts else None


class WordsOfLength(NamedTuple):
    """Every word of one length, in order, with what is known of each."""

    words: Sequence[str]
    frequencies: Sequence[float | None]
    components: Sequence[int]


# A quicker way than `bfs` to the same ladders of changes between two listed words. It takes the
# two words and the `WordFilter`.
MemorySearch = Callable[[str, str, Any], ShortestDag | None]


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

    @abstractmethod
    def links(
        self, length: int, words: Collection[str], floor: float | None
    ) -> dict[str, Sequence[str]]:
        """The words one change from each listed word of `words` whose frequency reaches `floor`.

        A word may be among its own links.
        """

    @abstractmethod
    def words_of_length(self, length: int) -> WordsOfLength:
        """Read a whole length."""

    @abstractmethod
    def hidden(self, length: int) -> frozenset[str]:
        """The hidden marks of one length. A mark may name a word that is not listed."""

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
    def respelled(self, length: int, words: Collection[str]) -> dict[str, str]:
        """The spelling to show for those of `words` that were listed in another form."""

    def spellings(self, words: Iterable[str]) -> dict[str, str]:
        """The spelling to show for each word. Searches know only the folded forms."""
        found = {word: word for word in words}
        if self.letters.fold:
            for length, group in self.by_length(found).items():
                found.update(self.respelled(length, group))
        return found

    def shown(self, words: Sequence[str]) -> list[str]:
        """The same, as a list in the order given."""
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
    def remember(self, key: Hashable, size: int, build: Callable[[], T]) -> T:
        """Keep what `build` gives, of about `size` bytes, while the dictionary is unchanged."""

    def size(self, length: int) -> int:
        return self.lengths[length].words if length in self.lengths else 0

    def total(self) -> int:
        return sum(known.words for known in self.lengths.values())

    def memory_search(self, length: int) -> MemorySearch | None:
        """An index that holds this length in arrays offers its own search."""
        return None

    def stop_at(self, deadline: Deadline) -> None:  # noqa: B027
        """An index whose reads can take long gives them up when the time has run out."""

    def require(self, length: int | None) -> None:  # noqa: B027
        """An index that holds only some lengths refuses the others. `None` asks for all."""

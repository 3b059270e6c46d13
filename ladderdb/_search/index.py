"""What a search may ask of a dictionary, whether that lies in SQL or in memory."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from ladderdb._model.letters import Letters
from ladderdb._search.rarity import Ranking
from ladderdb._search.shortest_dag import ShortestDag

if TYPE_CHECKING:
    from ladderdb._model.results import Figures

T = TypeVar("T")

# The component of a word that has no neighbours.
ALONE = 0

# A listed word's frequency and component. Words in different components have no ladder of
# changes between them. After a removal, words in the same one may have none either.
Entry = tuple[float | None, int]


class Length(NamedTuple):
    """The words of one length. `counts` lacks the figures that an edit has outdated."""

    words: int
    alphabet: Sequence[str]
    counts: Mapping[str, int]

    @property
    def figures(self) -> Figures | None:
        from ladderdb._model.results import Figures

        return Figures(words=self.words, **self.counts) if self.counts else None


class WordsOfLength(NamedTuple):
    """Every word of one length, in order, with what is known of each."""

    words: Sequence[str]
    frequencies: Sequence[float | None]
    components: Sequence[int]


class MemorySearch(Protocol):
    """A quicker way than `bfs` to the same ladders of changes between two listed words."""

    def __call__(
        self, start: str, end: str, avoid: Collection[str], floor: float | None, hidden_too: bool
    ) -> ShortestDag | None: ...


class Index(ABC):
    """One state of one dictionary. Each method that takes many words is one batched read."""

    name: str
    letters: Letters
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

    def require(self, length: int | None) -> None:  # noqa: B027
        """An index that holds only some lengths refuses the others. `None` asks for all."""

"""The cheapest ladder, where steps differ in cost."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import filterfalse, islice
from typing import NamedTuple, Protocol

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._search.bfs import Graph
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index, frequencies
from ladderdb._search.links import Group, groups_of, reached
from ladderdb._search.word_filter import require_frequencies

# The rarest word costs as much as this many of the commonest.
RAREST_COST = 100
# No more words are read at once, which bounds both memory and the time between looks at the clock.
_BATCH = 10_000


class Costs(Protocol):
    # Whether a step costs the same from any word, so that the first way into a group is the best.
    by_landing: bool

    def prepare(self, words: Collection[str]) -> None:
        """Read, in one batch, whatever pricing a step onto these words will need."""

    def step(self, word: str, after: str) -> int | None:
        """What a step costs, or `None` if it cannot be taken."""


class RarityCosts:
    """A step costs by the rarity of the word it lands on. The last step costs 1."""

    by_landing = True

    def __init__(self, index: Index, end: str) -> None:
        require_frequencies(index, option("cost", "rarity"))
        self._index = index
        self._rarity = index.ranking().rarity
        self._prices = {end: 1}

    def prepare(self, words: Collection[str]) -> None:
        new = [word for word in words if word not in self._prices]
        for at in range(0, len(new), _BATCH):
            batch = new[at : at + _BATCH]
            listed = frequencies(self._index, batch)
            # Key by the search's own strings, so that the copies read from the rows can be freed.
            for word in filter(listed.__contains__, batch):
                self._prices[word] = round(RAREST_COST ** self._rarity(listed[word]))

    def step(self, word: str, after: str) -> int | None:
        return self._prices.get(after)


class AlphabetCosts:
    """A change costs the distance between its two letters in the alphabet."""

    by_landing = False

    def __init__(self, split: Callable[[str], Sequence[str]], start: str, end: str) -> None:
        self._split = split
        for a, b in zip(split(start), split(end), strict=False):
            if a != b and _distance(a, b) is None:
                raise outside_the_alphabet(f"{quoted(a)} would have to become {quoted(b)}")

    def prepare(self, words: Collection[str]) -> None:
        pass

    def step(self, word: str, after: str) -> int | None:
        for a, b in zip(self._split(word), self._split(after), strict=True):
            if a != b:
                return _distance(a, b)
        return None


def outside_the_alphabet(why: str) -> InvalidInputError:
    return InvalidInputError(
        f"{option('cost', 'alphabet')} covers changes between a to z only, and {why}. "
        f"Use {option('cost', 'steps')} or {option('cost', 'rarity')}."
    )


def _distance(a: str, b: str) -> int | None:
    if len(a) == len(b) == 1 and "a" <= a <= "z" and "a" <= b <= "z":
        return abs(ord(a) - ord(b))
    return None


class _Way(NamedTuple):
    """A ladder from the start to `word`. They sort by cost, then by steps, then in order."""

    cost: int
    steps: int
    before: tuple[str, ...]
    word: str


def cheapest_ladder(
    graph: Graph, costs: Costs, start: str, end: str, max_steps: int | None, deadline: Deadline
) -> tuple[int, tuple[str, ...]] | None:
    """Dijkstra's search. Of the cheapest ladders it gives the shortest, then the first in order.

    Under `max_steps` a word is taken up again when a dearer ladder reaches it in fewer steps.
    """
    queued = {start: _Way(0, 0, (), start)}
    heap = [queued[start]]
    fewest_steps: dict[str | Group, int] = {}
    neighbors: dict[str, Sequence[str]] = {}
    # In the order that they were queued, which is roughly the order that they are needed in.
    unread = {start: None}

    def beaten(taken: str | Group, steps: int) -> bool:
        return taken in fewest_steps and (max_steps is None or fewest_steps[taken] <= steps)

    def onward(links: Sequence[str], steps: int) -> Iterator[str]:
        """The words that a step might reach in a better way than before."""
        for group in groups_of(links):
            if costs.by_landing and isinstance(group, Group):
                if beaten(group, steps):
                    continue
                fewest_steps[group] = steps
            if max_steps is None:
                yield from filterfalse(fewest_steps.__contains__, group)
            else:
                yield from (after for after in group if fewest_steps.get(after, steps + 1) > steps)

    while heap:
        deadline.check()
        cost, steps, before, word = heapq.heappop(heap)
        words = (*before, word)
        if word == end:
            return cost, words
        if beaten(word, steps) or steps == max_steps:
            continue
        fewest_steps[word] = steps
        if word not in neighbors:
            # Other words in the queue are read with this one, not each in its turn.
            batch = {word, *islice(unread, _BATCH)}
            level = graph.expand(batch)
            costs.prepare(reached(level.values()))
            for waiting in batch:
                neighbors[waiting] = level.get(waiting, ())
                unread.pop(waiting, None)
        links = neighbors[word]
        if max_steps is None or word not in queued or queued[word].steps >= steps:
            # This word will not be expanded again, so free its links.
            del neighbors[word]
            queued.pop(word, None)
        steps += 1
        for after in onward(links, steps):
            if (price := costs.step(word, after)) is None:
                continue
            way, known = (cost + price, steps, words, after), queued.get(after)
            if known is None and after not in neighbors:
                unread[after] = None
            if known is None or way < known or (max_steps is not None and steps < known.steps):
                queued[after] = _Way(*way)
                heapq.heappush(heap, queued[after])
    return None

"""The cheapest ladder, where steps differ in cost."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._search.batches import frequencies
from ladderdb._search.bfs import Graph
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index
from ladderdb._search.word_filter import require_frequencies

# The rarest word costs as much as this many of the commonest.
RAREST_COST = 100


class Costs(Protocol):
    def prepare(self, words: Collection[str]) -> None:
        """Read, in one batch, whatever pricing a step onto these words will need."""

    def step(self, word: str, after: str) -> int | None:
        """What a step costs, or `None` if it cannot be taken."""


class RarityCosts:
    """A step costs by the rarity of the word it lands on. The last step costs 1."""

    def __init__(self, index: Index, end: str) -> None:
        require_frequencies(index, option("cost", "rarity"))
        self._index = index
        self._rarity = index.ranking().rarity
        self._prices = {end: 1}

    def prepare(self, words: Collection[str]) -> None:
        new = [word for word in words if word not in self._prices]
        for word, frequency in frequencies(self._index, new).items():
            self._prices[word] = round(RAREST_COST ** self._rarity(frequency))

    def step(self, word: str, after: str) -> int | None:
        return self._prices.get(after)


class AlphabetCosts:
    """A change costs the distance between its two letters in the alphabet."""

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


def cheapest_ladder(
    graph: Graph, costs: Costs, start: str, end: str, max_steps: int | None, deadline: Deadline
) -> tuple[int, tuple[str, ...]] | None:
    """Dijkstra's search. Of the cheapest ladders it gives the shortest, then the first in order.

    Under `max_steps` a word is taken up again when a dearer ladder reaches it in fewer steps.
    """
    heap: list[tuple[int, int, tuple[str, ...]]] = [(0, 0, (start,))]
    fewest_steps: dict[str, int] = {}
    neighbors: dict[str, Sequence[str] | None] = {}
    unread = {start}

    def beaten(word: str, steps: int) -> bool:
        return word in fewest_steps and (max_steps is None or fewest_steps[word] <= steps)

    while heap:
        deadline.check()
        cost, steps, words = heapq.heappop(heap)
        word = words[-1]
        if word == end:
            return cost, words
        if beaten(word, steps) or steps == max_steps:
            continue
        fewest_steps[word] = steps
        if word in unread:
            # Every word in the queue is read with this one, not each in its turn.
            level = graph.expand(unread)
            neighbors.update({waiting: level.get(waiting) for waiting in unread})
            costs.prepare(set[str]().union(*level.values()))
            unread = set()
        for after in neighbors[word] or ():
            if not beaten(after, steps + 1) and (price := costs.step(word, after)) is not None:
                heapq.heappush(heap, (cost + price, steps + 1, (*words, after)))
                if after not in neighbors:
                    unread.add(after)
    return None

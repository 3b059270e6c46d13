"""Ladders of exactly so many steps, with no word twice.

This is as hard as finding a longest path, so it is a depth-first search that prunes what it can.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ladderdb._search.bfs import Graph, words_between
from ladderdb._search.deadline import Deadline
from ladderdb._search.links import in_order, reached
from ladderdb._search.ruled_graph import CachedGraph


class ExactLadders:
    """Iterates over the ladders of `steps` steps. It reads the graph once, when it is made."""

    def __init__(self, graph: Graph, start: str, end: str, steps: int, deadline: Deadline) -> None:
        self._start, self._end, self._steps, self._deadline = start, end, steps, deadline
        # Where the searches from the two ends overlap, they share what was read.
        self._neighbors = words_between(CachedGraph(graph, deadline), start, end, steps)
        self._fewest = self._fewest_steps(())

    def words(self) -> list[str]:
        """Every word that a ladder might stand on."""
        return list(self._neighbors)

    def _fewest_steps(self, used: Collection[str]) -> tuple[dict[str, int], dict[str, int]]:
        """The fewest steps from each word to the end, in an even number and in an odd one."""
        fewest: tuple[dict[str, int], dict[str, int]] = ({self._end: 0}, {})
        neighbors, closed = self._neighbors, {self._end, *used}
        frontier, steps = [self._end], 0
        while frontier:
            self._deadline.check()
            steps += 1
            known = fewest[steps % 2]
            frontier = [
                word
                for word in reached([neighbors[word] for word in frontier])
                if word not in known and word in neighbors and word not in closed
            ]
            known.update(dict.fromkeys(frontier, steps))
        return fewest

    def _hopeless(self, words: list[str]) -> bool:
        """Whether these first words have cut off the end, or left too few words to reach it."""
        left = self._steps - len(words)
        even, odd = fewest = self._fewest_steps(words)
        return len(even.keys() | odd.keys()) <= left or all(
            fewest[left % 2].get(word, left + 1) > left for word in self._neighbors[words[-1]]
        )

    def _hopeful_part(self, words: list[str]) -> int:
        """How many of the first `words` can still lead to a ladder.

        Bisection finds it, since a beginning that is hopeless stays so whatever follows it.
        """
        low, high = 0, len(words)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (low, middle - 1) if self._hopeless(words[:middle]) else (middle, high)
        return low

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """Every such ladder, lazily, in order."""
        words: list[str] = []
        used: set[str] = set()
        choices = [iter([self._start])]
        fruitless = 0
        while choices:
            self._deadline.check()
            left = self._steps - len(words)
            fewest = self._fewest[left % 2]
            word = next(
                (w for w in choices[-1] if w not in used and fewest.get(w, left + 1) <= left), None
            )
            if word == self._end:
                if left == 0:
                    fruitless = 0
                    yield (*words, word)
            elif word is not None:
                words.append(word)
                used.add(word)
                choices.append(in_order(self._neighbors[word]))
            else:
                keep = len(words) - 1
                fruitless += 1
                # Testing for a hopeless beginning costs a pass over the graph, so do it only after
                # as many dead ends as there are words.
                if fruitless > len(self._neighbors) and words:
                    keep, fruitless = self._hopeful_part(words[:-1]), 0
                used.difference_update(words[keep:])
                del words[keep:], choices[keep + 1 :]

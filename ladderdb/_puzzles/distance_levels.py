"""What lies at each distance from one word, read only as far as it is asked for."""

from __future__ import annotations

from collections.abc import Callable

from ladderdb._puzzles.quality import Vocabulary
from ladderdb._search.bfs import Graph, Level, levels_from


class DistanceLevels:
    """`levels` is over every word a player may type. At each of its distances:

    `solvable` holds the words with a shortest ladder through allowed words only, and `easy`
    those with one through familiar words only.
    """

    def __init__(
        self, graph: Graph, word: str, words: Vocabulary, on_level: Callable[[Level], None]
    ) -> None:
        self._unread = levels_from(graph, word)
        self._words = words
        self._on_level = on_level
        self.levels = [next(self._unread)]
        self.solvable, self.easy, self._single = [{word}], [{word}], [{word}]

    def reaches(self, steps: int) -> bool:
        """Read up to this distance, and say whether any word lies so far off."""
        while len(self.levels) <= steps and (level := next(self._unread, None)):
            self._on_level(level)
            last = self.levels[-1]
            for found, inner in (
                (self.solvable, self._words.allowed),
                (self.easy, self._words.familiar),
            ):
                usable = found[-1] if len(found) == 1 else found[-1] & inner
                found.append(level.keys() & set[str]().union(*map(last.__getitem__, usable)))
            self.levels.append(level)
        return steps < len(self.levels)

    def single(self, steps: int) -> set[str]:
        """The words at a distance already read that have exactly one shortest ladder."""
        for at in range(len(self._single), steps + 1):
            before, known = self.levels[at - 1].keys(), self._single[-1]
            parents = ((word, before & links) for word, links in self.levels[at].items())
            self._single.append({word for word, its in parents if len(its) == 1 and its <= known})
        return self._single[steps]

"""All the shortest ladders between two words, held as one graph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ladderdb._search.links import Level, per_group, reached


class ShortestDag:
    """`following` maps each word but the end to the words that may come next, in order.

    Every path from the start reaches the end in `steps` moves, so nothing here meets a dead
    end, and the work depends on the number of words, not of ladders.
    """

    def __init__(self, start: str, end: str, steps: int, following: Level) -> None:
        self.start = start
        self.end = end
        self.steps = steps
        self.following = following

    def levels(self) -> list[list[str]]:
        """The words at each step, in order."""
        levels = [[self.start]]
        for _ in range(self.steps):
            levels.append(sorted(reached([self.following[word] for word in levels[-1]])))
        return levels

    def count(self) -> int:
        ways = {self.end: 1}
        ways_by = per_group(lambda group: sum(map(ways.__getitem__, group)))
        for level in reversed(self.levels()[:-1]):
            for word in level:
                ways[word] = sum(ways_by(self.following[word]))
        return ways[self.start]

    def first(self) -> tuple[str, ...]:
        words = [self.start]
        for _ in range(self.steps):
            words.append(next(iter(self.following[words[-1]])))
        return tuple(words)

    def commonest(self, commonness: Mapping[str, float]) -> tuple[str, ...]:
        """The ladder whose rarest inner word is commonest, then its next rarest, and so on.

        Adding the same word to two ladders keeps their rank, so the best ladder from a word
        goes on as the best ladder from its next word. Of equals, `max` keeps the first in order.
        """
        rarest_first: dict[str, list[float]] = {self.end: []}
        chosen: dict[str, Sequence[str]] = {}
        rank = rarest_first.__getitem__
        best_by = per_group(lambda group: max(group, key=rank))
        for level in reversed(self.levels()[:-1]):
            for word in level:
                bests = best_by(self.following[word])
                best = max(sorted(bests), key=rank) if len(bests) > 1 else bests[0]
                chosen[word] = [best]
                rarest_first[word] = sorted([*rarest_first[best], commonness.get(word, 0.0)])
        return ShortestDag(self.start, self.end, self.steps, chosen).first()

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """Every ladder, lazily, in order."""
        words: list[str] = []
        choices = [iter([self.start])]
        while choices:
            word = next(choices[-1], None)
            if word is None:
                choices.pop()
                del words[-1:]
            elif word == self.end:
                yield (*words, word)
            else:
                words.append(word)
                choices.append(iter(self.following[word]))

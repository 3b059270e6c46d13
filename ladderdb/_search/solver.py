"""The searches between two checked words. Each gives nothing if there is no ladder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._model.results import Ladder
from ladderdb._model.rules import CHANGE_ONLY, Rules
from ladderdb._search import bfs
from ladderdb._search.bfs import ShortestDag
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import ALONE, Index, MemorySearch, frequencies
from ladderdb._search.moves import move_between
from ladderdb._search.rarity import commonness
from ladderdb._search.ruled_graph import End, RuledGraph
from ladderdb._search.word_filter import WordFilter


class Solver:
    """Searches one dictionary under one set of rules. Its time limit runs from when it is made."""

    def __init__(
        self,
        index: Index,
        rules: Rules,
        deadline: Deadline | None = None,
        also_hidden: frozenset[str] = frozenset(),
    ) -> None:
        self.index = index
        self.rules = rules
        self.deadline = deadline or Deadline(rules.timeout)
        index.stop_at(self.deadline)
        self._spellings: dict[str, str] = {}
        self.word_filter = WordFilter.of(index, rules, also_hidden)
        if "resize" in rules.moves:
            index.require(None)

    def under(self, rules: Rules) -> Solver:
        """The same dictionary and clock, with other rules."""
        return Solver(self.index, rules, self.deadline, self.word_filter.also_hidden)

    def graph(self, *ends: End) -> RuledGraph:
        return RuledGraph(self.index, self.rules.moves, self.word_filter, ends, self.deadline)

    def shortest(self, start: End, end: End) -> ShortestDag | None:
        """All the shortest ladders, if there are any."""
        self.deadline.check()
        if self._plainly_apart(start, end):
            return None
        if search := self._memory_search(start, end):
            found = search.shortest(start.word, end.word)
            return found if found and self.allows(found.steps) else None
        return self._through_links(start, end)

    def _through_links(self, start: End, end: End) -> ShortestDag | None:
        graph, read_ahead = self.graph(start, end), None
        if self.rules.moves == CHANGE_ONLY and self.index.reads_ahead(start.length):
            read_ahead = graph.read_ahead
        return bfs.shortest_ladders(graph, start.word, end.word, self.rules.max_steps, read_ahead)

    def _memory_search(self, start: End, end: End) -> MemorySearch | None:
        if start.entry and end.entry and start.word != end.word and self.rules.moves == CHANGE_ONLY:
            return self.index.memory_search(start.length, self.word_filter)
        return None

    def allows(self, steps: int) -> bool:
        return self.rules.max_steps is None or steps <= self.rules.max_steps

    def _plainly_apart(self, start: End, end: End) -> bool:
        """Whether the ends' own rows show that no search is needed."""
        if start.length != end.length:
            return "resize" not in self.rules.moves
        if start.entry and end.entry and start != end and self.rules.moves == CHANGE_ONLY:
            return start.entry.component != end.entry.component or start.entry.component == ALONE
        return False

    def best_of(self, ladders: ShortestDag, length: int | None) -> tuple[str, ...]:
        """The shortest ladder with the commonest words."""
        if not self.index.has_frequencies or len(ladders.following) == ladders.steps:
            return ladders.first()
        inner = frequencies(self.index, ladders.following.keys() - {ladders.start}, length)
        return ladders.commonest({word: commonness(f) for word, f in inner.items()})

    def best(self, start: End, end: End) -> tuple[str, ...] | None:
        """The words of the ladder that `solve` gives, if there is one."""
        self.deadline.check()
        if self._plainly_apart(start, end):
            return None
        if search := self._memory_search(start, end):
            words = search.best(start.word, end.word)
            return words if words and self.allows(len(words) - 1) else None
        ladders = self._through_links(start, end)
        length = None if "resize" in self.rules.moves else start.length
        return None if ladders is None else self.best_of(ladders, length)

    def cheapest(self, start: End, end: End, cost: str) -> Ladder | None:
        """The ladder of least `cost`, if there is one."""
        from ladderdb._search import weighted

        costs: weighted.Costs
        if cost == "rarity":
            costs = weighted.RarityCosts(self.index, end.word)
        elif self.rules.moves == CHANGE_ONLY:
            costs = weighted.AlphabetCosts(self.index.letters.split, start.word, end.word)
        else:
            raise InvalidInputError(
                f"{option('cost', 'alphabet')} covers changes only. Leave out {option('moves')}."
            )
        # If there is no ladder, the two-ended search finds that out far sooner than Dijkstra's.
        if self.shortest(start, end) is None:
            return None
        found = weighted.cheapest_ladder(
            self.graph(start, end), costs, start.word, end.word, self.rules.max_steps, self.deadline
        )
        if found is None:
            raise weighted.outside_the_alphabet("every such ladder changes another letter")
        total, words = found
        return replace(self.ladder(words, start, end), cost=total)

    def exactly(self, start: End, end: End, steps: int) -> Iterator[tuple[str, ...]]:
        """The ladders of exactly `steps` steps. Iterating reads nothing more."""
        from ladderdb._search import exact

        ladders = self.shortest(start, end)
        if ladders is None or ladders.steps > steps or not self.allows(steps):
            return iter(())
        if ladders.steps == steps:
            return self.every(ladders)
        if start == end:
            return iter(())
        graph = self.graph(start, end)
        found = exact.ExactLadders(graph, start.word, end.word, steps, self.deadline)
        self.shown(found.words())
        return iter(found)

    def every(self, ladders: ShortestDag) -> Iterator[tuple[str, ...]]:
        """The ladders in a graph. Their spellings are read now, so iterating needs no database."""
        self.shown([*ladders.following, ladders.end])
        return iter(ladders)

    def shown(self, words: Sequence[str]) -> tuple[str, ...]:
        """Words as answers spell them. Each spelling is read once."""
        if not self.index.letters.fold:
            return tuple(words)
        self._spellings.update(self.index.spellings(set(words) - self._spellings.keys()))
        return tuple(map(self._spellings.__getitem__, words))

    def ladder(self, words: tuple[str, ...], start: End, end: End) -> Ladder:
        if self.rules.moves == CHANGE_ONLY:
            moves = ("change",) * (len(words) - 1)
        else:
            letters = map(self.index.letters.split, words)
            moves = tuple(str(move_between(a, b)) for a, b in pairwise(letters))
        unlisted: tuple[str, ...] = ()
        if not (start.entry and end.entry):
            unlisted = tuple(dict.fromkeys(e.word for e in (start, end) if not e.entry))
        return Ladder(words=self.shown(words), moves=moves, cost=len(moves), unlisted=unlisted)

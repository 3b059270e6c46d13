"""The queries about ladders and words, which a `Dictionary` and a `Snapshot` share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice, repeat
from operator import length_hint

from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError, LadderDBError, StorageError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import log
from ladderdb._model.results import Ladder, LadderGraph, Word
from ladderdb._model.rules import COSTS, Cost, Rules, checked_rules
from ladderdb._search import lookup, question
from ladderdb._search.index import Index
from ladderdb._search.no_ladder import why_not
from ladderdb._search.solver import Solver


class Queryable(ABC):
    """What every query needs of a `Dictionary` or a `Snapshot`."""

    name: str

    @abstractmethod
    def _reading(self, expected: int | None = None) -> AbstractContextManager[Index]:
        """An index that shows one state of the dictionary, however many reads are made of it.

        `expected` is about how many searches are to come, which may be worth a copy in memory.
        """

    def _refuse_own_file(self, file: object) -> None:  # noqa: B027
        """Keep a database's own file from being read or written as anything else."""

    def _note(self, sentence: str) -> None:
        """Tell the user something that is not part of the answer."""
        log(sentence)


# Fewer pairs than this are not worth handing to other threads.
_FEW_PAIRS = 100
_NO_STOPS = ()


class Ladders(Iterator[Ladder]):
    """The ladders of `solve_all`, made one at a time.

    For shortest ladders, `steps` is `None` and `count` 0 if there are none. With `steps=`,
    `count` is always `None`, since only going through those ladders can tell.
    """

    __slots__ = ("_ladders", "count", "end", "start", "steps")

    def __init__(
        self, start: str, end: str, steps: int | None, count: int | None, ladders: Iterator[Ladder]
    ) -> None:
        self.start = start
        self.end = end
        self.steps = steps
        self.count = count
        self._ladders = ladders

    def __next__(self) -> Ladder:
        return next(self._ladders)


class LadderQueries(Queryable):
    def solve(
        self,
        start: str,
        end: str,
        *,
        rules: Rules | None = None,
        via: Iterable[str] = _NO_STOPS,
        cost: Cost = "steps",
        steps: int | None = None,
    ) -> Ladder:
        """Find a shortest ladder: the one with the commonest words, then the first in order.

        Args:
            via: Words to pass through, in this order. Each leg is shortest.
            cost: `rarity` takes a longer ladder for commoner words; `alphabet` charges each
                change the distance between its two letters.
            steps: Exactly so many steps, with no word twice. Gives the first in order.

        `via`, `cost` and `steps` exclude one another.

        Raises:
            UnknownWordError: A word that the rules require is not listed.
            NoLadderError: There is none; its `reason` says why.
        """
        plain = via is _NO_STOPS and cost == "steps" and steps is None
        if plain and (ladder := self._solve_quickly(start, end, checked_rules(rules))):
            return ladder
        stops = validation.in_order("via", via)
        validation.choice("cost", cost, COSTS)
        steps = validation.optional_whole_number("steps", steps, 0)
        if [bool(stops), cost != "steps", steps is not None].count(True) > 1:
            raise InvalidInputError(
                f"{option('via')}, {option('cost')} and {option('steps')} exclude one another. "
                "Give only one."
            )
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            return question.solve(solver, start, end, via=stops, cost=cost, steps=steps)

    def _solve_quickly(self, start: str, end: str, rules: Rules) -> Ladder | None:
        """The answer, where there is a quicker way to it than a `Solver`. A snapshot has one."""
        return None

    def solve_all(
        self, start: str, end: str, *, rules: Rules | None = None, steps: int | None = None
    ) -> Ladders:
        """Every shortest ladder, or with `steps` every ladder of so many, lazily and in order.

        The database is read before this returns. A `timeout` runs on while you iterate.
        """
        return self._solve_all(start, end, rules, steps, explain=False)

    def _solve_all(
        self, start: str, end: str, rules: Rules | None, steps: int | None, *, explain: bool
    ) -> Ladders:
        """With `explain`, having no ladder raises the error that says why."""
        steps = validation.optional_whole_number("steps", steps, 0)
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            first, last = question.ends(solver, start, end)
            every: Iterator[tuple[str, ...]]
            if steps is None:
                shortest = solver.shortest(first, last)
                every = solver.every(shortest) if shortest else iter(())
                count = shortest.count() if shortest else 0
            else:
                shortest, every, count = None, solver.exactly(first, last, steps), None
            ends = solver.shown([first.word, last.word])
            ahead = [next(every, ())] if explain else []
            if ahead == [()]:
                raise why_not(solver, first, last, steps)

        def ladders() -> Iterator[Ladder]:
            for source in (ahead, every):
                for words in source:
                    solver.deadline.check()
                    yield solver.ladder(words, first, last)

        return Ladders(ends[0], ends[1], shortest.steps if shortest else steps, count, ladders())

    def count(self, start: str, end: str, *, rules: Rules | None = None) -> int:
        """The exact number of shortest ladders, without listing them. 0 if there are none."""
        return self.solve_all(start, end, rules=rules).count or 0

    def solve_graph(self, start: str, end: str, *, rules: Rules | None = None) -> LadderGraph:
        """All the shortest ladders as one graph. Raises `NoLadderError` if there are none."""
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            first, last = question.ends(solver, start, end)
            ladders = solver.shortest(first, last)
            if ladders is None:
                raise why_not(solver, first, last)
            shown = index.spellings([*ladders.following, last.word])
        levels = ladders.levels()
        return LadderGraph(
            start=shown[first.word],
            end=shown[last.word],
            steps=ladders.steps,
            count=ladders.count(),
            levels=tuple(tuple(shown[word] for word in level) for level in levels),
            edges=tuple(
                (shown[word], shown[after])
                for level in levels[:-1]
                for word in level
                for after in ladders.following[word]
            ),
        )

    def solve_many(
        self, pairs: Iterable[Sequence[str]], *, rules: Rules | None = None
    ) -> Iterator[Ladder | LadderDBError]:
        """Solve each pair, lazily and in order, moving into memory when that pays.

        With the extra `fast`, the pairs of a list are solved on every core.

        A pair that fails yields its error in place of a ladder, and the rest go on. All see one
        state of the dictionary. A `timeout` holds for each pair.
        """
        checked = checked_rules(rules)
        if isinstance(pairs, str | bytes) or not isinstance(pairs, Iterable):
            raise InvalidInputError("solve_many takes pairs of words, such as [('cold', 'warm')].")
        with self._reading() as index:
            Solver(index, checked)
        return solve_each(self, pairs, checked)


def solve_each(
    words: Queryable, pairs: Iterable[Sequence[str]], rules: Rules, expected: int = 0
) -> Iterator[Ladder | LadderDBError]:
    """`solve_many`, for a caller that may know of more pairs to come: `expected` in all."""
    from ladderdb._search import batch

    with words._reading(max(expected, length_hint(pairs))) as index:
        solver = Solver(index, rules)
        # Never read ahead in an iterator: it may wait for one answer before giving the next pair.
        if isinstance(pairs, Collection) and len(pairs) >= _FEW_PAIRS:
            solved = batch.with_ladders(index, rules, pairs)
        else:
            solved = zip(pairs, repeat(None))
        for pair, ladder in solved:
            if ladder and not solver.deadline.is_limited:
                yield ladder
                continue
            answer: Ladder | LadderDBError
            try:
                if rules.timeout is not None:
                    solver = Solver(index, rules)
                if ladder:
                    solver.deadline.check()
                    answer = ladder
                else:
                    answer = question.solve(solver, *_pair(pair))
            except StorageError:
                raise
            except LadderDBError as error:
                answer = error.with_traceback(None)
            yield answer


def _pair(pair: Sequence[str]) -> Sequence[str]:
    words = validation.in_order("A pair", pair)
    if len(words) != 2:
        raise InvalidInputError(
            f"{quoted(' '.join(words))} is not a pair. Give two words, such as: cold warm"
        )
    return words


class WordQueries(Queryable):
    def lookup(self, word: str) -> Word:
        """A word's frequency, hidden mark and tags. Raises `UnknownWordError` if unlisted."""
        with self._reading() as index:
            return lookup.lookup(index, word)

    def __contains__(self, word: object) -> bool:
        """Whether a word is listed, hidden or not."""
        with self._reading() as index:
            try:
                spelled = index.letters.word(word)
            except InvalidInputError:
                return False
            return lookup.find(index, spelled).entry is not None

    def normalize(self, word: str) -> str:
        """The form that this dictionary indexes a word under: its case settled, and folded."""
        with self._reading() as index:
            return index.letters.word(word)

    def neighbors(self, word: str, *, rules: Rules | None = None) -> list[str]:
        """The words one move from `word`, in order. Like a start, it may be unlisted."""
        with self._reading() as index:
            return question.neighbors(Solver(index, checked_rules(rules)), word)

    def match(
        self, pattern: str, *, limit: int | None = None, rules: Rules | None = None
    ) -> list[str]:
        """The words that fit a pattern, in order. `?` is any letter, and `[abc]` a choice."""
        from ladderdb._search import matching

        limit = validation.limit(limit)
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            return index.shown(list(islice(matching.match(solver, pattern), limit)))

"""From chosen pairs to puzzles: the solution of each, its count of ladders, its difficulty."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ladderdb._model.progress import Progress, silent
from ladderdb._model.results import Puzzle
from ladderdb._model.rules import CHANGE_ONLY
from ladderdb._puzzles.counting import ladder_counts
from ladderdb._puzzles.eligible import graph_and_vocabulary
from ladderdb._puzzles.play import at_par
from ladderdb._puzzles.quality import difficulty
from ladderdb._puzzles.request import Pair, Request
from ladderdb._search.batches import frequencies
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

# From this many pairs on, it pays to solve and to count them together.
_MANY = 200

Words = tuple[str, ...]


def solved(
    solver: Solver, request: Request, pairs: Sequence[Pair], progress: Progress = silent
) -> list[Puzzle]:
    """The puzzle of each pair, which must be eligible under `request`."""
    by_length = defaultdict[int, list[Pair]](list)
    for pair in pairs:
        by_length[len(solver.index.letters.split(pair[0]))].append(pair)
    found: dict[Pair, Puzzle] = {}
    for length, some in by_length.items():
        progress("Solving them", len(found), len(pairs))
        solutions = list(_solutions(solver, length, some))
        counts = list(_counts(solver, request, length, solutions))
        found.update(zip(some, puzzles_of(solver, solutions, counts), strict=True))
    return [found[pair] for pair in pairs]


def _solutions(solver: Solver, length: int, pairs: Sequence[Pair]) -> Iterator[Words]:
    index = solver.index
    many_changes = len(pairs) >= _MANY and solver.rules.moves == CHANGE_ONLY
    search = index.memory_search(length, solver.word_filter) if many_changes else None
    for at in range(0, len(pairs), size := search.pairs_per_call if search else 1):
        solver.deadline.check()
        if search:
            ladders = search.best_of_each(pairs[at : at + size])
        else:
            start, end = pairs[at]
            ladders = [solver.best(find(index, start), find(index, end))]
        for words in ladders:
            assert words is not None
            yield words


def _counts(
    solver: Solver, request: Request, length: int, solutions: Sequence[Words]
) -> Iterator[int]:
    index, every_word = solver.index, at_par(solver)
    counts: Iterable[int | None] = [None] * len(solutions)
    if len(solutions) >= _MANY:
        graph, _ = graph_and_vocabulary(solver, request, [length])
        counts = ladder_counts(graph, solutions, solver.deadline)
    for solution, count in zip(solutions, counts, strict=True):
        if count is None:
            every_way = every_word.shortest(find(index, solution[0]), find(index, solution[-1]))
            assert every_way is not None
            count = every_way.count()
        yield count


def puzzles_of(solver: Solver, solutions: Sequence[Words], counts: Sequence[int]) -> list[Puzzle]:
    """Each solution is normalized, and one of so many ladders that make par."""
    index, rules = solver.index, solver.rules
    if rules.timeout is not None:
        rules = replace(rules, timeout=None)
    words = list(set(chain.from_iterable(solutions)))
    # All the spellings in one read, which the solver keeps.
    solver.shown(words)
    rarity = dict.fromkeys(words, 0.0)
    if index.has_frequencies:
        rarity_of = index.ranking().rarity
        rarity = {word: rarity_of(it) for word, it in frequencies(index, words).items()}
    puzzles = []
    for solution, count in zip(solutions, counts, strict=True):
        solver.deadline.check()
        start, end = index.letters.split(solution[0]), index.letters.split(solution[-1])
        steps, shown = len(solution) - 1, solver.shown(solution)
        rarest = max(map(rarity.__getitem__, solution[1:-1]), default=0.0)
        puzzles.append(
            Puzzle(
                start=shown[0],
                end=shown[-1],
                steps=steps,
                solution=shown,
                count=count,
                difficulty=difficulty(start, end, steps, rarest, count),
                rules=rules,
            )
        )
    return puzzles

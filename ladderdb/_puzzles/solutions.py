"""From chosen pairs to puzzles: the solution of each, its count of ladders, its difficulty."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat

from ladderdb._model.progress import Progress, silent
from ladderdb._model.results import Puzzle
from ladderdb._model.rules import CHANGE_ONLY
from ladderdb._puzzles.counting import EXACT, ladder_counts
from ladderdb._puzzles.eligible import graph_and_vocabulary
from ladderdb._puzzles.play import at_par
from ladderdb._puzzles.quality import difficulty
from ladderdb._puzzles.request import Pair, Request
from ladderdb._search.batches import frequencies
from ladderdb._search.lookup import find
from ladderdb._search.many import Words, with_ladders
from ladderdb._search.solver import Solver

# From this many pairs on, it pays to solve and to count them together.
_MANY = 200


def solved(
    solver: Solver, request: Request, pairs: Sequence[Pair], progress: Progress = silent
) -> list[Puzzle]:
    """The puzzle of each pair, which must be eligible under `request`."""
    solutions = []
    for solution in _solutions(solver, pairs):
        solutions.append(solution)
        progress("Solving them", len(solutions), len(pairs))
    progress("Counting their solutions", 0, None)
    return puzzles_of(solver, solutions, _counts(solver, request, solutions))


def _solutions(solver: Solver, pairs: Sequence[Pair]) -> Iterator[Words]:
    found: Iterable[tuple[Pair, Words | None]] = zip(pairs, repeat(None))
    if len(pairs) >= _MANY and solver.rules.moves == CHANGE_ONLY:
        found = with_ladders(solver, pairs)
    for (start, end), words in found:
        solver.deadline.check()
        words = words or solver.best(find(solver.index, start), find(solver.index, end))
        assert words is not None
        yield words


def _counts(solver: Solver, request: Request, solutions: Sequence[Words]) -> list[int]:
    index, every_word = solver.index, at_par(solver)
    counts = [EXACT] * len(solutions)
    by_length = defaultdict[int, list[int]](list)
    for at, solution in enumerate(solutions):
        by_length[len(index.letters.split(solution[0]))].append(at)
    for length, places in by_length.items():
        if len(places) >= _MANY:
            graph, _ = graph_and_vocabulary(solver, request, [length])
            found = ladder_counts(graph, [solutions[at] for at in places], solver.deadline)
            for at, count in zip(places, found, strict=True):
                counts[at] = count
    # What is left has too few pairs, or too many ladders for a float.
    for at, solution in enumerate(solutions):
        if counts[at] == EXACT:
            every_way = every_word.shortest(find(index, solution[0]), find(index, solution[-1]))
            assert every_way is not None
            counts[at] = every_way.count()
    return counts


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

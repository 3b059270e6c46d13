"""From chosen pairs to puzzles: the solution of each, its count of ladders, its difficulty."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from ladderdb._model.progress import Progress, silent
from ladderdb._model.puzzles import Puzzle
from ladderdb._puzzles.eligible import length_groups
from ladderdb._puzzles.play import at_par
from ladderdb._puzzles.quality import difficulty
from ladderdb._puzzles.reading import graph_and_vocabulary
from ladderdb._puzzles.request import Pair, Request
from ladderdb._puzzles.walking_back import Solution, solutions
from ladderdb._search.index import frequencies
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

Words = tuple[str, ...]


def solved(
    solver: Solver, request: Request, pairs: Sequence[Pair], progress: Progress = silent
) -> list[Puzzle]:
    """The puzzle of each pair, which must be eligible under `request`."""
    groups = {length: tuple(group) for group in length_groups(solver, request) for length in group}
    by_group = defaultdict[tuple[int, ...], list[Pair]](list)
    for start, end in pairs:
        anchor = end if request.end and not request.start else start
        by_group[groups[len(solver.index.letters.split(anchor))]].append((start, end))
    found: dict[Pair, Solution] = {}
    for lengths, some in by_group.items():
        graph, vocabulary = graph_and_vocabulary(solver, request, lengths)
        for solution in solutions(graph, vocabulary, some, solver.deadline):
            found[solution.words[0], solution.words[-1]] = solution
            progress("Solving them", len(found), len(pairs))
    counts = [found[pair].ladders or _exact_count(solver, pair) for pair in pairs]
    return puzzles_of(solver, [found[pair].words for pair in pairs], counts)


def _exact_count(solver: Solver, pair: Pair) -> int:
    every_way = at_par(solver).shortest(*(find(solver.index, word) for word in pair))
    assert every_way is not None
    return every_way.count()


def puzzles_of(solver: Solver, ladders: Sequence[Words], counts: Sequence[int]) -> list[Puzzle]:
    """Each ladder is normalized, and one of so many that make par."""
    index, rules = solver.index, solver.rules
    if rules.timeout is not None:
        rules = replace(rules, timeout=None)
    words = list(set(chain.from_iterable(ladders)))
    # All the spellings in one read, which the solver keeps.
    solver.shown(words)
    rarity = dict.fromkeys(words, 0.0)
    if index.has_frequencies:
        rarity_of = index.ranking().rarity
        rarity = {word: rarity_of(it) for word, it in frequencies(index, words).items()}
    puzzles = []
    for solution, count in zip(ladders, counts, strict=True):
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

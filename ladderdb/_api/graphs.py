"""The queries about the word graph as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from ladderdb._api.queries import Queryable
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress, silent
from ladderdb._model.results import Ladder
from ladderdb._model.rules import CHANGE_ONLY, Rules, checked_rules
from ladderdb._search import question
from ladderdb._search.bfs import levels_from
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    from ladderdb._io.writing import Destination
    from ladderdb._memory.graph import PatternGraph
    from ladderdb._model import reports

HUBS = 10


class GraphQueries(Queryable):
    """These concern the graph of changes. Only `distances` takes other moves."""

    def stats(self, *, length: int | None = None) -> reports.Stats:
        """Exact figures for the dictionary or one length of it, hidden words included."""
        from ladderdb._model import reports

        length = validation.optional_whole_number("length", length, 1)
        with self._reading() as index:
            index.require(length)
            deadline = Deadline(None)
            index.stop_at(deadline)
            parts = {
                n: reports.Figures(words=known.words, **known.counts)
                if known.counts
                else _counted(index, n, deadline)
                for n, known in index.lengths.items()
                if length in (None, n)
            }
        return reports.Stats(
            words=sum(part.words for part in parts.values()),
            edges=sum(part.edges for part in parts.values()),
            components=sum(part.components for part in parts.values()),
            isolated=sum(part.isolated for part in parts.values()),
            largest_component=max((part.largest_component for part in parts.values()), default=0),
            by_length=parts,
        )

    def longest(
        self,
        *,
        length: int | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> Ladder:
        """A longest shortest ladder: the two words farthest apart, and the way between them."""
        from ladderdb._memory import analysis

        length = validation.optional_whole_number("length", length, 1)
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            _, start, end = analysis.farthest_pair(solver, length, progress or silent)
            return question.solve(solver, start, end)

    def components(
        self,
        *,
        length: int | None = None,
        limit: int | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> list[list[str]]:
        """The groups of words that ladders join, largest first."""
        groups, _ = largest_components(self, length, limit, rules, progress)
        return groups

    def isolated(
        self,
        *,
        length: int | None = None,
        limit: int | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> list[str]:
        """The words without a neighbour, in order."""
        from ladderdb._memory import analysis

        with self._graphs(length, rules, progress) as (solver, graphs):
            return solver.index.shown(
                analysis.isolated(graphs, validation.limit(limit), solver.deadline)
            )

    def hubs(
        self,
        *,
        length: int | None = None,
        limit: int | None = HUBS,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> list[reports.Hub]:
        """The words with the most neighbours, and among equals in order."""
        from ladderdb._memory import analysis

        with self._graphs(length, rules, progress) as (solver, graphs):
            hubs = analysis.hubs(graphs, validation.limit(limit), solver.deadline)
            if not solver.index.letters.fold:
                return hubs
            shown = solver.index.spellings(hub.word for hub in hubs)
            return [replace(hub, word=shown[hub.word]) for hub in hubs]

    def distances(self, word: str, *, rules: Rules | None = None) -> dict[str, int]:
        """The steps from `word` to each word it can reach, itself included, nearest first."""
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            here = question.place(solver, word, "start")
            levels = map(sorted, levels_from(solver.graph(here), here.word, solver.rules.max_steps))
            return {it: steps for steps, words in enumerate(levels) for it in index.shown(words)}

    def bridges(self, start: str, end: str, *, rules: Rules | None = None) -> list[str]:
        """The unlisted strings any one of which would join two words. Empty if they are joined."""
        from ladderdb._search import bridges

        given = checked_rules(rules)
        if given.moves != CHANGE_ONLY or given.max_steps is not None:
            raise InvalidInputError(
                f"Bridges are found without {option('moves')} and {option('max_steps')}."
            )
        with self._reading() as index:
            solver = Solver(index, given)
            return bridges.bridges(solver, *question.ends(solver, start, end))

    def export_graph(
        self,
        file: Destination,
        *,
        format: str | None = None,
        length: int | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Write the graph to a path or an open text file, as `edgelist`, `graphml` or `dot`.

        Without `format`, the path's ending decides, and failing that it is an edge list.
        """
        from ladderdb._exports import graphs as formats
        from ladderdb._io import endings, writing

        lines = formats.FORMATS[endings.chosen_format(format, file, formats.ENDINGS)]
        self._refuse_own_file(file)
        with self._graphs(length, rules, progress) as (solver, graphs):
            writing.write_lines(file, lines(_spelled(solver, graph) for graph in graphs))

    @contextmanager
    def _graphs(
        self, length: int | None, rules: Rules | None, progress: Progress | None
    ) -> Iterator[tuple[Solver, Iterator[PatternGraph]]]:
        from ladderdb._memory import analysis

        length = validation.optional_whole_number("length", length, 1)
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            yield solver, analysis.graphs(solver, length, progress or silent)


def largest_components(
    words: Queryable,
    length: int | None,
    limit: int | None,
    rules: Rules | None,
    progress: Progress | None,
) -> tuple[list[list[str]], bool]:
    """What `components` returns, and whether `limit` left any out."""
    from ladderdb._memory import analysis

    length, limit = validation.optional_whole_number("length", length, 1), validation.limit(limit)
    with words._reading() as index:
        solver = Solver(index, checked_rules(rules))
        groups, more = analysis.components(solver, length, limit, progress or silent)
        if index.letters.fold:
            shown = index.spellings(word for group in groups for word in group)
            groups = [[shown[word] for word in group] for group in groups]
        return groups, more


def _counted(index: Index, length: int, deadline: Deadline) -> reports.Figures:
    """Compute a length's figures where an edit has cleared the stored ones. This loads NumPy."""
    from ladderdb._memory import analysis

    return analysis.figures(index, length, deadline)


def _spelled(solver: Solver, graph: PatternGraph) -> tuple[list[str], Iterator[tuple[str, str]]]:
    from ladderdb._memory import analysis

    words = solver.index.shown(graph.words)
    return words, ((words[a], words[b]) for a, b in analysis.edges(graph, solver.deadline))

"""Studying the word graph as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ladderdb._api.queries.base import Queryable
from ladderdb._model import checks
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.ladder import Ladder
from ladderdb._model.progress import Progress, silent
from ladderdb._model.rules import CHANGE_ONLY, Rules, checked_rules
from ladderdb._search.bfs import levels_from
from ladderdb._search.index import Index
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    from ladderdb._memory.pattern_graph import PatternGraph
    from ladderdb._model.files import Destination
    from ladderdb._model.results import Figures, Hub, Stats

HUBS = 10


class GraphQueries(Queryable):
    """These concern the graph of changes. Only `distances` takes other moves."""

    def stats(self, *, length: int | None = None) -> Stats:
        """Exact figures for the dictionary or one length of it, hidden words included."""
        from ladderdb._model.results import Stats

        length = checks.optional_whole_number("--length", length, 1)
        with self._reading() as index:
            index.require(length)
            parts = {n: _figures(index, n) for n in index.lengths if length in (None, n)}
        return Stats(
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
        from ladderdb._memory.analysis import farthest_pair

        length = checks.optional_whole_number("--length", length, 1)
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            _, start, end = farthest_pair(solver, length, progress or silent)
            return solver.solve(solver.place(start, "listed"), solver.place(end, "listed"))

    def components(
        self,
        *,
        length: int | None = None,
        limit: int | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> list[list[str]]:
        """The groups of words that ladders join, largest first."""
        from ladderdb._memory.analysis import components

        with self._graphs(length, rules, progress) as graphs:
            return components(graphs, checks.limit(limit))

    def isolated(
        self,
        *,
        length: int | None = None,
        limit: int | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> list[str]:
        """The words without a neighbour, in order."""
        from ladderdb._memory.analysis import isolated

        with self._graphs(length, rules, progress) as graphs:
            return isolated(graphs, checks.limit(limit))

    def hubs(
        self,
        *,
        length: int | None = None,
        limit: int | None = HUBS,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> list[Hub]:
        """The words with the most neighbours, and among equals in order."""
        from ladderdb._memory.analysis import hubs

        with self._graphs(length, rules, progress) as graphs:
            return hubs(graphs, checks.limit(limit))

    def distances(self, word: str, *, rules: Rules | None = None) -> dict[str, int]:
        """The steps from `word` to each word it can reach, itself included, nearest first."""
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            here = solver.place(word, "start")
            levels = levels_from(solver.graph(here), here.word, solver.rules.max_steps)
            return {other: steps for steps, level in enumerate(levels) for other in sorted(level)}

    def bridges(self, start: str, end: str, *, rules: Rules | None = None) -> list[str]:
        """The unlisted strings any one of which would join two words. Empty if they are joined."""
        from ladderdb._search.bridges import bridges

        given = checked_rules(rules)
        if given.moves != CHANGE_ONLY or given.max_steps is not None:
            raise InvalidInputError("Bridges are found without --move and --max-steps.")
        with self._reading() as index:
            solver = Solver(index, given)
            return bridges(solver, solver.place(start, "start"), solver.place(end, "end"))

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
        from ladderdb._memory.analysis import edges
        from ladderdb._model.files import write_lines
        from ladderdb._output.exports import GRAPH_FORMATS, chosen_format

        lines = GRAPH_FORMATS[chosen_format(format, file, GRAPH_FORMATS)]
        self._refuse_own_file(file)
        with self._graphs(length, rules, progress) as graphs:
            write_lines(file, lines((graph.words, edges(graph)) for graph in graphs))

    @contextmanager
    def _graphs(
        self, length: int | None, rules: Rules | None, progress: Progress | None
    ) -> Iterator[Iterator[PatternGraph]]:
        from ladderdb._memory.analysis import graphs

        length = checks.optional_whole_number("--length", length, 1)
        with self._reading() as index:
            yield graphs(Solver(index, checked_rules(rules)), length, progress or silent)


def _figures(index: Index, length: int) -> Figures:
    if stored := index.lengths[length].figures:
        return stored
    from ladderdb._memory.analysis import figures

    return figures(index, length)

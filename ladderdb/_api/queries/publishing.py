"""Files of puzzles: planning them, keeping them true, and publishing them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ladderdb._api.queries.base import Queryable
from ladderdb._model.on_demand import OnDemand
from ladderdb._puzzles.request import Pair

if TYPE_CHECKING:
    from ladderdb._model.results import PuzzleChange
    from ladderdb._puzzles import audit, puzzle_file
    from ladderdb._puzzles.puzzle_file import Published, PuzzleFile
else:
    audit = OnDemand("ladderdb._puzzles.audit")
    puzzle_file = OnDemand("ladderdb._puzzles.puzzle_file")


class PublishingQueries(Queryable):
    def audit(self, published: Published) -> list[PuzzleChange]:
        """The puzzles that edits have changed or broken, each under the rules it was set with.

        `published` is what `puzzles` returned, or the JSON of `puzzle new`: parsed, or its path.
        """
        file = self._puzzle_file(published)
        with self._reading(len(file.puzzles)) as index:
            return list(audit.changes(index, file))

    def _puzzle_file(self, published: Published) -> PuzzleFile:
        self._refuse_own_file(published)
        return puzzle_file.read(published, self.name)

    def _pairs_in(self, exclude: object) -> list[Pair]:
        pairs = []
        for source in puzzle_file.sources(exclude):
            self._refuse_own_file(source)
            pairs += puzzle_file.pairs_in(source)
        return pairs

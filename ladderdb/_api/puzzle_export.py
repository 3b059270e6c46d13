"""Publishing a file of puzzles: as data, a worksheet or a site."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ladderdb._api.puzzles import PuzzleQueries
from ladderdb._model.progress import Progress, silent

if TYPE_CHECKING:
    from ladderdb._model.files import Destination
    from ladderdb._puzzles.clues import Clues
    from ladderdb._puzzles.file import Published


class ExportQueries(PuzzleQueries):
    def export_puzzles(
        self,
        published: Published,
        file: Destination,
        *,
        format: str | None = None,
        title: str | None = None,
        clues: Clues | None = None,
        progress: Progress | None = None,
    ) -> int:
        """Check puzzles, write them to a path or an open text file, and count them.

        Args:
            format: `json`, `jsonl`, `csv`, `worksheet` (HTML to print) or `site` (a folder).
                Without it, the path's ending decides, and failing that it is JSON.
            clues: A CSV file of word and clue, or a mapping.

        Raises:
            InvalidInputError: Naming each puzzle that the dictionary does not bear out.
        """
        from ladderdb._puzzles import export as exporting

        self._refuse_own_file(file)
        self._refuse_own_file(clues)
        export = exporting.Export(published, file, format, title, clues)
        puzzles = self._puzzle_file(published)
        with self._reading(len(puzzles.puzzles)) as index:
            export.write(index, puzzles, progress or silent)
        return len(puzzles.puzzles)

"""Publishing a file of puzzles: as data, a worksheet or a site."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ladderdb._api.games.puzzles import PuzzleQueries, paths_in
from ladderdb._model.progress import Progress, silent

if TYPE_CHECKING:
    from ladderdb._games.files.clues import Clues
    from ladderdb._games.files.guard import FilePath
    from ladderdb._games.files.reading import Published
    from ladderdb._io.writing import Destination


class ExportQueries(PuzzleQueries):
    def export_puzzles(
        self,
        published: Published,
        file: Destination,
        *,
        format: str | None = None,
        title: str | None = None,
        clues: Clues | None = None,
        clued: bool = False,
        builtin_clues: bool = False,
        language: str | None = None,
        wording: FilePath | None = None,
        notice: FilePath | Iterable[FilePath] | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> int:
        """Check puzzles, write them to a path or an open text file, and count them.

        Warnings go to the database's `notify`, or else to the logger `ladderdb`.

        Args:
            format: `json`, `jsonl`, `csv`, `worksheet` (HTML to print), `site` (a folder) or
                `clues` (a CSV of the words that `clued` needs a clue for). Without it, the path's
                ending decides, and failing that it is JSON.
            clues: A table or workbook of word and clue, or a mapping.
            clued: Give only each ladder's first word, and a clue for each later one.
            builtin_clues: Use ladderdb's English clues for the words that have no other.
            language: Of a worksheet's or a site's own text. The default is the dictionary's.
            wording: A TOML file whose entries overrule that text.
            notice: A text file, or several, to add to a site's notices.
            force: Write even what loses a published day, or what an editor decided.

        Raises:
            InvalidInputError: Naming each puzzle that no longer holds, each missing clue, or
                what the file or site that is there would lose.
        """
        from ladderdb._games.publishing.export import Export
        from ladderdb._io.locking import locked

        notices = paths_in("notice", notice)
        wordings = paths_in("wording", None if wording is None else [wording])
        for path in (file, clues, *wordings, *notices):
            self._refuse_own_file(path)
        with locked(file):
            puzzles = self._puzzle_file(published)
            export = Export(
                puzzles,
                file,
                self._now(),
                format=format,
                title=title,
                clues=clues,
                clued=clued,
                builtin_clues=builtin_clues,
                language=language,
                wording=wording,
                notices=notices,
                force=force,
            )
            with self._reading() as index:
                export.write(index, progress or silent, self._note)
        return len(puzzles.puzzles)

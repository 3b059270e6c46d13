"""Word lists and tables as people save them, read into words and frequencies.

Start with `reading.py`. It opens each source as text through `source.py`, has `detect.py` tell the
format, and calls that format's reader: `text.py`, `columns.py`, `json.py` or `hunspell.py`. Each
hands its entries to `collector.py`, which keeps the words in a `WordList` and counts what it skips.

`table.py` splits any table and finds its header, also for batches, clues and files of puzzles.
`builtin.py` gives the English that ships in the package, and `notices.py` each list's licence.
"""

from __future__ import annotations

from collections.abc import Sequence

from ladderdb._ingest.wordlists.wordlist import FORMATS, ReadOptions, Settle, Source, WordList
from ladderdb._model.progress import Progress, silent

__all__ = ["FORMATS", "ReadOptions", "Source", "WordList", "read"]


def read(
    sources: Sequence[Source], options: ReadOptions, settle: Settle, progress: Progress = silent
) -> WordList:
    """Read every source, or raise an error that names the cause and the cure.

    `settle` is called once for each source, and returns the letter settings to read it under. Its
    argument is the settings that the source declares, as a JSON export does, or else None.
    """
    from ladderdb._ingest.wordlists import reading

    return reading.Reading(options, settle, progress).read(sources)

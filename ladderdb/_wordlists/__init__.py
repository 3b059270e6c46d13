"""Word lists and tables as people save them, read into words and frequencies.

Start with `reading.py`. It opens each source as text through `source.py`, has `detect.py` tell the
format, and calls that format's reader: `text.py`, `columns.py`, `json.py` or `hunspell.py`. Each
hands its entries to `collector.py`, which keeps the words in a `WordList` and counts what it skips.

`table.py` splits any table and finds its header, also for batches, clues and files of puzzles.
"""

from __future__ import annotations

from collections.abc import Sequence

from ladderdb._model.progress import Progress, silent
from ladderdb._wordlists.wordlist import FORMATS, ReadOptions, Settle, Source, WordList

__all__ = ["FORMATS", "ReadOptions", "Source", "WordList", "read"]


def read(
    sources: Sequence[Source], options: ReadOptions, settle: Settle, progress: Progress = silent
) -> WordList:
    """Read every source, or raise an error that names the cause and the cure.

    `settle` is called once for each source, with the letters that it declares or else None,
    and gives the letters to read it under.
    """
    from ladderdb._wordlists import reading  # and with it NumPy, which `table.py` does without

    return reading.Reading(options, settle, progress).read(sources)

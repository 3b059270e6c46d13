"""Word lists as people have them, read into words and frequencies.

`read` takes each source through `source/` (bytes, then text) and `formats/detect` to that
format's reader, which hands entries to a `Collector`. What it keeps is a `WordList`.
"""

from __future__ import annotations

from collections.abc import Sequence

from ladderdb._model.progress import Progress, silent
from ladderdb._wordlists.wordlist import FORMATS, ReadOptions, Settle, Source, WordList

# `batch` uses the syntax of tables alone, and must not wait for NumPy.

__all__ = ["FORMATS", "ReadOptions", "Source", "WordList", "read"]


def read(
    sources: Sequence[Source], options: ReadOptions, settle: Settle, progress: Progress = silent
) -> WordList:
    """Read every source, or raise an error that names the cause and the cure.

    `settle` is called once for each source, with the letters that it declares or else None,
    and gives the letters to read it under.
    """
    from ladderdb._wordlists import reading

    return reading.Reading(options, settle, progress).read(sources)

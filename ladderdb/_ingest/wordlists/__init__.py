"""Word lists as people save them, read into words and frequencies.

Every source becomes rows of cells, and one rule finds the words in them. Start with `reading.py`.

| Step | Module |
|---|---|
| Which format is it? | `formats.py` |
| From that format to rows | `lines.py`, `programs.py`, `json.py`, `exports.py`, `hunspell.py` |
| Titles and the header; the columns; each row | `headings.py`, `columns.py`, `rows.py` |
| A cell as a number; an entry as a word | `frequencies.py`; `collector.py`, `measuring.py` |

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
    from ladderdb._ingest.wordlists.reading import Reading

    return Reading(options, settle, progress).read(sources)

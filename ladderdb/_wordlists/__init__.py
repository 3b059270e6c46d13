"""Word lists as people have them, read into words and frequencies.

`read` takes each source through `opening` (bytes), `decoding` (text) and `detect` (format) to
that format's reader, which hands entries to a `Collector`. What it keeps is a `WordList`.
"""

from ladderdb._wordlists.options import FORMATS, ReadOptions, Source
from ladderdb._wordlists.reading import read
from ladderdb._wordlists.wordlist import WordList

__all__ = ["FORMATS", "ReadOptions", "Source", "WordList", "read"]

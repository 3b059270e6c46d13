"""Reading several sources into one word list."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext

from ladderdb._errors import InvalidInputError
from ladderdb._letters import Letters
from ladderdb._progress import Progress, silent
from ladderdb._reports import SourceReport
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.decoding import Text, checked_encoding, decoded
from ladderdb._wordlists.opening import Counted, opened, unpacked
from ladderdb._wordlists.options import ReadOptions, Source
from ladderdb._wordlists.wordlist import WordList
from collections.abc import Mapping
import numpy as np


def read(
    sources: Sequence[Source],
    options: ReadOptions,
    settle: Callable[[Letters | None], Letters],
    progress: Progress = silent,
) -> WordList:
    """Read plain lists, a word a line."""
    result = WordList()
    for source in sources:
        result.letters = settle(None)
        is_path = isinstance(source, str | os.PathLike)
        name = os.fspath(source) if is_path else "standard input"
        into = Collector(name, result, options)
        frequencies, encoding = None, ""
        if is_path or hasattr(source, "read"):
            with opened(name, name) if is_path else nullcontext(source) as file:
                blocks, _ = unpacked(Counted(file, name), name)
                pieces, encoding = decoded(blocks, name, checked_encoding(options.encoding))
                for first, block in Text(pieces, name).blocks():
                    into.add(block.split("\n"), first.__add__)
        else:
            into.add(list(source), lambda at: None, numbered=True)
            if isinstance(source, Mapping):
                frequencies = np.array(list(source.values()), float)
        into.finish(frequencies)
        if not into.kept:
            raise InvalidInputError(f"{name} has no usable word.")
        result.skips += tuple(into.skips.values())
        result.sources += (SourceReport(name=name, format="text", encoding=encoding),)
    return result

"""A dictionary's fingerprint, by which a published score says what it was judged against."""

from __future__ import annotations

import hashlib
import json

from ladderdb._search.index import Index

_HEX_DIGITS = 16


def fingerprint(index: Index) -> str:
    """A hash of the words and the letter settings, which are all that a verdict depends on.

    People print it in papers, so the text that is hashed must never change. docs/scoring.md
    gives that text. A snapshot of only some lengths is refused.
    """
    index.require(None)
    return index.remember("fingerprint", 100, lambda: _hashed(index))


def _hashed(index: Index) -> str:
    letters = index.letters
    settings = [letters.keep_case, letters.locale, letters.allow, letters.sequences, letters.fold]
    digest = hashlib.sha256(f"{json.dumps(settings)}\n".encode())
    for length in sorted(index.lengths):
        if packed := index.packed_words(length):
            digest.update(b"\n".join(sorted(packed.encode().split(b"\n"))) + b"\n")
    return digest.hexdigest()[:_HEX_DIGITS]

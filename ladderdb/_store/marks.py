"""The marks that a word can bear: a tag, the hidden mark, and what was said of it by hand.

Each lies in a table apart from the words, so that it stays when its word goes.
"""

from __future__ import annotations

from enum import Enum
from typing import Final, TypeAlias

from ladderdb._store.sql_index import SqlIndex


class Flag(Enum):
    HIDDEN = "hidden"
    # The hand edits, which overrule the files of a load. An added word is always listed, a removed
    # one never, and an unhidden one is never hidden.
    ADDED = "added"
    REMOVED = "removed"
    UNHIDDEN = "unhidden"


HAND_EDITS: Final = (Flag.ADDED, Flag.REMOVED, Flag.UNHIDDEN)

# A string is the name of a tag.
Mark: TypeAlias = Flag | str
Marks: TypeAlias = dict[Mark, set[str]]


def hand_edits(index: SqlIndex) -> Marks:
    return {Flag(edit): set(words) for edit, words in index.all_edits().items()}


def hidden_and_tags(index: SqlIndex) -> Marks:
    tags: Marks = {tag: set(words) for tag, words in index.all_tags().items()}
    return {Flag.HIDDEN: set(index.all_hidden()), **tags}


def marked_words(index: SqlIndex) -> set[str]:
    """Every word that bears any mark, listed or not."""
    return set[str]().union(*hidden_and_tags(index).values(), *hand_edits(index).values())


def bearing(index: SqlIndex, mark: Mark, length: int, words: set[str]) -> set[str]:
    """Those of some words of one length that bear a mark."""
    if isinstance(mark, str):
        return index.with_tag(mark, length, words)
    if mark is Flag.HIDDEN:
        return words & index.hidden(length)
    return {word for word, edit in index.edits_of(words) if edit == mark.value}

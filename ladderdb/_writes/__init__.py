"""Each change to a dictionary, from the request to its one transaction.

Importing this imports SQLAlchemy, which queries do without.
"""

from ladderdb._writes.editing import ListedWords, add, mark, remove, words_in
from ladderdb._writes.loading import Load
from ladderdb._writes.naming import create, drop, rename
from ladderdb._writes.reindexing import reindex

__all__ = [
    "ListedWords",
    "Load",
    "add",
    "create",
    "drop",
    "mark",
    "reindex",
    "remove",
    "rename",
    "words_in",
]

"""The tables as they are today. Only the revisions in `migrations/` create or change them.

Lists of words in one column are joined by line feeds, which no word can hold. The names are
prefixed because a database is often shared with an application's own tables.
"""

from __future__ import annotations

import json
from collections.abc import Iterable

import sqlalchemy as sa

# The members of a larger pattern are not copied onto each other's rows, since the copies grow
# with the square of its size. No alphabet reaches this; Chinese does.
CROWD = 64
BLANK = "\t"

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)

# Code point order on both backends.
_Ordered = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

dictionaries = sa.Table(
    "ladderdb_dictionaries",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", _Ordered, nullable=False, unique=True),
    # Random, and new at each write. A counter would repeat itself after a restore or a drop.
    sa.Column("revision", sa.Text, nullable=False),
    sa.Column("keep_case", sa.Boolean, nullable=False),
    sa.Column("locale", sa.Text),
    sa.Column("allow", sa.Text, nullable=False),
    sa.Column("letters", sa.Text, nullable=False),
    sa.Column("fold", sa.Text),
    sa.Column("language", sa.Text),
    sa.Column("last_change", sa.Integer, nullable=False, server_default="0"),
    # A JSON object of each source's name and its copyright notice.
    sa.Column("notices", sa.Text),
)


def _owner() -> sa.Column[int]:
    owner = sa.ForeignKey(dictionaries.c.id, ondelete="CASCADE")
    return sa.Column("dictionary_id", sa.Integer, owner, primary_key=True)


lengths = sa.Table(
    "ladderdb_lengths",
    metadata,
    _owner(),
    sa.Column("length", sa.Integer, primary_key=True),
    sa.Column("words", sa.Integer, nullable=False),
    # Every letter that occurs. After a removal, possibly more.
    sa.Column("alphabet", sa.Text, nullable=False),
    sa.Column("last_component", sa.Integer, nullable=False),
    # These four are null once an edit in place has outdated them.
    sa.Column("edges", sa.BigInteger),
    sa.Column("components", sa.Integer),
    sa.Column("isolated", sa.Integer),
    sa.Column("largest_component", sa.Integer),
    sqlite_with_rowid=False,
)

# A table of its own, so that a hidden mark stays when its word is removed.
hidden = sa.Table(
    "ladderdb_hidden",
    metadata,
    _owner(),
    sa.Column("length", sa.Integer, primary_key=True),
    sa.Column("word", _Ordered, primary_key=True),
    sqlite_with_rowid=False,
)

# The large tables have no foreign key, which PostgreSQL would check row by row in a COPY.
# `db check` looks for orphans instead.
words = sa.Table(
    "ladderdb_words",
    metadata,
    sa.Column("dictionary_id", sa.Integer, primary_key=True),
    sa.Column("length", sa.Integer, primary_key=True),
    sa.Column("word", _Ordered, primary_key=True),
    sa.Column("frequency", sa.Double),
    sa.Column("component", sa.Integer, nullable=False),
    # The other members of the word's patterns, copied here to save a search the join. A word
    # in a crowded pattern has null here, and in `patterns` a JSON array to join through.
    sa.Column("neighbors", sa.Text),
    sa.Column("patterns", sa.Text),
    # Where `word` is a folded form, the spellings that were listed: see `_model/spellings.py`.
    sa.Column("spellings", sa.Text),
    sqlite_with_rowid=False,
)

sa.Index(
    "ix_ladderdb_words_frequency",
    words.c.dictionary_id,
    words.c.frequency,
    sqlite_where=words.c.frequency.is_not(None),
    postgresql_where=words.c.frequency.is_not(None),
)

# Only the patterns that two or more words share. A tab stands for the blank: c<tab>ld.
patterns = sa.Table(
    "ladderdb_patterns",
    metadata,
    sa.Column("dictionary_id", sa.Integer, primary_key=True),
    sa.Column("length", sa.Integer, primary_key=True),
    sa.Column("pattern", _Ordered, primary_key=True),
    sa.Column("members", sa.Text, nullable=False),
    sqlite_with_rowid=False,
)

# Like a hidden mark, a tag outlives its word.
tags = sa.Table(
    "ladderdb_tags",
    metadata,
    sa.Column("dictionary_id", sa.Integer, primary_key=True),
    sa.Column("tag", _Ordered, primary_key=True),
    sa.Column("length", sa.Integer, primary_key=True),
    sa.Column("word", _Ordered, primary_key=True),
    sqlite_with_rowid=False,
)

sa.Index("ix_ladderdb_tags_word", tags.c.dictionary_id, tags.c.word)

# What was said of a word by hand: `added`, `removed` or `unhidden`. See `marks.py`.
edits = sa.Table(
    "ladderdb_edits",
    metadata,
    sa.Column("dictionary_id", sa.Integer, primary_key=True),
    sa.Column("word", _Ordered, primary_key=True),
    sa.Column("edit", _Ordered, primary_key=True),
    sqlite_with_rowid=False,
)

# The history: see `history.py`. Numbers count from 1 in each dictionary.
changes = sa.Table(
    "ladderdb_changes",
    metadata,
    sa.Column("dictionary_id", sa.Integer, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("made_at", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("made_by", sa.Text, nullable=False),
    sa.Column("message", sa.Text),
    # A JSON array of each file's name and SHA-256.
    sa.Column("sources", sa.Text, nullable=False),
    sa.Column("added", sa.Integer, nullable=False),
    sa.Column("removed", sa.Integer, nullable=False),
    sa.Column("updated", sa.Integer, nullable=False),
    sa.Column("undid", sa.Integer),
    sa.Column("undone", sa.Boolean, nullable=False),
    sa.Column("from_empty", sa.Boolean, nullable=False),
    # Null unless the change altered the settings. `history.py` packs this and `state_before`.
    sa.Column("settings_before", sa.Text),
)

changed_words = sa.Table(
    "ladderdb_changed_words",
    metadata,
    sa.Column("dictionary_id", sa.Integer, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("word", _Ordered, primary_key=True),
    sa.Column("state_before", sa.Text, nullable=False),
    sqlite_with_rowid=False,
)

OF_A_DICTIONARY = (words, patterns, lengths, hidden, tags, edits, changes, changed_words)
INDEXES = (*words.indexes, *tags.indexes)

# Unlike the tables, the views are promised to applications. Their text is in one revision.
VIEWS_REVISION = "0005"


def packed_patterns(keys: Iterable[str]) -> str:
    """The value of `words.patterns` for a word in a crowded pattern."""
    return json.dumps(list(keys), ensure_ascii=False)

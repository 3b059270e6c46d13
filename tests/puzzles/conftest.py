import itertools

import pytest

import ladderdb


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Like `make`, on SQLite alone, for work that is done in memory. Commands find it too."""
    path, names = tmp_path / "puzzles.db", itertools.chain(["default"], map(str, itertools.count()))
    monkeypatch.setenv("LADDERDB_DB", str(path))
    with ladderdb.Database(path, create=True) as db:

        def load(words, **options):
            dictionary = db.dictionary(next(names), create=True)
            dictionary.load(words.split() if isinstance(words, str) else words, **options)
            return dictionary

        yield load

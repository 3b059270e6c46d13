import pytest

import ladderdb

from support import maker


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Like `make`, on SQLite alone, for work that is done in memory. Commands find it too."""
    path = tmp_path / "puzzles.db"
    monkeypatch.setenv("LADDERDB_DB", str(path))
    with ladderdb.Database(path, create=True) as db:
        yield maker(db)

"""The insert that goes around SQLAlchemy."""

import pytest
import sqlalchemy as sa

from ladderdb._store import schema


@pytest.mark.parametrize("tag", ["it's", "?", ":word %(word)s", ") VALUES (", "\\N", "żółw", "007"])
def test_text_that_all_rows_share_is_stored_as_it_is(db, tag):
    words = [f"{number:03}" for number in range(250)]
    same = {"dictionary_id": 1, "tag": tag, "length": 3}
    with db._store.write() as connection:
        db._store.backend.insert_many(connection, schema.tags, same, {"word": words})
        stored = sa.select(schema.tags.c.word).where(schema.tags.c.tag == tag)
        assert sorted(connection.scalars(stored)) == words

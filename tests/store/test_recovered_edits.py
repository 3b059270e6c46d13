"""What an upgrade recovers of the hand edits and notices of an earlier release."""

import io
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.config import Config

import ladderdb
from ladderdb._ingest.wordlists import notices

from support import ROOT

RELEASED = ROOT / "tests" / "compatibility" / "released"


def exported(words):
    words.export(text := io.StringIO(), format="json")
    return json.loads(text.getvalue())


@pytest.fixture
def upgrade(location):
    """Go back to the schema of release 1.2, which has no edits, and forward again."""

    def upgrade():
        config = Config(ROOT / "alembic.ini")
        config.set_main_option("sqlalchemy.url", location.replace("%", "%%"))
        command.downgrade(config, "0006")
        ladderdb.migrate(location)

    return upgrade


def test_the_edits_that_no_later_change_overrode_are_recovered(db, make, upgrade):
    words = make("cat cot cog hen owl rat")
    words.hide(["cat", "hen"])
    words.add(["dot", "emu"])
    words.remove(["cot", "owl", "emu"])
    words.unhide(["cat", "hen"])
    words.hide(["hen"])
    words.remove(["rat"])
    words.undo()
    words.remove(["dot"])
    words.undo()
    # A load of release 1.2 knew nothing of edits.
    words.load(["owl"], discard_edits=True)
    before = exported(words)
    upgrade()
    edits = {"added": ["dot"], "removed": ["cot", "emu"], "unhidden": ["cat"]}
    assert exported(words) == {**before, "edits": edits}


def test_undoing_an_old_change_brings_back_the_edit_before_it(db, make, upgrade):
    words = make("cat")
    words.add(["dot"])
    words.remove(["dot", "cat"])
    words.load(["emu"])
    upgrade()
    assert [it.number for it in words.history("dot").changes] == [3, 2]
    words.undo(3)
    assert exported(words)["edits"] == {"added": ["dot"], "removed": [], "unhidden": []}
    assert db.check().problems == ()


def test_the_built_in_list_is_known_by_its_words_and_not_by_its_name():
    with ladderdb.Database("words.db", create=True) as db:
        db.dictionary("english", create=True).load({"ladder": 1, "word": 2})
        of_1_1 = {"ladder": 85.4, "quartz": 81.7, "word": 92.08, "zebra": 79.5}
        db.dictionary("mine", create=True).add(of_1_1)
        db.dictionary("french", create=True).load(["chat"])
    with closing(sqlite3.connect("words.db")) as connection:
        connection.executescript(
            "UPDATE ladderdb_dictionaries SET language = 'fr' WHERE name = 'french';"
            "DROP TABLE ladderdb_edits; UPDATE ladderdb_version SET version_num = '0006'"
        )
    with ladderdb.Database("words.db") as db:
        found = {
            it.name: exported(db.dictionary(it.name)).get("notices") for it in db.dictionaries()
        }
    assert found == {
        "english": None,
        "french": {notices.UNKNOWN: "", **notices.WORDFREQ, **notices.SIMPLEMMA},
        "mine": notices.of_builtin(),
    }


def test_the_edits_of_a_released_database_outlive_a_load():
    with ladderdb.Database(shutil.copy(RELEASED / "1.2" / "words.db", "words.db")) as db:
        edited = [
            it.name
            for it in db.dictionaries()
            if exported(db.dictionary(it.name))["edits"]["removed"]
        ]
        assert edited
        for words in map(db.dictionary, edited):
            edits = exported(words)["edits"]
            words.load(edits["removed"], replace=True)
            assert [words.normalize(it["word"]) for it in exported(words)["words"]] == edits[
                "added"
            ]

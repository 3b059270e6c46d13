"""`db backup` and `db restore` on PostgreSQL, and from one engine to the other."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import ladderdb
from ladderdb._store.locations import backend_for, connections_to
from ladderdb._store.schema import metadata
from ladderdb._store.store import HEAD, Store

from support import ROOT

pytestmark = pytest.mark.parametrize("location", ["postgresql"], indirect=True)

FROZEN = ROOT / "tests" / "frozen"
RELEASED = ROOT / "tests" / "compatibility" / "released"


@pytest.fixture
def sql(postgres, location):
    return lambda statement: postgres.sql(statement, location.split("/")[3].partition("?")[0])


def contents(location):
    """Every row of every table."""
    with closing(backend_for(location).connect()) as driver:
        return {
            table.name: set(
                driver.execute(f"SELECT {', '.join(table.columns.keys())} FROM {table.name}")
            )
            for table in metadata.tables.values()
        }


@pytest.mark.parametrize(
    "backup",
    [FROZEN / f"{HEAD}.db", RELEASED / "words.db", FROZEN / "0004.db"],
    ids=["today's", "1.0", "1.1"],
)
def test_a_whole_database_moves_to_postgresql_and_back(cli, location, backup):
    ladderdb.migrate(shutil.copy(backup, "upgraded.db"))
    assert cli("db restore --yes", shutil.copy(backup, "backup.db")).code == 0
    assert cli("db backup back.db").code == 0
    assert contents(location) == contents("back.db") == contents("upgraded.db")
    assert [path.name for path in Path().glob("*back.db*")] == ["back.db"]
    assert not list(Path().glob(".ladderdb*"))
    with closing(sqlite3.connect("back.db")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    assert cli("add emu --dict new").code == cli("db check").code == 0


def test_a_backup_is_one_state_whatever_is_written_meanwhile(db, make, location, sql, monkeypatch):
    monkeypatch.setattr("ladderdb._store.postgres.ROWS_PER_BATCH", 2)
    words = make({"cat": 0.1 + 0.2, "cot": 1e-300, "cog": None})
    before, reports = contents(location), []

    def write(task, done, total):
        if total and task == "Backing up":
            reports.append((done, total))
            words.add(["b" + "o" * len(reports)], message="meanwhile")

    with ladderdb.Database(f"{location}&options=-cextra_float_digits%3D-5") as rounding:
        rounding.backup("copy.db", progress=write)
    assert contents("copy.db") == before
    assert reports[-1] == (sum(map(len, before.values())),) * 2


def test_an_older_schema_is_backed_up_as_it_is_and_a_restore_upgrades_it(cli, location, sql):
    with closing(Store(connections_to(location))) as store:
        store.upgrade("0002")
    sql("INSERT INTO ladderdb_dictionaries VALUES (7, 'old', 'a', false, NULL, '', '')")
    assert cli("db backup copy.db").code == 0
    with closing(Store(connections_to("copy.db"))) as copy:
        assert copy.revision() == "0002"
    assert cli("db restore copy.db --yes").code == 0
    assert [it["name"] for it in cli("list --json").json["dictionaries"]] == ["old"]


def test_a_restore_leaves_an_applications_tables_views_and_grants_alone(cli, make, sql):
    make("cat cot")
    sql("CREATE TABLE scores AS SELECT 1 AS n; GRANT SELECT ON ladderdb_words TO PUBLIC")
    sql("CREATE VIEW mine AS SELECT word FROM ladderdb_word_view")
    cli("db backup copy.db")
    with closing(sqlite3.connect("copy.db")) as copy:
        copy.execute("CREATE TABLE scores (n)")
    cli("add cog")
    sql("DROP VIEW ladderdb_tag_view")
    assert "not the table 'scores'" in cli("db restore copy.db --yes").err
    assert sql("SELECT n, word FROM scores, mine ORDER BY word") == [(1, "cat"), (1, "cot")]
    assert sql("SELECT has_table_privilege('public', 'ladderdb_words', 'SELECT')") == [(True,)]
    assert cli("db check").code == 0


def test_readers_see_the_old_state_until_a_restore_commits_and_a_failed_one_leaves_it(
    db, make, location
):
    words = make("cat cot")
    db.backup("copy.db")
    words.add(["cog"])
    make("emu")
    before = contents(location)

    def fail_at_the_end(task, done, total):
        if task == "Restoring":
            assert "cog" in words
            if done == total:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        db.restore("copy.db", progress=fail_at_the_end)
    assert contents(location) == before
    reading = words.solve_many([("cat", "cot"), ("cat", "cog")])
    next(reading)
    db.restore("copy.db")
    assert next(reading).steps == 2
    assert "cog" not in words


def test_an_interrupted_backup_leaves_no_file(db, make):
    def interrupt(task, done, total):
        if done:
            raise KeyboardInterrupt

    words = make("cat cot")
    with pytest.raises(KeyboardInterrupt):
        db.backup("copy.db", progress=interrupt)
    assert os.listdir() == []
    assert "cat" in words


@pytest.mark.parametrize(
    "damage", ["DROP TABLE ladderdb_hidden CASCADE", "DROP TABLE ladderdb_version"]
)
def test_a_restore_mends_a_damaged_schema(cli, make, sql, damage):
    make("cat cot")
    cli("db backup copy.db")
    sql(damage)
    assert cli("db backup other.db").code == 4
    assert "made anew" in cli("db restore copy.db --yes").err
    assert (cli("db check").code, cli("export").lines) == (0, ["cat", "cot"])


def test_a_bad_backup_or_a_newer_schema_stops_a_restore(cli, make, location, sql):
    make("cat cot")
    cli("db backup good.db")
    os.truncate(shutil.copy("good.db", "bad.db"), 8192)
    cli("add cog")
    before = contents(location)
    assert "bad.db" in cli("db restore bad.db --yes").err
    sql("UPDATE ladderdb_version SET version_num = '9999'")
    assert cli("db restore good.db --yes --json").json["error"]["code"] == "schema_too_new"
    assert contents(location) == before

"""Creating and upgrading the schema, and refusing what is not ours to change."""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError

import ladderdb
from ladderdb._store.locations import backend_for, connections_to
from ladderdb._store.schema import metadata
from ladderdb._store.store import HEAD, REVISIONS, Store
from ladderdb._store.upgrades import scripts_folder

from support import ROOT

FROZEN = ROOT / "tests" / "frozen"


def alembic_config(location):
    config = Config(ROOT / "alembic.ini")
    config.set_main_option("sqlalchemy.url", str(location).replace("%", "%%"))
    return config


def thaw(revision):
    return shutil.copy(FROZEN / f"{revision}.db", "thawed.db")


def sql(location, statement):
    with closing(backend_for(location).connect()) as driver:
        cursor = driver.execute(statement)
        return cursor.fetchall() if cursor.description else None


def revision_of(location):
    return sql(location, "SELECT version_num FROM ladderdb_version")[0][0]


def tables_of(location):
    backend = backend_for(location)
    with closing(backend.connect()) as driver:
        return backend.tables(driver)


def exports(db):
    found = {}
    for info in db.dictionaries():
        db.dictionary(info.name).export(text := io.StringIO(), format="json")
        found[info.name] = json.loads(text.getvalue())
    return found


@pytest.fixture
def upgrade_with(monkeypatch, tmp_path):
    """Upgrade to a further revision, whose `upgrade` is the given lines."""

    def upgrade_with(location, *lines):
        scripts = shutil.copytree(scripts_folder(), tmp_path / "100% migrations")
        (scripts / "versions" / "next.py").write_text(
            f"from alembic import op\nrevision, down_revision = 'next', {HEAD!r}\n"
            + "\n    ".join(["def upgrade():", *lines])
        )
        monkeypatch.setattr("ladderdb._store.upgrades.scripts_folder", lambda: str(scripts))
        with closing(Store(connections_to(location))) as store:
            store.upgrade("next")

    return upgrade_with


def test_the_listed_revisions_are_alembics():
    scripts = ScriptDirectory(str(scripts_folder())).walk_revisions()
    assert tuple(script.revision for script in scripts) == REVISIONS[::-1]


def test_the_alembic_command_builds_the_schema_that_the_code_describes(location):
    def alembic(*arguments, **variables):
        done = subprocess.run(
            [sys.executable, "-m", "alembic", *arguments],
            cwd=ROOT,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    alembic("-x", f"db={location}", "upgrade", "head")
    assert "No new upgrade operations" in alembic("check", LADDERDB_DB=location)
    with ladderdb.Database(location) as db:
        assert db.dictionary(create=True).add(["cat"]).words == 1


@pytest.mark.parametrize("look", [command.check, command.current])
def test_alembic_creates_nothing_when_it_only_looks(look):
    with pytest.raises(CommandError, match="no database"):
        look(alembic_config("mistyped.db"))
    assert not Path("mistyped.db").exists()


def test_every_revision_can_be_undone(db, location):
    command.downgrade(alembic_config(location), "base")
    assert tables_of(location) == {"ladderdb_version"}
    assert ladderdb.migrate(location).was is None


def test_migrate_creates_the_schema_once(cli):
    assert cli("db migrate --json").json == {"was": None, "now": HEAD}
    assert cli("db migrate --json").json == {"was": HEAD, "now": HEAD}
    assert cli("list --json").json == {"dictionaries": []}


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_frozen_database_upgrades_on_opening_with_all_its_data(revision):
    path, notices = thaw(revision), []
    assert revision_of(path) == revision
    with ladderdb.Database(path, notify=notices.append) as db:
        now = exports(db)
        for name, then in json.loads((FROZEN / f"{revision}.json").read_bytes()).items():
            del then["ladderdb_export"]
            assert now[name]["settings"].items() >= then.pop("settings").items()
            assert now.pop(name).items() >= then.items()
        assert not now
        assert db.check().problems == ()
        words = db.dictionary()
        assert words.solve("cold", "warm").words == ("cold", "cord", "word", "ward", "warm")
        assert db.dictionary("spanish").solve("chapa", "llama").steps == 3
        assert db.dictionary("turkish").neighbors("KIR") == ["kar", "kir"]
        assert len(db.dictionary("crowded").neighbors("大一")) == 70
        words.add(["dot"])
        assert words.lookup("dot").hidden
    assert len(notices) == (revision != HEAD)
    command.check(alembic_config(path))


def test_an_old_file_opened_read_only_says_to_migrate():
    path = thaw("0001")
    with pytest.raises(ladderdb.SchemaError, match="ladderdb db migrate") as raised:
        ladderdb.Database(path, readonly=True)
    assert raised.value.code == "schema_outdated"
    assert Path(path).read_bytes() == (FROZEN / "0001.db").read_bytes()


@pytest.mark.parametrize("revision", ["0001", "0004", HEAD])
def test_looking_changes_nothing(run, revision):
    path = thaw(revision)
    assert run("db info --json --db", path).json["schema"] == revision
    for line in ("db check", "db backup copy.db", "load - --replace --dry-run", "add a --dry-run"):
        assert run(line, "--db", path, stdin=b"cat\n").code == 0, line
    assert Path(path).read_bytes() == (FROZEN / f"{revision}.db").read_bytes()
    assert [it.name for it in Path().glob("thawed*")] == ["thawed.db"]
    assert revision_of("copy.db") == revision


def test_a_file_is_copied_before_it_upgrades_itself(run):
    for _ in range(2):
        os.chmod(thaw("0004"), 0o600)
        assert "thawed.db.0004.bak" in run("solve cat dog --db thawed.db").err
    assert sorted(it.name for it in Path().glob("*.bak*")) == [
        *("thawed.db.0004.bak", "thawed.db.0004.bak.1")
    ]
    assert (revision_of("thawed.db"), revision_of("thawed.db.0004.bak")) == (HEAD, "0004")
    assert os.stat("thawed.db.0004.bak").st_mode == os.stat("thawed.db").st_mode
    assert sql("thawed.db.0004.bak", "SELECT count(*) FROM ladderdb_dictionaries") == [(7,)]


def test_an_old_backup_is_restored_upgraded_and_stays_as_it_was(run):
    assert run("db restore --yes --db new.db", thaw("0001")).code == 0
    assert (revision_of("new.db"), revision_of("thawed.db")) == (HEAD, "0001")


def test_rows_orphaned_beforehand_do_not_block_an_upgrade(run):
    sql(thaw("0001"), "DELETE FROM ladderdb_dictionaries WHERE name = 'names'")
    assert run("solve cat dog --db thawed.db").out == "cat cot cog dog\n"


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_an_old_server_schema_waits_for_migrate(cli, location):
    cli("add cat cot --dict default")
    command.downgrade(alembic_config(location), "0001")
    for line in ("solve cat cot", "add cog", "db check", "db info"):
        result = cli(line, "--json")
        assert (result.code, result.json["error"]["code"]) == (4, "schema_outdated")
        assert "ladderdb db migrate" in result.json["error"]["message"]
    assert cli("db migrate --json").json == {"was": "0001", "now": HEAD}
    assert cli("solve cat cot").out == "cat cot\n"


def test_a_failed_creation_leaves_no_table(location, upgrade_with):
    with pytest.raises(ladderdb.StorageError):
        upgrade_with(location, "op.execute('not SQL')")
    assert tables_of(location) == set()
    assert ladderdb.migrate(location).now == HEAD


def test_a_failed_upgrade_leaves_the_old_schema_and_its_data(make, location, upgrade_with):
    words = make("cat cot")
    with pytest.raises(ladderdb.StorageError):
        upgrade_with(location, "op.drop_table('ladderdb_words')", "op.execute('not SQL')")
    assert words.solve("cat", "cot").steps == 1
    assert not list(Path().glob("*.bak"))


def test_rebuilding_a_parent_table_keeps_its_children(upgrade_with):
    path, count = thaw(HEAD), "SELECT count(*) FROM ladderdb_hidden"
    upgrade_with(
        path, "with op.batch_alter_table('ladderdb_dictionaries', recreate='always'): pass"
    )
    assert (revision_of(path), sql(path, count)) == ("next", [(2,)])


def test_an_upgrade_that_orphans_rows_is_rolled_back(upgrade_with):
    with pytest.raises(ladderdb.StorageError, match="left as it was"):
        upgrade_with(thaw(HEAD), "op.execute('DELETE FROM ladderdb_dictionaries')")
    assert sql("thawed.db", "SELECT count(*) FROM ladderdb_dictionaries") == [(8,)]


def test_threads_may_create_separate_databases_at_once():
    with ThreadPoolExecutor(8) as pool:
        paths = [f"{number}.db" for number in range(16)]
        list(pool.map(ladderdb.migrate, paths))
    assert all(tables_of(path) == {*metadata.tables, "ladderdb_version"} for path in paths)


def test_an_open_database_notices_an_upgrade_by_a_newer_release(db, make, location):
    words = make("cat cot")
    sql(location, "UPDATE ladderdb_version SET version_num = '9999'")
    calls = (words.stats, lambda: words.add(["cog"]), db.dictionaries, db.info, db.check)
    for call in (*calls, lambda: ladderdb.migrate(location)):
        with pytest.raises(ladderdb.SchemaError) as raised:
            call()
        assert raised.value.code == "schema_too_new"


def crash_after(script):
    """Leave a commit that is in the log alone."""
    code = "import os, sqlite3, sys; c = sqlite3.connect('it.db'); c.executescript(sys.argv[1])"
    script = f"PRAGMA journal_mode = WAL; {script}"
    subprocess.run([sys.executable, "-c", f"{code}; os._exit(0)", script], check=True)


def commit(script):
    with closing(sqlite3.connect("it.db")) as connection:
        connection.executescript(script)


NEWER = "UPDATE ladderdb_version SET version_num = '9999'"
THEIRS = "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('0001')"
NOT_OURS = {
    "newer": lambda: (os.rename(thaw(HEAD), "it.db"), commit(NEWER)),
    "newer, with a leftover log": lambda: (os.rename(thaw(HEAD), "it.db"), crash_after(NEWER)),
    "another project's": lambda: commit(THEIRS),
    "another project's, in WAL mode": lambda: commit(f"PRAGMA journal_mode = WAL; {THEIRS}"),
    "another project's, with a leftover log": lambda: crash_after(THEIRS),
    "empty but claimed": lambda: commit("PRAGMA application_id = 7"),
    "one byte": lambda: Path("it.db").write_bytes(b"\n"),
    "a word list": lambda: Path("it.db").write_text("cold\nwarm\n" * 500),
}


@pytest.mark.parametrize("kind", NOT_OURS)
def test_a_newer_or_foreign_file_is_refused_untouched(run, kind):
    def contents():
        # The -shm file is only an index of the log, which any reader rebuilds.
        return {p.name: p.read_bytes() for p in Path().glob("it.db*") if p.name != "it.db-shm"}

    NOT_OURS[kind]()
    before = contents()
    thaw(HEAD)
    for line in (
        *("solve cat dog", "load -", "add cat", "drop default --yes", "db restore thawed.db --yes"),
        *("db check", "db vacuum", "db reindex", "db info", "db backup copy.db"),
        *(["db migrate"] if kind in ("newer", "one byte", "a word list") else []),
    ):
        result = run(line, "--db", "it.db", "--json", stdin=b"cat\n")
        code = "schema_too_new" if kind.startswith("newer") else "storage"
        assert (result.code, result.json["error"]["code"]) == (4, code), line
        assert "untouched" in result.json["error"]["message"]
        assert contents() == before, line
    with pytest.raises(CommandError, match="untouched"):
        command.upgrade(alembic_config("it.db"), "head")
    assert contents() == before
